package okfreport

import (
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/markdown"
)

func (r *reader) findings(text string) []contracts.Finding {
	blocks := splitBlocks(text, 2)
	r.note("", blocks[0].text)
	var findings []contracts.Finding
	for _, b := range blocks[1:] {
		findings = append(findings, r.finding(markdown.UndoEscape(b.heading, true), b.text))
	}
	return findings
}

func (r *reader) finding(title, text string) contracts.Finding {
	f := contracts.Finding{Title: title}
	var lead, claim string
	aside := func(text string) {
		if strings.TrimSpace(text) != "" {
			r.note(title, text)
		}
	}
	for i, b := range splitBlocks(text, 3, headEvidence, headClaim, headQuotes, headReason, headImplications, headCitations) {
		switch {
		case i == 0:
			lead = strings.TrimSpace(b.text)
		case !b.known:
			r.note(title+": "+markdown.UndoEscape(b.heading, true), b.text)
		case b.heading == headEvidence || b.heading == headClaim:
			claim += b.text
		case b.heading == headQuotes:
			var rest string
			f.Quotes, rest = readQuotes(b.text, "")
			aside(rest)
		case b.heading == headReason:
			f.Reason = markdown.UndoEscape(strings.TrimSpace(b.text), false)
		case b.heading == headImplications:
			f.Implications = r.prose(b.text)
		case b.heading == headCitations:
			var rest string
			f.Citations, rest = readCitations(b.text)
			aside(rest)
		}
	}
	if rest, found := strings.CutPrefix(lead, findingPrefix); found && r.state != foreign {
		f.ID, lead, _ = strings.Cut(rest, "\n")
		f.ID = markdown.UndoEscape(f.ID, true)
	}
	r.claim(&f, strings.TrimSpace(lead+"\n"+claim))
	return f
}

func (r *reader) claim(f *contracts.Finding, text string) {
	marks := footnoteMarks(f.Citations)
	if r.plain {
		var quotes []contracts.Quote
		quotes, text = readQuotes(text, marks)
		f.Quotes = append(quotes, f.Quotes...)
		if text = strings.TrimSpace(text); text == "" && len(quotes) > 0 {
			f.Claim = quotes[0].Text
			return
		}
	}
	if r.state != foreign {
		text = cutMarks(text, marks)
	}
	f.Claim = r.prose(text)
}

// cutMarks removes footnote marks, which an edit may have left short of the end.
func cutMarks(text, marks string) string {
	if at := strings.LastIndex(text, marks); at >= 0 {
		return text[:at] + text[at+len(marks):]
	}
	return text
}

func readCitations(text string) (ids []string, stray string) {
	for line := range strings.Lines(text) {
		if id, rest, ok := cutLink(strings.TrimLeft(line, "*-+ \t")); ok {
			ids, line = append(ids, id), strings.TrimSpace(rest)
		}
		stray += line
	}
	return ids, stray
}

// readQuotes takes from text each block quotation that is followed by the line
// that says where it is from.
func readQuotes(text, marks string) (quotes []contracts.Quote, rest string) {
	var others, pending, quoted strings.Builder
	closed := false // a blank line has ended the quotation
	for line := range strings.Lines(text) {
		inner, isQuoted := strings.CutPrefix(line, ">")
		if q, ok := readAttribution(line); ok && pending.Len() > 0 {
			q.Text = markdown.UndoEscape(cutMarks(strings.TrimSpace(quoted.String()), marks), false)
			quotes = append(quotes, q)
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

func readAttribution(line string) (q contracts.Quote, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(line), "— ")
	if !ok {
		return q, false
	}
	if q.SourceID, rest, ok = cutLink(rest); !ok {
		return q, false
	}
	rest, heading, _ := strings.Cut(rest, ", under “")
	q.Heading = markdown.UndoEscape(strings.TrimSuffix(heading, "”"), true)
	if rest == "" {
		return q, true
	}
	var err error
	q.Page, err = strconv.Atoi(strings.TrimPrefix(rest, ", page "))
	return q, err == nil
}
