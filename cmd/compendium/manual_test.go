package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"compendium/internal/find/findtest"
	"compendium/internal/testenv"
	"compendium/internal/testenv/fakeprovider"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	ourCommand = regexp.MustCompile(`(?:^|\| |-- )compendium ((?:"[^"]*"|'[^']*'|[^#>])*)`)
	shellWord  = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
	// needsMore matches examples that need the internet, another server or a model's judgement.
	needsMore = regexp.MustCompile(`https://|--temporal-address|compendium (embed|mcp|reply|serve|profile check)|--keep`)
)

// TestTheManualsExamplesRun runs each page's commands in order, in a folder
// prepared by testdata/manual.txtar.
func TestTheManualsExamplesRun(t *testing.T) {
	testenv.Program(t, "bash")
	root := filepath.Join("..", "..")
	fixtures, err := txtar.ParseFile(filepath.Join(root, "testdata", "manual.txtar"))
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil || len(pages) == 0 {
		t.Fatal(pages, err)
	}
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			s := newShell(t, fakeprovider.Script{})
			if err := txtar.Write(fixtures, s.dir); err != nil {
				t.Fatal(err)
			}
			bash := exec.Command("bash", "-exc", "source setup.sh "+filepath.Base(page)+"\n"+examples(t, page, s.Host()))
			bash.Dir, bash.Env = s.dir, s.command().Env
			bash.Env = append(bash.Env, "STAND_IN="+s.Host())
			// The model's stand-in plays SearXNG too, and a later variable overrules an earlier one.
			for name, value := range findtest.Start(t, findtest.Papers()...).Env() {
				bash.Env = append([]string{name + "=" + value}, bash.Env...)
			}
			s.run(bash)
		})
	}
}

// examples checks a page's commands and flags, and returns the lines that can run here.
func examples(t *testing.T, page, standIn string) string {
	content, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	var script strings.Builder
	for _, block := range shellBlock.FindAllStringSubmatch(string(content), -1) {
		for line := range strings.Lines(strings.NewReplacer("\\\n", "", "go run ./cmd/", "").Replace(block[1])) {
			match := ourCommand.FindStringSubmatch(strings.TrimSpace(line))
			if match == nil {
				continue
			}
			cmd, rest, err := newRootCommand().Find(shellWord.FindAllString(match[1], -1))
			if err == nil {
				err = cmd.ParseFlags(rest)
			}
			if err != nil {
				t.Errorf("%s: %v", line, err)
				continue
			}
			if strings.Contains(line, "--profile agent") {
				line = strings.Replace(line, match[1], match[1]+" || test $? = 3 ", 1)
			}
			if cmd.Flag("allow-host") != nil {
				line = strings.Replace(line, match[1], match[1]+" --allow-host "+standIn+" ", 1)
			}
			if !needsMore.MatchString(line) {
				script.WriteString(line)
			}
		}
	}
	return script.String()
}
