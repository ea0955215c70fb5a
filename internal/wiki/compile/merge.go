package compile

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// otherBranch is the source of a flag between two people's texts.
const otherBranch = "(another branch)"

// Mend drafts the repair of what a git merge has left in a wiki's pages: the two sides
// of each conflict, and what it wrote twice. It returns the origins of documents that
// two branches gave the same page, and which so need a page of their own.
func Mend(d *wikistore.Draft) (strays []string, err error) {
	m := mending{newFolding(d), map[string]bool{}}
	unions, err := d.Unions()
	if err != nil {
		return nil, err
	}
	isOriginal := wikistore.Originals(d.Base)
	// Markers inside a code fence are a conflict only where git says so.
	unmerged, _ := d.Git(d.Context, nil, "diff", "--name-only", "--relative", "--diff-filter=U", "-z") // there may be no repository
	for _, page := range d.Base.Pages {
		has := func(code okf.Code) bool {
			return slices.ContainsFunc(page.Problems, func(p okf.Problem) bool { return p.Code == code })
		}
		conflicted := has(okf.MergeConflict) || strings.Contains("\x00"+unmerged, "\x00"+page.Path+"\x00")
		repeats := page.Type == wikistore.SourceType && has(okf.DuplicateKey)
		union, isUnion := unions[page.Path]
		if isOriginal(page.Path) || !conflicted && !repeats && !isUnion && page.IsConcept() {
			continue
		}
		if repeats {
			strays = append(strays, cmp.Or(m.sources.withPage(page.Path), &record{}).strays...)
		}
		err := d.Edit(page.Path, func(data []byte) (_ []byte, err error) {
			if conflicted {
				data, err = m.mendConflicts(page.Path, data)
			} else if isUnion {
				data, err = m.mendUnion(page.Path, data, union)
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
	for _, rec := range m.sources.all {
		if m.unfinished[rec.id] && rec.compiled && err == nil {
			err = m.editOwnPage(rec, func(page []byte) ([]byte, error) { return okf.SetKey(page, compiledKey, false) })
		}
	}
	return strays, err
}

// mending is a change that repairs a merge.
type mending struct {
	*folding
	// unfinished holds the sources that must be compiled again to drop their older blocks.
	unfinished map[string]bool
}

// sides are the versions of a page that a merge began with.
type sides struct{ base, ours, theirs *okf.Document }

// withLineEndsOf returns text with the line ends that a file has.
func withLineEndsOf(file []byte, s string) []byte {
	if bytes.Contains(file, []byte("\r\n")) {
		s = strings.ReplaceAll(s, "\n", "\r\n")
	}
	return []byte(s)
}

// mendConflicts returns a file without its conflicts, or as it is if a person has begun to mend them.
func (m mending) mendConflicts(name string, data []byte) ([]byte, error) {
	content := okf.Parse(name, data).Text
	ours, theirs, both, ok := markdown.Sides(content)
	if !ok || both == content {
		return data, nil
	}
	if okf.IsReserved(name) {
		return withLineEndsOf(data, both), nil
	}
	s := sides{okf.Parse(name, m.Ancestor(m.Context, name)), okf.Parse(name, []byte(ours)), okf.Parse(name, []byte(theirs))}
	if s.ours.Err() != nil || s.theirs.Err() != nil {
		return data, nil
	}
	body, disputes := blocks.Merge(s.base.Body, s.ours.Body, s.theirs.Body)
	return m.join(withLineEndsOf(data, ours), s, body, disputes)
}

// mendUnion deals with a block that two branches changed in different ways, in a file where git
// keeps both sides and reports nothing. A page gets a flag. An index has no place for one, so it gets a note.
func (m mending) mendUnion(name string, data []byte, union wikistore.Union) ([]byte, error) {
	ours, theirs, _, _ := markdown.Sides(okf.Parse(name, union.Marked).Text)
	s := sides{okf.Parse(name, union.Base), okf.Parse(name, []byte(ours)), okf.Parse(name, []byte(theirs))}
	body, disputes := blocks.Merge(s.base.Body, s.ours.Body, s.theirs.Body)
	if okf.IsIndex(name) {
		for _, d := range disputes {
			if d.Ours.Kind == blocks.Paragraph && d.Theirs.Kind == blocks.Paragraph {
				m.Notes = append(m.Notes, fmt.Sprintf("%s has both branches' versions of %.60q; delete one", filepath.Join(m.Dir, name), d.Ours.Text))
			}
		}
		return data, nil
	}
	if len(m.conflictsAmong(s, disputes)) == 0 || s.ours.Err() != nil || s.theirs.Err() != nil {
		return data, nil
	}
	return m.join(withLineEndsOf(data, ours), s, body, disputes)
}

// join gives our side of a page the merged body, the keys of their side, and a flag for each dispute.
func (m mending) join(page []byte, s sides, body string, disputes []blocks.Dispute) ([]byte, error) {
	e := wikistore.PageEditor{Data: page}
	for _, line := range joinKeys(&e, s.base, s.ours, s.theirs) {
		body, disputes = blocks.Append(body, line), append(disputes, blocks.Dispute{Theirs: blocks.Block{Text: line}})
	}
	for _, part := range slices.Concat(blocks.Parts(blocks.Split(s.ours.Body)), blocks.Parts(blocks.Split(s.theirs.Body))) {
		m.unfinished[part.Source] = true
	}
	e.Do(func(data []byte) ([]byte, error) { return wikistore.SetText(data, body) })
	e.Do(func(data []byte) ([]byte, error) {
		return m.sources.flag(data, append(m.sources.conflicts(okf.Parse(s.ours.Path, data)), m.conflictsAmong(s, disputes)...), nil)
	})
	m.Log("Merge", wikistore.LinkTo(s.ours.Name(), s.ours.Path)+", with the text of both branches", "")
	return e.Data, e.Err
}

// conflictsAmong returns each dispute that the next compile cannot settle, because a
// person wrote one side of it or because its source is in no file.
func (m mending) conflictsAmong(s sides, disputes []blocks.Dispute) (conflicts []Conflict) {
	givers := map[string]string{}
	for _, side := range []*okf.Document{s.ours, s.theirs} {
		for _, part := range blocks.Parts(blocks.Split(side.Body)) {
			if rec := m.sources.ids[part.Source]; rec != nil && !m.sources.read(rec).hasFile() {
				continue
			}
			part = m.sources.partOf(side.Body, part.Source)
			for _, b := range part.Blocks {
				if part.Gave(b) {
					givers[b.Text] = part.Source
				}
			}
		}
	}
	for _, d := range disputes {
		passage, claim := d.Ours, d.Theirs
		if passage.Text == "" || givers[passage.Text] != "" {
			passage, claim = claim, passage
		}
		if passage.Text != "" && givers[passage.Text] == "" {
			conflicts = append(conflicts, disagreement(cmp.Or(givers[claim.Text], otherBranch), passage, claim))
		}
	}
	return conflicts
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
			e.DeleteKeys(key)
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
	for _, key := range slices.Compact(slices.Sorted(slices.Values(doc.Page().Keys))) {
		values := valuesOf(doc, key)
		for range len(values) - 1 {
			e.DeleteKeys(key)
		}
		if last := values[len(values)-1]; len(values) > 1 && last.Kind == yaml.SequenceNode {
			wikistore.SetKey(&e, key, joinLists(values...))
		} else if len(values) > 1 {
			wikistore.SetKey(&e, key, last)
		}
	}
	return e.Data, e.Err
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
		for _, key := range []string{"generated", "sources", okf.ContradictionsKey, carriedKey, relationsKey, wikistore.GaveKey} {
			if node := doc.Value(key); node != nil && node.Kind != yaml.ScalarNode && node.Style&yaml.FlowStyle == 0 {
				node.Style = yaml.FlowStyle
				wikistore.SetKey(&e, key, "") // a value that is set as it is keeps its lines
				wikistore.SetKey(&e, key, node)
			}
		}
		return e.Data, e.Err
	})
}
