package rst

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// names are what a document defines for its text to refer to.
type names struct {
	targets       map[string]string // addresses, empty for a place in the document
	substitutions map[string]string
	notes         map[string]string // numbers, by label
	unnamedNotes  []string
	// notesCited and notesDefined count the footnotes without a label, which pair up in order.
	notesCited, notesDefined int
	hasAnonymous             bool
}

var (
	targetStart  = text.Pattern("^\\.\\. +_`?(.+?)`?:(?: +(.*))?$")
	substitution = text.Pattern(`^\.\. +\|(.+?)\| +([\w-]+)::(?: +(.*))?$`)
)

func nameKey(name string) string { return strings.ToLower(text.OneLine(name)) }

func namesIn(lines []string) names {
	n := names{targets: map[string]string{}, substitutions: map[string]string{}, notes: map[string]string{}}
	var automatic []string
	for i, line := range lines {
		if i > 0 && isAdornment(line) {
			n.targets[nameKey(lines[i-1])] = ""
		}
		line = strings.TrimLeft(line, " ")
		if n.hasAnonymous = n.hasAnonymous || strings.HasPrefix(line, "__ ") || strings.HasPrefix(line, ".. __:"); !strings.HasPrefix(line, ".. ") {
			continue
		}
		next := ""
		if i+1 < len(lines) && indentOf(lines[i+1]) > indentOf(lines[i]) {
			next = strings.TrimSpace(lines[i+1])
		}
		if match := targetStart().FindStringSubmatch(line); match != nil {
			n.targets[nameKey(match[1])] = match[2] + next
		} else if match := substitution().FindStringSubmatch(line); match != nil {
			n.substitutions[match[1]] = substitute(match[1], match[2], match[3], next)
		} else if match := footnoteStart().FindStringSubmatch(line); match != nil && match[1][0] == '#' {
			automatic = append(automatic, match[1])
		} else if match != nil {
			n.notes[match[1]] = match[1]
		}
	}
	number := 0
	for _, label := range automatic {
		for number++; n.notes[strconv.Itoa(number)] != ""; {
			number++
		}
		if label == "#" {
			n.unnamedNotes = append(n.unnamedNotes, strconv.Itoa(number))
		} else {
			n.notes[label] = strconv.Itoa(number)
		}
	}
	return n
}

// maxSubstitution bounds what each use of a substitution adds to the text.
const maxSubstitution = 300

func substitute(name, directive, argument, next string) (s string) {
	switch directive {
	case "replace":
		s = strings.TrimSpace(argument + " " + next)
	case "unicode":
		codes, _, _ := strings.Cut(argument, " ..")
		for code := range strings.FieldsSeq(codes) {
			if r, err := strconv.ParseInt(strings.TrimLeft(code, `0xXuU+\&#`), 16, 32); err == nil {
				s += string(rune(r))
			}
		}
	default:
		s = name
	}
	if len(s) > maxSubstitution {
		return text.Gap
	}
	return s
}

func (n *names) noteLabel(label string, unnamed *int) string {
	if label == "#" && *unnamed < len(n.unnamedNotes) {
		*unnamed++
		return n.unnamedNotes[*unnamed-1]
	}
	return cmp.Or(n.notes[label], strings.TrimPrefix(label, "#"))
}

// maxSpan is how far the end of inline markup is looked for.
const maxSpan = 2000

var (
	roleStart = text.Pattern("^:([\\w.+:-]+):`")
	roleAfter = text.Pattern(`^:([\w.+:-]+):`)
	noteMark  = text.Pattern(`^\[([\w#*.-]+)\]_`)
)

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// inline appends the text of s without its markup.
func (p *parser) inline(parent *html.Node, s string) {
	var plain []byte
	for i := 0; i < len(s); {
		run := strings.IndexAny(s[i:], "\\*`:[|_")
		if run < 0 {
			run = len(s) - i
		}
		if plain, i = append(plain, s[i:i+run]...), i+run; i == len(s) {
			break
		}
		before, _ := utf8.DecodeLastRuneInString(s[:i])
		rest, size := s[i:min(i+maxSpan, len(s))], 0
		markup := content.NewRoot()
		switch {
		case rest[0] == '\\' && len(rest) > 1:
			if size = 2; rest[1] != ' ' && rest[1] != '\n' {
				plain = append(plain, rest[1])
			}
		case rest[0] == '_' && isWord(before):
			size = p.referenceEnd(s[max(i-100, 0):i], rest)
		case !isWord(before) || before > unicode.MaxLatin1:
			size = p.markup(markup, rest)
		}
		if size == 0 {
			plain, size = append(plain, rest[0]), 1
		}
		if i += size; markup.FirstChild != nil {
			content.MoveChildren(markup, content.AddText(parent, string(plain)))
			plain = plain[:0]
		}
	}
	content.AddText(parent, string(plain))
}

// referenceEnd counts the underscores that make a link of the word before them. A name such as class_ keeps its own.
func (p *parser) referenceEnd(before, rest string) int {
	size := len(rest) - len(strings.TrimLeft(rest, "_"))
	if next, _ := utf8.DecodeRuneInString(rest[size:]); isWord(next) {
		return 0
	}
	word := before[len(strings.TrimRightFunc(before, func(r rune) bool { return isWord(r) || strings.ContainsRune("-_.+", r) })):]
	if _, ok := p.names.targets[nameKey(word)]; ok && size == 1 || size == 2 && p.names.hasAnonymous && !strings.Contains(word, "__") {
		return size
	}
	return 0
}

