package activities

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/extractive"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/checker"
	"compendium/internal/evidence/draft"
	"compendium/internal/evidence/grounding"
	"compendium/internal/evidence/sight"
	"compendium/internal/find"
	"compendium/internal/find/literature"
	"compendium/internal/journal"
	"compendium/ledger"
)

const (
	// wholeTokens is the room in which the user's documents must fit for every statement to be shown all of them.
	wholeTokens = 6_000
	// lookWords are taken from a statement's likeliest source, for it and for each of its judge's searches.
	// A citation has done most of the looking, so citedWords are enough at first.
	lookWords, citedWords = 130, 85
)

// gathering finds the evidence of a draft, for one look.
type gathering struct {
	*stage
	draft.File
	key contracts.Key
	// own are the user's documents, and public is what searches found. It is empty before the public look.
	own, public *collection
	opened      map[string]grounding.Reading
	compared    map[string]bool
	drawn       map[contracts.Look]*journal.Shown
}

func (s *stage) gather(ctx context.Context, key contracts.Key, file draft.File) (_ draft.File, err error) {
	g := gathering{stage: s, File: file, key: key, public: newPapers(nil), opened: map[string]grounding.Reading{}, compared: map[string]bool{}, drawn: map[contracts.Look]*journal.Shown{}}
	if g.own, err = s.documents(); err == nil && key.Round == draft.PublicLook {
		g.public, err = g.searchPublic(ctx)
	}
	for i := 0; i < len(g.Cases) && err == nil; i++ {
		c := &g.Cases[i]
		if c.Verdict != "" {
			continue
		}
		before := len(c.Passages)
		switch err = g.find(ctx, c); {
		case c.Claim == "":
		case len(c.Passages) == 0 && c.Searched != "" && !s.traits().Silent:
			c.Heard = checker.Verdict{Verdict: contracts.Unsupported, Reason: "nothing on it was found"}
		case len(c.Passages) == 0:
			c.Heard = checker.Verdict{Verdict: contracts.NotChecked, Reason: "there was no source to hold it to"}
		case s.traits().Silent:
			c.Heard = checker.Verdict{Verdict: contracts.NotChecked, Reason: "no model judged it"}
		case len(c.Passages) > before || c.Objection != "":
			c.Heard = s.recall(*c)
		}
	}
	return g.File, errors.Join(err, ctx.Err())
}

// find adds passages to a case: at first from what it cites, if that can be read, and otherwise from wherever they are likeliest.
func (g *gathering) find(ctx context.Context, c *draft.Case) error {
	var urls []string
	c.Faults, c.Misquoted, c.Unread = nil, nil, nil
	for _, cited := range c.Cites {
		name := g.resolve(cited)
		reading, err := g.open(ctx, name)
		switch problem := fmt.Sprintf("it cites %s: %s", ledger.Clean(name), reading.Problem); {
		case err != nil:
			return err
		case reading.Evidence != nil:
			if urls = append(urls, name); g.key.Round == 1 {
				part := reading.Evidence.OnPages(cited.First, cited.Last)
				g.take(c, reading, part, bestOf(c, reading.Source.URL, part, citedWords))
				pages := g.own.pagesOf(name).Unseen(name, sight.Page.IsContent, nil)
				pages = slices.DeleteFunc(pages, func(l contracts.Look) bool { return cited.First == 0 || l.Page < cited.First || l.Page > cited.Last })
				if err := g.addPictures(ctx, c, pages); err != nil {
					return err
				}
				if c.Cited = len(c.Passages); cited.First == 0 {
					c.CitedWhole = append(c.CitedWhole, reading.Source.URL)
					continue
				}
				for _, p := range part.All() {
					pages = append(pages, contracts.Look{URL: reading.Source.URL, Page: ledger.PageNumber(p.Page, p.Place)})
				}
				c.CitedPages = append(c.CitedPages, slices.Compact(pages)...)
			}
		case cited.IsUnlisted:
			c.Faults = append(c.Faults, "it cites "+name+", which is not in the list of references")
		case reading.Passing && (ledger.IsWeb(name) || g.hasFileNamed(name) || !cited.IsFile() && !g.isInvented(cited)):
			c.Unread = append(c.Unread, problem)
		default:
			c.Faults = append(c.Faults, problem)
		}
	}
	if err := g.lookAround(ctx, c); err != nil {
		return err
	}
	if c.Claim != "" && (urls == nil || g.key.Round > 1) {
		if c.Searched != "" || c.IsLabel() {
			urls = g.likeliest(c, g.public, urls)
		} else if g.key.Round == draft.PublicLook {
			c.Unread = append(c.Unread, fmt.Sprintf("only the first %d statements that needed it were searched for", mostSought))
		}
		urls = g.likeliest(c, g.own, urls)
		readings, err := cores.Map(1, urls, func(url string) (grounding.Reading, error) { return g.open(ctx, url) })
		if err != nil {
			return err
		}
		best := make([][]ledger.Passage, len(urls))
		cores.Each(len(urls), func(i int) {
			best[i] = bestOf(c, readings[i].Source.URL, readings[i].Evidence, lookWords/min(i/g.key.Round+1, 2))
		})
		for i, reading := range readings {
			g.take(c, reading, reading.Evidence, best[i])
		}
	}
	// Most statements are settled by text, which costs less.
	if c.Claim != "" && g.key.Round == 2 {
		if err := g.addPictures(ctx, c, g.likelyPictures(c, urls)); err != nil {
			return err
		}
	}
	for _, quoted := range c.Quotations() {
		if urls != nil && !slices.ContainsFunc(urls, func(url string) bool { return g.opened[url].Evidence.Has(quoted) }) {
			c.Misquoted = append(c.Misquoted, "the source does not have the words “"+quoted+"”")
		}
	}
	return nil
}

