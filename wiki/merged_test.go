package wiki_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/wiki/compile"
)

// place folds a document onto one page, as a model would.
func (p project) place(name, content string, repeats func(contracts.CompilerInput) []contracts.BlockMatch) {
	p.Helper()
	doc := p.survey(false, p.write("docs/"+name, content))[0]
	stretch := doc.Stretch(nil, 0, 10_000)
	input, err := compile.Offer(p.store(), doc, nil, stretch, 10_000)
	p.must(err)
	edits := contracts.WikiEdits{Pages: []contracts.PageEdit{{Path: "concepts/gateway.md", Title: "Gateway", Spans: []contracts.BlockSpan{{First: 1, Last: len(stretch)}}}}}
	if repeats != nil {
		edits.Repeats = repeats(input)
	}
	p.must(compile.Check(p.store(), doc, stretch, edits))
	p.fold(compile.Job{Document: doc, Edits: []contracts.WikiEdits{edits}})
}

func TestAMergedPageSaysAThingOnceAndLosesItWithNoSource(t *testing.T) {
	p := newProject(t)
	p.place("a.md", "The gateway timeout is 30 s.\n\nThe gateway retries each request twice.\n\nAna owns it.", nil)
	p.place("b.md", "The gateway *timeout* is 30 s\n\nEach request gets two more tries.\n\nIt listens on port 80.", func(in contracts.CompilerInput) []contracts.BlockMatch {
		at := slices.IndexFunc(in.Found[0].Passages, func(p contracts.WikiPassage) bool { return strings.Contains(p.Text, "retries") })
		return []contracts.BlockMatch{{Block: 2, Page: in.Found[0].Path, Passage: in.Found[0].Passages[at].ID}}
	})
	p.has("concepts/gateway.md", "port 80", "!*timeout*", "!two more tries")

	p.place("a.md", "The gateway retries each request twice.\n\nAna owns it.", nil)
	p.has("concepts/gateway.md", "The gateway *timeout* is 30 s", "!two more tries")
	p.ok(p.Archive(t.Context(), "sources/a", ""))
	p.has("concepts/gateway.md", "!deprecated")
	p.inOrder("two more tries", "## Deprecated", "Ana")
	p.place("b.md", "It listens on port 81.", nil)
	p.has("concepts/gateway.md", "!30 s", "!two more tries", "!repeats")
	p.lints()
}

func TestASummaryLastsAsLongAsItsEvidence(t *testing.T) {
	p := newProject(t)
	p.place("a.md", "The gateway timeout is 30 s.", nil)
	p.place("b.md", "It listens on port 80.", nil)
	run, err := compile.Open(p.store().RunsDir(), "", "", contracts.Compile{Documents: 1, NoCommit: true})
	p.must(err)
	unsummarized := func() []compile.Merged {
		pages, err := run.Unsummarized([]contracts.Coverage{{Source: "sources/b.md"}})
		p.must(err)
		return pages
	}
	summarize := func(pages []compile.Merged) {
		_, err := run.Summarize(t.Context(), pages, map[string][]string{pages[0].ID: {"It waits *30 s* on port 80."}})
		p.must(err)
	}
	pages := unsummarized()
	equal(t, fmt.Sprint(pages[0].Evidence), "[{{1 The gateway timeout is 30 s.} a  } {{2 It listens on port 80.} b  }]")
	summarize(pages)
	p.ok(p.Move(t.Context(), "sources/a", "sources/first"))
	p.has("concepts/gateway.md", "# Gateway\n\n**Summary:** It waits \\*30 s\\* on port 80.\n")
	p.has("concepts/index.md", "- It waits \\*30 s\\* on port 80.\n")
	equal(t, len(unsummarized()), 0)

	p.place("a.md", "The gateway timeout is 60 s.", nil)
	summarize(pages) // a late reply, about the earlier text
	p.has("concepts/gateway.md", "!30 s", "!summarized")

	summarize(unsummarized())
	p.editPage("concepts/gateway.md", "\nIt listens on port 80.", "\nIt listens on port 81.")
	p.sync()
	p.has("concepts/gateway.md", "!Summary", "!It waits")
}

func TestAnIndexListsADocumentOnceAndSaysWhatItIs(t *testing.T) {
	p := newProject(t)
	p.compile(p.write("rules.md", strings.Replace(handbook("Abstract\n\nWe work from home.", "Pay"), "How we work.", "Author: Ana Li\n\nLast updated: May 2, 2020", 1)))
	p.has("concepts/index.md", "* [Handbook](/concepts/rules.md) - We work from home.\n", "!rules/")
	equal(t, p.drift().Drifted(), false)
	p.has("index.md", "* [Concepts](/concepts/index.md) - The ideas of the domain, one to a page.\n")
	p.lints()
}

func TestSourcesThatShareAPageKeepTheirOwnFootnotes(t *testing.T) {
	p := newProject(t)
	const ports = "It listens on port 80.[^1]\n\n[^1]: Only inside the office.\n"
	p.place("a.md", "# Gateway\n\nThe gateway timeout is 30 s.[^1]\n\n[^1]: Measured at the edge.\n", nil)
	p.place("b.md", ports, nil)
	want := []string{"30 s.[^1]\n", "[^1]: Measured at the edge.", "port 80.[^1-b]\n", "[^1-b]: Only inside the office."}
	p.has(shared, want...)

	// The block with the new label is still known as this document's, so a correction stays on the page.
	p.write("docs/b.md", ports+"\nIt logs each request.\n")
	p.sync()
	p.has(shared, append(want, "It logs each request.")...)
	equal(t, strings.Count(p.page(shared), "port 80."), 1)

	// A source's own note is no clash once a person has reworded it.
	p.editPage(shared, "at the edge", "at the proxy")
	p.place("a.md", "# Gateway\n\nThe gateway timeout is 30 s.[^1]\n\nIt retries twice.\n\n[^1]: Measured at the edge.\n", nil)
	p.has(shared, "30 s.[^1]\n", "[^1]: Measured at the proxy.", "It retries twice.")
}
