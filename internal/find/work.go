package find

import (
	"cmp"
	"slices"
	"strings"

	"compendium/internal/base/text"
)

// Work is the record of a scholarly work.
type Work struct {
	IDs
	Title string `json:"title,omitempty"`
	// Authors have their given names first.
	Authors []string `json:"authors,omitempty"`
	Venue   string   `json:"venue,omitempty"`
	// Date is YYYY-MM-DD, or as much of that as is known.
	Date string `json:"date,omitempty"`
	// Abstract is in the form that text.Blocks reads.
	Abstract string `json:"abstract,omitempty"`
	Preprint bool   `json:"preprint,omitempty"`
	// Notice reports that this is an erratum, a retraction notice or the like, and not research.
	Notice    bool `json:"notice,omitempty"`
	Retracted bool `json:"retracted,omitempty"`
	// Concern reports that the journal has published an expression of concern.
	Concern bool `json:"concern,omitempty"`
	// Correction is the DOI of a notice that corrects the work.
	Correction string `json:"correction,omitempty"`
	// Home is an address of the work on its publisher's own site.
	Home string `json:"home,omitempty"`
	// Pages are other addresses that describe the work.
	Pages []string `json:"pages,omitempty"`
	// Closed reports that an archive lists the work but may not hand out its text.
	Closed bool `json:"closed,omitempty"`
	// Manuscript reports that the text that the archive has is the authors' own, as it was accepted.
	Manuscript bool `json:"manuscript,omitempty"`
	// Copies are the open PDFs that services list.
	Copies []Copy `json:"copies,omitempty"`
}

// Copy is an open copy of a work's full text.
type Copy struct {
	URL string `json:"url"`
	// Keeper is the journal or repository that has it.
	Keeper  string  `json:"keeper,omitempty"`
	Edition Edition `json:"edition,omitempty"`
	// JATS reports that it is the publisher's XML. Otherwise it is a PDF.
	JATS bool `json:"jats,omitempty"`
}

// Edition says how close a copy is to what the journal published. The closest is the least.
type Edition uint8

// The editions.
const (
	Published Edition = iota
	Accepted
	Preprint
	Unstated
)

// Addresses returns the pages that describe the work, the most lasting first.
func (w Work) Addresses() []string {
	var resolver string
	if w.DOI != "" {
		resolver = DOIAddress(w.DOI)
	}
	return slices.DeleteFunc(append([]string{resolver, w.Home}, w.Pages...), func(address string) bool { return address == "" })
}

var (
	retractedTitle = text.Pattern(`(?i)^\[?(?:retracted|withdrawn)(?: article| chapter| paper)?\s*[:\]]`)
	noticeTitle    = text.Pattern(`(?i)^(?:(?:author |publisher )?correction|erratum|corrigendum|retraction(?: note| notice)?|(?:editorial )?expression of concern)(?: to| for)?\s*:`)
)

// Marked returns the work with what its title says of it, since a publisher often marks only that.
func (w Work) Marked() Work {
	w.Retracted = w.Retracted || retractedTitle().MatchString(w.Title)
	w.Notice = w.Notice || noticeTitle().MatchString(w.Title)
	return w
}

// Result returns the work as the result of a search.
func (w Work) Result() Result {
	result := Result{Title: w.Title, Work: w}
	if addresses := w.Addresses(); len(addresses) > 0 {
		result.URL = addresses[0]
	}
	return result
}

// Same reports whether two records are of one work. A preprint and its published form are.
func (w Work) Same(other Work) bool {
	if w.Shares(other.IDs) {
		return true
	}
	if w.DOI != "" && other.DOI != "" && !w.Preprint && !other.Preprint || len(w.Authors) == 0 || len(other.Authors) == 0 {
		return false
	}
	// Short titles, such as "Editorial", are shared by many works.
	const fewestWords = 4
	title := w.titleTerms()
	return len(title) >= fewestWords && slices.Equal(title, other.titleTerms()) && surname(w.Authors[0]) == surname(other.Authors[0])
}

func (w Work) titleTerms() []string {
	return text.Terms(retractedTitle().ReplaceAllString(w.Title, ""))
}

func surname(name string) string {
	return strings.Join(text.Terms(name[strings.LastIndexByte(name, ' ')+1:]), "")
}

// Merge joins two records of one work. A published record's details come before a preprint's, and otherwise w's do.
func (w Work) Merge(other Work) Work {
	if w.Preprint && !other.Preprint && other.Title != "" || w.Title == "" {
		w, other = other, w
	}
	if other.Preprint && other.Retracted && !w.Preprint {
		// A withdrawn preprint says nothing against the article, but its text must not be read.
		w.ArXiv = ""
		w.Copies = slices.DeleteFunc(slices.Clone(w.Copies), func(c Copy) bool { return c.Edition >= Preprint })
		return w
	}
	if Unversioned(other.ArXiv) == w.ArXiv {
		w.ArXiv = other.ArXiv
	}
	w.IDs = w.Or(other.IDs)
	w.Venue, w.Date = cmp.Or(w.Venue, other.Venue), cmp.Or(w.Date, other.Date)
	if len(w.Authors) == 0 {
		w.Authors = other.Authors
	}
	// A preprint's abstract may give other figures than the article's, so it never stands in for it.
	if w.Preprint == other.Preprint {
		w.Home = cmp.Or(w.Home, other.Home)
		// Abstracts with headings are the publisher's own, and others have been pieced together.
		if w.Abstract == "" || strings.HasPrefix(other.Abstract, "#") {
			w.Abstract = other.Abstract
		}
	}
	w.Correction = cmp.Or(w.Correction, other.Correction)
	w.Retracted, w.Concern = w.Retracted || other.Retracted, w.Concern || other.Concern
	w.Notice, w.Closed, w.Manuscript = w.Notice || other.Notice, w.Closed || other.Closed, w.Manuscript || other.Manuscript
	w.Pages, w.Copies = union(w.Pages, other.Pages), union(w.Copies, other.Copies)
	return w
}

func union[T comparable](a, b []T) []T {
	a = slices.Clone(a)
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}
