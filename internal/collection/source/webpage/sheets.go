package webpage

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

const maxSheets = 20

var imported = text.Pattern(`@import\s+(?:url\(\s*)?["']?([^"'()\s;]+)["']?\s*\)?\s*;`)

// WithOwnSheets returns a local page's bytes. If its style sheets hide some of its text, they are appended,
// so that the bytes read the same away from their folder.
func WithOwnSheets(file content.File) []byte {
	root, err := Parse(file)
	if err != nil {
		return file.Data
	}
	sheets := ownSheets(file, root)
	if !strings.Contains(strings.Join(sheets, ""), "{") {
		return file.Data
	}
	alone, _ := Parse(file) // as it just did
	content.KeepVisible(alone)
	if content.KeepVisible(root, sheets...); content.InkIn(root) == content.InkIn(alone) {
		return file.Data
	}
	return slices.Concat(file.Data, []byte("\n<style>"+strings.ReplaceAll(strings.Join(sheets, "\n"), "</", `<\/`)+"</style>\n"))
}

// ownSheets returns the style sheets that a local page links to, and those that they import, if they lie in its folder.
func ownSheets(file content.File, root *html.Node) (sheets []string) {
	tried := map[string]bool{}
	var load func(dir, link string)
	load = func(dir, link string) {
		target, err := url.Parse(strings.TrimSpace(link))
		if err != nil || target.Scheme != "" || target.Host != "" || file.ReadBeside == nil {
			return
		}
		name := target.Path
		if !path.IsAbs(name) {
			name = path.Join(dir, name)
		}
		if tried[name] || len(tried) == maxSheets {
			return
		}
		tried[name] = true
		sheet, _ := content.File{Data: file.ReadBeside(name)}.Text() // a browser, too, does without one that it cannot read
		for _, match := range imported().FindAllStringSubmatch(sheet, maxSheets) {
			load(path.Dir(name), match[1])
		}
		sheets = append(sheets, sheet)
	}
	for n := range root.Descendants() {
		if media := content.Attr(n, "media"); n.DataAtom == atom.Link && strings.EqualFold(content.Attr(n, "rel"), "stylesheet") &&
			(media == "" || media == "all" || strings.Contains(media, "screen") && !strings.Contains(media, "(")) && n.Parent.DataAtom != atom.Noscript {
			load(".", content.Attr(n, "href"))
		}
	}
	return sheets
}
