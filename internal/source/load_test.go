package source

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/text"
	"compendium/render"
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
		"doc/main.go": "package main", "doc/empty.md": " ", "doc/latin.txt": "caf\xe9", "doc/zero.txt": "a\x00", "doc/bad.docx": "x",
		"doc/long.md": "", "doc/deep.html": strings.Repeat("<div>", 1000), "doc/huge.pdf": "",
		"other/doc/guide.md": "Another guide.",
	})
	must(t, os.Truncate(filepath.Join(root, "doc/huge.pdf"), maxFileBytes+1))
	must(t, os.Truncate(filepath.Join(root, "doc/long.md"), maxFileBytes+1))
	t.Chdir(filepath.Join(root, "doc"))
	const want = "doc/Café notes.TXT, doc/guide.md, doc/index.md, doc/okf/c.md, doc/sub/a.md"
	for _, input := range []string{".", "../doc/", filepath.Join(root, "doc")} {
		corpus := get(Load(t.Context(), nil, []string{input, "guide.md"}))(t)
		wantText(t, names(corpus), want)
		wantText(t, fmt.Sprint(corpus.Skipped), "[{doc/bad.docx broken DOCX} {doc/deep.html HTML nested more than 512 deep} "+
			"{doc/empty.md no text} {doc/huge.pdf larger than 100 MB} "+
			"{doc/latin.txt not UTF-8, and no other character set is declared} {doc/long.md larger than 32 MB} {doc/main.go not a supported format} {doc/zero.txt binary data, not text}]")
	}
	wantText(t, names(get(Load(t.Context(), nil, []string{".", "../other/doc", "main.go"}))(t)), want+", doc/guide (2).md, main.go")

	for input, want := range map[string]string{"missing": `source "missing"`, "empty.md": "empty.md: no text", "https://example.com": "without the network"} {
		if _, err := Load(t.Context(), nil, []string{input}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", input, err, want)
		}
	}
}

func TestLoadStaysInsideAFolder(t *testing.T) {
	root := writeTree(t, map[string]string{"doc/a.md": "Public.", "secret.md": "Private."})
	if err := os.Symlink(filepath.Join(root, "secret.md"), filepath.Join(root, "doc", "b.md")); err != nil {
		t.Skip(err)
	}
	corpus := get(Load(t.Context(), nil, []string{filepath.Join(root, "doc")}))(t)
	wantText(t, fmt.Sprint(names(corpus), corpus.Skipped), "doc/a.md[{doc/b.md link that leaves the folder}]")
}

func TestLoadSkipsEarlierReportsUnlessNamed(t *testing.T) {
	const samples = "../../testdata/formats/"
	root := writeTree(t, map[string]string{"notes.md": "Notes.", "shelf/README.md": "Ours.", "mail/letter.txt": "Dear reader."})
	must(t, os.CopyFS(filepath.Join(root, "shelf"), os.DirFS(samples+"library-1")))
	must(t, os.CopyFS(filepath.Join(root, "out/r.okf"), os.DirFS(samples+"okf-1")))
	report := get(render.Load(samples + "okf-1"))(t)
	get(render.Write(report.Compendium, filepath.Join(root, "out/r"), []render.Format{render.HTML, render.PDF}, render.Options{}))(t)
	must(t, os.CopyFS(filepath.Join(root, "mail"), os.DirFS(filepath.Join(root, "out/r"))))
	t.Chdir(root)

	corpus := get(Load(t.Context(), nil, []string{"."}))(t)
	var skipped []string
	for _, s := range corpus.Skipped {
		skipped = append(skipped, s.Name)
		wantText(t, s.Reason, errEarlierReport.Error())
	}
	local := strings.NewReplacer(filepath.Base(root)+"/", "").Replace
	wantText(t, local(names(corpus)), "mail/letter.txt, notes.md, shelf/README.md")
	wantText(t, local(strings.Join(skipped, ", ")), "mail/index.html, out/r/index.html, out/r.okf/compendium.md, out/r.pdf, "+
		"shelf/compendiums/cell-sorting/compendium.md, shelf/compendiums/tide-mills-on-the-estuary/compendium.md")

	for named, want := range map[string]string{
		"out/r.okf": "sections/s01.md", "out/r.okf/sections": "s01.md", "out/r": "r/index.html", "out/r.pdf": "r.pdf",
		"out": "r.pdf", "shelf": "cell-sorting/sections/s01.md", "mail/index.html": "mail/index.html",
	} {
		if got := names(get(Load(t.Context(), nil, []string{".", named}))(t)); !strings.Contains(got, want) {
			t.Errorf("naming %s gives %s", named, got)
		}
	}
}

func TestASuggestedCommandKeepsAnAddressOneWord(t *testing.T) {
	const address = "https://example.com/a?b=1&c=2"
	_, _, err := ReadOriginals([]string{address}, nil)
	wantText(t, fmt.Sprint(err), address+" is not a file; save it first: compendium convert "+text.ShellWord(address)+" > page.md")
}
