package retrieval

import (
	"iter"
	"slices"

	"compendium/internal/base/text"
)

// View is a segment and which of its documents count. All do if Live is nil.
type View struct {
	*Segment
	Live []bool
}

// Collection is several segments searched as one. Its documents are numbered from 0
// through the segments in order. Only live documents count towards its statistics,
// so a result does not depend on the history of a cache.
type Collection struct {
	views []View
	// size counts all documents, and live those that count.
	size, live    int
	averageLength float64
	languages     []text.Language
}

// NewCollection joins segments.
func NewCollection(views []View) *Collection {
	c, length := &Collection{views: views, languages: []text.Language{text.English}}, 0
	for _, v := range views {
		for i, p := range v.profiles {
			if v.counts(i) {
				c.live, length = c.live+1, length+p.BodyLength
				if !slices.Contains(c.languages, p.Language) {
					c.languages = append(c.languages, p.Language)
				}
			}
		}
		c.size += v.Len()
	}
	c.averageLength = max(float64(length)/float64(max(c.live, 1)), 1)
	return c
}

func (v View) counts(document int) bool { return v.Live == nil || v.Live[document] }

// form is a word's term in the documents of one language.
type form struct {
	language text.Language
	term     string
}

// postings yields the postings of any of forms, numbered as the collection numbers
// documents, with each document's profile. A document comes once for each form that it has.
func (c *Collection) postings(forms []form) iter.Seq2[posting, profile] {
	return func(yield func(posting, profile) bool) {
		for i, f := range forms {
			if slices.ContainsFunc(forms[:i], func(earlier form) bool { return earlier.term == f.term }) {
				continue
			}
			first := 0
			for _, v := range c.views {
				for p := range v.lookup(f.term) {
					if doc := v.profiles[p.document]; v.counts(p.document) && slices.Contains(forms, form{doc.Language, f.term}) {
						if p.document += first; !yield(p, doc) {
							return
						}
					}
				}
				first += v.Len()
			}
		}
	}
}

// LanguageOf returns the language of texts if some document has it, and otherwise English.
func (c *Collection) LanguageOf(texts ...string) text.Language {
	if len(c.languages) > 1 {
		if language := text.LanguageOf(texts...); slices.Contains(c.languages, language) {
			return language
		}
	}
	return text.English
}
