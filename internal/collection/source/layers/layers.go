// Package layers works out what lies over and under each shape of a slide, so that text
// which is covered, or has the colour of its background, is not read.
package layers

import "slices"

const (
	// mostLayers bounds the work on one slide, since each shape is tried against all the others.
	mostLayers = 2000
	// MostShared bounds the shapes of a master, which each of its slides stacks again. With more, no background is known.
	MostShared = 300
)

// Box is a rectangle, in any unit.
type Box struct{ X, Y, Width, Height float64 }

func (b Box) isEmpty() bool { return b.Width <= 0 || b.Height <= 0 }

func (b Box) holds(o Box) bool {
	return b.X <= o.X && b.Y <= o.Y && o.X+o.Width <= b.X+b.Width && o.Y+o.Height <= b.Y+b.Height
}

func (b Box) touches(o Box) bool {
	return b.X < o.X+o.Width && o.X < b.X+b.Width && b.Y < o.Y+o.Height && o.Y < b.Y+b.Height
}

// Layer is a shape. Its Box is empty if its place is not known.
type Layer struct {
	Box
	// IsFilled is whether it paints anything but text, and Colour is empty unless that is all of one known colour.
	IsFilled bool
	Colour   string
	// IsSolid is whether it hides all of its box, for as long as the slide is shown.
	IsSolid bool
}

// Stack is the shapes of a slide, from the lowest.
type Stack struct {
	// Background is the slide's colour, or empty if it has no single one.
	Background string
	Layers     []Layer
}

// Behind returns the colour behind the text of a layer, or "" if that is not sure.
func (s *Stack) Behind(layer int) string {
	if own := s.Layers[layer]; own.IsFilled {
		return own.Colour
	}
	return s.Under(layer)
}

// Under is [Stack.Behind] for a place that the layer itself leaves bare.
func (s *Stack) Under(layer int) string {
	if layer > mostLayers {
		return ""
	}
	own := s.Layers[layer]
	for _, under := range slices.Backward(s.Layers[:layer]) {
		switch {
		case !under.IsFilled:
		case under.IsSolid && !own.isEmpty() && under.holds(own.Box):
			return under.Colour
		case own.isEmpty() || under.isEmpty() || under.touches(own.Box):
			return ""
		}
	}
	return s.Background
}

// IsCovered reports whether a higher layer hides all of one.
func (s *Stack) IsCovered(layer int) bool {
	own := s.Layers[layer]
	return !own.isEmpty() && len(s.Layers) <= mostLayers &&
		slices.ContainsFunc(s.Layers[layer+1:], func(over Layer) bool { return over.IsSolid && over.holds(own.Box) })
}
