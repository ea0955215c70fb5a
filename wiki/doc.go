// Package wiki keeps a project's memory as an OKF bundle.
//
//	w, err := wiki.Open(".llm-wiki")
//	...
//	change, err := w.Ingest(ctx, "docs/architecture.pdf", wiki.IngestOptions{})
//
// Every change updates the indexes and the log, is refused if it adds a lint
// error, and becomes one git commit of its own files. Any number of processes
// may write at once. A change that a crash interrupts is finished by the next.
//
// Originals are kept byte for byte in raw/, each under a name that holds its
// hash, and each has a page in sources/. [Wiki.Sync] keeps the pages in step
// with the files that they came from, and repairs a wiki after a git merge.
package wiki
