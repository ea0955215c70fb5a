// Package pdf sets a compendium as a PDF. It does its own line breaking and
// font fallback, and uses fpdf to embed fonts and write the file.
package pdf

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/text/encoding/unicode"

	"compendium/contracts"
	"compendium/render/internal/display"
	"compendium/render/internal/seal"
)

// Encode returns c as a PDF. Font, if not empty, is a font file that is
// tried for characters which the built-in fonts lack.
func Encode(c *contracts.Compendium, font string) (data []byte, warnings []string, err error) {
	extra, err := userFont(font)
	if err != nil {
		return nil, nil, err
	}
	r := display.New(c, nil)
	fonts := fontSet{extra: extra, system: sync.OnceValue(func() []string { return systemFonts(r.L.Lang) })}
	l := &reportLayout{r: r, layout: &layout{
		typesetter: typesetter{fonts: fonts, lost: map[rune]int{}},
		column:     column{left: marginLeft, right: marginRight},
		rtl:        r.L.Dir == "rtl", anchors: map[string]position{},
	}}
	l.all()
	if warnings, err = l.losses(); err != nil {
		return nil, nil, err
	}
	if data, err = paint(l); err != nil {
		return nil, nil, err
	}
	// After the cross-reference table, a comment moves no offset.
	return slices.Insert(data, bytes.LastIndex(data, []byte("startxref")), seal.PercentComment(data)...), warnings, nil
}

type painter struct {
	*fpdf.Fpdf
	added map[*font]bool
	links map[string]int
	font  *font
	size  float64
	color color
	fonts *fontSet
}

func paint(l *reportLayout) (data []byte, err error) {
	defer func() {
		// fpdf indexes into a font's tables without checking them.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a font could not be embedded (%v): name another with --font", cause)
		}
	}()
	p := &painter{Fpdf: fpdf.New("P", "pt", "A4", ""), added: map[*font]bool{}, links: map[string]int{}, fonts: &l.fonts}
	p.describe(l.r)
	for anchor, at := range l.anchors {
		p.links["#"+anchor] = p.AddLink()
		p.SetLink(p.links["#"+anchor], max(at.y-12, 0), at.page+1)
	}
	for _, page := range l.pages {
		p.page(page)
	}
	var out bytes.Buffer
	err = p.Output(&out)
	return out.Bytes(), err
}

func (p *painter) describe(r *display.Report) {
	date := r.GeneratedAt.UTC()
	if date.IsZero() {
		date = time.Unix(0, 0).UTC() // fpdf would take the present time
	}
	p.SetCatalogSort(true)
	p.SetAutoPageBreak(false, 0)
	p.SetCreationDate(date)
	p.SetModificationDate(date)
	p.SetTitle(utf16Text(r.Title), false)
	p.SetCreator("compendium", false)
	p.SetLang(r.L.Lang)
}

func (p *painter) page(page *page) {
	p.AddPage()
	for _, s := range page.shapes {
		p.fill(s)
	}
	for _, c := range page.curves {
		p.SetDrawColor(c.color.r, c.color.g, c.color.b)
		p.SetLineWidth(c.width)
		p.CurveBezierCubic(c.x0, c.y0, (c.x0+c.x1)/2, c.y0, (c.x0+c.x1)/2, c.y1, c.x1, c.y1, "D")
	}
	for _, r := range page.texts {
		p.run(r)
	}
	for _, b := range page.bookmarks {
		p.Bookmark(basicPlane(b.title), b.level, max(b.y-12, 0))
	}
}

func (p *painter) run(r run) {
	s := r.style
	if r.font.drawn {
		p.draw(r)
	} else {
		p.text(r)
	}
	if s.strike {
		p.fill(shape{r.x, r.y - 0.3*s.size, r.width, 0.5, s.color})
	}
	if id, internal := p.links[s.link]; internal {
		p.Link(r.x, r.y-s.size, r.width, 1.3*s.size, id)
	} else if s.link != "" && s.link[0] != '#' {
		p.LinkString(r.x, r.y-s.size, r.width, 1.3*s.size, s.link)
	}
}

func (p *painter) fill(s shape) {
	p.SetFillColor(s.color.r, s.color.g, s.color.b)
	p.Rect(s.x, s.y, s.width, s.height, "F")
}

func (p *painter) use(f *font, s *style) {
	if !p.added[f] {
		p.AddUTF8FontFromBytes(f.name, "", f.data)
		p.added[f] = true
	}
	if f != p.font || s.size != p.size {
		p.SetFont(f.name, "", s.size)
		p.font, p.size = f, s.size
	}
	if s.color != p.color {
		p.SetTextColor(s.color.r, s.color.g, s.color.b)
		p.color = s.color
	}
}

func (p *painter) text(r run) {
	p.use(r.font, r.style)
	if r.actual != "" {
		p.RawWriteStr(fmt.Sprintf("/Span <</ActualText <%X>>> BDC", utf16Text(r.actual)))
		defer p.RawWriteStr("EMC")
	}
	p.Text(r.x, r.y, r.text)
}

// utf16Text is a PDF text string. fpdf's own conversion fails beyond U+FFFF.
func utf16Text(s string) string {
	encoded, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String("\ufeff" + s) // it replaces what is not UTF-8
	return encoded
}

// basicPlane marks what lies beyond U+FFFF as lost, since fpdf converts a bookmark's title itself.
func basicPlane(s string) string {
	return strings.Map(func(r rune) rune {
		if r > 0xFFFF {
			return lostMark
		}
		return r
	}, s)
}
