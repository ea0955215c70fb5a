package odf

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/xmlzip"
)

const (
	maxBases      = 12
	listLevels    = 10
	maxLabelBytes = 255
)

// styles are by family and name, as in "paragraph P1" or "list-style L1".
type styles map[string]*xmlzip.Node

func readStyles(shared, document *xmlzip.Node) styles {
	s := styles{"outline-style": shared.Child("styles", "outline-style")}
	for _, group := range []*xmlzip.Node{shared.Child("styles"), shared.Child("automatic-styles"), shared.Child("master-styles"), document.Child("automatic-styles")} {
		for style := range group.All("") {
			s[cmp.Or(style.Attr("family"), style.Name)+" "+style.Attr("name")] = style
		}
	}
	return s
}

// get returns a property of a style, or of the nearest style that it is based on.
func (s styles) get(family, name, property string) string {
	for depth := 0; name != "" && depth < maxBases; depth++ {
		style := s[family+" "+name]
		for properties := range style.All("") {
			if value := properties.Attr(property); value != "" {
				return value
			}
		}
		name = style.Attr("parent-style-name")
	}
	return ""
}

// look is how some text is set.
type look struct{ strike, display, position, colour, background, font string }

func (s styles) apply(l look, family, name string) look {
	get := func(property, outer string) string { return cmp.Or(s.get(family, name, property), outer) }
	colour := get("color", l.colour)
	if s.get(family, name, "use-window-font-color") == "true" {
		colour = "" // the program picks one that shows
	}
	return look{
		get("text-line-through-style", l.strike), get("display", l.display), get("text-position", l.position),
		colour, paint(s.get(family, name, "background-color"), l.background), get("font-name", l.font),
	}
}

// paint returns the colour that shows where one is painted over another.
func paint(over, under string) string {
	if over == "" || over == "transparent" || content.LookAlike(over, under) {
		return under
	}
	return over
}

func (l look) write(parent *html.Node, s, background string) {
	position, _, _ := strings.Cut(l.position, " ")
	switch raised, _ := strconv.ParseFloat(strings.TrimSuffix(position, "%"), 64); {
	case l.strike != "" && l.strike != "none", l.display == "none", content.LookAlike(l.colour, paint(l.background, background)):
		return
	case position == "super" || raised > 0:
		parent = content.Add(parent, "sup")
	case position == "sub" || raised < 0:
		parent = content.Add(parent, "sub")
	}
	content.AddText(parent, content.InFont(s, strings.TrimRight(l.font, "0123456789")))
}

// counter numbers the items of a list, or the headings of a document.
type counter struct {
	style   *xmlzip.Node
	values  [listLevels + 1]int
	started [listLevels + 1]bool
}

func (c *counter) level(level int) *xmlzip.Node {
	for style := range c.style.All("") {
		if style.Int("level") == level {
			return style
		}
	}
	return nil
}

// isUnmarked matches the lists that presentations wrap around plain paragraphs.
func (c *counter) isUnmarked(level int) bool {
	return c.level(level) != nil && c.level(level).Name == "list-level-style-number" && c.level(level).Attr("num-format") == ""
}

// next returns an item's label, and its number too if the label is just that and a full stop.
func (c *counter) next(level int, restart string) (label string, number int) {
	level = min(level, listLevels)
	style := c.level(level)
	for i := 1; i <= level; i++ {
		if !c.started[i] {
			c.values[i], c.started[i] = max(c.level(i).Int("start-value"), 1), true
		} else if i == level {
			c.values[i]++
		}
	}
	clear(c.started[level+1:])
	if value, err := strconv.Atoi(restart); err == nil {
		c.values[level] = value
	}
	if style.Attr("num-format") == "" {
		return "", 0
	}
	var numerals []string
	for i := max(level-max(style.Int("display-levels"), 1)+1, 1); i <= level; i++ {
		numerals = append(numerals, content.Numeral(c.values[i], c.level(i).Attr("num-format")))
	}
	label = style.Attr("num-prefix") + strings.Join(numerals, ".") + style.Attr("num-suffix")
	if label == strconv.Itoa(c.values[level])+"." {
		number = max(c.values[level], 0)
	}
	return strings.ToValidUTF8(label[:min(len(label), maxLabelBytes)], ""), number
}
