package webui

import (
	"encoding/base64"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/figure"
	"compendium/ledger"
	"compendium/library"
)

// blocksAround is how much of a source the pane shows on either side of its quotes, until it is asked for the whole.
const blocksAround = 400

// pane is a saved source with the quotes of one citation marked in it.
type pane struct {
	contracts.Source
	// Name is its short name in the report.
	Name string
	// Doubtful reports a status that is not a current one.
	Doubtful bool
	Quotes   []paneQuote
	// First is the number of the quote to start at.
	First  int
	Blocks []paneBlock
	// Whole is the address that shows all of the source, if some was left out.
	Whole   string
	Problem string
	// Report is the name of the report whose evidence has the source's own file, if HasOriginal.
	Report               string
	HasOriginal, isPaged bool
	Pages                []panePage
}

type paneQuote struct {
	contracts.Quote
	// Claim is what the quote is evidence for, unless that is the quote itself.
	Claim string
	Found bool
	// Cut is the picture that it is, in base 64. Statement is what chooses among a table's cells, and cited those that it chose.
	Cut       string
	statement string
	cited     [][]bool
}

type paneBlock struct {
	ledger.MarkedBlock
	// Opens names the page or slide that starts here. Skips reports that text before it was left out.
	Opens string
	Skips bool
}

// paneFor returns the source of a finding's quote, with whatever else the findings
// that are named quote from it. It is nil if there is no such quote.
func (s *Server) paneFor(found report, form url.Values) *pane {
	var findings []contracts.Finding
	for _, id := range form["finding"] {
		for _, section := range found.Compendium.Sections {
			is := func(f contracts.Finding) bool { return strings.EqualFold(f.ID, id) }
			if i := slices.IndexFunc(section.Findings, is); i >= 0 && !slices.ContainsFunc(findings, is) {
				findings = append(findings, section.Findings[i])
			}
		}
	}
	index, err := strconv.Atoi(form.Get("quote"))
	if len(findings) == 0 || err != nil || index < 0 || index >= len(findings[0].Quotes) {
		return nil
	}
	p := &pane{Report: found.name}
	p.Source, _ = found.Compendium.Source(findings[0].Quotes[index].SourceID)
	p.Name, p.Doubtful = found.Compendium.ShortNames()[p.ID], contracts.StandingOf(p.Status) != contracts.Current
	var quotes []contracts.Quote
	for f, finding := range findings {
		for q, quote := range finding.Quotes {
			if quote.SourceID != findings[0].Quotes[index].SourceID || slices.ContainsFunc(quotes, func(other contracts.Quote) bool { return other.Text == quote.Text && other.Picture == quote.Picture }) {
				continue
			}
			shown := paneQuote{Quote: quote}
			// The sentence that was clicked may use only one of its finding's figures.
			for _, statement := range []string{form.Get("for"), finding.Claim} {
				if quote.Table != nil && shown.cited == nil {
					shown.statement, shown.cited = statement, figure.CitedCells(statement, *quote.Table)
				}
			}
			if !found.Compendium.Extractive {
				shown.Claim = finding.Claim
			}
			if quotes, p.Quotes = append(quotes, quote), append(p.Quotes, shown); f == 0 && q <= index {
				p.First = len(quotes)
			}
		}
	}
	p.mark(found.evidence, quotes, form)
	p.findOnPages(s.folder, found.evidence)
	return p
}

// IsCited reports whether a cell of a row is one that the row was quoted for.
func (p *pane) IsCited(row ledger.MarkedRow, column int) bool {
	if row.Quote == 0 || p.Quotes[row.Quote-1].cited == nil {
		return false
	}
	quote := p.Quotes[row.Quote-1]
	i := slices.IndexFunc(quote.Table.Rows, func(cells []string) bool { return slices.Equal(cells, row.Cells) })
	return i >= 0 && quote.cited[i][column]
}

func (p *pane) mark(evidence string, quotes []contracts.Quote, form url.Values) {
	saved, err := library.ReadEvidence(evidence, p.TextHash)
	if err != nil {
		p.Problem = "The saved copy of this source is not in this folder, so the quote cannot be checked here."
		if errors.Is(err, library.ErrAltered) {
			p.Problem = "The saved copy of this source has been changed since the research, so it is not shown."
		}
		p.Blocks = asReported(quotes)
		return
	}
	blocks, found := ledger.NewEvidence(string(saved)).Mark(quotes)
	for i, quote := range quotes {
		if p.Quotes[i].Found = found[i]; quote.IsPicture() {
			cut, err := library.ReadPicture(evidence, quote.Picture)
			if err != nil { // until its end, a run has its pictures with its documents
				cut, err = library.ReadPicture(baseOfEvidence(evidence).Documents(), quote.Picture)
			}
			p.Quotes[i].Cut, p.Quotes[i].Found = base64.StdEncoding.EncodeToString(cut), err == nil
		}
	}
	p.isPaged = slices.ContainsFunc(blocks, func(b ledger.MarkedBlock) bool { return b.Page > 0 })
	quoted := quotedIn(blocks)
	place, skipped := "", false
	for i, block := range blocks {
		if block.Role == ledger.RoleLabel && slices.Equal(block.Pieces, []ledger.Piece{{Text: p.Title}}) {
			continue // the pane's own heading says it
		}
		if !form.Has("whole") && !slices.ContainsFunc(quoted, func(at int) bool { return max(at-i, i-at) <= blocksAround }) {
			skipped = true
			p.Whole = "?" + url.Values{"finding": form["finding"], "quote": form["quote"], "whole": {"1"}}.Encode()
			continue
		}
		shown := paneBlock{MarkedBlock: block, Skips: skipped}
		if here := placeIn(block); here != place {
			shown.Opens, place = here, here
		}
		p.Blocks, skipped = append(p.Blocks, shown), false
	}
}

// asReported stands in for a saved source, with the little of it that the report holds.
func asReported(quotes []contracts.Quote) (blocks []paneBlock) {
	for i, quote := range quotes {
		block := paneBlock{Opens: "as the report quotes it"}
		block.Role, block.Pieces = ledger.RoleParagraph, []ledger.Piece{{Text: quote.Before + " "}, {Text: quote.Text, Quote: i + 1}, {Text: " " + quote.After}}
		if table := quote.Table; table != nil {
			block.Rows = []ledger.MarkedRow{{Cells: table.Header, Header: true}}
			for _, cells := range table.Rows {
				block.Rows = append(block.Rows, ledger.MarkedRow{Cells: cells, Quote: i + 1})
			}
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// quotedIn returns the indexes of the blocks that hold a quote or, if none does, of the first.
func quotedIn(blocks []ledger.MarkedBlock) (quoted []int) {
	for i, block := range blocks {
		if slices.ContainsFunc(block.Pieces, func(p ledger.Piece) bool { return p.Quote > 0 }) || slices.ContainsFunc(block.Rows, func(r ledger.MarkedRow) bool { return r.Quote > 0 }) {
			quoted = append(quoted, i)
		}
	}
	if quoted == nil {
		return []int{0}
	}
	return quoted
}

func placeIn(block ledger.MarkedBlock) string {
	place, namesPage := text.TellPage(block.Place, block.Page)
	if block.Page > 0 && !namesPage {
		return strings.TrimPrefix(place+", page "+strconv.Itoa(block.Page), ", ")
	}
	return place
}
