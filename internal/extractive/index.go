// Package extractive researches local documents without a model. It plans
// sections, and fills them with sentences copied from the documents, as the
// offline profile's agents; and it retrieves passages for models to read.
//
// The same documents, topic and plan always give the same result.
package extractive

import (
	"slices"
	"sort"
	"sync"

	"compendium/internal/source"
	"compendium/internal/text"
)

// maxPartBytes splits long stretches without a heading, which would match every query.
const maxPartBytes = 3000

// Index is a searchable set of documents. It is safe for concurrent use.
type Index struct {
	documents []source.Document
	parts     []part
	ranker    text.Ranker // of parts

	mu      sync.Mutex
	studies map[string]*study // by topic
}

// part is the text under one heading.
type part struct {
	document int
	// trail is the document's title, then the headings down to the part's own.
	trail     []string
	blocks    []text.Block
	continued bool // an earlier part has the same heading
}

func (p *part) heading() string { return p.trail[len(p.trail)-1] }

// NewIndex indexes documents, which it keeps.
func NewIndex(documents []source.Document) *Index {
	x := &Index{documents: documents, studies: map[string]*study{}}
	for i, document := range documents {
		x.parts = append(x.parts, partsOf(i, document)...)
	}
	var texts []string
	for _, p := range x.parts {
		// A heading says more about a part than any of its sentences, so it counts thrice.
		texts = append(append(texts[:0], p.trail...), p.heading(), p.heading())
		for _, block := range p.blocks {
			texts = append(texts, block.Text)
		}
		x.ranker.Add(texts...)
	}
	return x
}

func (x *Index) partsIn(document int) []part {
	start := func(document int) int {
		return sort.Search(len(x.parts), func(i int) bool { return x.parts[i].document >= document })
	}
	return x.parts[start(document):start(document+1)]
}

func partsOf(id int, document source.Document) (parts []part) {
	open, size := part{document: id, trail: []string{document.Title}}, 0
	levels := []int{0}
	flush := func() {
		if len(open.blocks) > 0 {
			parts = append(parts, open)
		}
		open.blocks, size = nil, 0
	}
	for block := range text.Blocks(document.Text) {
		switch block.Kind {
		case text.Aside, text.Label:
		case text.Heading:
			flush()
			depth := len(levels)
			for levels[depth-1] >= block.Level {
				depth--
			}
			levels, open.trail, open.continued = levels[:depth], slices.Clip(open.trail[:depth]), false
			if block.Text != document.Title {
				levels, open.trail = append(levels, block.Level), append(open.trail, block.Text)
			}
		default:
			if size > maxPartBytes {
				flush()
				open.continued = true
			}
			open.blocks = append(open.blocks, block)
			size += len(block.Text)
		}
	}
	flush()
	return parts
}
