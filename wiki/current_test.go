package wiki_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/wiki/compile"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
	"compendium/search"
	"compendium/wiki"
)

// policies are three documents, of which each replaces all or part of the one before.
var policies = map[string]string{
	"p1": "Issued 2017.\n\n## Drawbacks\n\nThe gateway timeout is 30 s.\n\nEvery request to the gateway is logged.\n",
	"p2": "Issued 2021. It supersedes [policy 1].\n\n## Drawbacks\n\nThe gateway retries twice. Ana owns it.\n\nEvery request to the gateway is logged.\n\nThe gateway timeout is 60 s.\n\n[policy 1]: https://example.com/1\n",
	"p3": "Issued 2023. It amends policy 2.\n\nThe gateway retries five times.\n",
}

// answer folds a document onto the shared page, with a model's reply that edit has completed from what the model is shown.
func (p project) answer(name, content string, edit func(contracts.CompilerInput, *contracts.WikiEdits)) {
	p.Helper()
	doc := p.survey(false, p.write("docs/"+name+".md", content))[0]
	stretch := doc.Stretch(nil, 0, 10_000)
	input, err := compile.Offer(p.store(), doc, nil, stretch, 10_000)
	p.must(err)
	edits := contracts.WikiEdits{Pages: []contracts.PageEdit{{Path: shared, Title: "Gateway", Spans: []contracts.BlockSpan{{First: 1, Last: stretch[len(stretch)-1].Number}}}}}
	edit(input, &edits)
	p.must(compile.Check(p.store(), doc, stretch, edits))
	p.fold(compile.Job{Document: doc, Edits: []contracts.WikiEdits{edits}})
}

// dispute sets each block that has some words against each passage that has others.
func dispute(in contracts.CompilerInput, e *contracts.WikiEdits, blockWords, passageWords string) {
	for _, b := range in.Blocks {
		for _, page := range in.Found {
			for _, passage := range page.Passages {
				if strings.Contains(b.Text, blockWords) && strings.Contains(passage.Text, passageWords) {
					e.Contradictions = append(e.Contradictions, contracts.BlockMatch{Block: b.Number, Page: page.Path, Passage: passage.ID, BlockWords: blockWords, PassageWords: passageWords})
				}
			}
		}
	}
}

// policy answers for one of the policies, knowing of the others only what it is shown.
func (p project) policy(id string) {
	p.answer(id, policies[id], func(in contracts.CompilerInput, e *contracts.WikiEdits) {
		e.Name, e.Date = "Policy "+id[1:], policies[id][len("Issued "):][:4]
		for _, said := range []struct{ newer, kind, reverse, older, quote string }{
			{"p2", contracts.Supersedes, contracts.SupersededBy, "p1", "It supersedes [policy 1]."}, {"p3", contracts.Amends, contracts.AmendedBy, "p2", "It amends policy 2."},
		} {
			relation := contracts.Relation{Kind: said.kind, Quote: said.quote}
			for _, source := range in.Sources {
				if source.ID == said.older {
					relation.Source = source.ID
				} else if source.ID == said.newer && id == said.older {
					e.Relations = append(e.Relations, contracts.Relation{Kind: said.reverse, Source: source.ID, Quote: source.Says[0]})
				}
			}
			if id == said.newer {
				e.Relations = append(e.Relations, relation)
			}
		}
		for _, pair := range [][2]string{{"is 30 s", "is 60 s"}, {"The gateway retries twice", "The gateway retries five times"}} {
			dispute(in, e, pair[0], pair[1])
			dispute(in, e, pair[1], pair[0])
		}
	})
}

