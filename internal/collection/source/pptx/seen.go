package pptx

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/layers"
	"compendium/internal/collection/source/ooxml"
	"compendium/internal/collection/source/xmlzip"
)

// design is what the slides of one layout share.
type design struct {
	layout, master, theme *xmlzip.Node
	isCrowded             bool // with too many shapes to look at
}

func readDesign(a *xmlzip.Archive, layout string) design {
	master := ooxml.RelationsOf(a, layout).Part("slideMaster", "")
	theme := a.XML(ooxml.RelationsOf(a, master).Part("theme", ""))
	d := design{layout: a.XML(layout), master: a.XML(master), theme: theme.Child("themeElements")}
	if len(d.layout.Find("cNvPr"))+len(d.master.Find("cNvPr")) > layers.MostShared {
		return design{isCrowded: true}
	}
	return d
}

// scene knows where the shapes of a slide lie, and in what colours.
type scene struct {
	design
	layers.Stack
	links    ooxml.Relations
	roles    *xmlzip.Node // which of the theme's colours is the background, the text and so on
	places   map[*xmlzip.Node]int
	animated map[string]bool // by a shape's id
}

func newScene(part *xmlzip.Node, d design, links ooxml.Relations) *scene {
	s := &scene{design: d, links: links, places: map[*xmlzip.Node]int{}, animated: map[string]bool{}}
	s.roles = cmp.Or(part.Child("clrMapOvr", "overrideClrMapping"), d.layout.Child("clrMapOvr", "overrideClrMapping"), d.master.Child("clrMap"))
	s.Background = content.White
	if bg := cmp.Or(part.Child("cSld", "bg"), d.layout.Child("cSld", "bg"), d.master.Child("cSld", "bg")); bg != nil {
		const firstBackgroundStyle = 1001
		s.Background = s.colour(bg.Child("bgPr", "solidFill"))
		if reference := bg.Child("bgRef"); s.isPlainStyle("bgFillStyleLst", reference.Int("idx")-firstBackgroundStyle) {
			s.Background = s.colour(reference)
		}
	}
	if d.isCrowded {
		s.Background = ""
	}
	for _, under := range []*xmlzip.Node{d.master, d.layout} {
		for shape := range under.Child("cSld", "spTree").All("") {
			if placeholderOf(shape) == nil {
				s.add(shape, func(b layers.Box) layers.Box { return b }, false) // the slide may turn these off
			}
		}
	}
	for _, target := range part.Child("timing").Find("spTgt") {
		s.animated[target.Attr("spid")] = true
	}
	for shape := range part.Child("cSld", "spTree").All("") {
		s.add(shape, func(b layers.Box) layers.Box { return b }, true)
	}
	return s
}

// add puts a shape on the stack. Place turns its box into the slide's units, and stays is whether it is always there.
func (s *scene) add(shape *xmlzip.Node, place func(layers.Box) layers.Box, stays bool) {
	if isSwitchedOff(shape) {
		return
	}
	frame := cmp.Or(shape.Child("xfrm"), shape.Child("grpSpPr", "xfrm"), s.inherited(shape, "xfrm").Child("xfrm"))
	box, isUpright := boxOf(frame, "off", "ext"), frame.Int("rot") == 0
	stays = stays && !s.animated[settingsOf(shape).Child("cNvPr").Attr("id")]
	layer := layers.Layer{IsFilled: true}
	if isUpright {
		layer.Box = place(box)
	}
	switch shape.Name {
	case "grpSp":
		inner := boxOf(frame, "chOff", "chExt")
		isPlain := isUpright && inner.Width > 0 && inner.Height > 0 && frame.Attr("flipH") == "" && frame.Attr("flipV") == ""
		for member := range shape.All("") {
			s.add(member, func(b layers.Box) layers.Box {
				if !isPlain {
					return layers.Box{}
				}
				x, y := box.Width/inner.Width, box.Height/inner.Height
				return place(layers.Box{X: box.X + (b.X-inner.X)*x, Y: box.Y + (b.Y-inner.Y)*y, Width: b.Width * x, Height: b.Height * y})
			}, stays)
		}
		return
	case "AlternateContent":
		for member := range shape.Child("Choice").All("") {
			s.add(member, place, stays)
		}
		return
	case "sp":
		layer.Colour, layer.IsFilled = s.fillOf(shape)
		layer.IsSolid = layer.Colour != ""
	case "pic":
		// Of the usual kinds of picture, only a JPEG has no see-through parts.
		picture := shape.Child("blipFill", "blip")
		kind := strings.ToLower(path.Ext(s.links[picture.Attr("embed")].Target))
		layer.IsSolid = (kind == ".jpg" || kind == ".jpeg") && picture.Child("alphaModFix").Attr("amt") == "" && picture.Child("clrChange") == nil
	case "graphicFrame":
	default:
		return
	}
	outline := s.inherited(shape, "prstGeom", "custGeom")
	layer.IsSolid = layer.IsSolid && stays && outline.Child("prstGeom").Attr("prst") == "rect"
	s.places[shape], s.Layers = len(s.Layers), append(s.Layers, layer)
}

