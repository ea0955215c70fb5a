package rst

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

var (
	footnoteStart  = text.Pattern(`^\.\. +\[([^\s\]]+)\](?: +|$)`)
	directiveStart = text.Pattern(`^\.\. +([\w.:+-]+?) ?::(?: +|$)`)
)

// directive is a block such as ".. note::".
type directive struct {
	name, argument string
	options        map[string]string
	body           []string
}

// explicit reads a block that starts with two dots. Comments, link targets and substitutions show nothing.
func (p *parser) explicit(parent *html.Node, lines []string) (rest []string) {
	if lines[0] == ".." && (len(lines) == 1 || lines[1] == "") {
		return lines[1:]
	}
	var inner []string
	if match := footnoteStart().FindStringSubmatch(lines[0]); match != nil {
		inner, rest = hanging(lines, len(match[0]))
		note := content.Add(parent, "div")
		p.blocks(note, inner)
		content.Prefix(note, "["+p.names.noteLabel(match[1], &p.names.notesDefined)+"] ")
		return rest
	}
	match := directiveStart().FindStringSubmatch(lines[0])
	if match == nil {
		_, rest = indented(lines[1:])
		return rest
	}
	inner, rest = hanging(lines, len(match[0]))
	p.directive(parent, parseDirective(strings.ToLower(match[1]), inner))
	return rest
}

func parseDirective(name string, lines []string) directive {
	d := directive{name: name, argument: lines[0], options: map[string]string{}, body: lines[1:]}
	for d.argument != "" && len(d.body) > 0 && d.body[0] != "" && !field().MatchString(d.body[0]) && !isCode(name) {
		d.argument, d.body = d.argument+"\n"+d.body[0], d.body[1:]
	}
	for len(d.body) > 0 && field().MatchString(d.body[0]) {
		match := field().FindStringSubmatch(d.body[0])
		end := 1
		for end < len(d.body) && strings.HasPrefix(d.body[end], " ") {
			end++
		}
		d.options[match[1]], d.body = strings.Join(d.body[:end], " ")[len(match[0]):], d.body[end:]
	}
	return d
}

func isCode(name string) bool {
	return slices.Contains([]string{"code", "code-block", "sourcecode", "parsed-literal", "productionlist", "doctest", "testcode", "testoutput"}, name)
}

func (p *parser) directive(parent *html.Node, d directive) {
	switch d.name {
	case "contents", "toctree", "highlight", "include", "literalinclude", "raw", "index", "meta", "sectnum", "role", "default-role",
		"currentmodule", "module", "testsetup", "testcleanup", "tabularcolumns", "target-notes", "todo":
	case "title":
		p.Declare("title", d.argument)
	case "math":
		addCode(parent, append([]string{d.argument}, d.body...), "math")
	case "image", "figure":
		content.Add(content.Add(parent, "p"), "img", "src", d.argument, "alt", d.options["alt"])
		p.blocks(parent, d.body)
	case "list-table", "csv-table", "table":
		p.tableDirective(parent, d)
	case "rubric", "topic", "sidebar", "admonition":
		p.inline(content.Add(content.Add(parent, "p"), "strong"), d.argument)
		p.blocks(parent, d.body)
	case "epigraph", "pull-quote", "highlights":
		p.blocks(content.Add(parent, "blockquote"), append([]string{d.argument, ""}, d.body...))
	case "container", "only", "compound", "glossary", "rst-class", "hlist", "centered":
		p.blocks(parent, d.body)
	case "versionadded", "versionchanged", "versionremoved", "deprecated":
		label := map[string]string{"versionadded": "Added", "versionchanged": "Changed", "versionremoved": "Removed"}[d.name]
		p.labelled(parent, cmp.Or(label, "Deprecated")+" in version ", d)
	default:
		switch {
		case isCode(d.name):
			addCode(parent, d.body, d.argument)
		case strings.Contains(d.name, ":") || slices.Contains([]string{"function", "class", "method", "attribute", "data", "exception", "option"}, d.name):
			addCode(parent, []string{d.argument}, "")
			p.blocks(parent, d.body)
		default:
			p.labelled(parent, strings.ToUpper(d.name[:1])+strings.ReplaceAll(d.name[1:], "-", " ")+": ", d)
		}
	}
}

// labelled reads a note, a warning or any unknown directive, whose name may matter to what it says.
func (p *parser) labelled(parent *html.Node, label string, d directive) {
	box := content.Add(parent, "blockquote")
	if p.blocks(box, append(strings.Split(d.argument, "\n"), d.body...)); box.FirstChild != nil {
		content.Prefix(box, label)
	}
}
