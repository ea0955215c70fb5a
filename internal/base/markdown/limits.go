package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// goldmark is quadratic in places: an opener that never closes scans the rest
// of its paragraph, and emphasis marks are searched one by one.
// The wrappers in this file charge each such step its worst case, in bytes
// scanned, against one budget for the document.
const (
	// MaxDepth is how many blocks may be open at once. A list level takes two.
	MaxDepth = 64

	workBudget = 1 << 29
	// freeMarks in each paragraph are parsed even when the budget is spent, so
	// that one monstrous paragraph does not cost the others their links.
	freeMarks = 32
	// nodeCost is a visit to a node, and allocCost the making of one.
	nodeCost, allocCost = 8, 512
)

var stateKey = parser.NewContextKey()

// state is what the wrappers keep during one parse.
type state struct {
	work       int64
	refusedAt  int // offset of the first markup left as text, or -1
	block      ast.Node
	marks      int // in block
	delimiters int // in block
	footnotes  footnotes
	// outlineOnly asks the narrower to cut plain prose out of the tree.
	outlineOnly bool

	// Noted as they are parsed, since goldmark drops unused footnotes from the tree.
	noted        []ast.Node
	footnoteRefs []text.Segment
}

func stateOf(pc parser.Context) *state {
	s, ok := pc.Get(stateKey).(*state)
	if !ok {
		s = &state{refusedAt: -1}
		pc.Set(stateKey, s)
	}
	return s
}

func (s *state) charge(count, each int) { s.work += int64(count) * int64(each) }

func (s *state) spent() bool { return s.work > workBudget }

func (s *state) refuse(reader text.Reader) {
	if _, at := reader.Position(); s.refusedAt < 0 {
		s.refusedAt = at.Start
	}
}

// admit reports whether one more inline mark in block may be parsed.
func (s *state) admit(block ast.Node, reader text.Reader) bool {
	if block != s.block {
		s.block, s.marks, s.delimiters = block, 0, 0
	}
	if s.marks++; s.marks > freeMarks && s.spent() {
		s.refuse(reader)
		return false
	}
	return true
}

// container guards a block that holds other blocks.
type container struct{ parser.BlockParser }

func (c container) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	s := stateOf(pc)
	depth := 0
	for n := parent; n.Parent() != nil; n = n.Parent() {
		depth++
	}
	if depth >= MaxDepth {
		s.refuse(reader)
		return nil, parser.NoChildren
	}
	return c.BlockParser.Open(parent, reader, pc)
}

func (c container) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	// goldmark keeps a record of each blank line for each open block.
	if line, _ := reader.PeekLine(); util.IsBlank(line) {
		s := stateOf(pc)
		if s.charge(1, allocCost); s.spent() {
			s.refuse(reader)
			return parser.Close
		}
	}
	return c.BlockParser.Continue(node, reader, pc)
}

// inline guards an inline parser and notes the nodes that an outline needs.
type inline struct{ parser.InlineParser }

func (p inline) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	s := stateOf(pc)
	if !s.admit(parent, reader) {
		return nil
	}
	line, at := reader.PeekLine()
	node := p.InlineParser.Parse(parent, reader, pc)
	lines := parent.Lines()
	switch node := node.(type) {
	case *parser.Delimiter:
		s.delimiters += node.Length
		s.charge(s.delimiters, node.Length*nodeCost)
		if node.Length > MaxDepth && s.spent() {
			s.refuse(reader)
			pc.RemoveDelimiter(detach(parent, node))
			return ast.NewTextSegment(node.Segment)
		}
	case *ast.Link, *ast.Image, *ast.AutoLink, *ast.RawHTML, *WikiLink:
		s.charge(lines.Len(), 1)
		s.noted = append(s.noted, node)
	case nil, *ast.Text:
		switch {
		case line[0] == '[' || line[0] == '!':
		case line[0] == ']' && !bytes.HasPrefix(line, []byte("](")) && !bytes.HasPrefix(line, []byte("][")):
			s.charge(lines.Len()+s.marks, 1)
		default:
			s.charge(lines.At(lines.Len()-1).Stop-at.Start, 1)
		}
	}
	return node
}

// detach empties a delimiter and gives it the parent that its removal expects.
func detach(parent ast.Node, d *parser.Delimiter) *parser.Delimiter {
	d.Length = 0
	parent.AppendChild(parent, d)
	return d
}

func (p inline) CloseBlock(parent ast.Node, reader text.Reader, pc parser.Context) {
	if closer, ok := p.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, reader, pc)
	}
}

// transformer skips a paragraph transformer whose cost the budget cannot bear.
type transformer struct {
	parser.ParagraphTransformer
	// sign is text without which the transformer leaves a paragraph alone.
	sign string
	cost func(lines *text.Segments, src []byte) int64
}

func (t transformer) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines, src := node.Lines(), reader.Source()
	if lines.Len() == 0 || !bytes.Contains(whole(lines, src), []byte(t.sign)) {
		return
	}
	if cost := t.cost(lines, src); cost > 0 {
		s := stateOf(pc)
		if s.work+cost > workBudget {
			s.refuse(reader)
			return
		}
		s.work += cost
	}
	t.ParagraphTransformer.Transform(node, reader, pc)
}

// whole is the source from the first line to the last, with what is between them.
func whole(lines *text.Segments, src []byte) []byte {
	return src[lines.At(0).Start:lines.At(lines.Len()-1).Stop]
}

// definitionsCost allows for goldmark copying, at each link definition, the lines after it.
func definitionsCost(lines *text.Segments, src []byte) int64 {
	if lines.Len() <= freeMarks {
		return 0
	}
	return int64(bytes.Count(whole(lines, src), []byte("]:"))) * int64(lines.Len())
}

// tableCost allows for goldmark padding short rows to the header's width, and
// comparing each escaped pipe with every other.
func tableCost(lines *text.Segments, src []byte) int64 {
	if lines.Len() < 2 {
		return 0
	}
	var columns, escaped, size int64
	for i := range lines.Len() {
		line := src[lines.At(i).Start:lines.At(i).Stop]
		if len(bytes.Trim(line, "|-: \t\r\n")) == 0 {
			columns = max(columns, int64(bytes.Count(line, []byte("|"))))
		}
		escaped += int64(bytes.Count(line, []byte(`\|`)))
		size += int64(len(line))
	}
	if columns == 0 {
		return 0
	}
	return max(columns*int64(lines.Len())-size, 0)*allocCost + escaped*escaped*nodeCost
}
