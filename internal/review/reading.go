package review

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/checker"
	"compendium/internal/evidence/sight"
	"compendium/ledger"
)

// Reading is a lot on its way from text to cells. The same replies always take it the same way, so only they need be saved.
type Reading struct {
	documents  []*document
	callTokens int
	isRetry    bool
}

type document struct {
	row      Row
	evidence *ledger.Evidence
	pieces   []piece
	// isShort reports that it fits in one call. If it does not, ranker searches its pieces.
	isShort bool
	ranker  text.Ranker
	cells   []*cell
	pages   sight.Pages
	// asked are the pages that the reviewer wants to see, tried those that a call was to show, and looked those that one did.
	asked, tried []contracts.Look
	looked       []contracts.Looked
}

// shown leaves out the document's date, which would otherwise be evidence for a date that its quote lacks.
func (d *document) shown() contracts.ShownSource {
	return contracts.ShownSource{URL: d.row.Source.URL, Title: d.row.Source.Title, Status: d.row.Source.Status}
}

type cell struct {
	column contracts.Column
	// index is its place in the row, and isOpen reports that it is being asked for.
	index  int
	isOpen bool
	claims []*claim
	// problems are what is wrong with this try's answers, and rejected what was wrong with the first try's.
	problems, rejected []string
}

// claim is a value that has a quote. The checker judges it as the reviewer gave it, and it is published in its normal form.
type claim struct {
	id, given, value string
	passages         []ledger.Passage
	hasPassed        bool
}

// NewReading begins a lot. A document that read cannot return, or that has changed meanwhile, is skipped.
func (w Work) NewReading(lot Lot, read func(contracts.Source) (source.Document, error)) *Reading {
	r := &Reading{callTokens: w.CallTokens}
	for _, i := range lot.Rows {
		d := &document{row: w.Rows[i]}
		d.row.Cells = slices.Clone(d.row.Cells)
		document, err := read(d.row.Source)
		saved := document.Text
		d.pages = sight.Of(document)
		d.evidence, d.pieces, d.isShort = ledger.NewEvidence(saved), piecesOf(saved), text.EstimateTokens(saved) <= w.CallTokens
		if !d.isShort {
			for _, p := range d.pieces {
				d.ranker.Add(p.heading, p.text)
			}
		}
		for _, c := range lot.Columns {
			if err != nil {
				d.row.Skipped, d.row.Cells[c].Reason = err.Error(), err.Error()
			} else {
				d.cells = append(d.cells, &cell{column: w.Columns[c], index: c, isOpen: true})
			}
		}
		r.documents = append(r.documents, d)
	}
	return r
}

// Take notes the reviewer's reply to a call. An answer counts only for a document that the call showed.
func (c Call) Take(reply Reply) {
	if c.Looks != nil && reply.Looked == nil {
		return // none could be shown, so nobody was asked
	}
	for _, p := range c.parts {
		p.looked = append(p.looked, reply.Looked...)
		if all := (contracts.Look{URL: p.row.Source.URL}); slices.Contains(c.Looks, all) && p.pages[0].IsContent() && !sight.Has(p.looked, all) {
			p.tried = slices.DeleteFunc(p.tried, func(l contracts.Look) bool { return l == all }) // the next call goes on with its pages
		}
		for _, look := range reply.Looks {
			p.ask(look)
		}
		for _, i := range p.chosen {
			p.pieces[i].isRead = true
		}
		for _, cell := range p.cells {
			isAnswered := false
			for _, answer := range reply.Cells {
				if cell.isOpen && answer.ColumnID == cell.column.ID && ledger.Identity(answer.URL) == ledger.Identity(p.row.Source.URL) {
					isAnswered = true
					cell.take(text.OneLine(answer.Value), p.passagesFor(answer))
				}
			}
			if cell.isOpen && !isAnswered && len(cell.claims) == 0 {
				cell.problems = append(cell.problems, "the reviewer left this cell out")
			}
		}
	}
}

func (c *cell) take(given string, passages []ledger.Passage) {
	const mostPassages = 6
	if first, rest, isTwo := strings.Cut(given, contracts.ValueSeparator); isTwo && c.column.Type == contracts.ListColumn {
		c.take(first, passages)
		c.take(rest, passages)
		return
	}
	if given == "" {
		return
	}
	value := Normal(c.column, given)
	if month, err := time.Parse("2006-01", value); err == nil && c.column.Type == contracts.DateColumn {
		given = month.Format("January 2006") // in prose, 2011-12 is two years
	}
	known := slices.IndexFunc(c.claims, func(known *claim) bool { return strings.EqualFold(known.value, value) })
	switch {
	case value == "":
		c.fail(given, "it is not of the column's type, "+string(c.column.Type))
	case len(passages) == 0:
		c.fail(given, "its quote is not in this document")
	case known < 0:
		c.claims = append(c.claims, &claim{given: given, value: value, passages: slices.Clone(passages)})
	default:
		for _, p := range passages {
			if same := c.claims[known]; !same.hasPassed && len(same.passages) < mostPassages && !slices.ContainsFunc(same.passages, func(q ledger.Passage) bool { return q.Text == p.Text && q.Picture == p.Picture }) {
				same.passages = append(same.passages, p)
			}
		}
	}
}

