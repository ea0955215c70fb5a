// Package draft brings the checker the statements of a text that someone wrote. It divides the
// text, reads its citations, and makes a verdict of what code and a judge found. It does no I/O.
package draft

import (
	"cmp"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
)

// divider walks a draft's blocks.
type divider struct {
	references
	cases   []Case
	outline text.Outline
	earlier earlier
	header  []string
	// isListed reports that the block is a reference, which is one statement however many stops it has.
	isListed bool
}

// earlier are the claims under the latest heading that tell what the next is about: the first, the
// last with a name or a year that opened a paragraph, the last with one anywhere, the one that introduces its list, and the last of all.
type earlier struct{ first, lead, naming, intro, last string }

// Divide returns every statement of a draft's evidence text, in order.
func Divide(draft string) []Case {
	blocks := slices.Collect(text.Blocks(draft))
	d := divider{references: referencesOf(blocks)}
	for _, b := range blocks {
		remark, _ := splitRemark(noteMark().ReplaceAllString(b.Text, ""))
		isEntry := slices.Contains(d.entries, b.Text) && dateOfWork().MatchString(b.Text)
		d.isListed = (isEntry || remark == "" && noteOfPages().MatchString(b.Text)) && !strings.ContainsAny(b.Text, "$€£")
		switch {
		case b.Kind == text.Code || b.Kind == text.Loose || text.IsPicture(b.Text):
			d.cases = append(d.cases, Case{Statement: contracts.Statement{Text: b.Text, Verdict: contracts.NotChecked, Opens: "code", Reason: "it is code or a picture"}})
		case b.Kind == text.Row:
			d.row(b)
		case b.Kind == text.Heading:
			masked, _ := d.cut(b.Text)
			d.outline.Enter(text.Block{Level: b.Level, Text: text.OneLine(masked)}, "")
			d.earlier = earlier{}
			d.prose(b.Text, "heading")
			d.earlier = earlier{}
		case b.Kind == text.Item:
			d.prose(b.Text, "item")
		default:
			d.earlier.intro = ""
			d.prose(b.Text, "paragraph")
		}
	}
	return d.cases
}

func (d *divider) row(b text.Block) {
	cells, opens := text.Cells(b.Text), "row"
	if b.OpensTable {
		d.header, opens = nil, "table"
	}
	// A citation anywhere in a row, as in a column of sources, holds for all its cells.
	masked, cited := d.cut(b.Text)
	claims, outside := text.Cells(masked), d.earlier
	for i, cell := range cells {
		first := len(d.cases)
		d.earlier.naming, d.earlier.last = text.JoinCells(claims), outside.last
		d.prose(cell, opens)
		for n := range d.cases[first:] {
			c := &d.cases[first+n]
			if c.Column = append(d.header, make([]string, len(cells))...)[i]; i > 0 && !b.Header {
				c.Row = claims[0]
			}
			if c.Cell = strings.Trim(c.Row+", "+c.Column, ", "); c.Cites == nil && c.Claim != "" {
				c.Cites = within(cited, 0, len(b.Text))
			}
		}
		d.earlier, opens = outside, "cell"
	}
	if b.Header {
		d.header = claims
	}
}

var (
	nameOrYear = text.Pattern(`[\pL\d&-]*(?:\p{Lu}|(?:19|20)\d\d\b)[\pL\d&-]*`)
	// naming matches a sentence that brings a name or a year of its own, and leaning one that means nothing without the last.
	naming    = text.Pattern(`^\S+['’]s | \p{Lu}|(?:19|20)\d\d\b`)
	leaning   = text.Pattern(`(?i)^(?:it|they|this|these|that|those|both)\b`)
	looseStop = text.Pattern(` ([.,;:!?])`)
	// noteOfPages matches a short footnote that ends by saying where to look, and bareNote one that does no more, as "[1] Ibid., p. 3.".
	noteOfPages = text.Pattern(`^` + mark + `.{0,120}` + pages + morePages + `\.?$`)
	bareNote    = text.Pattern(`^` + mark + `[^.,;:]*\.?` + pages + morePages + `\.?$`)
	// dateOfWork matches a year that punctuation sets off, alone or with names and a day, as in a reference and not in a sentence.
	dateOfWork = text.Pattern(`[(,.;:] ?(?:(?:\p{Lu}\pL*|\d\d?) )*` + dated)
)

