package findtest

import (
	"bytes"
	"fmt"
	"html"
	"strings"

	"codeberg.org/go-pdf/fpdf"
)

func (p Paper) jats() []byte {
	if p.JATS != nil {
		return p.JATS
	}
	var body strings.Builder
	for i := 0; i < len(p.Body); i += 2 {
		fmt.Fprintf(&body, "<sec><title>%s</title><p>%s</p></sec>", html.EscapeString(p.Body[i]), html.EscapeString(p.Body[i+1]))
	}
	return fmt.Appendf(nil, `<!DOCTYPE article PUBLIC "-//NLM//DTD JATS (Z39.96) Journal Archiving and Interchange DTD v1.2 20190208//EN" "JATS-archivearticle1.dtd">
<article article-type="research-article"><front><article-meta><article-id pub-id-type="doi">%s</article-id>
<title-group><article-title>%s</article-title></title-group><abstract><p>%s</p></abstract></article-meta></front><body>%s</body></article>`,
		p.DOI, html.EscapeString(p.Title), html.EscapeString(p.Abstract), body.String())
}

// AsPDF returns the full text as a PDF.
func (p Paper) AsPDF() []byte {
	if p.PDF != nil {
		return p.PDF
	}
	document := fpdf.New("P", "mm", "A4", "")
	document.AddPage()
	write := func(style string, size float64, s string) {
		document.SetFont("Helvetica", style, size)
		document.MultiCell(0, size/2, s, "", "L", false)
		document.Ln(5)
	}
	write("B", 16, p.Title)
	write("", 10, p.Abstract)
	for i := 0; i < len(p.Body); i += 2 {
		write("B", 13, p.Body[i])
		write("", 10, p.Body[i+1])
	}
	var file bytes.Buffer
	_ = document.Output(&file) // a test that gets no PDF fails by itself
	return file.Bytes()
}

func (p Paper) page() string {
	return fmt.Sprintf(`<html><head><title>%s</title><meta name="citation_doi" content="%s"></head><body><article><h1>%[1]s</h1><p>%[3]s</p><p>%[4]s</p></article></body></html>`,
		html.EscapeString(p.Title), p.DOI, html.EscapeString(p.Abstract), html.EscapeString(strings.Join(p.Body, ". ")))
}
