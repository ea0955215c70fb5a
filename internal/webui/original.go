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
	"compendium/internal/collection/source"
	"compendium/internal/journal"
	"compendium/internal/run"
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

// original returns a source's file. A run keeps copies only at its end, and only of what it quotes,
// so any other is the user's own file, as long as that still gives the same text.
func (f folder) original(ctx context.Context, evidence string, cited contracts.Source) ([]byte, error) {
	if data, err := journal.ReadOriginal(evidence, cited); err == nil || evidence == "" {
		return data, err
	}
	file, err := f.source(run.FileOf(cited.URL, journal.Describe(baseOfEvidence(evidence)).Request.Sources))
	if err != nil {
		return nil, err
	}
	return source.ReadUnchanged(ctx, file, cited.URL, cited.TextHash)
}

func baseOfEvidence(evidence string) journal.Base {
	return journal.Base(strings.TrimSuffix(evidence, path.Ext(evidence)))
}

// findOnPages lists the pages of the source's file, if that can be had, with the quotes' places on them.
func (p *pane) findOnPages(f folder, evidence string) {
	data, err := f.original(context.Background(), evidence, p.Source)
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

// original sends a source's file, or a page of that as a picture.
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
	cited := contracts.Source{URL: r.Form.Get("file"), TextHash: r.Form.Get("hash")}
	data, err := s.folder.original(r.Context(), evidence, cited)
	if err != nil {
		return errNoPage
	}
	return sendOriginal(w, r, cited.URL, data)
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