func boxOf(frame *xmlzip.Node, corner, size string) layers.Box {
	from, extent := frame.Child(corner), frame.Child(size)
	return layers.Box{X: float64(from.Int("x")), Y: float64(from.Int("y")), Width: float64(extent.Int("cx")), Height: float64(extent.Int("cy"))}
}

// inherited returns the properties that set one of names: a shape's own, or those of its placeholder in the layout or master.
func (s *scene) inherited(shape *xmlzip.Node, names ...string) *xmlzip.Node {
	sets := func(shape *xmlzip.Node) bool {
		return slices.ContainsFunc(names, func(name string) bool { return shape.Child("spPr", name) != nil })
	}
	for _, from := range []struct {
		part    *xmlzip.Node
		matches func(other *xmlzip.Node) bool
	}{
		{s.layout, func(other *xmlzip.Node) bool {
			return placeholderOf(other).Attr("idx") == placeholderOf(shape).Attr("idx")
		}},
		{s.master, func(other *xmlzip.Node) bool {
			return roleOf(other) == roleOf(shape) || isTitle(other) && isTitle(shape)
		}},
	} {
		if placeholderOf(shape) == nil || sets(shape) {
			break
		}
		for other := range from.part.Child("cSld", "spTree").All("sp") {
			if placeholderOf(other) != nil && from.matches(other) {
				shape = other
				break
			}
		}
	}
	return shape.Child("spPr")
}

var fills = [...]string{"noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill"}

func (s *scene) fillOf(shape *xmlzip.Node) (colour string, isFilled bool) {
	if colour, isFilled, isSet := s.fillIn(s.inherited(shape, fills[:]...)); isSet {
		return colour, isFilled
	}
	reference := shape.Child("style", "fillRef")
	if s.isPlainStyle("fillStyleLst", reference.Int("idx")-1) && shape.Attr("useBgFill") == "" {
		colour = s.colour(reference)
	}
	return colour, reference.Int("idx") > 0
}

// fillIn reads the fill among the properties of a shape or a cell.
func (s *scene) fillIn(properties *xmlzip.Node) (colour string, isFilled, isSet bool) {
	kind := slices.IndexFunc(fills[:], func(name string) bool { return properties.Child(name) != nil })
	return s.colour(properties.Child("solidFill")), kind > 0, kind >= 0
}

// isPlainStyle reports whether one of the theme's fills paints just the colour that it is given.
func (s *scene) isPlainStyle(list string, number int) bool {
	styles := slices.Collect(s.theme.Child("fmtScheme", list).All(""))
	return number >= 0 && number < len(styles) && styles[number].Name == "solidFill" && s.colour(styles[number]) == "phClr"
}

// colour spells the colour inside n, with what lightens or darkens it. It is empty for one that is see-through.
func (s *scene) colour(n *xmlzip.Node) (colour string) {
	for base := range n.All("") {
		colour = base.Attr("val")
		if base.Name == "schemeClr" {
			for named := range s.theme.Child("clrScheme", cmp.Or(s.roles.Attr(colour), colour)).All("") {
				colour = cmp.Or(named.Attr("lastClr"), named.Attr("val"))
			}
		}
		colour = cmp.Or(base.Attr("lastClr"), map[string]string{"white": content.White, "black": "000000"}[colour], colour)
		for change := range base.All("") {
			if change.Name != "alpha" {
				colour = change.Name + change.Attr("val") + " " + colour
			} else if change.Int("val") < 100_000 {
				return ""
			}
		}
	}
	return colour
}

// behind returns the colour behind a shape's text, and whether another shape hides it.
func (s *scene) behind(shape *xmlzip.Node) (colour string, isCovered bool) {
	switch layer, ok := s.places[shape]; {
	case !ok:
		return "", false
	case shape.Name == "graphicFrame": // each cell of a table has its own fill
		return s.Under(layer), s.IsCovered(layer)
	default:
		return s.Behind(layer), s.IsCovered(layer)
	}
}

// isLost reports whether letters with some settings cannot be told from the colour behind them.
func (s *scene) isLost(look *xmlzip.Node, behind string) bool {
	hasOutline := look.Child("ln") != nil && look.Child("ln", "noFill") == nil
	if hasOutline || look.Child("effectLst").Find("outerShdw") != nil || look.Child("effectLst", "glow") != nil {
		return false
	}
	if look.Child("highlight") != nil {
		behind = s.colour(look.Child("highlight"))
	}
	opacity := look.Child("solidFill").Find("alpha")
	return look.Child("noFill") != nil || opacity != nil && opacity[0].Attr("val") == "0" || content.LookAlike(s.colour(look.Child("solidFill")), behind)
}
