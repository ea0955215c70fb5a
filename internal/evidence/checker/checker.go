// Package checker holds statements to their evidence. Code objects to what it can see
// ([Rules.Objection]), a judge is shown the rest with one false item among them ([NewCall]), and
// its reply becomes verdicts ([Roll.Hear]). It knows nothing of plans or sections, and does no I/O.
package checker

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/figure"
	"compendium/ledger"
)

// Statement is a finding's claim, a sentence or a table's cell, with its evidence.
type Statement struct {
	// ID is the caller's name for it. A judge never sees it.
	ID, Text string
	// Kind is a fact if empty, and Formula is a calculation's.
	Kind    contracts.SentenceKind
	Formula string
	// Table, Row and Column name a cell's place. Title and Implications are printed with a claim.
	Table, Row, Column  string
	Title, Implications string
	// Context says what a draft's statement is about. Code takes no figure from it.
	Context  string
	Evidence []Passage
}

func (s Statement) isCell() bool { return s.Table+s.Row+s.Column != "" }

// IsPictured reports whether the statement rests on a picture.
func (s Statement) IsPictured() bool { return slices.ContainsFunc(s.Evidence, Passage.IsPicture) }

func (s Statement) stated() figure.Statement {
	return figure.Statement{Text: s.Text, Table: s.Table, Row: s.Row, Column: s.Column}
}

// Passage is a quote or a picture that code cut from a source.
type Passage struct {
	// ID is the caller's name for it.
	ID            string
	Source        contracts.ShownSource
	Heading, Text string
	// Start orders the passages of one source.
	Page, Start int
	contracts.Setting
}

// Shown returns the passage as a model sees it. Rows of a table come under its caption, which has their scale and period.
func (p Passage) Shown(id string) contracts.ShownPassage {
	shown := contracts.ShownPassage{ID: id, Heading: p.Heading, Place: p.Place, Text: p.Text, OCR: p.OCR}
	if p.IsPicture() {
		shown.Place = strings.TrimSuffix(fmt.Sprintf("page %d of the file, %s", p.Page, p.Place), ", ")
	}
	if p.Table != nil && !strings.HasSuffix(p.Heading, p.Table.Caption) {
		shown.Heading = strings.TrimPrefix(p.Heading+" / "+p.Table.Caption, " / ")
	}
	return shown
}

// Rules are what code checks whatever a judge says.
type Rules struct {
	// Question is what the user asked. Its figures need no evidence.
	Question string
	Coverage contracts.Examined
}

// Objection is a statement's text, and why code rejects it.
type Objection struct{ Text, Problem string }

// Objection says why code rejects a statement, or is "".
func (r Rules) Objection(s Statement) string {
	held := r.figuresFor(s.Evidence)
	for _, p := range s.Evidence {
		if p.IsPicture() {
			held = slices.Concat(held, figure.In(p.Shown("").Place), figure.InPicture(s.stated(), s.Formula, p.Picture.Printed))
		}
	}
	var problems []string
	if !slices.ContainsFunc(s.Evidence, func(p Passage) bool { return text.OneLine(p.Text) == text.OneLine(s.Text) }) || s.isCell() {
		problems = append(problems, r.objectionToText(s, held))
	}
	problems = append(problems, unfounded("title", s.Title, held), unfounded("implications", s.Implications, held))
	return strings.Join(slices.DeleteFunc(problems, func(problem string) bool { return problem == "" }), "; ")
}

// Against returns a function that says what some words hold that they may not, or is "": a link, or a
// figure that the passages lack. It is for words that no judge sees, and part names them.
func (r Rules) Against(evidence []Passage) func(part, words string) string {
	held := sync.OnceValue(func() figure.Evidence { return r.figuresFor(evidence) })
	return func(part, words string) string {
		if len(figure.In(words)) == 0 {
			return unfounded(part, words, nil)
		}
		return unfounded(part, words, held())
	}
}

func (r Rules) objectionToText(s Statement, held figure.Evidence) string {
	if ledger.HasLink(s.Text) {
		return unfounded("text", s.Text, held)
	}
	stated := s.stated()
	figures := stated.Figures()
	if s.Kind == contracts.Calculation {
		// A sentence may work out several figures, each by a formula of its own.
		for formula := range strings.SplitSeq(s.Formula, ";") {
			others, err := held.Calculate(stated, formula)
			if err != nil {
				return err.Error()
			}
			figures = slices.DeleteFunc(figures, func(f figure.Figure) bool {
				return !slices.ContainsFunc(others, func(other figure.Figure) bool { return other.Start == f.Start && other.Text == f.Text })
			})
		}
	}
	missing := slices.DeleteFunc(held.Lacks(figures), func(f figure.Figure) bool { return r.canCount(f, s) })
	if len(missing) > 0 && s.IsPictured() {
		return lack("text", held, missing) + "; a value that is not printed in the picture needs a formula, or “about” if it is an estimate"
	}
	return lack("text", held, missing)
}

