package compile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"compendium/internal/blocks"
	"compendium/internal/markdown"
	"compendium/internal/text"
	"compendium/internal/wikistore"
	"compendium/okf"
)

// otherBranch is the source of a flag between two people's texts.
const otherBranch = "(another branch)"

// Mend drafts the repair of what a git merge has left in a wiki's pages: the two sides
// of each conflict, and what it wrote twice. It returns the origins of documents that
// two branches gave the same page, and which so need a page of their own.
func Mend(d *wikistore.Draft) (strays []string, err error) {
	f := newFolding(d)
	isOriginal, unfinished := wikistore.Originals(d.Base), map[string]bool{}
	// Markers inside a code fence are a conflict only where git says so.
	unmerged, _ := d.Git(d.Context, nil, "diff", "--name-only", "--relative", "--diff-filter=U", "-z") // there may be no repository
	for _, page := range d.Base.Pages {
		has := func(code okf.Code) bool {
			return slices.ContainsFunc(page.Problems, func(p okf.Problem) bool { return p.Code == code })
		}
		conflicted := has(okf.MergeConflict) || strings.Contains("\x00"+unmerged, "\x00"+page.Path+"\x00")
		repeats := page.Type == wikistore.SourceType && has(okf.DuplicateKey)
		if isOriginal(page.Path) || !conflicted && !repeats && page.IsConcept() {
			continue
		}
		if repeats {
			strays = append(strays, cmp.Or(f.sources.withPage(page.Path), &record{}).strays...)
		}
		err := d.Edit(page.Path, func(data []byte) (_ []byte, err error) {
			if conflicted {
				data, err = f.joinSides(page.Path, data, unfinished)
			}
			switch {
			case err != nil:
				return nil, err
			case okf.IsLog(page.Path):
				return wikistore.TidyLog(data)
			case okf.IsIndex(page.Path):
				if body := okf.Parse(page.Path, data).Body; okf.JoinEntries(body) != body {
					return okf.SetBody(data, okf.JoinEntries(body))
				}
			case repeats:
				return joinRepeatedKeys(data)
			}
			return data, nil
		})
		if err != nil {
			return nil, err
		}
	}
	for _, rec := range f.sources.all {
		if !rec.compiled && len(f.sources.read(rec).gave) > 0 && err == nil {
			err = f.editOwnPage(rec, func(page []byte) ([]byte, error) { return f.separateLines(rec, page) })
		}
		if unfinished[rec.id] && rec.compiled && err == nil {
			err = f.editOwnPage(rec, func(page []byte) ([]byte, error) { return okf.SetKey(page, compiledKey, false) })
		}
	}
	return strays, err
}

// joinSides returns a file without its conflicts, or as it is if a person has begun
// to mend them. It notes the sources that must be compiled again to drop their older blocks.
func (f *folding) joinSides(name string, data []byte, unfinished map[string]bool) ([]byte, error) {
	content := okf.Parse(name, data).Text
	ourText, theirText, both, ok := markdown.Sides(content)
	if !ok || both == content {
		return data, nil
	}
	native := func(s string) []byte {
		if bytes.Contains(data, []byte("\r\n")) {
			s = strings.ReplaceAll(s, "\n", "\r\n")
		}
		return []byte(s)
	}
	if okf.IsReserved(name) {
		return native(both), nil
	}
	base, ours, theirs := okf.Parse(name, f.Ancestor(f.Context, name)), okf.Parse(name, []byte(ourText)), okf.Parse(name, []byte(theirText))
	if ours.Err() != nil || theirs.Err() != nil {
		return data, nil
	}
	body, disputes := blocks.Merge(base.Body, ours.Body, theirs.Body)
	e := wikistore.PageEditor{Data: native(ourText)}
	for _, line := range joinKeys(&e, base, ours, theirs) {
		body, disputes = blocks.Append(body, line), append(disputes, blocks.Dispute{Theirs: blocks.Block{Text: line}})
	}
	givers := map[string]string{}
	for _, side := range []*okf.Document{ours, theirs} {
		for _, part := range blocks.Parts(blocks.Split(side.Body)) {
			unfinished[part.Source], part = true, f.sources.partOf(side.Body, part.Source)
			for _, b := range slices.DeleteFunc(slices.Clone(part.Blocks), func(b blocks.Block) bool { return !part.Gave(b) }) {
				givers[b.Text] = part.Source
			}
		}
	}
	var flags []wikistore.Flag
	for _, d := range disputes {
		passage, claim := d.Ours, d.Theirs
		if passage.Text == "" || givers[passage.Text] != "" {
			passage, claim = claim, passage
		}
		if passage.Text == "" || givers[passage.Text] != "" {
			continue // no person wrote either, so the next compile decides
		}
		var flag wikistore.Flag
		body, flag = wikistore.AddNotice(body, cmp.Or(givers[claim.Text], otherBranch), passage, claim)
		flags = append(flags, flag)
	}
	e.Do(func(data []byte) ([]byte, error) { return wikistore.SetText(data, body) })
	if blocks.Reading(body) != blocks.Reading(theirs.Body) {
		e.Do(func(data []byte) ([]byte, error) { return wikistore.RetireReviews(data, theirs.Verified) })
	}
	e.Do(func(data []byte) ([]byte, error) { return wikistore.AddFlags(data, flags...) })
	f.Log("Merge", wikistore.LinkTo(ours.Name(), name)+", with the text of both branches", "")
	return e.Data, e.Err
}

