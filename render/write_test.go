package render_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/render"
)

var allFormats = []render.Format{render.OKF, render.XML, render.HTML, render.PDF}

func TestParseFormats(t *testing.T) {
	assertSame(t, []render.Format{render.PDF, render.OKF}, must(render.ParseFormats([]string{"PDF", " okf", "pdf"})))
	for want, names := range map[string][]string{"no format": nil, "is empty": {""}, "use okf, which": {"md"}, `unknown format "odt"`: {"odt"}} {
		if _, err := render.ParseFormats(names); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", names, err, want)
		}
	}
}

func TestWriteReplacesItsOwnWorkWithTheSameBytes(t *testing.T) {
	base := written(t, refreshed(), allFormats...)
	put(t, base+".okf/.git/HEAD", "ref")
	put(t, filepath.Join(filepath.Dir(base), ".report.okf.tmp-KILLED", "index.md"), "half")
	check(t, render.CheckTargets(base, allFormats, render.Options{}))
	assertSame(t, []string{base + ".okf", base + ".xml", base, base + ".pdf"}, must(render.Write(sample(), base, allFormats, render.Options{})).Paths)
	assertSame(t, readTree(filepath.Dir(written(t, sample(), allFormats...))), readTree(filepath.Dir(base)))
	assertSame(t, 4, len(must(os.ReadDir(filepath.Dir(base)))))
	assertSame(t, "ref", read(base+".okf/.git/HEAD"))
}

func TestWriteRefusesWhatPeopleTouched(t *testing.T) {
	for _, name := range []string{".xml", ".pdf", "/index.html", "/notes.txt", ".okf/index.md", ".okf/sources/c01.md", ".okf/sections/mine.md"} {
		base := written(t, sample(), allFormats...)
		old, _ := os.ReadFile(base + name)
		put(t, base+name, string(old)+"mine")
		if err := render.CheckTargets(base, allFormats, render.Options{}); !errors.Is(err, render.ErrNotOurs) {
			t.Errorf("%s: checking gave %v", name, err)
		}
		result, err := render.Write(refreshed(), base, allFormats, render.Options{})
		if !errors.Is(err, render.ErrNotOurs) || len(result.Paths) != 3 || read(base+name) != string(old)+"mine" {
			t.Errorf("%s: wrote %v, error %v", name, result.Paths, err)
		}
		must(render.Write(refreshed(), base, allFormats, render.Options{Force: true}))
		check(t, render.CheckTargets(base, allFormats, render.Options{}))
	}
}

func TestFailureAtAnyStepLeavesOldOrNew(t *testing.T) {
	old, fresh := readTree(written(t, sample(), render.OKF)+".okf"), readTree(written(t, refreshed(), render.OKF)+".okf")
	for failAt := 1; ; failAt++ {
		base, step := written(t, sample(), render.OKF), 0
		restore := disk.Intercept(filepath.Dir(base), func(disk.Op, string) error {
			if step++; step >= failAt {
				return errors.New("injected")
			}
			return nil
		})
		_, err := render.Write(refreshed(), base, []render.Format{render.OKF}, render.Options{})
		restore()
		want, got := old, readTree(base+".okf")
		if err == nil || got["index.md"] == fresh["index.md"] {
			want = fresh
		}
		assertSame(t, want, got)
		if err == nil {
			return
		}
	}
}

func TestOKFRefusesWhatItCannotHold(t *testing.T) {
	for want, spoil := range map[string]func(*contracts.Compendium){
		`cites "C03"`:         func(c *contracts.Compendium) { c.Sources = c.Sources[:2] },
		"share the file name": func(c *contracts.Compendium) { c.Sections[1].ID = "s01!" },
		"has no URL":          func(c *contracts.Compendium) { c.Sources[0].URL = "" },
	} {
		c := sample()
		spoil(c)
		result, err := render.Write(c, filepath.Join(t.TempDir(), "report"), allFormats, render.Options{})
		if err == nil || !strings.Contains(err.Error(), want) || len(result.Paths) != 3 {
			t.Errorf("wrote %v with error %v, want %q", result.Paths, err, want)
		}
	}
}

