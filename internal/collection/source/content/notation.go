package content

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
)

// SpellOut rewrites as plain characters whatever says something by its position:
// raised and lowered text, equations, the numbers of lists, pending changes and the signs of amounts.
// So 10⁶ is never 106.
func SpellOut(root *html.Node) { (&speller{}).visit(root) }

// speller knows the character before the node that it is at.
type speller struct {
	last      rune
	hasChange bool // in the block that it is in
}

func (s *speller) visit(n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		if n.Data != "" {
			s.last, _ = utf8.DecodeLastRuneInString(n.Data)
		}
		return
	case n.DataAtom == atom.Math:
		formula := mathText(n)
		if unicode.IsDigit(s.last) && formula != "" && formula[0]-'0' < 10 {
			formula = " " + formula // 3 and 1/2
		}
		MoveChildren(n, NewRoot())
		rename(AddText(n, formula), atom.Span)
	case n.DataAtom == atom.Sup || n.DataAtom == atom.Sub:
		s.script(n)
		return
	case n.DataAtom == atom.Ol:
		numberItems(n)
	case IsBlock(n) || n.DataAtom == atom.Br:
		s.last = ' '
	}
	outer := s.hasChange || Attr(n, changeKey) != ""
	s.hasChange = false
	for child := range n.ChildNodes() {
		s.visit(child)
	}
	if s.hasChange && (IsBlock(n) || n.Parent == nil) {
		markChanges(n)
		s.hasChange = false
	}
	if s.hasChange = s.hasChange || outer; n.DataAtom == atom.Table {
		joinSigns(n)
	}
}

func (s *speller) script(n *html.Node) {
	// One raised number can be written as several runs.
	for next := n.NextSibling; next != nil && next.DataAtom == n.DataAtom; next = n.NextSibling {
		MoveChildren(next, n)
		n.Parent.RemoveChild(next)
	}
	before := s.last
	for child := range n.ChildNodes() {
		s.visit(child)
	}
	inner := text.Squeeze(TextOf(n))
	opening, closing := "", ""
	switch slash := n.NextSibling; {
	case inner == "":
	case n.DataAtom == atom.Sub:
		opening, closing = lowering(before, inner)
	case slash != nil && isSlash(TextOf(slash)) && slash.NextSibling != nil && slash.NextSibling.DataAtom == atom.Sub:
		if unicode.IsDigit(before) {
			opening = " "
		}
	case inner[0] != '[' && inner[0] != '(' && isNoteLink(n):
		opening, closing = "[", "]"
	default:
		opening, closing = raising(before, inner)
	}
	if next := n.NextSibling; opening != "" && closing == "" && next != nil && next.Type == html.TextNode && next.Data != "" && next.Data[0]-'0' < 10 {
		opening, closing = opening+"(", ")"
	}
	rename(n, atom.Span)
	if opening != "" {
		n.InsertBefore(&html.Node{Type: html.TextNode, Data: opening}, n.FirstChild)
		AddText(n, closing)
	}
}

func isSlash(s string) bool { return s == "/" || s == "⁄" || s == "∕" }

func isNoteLink(sup *html.Node) bool {
	return strings.Contains(cmp.Or(Attr(First(sup, atom.A), "href"), Attr(sup.Parent, "href")), "#")
}

// simpleTerm matches what needs no parentheses after ^ or _, or in a fraction.
var simpleTerm = text.Pattern(`^(?:[-−–+]?[\pL\pN.]+[-−+]?|\d[\d,–-]*|.|\([^()]*\))$`)

