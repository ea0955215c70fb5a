// Package blocks takes Markdown apart into its top-level blocks, and keeps the
// blocks that one source gave a page apart from what people wrote around them.
//
// Those blocks are the source's part of the page. A block's print is a short hash of its text, and a passage is a block that states something.
package blocks

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"compendium/internal/base/markdown"
)

// Kind is a block's role.
type Kind uint8

// The kinds.
const (
	// Other is a list, table, quotation, rule or raw HTML.
	Other Kind = iota
	Paragraph
	Heading
	Code
	// Definition is "[label]: target".
	Definition
	// Footnote is "[^label]: text".
	Footnote
	// Marker opens or closes a source's part of a page.
	Marker
)

// Block is one top-level block, exactly as it is written.
type Block struct {
	Kind Kind
	Text string
	// Start is Text's offset in the document, and Line its first line, from 1.
	Start, Line int
	// Level, Title and Anchor are a heading's. A footnote's Title is its label.
	Level         int
	Title, Anchor string
	// Notes are the labels of the footnotes that the block uses.
	Notes []string

	links []markdown.Link
}

// Split returns the blocks of a document. Together they hold all of it but the
// blank lines between them.
func Split(document string) []Block {
	tree, outline := markdown.ParseOutline([]byte(document))
	starts := startsOf(tree, document)
	blocks := make([]Block, 0, len(starts))
	links, headings, notes, line := outline.Links, outline.Headings, outline.Footnotes, 1
	for i, b := range starts {
		end := len(document)
		if i+1 < len(starts) {
			end = starts[i+1].Start
		}
		b.Text, b.Line = trimBlankLines(document[b.Start:end]), line
		line += strings.Count(document[b.Start:end], "\n")
		b.links = takeWhile(&links, func(l markdown.Link) bool { return l.Offset < end })
		for _, note := range takeWhile(&notes, func(n markdown.Footnote) bool { return n.Line < line || end == len(document) }) {
			b.Notes = append(b.Notes, note.Label)
		}
		if inside := takeWhile(&headings, func(h markdown.Heading) bool { return h.Offset < end }); b.Kind == Heading && len(inside) > 0 {
			b.Level, b.Title, b.Anchor = inside[0].Level, inside[0].Text, inside[0].Anchor
		}
		if b.Text != "" {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// startsOf returns where each block begins. What the parser drops, such as a
// footnote that nothing uses, is a block of its own only after a heading or a
// marker, and otherwise stays with the block before it.
func startsOf(tree ast.Node, document string) []Block {
	var starts []Block
	var add func(parent ast.Node)
	add = func(parent ast.Node) {
		for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
			if node.Kind() == extast.KindFootnoteList {
				add(node)
				continue
			}
			at := position(node)
			if at < 0 || at >= len(document) {
				continue
			}
			b := Block{Kind: kindOf(node), Start: strings.LastIndexByte(document[:at], '\n') + 1}
			first, _, _ := strings.Cut(document[b.Start:], "\n")
			if note, ok := node.(*extast.Footnote); ok {
				if b.Title = string(note.Ref); !strings.HasPrefix(first, "[^") {
					continue // it is inside a list or a quotation
				}
			}
			if isMarker(first) {
				b.Kind = Marker
			}
			starts = append(starts, b)
			if b.Kind == Marker || b.Kind == Heading && strings.HasPrefix(first, "#") {
				starts = append(starts, Block{Start: skipBlankLines(document, b.Start+len(first))})
			}
		}
	}
	add(tree)
	starts = append(starts, Block{Start: 0}, Block{Start: skipBlankLines(document, 0)})
	// Of two that start together, the one that the parser knows comes first.
	slices.SortStableFunc(starts, func(a, b Block) int { return cmp.Or(a.Start-b.Start, int(b.Kind)-int(a.Kind)) })
	return slices.CompactFunc(starts, func(a, b Block) bool { return a.Start == b.Start })
}

func position(node ast.Node) int {
	for ; node != nil && node.Type() == ast.TypeBlock; node = node.FirstChild() {
		at := node.Pos()
		if lines := node.Lines(); lines.Len() > 0 && (at < 0 || lines.At(0).Start < at) {
			at = lines.At(0).Start
		}
		if at >= 0 {
			return at
		}
	}
	return -1
}

func kindOf(node ast.Node) Kind {
	switch node.(type) {
	case *ast.Paragraph:
		return Paragraph
	case *ast.Heading:
		return Heading
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return Code
	case *ast.LinkReferenceDefinition:
		return Definition
	case *extast.Footnote:
		return Footnote
	}
	return Other
}

func skipBlankLines(s string, at int) int {
	rest := strings.TrimLeft(s[at:], " \t\n")
	if rest == "" {
		return len(s)
	}
	return strings.LastIndexByte(s[:len(s)-len(rest)], '\n') + 1
}

func trimBlankLines(s string) string {
	ink := len(strings.TrimRight(s, " \t\n"))
	if end := strings.IndexByte(s[ink:], '\n'); ink > 0 && end >= 0 {
		return s[:ink+end]
	} else if ink > 0 {
		return s
	}
	return ""
}

func takeWhile[T any](list *[]T, take func(T) bool) []T {
	n := 0
	for n < len(*list) && take((*list)[n]) {
		n++
	}
	taken := (*list)[:n:n]
	*list = (*list)[n:]
	return taken
}

// Print identifies a block by its text.
func (b Block) Print() string {
	sum := sha256.Sum256([]byte(strings.TrimRight(b.Text, " \t")))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5]))
}

