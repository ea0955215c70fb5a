// Package word writes a report as a Word document. Its templates lay it out, and all text enters them through run or escape.
package word

import (
	"embed"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"compendium/internal/base/text"
	"compendium/render/internal/display"
	"compendium/render/internal/model"
	"compendium/render/internal/seal"
)

//go:embed *.tmpl
var templateFiles embed.FS

// document gathers, while the body is written, what the other parts must hold.
type document struct {
	*display.Report
	// Footnotes are the cited findings, Links the addresses, and Lists the first number of each numbered list. All count from 1.
	Footnotes []*display.Finding
	Links     []string
	Lists     []int
	noted     map[*display.Finding]int
}

// Write returns r as a DOCX file.
func Write(r *display.Report) ([]byte, error) {
	d := &document{Report: r, noted: map[*display.Finding]int{}}
	layout := template.New("")
	markup := func(name string, f *display.Finding) (string, error) {
		var out strings.Builder
		err := layout.ExecuteTemplate(&out, name, f)
		return out.String(), err
	}
	template.Must(layout.Funcs(template.FuncMap{
		"doc": func() *document { return d }, "run": d.run, "link": d.link, "blocks": d.blocks, "markup": markup, "escape": escape, "join": model.Join,
		"add": func(a, b int) int { return a + b }, "share": func(a, b int) int { return a / b },
	}).ParseFS(templateFiles, "*.tmpl"))
	return seal.ZipParts(layout.Lookup("parts.tmpl"), d, r.GeneratedAt)
}

func escape(s string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(s)) // writing to memory cannot fail
	return escaped.String()
}

const (
	openText    = `<w:t xml:space="preserve">`
	rightToLeft = `\p{Arabic}\p{Hebrew}\p{Syriac}\p{Thaana}\p{Nko}`
)

var (
	breaks = strings.NewReplacer("&#xA;", "</w:t><w:br/>"+openText, "&#x9;", "</w:t><w:tab/>"+openText)
	// These match a stretch of text from its first letter of one direction to its last.
	leftward  = text.Pattern(strings.ReplaceAll(`[R](?:[\PLR]*[R])?`, "R", rightToLeft))
	rightward = text.Pattern(strings.ReplaceAll(`[^\PLR](?:[^R]*(?:[^\PLR]|\d))?`, "R", rightToLeft))
)

// run sets words in a character style. Word must be told each stretch's direction, and what lies between letters has the report's.
func (d *document) run(style, words string) (markup string) {
	if style != "" {
		style = `<w:rStyle w:val="` + style + `"/>`
	}
	against, own, other := leftward(), "", "<w:rtl/>"
	if d.L.Dir == "rtl" && !strings.Contains(style, "Code") {
		against, own, other = rightward(), other, own
	}
	add := func(words, direction string) {
		if words != "" {
			markup += "<w:r><w:rPr>" + style + direction + "</w:rPr>" + openText + breaks.Replace(escape(words)) + "</w:t></w:r>"
		}
	}
	from := 0
	for _, at := range against.FindAllStringIndex(words, -1) {
		add(words[from:at[0]], own)
		add(words[at[0]:at[1]], other)
		from = at[1]
	}
	add(words[from:], own)
	return markup
}

// link is a run that leads to an address, if there is one.
func (d *document) link(address, style, words string) string {
	if address == "" {
		return d.run(style, words)
	}
	d.Links = append(d.Links, address)
	return fmt.Sprintf(`<w:hyperlink r:id="link%d">%s</w:hyperlink>`, len(d.Links), d.run("Hyperlink", words))
}

// NewList starts a numbered list, and returns its number.
func (d *document) NewList(start int) int {
	d.Lists = append(d.Lists, start)
	return len(d.Lists)
}

// Noted is the number of a finding's footnote, or 0 if it has none yet.
func (d *document) Noted(f *display.Finding) int { return d.noted[f] }

// NewNote gives a finding a footnote, and returns its number.
func (d *document) NewNote(f *display.Finding) int {
	d.Footnotes = append(d.Footnotes, f)
	d.noted[f] = len(d.Footnotes)
	return d.noted[f]
}

// Untold are the findings of a section on which no text so far has rested.
func (d *document) Untold(s *display.Section) []*display.Finding {
	return slices.DeleteFunc(slices.Clone(s.Findings), func(f *display.Finding) bool { return d.noted[f] > 0 })
}

// Abreast divides the positions of a review's columns into as many as fit on a page.
func (d *document) Abreast() [][]int {
	const most = 6
	positions := make([]int, len(d.Review.Columns))
	for i := range positions {
		positions[i] = i
	}
	return slices.Collect(slices.Chunk(positions, most))
}