func TestConvertNeverReplacesItsInput(t *testing.T) {
	base := written(t, sample(), render.OKF)
	for format, output := range map[render.Format]string{render.OKF: base, render.HTML: filepath.Dir(base), render.PDF: base + ".okf/copy"} {
		if _, err := render.Convert(base+".okf", output, []render.Format{format}, render.Options{Force: true}); !errors.Is(err, render.ErrOverlap) {
			t.Errorf("%s to %s: %v", format, output, err)
		}
	}
}

func TestForceNeverReplacesTheCurrentFolder(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if _, err := render.Write(sample(), dir, []render.Format{render.HTML}, render.Options{Force: true}); !errors.Is(err, render.ErrOverlap) {
		t.Errorf("got %v", err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	asUTF16 := func(s string) string {
		var out []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
			out = append(out, byte(unit), byte(unit>>8))
		}
		return string(out)
	}
	for _, save := range []func(string) string{
		func(s string) string { return "\ufeff" + s },
		func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		strings.TrimSpace,
		asUTF16,
	} {
		base := written(t, sample(), render.OKF, render.XML)
		for name, content := range readTree(filepath.Dir(base)) {
			put(t, filepath.Join(filepath.Dir(base), name), save(content))
		}
		assertSame(t, sample(), must(render.Load(base+".okf")).Compendium)
		assertSame(t, sample(), must(render.Load(base+".xml")).Compendium)
		check(t, render.CheckTargets(base, allFormats, render.Options{}))
	}
	path := filepath.Join(t.TempDir(), "latin.XML")
	put(t, path, "<?xml version='1.0' encoding='ISO-8859-1'?><compendium topic='Caf\xe9'><overview>a <b>b</b> c</overview></compendium>")
	c := must(render.Load(path)).Compendium
	assertSame(t, []string{"Café", "a b c"}, []string{c.Title, c.Overview})
}

func TestBadInputNamesFileLineAndCause(t *testing.T) {
	for want, content := range map[string]string{
		"in.xml:2: not well-formed XML: element <overview> closed by": "<compendium>\n<overview></compendium>",
		"in.xml:2: not well-formed XML: invalid character entity &b;": `<!DOCTYPE c [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>` + "\n<compendium>&b;</compendium>",
		"in.xml:1: not well-formed XML: there must be":                "",
		"in.xml:1: over the limit":                                    strings.Repeat("<a>", 100),
		"in.xml:1: the root element is <html>":                        "<html/>",
		"in.xml:1: this is the <domain> format":                       "<domain/>",
		`in.xml:1: generated_at: "soon" is not`:                       `<compendium generated_at="soon"/>`,
		`in.xml:1: format_version is "2"`:                             `<compendium format_version="2"/>`,
	} {
		path := filepath.Join(t.TempDir(), "in.xml")
		put(t, path, content)
		if _, err := render.Load(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	for want, spoil := range map[string]func(dir string){
		"s01.md:4: [invalid_frontmatter]": func(dir string) { edit(t, dir+"/sections/s01.md", "title: Ponds", "title: a: Ponds") },
		"index.md:3: [path_traversal]":    func(dir string) { edit(t, dir+"/sections/index.md", "./s01.md", "../../s01.md") },
		"link.md: [symlink_forbidden]":    func(dir string) { check(t, os.Symlink("../../outside.md", dir+"/sources/link.md")) },
	} {
		dir := written(t, sample(), render.OKF) + ".okf"
		spoil(dir)
		if _, err := render.Load(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestBase(t *testing.T) {
	got := []string{render.Base("a/r.OKF/"), render.Base("go1.26"), render.DefaultBase("r.xml"), render.DefaultBase("wiki/")}
	if want := []string{filepath.Join("a", "r"), "go1.26", "r", "wiki-site"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
