// Package sight says what a document's pages show that their text does not, and makes evidence
// of a page that a model has looked at.
package sight

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/collection/source/content"
	"compendium/ledger"
)

// Pages are those of one document, by number. A slide is a page, and a document with neither is all page 0.
type Pages map[int]Page

// Page is what reading made of a page.
type Page struct {
	OCR bool

	// place is such as "printed page 13", and heading is the last on the page so far.
	place, heading string
	pictures       []picture
	numbers        []string
	words, gaps    int
}

type picture struct {
	content.Picture
	heading string
	// mayTell reports words in it, or a kind of file that can be looked at. HasNumbers reports numbers that the file itself has as text.
	mayTell, hasNumbers bool
}

var number = text.Pattern(`\d+(?:[.,]\d+)*`)

// Of goes through a document once.
func Of(document source.Document) Pages {
	pages, marks, hasPages := Pages{}, map[int]int{}, source.HasPages(document.URL)
	for _, p := range document.Pictures {
		n := ledger.PageNumber(p.Page, p.Place)
		pages[n] = Page{pictures: append(pages[n].pictures, picture{Picture: p, mayTell: hasPages})}
	}
	for block := range text.Blocks(document.Text) {
		n := ledger.PageNumber(block.Page, block.Place)
		page, numbers := pages[n], number().FindAllString(block.Text, -1)
		if marks[n] += strings.Count(block.Text, "[picture"); document.Pictures == nil && text.IsPicture(block.Text) {
			page.pictures = append(page.pictures, picture{mayTell: hasPages}) // an earlier run's saved text has only the marks
		}
		switch last := min(marks[n], len(page.pictures)) - 1; {
		case block.Kind == text.Heading:
			page.heading = block.Text
		case last >= 0 && text.IsPicture(block.Text):
			page.pictures[last].heading = page.heading
		case last >= 0 && block.Kind == text.Loose:
			page.pictures[last].mayTell, page.pictures[last].hasNumbers = true, numbers != nil && !block.OCR
		}
		if page.words == 0 && n > 0 {
			page.place = block.Place
		}
		page.OCR, page.numbers = page.OCR || block.OCR, append(page.numbers, numbers...)
		page.words, page.gaps = page.words+text.CountWords(block.Text), page.gaps+strings.Count(block.Text, text.Gap)
		pages[n] = page
	}
	return pages
}

// HasPicture reports a page that shows something which its text does not say.
func (p Page) HasPicture() bool { return len(p.pictures) > 0 || p.IsContent() }

// IsContent reports a page without a look at which its document has not been seen whole: most of it could not be read, or its pictures
// take up a twentieth of it. A picture of unknown size counts if it may tell something, or has fewer than a hundred words beside it.
func (p Page) IsContent() bool {
	const large, wordsBeside = 1.0 / 20, 100
	share := 0.0
	for _, picture := range p.pictures {
		area := (picture.Box.Right - picture.Box.Left) * (picture.Box.Bottom - picture.Box.Top)
		if area == 0 && (picture.mayTell || p.words < wordsBeside*len(p.pictures)) {
			return true
		}
		share += area
	}
	return share >= large || 2*p.gaps > p.words
}

// Unseen returns in order the pages of some kind that are not among those looked at.
func (p Pages) Unseen(url string, isOfKind func(Page) bool, looked []contracts.Looked) (unseen []contracts.Look) {
	for _, n := range slices.Sorted(maps.Keys(p)) {
		if look := (contracts.Look{URL: url, Page: n}); isOfKind(p[n]) && !Has(looked, look) {
			unseen = append(unseen, look)
		}
	}
	return unseen
}

// Has reports whether a page is among those looked at.
func Has(looked []contracts.Looked, page contracts.Look) bool {
	return slices.ContainsFunc(looked, func(l contracts.Looked) bool { return l.Look == page })
}

