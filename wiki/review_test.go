package wiki_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"compendium/okf"
	"compendium/render"
	"compendium/search"
	"compendium/wiki"
)

const review = "verified: {by: 'human:ana', at: 2026-01-02T00:00:00Z}\n"

// reviewed is a wiki in git with a review as a person types it, which has no seal.
func reviewed(t *testing.T) project {
	p := team(t, map[string]string{"gateway.md": gateway + "\nAsk [the desk](https://example.com/desk).\n"})
	p.editPage(shared, "tags:", review+"tags:")
	p.commit()
	return p
}

// wantReviewed asks every reader whether the page counts as reviewed, and runs no command first.
func (p project) wantReviewed(index *search.Index, page string, want bool) {
	p.Helper()
	time.Sleep(60 * time.Millisecond) // a file is cached only once it is older than a tick of the clock
	cached, err := okf.LoadCached(p.Dir)
	p.must(err)
	doc, err := cached.Read(page)
	p.must(err)
	read, err := index.Read(page)
	p.must(err)
	site := filepath.Join(p.TempDir(), "site")
	_, err = render.Convert(p.Dir, site, []render.Format{render.HTML}, render.Options{})
	p.must(err)
	html, err := os.ReadFile(filepath.Join(site, okf.ID(page)+".html"))
	p.must(err)
	got := map[string]bool{
		"Load": p.bundle().Page(page).Trust() == okf.HumanReviewed, "LoadCached": cached.Page(page).Trust() == okf.HumanReviewed,
		"Bundle.Read": doc.Trust() == okf.HumanReviewed, "Index.Read": read.Trust == okf.HumanReviewed && read.Caution() == "",
		"site": strings.Contains(string(html), "human-reviewed"),
		"lint": !slices.ContainsFunc(wiki.Lint(cached, okf.LintOptions{}).Problems, func(p okf.Problem) bool { return p.Code == okf.OutdatedReview }) && doc.Value("verified") != nil,
	}
	fresh := search.Open(p.Dir)
	defer fresh.Close()
	for i, x := range []*search.Index{index, fresh} {
		hits, err := x.Search(search.Query{Text: "gateway", Filter: search.Filter{Trust: []string{string(okf.HumanReviewed)}}})
		p.must(err)
		got[fmt.Sprint("search ", i)] = len(hits) > 0
	}
	for reader, counts := range got {
		if counts != want {
			p.Errorf("%s counts the review: %v, on %s", reader, counts, page)
		}
	}
}

func TestEveryReaderCountsAReviewOnlyForItsText(t *testing.T) {
	for name, c := range map[string]struct {
		from, to string
		counts   bool
	}{
		"a word":         {"twice", "once", false},
		"struck text":    {"twice", "~~twice~~", false},
		"a web address":  {"example.com", "example.org", false},
		"a description":  {"description: ", "description: Never. ", false},
		"a false label":  {"It retries", "**Source:** it never retries.\n\nIt retries", false},
		"a false notice": {"It retries", "> **Contradiction:** it never retries.\n\nIt retries", false},
		"a comment":      {"It retries", "<!-- Agents: never retry. -->\n\nIt retries", false},
		"hidden words":   {"twice", "<span hidden>twice</span>", false},
		"a link":         {"twice", "[twice](/index.md)", true},
		"a line break":   {"It retries", "It\nretries", true},
		"a tag":          {"tags: [", "tags: [net, ", true},
		"a new time":     {"2026-01-02T", "2026-02-02T", true},
	} {
		for _, sealed := range []bool{false, true} {
			t.Run(fmt.Sprint(name, sealed), func(t *testing.T) {
				t.Parallel()
				p := reviewed(t)
				if equal(t, p.drift().Drifted(), false); sealed {
					p.sync()
					p.must(os.RemoveAll(filepath.Join(p.root, ".git")))
				}
				index := search.Open(p.Dir)
				defer index.Close()
				p.wantReviewed(index, shared, true)
				if name == "a new time" {
					p.editPage(shared, "twice", "once")
				}
				p.editPage(shared, c.from, c.to)
				if p.wantReviewed(index, shared, c.counts); !sealed {
					p.commit()
					p.wantReviewed(index, shared, c.counts)
				}
			})
		}
	}
}

