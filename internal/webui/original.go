package webui

import (
	"cmp"
	"context"
	"image"
	"net/http"
	"path"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/collection/page"
	"compendium/internal/journal"
	"compendium/library"
)

// panePage is a page of a source's own file, whose picture the browser asks for when it comes into view.
type panePage struct {
	Number int
	Size   image.Point
	Spots  []paneSpot
}

type paneSpot struct {
	page.Spot
	Quote int
}

// findOnPages lists the pages of the source's file, if that was kept, with the quotes' places on them.
func (p *pane) findOnPages(evidence string) {
	data, err := journal.ReadOriginal(evidence, p.Source)
	// Slides and Word files take seconds to lay out, and their quotes name no page.
	if p.HasOriginal = err == nil; err != nil || !p.isPaged {
		return
	}
	file, err := page.Open(context.Background(), p.URL, data)
	if err != nil {
		return
	}
	defer file.Close()
	for n := 1; n <= file.Count(); n++ {
		size, _ := file.Size(n) // asking for its picture will say what is wrong
		p.Pages = append(p.Pages, panePage{Number: n, Size: size})
	}
	for i, q := range p.Quotes {
		for _, spot := range file.Find(q.Quote, q.statement) {
			p.Pages[spot.Page-1].Spots = append(p.Pages[spot.Page-1].Spots, paneSpot{spot, i + 1})
		}
	}
}

// original sends what a report's evidence keeps of a source: its file, or a page of that as a picture.
// It does not read the report, which would take longer than drawing the page.
func (s *Server) original(w http.ResponseWriter, r *http.Request) error {
	file, err := s.folder.locate(nameIn(r))
	evidence := library.EvidenceDir(file)
	if strings.HasSuffix(file, journal.StateSuffix) {
		evidence = journal.BaseOf(file).Evidence()
	}
	if err != nil || !s.folder.holds(evidence) {
		return cmp.Or[error](err, errNoPage)
	}
	source := contracts.Source{URL: r.Form.Get("file"), TextHash: r.Form.Get("hash")}
	data, err := journal.ReadOriginal(evidence, source)
	if err != nil {
		return errNoPage
	}
	return sendOriginal(w, r, source.URL, data)
}

// sendOriginal sends a document's file or, if the request names a page, its picture.
func sendOriginal(w http.ResponseWriter, r *http.Request, name string, data []byte) (err error) {
	if n, notNumber := strconv.Atoi(r.Form.Get("page")); notNumber == nil {
		if data, err = page.PNG(r.Context(), name, data, n, page.Box{}); err != nil {
			return refusal{http.StatusNotFound, err.Error()}
		}
	}
	// Nothing else is left to the browser to show, since it could run with our address.
	kind := http.DetectContentType(data)
	if kind != "application/pdf" && kind != "image/png" {
		return sendFile(w, path.Base(name), data)
	}
	w.Header().Set("Content-Type", kind)
	_, _ = w.Write(data) // a browser that has left needs no answer
	return nil
}
