package okf

import (
	"fmt"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"compendium/internal/base/markdown"
)

// RewriteLinks returns the file with each link's target replaced by what
// retarget returns for it; returning link.Target keeps the link. It covers every
// kind of link, frontmatter, raw HTML and reference definitions included, and
// changes no other byte. Use [EscapePath] for Markdown links and images.
func RewriteLinks(data []byte, retarget func(link Link) string) ([]byte, error) {
	e, err := newEditor(data)
	if err != nil {
		return nil, err
	}
	edits, err := e.retargetFields(retarget)
	if err != nil {
		return nil, err
	}
	above := strings.Count(e.content[:e.Body], "\n")
	for _, link := range markdown.Scan([]byte(e.content[e.Body:])).Links {
		if link.Form == markdown.Reference {
			continue // its definition holds the target
		}
		if target := retarget(Link{link.Target, kindOf(link), above + link.Line}); target != link.Target {
			edits = append(edits, link.From(-e.Body).Retarget(target))
		}
	}
	if len(edits) == 0 {
		return data, nil
	}
	return e.encode(markdown.Apply(e.content, edits))
}

func (e *editor) retargetFields(retarget func(Link) string) ([]markdown.Edit, error) {
	if !e.Found() {
		return nil, nil
	}
	mapping, invalid := e.mapping()
	if invalid != nil {
		mapping, _ = salvage(e.content[e.Start:e.End])
	}
	starts := yamlLineStarts(e.content[:e.End])
	var edits []markdown.Edit
	for _, field := range (&Document{Frontmatter: mapping}).pathFields() {
		node := field.node
		target := retarget(field.link())
		if target == field.written.Target {
			continue
		}
		target = markdown.Apply(scalar(node), []markdown.Edit{field.written.Retarget(target)})
		if invalid != nil {
			return nil, invalid
		}
		start := starts[node.Line-1]
		start += runeOffset(e.content[start:e.End], node.Column-1)
		written := quoteLike(node, node.Value)
		// An anchor or a block indicator may come first.
		skip := strings.Index(e.content[start:e.End], written)
		if skip < 0 || skip > 0 && node.Anchor == "" && node.Style&(yaml.LiteralStyle|yaml.FoldedStyle|yaml.TaggedStyle) == 0 {
			return nil, fmt.Errorf("line %d: the path %w", node.Line, ErrUnsafeEdit)
		}
		quoted := quoteLike(node, target)
		if node.Style == 0 && !isPlainYAML(target) {
			quoted = strconv.Quote(target)
		}
		edits = append(edits, markdown.Edit{Start: start + skip, End: start + skip + len(written), Text: quoted})
	}
	return edits, nil
}

func runeOffset(s string, runes int) int {
	for offset := range s {
		if runes--; runes < 0 {
			return offset
		}
	}
	return len(s)
}

func quoteLike(node *yaml.Node, s string) string {
	switch {
	case node.Style&yaml.DoubleQuotedStyle != 0:
		return strconv.Quote(s)
	case node.Style&yaml.SingleQuotedStyle != 0:
		return "'" + strings.ReplaceAll(s, "'", "''") + "'"
	}
	return strings.TrimSpace(s)
}

// isPlainYAML reports whether s needs no quotes, even between brackets.
func isPlainYAML(s string) bool {
	mapping, err := parseMapping("{a: " + s + "}")
	return err == nil && len(mapping.Content) == 2 && mapping.Content[1].Tag == "!!str" && mapping.Content[1].Value == s
}
