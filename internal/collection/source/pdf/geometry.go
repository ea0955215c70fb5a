package pdf

import (
	"math"
	"slices"
)

// box is a rectangle, in points. In a frame, y0 is its top.
type box struct{ x0, y0, x1, y1 float64 }

func boxOf(xa, ya, xb, yb float64) box {
	return box{min(xa, xb), min(ya, yb), max(xa, xb), max(ya, yb)}
}

func (b box) width() float64   { return b.x1 - b.x0 }
func (b box) height() float64  { return b.y1 - b.y0 }
func (b box) area() float64    { return max(b.width(), 0) * max(b.height(), 0) }
func (b box) middleX() float64 { return (b.x0 + b.x1) / 2 }
func (b box) middleY() float64 { return (b.y0 + b.y1) / 2 }

func (b box) union(o box) box {
	return box{min(b.x0, o.x0), min(b.y0, o.y0), max(b.x1, o.x1), max(b.y1, o.y1)}
}

// meet has a negative width or height where the boxes are apart.
func (b box) meet(o box) box {
	return box{max(b.x0, o.x0), max(b.y0, o.y0), min(b.x1, o.x1), min(b.y1, o.y1)}
}

func (b box) widened(by float64) box { return box{b.x0 - by, b.y0 - by, b.x1 + by, b.y1 + by} }

func (b box) touches(o box) bool { return b.x0 <= o.x1 && o.x0 <= b.x1 && b.y0 <= o.y1 && o.y0 <= b.y1 }

func (b box) holdsMiddleOf(o box) bool {
	return b.x0 <= o.middleX() && o.middleX() <= b.x1 && b.y0 <= o.middleY() && o.middleY() <= b.y1
}

// turn is the direction in which text runs, in quarter turns from the right. slanted is any other.
type turn uint8

const slanted turn = 4

// point moves a point of the page into the frame in which such text runs to the right, and its lines downwards.
func (t turn) point(x, y float64) (float64, float64) {
	switch t {
	case 1:
		return y, x
	case 2:
		return -x, y
	case 3:
		return -y, -x
	}
	return x, -y
}

func (t turn) box(b box) box {
	xa, ya := t.point(b.x0, b.y0)
	xb, yb := t.point(b.x1, b.y1)
	return boxOf(xa, ya, xb, yb)
}

type matrix struct{ a, b, c, d, e, f float64 }

func (m matrix) point(x, y float64) (float64, float64) {
	return m.a*x + m.c*y + m.e, m.b*x + m.d*y + m.f
}

func (m matrix) box(b box) box {
	xa, ya := m.point(b.x0, b.y0)
	xb, yb := m.point(b.x1, b.y1)
	return boxOf(xa, ya, xb, yb)
}

// then is m followed by outer.
func (m matrix) then(outer matrix) matrix {
	e, f := outer.point(m.e, m.f)
	return matrix{m.a*outer.a + m.b*outer.c, m.a*outer.b + m.b*outer.d, m.c*outer.a + m.d*outer.c, m.c*outer.b + m.d*outer.d, e, f}
}

func (m matrix) turn() turn {
	if m.b == 0 && m.a > 0 {
		return 0
	}
	quarters := math.Atan2(m.b, m.a) / (math.Pi / 2)
	if !near(quarters, math.Round(quarters), 0.1) {
		return slanted
	}
	return turn((int(math.Round(quarters)) + 4) % 4)
}

func near(a, b, within float64) bool { return math.Abs(a-b) <= within }

// median sorts values, and is 0 for none.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

func count[T any](items []T, matches func(T) bool) (n int) {
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}

// split keeps the order of items, and leaves them as they are.
func split[T any](items []T, matches func(T) bool) (matching, others []T) {
	for _, item := range items {
		if matches(item) {
			matching = append(matching, item)
		} else {
			others = append(others, item)
		}
	}
	return matching, others
}
