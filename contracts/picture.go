package contracts

import (
	"fmt"
	"slices"
	"strings"
)

// MostLooks is how many pages one task may show as pictures.
const MostLooks = 12

// FromPicture marks in English what was read from a picture.
const FromPicture = "read from a picture"

// Look names a page. It is 0 in a document that has none.
type Look struct {
	URL  string `json:"url"`
	Page int    `json:"page"`
}

// Looked is a page that a model was shown as a picture.
type Looked struct {
	Look
	Drawing
}

// Drawing names a page as it was drawn.
type Drawing struct {
	// Hash is the hex SHA-256 of the PNG, which is kept in the evidence folder as <Hash>.png, and FileHash that of the file.
	Hash     string `json:"hash"`
	FileHash string `json:"file_hash"`
}

// ShownPage says which of a task's images, counted from 1, is which page, and what may be cut from it.
type ShownPage struct {
	Look
	Image    int            `json:"image"`
	Pictures []ShownPicture `json:"pictures,omitempty"`
}

// ShownPicture is one picture on a page.
type ShownPicture struct {
	ID  string `json:"id"`
	Box Box    `json:"box"`
}

// Box is a part of a page, in fractions of its width and height from the top left corner.
type Box struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
}

// Picture is a part of a page that is evidence as it looks.
type Picture struct {
	Drawing
	Box Box `json:"box"`
	// Printed are the numbers in the page's own text. It is empty if the picture's are not among them, as in a scan.
	// They are for the checks of a run, and no result has them.
	Printed string `json:"printed,omitempty"`
}

// IsPicture reports whether the evidence is a picture. Its text is then only the mark that stands for one.
func (s Setting) IsPicture() bool { return s.Picture.Hash != "" }

// String is the picture as OKF and XML hold it: its two hashes and the sides of its box. It is "" for none.
func (p Picture) String() string {
	if p.Hash == "" {
		return ""
	}
	return strings.TrimSpace(fmt.Sprintln(p.Hash, p.FileHash, p.Box.Left, p.Box.Top, p.Box.Right, p.Box.Bottom))
}

// ParsePicture undoes [Picture.String]. Anything else gives no picture.
func ParsePicture(s string) (p Picture) {
	_, err := fmt.Sscan(s, &p.Hash, &p.FileHash, &p.Box.Left, &p.Box.Top, &p.Box.Right, &p.Box.Bottom)
	if b := p.Box; err == nil && 0 <= b.Left && b.Left < b.Right && b.Right <= 1 && 0 <= b.Top && b.Top < b.Bottom && b.Bottom <= 1 {
		return p
	}
	return Picture{}
}

// WholePage is the box that leaves nothing out.
func WholePage() Box { return Box{Right: 1, Bottom: 1} }

// NamePages lists the first of some pages by document, as in "a.pdf, p. 5, 9; b.docx".
func NamePages(pages []Look) string {
	const mostNamed = 12
	var urls, named []string
	quotes := map[string][]Quote{}
	count := 0
	for i, page := range pages {
		if slices.Contains(pages[:i], page) {
			continue
		} else if count++; count > mostNamed {
			break
		}
		if quotes[page.URL] = append(quotes[page.URL], Quote{Page: page.Page}); !slices.Contains(urls, page.URL) {
			urls = append(urls, page.URL)
		}
	}
	for _, url := range urls {
		named = append(named, ShortNames{}.Label(EnglishPage, url, quotes[url]...))
	}
	if count > mostNamed {
		named = append(named, "…")
	}
	return strings.Join(named, "; ")
}
