package library_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/library"
	"compendium/render"
)

const frozen = "../testdata/formats/"

func report(title, overview string) *contracts.Compendium {
	return &contracts.Compendium{Title: title, Overview: overview, PlainText: true, GeneratedAt: time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC)}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func put(t testing.TB, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func publish(t testing.TB, dir string, c *contracts.Compendium) library.Entry {
	return must(library.Publish(t.Context(), dir, c, library.Options{}))
}

// contents is each entry of a valid library as "id=description".
func contents(t *testing.T, dir string) string {
	t.Helper()
	if problems := must(library.Validate(t.Context(), dir)); len(problems) > 0 {
		t.Fatal(problems)
	}
	var entries []string
	for _, e := range must(library.List(t.Context(), dir)) {
		entries = append(entries, e.ID+"="+e.Description)
	}
	return strings.Join(entries, " ")
}

func assertContents(t *testing.T, dir, want string) {
	t.Helper()
	if got := contents(t, dir); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTitleDecidesTheEntry(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "library")
	for i, title := range []string{"C++ tips", "C# tips", "c++   TIPS", "[電池]\n<b>"} {
		publish(t, dir, report(title, fmt.Sprint("*", i)))
	}
	moved := filepath.Join(t.TempDir(), "moved")
	if err := os.Rename(dir, moved); err != nil {
		t.Fatal(err)
	}
	assertContents(t, moved, "電池-b=*3 c-tips-2=*1 c-tips=*2")
	must(library.Remove(t.Context(), moved, "c-tips", false))
	publish(t, moved, report("C# tips", "again"))
	assertContents(t, moved, "電池-b=*3 c-tips-2=again")
	if _, err := library.Remove(t.Context(), moved, "..", true); !errors.Is(err, library.ErrNoEntry) {
		t.Errorf("removing .. gave %v", err)
	}
}

func TestTwentyImportsAtOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "library")
	var group sync.WaitGroup
	for i := range 20 {
		group.Go(func() {
			_, err := library.Publish(t.Context(), dir, report("Same slug"+strings.Repeat("!", i), "x"), library.Options{})
			problems, readErr := library.Validate(t.Context(), dir)
			if err != nil || readErr != nil || len(problems) > 0 {
				t.Error(err, readErr, problems)
			}
		})
	}
	group.Wait()
	if got := contents(t, dir); strings.Count(got, "=") != 20 || !strings.Contains(got, "same-slug-20=") {
		t.Error(got)
	}
}

func TestFailureAtAnyStepLeavesOldOrNew(t *testing.T) {
	for after, change := range map[string]func(dir string) error{
		"a=new b=old": func(dir string) error {
			_, err := library.Publish(t.Context(), dir, report("A", "new"), library.Options{})
			return err
		},
		"a=old b=updated": func(dir string) error {
			return library.Update(t.Context(), filepath.Join(dir, "compendiums", "b"), report("B", "updated"), "")
		},
		"b=old": func(dir string) error {
			_, err := library.Remove(t.Context(), dir, "a", false)
			return err
		},
	} {
		for failAt, err := 1, errors.New(""); err != nil; failAt++ {
			dir, step := must(filepath.EvalSymlinks(t.TempDir())), 0
			publish(t, dir, report("A", "old"))
			publish(t, dir, report("B", "old"))
			restore := disk.Intercept(dir, func(disk.Op, string) error {
				if step++; step >= failAt {
					return errors.New("injected")
				}
				return nil
			})
			err = change(dir)
			restore()
			if got := contents(t, dir); got != after && (err == nil || got != "a=old b=old") {
				t.Fatalf("step %d: %s after %v", failAt, got, err)
			}
		}
	}
}

