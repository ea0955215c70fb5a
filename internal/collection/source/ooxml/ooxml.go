// Package ooxml holds what Word, PowerPoint and Excel files share: properties, links between parts, and equations.
package ooxml

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/xmlzip"
)

// maxTargetBytes bounds an address, which each use of a link repeats.
const maxTargetBytes = 2000

// Relations are the links from one part, by id.
type Relations map[string]Relation

// Relation leads to the name of another part, or to an address. Kind is such as "notesSlide".
type Relation struct{ Kind, Target string }

// RelationsOf reads the links of a part, or with "" those of the file.
func RelationsOf(a *xmlzip.Archive, part string) Relations {
	relations := Relations{}
	dir, name := path.Split(part)
	for link := range a.XML(dir + "_rels/" + name + ".rels").All("") {
		r := Relation{path.Base(link.Attr("Type")), link.Attr("Target")}
		if link.Attr("TargetMode") != "External" && !strings.Contains(r.Target, ":") {
			r.Target = xmlzip.Resolve(part, r.Target)
		}
		if len(r.Target) <= maxTargetBytes {
			relations[link.Attr("Id")] = r
		}
	}
	return relations
}

// Part returns the part of a kind, or else usual.
func (r Relations) Part(kind, usual string) (part string) {
	for _, relation := range r {
		if relation.Kind == kind {
			part = max(part, relation.Target)
		}
	}
	return cmp.Or(part, usual)
}

// Open returns a file's archive, its empty content with what its properties declare, and the name of its main part.
func Open(format string, data []byte, usualMain string) (*xmlzip.Archive, *content.Content, string, error) {
	a, err := xmlzip.Open(format, data)
	if err != nil {
		return nil, nil, "", err
	}
	c := &content.Content{Root: content.NewRoot()}
	properties := a.XML("docProps/core.xml")
	c.IsReport = properties.Child("creator").Text() == content.ReportCreator
	for _, names := range [][2]string{
		{"title", "title"}, {"creator", "author"}, {"version", "version"},
		{"language", "language"}, {"identifier", "doi"}, {"contentStatus", "status"},
	} {
		c.Declare(names[1], properties.Child(names[0]).Text())
	}
	return a, c, RelationsOf(a, "").Part("officeDocument", usualMain), nil
}

// IsOn reads a switch such as bold, which is on when present unless it says otherwise.
func IsOn(n *xmlzip.Node) bool {
	value := n.Attr("val")
	return n != nil && value != "0" && value != "false" && value != "off"
}

// IsTrue reads an attribute that is a switch.
func IsTrue(value string) bool { return value == "1" || value == "true" }

// AddEquation appends an oMath element as MathML.
func AddEquation(parent *html.Node, equation *xmlzip.Node) {
	addRow(content.Add(parent, "math"), equation)
}

func addRow(parent *html.Node, n *xmlzip.Node) {
	for child := range n.All("") {
		addTerm(parent, child)
	}
}

func addTerm(parent *html.Node, n *xmlzip.Node) {
	settings := n.Child(n.Name + "Pr")
	symbol := func(name, usual string) string {
		if settings.Child(name) == nil {
			return usual
		}
		return settings.Child(name).Attr("val")
	}
	sign := func(parent *html.Node, s string) { content.AddText(content.Add(parent, "mtext"), s) }
	layout := func(layout *html.Node, arguments ...string) *html.Node {
		for _, name := range arguments {
			addRow(content.Add(layout, "mrow"), n.Child(name))
		}
		return layout
	}
	switch n.Name {
	case "t":
		sign(parent, n.Text())
	case "del", "moveFrom":
	case "r":
		if !IsOn(n.Child("rPr", "strike")) {
			addRow(parent, n)
		}
	case "f":
		if fraction := layout(content.Add(parent, "mfrac"), "num", "den"); symbol("type", "") == "noBar" {
			content.SetAttr(fraction, "linethickness", "0")
		}
	case "sSup":
		layout(content.Add(parent, "msup"), "e", "sup")
	case "sSub":
		layout(content.Add(parent, "msub"), "e", "sub")
	case "sSubSup":
		layout(content.Add(parent, "msubsup"), "e", "sub", "sup")
	case "sPre":
		layout(content.Add(parent, "msubsup"), "none", "sub", "sup")
		layout(parent, "e")
	case "limLow":
		layout(content.Add(parent, "msub"), "e", "lim")
	case "limUpp":
		layout(content.Add(parent, "msup"), "e", "lim")
	case "rad":
		if strings.TrimSpace(n.Child("deg").Text()) == "" {
			layout(content.Add(parent, "msqrt"), "e")
		} else {
			layout(content.Add(parent, "mroot"), "e", "deg")
		}
	case "nary":
		operator := content.Add(parent, "msubsup")
		sign(operator, symbol("chr", "∫"))
		layout(operator, "sub", "sup")
		sign(parent, " ")
		layout(parent, "e")
	case "func":
		layout(parent, "fName")
		sign(parent, " ")
		layout(parent, "e")
	case "acc", "bar":
		layout(parent, "e")
		sign(parent, symbol("chr", map[string]string{"acc": "\u0302", "bar": "\u0305"}[n.Name]))
	case "d", "eqArr", "m", "mr":
		separator := cmp.Or(map[string]string{"d": symbol("sepChr", "|"), "mr": " "}[n.Name], "; ")
		row, between := content.Add(parent, "mrow"), ""
		if n.Name == "d" {
			sign(row, symbol("begChr", "("))
			defer sign(row, symbol("endChr", ")"))
		}
		for part := range n.All("") {
			if part != settings {
				sign(row, between)
				addTerm(row, part)
				between = separator
			}
		}
	default:
		addRow(parent, n)
	}
}
