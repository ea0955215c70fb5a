// Package compendium researches a topic and ties every finding to a quote that
// code has checked against its source.
//
// [Create] runs the research and writes the report:
//
//	result, err := compendium.Create(ctx, "Battery recycling", compendium.Config{Output: "report"})
//
// A run saves its work beside its output as it goes. If it stops, the error is
// a [*StoppedError], and [Recover] continues it without paying again for
// anything. [Plan] writes a plan to edit before anything more is spent,
// [Refresh] brings an earlier report up to date, and [Batch] runs many topics.
//
// With the "agent" profile an agent outside the program is the model: [Tasks]
// lists its calls, and [Reply] answers them. [Inspect] looks at any run.
//
// Each call runs as a Temporal workflow, on a private server inside the process
// unless [Config.TemporalAddress] names a cluster, whose workers call [Serve].
// Calls may run at the same time.
//
// What needs no workflow has a package of its own: render, library, audit, okf,
// search and wiki.
//
// # Compatibility
//
// A program that follows this documentation keeps working with later releases,
// or the changelog gives the upgrade step. Whatever a release stored opens,
// whole, in every later one. Packages activities and workflows are exported for
// Temporal's sake, and are not part of this promise.
package compendium
