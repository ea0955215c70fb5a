package okfreport

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/render/internal/model"
)

// A checked text is written a sentence to a line, each followed by its basis:
//
//	Ponds grew by a third. *([Weir 2024, p. 3][S01-F01][][S01-F02]; formula: 4 / 3 - 1)*
//
// Each finding is a link, whose text cites the sources that no link before it has.
// Escaping keeps these marks out of the sentences themselves.
const (
	basisOpen, basisClose = " *(", ")*"
	formulaLead           = "formula: "
	doubtLead             = "source status: "
	judgementLead         = "*Writer’s view:* "
	disagreementLead      = "**Sources disagree:** "
	tableLead             = "**Table:** "
	// codeIndent keeps a line of code from being empty or a heading, to a reader that knows no fences.
	codeIndent = "   "
	bracketed  = `\[((?:\\.|[^\\\]])*)\]`
)

// placed is a finding with the page and anchor that a link to it needs.
type placed struct {
	*contracts.Finding
	page, anchor string
}

// account writes a text on the page of that name or, if there is none, the unchecked prose.
func (e *encoder) account(p *page, name string, t contracts.Text, prose string) {
	if t.IsEmpty() {
		p.prose(prose)
		return
	}
	for n, paragraph := range t.Paragraphs {
		// A paragraph is escaped whole, since an asterisk in one sentence could pair with one in the next.
		texts := mapped(paragraph.Sentences, func(s contracts.Sentence) string { return strings.ReplaceAll(s.Text, "\n", " ") })
		lines := strings.Split(markdown.Escape(strings.Join(texts, "\n")), "\n")
		for i, s := range paragraph.Sentences {
			lines[i] = e.sentence(s, lines[i])
			if paragraph.Is(i-1, contracts.Judgement) {
				lines[i] = strings.TrimPrefix(lines[i], judgementLead)
			}
		}
		p.block(t.StepMark(n) + strings.Join(lines, "\n"))
	}
	line := func(s contracts.Sentence) string { return e.sentence(s, markdown.EscapeLine(s.Text)) }
	for _, table := range t.Tables {
		if table.Title != "" {
			p.block(tableLead + markdown.EscapeLine(table.Title))
		}
		p.block(pipeTable(escapeCells(table.Columns), mapped(table.Rows, func(row contracts.Row) []string { return mapped(row.Cells, line) })))
	}
	for _, s := range t.Disagreements {
		p.block(disagreementLead + line(s))
		p.block(e.sides(s))
	}
	p.block(e.definitions(name, t))
}

func (e *encoder) sentence(s contracts.Sentence, escaped string) string {
	switch {
	case escaped == "":
		escaped = emptyCell(s.Kind)
	case s.Kind == contracts.Judgement:
		escaped = judgementLead + "_" + escaped + "_"
	case s.Kind == contracts.Code:
		fence := "```"
		for strings.Contains(s.Text, fence) {
			fence += "`"
		}
		escaped = codeIndent + strings.ReplaceAll(fence+"\n"+s.Text+"\n"+fence, "\n", "\n"+codeIndent) + "\n"
	}
	var basis, doubts []string
	labels := make([][]string, len(s.Findings))
	for _, cited := range e.names.Cite(contracts.EnglishPage, mapped(s.Findings, func(id string) contracts.Finding { return *cmp.Or(e.findings[id].Finding, new(contracts.Finding)) })...) {
		labels[cited.Findings[0]] = append(labels[cited.Findings[0]], cited.Label)
	}
	for i, id := range s.Findings {
		if basis == nil || labels[i] != nil {
			basis = append(basis, "")
		}
		basis[len(basis)-1] += findingLabel(strings.Join(labels[i], "; ")) + findingLabel(id)
	}
	if s.Formula != "" {
		basis = append(basis, formulaLead+escapeAlso(markdown.EscapeLine(s.Formula), ";"))
	}
	for _, id := range s.Findings {
		for _, doubt := range e.doubts(e.findings[id].Finding) {
			if !slices.Contains(doubts, doubt) {
				doubts = append(doubts, doubt)
			}
		}
	}
	if len(doubts) > 0 {
		basis = append(basis, doubtLead+escapeAlso(strings.Join(doubts, ", "), ";"))
	}
	if len(basis) == 0 {
		return escaped
	}
	return escaped + basisOpen + strings.Join(basis, "; ") + basisClose
}

// emptyCell stands in a cell that has no text.
func emptyCell(kind contracts.SentenceKind) string {
	return "*" + contracts.Sentence{Kind: kind}.Missing() + "*"
}

func findingLabel(id string) string { return "[" + escapeAlso(markdown.EscapeLabel(id), ";|^") + "]" }

// doubts names, in Markdown, each source of a finding that is outdated, a draft or a preprint.
func (e *encoder) doubts(f *contracts.Finding) (doubts []string) {
	for _, source := range e.sourcesOf(f) {
		if doubt := model.Doubt(source, preprint); doubt != "" {
			doubts = append(doubts, markdown.EscapeLine(e.names[source.ID]+" is “"+doubt+"”"))
		}
	}
	return doubts
}

func (e *encoder) sourcesOf(f *contracts.Finding) (sources []*contracts.Source) {
	if f == nil {
		return nil
	}
	for _, id := range f.SourceIDs() {
		if source := e.sources[id]; source != nil {
			sources = append(sources, source)
		}
	}
	return sources
}

