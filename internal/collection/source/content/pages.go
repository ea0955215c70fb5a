package content

import (
	"fmt"
	"image"

	"golang.org/x/net/html"
)

// Pages is a file that is open to be looked at. Its pages count from 1 up to Count.
type Pages interface {
	Count() int
	// Size is a page's size in pixels, at the finest that is worth drawing.
	Size(page int) (image.Point, error)
	// Draw returns a part of a page that is scaled to size. The picture's bounds are those of the part.
	Draw(page int, size image.Point, part image.Rectangle) (*image.RGBA, error)
	// Words are those that a reader sees, in the order in which the page paints them.
	Words(page int) ([]Word, error)
	Close()
}

// Word is a word on a page.
type Word struct {
	Text string
	Box  Box
	// Opens is true of the first word of a line, of a table's cell, and after words that are struck or hidden.
	Opens bool
}

// Slides returns the numbers of the slides that a tree holds, and so not those that are hidden.
func Slides(root *html.Node) (numbers []int) {
	for n := range root.ChildNodes() {
		var number int
		if _, err := fmt.Sscanf(Attr(n, placeKey)+"\n", "slide %d\n", &number); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
