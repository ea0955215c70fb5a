package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"compendium/internal/testenv"
	"compendium/okf"
)

// The program that is timed is built here, so this fails if a job's command line goes out of date.
func TestTheSmallSizeRuns(t *testing.T) {
	var table strings.Builder
	if err := run(t.Context(), []string{"--sizes", "small", "--via", "cli,mcp", "--budget", "0"}, &table); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(table.String(), "| search, warm | 50 pages | MCP |") {
		t.Errorf("the table is:\n%s", &table)
	}
}

// Git plays both our program and the peer.
func TestARealInputIsRunBesideThePeer(t *testing.T) {
	dir, git := t.TempDir(), testenv.Program(t, "git")
	file := new(trial).save(filepath.Join(dir, "a.txt"), "tide")
	b := &bench{
		ctx: t.Context(), dir: t.TempDir(), routes: ours,
		programs: map[string]string{viaCLI: git, qmd: git}, real: map[string]string{pdfs.name: file},
	}
	show := func(want string) (string, error) {
		var row strings.Builder
		line := "diff --no-index $in " + os.DevNull
		err := b.timeJob(&row, job{name: "show", input: pdfs, commands: []command{
			cli(line, "tide").or(1), other(qmd, line, want).or(1), other(okfctl, "not given", ""),
		}}, given)
		return row.String(), err
	}
	row, err := show("tide")
	if err != nil || !regexp.MustCompile(`^\| show \| real \| CLI \| .* \| qmd [^;]+× \|\n$`).MatchString(row) {
		t.Errorf("got %q, %v", row, err)
	}
	if _, err := show("mill"); err == nil || !strings.Contains(err.Error(), "lacks") {
		t.Errorf("got %v, want the peer's wrong output refused", err)
	}
}

func TestAGeneratedBundleIsSound(t *testing.T) {
	made := &trial{in: t.TempDir()}
	if writeBundle(made, newWriter(1), 20); made.err != nil {
		t.Fatal(made.err)
	}
	b, err := okf.Load(made.in)
	if err != nil {
		t.Fatal(err)
	}
	if report := b.Lint(okf.LintOptions{}); report.Concepts != 20 || report.Errors > 0 {
		t.Errorf("%+v", report)
	}
}