// prose adds a statement for each sentence of s. A citation that follows a full stop belongs to the sentence before it.
func (d *divider) prose(s, opens string) {
	masked, cited := d.cut(s)
	if d.isListed && bareNote().MatchString(s) {
		masked = strings.Repeat(" ", len(s))
	}
	starts, quoted, followsWords := []int{0}, quotation().FindAllStringIndex(masked, -1), false
	for _, span := range text.Sentences(masked) {
		// A match starts with the character before its quotation mark.
		isQuoted := slices.ContainsFunc(quoted, func(at []int) bool { return at[0]+1 < span.Start && span.Start < at[1] })
		hasWords := len(text.Terms(span.In(masked))) > 0
		if followsWords && hasWords && !d.isListed && !isQuoted {
			starts = append(starts, span.Start)
		}
		followsWords = followsWords || hasWords
	}
	for i, start := range starts {
		end := append(starts, len(s))[i+1]
		c := Case{Statement: contracts.Statement{Text: withoutLinks(s[start:end]), Opens: opens}, Cites: within(cited, start, end), IsListed: d.isListed}
		if c.Text == "" && c.Cites != nil {
			c.Text = c.Cites[0].Name // a link on a picture
		}
		if c.Claim = looseStop().ReplaceAllString(text.OneLine(masked[start:end]), "$1"); len(text.Terms(c.Claim)) == 0 {
			c.Claim, c.Heard.Verdict = "", contracts.NoClaim
		}
		headings, e := strings.Join(d.outline.Headings(), " > "), &d.earlier
		before := slices.Compact(slices.DeleteFunc([]string{e.first, e.lead, e.naming, e.intro, e.last}, func(s string) bool { return s == "" }))
		c.Context = strings.Trim(headings+": "+strings.Join(before, " … "), ": ")
		c.Subject = headings + " " + namesIn(e.first+" "+e.lead+" "+e.naming)
		if c.Nearest = cmp.Or(namesIn(e.naming), headings); leaning().MatchString(c.Claim) {
			c.Subject += " " + e.last
		}
		if strings.HasSuffix(c.Claim, ":") {
			e.intro = c.Claim
		}
		if e.first, e.last = cmp.Or(e.first, c.Claim), cmp.Or(c.Claim, e.last); naming().MatchString(c.Claim) {
			if e.naming, c.Nearest = c.Claim, ""; opens == "paragraph" {
				e.lead = c.Claim
			}
		}
		d.cases, opens = append(d.cases, c), ""
	}
}

func namesIn(s string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(nameOrYear().FindAllString(s, -1), text.IsStopWord)))), " ")
}

func within(cited map[int][]Citation, start, end int) (own []Citation) {
	for at := start; at < end; at++ {
		own = append(own, cited[at]...)
	}
	return slices.Compact(own)
}

func withoutLinks(s string) string { return text.OneLine(linkMark().ReplaceAllString(s, "")) }

// IsCopy reports whether a document is the draft, or another version of it: two thirds of the sentences of each are in the other.
func IsCopy(draft, document string) bool {
	return isMostlyIn(draft, document) && isMostlyIn(document, draft)
}

func isMostlyIn(part, whole string) bool {
	words := func(s string) string {
		return strings.Join(text.Terms(noteMark().ReplaceAllString(withoutLinks(s), "")), " ")
	}
	whole, shared, all := " "+words(whole)+" ", 0, 0
	for b := range text.Blocks(part) {
		for _, span := range text.Sentences(b.Text) {
			if sentence := words(span.In(b.Text)); sentence != "" && b.Kind != text.Heading && b.Kind != text.Label && !strings.HasPrefix(b.Place, "comment") {
				if all++; strings.Contains(whole, " "+sentence+" ") {
					shared++
				}
			}
		}
	}
	return shared > 0 && 3*shared >= 2*all
}
