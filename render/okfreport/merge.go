package okfreport

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"compendium/contracts"
	"compendium/render/internal/model"
	"compendium/render/internal/seal"
)

// Merge returns the bundle old brought up to date with c, keeping what people wrote.
//
// A page whose text was edited, or that we did not write, stays byte for byte,
// and so do the sources that it cites: a newer text of one gets an id of its own.
// A page that only gained keys or headings is rewritten and keeps them. An edited index only gains lines.
func Merge(old Files, c *contracts.Compendium) (Files, error) {
	was, err := Decode(old)
	if err != nil {
		return nil, err
	}
	fresh, err := encode(was.keepHandWork(model.Tidy(c), old), was.layout)
	if err != nil {
		return nil, err
	}
	merged := maps.Clone(old)
	for name, p := range was.pages {
		if _, wanted := fresh[name]; !wanted && p.state == pristine {
			delete(merged, name)
		}
	}
	for name, data := range fresh {
		if merged[name], err = was.mergePage(name, old[name], data); err != nil {
			return nil, err
		}
	}
	if Untouched(old) && !was.isHandWork(RootPage) {
		return Seal(merged), nil
	}
	return merged, nil
}

func (b *Bundle) isHandWork(name string) bool {
	p, found := b.pages[name]
	return found && (p.state == edited || p.state == foreign)
}

func (b *Bundle) mergePage(name string, old, fresh []byte) ([]byte, error) {
	p, wasRead := b.pages[name]
	switch {
	case old == nil || isSealed(name, old) && !b.isHandWork(name) && p.keys+p.notes == "":
		return fresh, nil
	case !isConcept(name):
		return extendIndex(name, old, fresh), nil
	case !wasRead:
		return nil, fmt.Errorf("%s is in the way of a new page, and no index lists it: rename it", name)
	case b.isHandWork(name):
		return old, nil
	}
	doc, problem := parseDocument(name, fresh)
	if problem != nil {
		return nil, problem
	}
	p.own = doc.parts().own
	return p.join(), nil
}

// keepHandWork puts back into c the sections and sources whose pages must stay.
func (b *Bundle) keepHandWork(c *contracts.Compendium, old Files) *contracts.Compendium {
	stays := func(name, index string) bool { return b.pages[name].state != pristine || !isSealed(index, old[index]) }
	if c.Review != nil && b.Compendium.Review != nil {
		b.keepCorrections(c.Review)
	}
	cited := b.citedByHand(old)
	b.separateVersions(c, cited)
	written := *c
	written.Sections = slices.Clone(c.Sections)
	for _, was := range b.Compendium.Sections {
		name := b.sections[was.ID]
		at := slices.IndexFunc(c.Sections, func(s contracts.Section) bool { return s.ID == was.ID })
		switch {
		case at < 0 && stays(name, sectionsIndex):
			at, c.Sections = len(c.Sections), append(c.Sections, was)
		case at < 0:
			continue
		case b.isHandWork(name):
			c.Sections[at] = was
		}
		s := &c.Sections[at]
		if s.Verified.By == "" && s.Caveat == was.Caveat && reflect.DeepEqual(s.Findings, was.Findings) {
			var checked contracts.Stamp
			if s.Verified, checked = b.pages[name].withheld(); reflect.DeepEqual(s.Text, was.Text) {
				s.Text.Checked = checked
			}
		}
		for _, f := range slices.Concat(s.Findings, s.Unconfirmed) {
			for _, id := range f.SourceIDs() {
				cited[id] = true
			}
		}
	}
	if c.Answer.Checked.By == "" && c.Caveat == b.Compendium.Caveat && reflect.DeepEqual(c.Answer, b.Compendium.Answer) {
		_, c.Answer.Checked = b.pages[RootPage].withheld()
	}
	if !sameFindings(c.Answer, &written, c) {
		c.Answer.Checked = contracts.Stamp{}
	}
	position := map[string]int{}
	for i, s := range c.Sources {
		position[s.ID] = i
	}
	for _, was := range b.Compendium.Sources {
		name := b.sources[was.ID]
		if at, found := position[was.ID]; found && b.isHandWork(name) {
			c.Sources[at] = was
		} else if !found && (cited[was.ID] || stays(name, sourcesIndex)) {
			c.Sources = append(c.Sources, was)
		}
	}
	return c
}

// sameFindings reports whether a text's findings are the same in two compendiums.
func sameFindings(t contracts.Text, a, b *contracts.Compendium) bool {
	for s := range t.Sentences() {
		for _, id := range s.Findings {
			inA, _ := a.Finding(id)
			if inB, _ := b.Finding(id); !reflect.DeepEqual(inA, inB) {
				return false
			}
		}
	}
	return true
}

// withheld returns the records of checks that [Decode] dropped only because a person added keys or headings to the page.
func (p parts) withheld() (verified, checked contracts.Stamp) {
	if p.state != annotated {
		return verified, checked
	}
	var front frontmatter
	_ = p.own.mapping.Decode(&front) // Decode has read it once already
	read := func(s stamp) contracts.Stamp {
		at, _ := model.ParseTime(s.At) // we wrote it, and it matches its hash
		return contracts.Stamp{By: s.By, At: at}
	}
	return read(front.Verified), read(front.TextChecked)
}

// extendIndex adds to an edited index the lines of fresh whose pages it lacks.
func extendIndex(name string, old, fresh []byte) []byte {
	listed := map[string]bool{}
	for _, link := range localLinks(name, old) {
		listed[link.target] = true
	}
	var added []byte
	lines := bytes.SplitAfter(fresh, []byte("\n"))
	for _, link := range localLinks(name, fresh) {
		if !listed[link.target] && name != rootIndex {
			added = append(added, lines[link.line-1]...)
		}
	}
	if added == nil {
		return old
	}
	return slices.Concat(bytes.TrimRight(seal.Normal(old), "\n"), []byte("\n\n"), added)
}