// raising returns the marks around raised text. The ending of 1st, a trade mark and a dagger get none.
func raising(before rune, inner string) (opening, closing string) {
	first, _ := utf8.DecodeRuneInString(inner)
	// After a letter, "st" may be a power. A space or a blank to fill in may part an English ending from its number.
	isOrdinal := inner == "th" || !unicode.IsLetter(before) && slices.Contains([]string{"st", "nd", "rd", "th"}, strings.ToLower(strings.TrimRight(inner, ",."))) ||
		unicode.IsDigit(before) && slices.Contains([]string{"e", "er", "re", "ère", "ème", "o"}, inner)
	switch {
	case isOrdinal, inner == "TM", first == '[', strings.Trim(inner, "®™©*∗†‡§¶°′″ºª, ") == "":
		return "", ""
	case simpleTerm().MatchString(inner):
		return "^", ""
	}
	return "^(", ")"
}

// lowering returns the marks around lowered text. Digits after a letter get none, as in CO2.
func lowering(before rune, inner string) (opening, closing string) {
	switch {
	case !unicode.IsDigit(before) && strings.Trim(inner, "0123456789") == "", unicode.IsSpace(before):
		return "", ""
	case simpleTerm().MatchString(inner):
		return "_", ""
	}
	return "_(", ")"
}

func grouped(s string) string {
	if s = strings.TrimSpace(s); s == "" || simpleTerm().MatchString(s) && !strings.ContainsAny(s[1:], ",–-") {
		return s
	}
	return "(" + s + ")"
}

// mathText writes MathML on one line.
func mathText(n *html.Node) string {
	if n.Type == html.TextNode {
		return strings.TrimSpace(n.Data)
	}
	var parts []string
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode || Ink(child.Data) > 0 {
			parts = append(parts, mathText(child))
		}
	}
	all := strings.Join(parts, "")
	arguments := append(slices.Clip(parts), "", "", "")
	script := func(mark string, i int) string {
		if arguments[i] == "" {
			return ""
		}
		return mark + grouped(arguments[i])
	}
	switch n.Data {
	case "annotation", "annotation-xml", "mphantom":
		return ""
	case "mtext":
		return TextOf(n)
	case "mspace":
		return " "
	case "mo":
		return strings.Trim(all, "\u2061\u2062\u2063\u2064")
	case "mfrac":
		if strings.HasPrefix(Attr(n, "linethickness"), "0") {
			return arguments[0] + " choose " + arguments[1]
		}
		return grouped(arguments[0]) + "/" + grouped(arguments[1])
	case "msup", "mover":
		return arguments[0] + script("^", 1)
	case "msub", "munder":
		return arguments[0] + script("_", 1)
	case "msubsup", "munderover":
		return arguments[0] + script("_", 1) + script("^", 2)
	case "msqrt":
		return "√" + grouped(all)
	case "mroot":
		return grouped(arguments[0]) + "^(1/" + grouped(arguments[1]) + ")"
	case "mfenced":
		return cmp.Or(Attr(n, "open"), "(") + strings.Join(parts, cmp.Or(Attr(n, "separators"), ",")) + cmp.Or(Attr(n, "close"), ")")
	case "mtable":
		return strings.Join(parts, "; ")
	case "mtr":
		return strings.Join(parts, " ")
	case "mmultiscripts":
		return arguments[0] + text.Gap
	}
	return joinTerms(n, parts)
}

// joinTerms keeps a fraction or a power apart from the term beside it.
func joinTerms(row *html.Node, parts []string) string {
	var line strings.Builder
	isTerm := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '√' || r == '(' }
	afterLayout, i := false, 0
	for child := range row.ChildNodes() {
		if child.Type != html.ElementNode && Ink(child.Data) == 0 {
			continue
		}
		last, _ := utf8.DecodeLastRuneInString(line.String())
		first, _ := utf8.DecodeRuneInString(parts[i])
		isFraction := strings.Contains(parts[i], "/")
		if last != '(' && isTerm(first) && (afterLayout || isFraction && isTerm(last) || unicode.IsDigit(last) && unicode.IsDigit(first)) {
			line.WriteByte(' ')
		}
		line.WriteString(parts[i])
		afterLayout = child.Type == html.ElementNode && strings.ContainsAny(parts[i], "/^_√") && len(parts[i]) > 1
		i++
	}
	return line.String()
}

