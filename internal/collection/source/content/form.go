package content

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Tick is what a form's tick box reads as.
func Tick(isTicked bool) string {
	if isTicked {
		return "☒"
	}
	return "☐"
}

// showAnswers turns into text what was filled into a page's fields. Tick boxes count only on a page where one is ticked.
func showAnswers(root *html.Node) {
	has := func(n *html.Node, key string) bool {
		_, ok := lookUp(n, key)
		return ok
	}
	show := func(field *html.Node, answer string) {
		if Ink(answer) > 0 {
			MoveChildren(field, NewRoot())
			rename(AddText(field, " "+answer+" "), atom.Span)
		}
	}
	var boxes []*html.Node
	for n := range root.Descendants() {
		switch n.DataAtom {
		case atom.Textarea:
			show(n, TextOf(n))
		case atom.Select:
			var chosen []string
			for option := range n.Descendants() {
				if has(option, "selected") {
					chosen = append(chosen, TextOf(option))
				}
			}
			show(n, strings.Join(chosen, ", "))
		case atom.Input:
			switch strings.ToLower(Attr(n, "type")) {
			case "checkbox", "radio":
				boxes = append(boxes, n)
			case "", "text", "number", "date", "time", "email", "tel", "url":
				show(n, Attr(n, "value"))
			}
		}
	}
	if slices.ContainsFunc(boxes, func(n *html.Node) bool { return has(n, "checked") }) {
		for _, box := range boxes {
			show(box, Tick(has(box, "checked")))
		}
	}
}
