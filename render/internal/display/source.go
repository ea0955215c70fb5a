package display

import (
	"cmp"
	"fmt"
	"html/template"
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
	// Name is its short name.
	Name, Anchor, Link string
	// Details are its short name, authors, venue or publisher, dates and status.
	Details string
	// Doubt is its status if that is not a current one, or else that it is a preprint.
	Doubt string
	// Records are its DOI and that of its correction.
	Records []Record
	Summary Prose
	CitedIn []*Finding
	Notes   []Note
}

// Record is a DOI. Label is empty for the work's own.
type Record struct{ Label, DOI, Link string }

// Quote is a quote and the way to it.
type Quote struct {
	contracts.Quote
	Source *Source
	// Place is the heading, page and version; Link leads to the passage, if it is on the web.
	// Label is the source's short name, and the place in short.
	Place, Link, Label string
	// Image is its lines as the page prints them, or the picture that it is. See [Report.WithPages].
	Image     template.URL
	statement string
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
		Summary: b.prose(s.Summary, on), Notes: b.notes(s.Notes, on), Name: b.names[s.ID],
	}
	status, preprint, accessed := "", "", ""
	if source.Doubt == "" || contracts.StandingOf(s.Status) == contracts.Current {
		status = model.Named(b.L.Status+": ", s.Status)
	} else if s.Preprint {
		preprint = b.L.Preprint
	}
	if !s.AccessedAt.IsZero() {
		accessed = b.L.Accessed + " " + b.L.Date(s.AccessedAt)
	}
	source.Details = model.Join(other(source.Name, s.Title), model.Byline(s.Authors), cmp.Or(s.Venue, s.Publisher), s.PublishedAt, revision, preprint, status, model.Named(b.L.Version+": ", s.Version), s.Query, accessed)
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

// other returns a value, unless it is the one that is shown already.
func other(value, shown string) string {
	if value == shown {
		return ""
	}
	return value
}

func (b *builder) source(id string) *Source {
	return cmp.Or(b.sources[id], &Source{Source: &contracts.Source{ID: id}, Name: id})
}

func (b *builder) quote(q contracts.Quote) Quote {
	source, page := b.source(q.SourceID), ""
	place, namesPage := text.TellPage(q.Place, q.Page)
	if q.Page > 0 && !namesPage {
		page = fmt.Sprintf(b.L.Page, q.Page)
	}
	return Quote{
		Quote: q, Source: source, Place: model.Join(other(q.Heading, source.Title), page, place, source.Version),
		Link: passageLink(source.Link, q), Label: b.names.Label(b.L.Page, q.SourceID, q),
	}
}

// Label follows the short name in a caption, with the title, date and any current status.
func (s *Source) Label() string {
	status := s.Status
	if contracts.StandingOf(status) != contracts.Current {
		status = "" // it is shown as the source's Doubt
	}
	return model.Join(other(s.Title, s.Name), s.PublishedAt, status)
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