// runsOf lists the numbers of some pages, as in "1-4 9".
func runsOf(pages []contracts.Look) string {
	var runs []string
	for i, page := range pages {
		if i == 0 || pages[i-1].Page != page.Page-1 {
			runs = append(runs, strconv.Itoa(page.Page))
		} else if i+1 == len(pages) || pages[i+1].Page != page.Page+1 {
			runs[len(runs)-1] += "-" + strconv.Itoa(page.Page)
		}
	}
	return strings.Join(runs, " ")
}

// Cuts returns the pictures that can be cited apart from their page. Each has a little of the page around it.
func (p Page) Cuts() (cuts []contracts.ShownPicture) {
	const margin = 0.02
	side := func(at float64) float64 { return math.Round(100*min(max(at, 0), 1)) / 100 }
	for i, picture := range p.pictures {
		b := picture.Box
		box := contracts.Box{Left: side(b.Left - margin), Top: side(b.Top - margin), Right: side(b.Right + margin), Bottom: side(b.Bottom + margin)}
		if b != (content.Box{}) && box.Left < box.Right && box.Top < box.Bottom {
			cuts = append(cuts, contracts.ShownPicture{ID: strconv.Itoa(i + 1), Box: box})
		}
	}
	return cuts
}

// Cite returns as evidence the picture with an id, or else the whole of its page. The page must be among those looked at.
func (p Pages) Cite(looked []contracts.Looked, at contracts.Look, id string) (ledger.Passage, error) {
	seen := slices.IndexFunc(looked, func(l contracts.Looked) bool { return l.Look == at && l.Hash != "" })
	if seen < 0 {
		return ledger.Passage{}, fmt.Errorf("it cites a picture on page %d, which has not been shown as one; ask for it in looks", at.Page)
	}
	page, evidence := p[at.Page], contracts.Picture{Drawing: looked[seen].Drawing, Box: contracts.WholePage()}
	pictures, cited := page.pictures, picture{}
	for _, cut := range page.Cuts() {
		if n, _ := strconv.Atoi(cut.ID); cut.ID == id { // Cuts wrote it
			evidence.Box, pictures, cited = cut.Box, page.pictures[n-1:n], page.pictures[n-1]
		}
	}
	if !page.OCR && page.gaps == 0 && !slices.ContainsFunc(pictures, func(p picture) bool { return !p.hasNumbers }) {
		evidence.Printed = strings.Join(slices.Compact(slices.Sorted(slices.Values(page.numbers))), " ")
	}
	return ledger.Passage{Text: text.Picture(cited.Description), Heading: cited.heading, Page: at.Page, Quoted: true, Setting: contracts.Setting{Place: page.place, Picture: evidence}}, nil
}

// Describe tells a task what its excerpts leave out and which pictures are still unseen, and returns the pages with pictures on which they stand, in their order.
func Describe(found *contracts.Retrieved, pagesOf func(url string) Pages, looked []contracts.Looked) (likely []contracts.Look) {
	for i, excerpt := range found.Excerpts {
		pages := pagesOf(excerpt.URL)
		page := pages[excerpt.Page]
		found.Excerpts[i].Place = page.place
		found.Excerpts[i].OCR, found.Excerpts[i].HasPicture = page.OCR, excerpt.Page > 0 && page.HasPicture()
		for _, look := range pages.Unseen(excerpt.URL, Page.HasPicture, nil) {
			if (excerpt.Page == 0 || excerpt.Page == look.Page) && !slices.Contains(likely, look) {
				likely = append(likely, look)
			}
		}
	}
	for i, listed := range found.Sources {
		if slices.ContainsFunc(found.Excerpts, func(e contracts.Excerpt) bool { return e.URL == listed.URL }) || found.Excerpts == nil {
			found.Sources[i].UnseenPictures = runsOf(pagesOf(listed.URL).Unseen(listed.URL, Page.HasPicture, looked))
		}
	}
	return likely
}
