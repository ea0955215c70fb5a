package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/okf"
)

// The program that is timed is built here, so this fails if a job's command line goes out of date.
func TestTheSmallSizeRuns(t *testing.T) {
	page := filepath.Join(t.TempDir(), "page.md")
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
