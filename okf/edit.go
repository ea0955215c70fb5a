package okf

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"gopkg.in/yaml.v3"

	"compendium/internal/base/markdown"
)

// ErrUnsafeEdit means that the change cannot be made without touching other text.
var ErrUnsafeEdit = errors.New("cannot be changed without disturbing the rest of the file; edit it by hand")

// editor holds a file's text with its own line ends, and writes it back in the
// encoding that it came in.
type editor struct {
	content  string
	newline  string
	encoding encoding.Encoding
	markdown.Fences
}

func newEditor(data []byte) (*editor, error) {
	content, err := decodePage(data)
	if err != nil {
		return nil, err
	}
	e := &editor{content: content, newline: "\n", encoding: encoding.Nop, Fences: markdown.FindFences(content)}
	if first, _, ok := strings.Cut(content, "\n"); ok && strings.HasSuffix(first, "\r") {
		e.newline = "\r\n"
	}
	switch {
	case bytes.HasPrefix(data, []byte("\xEF\xBB\xBF")):
		e.encoding = unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		e.encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		e.encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		return e, nil
	}
	if same, err := e.encode(content); err != nil || !bytes.Equal(same, data) {
		return nil, fmt.Errorf("text with invalid characters %w", ErrUnsafeEdit)
	}
	return e, nil
}

func (e *editor) encode(content string) ([]byte, error) {
	return e.encoding.NewEncoder().Bytes([]byte(content))
}

// native gives s the file's line ends.
func (e *editor) native(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\n", e.newline)
}

func (e *editor) mapping() (*yaml.Node, error) {
	if e.Unclosed {
		return nil, errors.New(`line 1: the frontmatter has no closing "---" line`)
	}
	mapping, err := parseMapping(e.content[:e.End])
	if err != nil {
		line, cause := explain(err)
		return nil, fmt.Errorf("line %d: the frontmatter is not valid: %s", line, cause)
	}
	return mapping, nil
}

// SetBody returns the file with everything after its frontmatter replaced, in
// the file's own encoding and line ends.
func SetBody(data []byte, body string) ([]byte, error) {
	e, err := newEditor(data)
	if err != nil {
		return nil, err
	}
	head := e.content[:e.Body]
	if head != "" && !strings.HasSuffix(head, "\n") {
		head += e.newline
	}
	return e.encode(head + e.native(body))
}

// SetKey returns the file with one top-level frontmatter key set to value, which
// is anything that yaml can marshal. A new key goes last, and a file without
// frontmatter gains one. Every byte outside the key's own lines stays.
func SetKey[T any](data []byte, key string, value T) ([]byte, error) {
	node, err := toNode(value)
	if err != nil {
		return nil, fmt.Errorf("encode %q: %w", key, err)
	}
	return editKey(data, key, node)
}

// toNode keeps a value with line breaks between brackets, since yaml loses the
// leading ones of a string that it writes as a block.
func toNode[T any](value T) (*yaml.Node, error) {
	var node yaml.Node
	bracketed := struct {
		Values []T `yaml:"values,flow"`
	}{[]T{value}}
	if err := node.Encode(bracketed); err != nil {
		return nil, err
	}
	if inner := node.Content[1].Content[0]; quoteLineBreaks(inner) {
		return inner, nil
	}
	err := node.Encode(value)
	return &node, err
}

// DeleteKey returns the file without one top-level frontmatter key.
func DeleteKey(data []byte, key string) ([]byte, error) { return editKey(data, key, nil) }

