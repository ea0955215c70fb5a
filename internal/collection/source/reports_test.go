// This test stands outside the package because it needs render, which imports it.
package source_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/collection/source"
	"compendium/render"
)

func get[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		source.Must(t, err)
		return value
	}
}

func TestLoadSkipsEarlierReportsUnlessNamed(t *testing.T) {
	const samples = "../../../testdata/formats/"
	root := source.WriteTree(t, map[string]string{"notes.md": "Notes.", "shelf/README.md": "Ours.", "mail/letter.txt": "Dear reader."})
	source.Must(t, os.CopyFS(filepath.Join(root, "shelf"), os.DirFS(samples+"library-1")))
	source.Must(t, os.CopyFS(filepath.Join(root, "out/r.okf"), os.DirFS(samples+"okf-1")))
	report := get(render.Load(samples + "okf-1"))(t)
	get(render.Write(report.Compendium, filepath.Join(root, "out/r"), []render.Format{render.HTML, render.PDF, render.XLSX, render.CSV}, render.Options{}))(t)
	source.Must(t, os.CopyFS(filepath.Join(root, "mail"), os.DirFS(filepath.Join(root, "out/r"))))
	t.Chdir(root)

	corpus := get((source.Loader{}).Load(t.Context(), []string{"."}))(t)
	var skipped []string
	for _, s := range corpus.Skipped {
		skipped = append(skipped, s.Name)
		source.WantText(t, s.Reason, source.ErrEarlierReport.Error())
	}
	local := strings.NewReplacer(filepath.Base(root)+"/", "").Replace
	source.WantText(t, local(source.Names(corpus)), "mail/letter.txt, notes.md, shelf/README.md")
	source.WantText(t, local(strings.Join(skipped, ", ")), "mail/index.html, out/r/index.html, out/r.csv, out/r.okf/compendium.md, out/r.pdf, out/r.xlsx, "+
		"shelf/compendiums/cell-sorting/compendium.md, shelf/compendiums/tide-mills-on-the-estuary/compendium.md")

	for named, want := range map[string]string{
		"out/r.okf": "sections/s01.md", "out/r.okf/sections": "s01.md", "out/r": "r/index.html", "out/r.pdf": "r.pdf", "out/r.xlsx": "r.xlsx",
		"out": "r.pdf", "shelf": "cell-sorting/sections/s01.md", "mail/index.html": "mail/index.html",
	} {
		if got := source.Names(get((source.Loader{}).Load(t.Context(), []string{".", named}))(t)); !strings.Contains(got, want) {
			t.Errorf("naming %s gives %s", named, got)
		}
	}
}