func unfounded(part, words string, held figure.Evidence) string {
	if ledger.HasLink(words) {
		return "there is a link or citation mark in the " + part
	}
	return lack(part, held, held.Lacks(figure.In(words)))
}

func lack(part string, held figure.Evidence, missing []figure.Figure) string {
	if len(missing) == 0 {
		return ""
	}
	explained := make([]string, len(missing))
	for i, f := range missing {
		explained[i] = held.Explain(f)
	}
	return fmt.Sprintf("the supporting passages lack a figure in the %s: %s", part, strings.Join(explained, ", "))
}

// figuresFor reads the passages, what is printed with them, and the question.
func (r Rules) figuresFor(evidence []Passage) (held figure.Evidence) {
	notes := slices.DeleteFunc(slices.Clone(evidence), func(p Passage) bool { return p.Table != nil || !figure.GivesScale(p.Text) })
	var names []string
	for _, p := range evidence {
		held = append(held, figure.Read(figure.Passage{Text: p.Text, Heading: p.Heading, Table: p.Table})...)
		// A document may give its scale once, far from its figures. The statement must then quote that note too.
		for _, note := range notes {
			switch {
			case note.Source.URL != p.Source.URL:
			case p.Table == nil:
				held = append(held, figure.Read(figure.Passage{Text: p.Text, Heading: note.Text})...)
			case !slices.ContainsFunc(strings.Split(p.Table.Caption, " · "), figure.GivesScale):
				held = append(held, figure.Read(figure.Passage{Table: &contracts.QuotedTable{Caption: note.Text + " · " + p.Table.Caption, Header: p.Table.Header, Rows: p.Table.Rows}})...)
			}
		}
		names = append(names, nameOf(p.Source.URL), p.Source.Title, p.Source.Status, p.Source.PublishedAt)
		// An item's number stands in the source, which that of a row or a slide does not.
		if i := strings.LastIndex(p.Place, "item "); i >= 0 {
			names = append(names, p.Place[i:])
		}
	}
	slices.Sort(names)
	return append(held, figure.ReadTexts(append(slices.Compact(names), r.Question)...)...)
}

// nameOf returns the words of a source's path.
func nameOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && ledger.IsWeb(address) {
		address = parsed.Path
	}
	return strings.ReplaceAll(strings.TrimSuffix(address, path.Ext(address)), "_", ", ")
}

// canCount reports a figure that is no source's, but a count that code can make too: of the
// things that the statement lists, of the documents or rows that it cites, or of those looked at.
func (r Rules) canCount(f figure.Figure, s Statement) bool {
	count, isCount := f.Count()
	if !isCount || count == 0 {
		return false
	}
	states := func(count int) bool {
		return slices.ContainsFunc(figure.In(s.Text), func(other figure.Figure) bool {
			n, ok := other.Count()
			return ok && n == count
		})
	}
	c := r.Coverage
	isCoverage := (count == c.Shown || count == c.Documents) && states(c.Shown) && states(c.Documents)
	return isCoverage || count == listed(s.Text[min(f.End, len(s.Text)):]) || countsItsEvidence(count, s)
}

func countsItsEvidence(count int, s Statement) bool {
	var sources, rows []string
	for _, p := range s.Evidence {
		sources = append(sources, p.Source.URL)
		for _, row := range cmp.Or(p.Table, new(contracts.QuotedTable)).Rows {
			rows = append(rows, p.Source.URL+text.JoinCells(row))
		}
	}
	distinct := func(items []string) int { return len(slices.Compact(slices.Sorted(slices.Values(items)))) }
	return count > 1 && (count == distinct(sources) || count == distinct(rows))
}

var listJoint = text.Pattern(`[,;] (?:and |or )?| (?:and|or) `)

// listed counts the items after the colon of "three ways: by post, by phone and in person".
func listed(rest string) int {
	i := strings.IndexAny(rest, ":(")
	if i < 0 {
		return 0
	}
	items, _, _ := strings.Cut(rest[i:], ")")
	return len(listJoint().Split(items, -1))
}