// lookAround adds what stands near the passages that a judge has named, or with no judge near all: more of those pages, and the note that gives their scale.
func (g *gathering) lookAround(ctx context.Context, c *draft.Case) error {
	const nearPages = 2
	var done []checker.Passage
	for _, p := range slices.Clone(c.Passages) {
		sharesItsPage := func(other checker.Passage) bool {
			return p.Page > 0 && other.Page == p.Page && other.Source.URL == p.Source.URL
		}
		if !slices.Contains(c.Heard.Support, p.ID) && c.Heard.Verdict != contracts.NotChecked || slices.ContainsFunc(done, sharesItsPage) {
			continue
		}
		done = append(done, p)
		reading, err := g.open(ctx, p.Source.URL)
		if err != nil || reading.Evidence == nil {
			return err
		}
		if note, ok := reading.Evidence.ScaleNoteAbove(p.Page, p.Start); ok {
			g.add(c, reading, note)
		}
		if p.Page > 0 && c.Heard.Verdict.Fails() {
			part := reading.Evidence.OnPages(max(p.Page-nearPages, 1), p.Page+nearPages)
			g.take(c, reading, part, bestOf(c, reading.Source.URL, part, lookWords))
		}
	}
	return nil
}

// resolve returns the address of what is cited: its own, or that of the document which has its name or else the longest title in it.
func (g *gathering) resolve(cited draft.Citation) string {
	if ledger.IsWeb(cited.Name) {
		return cited.Name
	} else if entry, err := g.own.Resolve(cited.Name); err == nil {
		return entry.URL
	}
	url, title := cited.Name, ""
	for _, entry := range g.own.Entries() {
		if !cited.IsFile() && len(entry.Title) > len(title) && cited.HasTitle(entry.Title) {
			url, title = entry.URL, entry.Title
		}
	}
	return url
}

// isInvented reports pages of a work that the list of references lacks, and whose words are in no document's path and title.
func (g *gathering) isInvented(cited draft.Citation) bool {
	words := text.Keywords(cited.Name)
	return cited.First > 0 && !cited.IsListed && !slices.ContainsFunc(g.own.Entries(), func(e source.Entry) bool {
		has := strings.Join(text.Terms(e.URL+" "+e.Title), "")
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(has, word) })
	})
}

// hasFileNamed reports whether a file that could not be opened is there all the same: it is the draft, or several have its name.
func (g *gathering) hasFileNamed(name string) bool {
	_, err := g.own.Resolve(name)
	return err == nil || slices.ContainsFunc(g.own.Entries(), func(e source.Entry) bool {
		return strings.HasSuffix("/"+e.URL, path.Join("/", name))
	})
}

// likeliest adds the documents of a collection in which to look for a statement, the best first.
func (g *gathering) likeliest(c *draft.Case, in *collection, urls []string) []string {
	const searchTokens, mostDocuments = 1_500, 2
	isShort := in == g.own && in.fitsIn(wholeTokens)
	if !isShort && len(in.Entries()) > 0 && (g.key.Round > 1 || !c.IsLabel()) {
		for _, query := range c.Queries() {
			var best []string
			for _, e := range in.Search(query, []string{query}, searchTokens, func(e extractive.Excerpt) bool { return g.isDraft(e.URL) }) {
				if len(best) < mostDocuments && !slices.Contains(best, e.URL) {
					best = append(best, e.URL)
				}
			}
			urls = append(urls, slices.DeleteFunc(best, func(url string) bool { return slices.Contains(urls, url) })...)
		}
	}
	// What matches nothing is shown some passage all the same, so that its judge can say what to look for.
	for _, entry := range in.Entries() {
		if (isShort || urls == nil) && !slices.Contains(urls, entry.URL) && !g.isDraft(entry.URL) {
			urls = append(urls, entry.URL)
		}
	}
	return urls
}

