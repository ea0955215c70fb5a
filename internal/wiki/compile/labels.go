package compile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// carriedKey records, on a source's page, the labels that its pages were last given. Any other value on a page is a person's.
const carriedKey = "carried"

// labels are what a document says of itself, and so of every page made from it.
type labels struct {
	Status     string   `yaml:"status,omitempty"`
	Tags       []string `yaml:"tags,omitempty"`
	StaleAfter string   `yaml:"stale_after,omitempty"`
	// Declared is the status that the text gives, kept so that an unchanged document need not be converted to know it.
	Declared string `yaml:"declared,omitempty"`
}

func labelsOf(doc *Document) (l labels) {
	const mostTags = 20
	head := doc.header()
	switch contracts.StandingOf(cmp.Or(head.Status, doc.Status)) {
	case contracts.Tentative:
		l.Status = okf.Draft
	case contracts.Outdated:
		l.Status = okf.Deprecated
	case contracts.Current:
	}
	if l.Status != "" && head.Status == "" {
		l.Declared = l.Status
	}
	for _, tag := range head.Tags[:min(len(head.Tags), mostTags)] {
		l.Tags = append(l.Tags, blocks.Shorten(text.Squeeze(tag), mostSlugBytes))
	}
	if !head.StaleAfter.IsZero() {
		l.StaleAfter = strings.TrimSuffix(head.StaleAfter.Format(time.RFC3339), "T00:00:00Z")
	}
	return l
}

func (l labels) equal(other labels) bool {
	return l.Status == other.Status && l.Declared == other.Declared && l.StaleAfter == other.StaleAfter && slices.Equal(l.Tags, other.Tags)
}

func (l labels) deprecated() labels {
	l.Status = okf.Deprecated
	return l
}

// relabel brings a page from one set of labels to another. A person's own value
// stays, unless the source's is the more cautious.
func relabel(page []byte, was, now labels) ([]byte, error) {
	if was.equal(now) && now.Status != okf.Deprecated {
		return page, nil
	}
	doc, e := okf.Parse("page.md", page), wikistore.PageEditor{Data: page}
	set := func(key, tag, value string) {
		if value == "" {
			e.DeleteKeys(key)
		} else {
			wikistore.SetKey(&e, key, &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: value})
		}
	}
	if doc.Status == was.Status || now.Status == okf.Deprecated {
		set("status", "!!str", now.Status)
	}
	expiry, expires := okf.ParseTime(now.StaleAfter)
	if carried, _ := okf.ParseTime(was.StaleAfter); was.StaleAfter != now.StaleAfter && (doc.StaleAfter.Equal(carried) || expires && expiry.Before(doc.StaleAfter)) {
		set("stale_after", "!!timestamp", now.StaleAfter)
	}
	tags := slices.DeleteFunc(slices.Clone(doc.Tags), func(tag string) bool { return slices.Contains(was.Tags, tag) && !slices.Contains(now.Tags, tag) })
	for _, tag := range now.Tags {
		if !slices.Contains(tags, tag) && !slices.Contains(was.Tags, tag) {
			tags = append(tags, tag)
		}
	}
	if !slices.Equal(tags, doc.Tags) {
		wikistore.SetKey(&e, "tags", tags)
	}
	return e.Data, e.Err
}

// carry is relabel for a source's own page, which also records the labels.
func carry(page []byte, was, now labels) ([]byte, error) {
	if was.equal(now) {
		return page, nil
	}
	e, node := wikistore.PageEditor{Data: page}, &yaml.Node{}
	e.Err = node.Encode(now)
	e.Do(func(data []byte) ([]byte, error) { return relabel(data, was, now) })
	if node.Style = yaml.FlowStyle; now.equal(labels{}) {
		e.DeleteKeys(carriedKey)
	} else {
		wikistore.SetKey(&e, carriedKey, node)
	}
	return e.Data, e.Err
}

// relabelSource gives a source new labels without a new text. The pages that a
// deprecated source shares stay current, so its text moves off them.
func (f *folding) relabelSource(rec *record, own labels) error {
	now := own
	if rec.archived {
		now = now.deprecated()
	}
	pages, drafted := f.sources.pagesOf(rec), len(f.Changes)
	shared := slices.DeleteFunc(slices.Clone(pages), func(page *okf.Page) bool { return !f.shares(rec, page.Path) })
	// An earlier release took a source's text off shared pages without keeping it. The original still has that text.
	isLost := len(f.sources.pagesLeftBy(rec)) > 0 && !f.sources.holdsMoved(rec)
	if now.Status == okf.Deprecated && (len(shared) > 0 || isLost) {
		if err := f.foldAsRetired(rec); err != nil {
			return err
		}
		pages = nil
	}
	for _, page := range pages {
		was, now := rec.carried, now
		if slices.Contains(shared, page) {
			was.Status, now.Status = "", ""
		}
		if err := f.Edit(page.Path, func(data []byte) ([]byte, error) { return relabel(data, was, now) }); err != nil {
			return err
		}
	}
	return f.editOwnPage(rec, func(page []byte) ([]byte, error) {
		page, err := carry(page, rec.carried, own)
		if err == nil && rec.archived && len(f.Changes) > drafted {
			return okf.SetKey(page, archivedKey, true)
		}
		return page, err
	})
}

// foldAsRetired lays out again the original that the wiki has, as that of a deprecated source.
func (f *folding) foldAsRetired(rec *record) error {
	doc := &Document{Origin: rec.origin, Original: f.sources.bytesOf(rec.raws[0]), Retired: true}
	if err := doc.Convert(f.Context); err != nil {
		return fmt.Errorf("%s is needed to move the source's text off the pages that it shares, so nothing was changed: %w", filepath.Join(f.Dir, rec.raws[0]), err)
	}
	doc.Kept = f.keep(doc, rec)
	subject := f.Subject
	_, err := f.fold([]Job{{Document: doc, ByStructure: true, source: rec}})
	f.Subject = subject
	return err
}

// sayWhatMoved tells the user, and the log, which pages a deprecated source has just left.
func (f *folding) sayWhatMoved(l *layout) {
	for _, t := range l.topics {
		if t.moved && slices.Contains(l.pages, f.Base.Page(t.path)) {
			moved := text.Count(len(t.blocks), "block")
			f.Notes = append(f.Notes, fmt.Sprintf("moved %s from %s, which stays current, to the deprecated %s", moved, t.path, l.source.page))
			f.Log("Deprecation", fmt.Sprintf("moved %s from %s to %s", moved, wikistore.LinkTo(t.title, t.path), wikistore.LinkTo(l.doc.Title, l.source.page)), "")
		}
	}
}

// Archive deprecates the pages of the sources whose own pages are named. Other names are passed over.
func Archive(d *wikistore.Draft, names ...string) error {
	f := newFolding(d)
	for _, name := range names {
		if rec := f.sources.withPage(name); rec != nil {
			rec.archived = true
			if err := f.relabelSource(rec, rec.carried); err != nil {
				return err
			}
		}
	}
	return f.retire()
}