func TestEditedEntryNeedsForce(t *testing.T) {
	dir := t.TempDir()
	put(t, dir+"/.git/HEAD", "ref")
	var entry library.Entry
	for range 2 { // another program's bundle is ours to replace once we have published it
		var err error
		if entry, _, err = library.Import(t.Context(), dir, frozen+"scribe-okf-1", library.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	page := entry.Path + "/sections/s01.md"
	if read(page) != read(frozen+"scribe-okf-1/sections/s01.md") {
		t.Error("the import changed a page")
	}
	put(t, page, read(page)+"\nMine.\n")
	_, publishErr := library.Publish(t.Context(), dir, report("cell sorting", "new"), library.Options{})
	_, removeErr := library.Remove(t.Context(), dir, entry.ID, false)
	if !errors.Is(publishErr, library.ErrEdited) || !errors.Is(removeErr, library.ErrEdited) || !strings.Contains(read(page), "Mine.") {
		t.Fatal(publishErr, removeErr)
	}
	must(library.Publish(t.Context(), dir, report("cell sorting", "new"), library.Options{Force: true}))
	assertContents(t, dir, "cell-sorting=new")
	if read(dir+"/.git/HEAD") != "ref" {
		t.Error(".git changed")
	}
}

func TestEditsMadeBeforeAnImportNeedForce(t *testing.T) {
	replace := func(path, old, with string) { put(t, path, strings.Replace(read(path), old, with, 1)) }
	convert := func(input, base string, format render.Format) string {
		return must(render.Convert(input, base, []render.Format{format}, render.Options{})).Paths[0]
	}
	reword := func(base string) string {
		replace(base+".okf/compendium.md", "\nOurs.", "\nMine.")
		return base + ".okf"
	}
	for name, edit := range map[string]func(base string) (input string){
		"text": reword,
		"heading": func(base string) string {
			replace(base+".okf/compendium.md", "# Methodology", "# Mine\n\nx\n\n# Methodology")
			return base + ".okf"
		},
		"key": func(base string) string {
			replace(base+".okf/compendium.md", "title:", "owner: me\ntitle:")
			return base + ".okf"
		},
		"page": func(base string) string {
			put(t, base+".okf/mine.md", "---\ntype: Note\n---\nMine.\n")
			return base + ".okf"
		},
		"copied":  func(base string) string { return convert(reword(base), base+"2", render.OKF) },
		"via XML": func(base string) string { return convert(reword(base), base+"2", render.XML) },
		"in XML":  func(base string) string { replace(base+".xml", "Ours.", "Mine."); return base + ".xml" },
	} {
		t.Run(name, func(t *testing.T) {
			dir, base := t.TempDir(), filepath.Join(t.TempDir(), "a")
			must(render.Write(report("A", "Ours."), base, []render.Format{render.OKF, render.XML}, render.Options{}))
			for _, input := range []string{base + ".okf", base + ".xml"} {
				if _, _, err := library.Import(t.Context(), dir, input, library.Options{}); err != nil {
					t.Fatal(err)
				}
			}
			input := edit(base)
			for range 2 { // the same again loses nothing
				if _, _, err := library.Import(t.Context(), dir, input, library.Options{}); err != nil {
					t.Fatal(err)
				}
			}
			if err := library.Update(t.Context(), dir+"/compendiums/a", report("A", "Refreshed."), ""); err != nil {
				t.Fatal(err)
			}
			_, publishErr := library.Publish(t.Context(), dir, report("A", "new"), library.Options{})
			_, removeErr := library.Remove(t.Context(), dir, "a", false)
			if !errors.Is(publishErr, library.ErrEdited) || !strings.Contains(publishErr.Error(), "remove --force "+dir+" a") || !errors.Is(removeErr, library.ErrEdited) {
				t.Fatal(publishErr, removeErr)
			}
			must(library.Publish(t.Context(), dir, report("A", "new"), library.Options{Force: true}))
			publish(t, dir, report("A", "newer"))
		})
	}
}

func TestImportSaysWhenEvidenceIsMissing(t *testing.T) {
	base, hash := filepath.Join(t.TempDir(), "a"), fmt.Sprintf("%x", sha256.Sum256([]byte("saved")))
	c := report("A", "x")
	c.Sources = []contracts.Source{{ID: "C01", Title: "One", URL: "https://example.org/", TextHash: hash}}
	must(render.Write(c, base, []render.Format{render.OKF}, render.Options{}))
	for _, want := range []int{1, 0} {
		if _, warnings, err := library.Import(t.Context(), t.TempDir(), base+".okf", library.Options{}); err != nil || len(warnings) != want {
			t.Error(warnings, err)
		}
		put(t, base+".evidence/"+hash+".txt", "saved")
	}
}

func TestOtherPeoplesFilesAreLeftAlone(t *testing.T) {
	dir := t.TempDir()
	put(t, dir+"/index.md", "mine")
	_, err := library.Publish(t.Context(), dir, report("A", ""), library.Options{Force: true})
	if !errors.Is(err, library.ErrNotLibrary) || !errors.Is(library.CheckWritable(dir), library.ErrNotLibrary) || len(must(os.ReadDir(dir))) != 1 {
		t.Errorf("got %v", err)
	}

	dir = t.TempDir()
	if err := library.CheckWritable(dir + "/a/b"); err != nil || len(must(os.ReadDir(dir))) != 0 {
		t.Errorf("got %v", err)
	}
	publish(t, dir, report("A", "a"))
	put(t, dir+"/compendiums/index.md", read(dir+"/compendiums/index.md")+"Start with A.\n")
	if _, err := library.Publish(t.Context(), dir, report("B", ""), library.Options{}); err == nil || !strings.Contains(err.Error(), "index.md:4") {
		t.Errorf("got %v", err)
	}
	must(library.Reindex(t.Context(), dir))
	assertContents(t, dir, "a=a")
}

func TestCitedEvidenceGoesAlong(t *testing.T) {
	dir, base := t.TempDir(), filepath.Join(t.TempDir(), "report")
	citing := func(text string) *contracts.Compendium {
		c, hash := report("A", text), fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
		put(t, base+".evidence/"+hash+".txt", text)
		c.Sources = []contracts.Source{{URL: "a.txt", TextHash: hash}, {URL: "b.txt", TextHash: "../report"}}
		return c
	}
	first, second := citing("first"), citing("second")
	put(t, base+".txt", "private")
	must(render.Write(first, base, []render.Format{render.XML}, render.Options{}))
	entry, _, err := library.Import(t.Context(), dir, base+".xml", library.Options{})
	assertSaved := func(err error, want ...string) {
		t.Helper()
		var got []string
		for _, path := range must(filepath.Glob(library.EvidenceDir(entry.Path) + "/*")) {
			got = append(got, read(path))
		}
		if err != nil || !slices.Equal(got, want) || read(dir+"/.evidence/.gitignore") != "*\n" {
			t.Errorf("saved %q, want %q; error %v", got, want, err)
		}
	}
	assertSaved(err, "first")
	assertSaved(library.Update(t.Context(), entry.Path, second, base+".evidence"), "second")
	assertContents(t, dir, "a=second")
	_, err = library.Remove(t.Context(), dir, "a", false)
	assertSaved(err)
}

func TestValidateFindsEachLibraryCode(t *testing.T) {
	if problems := must(library.Validate(t.Context(), frozen+"library-1")); len(problems) > 0 {
		t.Fatal(problems)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(frozen+"library-1")); err != nil {
		t.Fatal(err)
	}
	root := dir + "/compendiums/cell-sorting/compendium.md"
	put(t, root, strings.NewReplacer("id: cell-sorting", "id: other", "title: Cell", "title: Dry cell").Replace(read(root)))
	put(t, dir+"/index.md", "# Mine\n")
	put(t, dir+"/notes.txt", "")
	var got []string
	for _, p := range must(library.Validate(t.Context(), dir)) {
		got = append(got, p.Path+" "+p.Code)
	}
	want := []string{
		"compendiums/cell-sorting/compendium.md entry_id_mismatch", "compendiums/index.md inventory_index_stale",
		"index.md library_index_invalid", "notes.txt unexpected_library_file",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWritersWaitForReaders(t *testing.T) {
	dir := t.TempDir()
	entry := publish(t, dir, report("A", "old"))
	err := library.View(t.Context(), entry.Path, func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		_, err := library.Publish(ctx, dir, report("A", "new"), library.Options{})
		return err
	})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkImport(b *testing.B) {
	for _, size := range []int{10, 1000} {
		b.Run(fmt.Sprint("into", size), func(b *testing.B) {
			dir := b.TempDir()
			for i := range size {
				publish(b, dir, report(fmt.Sprint("Report ", i), strings.Repeat("An overview of ordinary length. ", 10)))
			}
			for b.Loop() {
				if _, _, err := library.Import(b.Context(), dir, frozen+"xml-1.xml", library.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAnEditedSectionKeepsTheTextThatItCites(t *testing.T) {
	dir, saved := t.TempDir(), t.TempDir()
	quoting := func(text string) *contracts.Compendium {
		c, hash := report("A", "Overview."), fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
		put(t, filepath.Join(saved, hash+".txt"), text)
		c.Sources = []contracts.Source{{ID: "C01", URL: "a.txt", TextHash: hash}}
		for _, id := range []string{"S01", "S02"} {
			finding := contracts.Finding{Title: "Timeout", Claim: "It is set.", Citations: []string{"C01"}, Quotes: []contracts.Quote{{SourceID: "C01", Text: text}}}
			c.Sections = append(c.Sections, contracts.Section{ID: id, Summary: "Ours.", Findings: []contracts.Finding{finding}})
		}
		return c
	}
	for _, edited := range []string{"sections/s01.md", "sources/c01.md"} {
		entry := must(library.Publish(t.Context(), dir, quoting("It is 30 s."), library.Options{EvidenceDir: saved, Force: true}))
		page := filepath.Join(entry.Path, edited)
		put(t, page, strings.Replace(read(page), "# Summary\n", "# Summary\n\nMine.\n", 1))
		for _, text := range []string{"It is 45 s.", "It is 45 s.", "It is 60 s."} {
			if err := library.Update(t.Context(), entry.Path, quoting(text), saved); err != nil {
				t.Fatal(err)
			}
			c := must(render.Load(entry.Path)).Compendium
			for _, section := range c.Sections {
				quote := section.Findings[0].Quotes[0]
				source := c.Sources[slices.IndexFunc(c.Sources, func(s contracts.Source) bool { return s.ID == quote.SourceID })]
				if evidence, err := library.ReadEvidence(library.EvidenceDir(entry.Path), source.TextHash); string(evidence) != quote.Text || len(c.Sources) != 2 {
					t.Errorf("with %s edited, %s quotes %q from %q, one of %d sources; error %v", edited, section.ID, quote.Text, evidence, len(c.Sources), err)
				}
			}
		}
	}
}
