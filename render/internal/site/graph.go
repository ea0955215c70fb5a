package site

import (
	"fmt"
	"slices"

	"compendium/render/internal/display"
)

// A graph is columns of links with curves between them. The labels are HTML, so
// they wrap, flip and take focus like other text; only the curves are drawn,
// and those stretch to whatever height the columns come to.
type graph struct {
	Columns []column
}

type column struct {
	Nodes []node
	// Curves lead to the next column.
	Curves []curve
}

type node struct {
	link
	Key, Class string
}

type curve struct {
	Path, From, To, Class string
	Width                 float64
}

const hues = 6

// curvePath joins row i of n to row j of m, in a box of 100 by 1000.
func curvePath(i, n, j, m int) string {
	from, to := (float64(i)+0.5)*1000/float64(n), (float64(j)+0.5)*1000/float64(m)
	return fmt.Sprintf("M0 %.2fC50 %.2f 50 %.2f 100 %.2f", from, from, to, to)
}

func hue(section int) string { return fmt.Sprintf("hue%d", section%hues) }

func flowGraph(flow *display.Flow) *graph {
	if flow == nil {
		return nil
	}
	var sections, sources column
	for i, s := range flow.Sections {
		sections.Nodes = append(sections.Nodes, node{link{Href: "#" + s.Anchor, Text: s.Title}, s.Anchor, hue(i)})
	}
	for _, s := range flow.Sources {
		sources.Nodes = append(sources.Nodes, node{link: link{Href: "#" + s.Anchor, Text: s.Title, Mark: s.ID}, Key: s.Anchor})
	}
	for _, e := range flow.Edges {
		sections.Curves = append(sections.Curves, curve{
			Path: curvePath(e.From, len(flow.Sections), e.To, len(flow.Sources)), Class: hue(e.From),
			From: flow.Sections[e.From].Anchor, To: flow.Sources[e.To].Anchor, Width: min(0.5+1.25*float64(e.Findings), 12),
		})
	}
	return &graph{[]column{sections, sources}}
}

// neighbourGraph puts a page between those that link to it and those that it links to.
func neighbourGraph(in []link, self string, out []link) *graph {
	const most = 8
	if len(in)+len(out) == 0 {
		return nil
	}
	side := func(links []link, class string) (c column) {
		for i, l := range links[:min(len(links), most)] {
			c.Nodes = append(c.Nodes, node{l, fmt.Sprint(class, "-", i), class})
		}
		if len(links) > most {
			c.Nodes = append(c.Nodes, node{link{Text: fmt.Sprintf("and %d more", len(links)-most)}, class, class})
		}
		return c
	}
	left, right := side(in, hue(0)), side(out, hue(1))
	centre := column{Nodes: []node{{link{Text: self}, "self", "self"}}}
	for i, n := range left.Nodes {
		left.Curves = append(left.Curves, curve{curvePath(i, len(left.Nodes), 0, 1), n.Key, "self", n.Class, 1.5})
	}
	for i, n := range right.Nodes {
		centre.Curves = append(centre.Curves, curve{curvePath(0, 1, i, len(right.Nodes)), "self", n.Key, n.Class, 1.5})
	}
	return &graph{slices.DeleteFunc([]column{left, centre, right}, func(c column) bool { return c.Nodes == nil })}
}