// enclosed returns the text between two marks that s starts with, and the length of the whole.
func enclosed(s, mark string) (inner string, size int) {
	if !strings.HasPrefix(s, mark) || len(s) <= len(mark) || s[len(mark)] <= ' ' {
		return "", 0
	}
	for end := len(mark) + 1; end < len(s); end++ {
		if !strings.HasPrefix(s[end:], mark) || s[end-1] <= ' ' || s[end-1] == '\\' && mark != "``" {
			continue
		}
		if next, _ := utf8.DecodeRuneInString(s[end+len(mark):]); next != rune(mark[0]) && (!isWord(next) || next > unicode.MaxLatin1) {
			return s[len(mark):end], end + len(mark)
		}
	}
	return "", 0
}

// markup appends the inline markup that s starts with, and returns its length or 0.
func (p *parser) markup(parent *html.Node, s string) int {
	for _, kind := range [...][2]string{{"``", "code"}, {"**", "strong"}, {"*", "em"}} {
		if !strings.HasPrefix(s, kind[0]) {
			continue
		}
		inner, size := enclosed(s, kind[0])
		switch {
		case size == 0:
		case kind[1] == "code":
			content.AddText(content.Add(parent, "code"), inner)
		case strings.ContainsAny(inner[:1], `)],`), strings.Contains(inner, "*") && strings.ContainsAny(inner[:1], `"'`):
			return 0 // (*) and "*" are just stars
		default:
			p.inline(content.Add(parent, kind[1]), inner)
		}
		return size
	}
	switch s[0] {
	case '[':
		if match := noteMark().FindStringSubmatch(s); match != nil {
			content.AddText(parent, "["+p.names.noteLabel(match[1], &p.names.notesCited)+"]")
			return len(match[0])
		}
	case '|':
		name, size := enclosed(s, "|")
		if value, ok := p.names.substitutions[name]; ok && p.cells < content.MaxItems {
			p.cells += 1 + len(value)/10
			(&parser{}).inline(parent, value) // a substitution cannot hold another
			return len(s) - len(strings.TrimLeft(s[size:], "_"))
		}
	case '_':
		if inner, size := enclosed(s[1:], "`"); size > 0 {
			content.AddText(parent, inner)
			return size + 1
		}
	case ':':
		if match := roleStart().FindStringSubmatch(s); match != nil {
			if inner, size := enclosed(s[len(match[0])-1:], "`"); size > 0 {
				addRole(parent, match[1], inner)
				return len(match[0]) - 1 + size
			}
		}
	case '`':
		return p.interpreted(parent, s)
	}
	return 0
}

func (p *parser) interpreted(parent *html.Node, s string) int {
	inner, size := enclosed(s, "`")
	if size == 0 {
		return 0
	}
	if match := roleAfter().FindStringSubmatch(s[size:]); match != nil {
		addRole(parent, match[1], inner)
		return size + len(match[0])
	}
	end := len(s) - len(strings.TrimLeft(s[size:], "_"))
	if end == size {
		content.AddText(content.Add(parent, "em"), unescape(inner))
		return size
	}
	label, target := cutTarget(inner)
	if target == "" || strings.HasSuffix(target, "_") {
		target = p.names.targets[nameKey(cmp.Or(strings.TrimSuffix(target, "_"), label))]
	}
	content.AddText(content.Add(parent, "a", "href", strings.Join(strings.Fields(target), "")), unescape(cmp.Or(label, target)))
	return end
}

// cutTarget splits "label <target>".
func cutTarget(s string) (label, target string) {
	if i := strings.LastIndexByte(s, '<'); i >= 0 && strings.HasSuffix(s, ">") && (i == 0 || s[i-1] <= ' ') {
		return strings.TrimSpace(s[:i]), s[i+1 : len(s)-1]
	}
	return s, ""
}

func addRole(parent *html.Node, role, inner string) {
	label, target := cutTarget(inner)
	switch name := strings.ToLower(role[strings.LastIndexByte(role, ':')+1:]); name {
	case "sup", "superscript", "sub", "subscript":
		content.AddText(content.Add(parent, name[:3]), unescape(inner))
	case "math", "code", "literal":
		content.AddText(content.Add(parent, "code"), inner)
	case "del", "strike", "strikethrough":
		content.Add(parent, "span")
	case "pep", "rfc":
		if number, _, _ := strings.Cut(label, "#"); target == "" {
			label = strings.ToUpper(name) + " " + cmp.Or(strings.TrimLeft(number, "0"), "0")
		}
		content.AddText(parent, label)
	case "ref", "doc", "term", "abbr", "dfn", "emphasis", "strong":
		content.AddText(parent, unescape(cmp.Or(label, target)))
	default:
		if target == "" && strings.HasPrefix(label, "~") {
			label = label[max(strings.LastIndexByte(label, '.'), 0)+1:]
		}
		content.AddText(content.Add(parent, "code"), unescape(strings.TrimPrefix(cmp.Or(label, target), "!")))
	}
}

var escaped = text.Pattern(`\\(?:\s|(.))`)

func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	return escaped().ReplaceAllString(s, "$1")
}
