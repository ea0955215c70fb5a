package content

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
)

// Picture is a picture, chart or drawing that stands in the text as a mark.
type Picture struct {
	Description string `json:"description,omitempty"`
	// Page and Place are those of its block.
	Page  int    `json:"page,omitempty"`
	Place string `json:"place,omitempty"`
	// Box is zero unless the format has fixed pages.
	Box Box `json:"box,omitzero"`
}

// Box is a part of a page or slide as it is shown, in fractions of its width and height from the top left corner.
type Box struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
}

// WholePage is the [Box] of a picture that fills its page.
var WholePage = Box{Right: 1, Bottom: 1}

// AddPicture appends a picture that was not read. [SetPage] and [SetBox] say where it is.
func AddPicture(parent *html.Node, description string) *html.Node {
	picture := Add(parent, "img", boxKey, "")
	if Ink(description) > 0 {
		SetAttr(picture, "alt", description)
	}
	return picture
}

// SetBox says what part of its page a picture takes up.
func SetBox(picture *html.Node, b Box) {
	SetAttr(picture, boxKey, fmt.Sprintf("%.4f %.4f %.4f %.4f", b.Left, b.Top, b.Right, b.Bottom))
}

var figureCaption = text.Pattern(`^(?i:fig(?:ure|ura|\.)?|abbildung|scheme|chart|exhibit|box|listing|example)\s*[A-Z]?\d[\d.-]*[a-z]?\s*(?:$|[.:|–—(]|\s\p{Lu})`)

// IsFigureCaption tells "Figure 2. Tides" from "Figure 2 shows the tides".
func IsFigureCaption(s string) bool { return figureCaption().MatchString(s) }

// ShortCaption is as much of a caption as a mark holds: its number and its first sentence.
func ShortCaption(s string) string {
	for _, sentence := range text.Sentences(s) {
		if text.CountWords(s[:sentence.End]) > 2 {
			return s[:sentence.End]
		}
	}
	return s
}

// SetLooseWords gives a picture the labels that are printed in it.
func SetLooseWords(picture *html.Node, labels []string) {
	var read []string
	for _, label := range labels {
		if label = text.Squeeze(strings.ReplaceAll(label, "\ufffd", "")); label != "" {
			read = append(read, label)
		}
	}
	SetAttr(picture, looseKey, strings.Join(read, " • "))
}

// WithoutPictures returns the blocks that are neither a picture's mark nor the words in it.
func WithoutPictures(blocks []text.Block) []text.Block {
	isPicture := func(b text.Block) bool { return b.Kind == text.Loose || text.IsPicture(b.Text) }
	if !slices.ContainsFunc(blocks, isPicture) {
		return blocks
	}
	return slices.DeleteFunc(slices.Clone(blocks), isPicture)
}

// picture writes an illustration as a block of its own, so that it cuts no sentence.
func (w *blockWriter) picture(img *html.Node) {
	s, isApart := pictureText(img)
	if isApart && w.inChrome || s == "" {
		return
	}
	at := positioned(w.open, img)
	if text.IsPicture(s) {
		p := Picture{Description: text.Squeeze(descriptionOf(img)), Page: at.Page, Place: at.Place}
		_, _ = fmt.Sscan(Attr(img, boxKey), &p.Box.Left, &p.Box.Top, &p.Box.Right, &p.Box.Bottom) // most have none
		w.pictures = append(w.pictures, p)
	}
	blocks := []text.Block{{Page: at.Page, Place: at.Place, OCR: at.OCR, Text: s}}
	if words := Attr(img, looseKey); words != "" {
		blocks = append(blocks, text.Block{Kind: text.Loose, Page: at.Page, Place: at.Place, OCR: at.OCR, Text: words})
	}
	switch {
	case !isApart:
		w.write(s)
	case w.open.Kind == text.Row:
		w.write(" " + s + " ")
	case Ink(string(w.line)) == 0:
		w.blocks = append(w.blocks, blocks...)
	default:
		w.waiting = append(w.waiting, blocks...)
	}
}

// pictureText is what a picture reads as, and whether it stands apart from the words beside it.
// One that is part of a sentence, or the whole of a cell, reads as its description if it has one.
func pictureText(img *html.Node) (s string, isApart bool) {
	alt, hasAlt := lookUp(img, "alt")
	if hasAlt && Ink(alt) == 0 && Attr(img, "src") == "" || Attr(img, "role") == "presentation" || Attr(img, "width") == "1" {
		return "", false
	}
	before, block := beside(img, func(n *html.Node) *html.Node { return n.PrevSibling })
	after, _ := beside(img, func(n *html.Node) *html.Node { return n.NextSibling })
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	inSentence := before != "" && !strings.ContainsRune(".!?。！？|·•", last) && after != "" || unicode.IsLower(first)
	switch isCell := block != nil && isCell(block) && before == "" && after == ""; {
	case (inSentence || isCell) && Ink(alt) > 0:
		return alt, false
	case inSentence:
		return text.Picture(""), false
	case isOrnament(img):
		return "", false
	}
	return text.Picture(descriptionOf(img)), true
}

// descriptionOf falls back on the caption that follows an office file's picture.
func descriptionOf(img *html.Node) string {
	if _, isAdded := lookUp(img, boxKey); !isAdded || Attr(img, "alt") != "" || img.Parent.DataAtom != atom.P {
		return Attr(img, "alt")
	}
	for n, steps := img.Parent, 0; n != nil && steps < 5; steps++ { // past any empty boxes around it
		if n.NextSibling == nil {
			n = n.Parent
		} else if n = n.NextSibling; n.DataAtom == atom.P && IsFigureCaption(TextOf(n)) {
			return ShortCaption(TextOf(n))
		} else if n.FirstChild != nil && (n.DataAtom != atom.Div || InkIn(n) > 0) {
			break
		}
	}
	return ""
}

// isOrnament matches icons and rules, and the badges and buttons of a web page.
func isOrnament(img *html.Node) bool {
	const iconPixels = 64
	isSmall := func(side string) bool {
		pixels, err := strconv.Atoi(Attr(img, side))
		return err == nil && pixels <= iconPixels
	}
	if _, isAdded := lookUp(img, boxKey); isAdded {
		return isSmall("height") && Attr(img, "alt") == ""
	}
	isLink := false
	for n := range img.Ancestors() {
		if n.DataAtom == atom.Figure {
			return false
		}
		isLink = isLink || n.DataAtom == atom.A
	}
	return isLink || isSmall("width") || isSmall("height") || Attr(img, "src") == "" && Attr(img, "alt") == ""
}

// isPlaceholder matches what a web page shows until a script loads a picture, whose address is in another attribute.
func isPlaceholder(img *html.Node) bool {
	return slices.ContainsFunc(img.Attr, func(a html.Attribute) bool { return strings.HasPrefix(a.Key, "data-") })
}

// beside returns the nearest text on one side of n in its line, or else the block that ends the search.
func beside(n *html.Node, next func(*html.Node) *html.Node) (string, *html.Node) {
	for steps := 0; n != nil && steps < 20; steps++ {
		if next(n) == nil {
			if n = n.Parent; n == nil || IsBlock(n) {
				return "", n
			}
			continue
		}
		if n = next(n); IsBlock(n) || slices.Contains([]atom.Atom{atom.Br, atom.Img}, n.DataAtom) {
			break
		}
		if s := strings.TrimSpace(TextOf(n)); s != "" {
			return s, nil
		}
	}
	return "", nil
}
