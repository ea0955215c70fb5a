// Package okf reads, checks and edits Open Knowledge Format bundles, v0.1 and
// v0.2: folders of Markdown pages with YAML frontmatter.
//
// The reader is tolerant. A page with a missing or broken header still loads,
// with a [Problem] that names its file, line and cause.
//
//	bundle, err := okf.Load("docs/knowledge")
//	...
//	for _, page := range bundle.Concepts() {
//		fmt.Println(page.ID(), page.Title, page.Trust())
//	}
//
// A [Bundle] holds a [Page] of facts about each Markdown file, and no text;
// [Bundle.Read] returns a [Document] with the text. Paths are relative to the
// bundle's root and use forward slashes. Dot-files, dot-folders and symbolic
// links inside a bundle are never read.
//
// [Validate] checks conformance and [Bundle.Lint] health. [LoadCached] and
// [Bundle.With] make it cheap to ask what a change would do before making it.
//
// [SetKey], [DeleteKey], [SetBody] and [RewriteLinks] change one thing in a
// file and keep every other byte. Nothing in this package writes to a bundle.
package okf
