package pdf

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// spelling is the words that a document prints whole, by which a hyphen at a line's end is judged.
type spelling map[string]bool

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' }

func spellingOf(blocks []*block) spelling {
	known := spelling{}
	add := func(lines []string) {
		for i, line := range lines {
			isRest := i > 0 && strings.HasSuffix(lines[i-1], "-")
			for word := range strings.FieldsFuncSeq(strings.ToLower(line), func(r rune) bool { return !isWordPart(r) }) {
				if !isRest {
					known[word] = true
				}
				isRest = false
			}
		}
	}
	for _, b := range blocks {
		if add(b.lines); b.table != nil {
			for _, r := range b.table.rows {
				for _, c := range r.cells {
					add(c.lines)
				}
			}
		}
	}
	return known
}

var compoundStart = text.Pattern(`^(?:non|self|well|half|cross|ill|quasi|anti|semi|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)$`)

// keepsHyphen tells n-hexane from govern-ment.
func (known spelling) keepsHyphen(before, after string) bool {
	first, _ := utf8.DecodeRuneInString(after)
	left := before[len(strings.TrimRightFunc(before, isWordPart)):]
	right := strings.ToLower(after[:len(after)-len(strings.TrimLeftFunc(after, isWordPart))])
	isCapitals := left == strings.ToUpper(left)
	switch left = strings.ToLower(left); {
	case left == "" || right == "" || known[left+"-"+right] || strings.ContainsAny(left+right[:1], "0123456789"):
		return true
	case known[left+right]:
		return false
	case utf8.RuneCountInString(left) == 1, !unicode.IsLower(first) != isCapitals, strings.Contains(before[max(len(before)-60, strings.LastIndexByte(before, ' '), 0):], "://"):
		return true
	}
	stem, _, _ := strings.Cut(right, "-")
	end := left[strings.LastIndexByte(left, '-')+1:]
	return known[stem] && len(stem) > 3 && (compoundStart().MatchString(end) || known[end] && len(end) > 3)
}

// joint returns line as it ends before next: with a space, with none, or without its hyphen.
func (known spelling) joint(line, next string) string {
	last, size := utf8.DecodeLastRuneInString(line)
	stem := line[:len(line)-size]
	first, _ := utf8.DecodeRuneInString(next)
	isUnspaced := func(r rune) bool {
		return r >= 0x3000 && r < 0xa000 || r >= 0xff00 && r < 0xff60 || unicode.Is(unicode.Thai, r)
	}
	switch {
	case stem == "" || strings.HasSuffix(stem, " "):
	case last == '\u00ad':
		return stem
	case last == '-' || last == '‐':
		if strings.HasPrefix(next, "and ") || strings.HasPrefix(next, "or ") || strings.HasPrefix(next, "und ") {
			break // pre- and post-war
		}
		if known.keepsHyphen(stem, next) {
			return line
		}
		return stem
	case last == '–' || last == '—' || last == '/', isUnspaced(last) && (isUnspaced(first) || last < 0x3040):
		return line
	}
	return line + " "
}

type writer struct {
	root     *html.Node
	spelling spelling
	cells    int
	pages    [][]*frame
}

func (w *writer) setPage(n *html.Node, page int) {
	content.SetPage(n, page)
	content.SetPlace(n, text.PrintedPage(w.pages[page-1][0].label))
}

// comments appends the notes that reviewers left on the pages.
func (w *writer) comments() {
	var remarks content.Remarks
	for i, frames := range w.pages {
		for _, comment := range frames[0].comments {
			content.SetPage(remarks.AddNote(comment.name, "", comment.text), i+1)
		}
	}
	remarks.AppendTo(w.root)
}

var (
	gaps       = text.Pattern(`\x{fffd}(?: ?\x{fffd})*`)
	itemNumber = text.Pattern(`^([1-9]\d{0,2})\. `)
)

// lines appends printed lines as one text. Turns are the pages that start at some of them.
func (w *writer) lines(parent *html.Node, lines []string, turns map[int]int) {
	var s strings.Builder
	for i, line := range lines {
		if page, ok := turns[i]; ok {
			inline(parent, s.String())
			s.Reset()
			w.setPage(content.Add(parent, "span"), page)
		}
		if i+1 < len(lines) {
			line = w.spelling.joint(line, lines[i+1])
		}
		s.WriteString(line)
	}
	inline(parent, s.String())
}

func inline(parent *html.Node, s string) {
	if strings.Contains(s, unknown) {
		s = gaps().ReplaceAllString(s, text.Gap)
	}
	into := parent
	for i := strings.IndexAny(s, scripts); i >= 0; i = strings.IndexAny(s, scripts) {
		content.AddText(into, s[:i])
		if into = parent; s[i] != level[0] {
			into = content.Add(parent, map[byte]string{raise[0]: "sup", lower[0]: "sub"}[s[i]])
		}
		s = s[i+1:]
	}
	content.AddText(into, s)
}

func (w *writer) block(b *block) {
	var n *html.Node
	switch b.kind {
	case grid:
		n = w.table(b.table)
	case picture:
		caption := content.NewRoot()
		w.lines(caption, b.lines, nil)
		n = content.AddPicture(w.root, content.ShortCaption(content.TextOf(caption)))
		content.SetBox(n, b.shown)
		content.SetLooseWords(n, b.labels)
	case listing:
		n = content.Add(w.root, "pre")
		inline(n, strings.Join(b.lines, "\n"))
	default:
		n = w.container(b)
		w.lines(n, b.lines, b.turns)
	}
	if w.setPage(n, b.page); b.ocr {
		content.MarkOCR(n)
	}
}

// container appends the element for a block of text, and takes from the text the mark that the element stands for.
func (w *writer) container(b *block) *html.Node {
	switch mark, number := bullet().FindString(b.first()), itemNumber().FindStringSubmatch(b.first()); {
	case b.kind == heading:
		return content.AddHeading(w.root, b.level)
	case b.kind == margin:
		n := content.Add(w.root, "p")
		content.MarkAside(n)
		return n
	case mark != "" && len(mark) < len(b.first()) && (b.first()[len(mark)]-'0' >= 10 || !strings.ContainsAny(mark, "-–"+unknown)):
		b.lines[0] = b.first()[len(mark):]
		return content.AddItem(w.root, 0)
	case number != nil && len(number[0]) < len(b.first()):
		n, _ := strconv.Atoi(number[1]) // the pattern has checked it
		b.lines[0] = b.first()[len(number[0]):]
		return content.AddItem(w.root, n)
	}
	return content.Add(w.root, "p")
}

func (w *writer) table(t *table) *html.Node {
	table := content.Add(w.root, "table")
	if t.headers == 0 {
		content.MarkHeadless(table)
	}
	if t.caption != nil {
		w.lines(content.Add(table, "caption"), t.caption, nil)
	}
	for y, r := range t.rows {
		if w.cells += t.columns; w.cells > content.MaxItems {
			break
		}
		tr, x := content.Add(table, "tr"), 0
		w.setPage(tr, r.page)
		for _, c := range r.cells {
			for ; x < c.first; x++ {
				content.AddCell(tr, y < t.headers, 1, 1)
			}
			// Only a header's name is known to hold for each column under it.
			span := 1
			if y < t.headers {
				span = max(c.last+1-x, 1)
			}
			w.lines(content.AddCell(tr, y < t.headers, span, 1), c.lines, nil)
			x += span
		}
	}
	return table
}
