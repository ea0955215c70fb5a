package okfreport

import (
	"slices"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/render/internal/model"
)

// The parts of the line that says where a quote is from, in their order.
const (
	fromLead    = "— "
	pageLead    = ", page "
	ocrMark     = ", read by OCR"
	pictureMark = ", " + contracts.FromPicture
	placeLead   = ", at "
	headingLead = ", under “"
)

// quote writes a block quotation, then a line that says where it is from, and
// then as comments the sentences around it.
func (p *page) quote(q contracts.Quote, name, marks string) {
	quoted, exact := markdown.Escape(q.Text)+marks, ""
	if t := q.Table; t != nil {
		header := make([]string, len(t.Rows[0]))
		copy(header, t.Header)
		quoted = strings.TrimSpace(markdown.EscapeLine(t.Caption) + "\n\n" + pipeTable(escapeCells(header), mapped(t.Rows, escapeCells)) + "\n\n" + marks)
		if q.Text != rowsText(t) {
			exact = q.Text
		}
	}
	lines := strings.Split(quoted, "\n")
	for i, line := range lines {
		if lines[i] = "> " + line; line == "" {
			lines[i] = ">"
		}
	}
	p.block(strings.Join(lines, "\n"))
	from := fromLead + markdown.EscapeLabel(name) + " " + sourceLink(q.SourceID)
	if q.Page > 0 {
		from += pageLead + strconv.Itoa(q.Page)
	}
	if q.OCR {
		from += ocrMark
	}
	if q.IsPicture() {
		from += pictureMark
	}
	if q.Place != "" {
		// The place must not seem to go on with a heading.
		from += placeLead + strings.ReplaceAll(markdown.EscapeLine(q.Place), ", under", `\, under`)
	}
	if q.Heading != "" {
		from += ", under " + markdown.EscapeLine("“"+q.Heading+"”")
	}
	p.block(from + comment("text", exact) + comment("before", q.Before) + comment("after", q.After) + comment("picture", q.Picture.String()) + comment("code", map[bool]string{true: "true"}[q.Code]))
}

// rowsText is the text of a quoted table, unless a comment gives another.
func rowsText(t *contracts.QuotedTable) string {
	lines := mapped(t.Rows, text.JoinCells)
	if strings.Join(t.Header, "") != "" {
		lines = slices.Insert(lines, 0, text.JoinCells(t.Header))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// readQuotes takes from text each block quotation that is followed by the line
// that says where it is from.
func (r *reader) readQuotes(text, marks string) (quotes []contracts.Quote, rest string) {
	var others, pending, quoted strings.Builder
	closed := false     // a blank line has ended the quotation
	attributed := false // only comments have followed the line that says where it is from
	for line := range strings.Lines(text) {
		if attributed = attributed && r.readSetting(&quotes[len(quotes)-1], line); attributed {
			continue
		}
		inner, isQuoted := strings.CutPrefix(line, ">")
		if q, ok := readAttribution(line); ok && pending.Len() > 0 {
			readQuoted(&q, strings.TrimSpace(cutMarks(quoted.String(), marks)))
			quotes, attributed = append(quotes, q), true
			pending.Reset()
			quoted.Reset()
			continue
		}
		blank := strings.TrimSpace(line) == ""
		if !blank && (closed || !isQuoted) {
			others.WriteString(pending.String())
			pending.Reset()
			quoted.Reset()
		}
		if closed = blank; isQuoted || blank && pending.Len() > 0 {
			pending.WriteString(line)
			quoted.WriteString(strings.TrimPrefix(inner, " "))
		} else {
			others.WriteString(line)
		}
	}
	return quotes, others.String() + pending.String()
}

func readQuoted(q *contracts.Quote, quoted string) {
	caption, table, found := strings.Cut(quoted, "\n\n")
	if !found {
		caption, table = "", quoted
	}
	if header, rows, ok := readPipeTable(table); ok && !strings.HasPrefix(caption, "|") {
		q.Table = &contracts.QuotedTable{Caption: unescapeLine(caption), Header: unescapeCells(header), Rows: mapped(rows, unescapeCells)}
		q.Text = rowsText(q.Table)
		return
	}
	q.Text = markdown.UndoEscape(quoted, false)
}

// readSetting reports whether line is one of the comments that follow a quote.
func (r *reader) readSetting(q *contracts.Quote, line string) bool {
	switch name, value, ok := readComment(line); {
	case ok && name == "before":
		q.Before = value
	case ok && name == "after":
		q.After = value
	case ok && name == "picture":
		q.Picture = contracts.ParsePicture(value)
	case ok && name == "code":
		q.Code = value == "true"
	case ok && name == "text":
		// An audit must see a cell that a person changed.
		if q.Table != nil && (r.isAsWritten() || sameCells(value, rowsText(q.Table))) {
			q.Text = value
		}
	default:
		return false
	}
	return true
}

func sameCells(a, b string) bool {
	return model.SameWords(strings.ReplaceAll(a, "|", ""), strings.ReplaceAll(b, "|", ""))
}

func readAttribution(line string) (q contracts.Quote, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(line), fromLead)
	if !ok {
		return q, false
	}
	if q.SourceID, rest, ok = cutLink(rest[len(splitUnescaped(rest, '[')[0]):]); !ok {
		return q, false
	}
	parts := splitUnescaped(rest, ',')
	for i := 1; i < len(parts); i++ {
		if heading, found := strings.CutPrefix(","+strings.Join(parts[i:], ","), headingLead); found {
			rest, q.Heading = strings.Join(parts[:i], ","), unescapeLine(strings.TrimSuffix(heading, "”"))
			break
		}
	}
	rest, place, _ := strings.Cut(rest, placeLead)
	q.Place = unescapeLine(place)
	if rest, q.OCR = strings.CutSuffix(strings.TrimSuffix(rest, pictureMark), ocrMark); rest == "" {
		return q, true
	}
	var err error
	q.Page, err = strconv.Atoi(strings.TrimPrefix(rest, pageLead))
	return q, err == nil
}
