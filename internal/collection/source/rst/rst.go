// Package rst reads reStructuredText, with the roles and directives of Sphinx that hold text.
package rst

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// Format is reStructuredText.
func Format() content.Format {
	return content.Format{Name: "reStructuredText", Extensions: []string{".rst"}, MediaTypes: []string{"text/x-rst"}, Read: read}
}

// maxDepth is how many levels of indentation are parsed. What lies deeper is kept as it is written.
const maxDepth = 32

type parser struct {
	*content.Content
	adornments []string // in order of first use, which gives heading levels
	names      names
	depth      int
	started    bool // a paragraph has been read, so later fields are not the document's own
	cells      int
}

func read(_ context.Context, file content.File) (*content.Content, error) {
	s, err := file.Text()
	if err != nil {
		return nil, err
	}
	if strings.Count(s, "\n")+strings.Count(s, "`")+strings.Count(s, "*")+strings.Count(s, "|") > content.MaxItems {
		return nil, content.TooMany(content.MaxItems, "lines and marks")
	}
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = expandTabs(strings.TrimRight(line, " \t\f\v"))
	}
	p := parser{Content: &content.Content{Root: content.NewRoot(), Markup: s}, names: namesIn(lines)}
	if p.blocks(p.Root, p.mailHeader(lines)); p.cells > content.MaxItems {
		return nil, content.TooMany(content.MaxItems, "cells")
	}
	return p.Content, nil
}

func expandTabs(line string) string {
	if !strings.Contains(line, "\t") {
		return line
	}
	var out strings.Builder
	width := 0
	for _, r := range line {
		if r != '\t' {
			out.WriteRune(r)
			width++
			continue
		}
		out.WriteString("        "[width%8:])
		width += 8 - width%8
	}
	return out.String()
}

var (
	mailField  = text.Pattern(`^([A-Z][\w-]*):(?: +|$)`)
	field      = text.Pattern("^:((?:[^:`\\\\]|\\\\.)+):(?: +|$)")
	bullet     = text.Pattern(`^[-*+•‣⁃](?: +|$)`)
	enumerator = text.Pattern(`^(?:\((?:\d{1,9}|#|[a-zA-Z]|[ivx]+)\)|(?:\d{1,9}|#|[a-zA-Z]|[ivx]+|[IVX]+)[.)])(?: +|$)`)
)

// mailHeader reads the "Name: value" lines that open a Python enhancement proposal, and returns the rest.
func (p *parser) mailHeader(lines []string) []string {
	end := slices.Index(lines, "")
	if end < 2 || !mailField().MatchString(lines[0]) ||
		slices.ContainsFunc(lines[:end], func(line string) bool { return line[0] != ' ' && !mailField().MatchString(line) }) {
		return lines
	}
	for header := lines[:end]; len(header) > 0; {
		match := mailField().FindStringSubmatch(header[0])
		var value []string
		value, header = hanging(header, len(match[0]))
		p.field(p.Root, match[1], value)
	}
	return lines[end:]
}

