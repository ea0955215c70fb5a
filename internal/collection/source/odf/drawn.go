package odf

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/xmlzip"
)

// objectOf returns the formula, chart or other document that a frame holds, if any.
func (r *reader) objectOf(frame *xmlzip.Node) *xmlzip.Node {
	object := frame.Child("object")
	if name := object.Attr("href"); name != "" {
		return r.XML(path.Join(name, "content.xml"))
	}
	return cmp.Or(object.Child("math"), object.Child("document"))
}

// frame reads a formula or picture into its line. Whatever else it holds goes to after.
func (r *reader) frame(line, after *html.Node, frame *xmlzip.Node) {
	object := r.objectOf(frame)
	switch chart := object.Child("body", "chart", "chart"); {
	case object != nil && object.Name == "math":
		object.CopyTo(line)
	case chart.Child("table") != nil:
		background := r.background
		r.background = ""
		change := r.change
		r.change = content.Unchanged
		table := r.table(content.AddChange(content.Add(after, "div"), change), chart.Child("table"))
		content.AddText(content.Add(table, "caption"), chart.Child("title", "p").Text()+" "+chart.Child("subtitle", "p").Text())
		r.background, r.change = background, change
	case frame.Name != "frame" || frame.Child("text-box") != nil || frame.Child("table") != nil:
		r.blocks(after, frame)
	case !r.inMargin && (frame.Child("image") != nil || frame.Child("object") != nil || frame.Child("object-ole") != nil || frame.Attr("anchor-type") == "as-char"):
		if frame.Attr("anchor-type") != "as-char" {
			line = content.AddChange(content.Add(after, "p"), r.change)
		}
		picture := content.AddPicture(line, cmp.Or(frame.Child("title").Text(), frame.Child("desc").Text()))
		if side := min(points(frame.Attr("width")), points(frame.Attr("height"))); side > 0 {
			content.SetAttr(picture, "height", strconv.Itoa(int(side*96/72)))
		}
		r.blocks(after, frame.Child("image"))
	}
}

// controlsOf returns what the controls of a document's forms show, by their ids.
func controlsOf(document *xmlzip.Node) map[string]string {
	shown := map[string]string{}
	for _, form := range document.Find("form") {
		for control := range form.All("") {
			answer := control.Attr("current-value")
			if control.Name == "checkbox" || control.Name == "radio" {
				answer = content.Tick(cmp.Or(control.Attr("current-state"), control.Attr("state")) == "checked" || control.Attr("current-selected") == "true") + " " + control.Attr("label")
			}
			for option := range control.All("option") {
				if option.Attr("current-selected") == "true" {
					answer += option.Attr("label") + " "
				}
			}
			shown[control.Attr("r:id")] = answer
		}
	}
	return shown
}

// answerOf is what a tick box or drop-down list shows that came from a Word form.
func answerOf(field *xmlzip.Node) string {
	var entries []string
	chosen, isTicked := 0, false
	for setting := range field.All("param") {
		switch setting.Attr("name") {
		case "Checkbox_Checked":
			isTicked = setting.Attr("value") == "true"
		case "Dropdown_ListEntry":
			entries = append(entries, setting.Attr("value"))
		case "Dropdown_Selected":
			chosen = setting.Int("value")
		}
	}
	if path.Ext(field.Attr("type")) == ".FORMCHECKBOX" {
		return content.Tick(isTicked)
	}
	if chosen < 0 || chosen >= len(entries) {
		return ""
	}
	return entries[chosen]
}

// tracked follows the marks of pending changes. The text that one would remove is kept apart, and is written at its mark.
func (r *reader) tracked(parent *html.Node, mark *xmlzip.Node) {
	region := r.changes[mark.Attr("change-id")]
	switch {
	case mark.Name == "change":
		delete(r.changes, mark.Attr("change-id")) // or it could hold its own mark
		outer := r.change
		r.change = content.Removed
		for i, p := range slices.Concat(region.Child("deletion").Find("h"), region.Child("deletion").Find("p")) {
			if i > 0 {
				content.AddText(content.AddChange(parent, r.change), " ")
			}
			r.inline(parent, p, look{})
		}
		r.change = outer
	case region.Child("insertion") != nil && mark.Name == "change-start":
		r.change = content.Added
	case region.Child("deletion") != nil && mark.Name == "change-start":
		r.change = content.Removed
	case region.Child("format-change") == nil:
		r.change = content.Unchanged
	}
}

// commented returns the text from an annotation to its end, if it has one among the nodes that follow it.
func commented(following []*xmlzip.Node) (about string) {
	const nearby = 20
	end := slices.IndexFunc(following[:min(len(following), nearby)], func(n *xmlzip.Node) bool { return n.Name == "annotation-end" })
	for _, n := range following[:max(end, 0)] {
		if n.Name != "annotation" {
			about += n.Text()
		}
	}
	return about
}

func (r *reader) comment(annotation *xmlzip.Node, about string) {
	body := content.NewRoot()
	r.apart(func() { r.blocks(body, annotation) })
	r.remarks.AddComment(annotation.Child("creator").Text(), about, body)
}

// apart reads something that is no part of the text at hand.
func (r *reader) apart(read func()) {
	inBody, background, change := r.inBody, r.background, r.change
	r.inBody, r.background, r.change = false, "", content.Unchanged
	read()
	r.inBody, r.background, r.change = inBody, background, change
}

// margins reads the headers and footers of the page styles that a text uses.
func (r *reader) margins(shared, document *xmlzip.Node) {
	used := map[string]bool{"Standard": true}
	for style := range document.Child("automatic-styles").All("style") {
		used[style.Attr("master-page-name")] = true
		used[r.styles["master-page "+style.Attr("master-page-name")].Attr("next-style-name")] = true
	}
	r.inMargin = true
	for master := range shared.Child("master-styles").All("master-page") {
		for margin := range master.All("") {
			if kind, _, _ := strings.Cut(margin.Name, "-"); (kind == "header" || kind == "footer") && used[master.Attr("name")] && margin.Attr("display") != "false" {
				body := content.NewRoot()
				r.apart(func() { r.blocks(body, margin) })
				r.remarks.AddMargin(kind, body)
			}
		}
	}
}
