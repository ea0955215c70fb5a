// Package site writes static HTML that works from file:// and asks for nothing
// outside itself: one page for a report, or a site for a library or any bundle.
package site

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"maps"
	"strings"
	"sync"

	"compendium/okf"
	"compendium/render/internal/display"
	"compendium/render/internal/seal"
)

// Files is a site in memory, keyed by slash-separated path.
type Files = map[string][]byte

const homePage = "index.html"

var (
	//go:embed templates/*.html
	templateFiles embed.FS
	//go:embed assets/site.css
	styles string
	//go:embed assets/site.js
	pageScript string
	//go:embed assets/search.js
	searchScript string
	//go:embed assets/review.js
	reviewScript string
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"prose": proseHTML, "item": itemHTML, "webLink": display.WebLink, "unsearched": func() string { return unsearched },
		"styles": func() template.CSS { return template.CSS(styles) }, "script": func() template.JS { return template.JS(Script()) },
	}).ParseFS(templateFiles, "templates/*.html"))
})

// A frame is what every page has around its content.
type frame struct {
	L                   *display.Labels
	PageTitle, Abstract string
	// Root leads from the page to the site's top folder.
	Root string
	// Standalone pages hold their own style and script, and can be sent as one file.
	Standalone bool
	// SiteSearch pages search the site's index rather than themselves.
	SiteSearch bool
	Trail, Nav []link
}

type link struct {
	Href, Text, Mark string
	Nested           bool
}

// StyleSheet is the CSS of every page.
func StyleSheet() string { return styles }

// Script is the JavaScript of every page.
func Script() string { return pageScript + reviewScript + searchScript }

// Policy keeps the browser from fetching anything from the network, or running
// any script but ours, even if text were ever to slip through as markup.
func (f frame) Policy() string {
	const common = "default-src 'none'; base-uri 'none'; "
	if !f.Standalone {
		return common + "img-src 'self' file: data:; style-src 'self' file: 'unsafe-inline'; script-src 'self' file:"
	}
	sum := sha256.Sum256([]byte(Script()))
	return common + "img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func execute[T any](name string, view T) ([]byte, error) {
	var page bytes.Buffer
	err := templates().ExecuteTemplate(&page, name, view)
	return withScripts(page.Bytes()), err
}

// addAssets adds what the pages of a site share. It empties the entries as it goes.
func addAssets(files Files, entries []searchEntry) error {
	files["assets/site.css"], files["assets/site.js"] = []byte(styles), []byte(Script())
	return addSearch(files, entries)
}

// sign puts a hash of the whole site at the end of its home page.
func sign(files Files) Files {
	files[homePage] = append(files[homePage], seal.Comment(seal.SumTree(files))...)
	return files
}

// Untouched reports whether files are a site just as we wrote it.
func Untouched(files Files) bool {
	files = maps.Clone(files)
	var sum string
	files[homePage], sum = seal.CutComment(files[homePage])
	return sum == seal.SumTree(files)
}

func rootOf(name string) string { return strings.Repeat("../", strings.Count(name, "/")) }

func href(from, to string) string { return rootOf(from) + okf.EscapePath(to) }
