package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"
)

// Escape makes text that Markdown shows literally. It adds a backslash
// only where a character would otherwise mean something.
func Escape(s string) string {
	e := newEscaper(s)
	afterBlank := true
	for line := range strings.Lines(s) {
		body := strings.TrimLeft(line, " \t")
		indent := line[:len(line)-len(body)]
		blank := strings.TrimSpace(body) == ""
		if afterBlank && !blank && indent != "" {
			// It could start a code block, and a backslash cannot escape white space.
			e.WriteString(indentEntities[indent[0]])
			indent = indent[1:]
		}
		e.WriteString(indent)
		e.inline(body, blockMarker(body))
		afterBlank = blank
	}
	return e.String()
}

var indentEntities = map[byte]string{' ': "&#32;", '\t': "&#9;"}

// EscapeLine is Escape for a heading or a list item, where a line feed
// becomes the two characters \n.
func EscapeLine(s string) string {
	e := newEscaper(s)
	e.inline(s, blockMarker(s))
	line := strings.ReplaceAll(e.String(), "\n", `\n`)
	if open := strings.TrimRight(line, "#"); open != line && strings.TrimRight(open, " \t") != open {
		return open + `\` + line[len(open):] // a heading would drop it
	}
	return line
}

// EscapeLabel is EscapeLine for the text of a link.
func EscapeLabel(s string) string {
	e := newEscaper(s)
	e.label = true
	e.inline(s, -1)
	return strings.ReplaceAll(e.String(), "\n", `\n`)
}

// An escaper notes whether its text could form a link, a tag or a strikethrough, so that it escapes their marks only then.
type escaper struct {
	strings.Builder
	label, links, angles, tildes bool
}

func newEscaper(s string) *escaper {
	e := &escaper{
		// A footnote mark may follow the text, and make a link of a last "]".
		links:  strings.Contains(s, "](") || strings.Contains(s, "][") || strings.Contains(s, "]]") || strings.HasSuffix(s, "]"),
		angles: strings.Contains(s, ">"),
		tildes: strings.Count(s, "~") > 1,
	}
	e.Grow(len(s) + 8)
	return e
}

// inline writes one line, also escaping the byte at offset marker.
func (e *escaper) inline(line string, marker int) {
	for i := range len(line) {
		if i == marker || strings.IndexByte("\\`*_~[](<&", line[i]) >= 0 && e.special(line, i) {
			e.WriteByte('\\')
		}
		e.WriteByte(line[i])
	}
}

func (e *escaper) special(line string, i int) bool {
	before, after := line[:i], line[i+1:]
	switch line[i] {
	case '\\', '`':
		return true
	case '*':
		return !strings.HasSuffix(before, " ") || !strings.HasPrefix(after, " ")
	case '_':
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		return !isWordRune(previous) || !isWordRune(next)
	case '~':
		return e.tildes
	case '[':
		return e.label || e.links || strings.HasPrefix(after, "^")
	case ']':
		return e.label
	case '(':
		// Compendium Scribe finds links by pattern, whether or not "[" is escaped.
		return strings.HasSuffix(before, "]")
	case '<':
		next, _ := utf8.DecodeRuneInString(after)
		return next != ' ' && (e.angles || unicode.IsLetter(next) || strings.ContainsRune("/!?", next))
	case '&':
		name := strings.TrimPrefix(after, "#")
		rest := strings.TrimLeftFunc(name, isWordRune)
		return rest != name && strings.HasPrefix(rest, ";")
	}
	return false
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// blockMarker is the offset of the character that would make line a heading,
// list, quotation, rule, table or definition, or -1.
func blockMarker(line string) int {
	if line == "" {
		return -1
	}
	digits := len(line) - len(strings.TrimLeft(line, "0123456789"))
	rest := line[digits:]
	endsWord := len(rest) < 2 || strings.IndexByte(" \t\n", rest[1]) >= 0
	switch {
	case digits > 0 && rest != "" && (rest[0] == '.' || rest[0] == ')') && endsWord:
		return digits
	case strings.IndexByte("#>=|:[", line[0]) >= 0,
		line[0] == '+' && endsWord,
		line[0] == '-' && (endsWord || strings.Trim(line, "-:| \t\n") == ""):
		return 0
	}
	return -1
}

// UndoEscape undoes [Escape], or with oneLine [EscapeLine] and [EscapeLabel]. It keeps a
// backslash that escapes nothing, as Markdown does.
func UndoEscape(s string, oneLine bool) string {
	if !strings.ContainsAny(s, `\&`) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		c, rest := s[i], s[i+1:]
		switch {
		case c == '\\' && rest != "" && util.IsPunct(rest[0]):
			c = rest[0]
			i++
		case c == '\\' && oneLine && strings.HasPrefix(rest, "n"):
			c = '\n'
			i++
		case c == '&' && !oneLine && (i == 0 || s[i-1] == '\n'):
			for space, entity := range indentEntities {
				if strings.HasPrefix(rest, entity[1:]) {
					c = space
					i += len(entity) - 1
				}
			}
		}
		b.WriteByte(c)
	}
	return b.String()
}

var targetEscaper = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "|", "%7C", "\n", "%0A", "\r", "%0D", "\t", "%09")

// EscapeTarget makes an address safe between the parentheses of a link.
func EscapeTarget(address string) string { return targetEscaper.Replace(address) }

// LinkTo is a link that shows label as it is.
func LinkTo(label, address string) string {
	return "[" + EscapeLabel(label) + "](" + EscapeTarget(address) + ")"
}

// IndexLine is one item of an index page. Its target is written as given.
func IndexLine(bullet, title, target, description string) string {
	line := bullet + " [" + EscapeLabel(title) + "](" + target + ")"
	if description == "" {
		return line
	}
	return line + " - " + EscapeLine(description)
}