func (p *parser) field(parent *html.Node, name string, value []string) {
	if !p.started && parent == p.Root {
		shown := content.NewRoot()
		p.inline(shown, strings.Join(value, " "))
		if p.Declare(name, content.TextOf(shown)); strings.EqualFold(name, "title") {
			return
		}
	}
	if strings.Join(value, "") != "" {
		item := content.AddItem(parent, 0)
		started := p.started
		p.body(item, value)
		content.Prefix(item, name+": ")
		p.started = started
	}
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// indented splits off the lines that are blank or indented, and removes their common indent.
func indented(lines []string) (block, rest []string) {
	end, least := 0, -1
	for i, line := range lines {
		if line == "" {
			continue
		}
		if line[0] != ' ' {
			break
		}
		if end = i + 1; least < 0 || indentOf(line) < least {
			least = indentOf(line)
		}
	}
	for _, line := range lines[:end] {
		block = append(block, line[min(least, len(line)):])
	}
	return block, lines[end:]
}

// hanging is [indented] for a block whose first line starts with a marker of some width.
func hanging(lines []string, width int) (block, rest []string) {
	block, rest = indented(lines[1:])
	return append([]string{lines[0][width:]}, block...), rest
}

// item is [hanging] for a list, where indentation beyond the marker's width means something.
func item(lines []string, width int) (block, rest []string) {
	block, rest = hanging(lines, width)
	if i := slices.IndexFunc(block[1:], func(line string) bool { return line != "" }) + 1; i > 0 && block[0] != "" {
		extra := strings.Repeat(" ", max(indentOf(lines[i])-indentOf(block[i])-width, 0))
		for i := 1; i < len(block) && extra != ""; i++ {
			if block[i] != "" {
				block[i] = extra + block[i]
			}
		}
	}
	return block, rest
}

// body fills an item or a cell, which needs no paragraph around a single one.
func (p *parser) body(parent *html.Node, lines []string) {
	p.blocks(parent, lines)
	if only := parent.FirstChild; only != nil && only == parent.LastChild && only.Data == "p" {
		parent.RemoveChild(only)
		content.MoveChildren(only, parent)
	}
}

func (p *parser) blocks(parent *html.Node, lines []string) {
	if p.depth++; p.depth > maxDepth {
		addCode(parent, lines, "")
		lines = nil
	}
	for len(lines) > 0 {
		lines = p.block(parent, lines)
	}
	p.depth--
}

// block reads the block that lines start with, and returns the lines after it.
func (p *parser) block(parent *html.Node, lines []string) (rest []string) {
	line := lines[0]
	var inner []string
	switch {
	case line == "":
		return lines[1:]
	case line[0] == ' ':
		inner, rest = indented(lines)
		p.blocks(content.Add(parent, "blockquote"), inner)
		return rest
	case line == ".." || strings.HasPrefix(line, ".. "), strings.HasPrefix(line, "__ "):
		return p.explicit(parent, lines)
	case gridBorder().MatchString(line):
		return p.gridTable(parent, lines)
	case line[0] == '=' && simpleBorder().MatchString(line):
		return p.simpleTable(parent, lines)
	}
	if rest, ok := p.heading(parent, lines); ok {
		return rest
	}
	switch marker := bullet().FindString(line); {
	case marker != "":
		inner, rest = item(lines, len(marker))
		p.body(content.AddItem(parent, 0), inner)
	case isEnumerated(lines):
		marker = enumerator().FindString(line)
		inner, rest = item(lines, len(marker))
		p.enumerated(parent, strings.TrimSpace(marker), inner)
	case line[0] == ':' && field().MatchString(line):
		match := field().FindStringSubmatch(line)
		inner, rest = hanging(lines, len(match[0]))
		p.field(parent, match[1], inner)
	case line == "|" || strings.HasPrefix(line, "| "):
		inner, rest = untilBlank(lines)
		verse := content.Add(parent, "p")
		for _, line := range strings.Split("\n"+strings.Join(inner, "\n"), "\n|")[1:] {
			p.inline(verse, line)
			content.Add(verse, "br")
		}
	case strings.HasPrefix(line, ">>>"):
		inner, rest = untilBlank(lines)
		addCode(parent, inner, "")
	case len(lines) > 1 && strings.HasPrefix(lines[1], " ") && !strings.HasSuffix(line, "::"):
		inner, rest = indented(lines[1:])
		p.inline(content.Add(content.Add(parent, "p"), "strong"), line)
		p.blocks(parent, inner)
	default:
		return p.paragraph(parent, lines)
	}
	return rest
}

func untilBlank(lines []string) (block, rest []string) {
	if end := slices.Index(lines, ""); end >= 0 {
		return lines[:end], lines[end:]
	}
	return lines, nil
}

// isEnumerated tells an item from a paragraph that starts with an initial or a year.
func isEnumerated(lines []string) bool {
	return enumerator().MatchString(lines[0]) && (len(lines) == 1 || lines[1] == "" || lines[1][0] == ' ' || enumerator().MatchString(lines[1]))
}

func (p *parser) enumerated(parent *html.Node, marker string, lines []string) {
	number, _ := strconv.Atoi(strings.Trim(marker, "().")) // 0 for a letter
	if strings.Contains(marker, "#") {
		if number = 1; parent.LastChild != nil && parent.LastChild.Data == "ol" {
			last, _ := strconv.Atoi(content.Attr(parent.LastChild.LastChild, "value"))
			number += last
		}
	}
	entry := content.AddItem(parent, number)
	if p.body(entry, lines); number == 0 {
		content.Prefix(entry, marker+" ")
	}
}

func isAdornment(line string) bool {
	return len(line) >= 2 && strings.ContainsAny(line[:1], "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~") && strings.Trim(line, line[:1]) == ""
}

func (p *parser) heading(parent *html.Node, lines []string) (rest []string, ok bool) {
	var title, style string
	switch {
	case len(lines) > 2 && isAdornment(lines[0]) && lines[1] != "" && lines[2] == lines[0]:
		title, style, rest = lines[1], lines[0][:2], lines[3:]
	case len(lines[0]) >= 4 && isAdornment(lines[0]):
		return lines[1:], true // a transition
	case len(lines) > 1 && isAdornment(lines[1]) && lines[1] != "::" && len(lines[1]) >= min(utf8.RuneCountInString(lines[0]), 4):
		title, style, rest = lines[0], lines[1][:1], lines[2:]
	default:
		return nil, false
	}
	if !slices.Contains(p.adornments, style) {
		p.adornments = append(p.adornments, style)
	}
	level := 1 + slices.Index(p.adornments, style)
	if p.Title != "" {
		level++
	}
	p.inline(content.AddHeading(parent, level), strings.TrimSpace(title))
	return rest, true
}

func (p *parser) paragraph(parent *html.Node, lines []string) (rest []string) {
	end := 1
	for end < len(lines) && lines[end] != "" && lines[end][0] != ' ' {
		end++
	}
	s, opensCode := strings.CutSuffix(strings.Join(lines[:end], "\n"), "::")
	if opensCode && s != "" && !strings.HasSuffix(s, " ") && !strings.HasSuffix(s, "\n") {
		s += ":"
	}
	if p.started = true; s != "" {
		p.inline(content.Add(parent, "p"), s)
	}
	if rest = lines[end:]; opensCode {
		var code []string
		code, rest = indented(rest)
		addCode(parent, code, "")
	}
	return rest
}

func addCode(parent *html.Node, lines []string, language string) {
	if code := strings.Trim(strings.Join(lines, "\n"), "\n"); code != "" {
		pre := content.AddText(content.Add(parent, "pre"), code)
		if language != "" && language != "text" && language != "none" {
			content.SetAttr(pre, "class", "language-"+language)
		}
	}
}