// numberItems writes out the labels of a list that does not simply count upwards in digits.
func numberItems(list *html.Node) {
	var items []*html.Node
	for item := range list.ChildNodes() {
		if item.DataAtom == atom.Li {
			items = append(items, item)
		}
	}
	number, step, kind := 1, 1, cmp.Or(Attr(list, "type"), "1")
	if _, reversed := lookUp(list, "reversed"); reversed {
		number, step = len(items), -1
	}
	if start, err := strconv.Atoi(Attr(list, "start")); err == nil {
		number = start
	}
	labels, isPlain := make([]string, len(items)), step == 1 && kind == "1"
	for i, item := range items {
		if value, err := strconv.Atoi(Attr(item, "value")); err == nil && value != number {
			number, isPlain = value, false
		}
		labels[i], number = Numeral(number, kind)+". ", number+step
	}
	if !isPlain {
		rename(list, atom.Ul)
		for i, item := range items {
			Prefix(item, labels[i])
		}
	}
}

// Prefix puts a label before the first words of n.
func Prefix(n *html.Node, label string) {
	for child := n.FirstChild; child != nil; {
		switch {
		case child.Type == html.TextNode && Ink(child.Data) == 0:
			child = child.NextSibling
		case child.DataAtom == atom.P:
			n, child = child, child.FirstChild
		default:
			child = nil
		}
	}
	n.InsertBefore(&html.Node{Type: html.TextNode, Data: label}, n.FirstChild)
}

// Numeral writes n in the style whose first numeral is kind: 1, a, A, i or I.
func Numeral(n int, kind string) (s string) {
	switch lower := strings.ToLower(kind); {
	case n < 1 || n >= 4000 || lower != "a" && lower != "i":
		return strconv.Itoa(n)
	case lower == "a":
		s = strings.Repeat(string(rune('a'+(n-1)%26)), 1+(n-1)/26)
	default:
		values := []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
		for i, letters := range strings.Fields("m cm d cd c xc l xl x ix v iv i") {
			s, n = s+strings.Repeat(letters, n/values[i]), n%values[i]
		}
	}
	if kind == "A" || kind == "I" {
		return strings.ToUpper(s)
	}
	return s
}

// FromSymbolFont returns the character that Adobe's Symbol font draws for a code, which may lie at U+F000.
func FromSymbolFont(code rune) string {
	const (
		low  = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
		high = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"
	)
	if code>>8 == 0xf0 {
		code &= 0xff
	}
	switch {
	case code >= 0x20 && code <= 0x7e:
		return string([]rune(low)[code-0x20])
	case code >= 0xa0 && code <= 0xe5:
		return string([]rune(high)[code-0xa0])
	case code == 0xf2:
		return "∫"
	case code > 0xff:
		return string(code)
	}
	return text.Gap
}

// InFont returns what some text shows when it is set in a font, which may draw symbols in place of letters.
func InFont(s, font string) string {
	font = strings.ToLower(strings.Trim(font, `'"`))
	if font != "symbol" && !strings.HasPrefix(font, "wingdings") && font != "webdings" {
		return s
	}
	var shown strings.Builder
	for _, r := range s {
		known, ok := map[rune]string{
			' ': " ", 0xfc: "✓", 0xfb: "✗", 0xfe: "☑", 0xfd: "☒", 0xa8: "☐", 0x6f: "☐", 0xa7: "▪", 0xe0: "→", 0xe8: "→", 0xdf: "←", 'J': "☺", 'L': "☹",
		}[r&0xff]
		switch {
		case font == "symbol":
			shown.WriteString(FromSymbolFont(r))
		case r > 0xff && r>>8 != 0xf0:
			shown.WriteRune(r)
		case ok && font == "wingdings":
			shown.WriteString(known)
		default:
			shown.WriteString(text.Gap)
		}
	}
	return shown.String()
}
