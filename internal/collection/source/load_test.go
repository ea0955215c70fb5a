package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/base/cores"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

func writeTree(t *testing.T, files map[string]string) string {
	root := t.TempDir()
	for name, data := range files {
		name = filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		must(t, os.WriteFile(name, []byte(data), 0o666))
	}
	return root
}

// Corpus is a catalogue with its texts.
type Corpus struct {
	Documents, Reports []Document
	Skipped            []Skipped
}

func (o Loader) Load(ctx context.Context, inputs []string) (Corpus, error) {
	c, err := o.Catalogue(ctx, inputs)
	documents, unread := cores.Map(0, c.Entries, Entry.Read)
	reports, lost := cores.Map(0, c.Reports, Entry.Read)
	return Corpus{documents, reports, c.Skipped}, cmp.Or(err, unread, lost)
}

func names(corpus Corpus) string {
	var urls []string
	for _, document := range corpus.Documents {
		urls = append(urls, document.URL)
	}
	return strings.Join(urls, ", ")
}

func TestLoad(t *testing.T) {
	root := writeTree(t, map[string]string{
		"doc/index.md": "A site's front page.", "doc/Café notes.TXT": "Notes.", "doc/guide.md": "A guide.", "doc/sub/a.md": "More.",
		"doc/okf/index.md": "Listing.", "doc/okf/log.md": "Log.", "doc/okf/c.md": "---\ntype: Note\n---\nA concept.",
		"doc/.git/x.md": "x", "doc/r.evidence/1.txt": "x", "doc/r.research.json": "{}", "doc/r.research.trace.jsonl": "", "doc/r.costs.json": "{}",
		"doc/main.go": "package main", "doc/empty.md": " ", "doc/russian.txt": "\xec\xe8\xf0", "doc/zero.txt": "a\x00", "doc/bad.docx": "x",
		"doc/long.md": "", "doc/deep.html": strings.Repeat("<div>", 1000), "doc/huge.pdf": "",
		"other/doc/guide.md": "Another guide.",
	})
	must(t, os.Truncate(filepath.Join(root, "doc/huge.pdf"), content.MaxFileBytes+1))
	must(t, os.Truncate(filepath.Join(root, "doc/long.md"), content.MaxFileBytes+1))
	t.Chdir(filepath.Join(root, "doc"))
	const want = "doc/Café notes.TXT, doc/guide.md, doc/index.md, doc/okf/c.md, doc/sub/a.md"
	for _, input := range []string{".", "../doc/", filepath.Join(root, "doc")} {
		corpus := get((Loader{}).Load(t.Context(), []string{input, "guide.md"}))(t)
		wantText(t, names(corpus), want)
		wantText(t, strings.ReplaceAll(fmt.Sprint(corpus.Skipped), " false", ""), "[{doc/bad.docx broken DOCX} {doc/deep.html HTML nested more than 512 deep} "+
			"{doc/empty.md no text} {doc/huge.pdf larger than 100 MB} "+
			"{doc/long.md larger than 32 MB} {doc/main.go not a supported format} "+
			"{doc/russian.txt neither UTF-8 nor Western European text, and no character set is declared; save it as UTF-8} {doc/zero.txt binary data, not text}]")
	}
	wantText(t, names(get((Loader{}).Load(t.Context(), []string{".", "../other/doc", "main.go"}))(t)), strings.Replace(want, "doc/okf", "doc/main.go, doc/okf", 1)+", doc/guide (2).md")

	for input, want := range map[string]string{"missing": `source "missing"`, "empty.md": "empty.md: no text", "https://example.com": "without the network"} {
		if _, err := (Loader{}).Load(t.Context(), []string{input}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", input, err, want)
		}
	}
}

func TestLoadStaysInsideAFolder(t *testing.T) {
	root := writeTree(t, map[string]string{"doc/a.md": "Public.", "secret.md": "Private."})
	if err := os.Symlink(filepath.Join(root, "secret.md"), filepath.Join(root, "doc", "b.md")); err != nil {
		t.Skip(err)
	}
	corpus := get((Loader{}).Load(t.Context(), []string{filepath.Join(root, "doc")}))(t)
	wantText(t, fmt.Sprint(names(corpus), corpus.Skipped), "doc/a.md[{doc/b.md link that leaves the folder false false}]")
}

func TestASuggestedCommandKeepsAnAddressOneWord(t *testing.T) {
	const address = "https://example.com/a?b=1&c=2"
	_, _, err := Loader{}.Originals([]string{address}, nil)
	wantText(t, fmt.Sprint(err), address+" is not a file; save it first: compendium convert "+text.ShellWord(address)+" > page.md")
}

func TestLoadSkipsWhatGitIgnores(t *testing.T) {
	root := writeTree(t, map[string]string{
		"home/.config/git/ignore": "global.md\n",
		"p/.gitignore":            "\ufeff*.secret.md\r\n/doc/private/\r\ndoc/**/draft?.md\r\n!draft2.md\r\ntracked.md",
		"p/doc/sub/.gitignore":    "*\n!*/\n![a-c].md\n",
	})
	for _, name := range strings.Fields("a.md a.secret.md private/a.md x/draft1.md x/draft2.md tracked.md global.md excluded.md sub/b.md sub/deep/z.md") {
		name = filepath.Join(root, "p/doc", name)
		must(t, errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte("Text."), 0o666)))
	}
	t.Setenv("HOME", filepath.Join(root, "home"))
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Chdir(filepath.Join(root, "p"))
	if err := errors.Join(exec.Command("git", "init", "-q").Run(), exec.Command("git", "add", "-f", "doc/tracked.md").Run()); err != nil {
		t.Skip(err)
	}
	must(t, errors.Join(os.MkdirAll(".git/info", 0o777), os.WriteFile(".git/info/exclude", []byte("excluded.md"), 0o666)))

	calls := 0
	corpus := get(Loader{Progress: func(_, _ int) { calls++ }}.Load(t.Context(), []string{"doc"}))(t)
	wantText(t, names(corpus), "doc/a.md, doc/sub/b.md, doc/tracked.md, doc/x/draft2.md")
	wantText(t, fmt.Sprint(GroupSkipped(corpus.Skipped), calls), "[{"+IgnoredByGit+" 6 []}] 4")

	countIgnored := func(o Loader, inputs ...string) (n int) {
		for _, document := range get(o.Load(t.Context(), inputs))(t).Documents {
			if document.Ignored {
				n++
			}
		}
		return n
	}
	wantText(t, fmt.Sprint(countIgnored(Loader{}, "doc"), countIgnored(Loader{IncludeIgnored: true}, "doc"),
		countIgnored(Loader{}, "doc/private"), countIgnored(Loader{}, "doc", "doc/a.secret.md")), "0 6 1 1")
}

func TestAContextCarriesProgress(t *testing.T) {
	var told []string
	ctx := WithProgress(t.Context(), func(done, total int) { told = append(told, fmt.Sprint(done, "/", total)) })
	get(Loader{}.Load(ctx, []string{writeTree(t, map[string]string{"a.md": "One.", "b.md": "Two."})}))(t)
	wantText(t, fmt.Sprint(told), "[1/2 2/2]")
}
