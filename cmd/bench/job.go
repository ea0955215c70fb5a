package main

import (
	"time"
)

// A route is one of our interfaces, or another program.
type route string

const (
	cli route = "cli"
	api route = "api"
	mcp route = "mcp"

	okfctl       route = "okfctl"
	qmd          route = "qmd"
	llmWiki      route = "llm-wiki"
	scribe       route = "scribe"
	liteParse    route = "liteparse"
	pdfInspector route = "pdf-inspector"
	temporal     route = "temporal"
	git          route = "git"
)

var peers = []route{okfctl, qmd, llmWiki, scribe, liteParse, pdfInspector}

// A job is one feature, and how each route does it.
type job struct {
	name  string
	input *input
	// sizes, if set, are the only ones to time.
	sizes []size
	// warm jobs keep their caches, and are run once before they are timed.
	warm bool
	// writes tells that the job changes its input, so that a peer needs its own copy.
	writes bool
	// latency is the stand-in's, by schema name.
	latency map[string]time.Duration
	// workers is how many to start on a cluster.
	workers int
	// prepare runs before each trial, and is not timed.
	prepare func(*trial) error
	do      map[route]command
	// targets are for the command line, and callTargets for MCP. Those of the usual size hold for a given input too.
	targets, callTargets map[size]target
}

// A command is a line of arguments, in which [trial.expand] replaces variables.
// For MCP it is a tool's name and its JSON. It must exit with 0 or with exit,
// and its output must match the regexp want.
type command struct {
	line, want string
	exit       int
	// eachFile runs it on each file of an input that is a folder, one after another.
	eachFile bool
	// first is run before the warm-up, by the peer or by our command line.
	first string
	// serve are the flags of the MCP server, which is otherwise offline.
	serve string
}

// A target is what a measurement should not exceed.
type target struct {
	wall time.Duration
	mb   int64
	// times is a multiple of the wall time at the size of, or of the peer's.
	times float64
	of    size
	peer  route
}
