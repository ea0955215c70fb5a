package text

import (
	"slices"
	"strconv"
	"strings"
)

// Outline follows a document's blocks, to know which headings each stands under.
//
// A heading on a page is only a guess from its type, and so is its level. Its reach therefore ends at a later
// page that does not open in the midst of running text, since any title there may be of a new part.
type Outline struct {
	above []Block
	page  int
}

// Reach moves on to b, and reports whether that has ended the reach of any heading.
func (o *Outline) Reach(b Block) (ended bool) {
	// A footnote may follow the sentence that it interrupts, a page back.
	if b.Page > 0 && b.Page <= o.page || b.Kind == Aside || b.Kind == Loose || IsPicture(b.Text) {
		return false
	}
	before := len(o.above)
	if o.page = b.Page; b.Page > 0 && !runsOn(b) {
		o.above = slices.DeleteFunc(o.above, func(heading Block) bool { return heading.Page > 0 })
	}
	return len(o.above) < before
}

// Enter puts what comes next under a heading that has been reached, unless that only repeats the document's title.
func (o *Outline) Enter(heading Block, title string) {
	if o.above = slices.DeleteFunc(o.above, func(other Block) bool { return other.Level >= heading.Level }); heading.Text != title {
		o.above = append(o.above, heading)
	}
}

// Headings are those over what comes next, from the outermost.
func (o *Outline) Headings() (names []string) {
	for _, heading := range o.above {
		names = append(names, heading.Text)
	}
	return names
}

// numbered matches a subsection or a caption whose number ties it to the text around it.
var numbered = Pattern(`^(?:\d+\.|(?i:table|figure|fig\.?) )\d`)

func runsOn(b Block) bool {
	const shortestSentence, longestTitle = 5, 25 // words
	switch {
	case b.Kind == Item, b.Kind == Code, b.Kind == Row && !b.OpensTable, numbered().MatchString(b.Text):
		return true
	case b.Kind == Heading, b.Kind == Row:
		return false
	}
	words, s := CountWords(b.Text), strings.TrimRight(b.Text, closers)
	return words > longestTitle || words >= shortestSentence && s != strings.TrimRight(s, spacedStops+unspacedStops+":;")
}

// PrintedPrefix comes before the label in what [PrintedPage] returns.
const PrintedPrefix = "printed page "

// PrintedPage returns the place of a block whose page has a label other than its position in the file. It is empty for no label.
func PrintedPage(label string) string {
	if label == "" {
		return ""
	}
	return PrintedPrefix + label
}

var printedPage = Pattern(`\bprinted (page [^,]+)`)

// TellPage returns a place as a reader is told it, as in "page 318, the 2nd of the file", and whether it names the page.
func TellPage(place string, page int) (told string, ok bool) {
	ending := "th"
	if last := page % 10; last >= 1 && last <= 3 && page%100/10 != 1 {
		ending = [...]string{"st", "nd", "rd"}[last-1]
	}
	if page == 0 || !printedPage().MatchString(place) {
		return place, false
	}
	return printedPage().ReplaceAllString(place, "$1, the "+strconv.Itoa(page)+ending+" of the file"), true
}
