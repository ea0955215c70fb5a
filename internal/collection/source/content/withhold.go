package content

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Withheld stands in a [Proposal] for words that would be removed, where the file is read to be published.
const Withheld = "text left out"

// Withhold takes out of a tree what its author may not mean others to see: comments, words that a pending change
// would remove, and the names of what is hidden. It leaves word that they were there. It must come before [SpellOut].
func Withhold(root *html.Node) {
	told := map[string]bool{}
	for n := range root.Descendants() {
		if standIn := Attr(n, privateKey); standIn != "" {
			MoveChildren(n, NewRoot())
			if n.Attr = nil; !told[standIn] {
				rename(AddText(n, standIn), atom.Blockquote) // which no page takes for its description
			}
			told[standIn] = true
		}
		if Change(Attr(n, changeKey)) != Removed || InkIn(n) == 0 && First(n, atom.Img) == nil {
			continue
		}
		// The spaces at its edges say whether the change is part of a word.
		s := TextOf(n)
		before, words, after := "", strings.TrimSpace(s), ""
		if words != "" {
			before, after, _ = strings.Cut(s, words)
		}
		MoveChildren(n, NewRoot())
		AddText(n, before+Withheld+after)
		for link := range n.Ancestors() {
			link.Attr = slices.DeleteFunc(link.Attr, func(a html.Attribute) bool { return a.Key == "href" })
		}
	}
}

// In a draft, the target of a link follows its words between these marks.
const (
	LinkOpen  = "⟦"
	LinkClose = "⟧"
)

// AsDraft makes a tree say what its author would hand in: with its pending changes made, without comments,
// and with the target of each link. It must come before [SpellOut].
func AsDraft(root *html.Node) {
	for n := range root.Descendants() {
		if target, change := Attr(n, "href"), Change(Attr(n, changeKey)); change == Removed || strings.HasPrefix(Attr(n, placeKey), "comment") {
			MoveChildren(n, NewRoot())
		} else if target != "" && target[0] != '#' {
			AddText(n, LinkOpen+target+LinkClose)
		}
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == changeKey })
	}
}
