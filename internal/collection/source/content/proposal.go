package content

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
)

// Proposal marks a change that nobody has accepted: the words that it would add, and those that they would replace.
// Either may be empty. Each sentence has a mark of its own, so that none can be quoted whole as the text.
func Proposal(added, removed string) string {
	const proposed, struck = "[proposed: ", "[proposed deletion: "
	words := added + removed
	if Ink(words) == 0 {
		return cmp.Or(added, removed)
	}
	if strings.Contains(removed, Withheld) { // once, however many runs it stands for
		removed = removed[:len(removed)-len(strings.TrimLeft(removed, " "))] + Withheld + removed[len(strings.TrimRight(removed, " ")):]
	}
	var marks []string
	for _, side := range [][2]string{{proposed, text.Squeeze(added)}, {struck, text.Squeeze(removed)}} {
		for _, sentence := range text.Sentences(side[1]) {
			marks = append(marks, side[0]+sentence.In(side[1])+"]")
		}
	}
	if len(marks) == 2 && Ink(added) > 0 && Ink(removed) > 0 {
		marks = []string{proposed + text.Squeeze(added) + "; in place of: " + text.Squeeze(removed) + "]"}
	}
	// The spaces around the words stay around their mark.
	marked := strings.Join(marks, " ")
	if strings.HasPrefix(added, " ") || strings.HasPrefix(removed, " ") {
		marked = " " + marked
	}
	if strings.HasSuffix(added, " ") || strings.HasSuffix(removed, " ") {
		marked += " "
	}
	return marked
}

// Change says whether a pending tracked change would add some text or remove it.
type Change string

// The changes.
const (
	Unchanged Change = ""
	Added     Change = "added"
	Removed   Change = "removed"
)

// AddChange returns where text goes that has a change. [SpellOut] writes it as a [Proposal].
func AddChange(parent *html.Node, change Change) *html.Node {
	if change == Unchanged {
		return parent
	}
	return Add(parent, "span", changeKey, string(change))
}

// stretch is some words of a paragraph that stay, and the change that follows them.
type stretch struct {
	kept           []*html.Node
	added, removed string
	mark           *html.Node // where the change is written
}

// markChanges rewrites the pending changes in a block's own text, and says in its place that it has some.
func markChanges(block *html.Node) {
	stretches := []stretch{{}}
	var gather func(n *html.Node)
	gather = func(n *html.Node) {
		switch change, last := Change(Attr(n, changeKey)), &stretches[len(stretches)-1]; {
		case change != Unchanged:
			w := blockWriter{open: text.Block{Kind: text.Row}}
			w.children(n)
			if s := strings.NewReplacer("\t", " ", "\n", " ").Replace(string(w.line)); change == Added {
				last.added += s
			} else {
				last.removed += s
			}
			MoveChildren(n, NewRoot())
			n.Attr, last.mark = nil, n
		case n.Type == html.TextNode && last.mark == nil:
			last.kept = append(last.kept, n)
		case n.Type == html.TextNode:
			stretches = append(stretches, stretch{kept: []*html.Node{n}})
		case n == block || !IsBlock(n):
			for child := range n.ChildNodes() {
				gather(child)
			}
		}
	}
	gather(block)
	hasMark := false
	for _, s := range wholeWords(append(stretches, stretch{})) {
		AddText(s.mark, Proposal(s.added, s.removed))
		hasMark = hasMark || Ink(s.added+s.removed) > 0
	}
	for n := range block.Ancestors() {
		if n.DataAtom == atom.Tr {
			block = n
		}
	}
	if hasMark {
		SetPlace(block, "with a pending change")
	}
}

// isInWord is false in the scripts that have no spaces.
func isInWord(r rune) bool { return !unicode.IsSpace(r) && (r < 0x2e80 || r > 0xffff) }

// touches reports whether a change, at one of its edges, is part of a word.
func (s stretch) touches(edge func(string) (rune, int)) bool {
	added, _ := edge(s.added)
	removed, _ := edge(s.removed)
	return (isInWord(added) || s.added == "") && (isInWord(removed) || s.removed == "") && s.added+s.removed != ""
}

// wholeWords returns the changes, each widened to the words that it touches: 30 becomes 35, and not 0 becomes 5.
// The last stretch must be empty.
func wholeWords(stretches []stretch) (changes []stretch) {
	for i := 0; stretches[i].mark != nil; i++ {
		s := stretches[i]
		for j := len(s.kept) - 1; j >= 0 && s.touches(utf8.DecodeRuneInString); j-- {
			n := s.kept[j]
			start := strings.TrimLeft(n.Data[len(strings.TrimRightFunc(n.Data, isInWord)):], `("“‘`)
			if s.added, s.removed, n.Data = start+s.added, start+s.removed, strings.TrimSuffix(n.Data, start); n.Data != "" {
				break
			}
		}
		for s.touches(utf8.DecodeLastRuneInString) {
			next := &stretches[i+1]
			if len(next.kept) == 0 && next.mark != nil { // the word has another change
				s.added, s.removed, i = s.added+next.added, s.removed+next.removed, i+1
				continue
			} else if len(next.kept) == 0 {
				break
			}
			n := next.kept[0]
			end := strings.TrimRight(n.Data[:len(n.Data)-len(strings.TrimLeftFunc(n.Data, isInWord))], `.,;:!?)"”’`)
			if s.added, s.removed, n.Data = s.added+end, s.removed+end, n.Data[len(end):]; n.Data != "" {
				break
			}
			next.kept = next.kept[1:]
		}
		changes = append(changes, s)
	}
	return changes
}
