// Package xmlzip reads XML, and the zip archives of XML that office files and books are, within limits.
package xmlzip

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"compendium/internal/collection/source/content"
)

// MaxItems bounds the tags and attributes of all the parts of a file together.
const MaxItems = 4_000_000

// Node is an element, known by its name without a prefix, or else text. A nil Node is an empty one.
type Node struct {
	Name     string
	Data     string // of text, which has no name
	Children []*Node
	attrs    []attribute
}

type attribute struct{ name, value string }

// Child follows names down the tree, and is nil where they lead nowhere.
func (n *Node) Child(names ...string) *Node {
	if n == nil || len(names) == 0 {
		return n
	}
	for _, child := range n.Children {
		if child.Name == names[0] {
			return child.Child(names[1:]...)
		}
	}
	return nil
}

// All yields the children that have a name, or with "" every child element.
func (n *Node) All(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for _, child := range n.Children {
			if child.Name != "" && (name == "" || child.Name == name) && !yield(child) {
				return
			}
		}
	}
}

// Find returns the outermost elements that have a name, at any depth.
func (n *Node) Find(name string) (found []*Node) {
	for child := range n.All("") {
		if child.Name == name {
			found = append(found, child)
		} else {
			found = append(found, child.Find(name)...)
		}
	}
	return found
}

// Attr takes a name without its prefix. An id that has a prefix is "r:id", since an element can have both.
func (n *Node) Attr(name string) string {
	if n != nil {
		for _, a := range n.attrs {
			if a.name == name {
				return a.value
			}
		}
	}
	return ""
}

// Int is 0 for an attribute that is missing or is no number.
func (n *Node) Int(name string) int {
	number, _ := strconv.ParseInt(n.Attr(name), 10, 32)
	return int(number)
}

// Text joins all the text inside n.
func (n *Node) Text() string {
	switch {
	case n == nil:
		return ""
	case len(n.Children) == 1:
		return n.Children[0].Text()
	}
	var s strings.Builder
	s.WriteString(n.Data)
	for _, child := range n.Children {
		s.WriteString(child.Text())
	}
	return s.String()
}

func countItems(data []byte) int {
	return bytes.Count(data, []byte("<")) + bytes.Count(data, []byte("="))
}

var errMalformed = errors.New("malformed XML")

// Parse returns the root element. It expands only HTML's entities, and opens no other file.
func Parse(data []byte) (*Node, error) {
	if countItems(data) > MaxItems {
		return nil, content.TooMany(MaxItems, "tags and attributes")
	}
	return parse(bytes.NewReader(data), func(*Node, int) (bool, error) { return false, nil })
}

// parse shows take each element as it ends, with its depth below the root. One that is taken is left out of the tree.
func parse(source io.Reader, take func(n *Node, depth int) (bool, error)) (*Node, error) {
	decoder := xml.NewDecoder(source)
	decoder.Entity, decoder.CharsetReader = xml.HTMLEntity, charset.NewReaderLabel
	decoder.Strict = false // an entity that only a DTD defines stays as it is written
	open := []*Node{{}}
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && len(open) == 1 {
			for root := range open[0].All("") {
				return root, nil
			}
		}
		if content.IsUnreadable(err) {
			return nil, err
		} else if err != nil {
			return nil, errMalformed
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > content.MaxDepth/2 {
				return nil, content.Unreadable("XML nested more than %d deep", content.MaxDepth/2)
			}
			n := newElement(token)
			parent.Children, open = append(parent.Children, n), append(open, n)
		case xml.EndElement:
			if token.Name.Local != parent.Name {
				return nil, errMalformed
			}
			open = open[:len(open)-1]
			isTaken, err := take(parent, len(open)-1)
			if err != nil {
				return nil, err
			}
			if isTaken {
				// The white space before it goes too.
				siblings := &open[len(open)-1].Children
				for *siblings = (*siblings)[:len(*siblings)-1]; len(*siblings) > 0 && (*siblings)[len(*siblings)-1].Name == ""; {
					*siblings = (*siblings)[:len(*siblings)-1]
				}
			}
		case xml.CharData:
			parent.Children = append(parent.Children, &Node{Data: string(token)})
		}
	}
}

func newElement(token xml.StartElement) *Node {
	n := &Node{Name: token.Name.Local, attrs: make([]attribute, len(token.Attr))}
	for i, a := range token.Attr {
		n.attrs[i] = attribute{a.Name.Local, a.Value}
		if a.Name.Local == "id" && a.Name.Space != "" {
			n.attrs[i].name = "r:id"
		}
	}
	return n
}

// CopyTo appends n to an HTML tree as it is, for the XML that HTML can hold, such as MathML.
func (n *Node) CopyTo(parent *html.Node) {
	if n.Name == "" {
		content.AddText(parent, n.Data)
		return
	}
	element := content.Add(parent, n.Name)
	for _, a := range n.attrs {
		element.Attr = append(element.Attr, html.Attribute{Key: a.name, Val: a.value})
	}
	for _, child := range n.Children {
		child.CopyTo(element)
	}
}