func editKey(data []byte, key string, value *yaml.Node) ([]byte, error) {
	e, err := newEditor(data)
	if err != nil {
		return nil, err
	}
	old, err := e.mapping()
	if err != nil {
		return nil, err
	}
	at := indexOfKey(old, key)
	if at < 0 && value == nil || at >= 0 && value != nil && sameYAML(old.Content[at+1], value) {
		return data, nil
	}
	if !e.Found() {
		e.content = e.native(markdown.Fenced("", "")) + e.content
		e.Fences = markdown.FindFences(e.content)
	}
	start, end, comment, indent := e.End, e.End, "", ""
	want := slices.Clone(old.Content)
	if len(want) > 0 {
		indent = strings.Repeat(" ", want[0].Column-1)
	}
	keyNode := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key}
	if at >= 0 {
		start, end, comment = e.entrySpan(old, at)
		keyNode.Style = want[at].Style
		keepStyle(value, want[at+1])
		want = slices.Delete(want, at, at+2)
	} else {
		at = len(want)
	}
	entry := ""
	if value != nil {
		want = slices.Insert(want, at, keyNode, value)
		if entry, err = formatEntry(keyNode, value, indent, comment); err != nil {
			return nil, err
		}
	}
	edited := e.content[:start] + e.native(entry) + e.content[end:]
	// Flow mappings and anchors can tie one key's lines to another's.
	got, err := parseMapping(edited[:markdown.FindFences(edited).End])
	if err != nil || !slices.EqualFunc(got.Content, want, sameYAML) {
		return nil, fmt.Errorf("%q %w", key, ErrUnsafeEdit)
	}
	return e.encode(edited)
}

// entrySpan returns the lines of the entry at mapping.Content[at], without the
// comments and blank lines after it, and the comment at the end of its first line.
func (e *editor) entrySpan(mapping *yaml.Node, at int) (start, end int, comment string) {
	starts := yamlLineStarts(e.content[:e.End])
	key, value := mapping.Content[at], mapping.Content[at+1]
	first, next := key.Line-1, len(starts)-1
	if at+2 < len(mapping.Content) {
		next = max(mapping.Content[at+2].Line-1, first+1)
	}
	line := func(n int) string { return e.content[starts[n]:starts[n+1]] }
	last := next
	for last-1 > first {
		if s := strings.TrimSpace(line(last - 1)); s != "" && s[0] != '#' {
			break
		}
		last--
	}
	// What looks like a comment may be the end of a block of text.
	for tries := 0; last < next && tries < 64; tries++ {
		if cut, err := parseMapping(e.content[:starts[last]]); err == nil && len(cut.Content) > at+1 && sameYAML(cut.Content[at+1], value) {
			break
		}
		last++
	}
	opening := strings.TrimRight(line(first), "\r\n")
	for _, c := range []string{key.LineComment, value.LineComment} {
		if before, ok := strings.CutSuffix(opening, c); ok && c != "" {
			comment = opening[len(strings.TrimRight(before, " \t")):]
		}
	}
	return starts[first], starts[last], comment
}

// yamlLineStarts counts lines as yaml does, which is not only at "\n".
func yamlLineStarts(s string) []int {
	starts := []int{0}
	for i, r := range s {
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(s[i:], "\r\n") {
			starts = append(starts, i+len(string(r)))
		}
	}
	return starts
}

// keepStyle writes a new value in the brackets or quotes of the old.
func keepStyle(value, old *yaml.Node) {
	switch {
	case value == nil || value.Kind != old.Kind:
	case value.Kind != yaml.ScalarNode:
		value.Style |= old.Style & yaml.FlowStyle
	case value.Tag == "!!str" && old.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		value.Style = old.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle)
	}
}

func formatEntry(key, value *yaml.Node, indent, comment string) (string, error) {
	quoteLineBreaks(value)
	lines, err := markdown.YAML(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}})
	if err != nil {
		return "", fmt.Errorf("encode %q: %w", key.Value, err)
	}
	var entry strings.Builder
	for line := range strings.Lines(lines) {
		entry.WriteString(indent + strings.TrimSuffix(line, "\n") + comment + "\n")
		comment = ""
	}
	return entry.String(), nil
}

// quoteLineBreaks keeps each string on one line, where no text can be taken for
// the end of the frontmatter. It reports whether any had a line break.
func quoteLineBreaks(node *yaml.Node) (found bool) {
	if node.Kind == yaml.ScalarNode && strings.ContainsAny(node.Value, "\n\r\u0085\u2028\u2029") {
		node.Style, found = yaml.DoubleQuotedStyle, true
	}
	for _, child := range node.Content {
		found = quoteLineBreaks(child) || found
	}
	return found
}

// sameYAML compares structure and text, but not quoting.
func sameYAML(a, b *yaml.Node) bool {
	isTime := a.Tag == "!!timestamp" || b.Tag == "!!timestamp" // yaml quotes a time inside brackets
	return a.Kind == b.Kind && a.Value == b.Value && (isTime || a.ShortTag() == b.ShortTag()) &&
		slices.EqualFunc(a.Content, b.Content, sameYAML)
}
