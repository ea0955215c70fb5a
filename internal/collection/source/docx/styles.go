package docx

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ooxml"
	"compendium/internal/collection/source/xmlzip"
)

const (
	// maxNameBytes is the longest that Word lets a style's name or a number's pattern be.
	maxNameBytes = 255
	maxBases     = 12
	listLevels   = 9
)

// styles are by id.
type styles map[string]*xmlzip.Node

func readStyles(part *xmlzip.Node) styles {
	s := styles{}
	for style := range part.All("style") {
		s[style.Attr("styleId")] = style
	}
	delete(s, "") // or every paragraph without a style would have it
	return s
}

// name is in lower case. Names are English, even where ids are translated.
func (s styles) name(id string) string {
	name := cmp.Or(s[id].Child("name").Attr("val"), id)
	return strings.ToLower(name[:min(len(name), maxNameBytes)])
}

// chain is some settings and those that they inherit, the nearest first.
type chain []*xmlzip.Node

func (s styles) chain(own *xmlzip.Node, id, kind string) chain {
	c := chain{own}
	for style := s[id]; style != nil && len(c) < maxBases; style = s[style.Child("basedOn").Attr("val")] {
		c = append(c, style.Child(kind))
	}
	return c
}

func (c chain) get(names ...string) *xmlzip.Node {
	for _, settings := range c {
		if setting := settings.Child(names...); setting != nil {
			return setting
		}
	}
	return nil
}

func (c chain) isOn(name string) bool { return ooxml.IsOn(c.get(name)) }

// numbering counts paragraphs as Word does: lists with one definition share their counters.
type numbering struct {
	lists map[string]*list // by id
}

type list struct {
	levels   [listLevels]*xmlzip.Node
	restarts map[int]int // the numbers at which this list starts again, until it has done so
	counters *counters
}

type counters struct {
	values  [listLevels]int
	started [listLevels]bool
}

func readNumbering(part *xmlzip.Node) *numbering {
	definitions, byStyle := map[string]*list{}, map[string]*list{}
	for abstract := range part.All("abstractNum") {
		l := &list{counters: &counters{}}
		for level := range abstract.All("lvl") {
			l.levels[depthOf(level.Int("ilvl"))] = level
		}
		definitions[abstract.Attr("abstractNumId")], byStyle[abstract.Child("styleLink").Attr("val")] = l, l
	}
	for abstract := range part.All("abstractNum") {
		if style := abstract.Child("numStyleLink").Attr("val"); style != "" && byStyle[style] != nil {
			definitions[abstract.Attr("abstractNumId")] = byStyle[style]
		}
	}
	n := &numbering{lists: map[string]*list{}}
	for num := range part.All("num") {
		definition := definitions[num.Child("abstractNumId").Attr("val")]
		if definition == nil {
			continue
		}
		l := &list{levels: definition.levels, counters: definition.counters, restarts: map[int]int{}}
		for override := range num.All("lvlOverride") {
			depth := depthOf(override.Int("ilvl"))
			l.levels[depth] = cmp.Or(override.Child("lvl"), l.levels[depth])
			if start := override.Child("startOverride"); start != nil {
				l.restarts[depth] = start.Int("val")
			}
		}
		n.lists[num.Attr("numId")] = l
	}
	return n
}

func depthOf(level int) int { return min(max(level, 0), listLevels-1) }

// label is what Word prints before a paragraph. Number is set if that is just a number and a full stop.
type label struct {
	text          string
	number, depth int
	isBullet      bool
}

// next counts a paragraph with some settings and style.
func (n *numbering) next(settings chain, style string) label {
	id, level := settings.get("numPr", "numId").Attr("val"), settings.get("numPr", "ilvl")
	l, depth := n.lists[id], depthOf(level.Int("val"))
	if l == nil {
		return label{isBullet: id != "" && id != "0", depth: depth}
	}
	for i, candidate := range l.levels {
		if level == nil && style != "" && candidate.Child("pStyle").Attr("val") == style {
			depth = i
		}
	}
	l.count(depth)
	if format := l.levels[depth].Child("numFmt").Attr("val"); format == "bullet" || l.levels[depth] == nil {
		return label{isBullet: true, depth: depth}
	}
	pattern := l.levels[depth].Child("lvlText").Attr("val")
	result := label{text: strings.ToValidUTF8(pattern[:min(len(pattern), maxNameBytes)], ""), depth: depth}
	for i := range depth + 1 {
		format := l.levels[i].Child("numFmt").Attr("val")
		if ooxml.IsOn(l.levels[depth].Child("isLgl")) {
			format = "decimal"
		}
		result.text = strings.ReplaceAll(result.text, "%"+strconv.Itoa(i+1), numeral(l.counters.values[i], format))
	}
	if value := l.counters.values[depth]; result.text == strconv.Itoa(value)+"." {
		result.number = max(value, 0)
	}
	return result
}

func (l *list) count(depth int) {
	c := l.counters
	for i := range listLevels {
		restart, restarts := l.restarts[i]
		switch {
		case i > depth:
			c.started[i] = c.started[i] && l.levels[i].Child("lvlRestart").Attr("val") == "0"
		case restarts:
			c.values[i], c.started[i] = restart, true
			delete(l.restarts, i)
		case !c.started[i]:
			c.values[i], c.started[i] = l.levels[i].Child("start").Int("val"), true
		case i == depth:
			c.values[i]++
		}
	}
}

// numeral falls back on digits, which keep the value of a number in any script.
func numeral(n int, format string) string {
	switch format {
	case "none":
		return ""
	case "decimalZero":
		return fmt.Sprintf("%02d", n)
	}
	return content.Numeral(n, map[string]string{"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}[format])
}