func (c *cell) fail(given, problem string) {
	c.problems = append(c.problems, fmt.Sprintf("%q failed: %s", given, problem))
}

// sift fails each value that has not passed, and for which problem finds one.
func (r *Reading) sift(problem func(*document, *cell, *claim) string) {
	for _, d := range r.documents {
		for _, c := range d.cells {
			c.claims = slices.DeleteFunc(c.claims, func(v *claim) bool {
				if v.hasPassed {
					return false
				}
				found := problem(d, c, v)
				if found != "" {
					c.fail(v.given, found)
					d.showAgain(v)
				}
				return found != ""
			})
		}
	}
}

// Statements fails the new values to which code objects, and returns the others for the checker.
func (r *Reading) Statements() (pending []checker.Statement) {
	// A quote as short as a signature's date says little without its neighbours.
	const shortQuote = 120
	r.sift(func(d *document, c *cell, v *claim) string {
		v.id = fmt.Sprint(len(pending))
		s := checker.Statement{ID: v.id, Text: v.given, Column: c.column.Name}
		var beside []checker.Passage
		for _, p := range v.passages {
			quoted := checker.Passage{Source: d.shown(), Heading: p.Heading, Text: p.Text, Page: p.Page, Start: p.Start, Setting: p.Setting}
			s.Evidence = append(s.Evidence, quoted)
			for i, near := range []string{p.Before, p.After} {
				if near != "" && len(p.Text) < shortQuote {
					beside = append(beside, checker.Passage{Source: quoted.Source, Heading: p.Heading, Text: near, Page: p.Page, Start: p.Start + 2*i - 1})
				}
			}
		}
		objection := checker.Rules{}.Objection(s)
		if s.Row, s.Evidence = d.row.Source.URL, append(s.Evidence, beside...); objection == "" {
			pending = append(pending, s)
		}
		return objection
	})
	return pending
}

// Hear applies the checker's verdicts. The cells with a problem are then open for one more try.
func (r *Reading) Hear(result checker.Result) {
	r.sift(func(_ *document, _ *cell, v *claim) string {
		verdict, _ := result.On(v.id)
		if verdict.Unverified {
			return "the checker passed a planted false value on every attempt, so its verdict cannot be trusted"
		}
		v.hasPassed = verdict.Verdict == contracts.Supported
		return verdict.Problem()
	})
	for _, d := range r.documents {
		for _, c := range d.cells {
			if !r.isRetry {
				c.isOpen, c.rejected, c.problems = len(c.problems) > 0, c.problems, nil
			}
		}
	}
	r.isRetry = true
}

// Rows returns the lot's rows, once both tries are over.
func (r *Reading) Rows() (rows []Row) {
	for _, d := range r.documents {
		unseen := d.unseen(sight.Page.IsContent)
		d.row.Whole = d.row.Skipped == "" && (d.row.Whole || unseen == nil && !slices.ContainsFunc(d.pieces, func(p piece) bool { return !p.isRead }))
		for _, c := range d.cells {
			done := c.conclude(d.isShort)
			if done.State == contracts.CellNotStated {
				d.row.Unseen = nil
				for _, look := range d.unseen(sight.Page.HasPicture) {
					d.row.Unseen = append(d.row.Unseen, look.Page)
				}
				if unseen != nil {
					done.State, done.Reason = contracts.CellNotExamined, "the text does not say, and these pictures could not be looked at: "+contracts.NamePages(unseen)
				}
			}
			d.row.Cells[c.index] = done
		}
		rows = append(rows, d.row)
	}
	return rows
}

// conclude calls a cell not stated only if a reviewer said so of every part. It may
// take back a value that failed, but that speaks for the document only if it saw it whole again.
func (c *cell) conclude(isShort bool) Cell {
	done := Cell{Cell: contracts.Cell{Column: c.column.ID, State: contracts.CellNotStated}, Quotes: map[string][]contracts.Quote{}}
	if c.problems == nil && len(c.claims) == 0 && !isShort {
		c.problems = c.rejected
	}
	if done.Reason = strings.Join(slices.Compact(c.problems), "; "); done.Reason != "" {
		done.State = contracts.CellFailed
	}
	for _, v := range c.claims {
		done.State, done.Values = contracts.CellVerified, append(done.Values, contracts.Value{Text: v.value})
		for _, p := range v.passages {
			done.Quotes[v.value] = append(done.Quotes[v.value], contracts.Quote{Text: p.Text, Heading: p.Heading, Page: p.Page, Setting: p.Setting})
		}
	}
	return done
}
