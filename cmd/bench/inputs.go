package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"compendium/library"
	"compendium/okf"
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

var sizeNames = [...]string{"small", "usual", "large", "given"}

// An input is a kind of file or folder, generated at each size from a fixed seed.
type input struct {
	name, unit string
	counts     [given]int
	// write makes it at t.in.
	write func(t *trial, w *writer, count int) error
}

var (
	goDocs    = &input{"doc", "", [given]int{}, copyGoDocs}
	documents = &input{"documents", "%d files of 7 KB", [given]int{50, 500, 5000}, writeDocuments(7)}
	manuals   = &input{"manuals", "%d × 100 KB", [given]int{1, 10, 100}, writeDocuments(100)}
	notes     = &input{"notes", "%d × 1 KB", [given]int{100, 1000, 10000}, writeDocuments(1)}
	webPage   = &input{"page.html", "HTML, %d sections", [given]int{5, 50, 500}, writeWebPage}
	paper     = &input{"report.pdf", "PDF, %d sections", [given]int{2, 7, 70}, writePaper}
	sheet     = &input{"table.csv", "CSV, %d rows", [given]int{100, 10000, 100000}, writeSheet}
	topics    = &input{"topics.txt", "%d topics", [given]int{usual: 24}, writeTopics}
	report    = &input{"report.xml", "%d sections", [given]int{2, 7, 700}, writeReport}
	entries   = &input{"library", "%d entries", [given]int{10, 100, 1000}, writeLibrary}
	bundle    = &input{"bundle", "%d pages", [given]int{50, 5000, 50000}, writeBundle}
	wikiPages = &input{"wiki", "%d pages", [given]int{50, 5000, 50000}, writeWiki}
)

func (in *input) label(s size) string {
	switch {
	case s == given:
		return "real"
	case in == nil || in.unit == "":
		return ""
	}
	return fmt.Sprintf(in.unit, in.counts[s])
}

// input returns the path of an input, which is made when it is first needed.
func (b *bench) input(ctx context.Context, in *input, s size) (string, error) {
	if in == nil || s == given {
		return b.given[in], nil
	}
	path := filepath.Join(b.dir, sizeNames[s], in.name)
	err, made := b.made[path]
	if !made {
		var t *trial
		if t, err = b.newTrial(ctx, job{}, path, ""); err == nil {
			err = in.write(t, newWriter(1), in.counts[s])
		}
		t.close()
		flush()
		b.made[path] = err
	}
	return path, err
}

func save(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o666)
}

func copyGoDocs(t *trial, _ *writer, _ int) error {
	root, err := exec.CommandContext(t.ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	return os.CopyFS(t.in, os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "doc")))
}

func writeDocuments(kilobytes int) func(*trial, *writer, int) error {
	return func(t *trial, w *writer, count int) (err error) {
		for i := 0; i < count && err == nil; i++ {
			err = save(filepath.Join(t.in, fmt.Sprintf("part-%d/%d.md", i/100, i)), w.document(w.title(), kilobytes*1000, nil))
		}
		return err
	}
}

func writeWebPage(t *trial, w *writer, count int) error { return save(t.in, w.webPage(count)) }

func writePaper(t *trial, w *writer, count int) error {
	data, _, err := render.ToPDF(w.report(count), render.Options{})
	if err != nil {
		return err
	}
	return save(t.in, string(data))
}

func writeSheet(t *trial, w *writer, count int) error {
	rows := several(count, func() string {
		return fmt.Sprintf("%s,%s,%d,%.2f\n", w.noun(), w.noun(), w.IntN(10000), 100*w.Float64())
	})
	return save(t.in, "Item,Place,Count,Price\n"+strings.Join(rows, ""))
}

func writeTopics(t *trial, w *writer, count int) error {
	return save(t.in, strings.Join(several(count, w.title), "\n"))
}

func writeReport(t *trial, w *writer, count int) error {
	return save(t.in, string(render.ToXML(w.report(count))))
}

func newReport(t *trial) error {
	return save(filepath.Join(t.work, "new.xml"), string(render.ToXML(newWriter(1+t.trials).report(report.counts[usual]))))
}

func newNote(t *trial) error {
	w := newWriter(1 + t.trials)
	return save(filepath.Join(t.work, t.expand("$note")), w.document(w.title(), 7000, nil))
}

func writeLibrary(t *trial, w *writer, count int) (err error) {
	for i := 0; i < count && err == nil; i++ {
		_, err = library.Publish(t.ctx, t.in, w.report(1), library.Options{})
	}
	return err
}

// writePages writes linked pages of about 7 KB, and returns an index of them.
func writePages(dir string, w *writer, count int) (index string, err error) {
	titles := several(count, w.title)
	link := func(i int) string { return fmt.Sprintf("[%s](/concepts/%s.md)", titles[i], slug(titles[i])) }
	anyLink := func() string { return link(w.IntN(1 + w.IntN(count))) }
	var list strings.Builder
	for i := 0; i < count && err == nil; i++ {
		description := w.sentence()
		fmt.Fprintf(&list, "* %s - %s\n", link(i), description)
		err = save(filepath.Join(dir, "concepts", slug(titles[i])+".md"), w.frontmatter(titles[i], description)+w.document(titles[i], 2000+w.IntN(8000), anyLink))
	}
	return "# Concepts\n\n" + list.String(), err
}

func writeBundle(t *trial, w *writer, count int) error {
	index, err := writePages(t.in, w, count)
	return errors.Join(err, save(filepath.Join(t.in, "index.md"), index))
}

func writeWiki(t *trial, w *writer, count int) error {
	if _, err := t.run(cli, command{line: "wiki init $in"}); err != nil {
		return err
	}
	if _, err := writePages(t.in, w, count); err != nil {
		return err
	}
	// The threshold makes git write one pack, as its upkeep would have, and not a file a page.
	for _, step := range []struct {
		route
		line string
	}{{cli, "index $in"}, {git, "-C $in -c core.compression=1 -c core.bigFileThreshold=1 add ."}, {git, "-C $in commit -q -m Pages"}} {
		if _, err := t.run(step.route, command{line: step.line}); err != nil {
			return err
		}
	}
	return nil
}

// middlePage is the id of the page in the middle of a bundle.
func (b *bench) middlePage(dir string) string {
	if b.pages[dir] == "" {
		all, _, _ := okf.List(dir) // with no page, the command that needs one fails
		if pages := okf.MarkdownFiles(all); len(pages) > 0 {
			b.pages[dir] = okf.ID(pages[len(pages)/2].Path)
		}
	}
	return b.pages[dir]
}
