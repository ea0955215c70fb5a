package okf

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"compendium/internal/testenv"
)

var untidy = map[string]string{
	"index.md":     "# All\n\n* [A](a.md) - First.\n* [B](b.md) - Other words.\n* [Old](old.md)\n* [Gone](gone.md)\n* [Sub](sub/)\n",
	"log.md":       "# Log\n\n## 2026-01-01\n\n[x](gone.md)\n\n## 2026-02-01\n\n## March\n",
	"sub/index.md": note,
	"a.md": "---\ntype: Note\ntitle: Same\ndescription: First.\nstale_after: 2026-01-01\nsources:\n" +
		"- {id: ok, resource: 'https://example.com'}\n- {resource: raw/gone.txt}\n- {title: Bare}\n---\n" +
		"# Part one\n[ok](#part-one) [[b#Part Two]] [^ok]\n[bad](b.md#nothing) [^lost]\n[old](old.md) [up](../up.md)\n",
	"b.md":      "---\ntype: Note\ntitle: same\ndescription: Second.\ntimestamp: today\nsources: [a.md]\n---\n# Part two\n",
	"old.md":    "---\ntype: Old\nstatus: deprecated\n---\n",
	"lonely.md": note,
}

func TestLintFindsEachKindOfProblem(t *testing.T) {
	report := loadBundle(t, untidy).Lint(LintOptions{Now: time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)})
	equal(t, places(report.Problems), []string{
		"a.md:1 stale", "a.md:8 unresolved_source", "a.md:9 missing_source", "a.md:13 broken_anchor",
		"a.md:13 footnote_without_source", "a.md:14 deprecated_link", "a.md:14 broken_link",
		"b.md:1 duplicate_title", "b.md:5 bad_timestamp",
		"index.md:1 index_out_of_step", "index.md:4 index_out_of_step", "index.md:6 broken_link",
		"log.md:5 broken_link", "log.md:7 log_order", "log.md:9 log_heading",
		"lonely.md:1 orphan", "lonely.md:1 missing_source",
		"sub/index.md:1 index_frontmatter", "sub/index.md:1 index_no_heading",
	})
	equal(t, report.Errors, 7)
}

func TestValidateChecksConformanceAlone(t *testing.T) {
	report, err := Validate(writeBundle(t, untidy))
	equal(t, err, nil)
	equal(t, places(report.Problems), []string{"log.md:9 log_heading", "sub/index.md:1 index_frontmatter", "sub/index.md:1 index_no_heading"})
}

func TestIntroducedIgnoresProblemsThatOnlyMoved(t *testing.T) {
	before := loadBundle(t, map[string]string{"a.md": note + "[x](gone.md)"})
	after := before.With(Changes{"a.md": []byte(note + "\n\n[x](gone.md)\n[y](lost.md)")})
	equal(t, places(after.IntroducedErrors(LintOptions{})), []string{"a.md:7 broken_link"})
}

func TestLoadCachedFollowsEdits(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	dir := writeBundle(t, untidy)
	check := func() {
		t.Helper()
		cached, err := LoadCached(dir)
		equal(t, err, nil)
		fresh, err := Load(dir)
		equal(t, err, nil)
		equal(t, cached.Pages, fresh.Pages)
	}
	time.Sleep(60 * time.Millisecond) // until the files are old enough to cache
	check()
	check()

	// Edits of the same size, within one tick of the clock, with the time put back.
	file := filepath.Join(dir, "b.md")
	info, err := os.Stat(file)
	equal(t, err, nil)
	for _, title := range []string{"aaaa", "bbbb", "cccc"} {
		equal(t, os.WriteFile(file, []byte(strings.Replace(untidy["b.md"], "same", title, 1)), 0o666), nil)
		equal(t, os.Chtimes(file, info.ModTime(), info.ModTime()), nil)
		check()
	}

	cache, err := CacheDir(dir)
	equal(t, err, nil)
	cache = filepath.Join(cache, "pages")
	data, err := os.ReadFile(cache)
	equal(t, err, nil)
	equal(t, os.WriteFile(cache, []byte(strings.ReplaceAll(string(data), "First.", "Wrong.")), 0o666), nil)
	check()
}

func TestPublishedSamplesConform(t *testing.T) {
	for _, name := range []string{"okf-samples/acme_retail", "okf-samples/ga4"} {
		dir := testenv.Data(t, name)
		report, err := Validate(dir)
		equal(t, err, nil)
		equal(t, places(report.Problems), nil)
		b, err := Load(dir)
		equal(t, err, nil)
		changes, err := b.Reindex(IndexOptions{})
		equal(t, err, nil)
		equal(t, changes, Changes{})
	}
}

func BenchmarkLargeBundle(b *testing.B) {
	dir := testenv.Data(b, "databricks-okf")
	b.Setenv("XDG_CACHE_HOME", b.TempDir())
	b.Run("validate", func(b *testing.B) {
		for b.Loop() {
			_, err := Validate(dir)
			equal(b, err, nil)
		}
	})
	b.Run("check-a-change", func(b *testing.B) {
		_, err := LoadCached(dir)
		equal(b, err, nil)
		for b.Loop() {
			before, err := LoadCached(dir)
			equal(b, err, nil)
			after := before.With(Changes{"concepts/new.md": []byte(note + "[x](gone.md)")})
			indexes, err := after.Reindex(IndexOptions{Folders: []string{"concepts"}})
			equal(b, err, nil)
			equal(b, len(after.With(indexes).IntroducedErrors(LintOptions{})), 1)
		}
	})
	for name, load := range map[string]func(string) (*Bundle, error){"lint-cold": Load, "lint-warm": LoadCached} {
		b.Run(name, func(b *testing.B) {
			_, err := load(dir)
			equal(b, err, nil)
			for b.Loop() {
				bundle, err := load(dir)
				equal(b, err, nil)
				bundle.Lint(LintOptions{})
			}
		})
	}
}