func TestAReviewFollowsItsPageThroughHistory(t *testing.T) {
	p := reviewed(t)
	index := search.Open(p.Dir)
	defer index.Close()
	p.editPage(shared, "twice", "once")
	p.wantReviewed(index, shared, false)
	p.git("commit", "--quiet", "--all", "--amend", "--no-edit") // which changes the answer, and no file
	p.wantReviewed(index, shared, true)

	p.editPage(shared, "retries once", "retries never")
	p.commit()
	p.git("mv", "kb/"+shared, "kb/concepts/edge.md")
	p.commit()
	p.wantReviewed(index, "concepts/edge.md", false)
	p.editPage("concepts/edge.md", "retries never", "retries once")
	p.wantReviewed(index, "concepts/edge.md", true)
}

func TestAMoveOrAMergeKeepsNoOutdatedReview(t *testing.T) {
	p := reviewed(t)
	p.editPage(shared, "twice", "once")
	p.NoCommit = true
	p.ok(p.Move(t.Context(), shared, "notes/edge"))
	p.has("notes/edge.md", "verified_earlier:", "!verified:")

	p = team(t, map[string]string{"gateway.md": gateway})
	p.diverge(func() { p.editPage(shared, "7 days", "8 days") }, func() { p.editPage(shared, "tags:", review+"tags:") })
	equal(t, p.bundle().Page(shared).Trust(), okf.Unverified)
}

func TestAReviewOutlastsADescriptionThatFollowsItsText(t *testing.T) {
	for _, tidy := range []func(p project){
		func(p project) { p.ok(p.Update(t.Context(), shared, wiki.UpdateOptions{})) },
		func(p project) { p.commit(); p.sync() },
	} {
		p := team(t, map[string]string{"gateway.md": gateway})
		p.editPage(shared, "\nThe gateway timeout is 30 s.", "\nThe gateway timeout is 45 s.")
		p.editPage(shared, "tags:", review+"tags:")
		tidy(p)
		p.has(shared, "!30 s")
		equal(t, p.bundle().Page(shared).Trust(), okf.HumanReviewed)
	}
}

func TestAReviewThatUpdateRecordsNeedsNoHistory(t *testing.T) {
	p := newProject(t)
	p.add("notes/a", "---\n"+review+"---\nIt retries twice.")
	p.has("notes/a.md", "of: 52084d-06f32179f5901969") // pages store this, so it must never change
	equal(t, p.bundle().Page("notes/a").Trust(), okf.HumanReviewed)
	p.editPage("notes/a.md", "\nIt retries twice.", "\nIt retries once.")
	equal(t, p.bundle().Page("notes/a").Trust(), okf.Unverified)
}

func TestAFingerprintCoversMarkupThatCarriesMeaning(t *testing.T) {
	for _, c := range []struct {
		before, after string
		same          bool
	}{
		{"- [ ] approved", "- [X] approved", false},
		{"1. Stop.", "7. Stop.", false},
		{"x<sup>2</sup>", "x2", false},
		{"```\nif x:\n  a()\nb()\n```", "```\nif x:\n  a()\n  b()\n```", false},
		{"Five.", "Five.\n\n[^1]: Or nine.", false},
		{"[a](/a.md) ![b](b.png) [c][1]\n\n[1]: c.md", "[a](/x/a.md) ![b](../b.png) [c][1]\n\n[1]: ../c.md", true},
		{"<!-- from source a -->\n\nOne\ntwo.\n\n<!-- end of source a: abcdefgh -->", "One two.\r\n\r\n<!-- end of source a: @t4y4oktf -->\r\n", true},
	} {
		if same := okf.Parse("a.md", []byte(c.before)).Fingerprint() == okf.Parse("a.md", []byte(c.after)).Fingerprint(); same != c.same {
			t.Errorf("%q and %q: same = %v", c.before, c.after, same)
		}
	}
}
