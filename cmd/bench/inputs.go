package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"compendium/library"
	"compendium/render"
)

type size int

const (
	small size = iota
	usual
	large
	// given is a real input that the user named.
	given
)

var sizeNames = []string{"small", "usual", "large", "real"}

// An input is a kind of file or folder, generated from a fixed seed at each size that has a count.
type input struct {
	name, unit string
	counts     [given]int
	// write makes it at t.in.
	write func(t *trial, w *writer, count int)
}

var (
	nothing   = &input{counts: [given]int{usual: 1}}
	documents = &input{name: "documents", unit: "# files of 7 KB", counts: [given]int{50, 500, 5000}, write: writeDocuments(7)}
	manuals   = &input{name: "manuals", unit: "# × 100 KB", counts: [given]int{1, 10, 100}, write: writeDocuments(100)}
	notes     = &input{name: "notes", unit: "# × 1 KB", counts: [given]int{100, 1000, 10000}, write: writeDocuments(1)}
	webPage   = &input{name: "page.html", unit: "HTML, # sections", counts: [given]int{5, 50, 500}, write: writeFile((*writer).webPage)}
	pdfs      = &input{name: "report.pdf", unit: "PDF, # sections", counts: [given]int{2, 7, 700}, write: writePDF}
	sheet     = &input{name: "rows.csv", unit: "CSV, # rows", counts: [given]int{100, 10000, 1000000}, write: writeFile((*writer).sheet)}
	topics    = &input{name: "topics.txt", unit: "# topics", counts: [given]int{usual: 24}, write: writeFile((*writer).topics)}
	report    = &input{name: "report.xml", unit: "# sections", counts: [given]int{2, 7, 700}, write: writeFile((*writer).xml)}
	entries   = &input{name: "library", unit: "# entries", counts: [given]int{10, 100, 1000}, write: writeLibrary}
	bundle    = &input{name: "bundle", unit: "# pages", counts: [given]int{50, 5000, 50000}, write: writeBundle}
	wikiPages = &input{name: "wiki", unit: "# pages", counts: bundle.counts, write: writeWiki}
)

// input returns the path and label of an input, which is made when it is first needed.
func (b *bench) input(in *input, s size) (path, label string, err error) {
	path = filepath.Join(b.dir, sizeNames[s], in.name)
	_, missing := os.Stat(path)
	if s == given && in == documents && missing != nil { // MCP researches only what is in the server's own folder
		err, b.real[in.name] = os.CopyFS(path, os.DirFS(b.real[in.name])), path
	}
	if s == given {
		return b.real[in.name], "real", err
	} else if missing != nil && in.write != nil {
		err = b.try(job{input: in}, cli("", ""), path, func(t *trial) { in.write(t, newWriter(1), in.counts[s]) })
		flush()
	}
	return path, strings.Replace(in.unit, "#", fmt.Sprint(in.counts[s]), 1), err
}

func writeFile(text func(*writer, int) string) func(*trial, *writer, int) {
	return func(t *trial, w *writer, count int) { t.save(t.in, text(w, count)) }
}

func writeDocuments(kilobytes int) func(*trial, *writer, int) {
	return func(t *trial, w *writer, count int) {
		for i := range count {
			t.save(filepath.Join(t.in, fmt.Sprintf("part-%d/%d.md", i/100, i)), w.document(w.title(), kilobytes*1000, nil))
		}
	}
}

func writePDF(t *trial, w *writer, count int) {
	var data []byte
	data, _, t.err = render.ToPDF(w.report(count), render.Options{})
	t.save(t.in, string(data))
}

func writeLibrary(t *trial, w *writer, count int) {
	for i := 0; i < count && t.err == nil; i++ {
		_, t.err = library.Publish(t.ctx, t.in, w.report(1), library.Options{})
	}
}

// writePages writes linked pages of about 7 KB, and returns an index of them.
func writePages(t *trial, w *writer, count int) string {
	titles := several(count, w.title)
	link := func(i int) string { return fmt.Sprintf("[%s](/concepts/%s.md)", titles[i], slug(titles[i])) }
	anyLink := func() string { return link(w.IntN(1 + w.IntN(count))) }
	var list strings.Builder
	for i, title := range titles {
		description := w.sentence()
		fmt.Fprintf(&list, "* %s - %s\n", link(i), description)
		t.save(filepath.Join(t.in, "concepts", slug(title)+".md"), w.frontmatter(title, description)+w.document(title, 2000+w.IntN(8000), anyLink))
	}
	return "# Concepts\n\n" + list.String()
}

func writeBundle(t *trial, w *writer, count int) {
	t.save(filepath.Join(t.in, "index.md"), writePages(t, w, count))
}

func writeWiki(t *trial, w *writer, count int) {
	t.run(cli("wiki init $in", ""))
	writePages(t, w, count)
	t.run(cli("index $in", ""))
	// The threshold makes git write one pack, as its upkeep would have, and not a file a page.
	t.run(other("git", "-C $in -c core.compression=1 -c core.bigFileThreshold=1 add .", ""))
	t.run(other("git", "-C $in commit -q -m Pages", ""))
}
