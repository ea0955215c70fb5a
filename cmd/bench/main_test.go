package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"compendium/okf"
)

// The program that is timed is built here, so this fails if a job's command line goes out of date.
func TestTheSmallSizeRuns(t *testing.T) {
	page := filepath.Join(t.TempDir(), timingsPage)
	if err := save(page, "Prose.\n\n## Results\n\nOld tables.\n"); err != nil {
		t.Fatal(err)
	}
	if err := run(t.Context(), []string{"-sizes", "small", "-via", "cli,mcp", "-budget", "0", "-write", page}, io.Discard, io.Discard); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(page)
	text := string(data)
	if !strings.HasPrefix(text, "Prose.") || strings.Contains(text, "Old") || !strings.Contains(text, "| search, warm | 50 pages | MCP |") {
		t.Errorf("the page is now:\n%s", text)
	}
}

func TestTheHeadlineHasTheFastestPeerOnTheRealInput(t *testing.T) {
	lint := func(s size, ours, llmWikis time.Duration) row {
		return row{job: job{name: "lint", input: bundle}, size: s, result: result{sample: sample{wall: ours}}, peers: []result{
			{route: okfctl, sample: sample{wall: time.Minute}, err: errTooSlow}, {route: llmWiki, sample: sample{wall: llmWikis}},
		}}
	}
	dir := t.TempDir()
	page := filepath.Join(dir, "page.md")
	err := errors.Join(save(page, "Prose.\n\n| Old |\n|---|\n\nMore.\n\n| Kept |\n"), save(filepath.Join(dir, timingsPage), "\n## Results\n"))
	if err = errors.Join(err, updatePages(page, headline([]row{lint(small, ms, ms), lint(usual, ms, ms), lint(given, 200*ms, 500*ms), {job: job{name: "lint"}, size: given}}), "")); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(page)
	if want := "--:|\n| lint | real | 200 ms | llm-wiki, 500 ms | 2.5× |\n\nMore.\n\n| Kept |\n"; !strings.HasSuffix(string(data), want) || strings.Contains(string(data), "Old") {
		t.Errorf("the page is now:\n%s", data)
	}
}

func TestEachFileOfAFolderIsRun(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(save(filepath.Join(dir, "a.txt"), "tide"), save(filepath.Join(dir, "b.txt"), "mill")); err != nil {
		t.Fatal(err)
	}
	b := &bench{dir: t.TempDir(), programs: map[route]string{git: "git"}}
	show := func(want string) error {
		_, err := b.try(t.Context(), job{}, git, command{line: "diff --no-index $in " + os.DevNull, exit: 1, want: want, eachFile: true}, dir, "", 0)
		return err
	}
	if err := show("tide|mill"); err != nil {
		t.Error(err)
	}
	if err := show("tide"); err == nil || !strings.HasPrefix(err.Error(), "b.txt: ") {
		t.Errorf("got %v, want the second file named", err)
	}
}

func TestAGeneratedBundleIsSound(t *testing.T) {
	dir := t.TempDir()
	if err := writeBundle(&trial{in: dir}, newWriter(1), 20); err != nil {
		t.Fatal(err)
	}
	b, err := okf.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	if report := b.Lint(okf.LintOptions{}); report.Concepts != 20 || report.Errors > 0 {
		t.Errorf("%+v", report)
	}
}