// joinKeys gives our side's frontmatter the changes of theirs. A value that both
// set differently is returned as a line for the page, so that a person can choose.
func joinKeys(e *wikistore.PageEditor, base, ours, theirs *okf.Document) (disputed []string) {
	isDerived := func(doc *okf.Document) bool {
		return strings.Contains(text.Squeeze(blocks.Block{Text: doc.Body}.Plain()), strings.TrimSuffix(doc.Description, "…"))
	}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(append(ours.Page().Keys, theirs.Page().Keys...)))) {
		was, our, their := base.Value(key), ours.Value(key), theirs.Value(key)
		switch {
		case sameValue(our, their) || sameValue(their, was):
		case their == nil && sameValue(our, was):
			e.Do(func(data []byte) ([]byte, error) { return okf.DeleteKey(data, key) })
		case their == nil || key == "generated" || key == "description" && isDerived(theirs) || key == "status" && ours.Status == okf.Deprecated:
		case our == nil || sameValue(our, was) || key == "description" && isDerived(ours) || key == "status" && theirs.Status == okf.Deprecated:
			wikistore.SetKey(e, key, their)
		case our.Kind != yaml.ScalarNode && (our.Kind == yaml.SequenceNode || key == "verified"):
			wikistore.SetKey(e, key, joinLists(our, their))
		case their.Kind == yaml.ScalarNode && key != compiledKey:
			disputed = append(disputed, "Another branch set "+wikistore.Escaped(key+" to “"+their.Value+"”."))
		}
	}
	return disputed
}

func sameValue(a, b *yaml.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, sameValue)
}

func joinLists(lists ...*yaml.Node) (joined []*yaml.Node) {
	for _, list := range lists {
		for _, item := range wikistore.Items(list) {
			if !slices.ContainsFunc(joined, func(known *yaml.Node) bool { return sameValue(known, item) }) {
				joined = append(joined, item)
			}
		}
	}
	return joined
}

// joinRepeatedKeys leaves one of each key that a merge wrote twice: the items of both lists, or the later value.
func joinRepeatedKeys(page []byte) ([]byte, error) {
	doc, e := okf.Parse("page.md", page), wikistore.PageEditor{Data: page}
	if !slices.ContainsFunc(doc.Problems, func(p okf.Problem) bool { return p.Code == okf.DuplicateKey }) {
		return page, nil
	}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(doc.Page().Keys))) {
		values := valuesOf(doc, key)
		for range len(values) - 1 {
			e.Do(func(data []byte) ([]byte, error) { return okf.DeleteKey(data, key) })
		}
		if last := values[len(values)-1]; len(values) > 1 && last.Kind == yaml.SequenceNode {
			wikistore.SetKey(&e, key, joinLists(values...))
		} else if len(values) > 1 {
			wikistore.SetKey(&e, key, last)
		}
	}
	return e.Data, e.Err
}

// separateLines flags a line of an ingested source that one branch reworded and another
// corrected. Git keeps both lines of such a page, in one block, and reports no conflict.
func (f *folding) separateLines(rec *record, page []byte) ([]byte, error) {
	doc := okf.Parse(rec.page, page)
	part := f.sources.partOf(doc.Body, rec.id)
	for _, b := range part.Blocks {
		if part.Gave(b) {
			continue
		}
		var lines []blocks.Block
		for i, line := range strings.Split(b.Text, "\n") {
			lines = append(lines, blocks.Block{Text: line, Line: i})
		}
		without := func(n int) blocks.Block {
			return blocks.Block{Text: strings.Join(slices.Delete(strings.Split(b.Text, "\n"), n, n+1), "\n"), Start: b.Start}
		}
		for i := range len(lines) - 1 {
			_, share := blocks.Closest(lines[i], lines[i+1:i+2])
			passage, claim := without(i), without(i+1)
			if part.Gave(passage) {
				passage, claim = claim, passage
			}
			if share < blocks.Alike || !part.Gave(claim) || part.Gave(passage) || b.IsGenerated() || !f.JustMerged(f.Context, rec.page) {
				continue
			}
			body, flag := wikistore.AddNotice(doc.Body[:b.Start]+blocks.Join([]string{passage.Text, claim.Text})+doc.Body[b.End():], rec.id, passage, claim)
			e := wikistore.PageEditor{Data: page}
			e.Do(func(data []byte) ([]byte, error) { return wikistore.SetText(data, body) })
			e.Do(func(data []byte) ([]byte, error) { return wikistore.AddFlags(data, flag) })
			e.Do(func(data []byte) ([]byte, error) { return f.separateLines(rec, data) })
			return e.Data, e.Err
		}
	}
	return page, nil
}

// editOwnPage drafts a change to a source's page, with each of our keys on one line. Git
// keeps both sides of this page in a merge, and whole lines of YAML stay valid in any order.
func (f *folding) editOwnPage(rec *record, change func([]byte) ([]byte, error)) error {
	return f.Edit(rec.page, func(old []byte) ([]byte, error) {
		e := wikistore.PageEditor{Data: old}
		if old != nil {
			e.Do(joinRepeatedKeys)
		}
		if e.Do(change); old == nil || bytes.Equal(old, e.Data) {
			return e.Data, e.Err
		}
		doc := okf.Parse(rec.page, e.Data)
		for _, key := range []string{"generated", "sources", "contradictions", carriedKey, wikistore.GaveKey} {
			if node := doc.Value(key); node != nil && node.Kind != yaml.ScalarNode && node.Style&yaml.FlowStyle == 0 {
				node.Style = yaml.FlowStyle
				wikistore.SetKey(&e, key, "") // a value that is set as it is keeps its lines
				wikistore.SetKey(&e, key, node)
			}
		}
		return e.Data, e.Err
	})
}