// Plain is the block as a reader sees it.
func (b Block) Plain() string {
	var parts []string
	for _, part := range markdown.Blocks([]byte(b.Text)) {
		parts = append(parts, part.Text)
	}
	return strings.Join(parts, " ")
}

// Closed returns the block so that it cannot swallow what is put after it, as
// a document's last block does if it leaves a fence or a comment open.
func (b Block) Closed() Block {
	if after := Split(b.Text + "\n\n" + opening("x")); after[len(after)-1].Kind == Marker {
		return b
	}
	if opener := strings.TrimLeft(b.Text, " "); b.Kind == Code {
		b.Text += "\n" + opener[:len(opener)-len(strings.TrimLeft(opener, opener[:1]))]
		return b
	}
	fence := strings.Repeat("`", strings.Count(b.Text, "`")+3)
	return Block{Kind: Code, Text: fence + "\n" + b.Text + "\n" + fence, Start: b.Start, Line: b.Line}
}

// AtLevel writes a heading, given as it is in a document, at another level.
func AtLevel(heading string, level int) string {
	words := strings.TrimLeft(heading, " ")
	if underline := strings.LastIndexByte(words, '\n'); underline < 0 {
		words = strings.TrimLeft(words, "#")
	} else if strings.Trim(words[underline:], "\n=- \t") == "" {
		words = " " + strings.ReplaceAll(words[:underline], "\n", " ")
	} else {
		return heading
	}
	return strings.Repeat("#", min(max(level, 1), 6)) + words
}

// Relink returns the block's text, made to stand apart from its document. Each
// link leads where resolve says, or is left as its words if resolve returns "".
func (b Block) Relink(resolve func(markdown.Link) string) string {
	var edits []markdown.Edit
	for _, link := range b.links {
		if link.Form != markdown.Auto && link.Form != markdown.Definition {
			edits = append(edits, link.From(b.Start).Detach(b.Text, resolve(link))...)
		}
	}
	return markdown.Apply(b.Text, edits)
}

// End is the offset in the document at which the block ends.
func (b Block) End() int { return b.Start + len(b.Text) }

// Find returns the block with this print, which has no text if there is none.
func Find(all []Block, id string) Block {
	if at := slices.IndexFunc(all, func(b Block) bool { return b.Print() == id }); at >= 0 {
		return all[at]
	}
	return Block{}
}
