package content

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
)

const hiddenParts = "(hidden parts are left out)"

// NoteHidden appends a line that says what was left out because the file hides it. Empty strings are passed over.
func NoteHidden(parent *html.Node, things ...string) {
	if things = slices.DeleteFunc(things, func(s string) bool { return s == "" }); len(things) > 0 {
		AddText(Add(parent, "p", privateKey, hiddenParts), "(hidden, so not read: "+strings.Join(things, "; ")+")")
	}
}

// NoteHiddenText is [NoteHidden] for text that is marked as hidden, in so many paragraphs.
func NoteHiddenText(parent *html.Node, paragraphs int) {
	if paragraphs > 0 {
		NoteHidden(parent, "text in "+text.Count(paragraphs, "paragraph"))
	}
}

// MostNamed is how many names [Listed] gives.
const MostNamed = 20

// Named is [Listed] for numbers in order, as in "3 rows: 5, 7 to 8".
func Named(noun string, numbers []int, name func(int) string) string {
	var names []string
	for start, i := 0, 0; i < len(numbers); i++ {
		switch {
		case i+1 < len(numbers) && numbers[i+1] == numbers[i]+1:
			continue
		case i == start:
			names = append(names, name(numbers[i]))
		default:
			names = append(names, name(numbers[start])+" to "+name(numbers[i]))
		}
		start = i + 1
	}
	return Listed(noun, len(numbers), names)
}

// Listed counts some things and names the first of them, as in "2 sheets: Old, Notes". It is empty for none.
func Listed(noun string, count int, names []string) string {
	if len(names) > MostNamed {
		names = append(names[:MostNamed:MostNamed], "and more")
	}
	if count == 0 {
		return ""
	}
	return text.Count(count, noun) + ": " + strings.Join(names, ", ")
}

// Remarks gathers what stands around a text: its comments, and the headers and footers of its pages.
type Remarks struct {
	root *html.Node
	seen map[string]bool
}

// AddComment takes a comment's body, and the words that it is about, if it is about any.
func (r *Remarks) AddComment(author, about string, body *html.Node) {
	const longest = 80
	place := strings.TrimSuffix("comment by "+text.Squeeze(author), " by ")
	if about = text.Squeeze(about); len(about) > longest {
		about = strings.ToValidUTF8(about[:longest], "")
		about = about[:max(strings.LastIndexByte(about, ' '), len(about)/2)] + "…"
	}
	if about != "" {
		about = " on “" + strings.ToValidUTF8(about, "") + "”"
	}
	SetAttr(r.add(place, about, body), privateKey, "(comments are left out)")
}

// AddNote is [Remarks.AddComment] for plain words. It returns their paragraph.
func (r *Remarks) AddNote(author, about, words string) *html.Node {
	body := NewRoot()
	defer r.AddComment(author, about, body)
	return AddText(Add(body, "p"), strings.TrimSpace(words))
}

// AddMargin takes the body of a "header" or "footer". One that was there before, or is only a page's number, is left out.
func (r *Remarks) AddMargin(kind string, body *html.Node) {
	if s := TextOf(body); !r.seen[kind+s] && strings.ContainsFunc(pageNumber().ReplaceAllString(s, ""), unicode.IsLetter) {
		r.add("page "+kind, "", body)
		r.seen[kind+s] = true
	}
}

var pageNumber = text.Pattern(`(?i)\bpage\s*\d*(?:\s*of\s*\d*)?`)

func (r *Remarks) add(place, about string, body *html.Node) *html.Node {
	if r.root == nil {
		r.root, r.seen = NewRoot(), map[string]bool{}
	}
	box := Add(r.root, "div")
	SetPlace(box, place)
	MoveChildren(body, box)
	// Each paragraph says what it is, since any may be read alone.
	label := strings.ToUpper(place[:1]) + place[1:]
	for n := range box.Descendants() {
		if HeadingLevel(n) > 0 {
			rename(n, atom.P)
		}
		if n.DataAtom == atom.P && InkIn(n) > 0 && !isCell(n.Parent) {
			Prefix(n, label+about+": ")
			about = ""
		}
	}
	return box
}

// AppendTo moves the remarks to the end of parent.
func (r *Remarks) AppendTo(parent *html.Node) {
	if r.root != nil {
		MoveChildren(r.root, parent)
	}
}