func TestCurrentTextComesFirstInAnyOrderOfArrival(t *testing.T) {
	for _, order := range []string{"p1 p2 p3", "p1 p3 p2", "p2 p1 p3", "p2 p3 p1", "p3 p1 p2", "p3 p2 p1"} {
		t.Run(order, func(t *testing.T) {
			p := newProject(t)
			for id := range strings.FieldsSeq(order) {
				p.policy(id)
			}
			wantCurrent := func() {
				p.inOrder("## From [Policy 3](/sources/p3.md), 2023", "five times",
					"## From [Policy 2](/sources/p2.md), 2021", "amended** by [Policy 3](/sources/p3.md), 2023: “It amends policy 2.”",
					"**Superseded in the next passage:** “The gateway retries twice”. Policy 3 says “The gateway retries five times”\n\nThe gateway retries twice. Ana",
					"is logged", "60 s", "## Superseded: [Policy 1](/sources/p1.md), 2017", "superseded** by [Policy 2](/sources/p2.md), 2021: “It supersedes policy 1.”", "30 s")
				p.has(shared, "!ontradiction", "!status:", "### Drawbacks\n", "### Drawbacks (Policy ")
				p.has("sources/p1.md", "status: deprecated")
				p.has("sources/p2.md", "!status:")
				p.has("index.md", "## Main topics\n\n* [Gateway](/concepts/gateway.md) - ")
				p.lints()
				equal(t, p.drift().Drifted(), false)
			}
			wantCurrent()
			index := search.Open(p.Dir)
			defer index.Close()
			for question, want := range map[string]string{"What is the gateway timeout?": "60 s", "How often does the gateway retry?": "five times"} {
				answer, err := index.Ask(t.Context(), question, search.AskOptions{})
				p.must(err)
				equal(t, strings.Contains(answer.Citations[0].Text, want) && answer.Citations[0].Caution() == "", true)
			}
			passages, err := index.Passages(search.Filter{})
			p.must(err)
			for _, passage := range passages {
				equal(t, passage.Superseded, strings.Contains(passage.Text, "twice") || strings.HasPrefix(passage.Heading, "Superseded: Policy 1, 2017"))
			}

			found, err := search.Sources{p.Dir}.Search(t.Context(), search.SourceQuery{Text: "timeout is 30 s"})
			p.must(err)
			for _, hit := range found.Hits { // as research finds it
				equal(t, !strings.Contains(hit.Snippet, "30 s") || strings.HasPrefix(hit.Section, "Superseded: ") || hit.Status == okf.Deprecated, true)
			}

			p.editDoc("p2.md", "Issued 2021.", "Issued in 2021.")
			p.editDoc("p3.md", "Issued 2023.", "Issued in 2023.")
			p.sync()
			wantCurrent()
		})
	}
}

func TestASourceHoldsAgainOnceNothingReplacesIt(t *testing.T) {
	for name, undo := range map[string]func(project){
		"forgotten": func(p project) { p.ok(p.Forget(t.Context(), "sources/p2")) },
		"corrected": func(p project) { p.editDoc("p2.md", " It supersedes [policy 1].", "") },
		"by hand":   func(p project) { p.editPage("sources/p2.md", "\nrelations:", "\nunused:") },
		"rejected":  func(p project) { p.editDoc("p2.md", "Issued", "Status: Rejected\n\nIssued") },
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.policy("p1")
			p.policy("p2")
			undo(p)
			p.sync()
			p.has(shared, "## From [Policy 1]", "!is superseded", "!status:")
			p.has("sources/p1.md", "!status:", "!upersede", "!replaced")
			equal(t, p.drift().Drifted(), false)
		})
	}
}

func TestARelationNeedsItsQuote(t *testing.T) {
	p := newProject(t)
	p.policy("p1")
	doc := p.survey(false, p.write("docs/p3.md", policies["p3"]))[0]
	for want, edits := range map[string]contracts.WikiEdits{
		"copy the words exactly":  {Relations: []contracts.Relation{{Kind: contracts.Supersedes, Source: "p1", Quote: "It supersedes policy 1."}}},
		"not the id of another":   {Relations: []contracts.Relation{{Kind: contracts.Amends, Source: "p9", Quote: "It amends policy 2."}}},
		"the document's own":      {Date: "1999-01-01"},
		"that the document lacks": {Name: "Policy 77"},
	} {
		equal(t, strings.Contains(fmt.Sprint(compile.Check(p.store(), doc, doc.Stretch(nil, 0, 10_000), edits)), want), true)
	}
}

func TestADeclaredReplacementNeedsNoModel(t *testing.T) {
	const old = "# Paging\n\nThe limit is 10 calls.\n"
	for name, docs := range map[string][2]string{
		"a field":        {old, "PEP: 12\nTitle: Cursors\nReplaces: 7, 900\n\nThe limit is 20 calls.\n"},
		"frontmatter":    {old, "---\nsupersedes: [adr-0007.md]\n---\n# Cursors\n\nThe limit is 20 calls.\n"},
		"a title":        {old, "# Cursors\n\n**Supersedes:** Paging\n\nThe limit is 20 calls.\n"},
		"the older says": {strings.Replace(old, "The limit", "Status: Superseded by ADR-12\n\nThe limit", 1), "# Cursors\n\nThe limit is 20 calls.\n"},
	} {
		for _, order := range [][]int{{0, 1}, {1, 0}} {
			t.Run(fmt.Sprint(name, order), func(t *testing.T) {
				p := newProject(t)
				for _, i := range order {
					p.compile(p.write("docs/"+[]string{"adr-0007.md", "adr-0012" + map[bool]string{true: ".rst", false: ".md"}[name == "a field"]}[i], docs[i]))
				}
				p.has("concepts/adr-0007.md", "status: deprecated", "> **This text is superseded** by [Cursors](/sources/adr-0012.md): “")
				p.has("concepts/adr-0012.md", "!status:")
				p.has("index.md", "[Cursors]", "![Paging]")
				equal(t, p.drift().Drifted(), false)
			})
		}
	}
}

