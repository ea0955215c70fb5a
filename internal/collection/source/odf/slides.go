package odf

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/layers"
	"compendium/internal/collection/source/xmlzip"
)

// slide reads the title first, and the other shapes from the lowest.
func (r *reader) slide(parent *html.Node, page, master *xmlzip.Node, place string) {
	box := content.Add(parent, "section")
	content.SetPlace(box, place)
	stack, shapes := r.stackOf(page, master)
	each := func(read func(*xmlzip.Node)) {
		for i, shape := range shapes {
			if shape != nil && !stack.IsCovered(i) {
				r.background = stack.Behind(i)
				read(shape)
			}
		}
		r.background = ""
	}
	each(func(shape *xmlzip.Node) {
		if shape.Attr("class") == "title" {
			heading := content.AddHeading(box, 2)
			for _, p := range shape.Find("p") {
				r.inline(content.AddText(heading, " "), p, look{})
			}
		}
	})
	each(func(shape *xmlzip.Node) { r.block(box, shape) })
	if page.Find("connector") != nil { // shapes that lines join are a diagram
		content.SetBox(content.AddPicture(content.Add(box, "p"), ""), content.WholePage)
	}
	if notes := page.Child("notes"); strings.TrimSpace(notes.Text()) != "" {
		box = content.Add(parent, "blockquote")
		content.SetPlace(box, place+", notes")
		r.blocks(box, notes)
	}
	for annotation := range page.All("annotation") {
		r.comment(annotation, place)
	}
	r.remarks.AppendTo(parent)
}

// stackOf returns a slide's layers and the shape of each, which is nil for those of its master.
func (r *reader) stackOf(page, master *xmlzip.Node) (stack layers.Stack, shapes []*xmlzip.Node) {
	stack.Background = content.White
	for _, part := range []*xmlzip.Node{master, page} {
		if colour, isFilled := r.fillOf("drawing-page", part.Attr("style-name")); isFilled {
			stack.Background = colour
		}
	}
	// In an animated slide, what is covered at the end may have been shown before.
	isStill := !isAnimated(page)
	var add func(group *xmlzip.Node, isOwn bool)
	add = func(group *xmlzip.Node, isOwn bool) {
		for shape := range group.All("") {
			if !isOwn && len(shapes) == layers.MostShared {
				stack.Background = ""
				return
			}
			switch layer := r.layerOf(shape); shape.Name {
			case "g", "a":
				add(shape, isOwn)
			case "notes", "forms", "par", "annotation":
			default:
				layer.IsSolid = layer.IsSolid && isOwn && isStill
				if stack.Layers = append(stack.Layers, layer); !isOwn {
					shape = nil
				}
				shapes = append(shapes, shape)
			}
		}
	}
	add(master, false)
	add(page, true)
	return stack, shapes
}

func isAnimated(page *xmlzip.Node) bool {
	return page.Child("par").Find("set") != nil || page.Child("par").Find("animateMotion") != nil || page.Child("animations") != nil
}

func (r *reader) layerOf(shape *xmlzip.Node) (layer layers.Layer) {
	family, name := "graphic", shape.Attr("style-name")
	if r.styles["graphic "+name] == nil {
		family = "presentation"
	}
	layer.Colour, layer.IsFilled = r.fillOf(family, name)
	// A drawn shape whose style says nothing has the program's own fill.
	if shape.Child("image") != nil || shape.Child("object") != nil || shape.Child("table") != nil || shape.Name != "frame" && r.styles.get(family, name, "fill") == "" {
		layer.Colour, layer.IsFilled = "", true
	}
	if shape.Attr("transform") == "" {
		layer.Box = layers.Box{X: points(shape.Attr("x")), Y: points(shape.Attr("y")), Width: points(shape.Attr("width")), Height: points(shape.Attr("height"))}
	}
	kind := cmp.Or(shape.Child("enhanced-geometry").Attr("type"), shape.Name)
	layer.IsSolid = layer.Colour != "" && (kind == "rect" || kind == "frame" || kind == "rectangle" || kind == "ooxml-rect")
	return layer
}

// fillOf returns no colour for a fill that has several, or is see-through.
func (r *reader) fillOf(family, name string) (colour string, isFilled bool) {
	get := func(property string) string { return r.styles.get(family, name, property) }
	if get("fill") == "solid" && cmp.Or(get("opacity"), "100%") == "100%" && get("opacity-name") == "" {
		colour = get("fill-color")
	}
	return colour, cmp.Or(get("fill"), "none") != "none"
}

// points reads a length such as "2.5cm". One that it cannot read is 0.
func points(length string) float64 {
	number := strings.TrimRight(length, "cimnpt")
	n, _ := strconv.ParseFloat(number, 64)
	return n * map[string]float64{"pt": 1, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 7.2 / 2.54}[length[len(number):]]
}
