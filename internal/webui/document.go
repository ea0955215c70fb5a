package webui

import (
	"net/http"
	"os"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/page"
	"compendium/internal/collection/source"
	"compendium/ledger"
)

// partBytes is how much is shown at once of a document that has no pages.
const partBytes = 40_000

type documentView struct {
	frame
	*source.Entry
	// Page is the page or the part that is shown, and Before and After are its neighbours or else 0.
	Page, Last, Before, After int
	HasPicture                bool
	Blocks                    []ledger.MarkedBlock
}

// document shows a page of a document. Without a page's number, it shows the one that has the words in "at".
func (s *Server) document(w http.ResponseWriter, r *http.Request) error {
	c := s.documents()
	entry := c.Entry(nameIn(r))
	if entry == nil && c.ToRead > 0 {
		return s.listDocuments(w, r)
	} else if entry == nil {
		return errNoPage
	}
	if r.Form.Has("original") {
		data, err := os.ReadFile(entry.Path)
		if err != nil {
			return err
		}
		return sendOriginal(w, r, entry.URL, data)
	}
	document, err := c.Document(entry.URL)
	if err != nil {
		return err
	}
	view, at := documentView{frame: frame{Title: entry.Title, Query: r.Form.Get("q")}, Entry: entry, HasPicture: entry.Pages > 0 && page.CanShow(entry.URL)}, r.Form.Get("at")
	wanted, _ := strconv.Atoi(r.Form.Get("page"))
	pages := make([][]text.Block, max(entry.Pages, 1))
	var header text.Block
	for block := range text.Blocks(document.Text) {
		n := max(block.Page, 1)
		if entry.Pages == 0 {
			n = block.Start/partBytes + 1
		}
		for len(pages) < n {
			pages = append(pages, nil)
		}
		if block.OpensTable {
			header = block
		} else if block.Kind == text.Row && pages[n-1] == nil {
			// A table that goes on from the page before needs its header again.
			if block.OpensTable = !header.Header; header.Header {
				pages[n-1] = []text.Block{header}
			}
		}
		if block.Kind != text.Label {
			pages[n-1] = append(pages[n-1], block)
		}
		if wanted == 0 && at != "" && strings.Contains(block.Text, at) {
			wanted = n
		}
	}
	shown, before, after := pageOf(pages, wanted, 1)
	view.Page, view.Last, view.Before, view.After = before+1, len(pages), before, after
	view.Blocks, _ = ledger.NewEvidence(text.Compose(shown[0])).Mark([]contracts.Quote{{Text: at}})
	return show(s, w, http.StatusOK, "document.html", view)
}

// laidOut makes tables of the rows in a passage that a search found.
func laidOut(passage string) (blocks []ledger.MarkedBlock) {
	for _, line := range lines(passage) {
		if !strings.Contains(line, " |") {
			blocks = append(blocks, ledger.MarkedBlock{Role: ledger.RoleParagraph, Pieces: []ledger.Piece{{Text: line}}})
			continue
		}
		if len(blocks) == 0 || blocks[len(blocks)-1].Rows == nil {
			blocks = append(blocks, ledger.MarkedBlock{Role: ledger.RoleTable})
		}
		table := &blocks[len(blocks)-1]
		table.Rows = append(table.Rows, ledger.MarkedRow{Cells: text.Cells(line)})
	}
	return blocks
}