func TestMarkingASourceSupersededByHandMakesNoPage(t *testing.T) {
	p := disputed(t)
	p.editPage("sources/a.md", "tags:", "status: superseded\ntags:")
	p.sync()
	p.inOrder("60 s.\n", "## Deprecated: [Gateway]", "30 s.\n")
	equal(t, len(p.bundle().Concepts()), 3)
	p.lints()
}

func TestResolvingSettlesAClaimWhereverThePageRepeatsIt(t *testing.T) {
	p := newProject(t)
	p.place("a.md", "Ana owns the gateway. It ships every two or three years. Bo tests it.\n\n"+
		"* It is free.\n* It ships every two\n  or three years.\n* It is small.\n\nA gateway release takes 24 to 36 months.\n\nStaff move every two years.", nil)
	p.answer("b", "The gateway is new. It ships every year, in May.", func(in contracts.CompilerInput, e *contracts.WikiEdits) {
		dispute(in, e, "ships every year, in May", "It ships every two or three years")
		dispute(in, e, "ships every year, in May", "takes 24 to 36 months")
	})
	p.has(shared, "> **Contradiction:** “ships every year, in May” disagrees with “It ships every two or three years”")
	summarized, err := wikistore.SetSummary([]byte(p.page(shared)), "It is disputed. One says it ships every two or three years.")
	p.must(err)
	p.write("kb/"+shared, string(summarized))
	conflicts, err := p.Conflicts()
	p.must(err)
	p.ok(p.Resolve(t.Context(), conflicts[0], wiki.KeepNew))
	p.has(shared, "!Summary")
	p.editDoc("a.md", "Staff move", "Staff change")
	p.sync()
	p.has(shared, "Ana owns the gateway. Bo tests it.\n\n* It is free.\n* It is small.\n\nStaff change every two years.", "!three years", "!36 months", "!ontradiction")
	p.has("log.md", "It ships every two or three years.", "36 months")
	p.ok(p.Forget(t.Context(), "sources/a"))
	p.has(shared, "every year", "!Ana", "!It is free")
}

func TestAClaimThatLostDoesNotComeBackAsItsRepeat(t *testing.T) {
	p := newProject(t)
	p.place("a.md", runbook, nil)
	p.place("c.md", "The gateway timeout is 30 s.\n\nBo runs it.", nil)
	p.contradicting("b.md", memo, 1)
	p.resolveAll(wiki.KeepNew)
	p.editDoc("c.md", "Bo runs", "Cy runs")
	p.sync()
	p.has(shared, "Cy runs", "!30 s")
}

func TestBookkeepingNeverOutranksContent(t *testing.T) {
	p := newProject(t)
	p.answer("gateway", "# Gateway\n\nTimeout, timeout and timeout: see below.\n\nA request that is slow meets the timeout, which is 30 s unless the caller asks for another.", func(_ contracts.CompilerInput, e *contracts.WikiEdits) {
		e.Pages[0].Spans[0].First, e.LeftOut = 3, []contracts.Omission{{Span: contracts.BlockSpan{First: 1, Last: 2}, Reason: "navigation"}}
	})
	index := search.Open(p.Dir)
	defer index.Close()
	for _, query := range []string{"timeout", "Gateway"} {
		hits, err := index.Search(search.Query{Text: query})
		p.must(err)
		equal(t, hits[0].ID, okf.ID(shared))
		answer, err := index.Ask(t.Context(), query, search.AskOptions{})
		p.must(err)
		equal(t, len(answer.Citations) == 1 && strings.HasSuffix(answer.Citations[0].Text, "for another."), true)
	}
}

func TestSeeAlsoIsRightOrAbsent(t *testing.T) {
	section := func(heading, words string) string {
		return "## " + heading + "\n\n" + words + strings.Repeat(" More is said of it.", 120) + "\n\n"
	}
	docs := map[string]string{
		"a.md": "# Memory regions\n\n" + section("Rationale", "See the write barrier, the Rationale and the C code.") + section("Write barrier", "It is new.") + section("C++", "It has none."),
		"b.md": "# Stack scans\n\n" + section("Plan", "As the Rationale says, a write barrier helps memory regions.") + section("Rationale", "It is fast."),
	}
	for _, batches := range [][][]string{{{"a.md", "b.md"}}, {{"a.md"}, {"b.md"}}} {
		p := newProject(t)
		for _, batch := range batches {
			p.compile(slices.Collect(func(yield func(string) bool) {
				for _, name := range batch {
					yield(p.write("docs/"+name, docs[name]))
				}
			})...)
		}
		p.has("concepts/b/plan.md", "**See also:** [Memory regions](/concepts/a.md)\n")
		p.has("concepts/a/rationale.md", "(/concepts/a/write-barrier.md)", "!C++", "!/concepts/b/")
		p.has("concepts/b/rationale.md", "title: Rationale (Stack scans)")
	}
}
