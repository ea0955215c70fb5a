package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

const (
	// A link, footnote or tag, and whatever could hide one, begins and ends with these.
	openers, closers = "[<`\\", "]>`)"
	// A larger block is parsed whole, so that it meets the same limits as when it is rendered.
	maxNarrowedBytes = 4096
)

// narrower spares [Scan] the inline parsing of plain prose, which is most of a
// page. goldmark has no hook between its block and inline passes, so this is an
// inline parser of nothing that acts when the first block is done.
type narrower struct{}

func (narrower) Trigger() []byte { return nil }

func (narrower) Parse(ast.Node, text.Reader, parser.Context) ast.Node { return nil }

func (narrower) CloseBlock(block ast.Node, reader text.Reader, pc parser.Context) {
	if s := stateOf(pc); s.outlineOnly {
		s.outlineOnly = false
		narrowBlocks(block.OwnerDocument(), reader.Source())
	}
}

func narrowBlocks(parent ast.Node, src []byte) {
	for node := parent.FirstChild(); node != nil && node.Type() == ast.TypeBlock; node = node.NextSibling() {
		switch node.(type) {
		case *ast.Paragraph, *ast.TextBlock, *extast.TableCell:
			narrow(node.Lines(), src)
		default:
			narrowBlocks(node, src)
		}
	}
}

// narrow cuts lines down to the span from the first opener to the last closer.
// It keeps two bytes on each side, which tell an image or a check box from a link.
func narrow(lines *text.Segments, src []byte) {
	const margin = 2
	if lines.Len() == 0 {
		return
	}
	start, stop := lines.At(0).Start, lines.At(lines.Len()-1).Stop
	if stop-start > maxNarrowedBytes {
		return
	}
	from, to := stop, start
	for _, c := range []byte(openers) { // four vectorised searches beat one IndexAny
		if at := bytes.IndexByte(src[start:from], c); at >= 0 {
			from = start + at
		}
	}
	if at := bytes.LastIndexAny(src[from:stop], closers); at >= 0 {
		to = from + at + 1
	}
	if from >= to {
		lines.SetSliced(0, 0)
		return
	}
	first, last := 0, lines.Len()-1
	for first < last && lines.At(first+1).Start < from {
		first++
	}
	for last > first && lines.At(last).Start >= to {
		last--
	}
	lines.SetSliced(first, last+1)
	head := lines.At(0)
	lines.Set(0, head.WithStart(max(head.Start, min(from, head.Stop)-margin)))
	tail := lines.At(last - first)
	lines.Set(last-first, tail.WithStop(min(tail.Stop, to+margin)))
}
