package okfreport

import (
	"strings"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/render/internal/model"
)

func (r *reader) findings(text string) []contracts.Finding {
	blocks := splitBlocks(text, 2)
	r.note("", blocks[0].text)
	var findings []contracts.Finding
	for _, b := range blocks[1:] {
		findings = append(findings, r.finding(unescapeLine(b.heading), b.text))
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
			lead = strings.TrimSpace(withoutLines(b.text, doubtPrefix))
		case !b.known:
			r.note(title+": "+unescapeLine(b.heading), b.text)
		case b.heading == headEvidence || b.heading == headClaim:
			claim += b.text
		case b.heading == headQuotes:
			var rest string
			f.Quotes, rest = r.readQuotes(b.text, "")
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
		f.ID = unescapeLine(f.ID)
	}
	r.claim(&f, strings.TrimSpace(lead+"\n"+claim))
	return f
}

func (r *reader) claim(f *contracts.Finding, text string) {
	marks := footnoteMarks(f.Citations)
	if r.plain {
		var quotes []contracts.Quote
		quotes, text = r.readQuotes(text, marks)
		f.Quotes = append(quotes, f.Quotes...)
		text = strings.TrimSpace(text)
		name, claim, isComment := readComment(text)
		if len(quotes) > 0 && (text == "" || isComment && name == "claim" && !strings.Contains(text, "\n")) {
			if f.Claim = claim; claim == "" || !r.isAsWritten() {
				f.Claim = model.QuotedText(quotes)
			}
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
