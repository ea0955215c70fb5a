package source

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"compendium/internal/base/disk"
	"compendium/internal/collection/source/content"
	"compendium/okf"
)

// shelf returns a folder that is large enough to be catalogued, and gives the test a cache of its own.
func shelf(t *testing.T, files map[string]string) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	t.Setenv("COMPENDIUM_NO_CACHE", "")
	files["docs/ballast.txt"] = strings.Repeat("Sand fills the hold.\n\n", 30_000)
	return filepath.Join(writeTree(t, files), "docs")
}

// opened lists a folder once its files have settled, and returns the names of those that had to be read.
func opened(t *testing.T, dir string) (string, Catalogue) {
	for _, file := range get(filepath.Glob(filepath.Join(dir, "*")))(t) {
		for !okf.StampOf(file).Settled {
			time.Sleep(10 * time.Millisecond)
		}
	}
	began, l := time.Now(), get(list([]string{dir}, false))(t)
	must(t, Loader{}.readAll(t.Context(), l))
	var read []string
	for _, e := range l.entries {
		if !e.ReadAt.Before(began) {
			read = append(read, filepath.Base(e.name))
		}
	}
	return strings.Join(read, " "), get(Loader{}.Catalogue(t.Context(), []string{dir}))(t)
}

func textOf(t *testing.T, c Catalogue) (all string) {
	for _, e := range c.Entries {
		d := get(e.Read())(t)
		if d.Hash() != e.TextHash || len(d.Text) != e.Bytes || d.Title != e.Title || e.Text != "" {
			t.Errorf("%s is not as its entry says: %+v", d.URL, e)
		}
		if e.Bytes < 1000 {
			all += d.Text
		}
	}
	return all
}

func TestOnlyWhatChangedIsReadAgain(t *testing.T) {
	dir := shelf(t, map[string]string{
		"docs/a.odp": zipped(t, archives()["a.odp"]), "docs/fees.csv": "Ship,Fee\nTug,12\n", "docs/torn.docx": "PK\x03\x04 torn",
		"docs/page.html": `<link rel="stylesheet" href="s.css"><p>Ferries sail daily.</p><p class="old">Ferries are free.</p>`,
	})
	put := func(name, data string) { must(t, os.WriteFile(filepath.Join(dir, name), []byte(data), 0o666)) }
	eachCached := func(pattern string, do func(string) error) {
		for _, name := range get(filepath.Glob(filepath.Join(get(disk.CacheDir("text"))(t), pattern)))(t) {
			must(t, do(name))
		}
	}
	const all = "a.odp ballast.txt fees.csv page.html torn.docx"
	for _, step := range []struct {
		name            string
		change          func()
		read, has, lack string
	}{
		{"at first", func() {}, all, "are free", "Tug | 13"},
		{"with no change", func() {}, "", "Tugs pay.", "Tug | 13"},
		{"after an edit that keeps the size and time", func() {
			was := get(os.Stat(filepath.Join(dir, "fees.csv")))(t)
			put("fees.csv", "Ship,Fee\nTug,13\n")
			must(t, os.Chtimes(filepath.Join(dir, "fees.csv"), was.ModTime(), was.ModTime()))
		}, "fees.csv", "Tug | 13", "Tug | 12"},
		{"with a new style sheet", func() { put("s.css", ".old{display:none}") }, "page.html", "sail daily", "are free"},
		{"without a cached text", func() { eachCached("*.json", os.Remove) }, "a.odp", "Tugs pay.", "are free"},
		{"with a damaged list", func() { eachCached("*.list", func(name string) error { return os.Truncate(name, 99) }) }, all, "Tug | 13", "are free"},
		{"with another reader", func() { t.Setenv(content.OCRLanguages, "deu") }, all, "Tug | 13", "are free"},
		{"with no cache", func() { t.Setenv("COMPENDIUM_NO_CACHE", "1") }, all, "Tugs pay.", "are free"},
	} {
		step.change()
		read, c := opened(t, dir)
		if text := textOf(t, c); read != step.read || !strings.Contains(text, step.has) || strings.Contains(text, step.lack) {
			t.Errorf("%s, it read %q and has %q", step.name, read, text)
		}
		if !c.Entries[2].HasSheets || c.Entries[3].HasSheets || c.Skipped[len(c.Skipped)-1].Name != "docs/torn.docx" {
			t.Errorf("%s: %+v", step.name, c)
		}
	}
}

func TestALongCSVFileIsParsedOnce(t *testing.T) {
	dir := shelf(t, map[string]string{"docs/long.csv": "Item,Price\n" + strings.Repeat("a nail for the north quay,0.10\n", 40_000), "docs/short.csv": "Item,Price\nsaw,7\n"})
	_, c := opened(t, dir)
	long, short := c.Entries[1], c.Entries[2]
	must(t, os.Remove(long.Path))
	if d := get(long.Read())(t); d.Hash() != long.TextHash || short.Cached != "" {
		t.Errorf("the long file's text has %d bytes, and the short one is cached as %q", len(d.Text), short.Cached)
	}
}

func TestAnEditIsSeenAtOnceWhileOthersListTheFolder(t *testing.T) {
	dir := shelf(t, map[string]string{"docs/a.odp": zipped(t, archives()["a.odp"])})
	var others sync.WaitGroup
	defer others.Wait()
	for _, fee := range strings.Fields("11 12 13 14 15") {
		must(t, disk.WriteFile(filepath.Join(dir, "fee.md"), []byte("The fee is "+fee+".")))
		others.Go(func() { _, _ = Loader{}.Catalogue(t.Context(), []string{dir}) })
		if text := textOf(t, get(Loader{}.Catalogue(t.Context(), []string{dir}))(t)); !strings.Contains(text, fee) || !strings.Contains(text, "Tugs pay.") {
			t.Errorf("with a fee of %s, got %q", fee, text)
		}
	}
}

func TestPathsNarrowTheSourcesBeforeTheyAreRead(t *testing.T) {
	root := writeTree(t, map[string]string{"docs/2018/3M_10K.md": "One.", "docs/2018/Ford.md": "Two.", "docs/a.md": "Three.", "docs/data.md": "Four."})
	for pattern, want := range map[string]string{
		"a.md": "docs/a.md", "3m_*": "docs/2018/3M_10K.md", "2018/Ford": "docs/2018/Ford.md", "./docs/2018/": "docs/2018/3M_10K.md, docs/2018/Ford.md",
		filepath.Join(root, "docs", "data.md"): "docs/data.md", "For": "",
	} {
		read := 0
		corpus, err := Loader{Paths: []string{pattern}, Progress: func(_, _ int) { read++ }}.Load(t.Context(), []string{filepath.Join(root, "docs")})
		if names(corpus) != want || read != len(corpus.Documents) || (err != nil) != (want == "") {
			t.Errorf("%s: read %d, got %q, %v", pattern, read, names(corpus), err)
		}
	}
}
