package pdf

import (
	"slices"
	"strconv"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// A file's properties often tell of its making and not of the document, so the labels that the first page shows come first.

var (
	// fieldName matches a box to tick or what a form prints under a field, and salutation what opens a letter.
	fieldName  = text.Pattern(`(?m)[☐☑☒]|^\(\p{Lu}[^\n]*\p{Ll}\)$`)
	salutation = text.Pattern(`(?m)^(?:Dear .{1,60}|.{0,15}Gentlemen)[:,]$`)
	// plainWords matches a title that a person may have typed, unlike "Q1 23_Release".
	plainWords = text.Pattern(`^[\pL\pM,:'’?&-]+(?: [\pL\pM,:'’?&-]+)+$`)
	// filingMark matches a line that says how a document was filed: it has a file's name, or is such as "Exhibit (d)(3)".
	filingMark = text.Pattern(`(?i)\S\.(?:html?|txt|pdf|docx?|indd)\b|^(?:exhibit|ex|attachment|schedule|annex|appendix)[ -]\S+$`)
)

// findLabels gives c the authors and date that the first page states, and makes the top heading of its title.
func findLabels(c *content.Content, declared properties, blocks []*block, body bodyType, pages [][]*frame) []*block {
	var lines []string
	var first []*block // the page's running text
	start := slices.IndexFunc(blocks, func(b *block) bool {
		return b.kind != margin && (len(b.lines) != 1 || !filingMark().MatchString(b.first())) // which may have a page to itself
	})
	for _, b := range blocks {
		if start < 0 || b.page > blocks[start].page {
			break
		}
		if lines = append(lines, b.printedLines()...); (b.kind == prose || b.kind == heading) && !b.floats {
			first = append(first, b)
		}
	}
	page := strings.Join(lines, "\n")
	c.Declare("author", declared.authors)
	letters := bare(page)
	if slices.ContainsFunc(strings.Fields(strings.Join(c.Authors, " ")), func(name string) bool { return !strings.Contains(letters, bare(name)) }) {
		c.Authors = nil
	}
	c.LabelsByLayout, c.PublishedAt = true, dateOf(first, page)
	if len(fieldName().FindAllString(page, 2)) == 2 {
		return blocks // a form's headings are the same for all who fill it in
	}
	title, parts := []string{declared.title}, spelledBy(declared.title, first)
	if parts == nil || filingMark().MatchString(declared.title) {
		// What is large at the foot of a cover is its publisher's name.
		upper := slices.DeleteFunc(first, func(b *block) bool {
			bounds := pages[b.page-1][0].bounds
			return b.y0 > bounds.y0+0.8*bounds.height()
		})
		title, parts = nil, printedTitle(upper, page, body)
		for _, b := range parts {
			title = append(title, b.lines...)
		}
	}
	if parts == nil {
		if plainWords().MatchString(declared.title) {
			c.Declare("title", declared.title)
		}
		return blocks
	}
	parts[0].kind, parts[0].level, parts[0].lines = heading, 1, title
	return slices.DeleteFunc(blocks, func(b *block) bool { return slices.Contains(parts[1:], b) })
}

func (b *block) printedLines() []string {
	lines := slices.Clone(b.lines)
	if b.table != nil {
		for _, r := range b.table.rows {
			for _, c := range r.cells {
				lines = append(lines, c.lines...)
			}
		}
	}
	return lines
}

// spelledBy returns the blocks that spell a title, if any do.
func spelledBy(title string, blocks []*block) []*block {
	for start := range blocks {
		rest, found := bare(title), bare(title) != ""
		for end := start; found && end < len(blocks); end++ {
			if rest, found = strings.CutPrefix(rest, bare(strings.Join(blocks[end].lines, ""))); rest == "" {
				return blocks[start : end+1]
			}
		}
	}
	return nil
}

// printedTitle is the lines by which the text calls itself ("This Lease"), or else the largest, or a heading that opens the page.
// A letter has none, since its largest lines are the letterhead.
func printedTitle(blocks []*block, page string, body bodyType) []*block {
	letters := bare(page)
	var largest *block
	for i, b := range blocks {
		s := strings.Join(b.lines, " ")
		words := text.CountWords(s)
		if words < 2 || words > 40 || filingMark().MatchString(s) {
			continue
		}
		end := i
		for name := "this"; end < len(blocks) && blocks[end].face() == b.face(); end++ {
			if name += bare(strings.Join(blocks[end].lines, "")); !strings.Contains(letters, name) {
				break
			}
		}
		if end > i && (b.standsOut(body) || s == strings.ToUpper(s)) && readsAsHeading(s) {
			return blocks[i:end]
		}
		if largest == nil || b.size > largest.size+0.5 {
			largest = b
		}
	}
	if largest == nil || salutation().MatchString(page) {
		return nil
	}
	s := strings.Join(largest.lines, " ")
	isClear := largest.size > 1.25*body.size || largest == blocks[0] && largest.standsOut(body) && readsAsHeading(s)
	if !isClear || sectionNumber().MatchString(s) || fullDate().FindString(s) == s || strings.HasSuffix(s, ".") {
		return nil
	}
	return []*block{largest}
}

// checkPageLabels keeps the labels that differ from their pages' positions, unless most pages print some other number or none.
func checkPageLabels(pages [][]*frame) {
	prints := func(frames []*frame) bool {
		return slices.ContainsFunc(frames, func(f *frame) bool { return slices.Contains(strings.Fields(strings.Join(f.margin, " ")), f.label) })
	}
	areRight := count(pages, prints)*2 >= len(pages)
	for _, frames := range pages {
		if p := frames[0].page; !areRight || p.label == strconv.Itoa(p.number) || strings.ContainsAny(p.label, " ,") {
			p.label = ""
		}
	}
}

const month = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*`

var (
	fullDate = text.Pattern(`(?i)\b(?:(` + month + `)\.? (\d\d?)(?:st|nd|rd|th)? ?,? (\d{4})|(\d\d?)(?:st|nd|rd|th)? (?:day )?(?:of )?(` + month + `)\.?,? (\d{4})|\d{4}-\d\d-\d\d)\b`)
	// published is the label of a paper's date, which comes after those on which it was received and accepted.
	published = text.Pattern(`(?i)\bpublished(?: online:?|:) (.{8,25})`)
	aside     = text.Pattern(` ?\([^()]*\)`)
	// These match all the words before a date: its label, a contract's name for itself, and the place of a news item.
	dateLabel = text.Pattern(`(?i)^(?:(?:effective |issue )?date(?: of report)?|dated(?: as of)?):? $`)
	ownName   = text.Pattern(`(?:\b(?:This|THIS)(?: (?:\p{Lu}[\pL’',-]*|and|&))*(?: agreement)?|^\p{Lu}[\p{Lu} ,&-]+),? ` +
		`(?:(?:is|hereby) )*(?:made|dated|entered into|effective)(?:,? (?:and|is|made|dated|entered|into|effective|as|of|on|this|the))* $`)
	dateline = text.Pattern(`^\p{Lu}{3}[\pL .,]{0,40}[,–—-] $`)
	// ofAnother matches a word by which a name goes on to another document, and ofPeriod one that makes a date a period's end.
	ofAnother = text.Pattern(`(?i)\b(?:to|under|amends?)\b`)
	ofPeriod  = text.Pattern(`(?i)\bend(?:ed|ing)\b`)
)

// dateOf returns the date that a page labels as published, or else its first date, if the words before that make it the document's own.
func dateOf(blocks []*block, page string) string {
	if all := published().FindAllStringSubmatch(page, -1); all != nil {
		return isoDate(all[len(all)-1][1])
	}
	isHead, above := true, "" // above all prose, where a date alone on its line dates a letter
	for _, b := range blocks {
		s := strings.Map(withoutScripts, strings.Join(b.lines, " "))
		at := fullDate().FindStringIndex(s)
		if at == nil || filingMark().MatchString(s) && len(b.lines) == 1 {
			isHead, above = isHead && !ofPeriod().MatchString(s) && (len(b.lines) == 1 || !b.full && text.CountWords(s) < 25), s
			continue
		}
		date, before, after := s[at[0]:at[1]], aside().ReplaceAllString(s[:at[0]], ""), strings.TrimSpace(s[at[1]:])
		isLedInto := strings.HasSuffix(above, ":") || continues(above[strings.LastIndexByte(above, ' ')+1:]) && !strings.ContainsAny(above, ".@")
		name := ownName().FindString(before)
		if isHead && !isLedInto && slices.Contains(b.lines, date) && !ofPeriod().MatchString(before) || dateLabel().MatchString(before) ||
			name != "" && !ofAnother().MatchString(name) || dateline().MatchString(before) && strings.IndexAny(after, "-–—(/") == 0 {
			return isoDate(date)
		}
		break
	}
	return ""
}

func withoutScripts(r rune) rune {
	if strings.ContainsRune(scripts, r) {
		return -1
	}
	return r
}

func isoDate(s string) string {
	m := fullDate().FindStringSubmatch(s)
	if m == nil || m[3]+m[6] == "" {
		return content.Date(s)
	}
	name := m[1] + m[5]
	return content.Date(m[2] + m[4] + " " + strings.ToUpper(name[:1]) + strings.ToLower(name[1:3]) + " " + m[3] + m[6])
}
