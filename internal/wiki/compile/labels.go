package compile

import (
	"cmp"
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

// carriedKey records, on a source's page, the document's labels as its pages last got them. Any other value on a page is a person's.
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
	if l.Status != "" {
		l.Declared = blocks.Shorten(cmp.Or(doc.Status, head.Status), mostSlugBytes)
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

func (l labels) withoutStatus() labels { return labels{Tags: l.Tags, StaleAfter: l.StaleAfter} }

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
	if doc.Status != now.Status && (doc.Status == was.Status || now.Status == okf.Deprecated) {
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

// relabelSource gives a source new labels without a new text. [folding.restate] then sets the status of its pages.
func (f *folding) relabelSource(rec *record, own labels) error {
	rec.carried, f.changed[rec] = own, true
	for _, page := range f.sources.pagesOf(rec) {
		if err := f.Edit(page.Path, func(data []byte) ([]byte, error) {
			return relabel(data, rec.given.withoutStatus(), own.withoutStatus())
		}); err != nil {
			return err
		}
	}
	return nil
}

// Archive deprecates the pages of the sources whose own pages are named. Other names are passed over.
func Archive(d *wikistore.Draft, names ...string) error {
	f := newFolding(d)
	for _, name := range names {
		if rec := f.sources.withPage(name); rec != nil {
			rec.archived, f.changed[rec] = true, true
		}
	}
	return f.restate()
}