// sides sets the findings of a disagreement next to each other.
func (e *encoder) sides(disagreement contracts.Sentence) string {
	var header, claims, sources []string
	for _, id := range disagreement.Findings {
		if f := e.findings[id].Finding; f != nil {
			header, claims = append(header, findingLabel(id)), append(claims, model.Words(f.Claim, e.PlainText))
			sources = append(sources, strings.Join(mapped(e.sourcesOf(f), sourceLabel), "; "))
		}
	}
	if header == nil {
		return ""
	}
	return pipeTable(header, [][]string{escapeCells(claims), escapeCells(sources)})
}

// definitions make each finding's id a link from the page of that name.
func (e *encoder) definitions(name string, t contracts.Text) string {
	var lines []string
	for s := range t.Sentences() {
		for _, id := range s.Findings {
			f, found := e.findings[id]
			target := f.page
			switch {
			case !found:
				continue
			case f.page == name:
				target = ""
			case name != RootPage:
				target = "../" + f.page
			}
			lines = append(lines, findingLabel(id)+": "+markdown.EscapeTarget(target+"#"+f.anchor))
		}
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n")
}

// sentenceIDs lists each sentence's id and kind in order, for the frontmatter.
// A reader has no use for them in the text.
func sentenceIDs(t contracts.Text) string {
	var ids []string
	for s := range t.Sentences() {
		ids = append(ids, url.QueryEscape(s.ID)+"/"+url.QueryEscape(string(s.Kind)))
	}
	return strings.Join(ids, " ")
}

// account undoes [encoder.account]. On a page that a person has edited, nobody can
// say which findings a sentence rests on, so the whole is prose in Markdown.
func (r *reader) account(body string) (t contracts.Text, prose string) {
	if r.front.SentenceIDs == "" {
		return t, r.prose(body)
	}
	if !r.isAsWritten() {
		return t, strings.TrimSpace(body)
	}
	title := ""
	for block := range strings.SplitSeq(strings.TrimSpace(body), "\n\n") {
		header, rows, isTable := readPipeTable(block)
		switch fence, rest, _ := strings.Cut(strings.TrimPrefix(block, codeIndent), "\n"+codeIndent); {
		case strings.HasPrefix(fence, "```"):
			code, basis, _ := strings.Cut(rest, "\n"+codeIndent+fence)
			s := readSentence(basis)
			s.Text = strings.ReplaceAll(code, "\n"+codeIndent, "\n")
			t.Paragraphs = append(t.Paragraphs, contracts.Paragraph{Sentences: []contracts.Sentence{s}})
		case strings.HasPrefix(block, disagreementLead):
			t.Disagreements = append(t.Disagreements, readSentence(block[len(disagreementLead):]))
		case t.Disagreements != nil, strings.HasPrefix(block, "["):
			// The sides and the definitions follow from the findings.
		case strings.HasPrefix(block, tableLead):
			title = unescapeLine(block[len(tableLead):])
		case isTable:
			t.Tables, title = append(t.Tables, contracts.Table{
				Title: title, Columns: unescapeCells(header),
				Rows: mapped(rows, func(cells []string) contracts.Row { return contracts.Row{Cells: mapped(cells, readSentence)} }),
			}), ""
		default:
			t.Paragraphs = append(t.Paragraphs, contracts.Paragraph{Sentences: mapped(strings.Split(stepMark().ReplaceAllString(block, ""), "\n"), readSentence)})
		}
	}
	ids := strings.Fields(r.front.SentenceIDs)
	for s := range t.Sentences() {
		if len(ids) > 0 {
			id, kind, _ := strings.Cut(ids[0], "/")
			s.ID, _ = url.QueryUnescape(id) // we wrote both, and the page matches its hash
			kind, _ = url.QueryUnescape(kind)
			s.Kind, ids = contracts.SentenceKind(kind), ids[1:]
		}
	}
	t.Checked = r.stamp("text_checked", r.front.TextChecked)
	return t, t.Prose()
}

var (
	stepMark = text.Pattern(`^\d+\. `)
	// findingLink has a finding's id in its last brackets. Earlier releases wrote no text before those.
	findingLink = text.Pattern(`(?:` + bracketed + `)?` + bracketed)
)

func readSentence(line string) (s contracts.Sentence) {
	said, basis, _ := strings.Cut(strings.TrimPrefix(line, judgementLead), basisOpen)
	if view, isSlanted := strings.CutPrefix(said, "_"); isSlanted {
		said = strings.TrimSuffix(view, "_")
	}
	if !slices.Contains([]string{emptyCell(""), emptyCell(contracts.Failed), emptyCell(contracts.NotExamined)}, said) {
		s.Text = unescapeLine(said)
	}
	for _, part := range splitUnescaped(strings.TrimSuffix(basis, basisClose), ';') {
		part = strings.TrimSpace(part)
		if formula, found := strings.CutPrefix(part, formulaLead); found {
			s.Formula = unescapeLine(formula)
		} else if strings.HasPrefix(part, "[") {
			for _, link := range findingLink().FindAllStringSubmatch(part, -1) {
				s.Findings = append(s.Findings, unescapeLine(link[2]))
			}
		}
	}
	return s
}
