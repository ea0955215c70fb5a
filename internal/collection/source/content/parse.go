package content

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// ParseHTML counts before it builds the tree, since the parser cannot be stopped part way.
func ParseHTML(page string) (*html.Node, error) {
	const fewTags = 500 // however they are left open, these cannot make a million
	if (len(page) > 1<<20 || strings.Count(page, "<") > fewTags) && hasMoreElements(page, MaxItems) {
		return nil, TooMany(MaxItems, "elements")
	}
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return nil, Unreadable("HTML nested more than %d deep", MaxDepth)
	}
	return root, nil
}

func hasMoreElements(page string, limit int) bool {
	var open formatting
	inParagraph := false
	tokens := html.NewTokenizer(strings.NewReader(page))
	for count := 0; count <= limit; {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return false
		case html.CommentToken:
			count++
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			raw := string(tokens.Raw())
			name, _ := tokens.TagName()
			tag := atom.Lookup(name)
			// The parser makes an element of </br>, and of a </p> that closes nothing.
			isStray := tag == atom.Br || tag == atom.P && !inParagraph
			if tag == atom.P {
				inParagraph = kind != html.EndTagToken
			}
			if kind == html.EndTagToken && !isStray {
				open.end(tag)
				continue
			}
			count += 1 + open.copies()
			open.start(openTag{tag, raw})
		}
	}
	return true
}

// formatting follows the tags such as <b> that were never closed, which the
// parser copies into every later paragraph up to the end of a table's cell.
type formatting struct {
	tags   []openTag
	tables []int // how many tags were open at the start of each open table
}

type openTag struct {
	name atom.Atom
	raw  string
}

// copies estimates the elements that one more block brings with it, past the few that any page has open.
func (f *formatting) copies() (n int) {
	for _, t := range f.tags {
		n += 1 + len(t.raw)/256
	}
	return max(n-4, 0)
}

func (f *formatting) start(t openTag) {
	switch t.name {
	case atom.Table:
		f.tables = append(f.tables, len(f.tags))
	case atom.Td, atom.Th:
		f.endCell()
	case atom.A:
		f.end(atom.A) // links do not nest
		f.tags = append(f.tags, t)
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		if !slices.Contains(f.tags, t) { // of tags that are alike, the parser keeps only three
			f.tags = append(f.tags, t)
		}
	}
}

func (f *formatting) end(tag atom.Atom) {
	if tag == atom.Table && len(f.tables) > 0 {
		f.endCell()
		f.tables = f.tables[:len(f.tables)-1]
	}
	for i, t := range slices.Backward(f.tags) {
		if t.name == tag {
			f.tags = slices.Delete(f.tags, i, i+1)
			return
		}
	}
}

func (f *formatting) endCell() {
	if len(f.tables) > 0 {
		f.tags = f.tags[:min(len(f.tags), f.tables[len(f.tables)-1])]
	}
}
