package wiki_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/okf"
	"compendium/search"
	"compendium/wiki"
)

func TestOnlyWhatIsReplacedIsMarked(t *testing.T) {
	for name, c := range map[string]struct {
		docs map[string]string
		want string
	}{
		"a version":        {map[string]string{"adr-0002": "", "adr-0005": "Replaces: v2"}, ""},
		"another series":   {map[string]string{"adr-0002": "", "adr-0005": "Obsoletes: RFC 2"}, ""},
		"another folder":   {map[string]string{"eng/0002-ci": "", "hr/0005-leave": "Replaces: 2"}, ""},
		"a section":        {map[string]string{"adr-0002": "", "adr-0005": "Replaces: ADR 2, section 3 only"}, ""},
		"a ring":           {map[string]string{"a": "Supersedes: b", "b": "Supersedes: c", "c": "Supersedes: a"}, ""},
		"a ring's tail":    {map[string]string{"a": "Supersedes: b", "b": "Supersedes: a, c", "c": ""}, "c"},
		"a list":           {map[string]string{"adr-0002": "", "adr-0003": "", "adr-0005": "Replaces: ADR 2, ADR 3"}, "adr-0002 adr-0003"},
		"a folder's name":  {map[string]string{"rfcs/old/0002-ci": "", "rfcs/0005-cd": "Replaces: RFC 2"}, "0002-ci"},
		"one title on two": {map[string]string{"a": "# Travel", "b": "# Travel\n\nSupersedes: Travel"}, "a"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			for file, head := range c.docs {
				p.write("docs/"+file+".md", head+"\n\nThis is the rule of "+file+".\n")
			}
			p.compile(filepath.Join(p.root, "docs"))
			var marked []string
			for _, page := range p.bundle().Concepts() {
				if id, ok := strings.CutPrefix(page.ID(), "sources/"); ok && page.Status == okf.Deprecated {
					marked = append(marked, id)
				}
			}
			equal(t, strings.Join(marked, " "), c.want)
			equal(t, p.drift().Drifted(), false)
		})
	}
}

func TestADeletedProposalReplacesNothing(t *testing.T) {
	for _, head := range []string{"Status: Proposed\n\nSupersedes: pay.md\n", "---\nstatus: draft\nsupersedes: pay.md\n---\n"} {
		p := newProject(t)
		p.write("docs/pay.md", "Pay is monthly.\n")
		proposal := p.write("docs/weekly.md", head+"\nPay is weekly.\n")
		p.compile(filepath.Dir(proposal))
		p.must(os.Remove(proposal))
		p.sync()
		p.has("sources/weekly.md", "status: deprecated")
		p.has("concepts/pay.md", "!status:", "!superseded")
	}
}

func TestTheMainTopicsDoNotDependOnTheirOwnList(t *testing.T) {
	p := newProject(t)
	p.write("docs/a.md", "Tea is free.\n")
	p.write("docs/b.md", "Replaces: a.md\n\nTea costs money.\n")
	p.compile(filepath.Dir(p.write("docs/c.md", "Dogs are welcome.\n")))
	p.ok(p.Forget(t.Context(), "sources/b"))
	equal(t, p.drift().Drifted(), false)
}

func TestAPersonsHeadingIsNoCaption(t *testing.T) {
	const heading = "## From [the union](https://example.com/union)"
	p := newProject(t)
	p.policy("p1")
	p.editPage(shared, "is 30 s.\n", "is 30 s.\n\n"+heading+"\n\nThey want more.\n")
	p.policy("p2")
	p.inOrder("## Superseded: ", heading, "They want more.")
	p.ok(p.Forget(t.Context(), "sources/p1"))
	p.has(shared, heading, "They want more.", "!## Superseded")
}

func TestAPersonsTextKeepsItsPlaceAndItsStanding(t *testing.T) {
	p := newProject(t)
	p.policy("p1")
	p.ok(p.Update(t.Context(), shared, wiki.UpdateOptions{Append: true, Body: []byte("Ana measured that herself.")}))
	p.inOrder("30 s", "## Notes\n\nAna measured")
	p.policy("p2")
	p.inOrder("60 s", "## Superseded: ", "30 s", "## Notes\n\nAna measured")
	p.editPage(shared, "## Notes\n\n", "")
	index := search.Open(p.Dir)
	defer index.Close()
	answer, err := index.Ask(t.Context(), "Who measured that?", search.AskOptions{})
	p.must(err)
	equal(t, answer.Citations[0].Heading+answer.Citations[0].Text, "Ana measured that herself.")

	p = newProject(t)
	p.place("uk.md", "The gateway timeout is 30 s.", nil)
	p.place("us.md", "It listens on port 80.", nil)
	p.editPage(shared, "<!-- from source uk", "## In London\n\n<!-- from source uk")
	p.editPage(shared, "<!-- from source us", "## In Boston\n\n<!-- from source us")
	p.ok(p.Archive(t.Context(), "sources/uk", ""))
	p.inOrder("London", "## Deprecated: ", "30 s", "Boston", "port 80")
}

func TestResolvingRemovesOnlyTheClaim(t *testing.T) {
	const others = "For contractors, the gateway timeout is 30 s."
	for words, old := range map[string]string{
		"the gateway timeout is 30 s":   "Ana owns it. The gateway timeout is 30 s. Bo tests it.",
		"30 s":                          "Ana owns it. A backup takes 30 s. The gateway timeout is 30 s. Bo tests it.",
		"gateway timeout is 30 s. That": "Ana owns it. The gateway timeout is 30 s. That is short. Bo tests it.",
	} {
		p := newProject(t)
		p.place("a.md", old, nil)
		p.answer("b", "The gateway timeout is 60 s.", func(in contracts.CompilerInput, e *contracts.WikiEdits) {
			e.Contradictions = []contracts.BlockMatch{{Block: 1, Page: shared, Passage: in.Found[0].Passages[0].ID, PassageWords: words}}
		})
		p.ok(p.Update(t.Context(), shared, wiki.UpdateOptions{Append: true, Body: []byte(others)}))
		conflicts, err := p.Conflicts()
		p.must(err)
		change := p.ok(p.Resolve(t.Context(), conflicts[0], wiki.KeepNew))
		p.has(shared, strings.Replace(old, " The gateway timeout is 30 s.", "", 1), others, "!ontradiction")
		equal(t, strings.Contains(fmt.Sprint(change.Notes), others), !strings.HasSuffix(words, "That"))
	}
}

func TestASyncThatStopsHasStagedTheMergeThatItMended(t *testing.T) {
	p := team(t, map[string]string{"gateway.md": gateway})
	correct := func(to string) func() {
		return func() { p.editPage(shared, "It retries twice.", "It retries twice.\n\n"+to) }
	}
	equal(t, len(p.diverge(correct("Ana says so."), correct("Bo agrees."))), 1)
	waiting := errors.New("waiting for a reply")
	_, err := p.Sync(t.Context(), wiki.SyncOptions{Compile: func(context.Context, wiki.Recompile) error { return waiting }})
	equal(t, errors.Is(err, waiting), true)
	equal(t, p.git("diff", "--name-only", "--diff-filter=U"), "")
}
