package display

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/render/internal/model"
)

// Source is a source and what cites it. Anchor is empty if it is cited but not listed.
type Source struct {
	*contracts.Source
	Anchor, Link string
	// Details are its authors, venue or publisher, dates and status.
	Details string
	// Doubt is its status if that is not a current one, or else that it is a preprint.
	Doubt string
	// Records are its DOI and that of its correction.
	Records []Record
	Summary Prose
	CitedIn []*Finding
	Notes   []Note

	// position is its place in the list of sources, which is also the order of a sentence's citations.
	position int
}

// Record is a DOI. Label is empty for the work's own.
type Record struct{ Label, DOI, Link string }

// Quote is a quote and the way to it.
type Quote struct {
	contracts.Quote
	Source *Source
	// Place is the heading, page and version; Link leads to the passage, if it is on the web.
	Place, Link string
}

func (b *builder) addSource(s *contracts.Source) {
	revision := s.Revision
	if revision != "" && unicode.IsDigit(rune(revision[0])) {
		revision = "rev. " + revision
	}
	on := page{b.album, "sources", b.anchor(s.ID), s.Edited}
	b.album.addHeading(on.anchor, "", on.anchor)
	source := &Source{
		Source: s, Anchor: on.anchor, Link: WebLink(s.URL), Doubt: model.Doubt(s, b.L.Preprint),
		Summary: b.prose(s.Summary, on), Notes: b.notes(s.Notes, on), position: len(b.Sources),
	}
	status, preprint, accessed := "", "", ""
	if source.Doubt == "" || contracts.StandingOf(s.Status) == contracts.Current {
		status = named(b.L.Status, s.Status)
	} else if s.Preprint {
		preprint = b.L.Preprint
	}
	if !s.AccessedAt.IsZero() {
		accessed = b.L.Accessed + " " + b.L.Date(s.AccessedAt)
	}
	source.Details = model.Join(model.Byline(s.Authors), cmp.Or(s.Venue, s.Publisher), s.PublishedAt, revision, preprint, status, named(b.L.Version, s.Version), accessed)
	for _, record := range []Record{{DOI: s.DOI}, {Label: b.L.Correction, DOI: s.Correction}} {
		if record.DOI != "" {
			record.Link = (&url.URL{Scheme: "https", Host: "doi.org", Path: "/" + record.DOI}).String()
			source.Records = append(source.Records, record)
		}
	}
	b.Sources = append(b.Sources, source)
	if b.sources[s.ID] == nil {
		b.sources[s.ID] = source
	}
}

func named(label, value string) string {
	if value == "" {
		return ""
	}
	return label + ": " + value
}

func (b *builder) source(id string) *Source {
	return cmp.Or(b.sources[id], &Source{Source: &contracts.Source{ID: id}})
}

func (b *builder) quote(q contracts.Quote) Quote {
	source, page := b.source(q.SourceID), ""
	place, namesPage := text.TellPage(q.Place, q.Page)
	if q.Page > 0 && !namesPage {
		page = fmt.Sprintf(b.L.Page, q.Page)
	}
	heading := q.Heading
	if heading == source.Title {
		heading = ""
	}
	return Quote{q, source, model.Join(heading, page, place, source.Version), passageLink(source.Link, q)}
}

// Label names the source in a caption, with its date and any current status.
func (s *Source) Label() string {
	status := s.Status
	if contracts.StandingOf(status) != contracts.Current {
		status = "" // it is shown as the source's Doubt
	}
	return model.Join(s.Title, s.PublishedAt, status)
}

// ShortDoubt is the doubt as it stands in running text.
func (s *Source) ShortDoubt() string {
	const most = 24
	if utf8.RuneCountInString(s.Doubt) > most {
		for word := range strings.FieldsFuncSeq(s.Doubt, func(r rune) bool { return !unicode.IsLetter(r) }) {
			if contracts.StandingOf(word) == contracts.StandingOf(s.Doubt) && contracts.StandingOf(word) != contracts.Current {
				return word
			}
		}
	}
	return s.Doubt
}

// IsItsDOI reports whether the source's address says no more than its DOI.
func (s *Source) IsItsDOI() bool {
	return s.DOI != "" && strings.EqualFold(s.URL, "https://doi.org/"+s.DOI)
}