// isDraft reports whether one of the user's documents is the draft or a copy of it, which comments may have made longer.
func (g *gathering) isDraft(url string) bool {
	const mostLonger = 10
	if ours := g.run.Request.Draft; !g.compared[url] && g.own.Entry(url) != nil && !slices.Contains(g.Copies, url) && g.own.Entry(url).Bytes < mostLonger*len(ours) {
		if document, err := g.own.Document(url); err == nil && draft.IsCopy(ours, document.Text) {
			g.Copies = append(g.Copies, url)
		}
	}
	g.compared[url] = true
	return slices.Contains(g.Copies, url)
}

// open reads one of the user's documents, or fetches an address. A failure is Passing unless it shows that a citation is wrong.
func (g *gathering) open(ctx context.Context, url string) (reading grounding.Reading, err error) {
	if reading, isKnown := g.opened[url]; isKnown {
		return reading, nil
	}
	defer func() { g.opened[url] = reading }()
	switch {
	case g.own.Entry(url) != nil && !g.isDraft(url):
		return g.read(ctx, g.key, url, contracts.Trail{}, nil)
	case !ledger.IsWeb(url) && g.hasFileNamed(url):
		return grounding.Reading{Problem: "that is the draft itself, or the name of several files", Passing: true}, nil
	case !ledger.IsWeb(url):
		return grounding.Reading{Problem: "it is not among the sources", Passing: true}, nil
	}
	// A page may change between two looks, and its quotes must all be from one copy.
	if i := slices.IndexFunc(g.Sources, func(s contracts.Source) bool { return s.URL == url }); i >= 0 {
		if reading, ok := g.reread(g.Sources[i]); ok {
			return reading, nil
		}
	}
	if i := slices.IndexFunc(g.public.papers, func(p literature.Paper) bool { return p.Source.URL == url }); i >= 0 {
		return g.keep(g.public.papers[i], g.run.CreatedAt)
	}
	page, err := g.readPage(ctx, g.key, find.Result{URL: url})
	switch unreadable, ok := errors.AsType[*source.UnreadableError](err); {
	case ok || errors.Is(err, literature.ErrRetracted):
		return grounding.Reading{Problem: err.Error(), Passing: ok && !unreadable.Gone}, nil
	case err != nil || draft.IsCopy(g.run.Request.Draft, page.Document.Text):
		return grounding.Reading{Problem: "it is a copy of the draft", Passing: true}, err
	}
	return g.keep(page, g.run.CreatedAt)
}

// bestOf returns a case's best passages in some part of a source, up to so many words.
func bestOf(c *draft.Case, url string, part *ledger.Evidence, most int) (passages []ledger.Passage) {
	if part == nil || c.Claim == "" {
		return nil
	}
	for _, query := range append([]string{c.Alone()}, c.Heard.Searches...) {
		// The words that name a long document have done their work, and are all over it.
		words := slices.DeleteFunc(strings.Fields(query), func(word string) bool {
			return len(word) > 3 && strings.Contains(strings.ToLower(path.Base(url)), strings.ToLower(strings.TrimSuffix(word, "'s")))
		})
		passages = append(passages, part.Passages(strings.Join(words, " "), "", most)...)
	}
	return slices.DeleteFunc(passages, func(p ledger.Passage) bool { return p.Page > 0 && text.CountWords(p.Text) <= 3 }) // such as a page's number
}

// take gives a case the whole of a short source, or else the passages of some part of one.
func (g *gathering) take(c *draft.Case, reading grounding.Reading, part *ledger.Evidence, passages []ledger.Passage) {
	from := reading.Source
	if part == nil || c.Claim == "" {
		return
	}
	if g.own.Entry(from.URL) != nil && g.own.fitsIn(wholeTokens) && part == reading.Evidence {
		if passages = part.All(); g.own.pagesOf(from.URL).Unseen(from.URL, sight.Page.IsContent, nil) == nil {
			g.Whole = append(g.Whole, from.URL)
		}
	} else if len(c.Passages) == 0 && (len(passages) == 0 || c.IsLabel() && g.key.Round == 1) {
		passages = append(passages, reading.Evidence.All()...)[:1]
	}
	g.add(c, reading, passages...)
}

func (g *gathering) add(c *draft.Case, reading grounding.Reading, passages ...ledger.Passage) {
	from := reading.Source
	if !slices.ContainsFunc(g.Sources, func(s contracts.Source) bool { return s.URL == from.URL }) {
		g.Sources = append(g.Sources, from)
	}
	for _, p := range passages {
		// An id that depends on the words alone lets a verdict outlive an edit elsewhere in the source.
		id := disk.Digest(fmt.Appendln(nil, from.Shown(), p.Page, p.Heading, p.Text+p.Picture.String(), p.Table))[:12]
		if !slices.ContainsFunc(c.Passages, func(had checker.Passage) bool { return had.ID == id }) {
			c.Passages = append(c.Passages, checker.Passage{ID: id, Source: from.Shown(), Heading: p.Heading, Text: p.Text, Page: p.Page, Start: p.Start, Setting: p.Setting})
		}
	}
}
