package render

import (
	"html/template"

	"compendium/contracts"
	"compendium/okf"
	"compendium/render/internal/display"
	"compendium/render/internal/site"
)

// Body is a report as HTML, for a page of the caller's own.
type Body struct {
	// HTML belongs inside the page's main element.
	HTML template.HTML
	// Contents is a list of its parts, which belongs in the page's aside.rail.
	Contents template.HTML
	// Lang and Dir are values for the attributes of those names.
	Lang, Dir string
}

// QuoteLink returns the address at which a finding's quote of that index can be
// read in its source, or "" if there is none. The address is trusted.
type QuoteLink func(finding contracts.Finding, index int) string

// ToHTMLBody returns c as the content of a page that has [StyleSheet] and [Script].
// Each quote leads where link says, and each citation to its quote that is most like the sentence; link may be nil.
// With a link, each sentence is in a span.sentence together with its citations.
func ToHTMLBody(c *contracts.Compendium, link QuoteLink) (Body, error) {
	r := display.New(c, nil)
	body, contents, err := site.ReportBody(r, link)
	return Body{body, contents, r.L.Lang, r.L.Dir}, err
}

// ToHTMLTable returns only the counts and the table of a review, for a page like that of [ToHTMLBody].
// A cell holds no quotes, and is a link to ?document=URL&column=NAME.
func ToHTMLTable(c *contracts.Compendium) (template.HTML, error) {
	return site.ReviewTable(display.New(c, nil))
}

// ToHTMLPage returns the Markdown of any page of a bundle, without its title, for a page that has [StyleSheet].
// Link gives the address of a link that is not to the web, or "" to leave it as text. The address is trusted.
func ToHTMLPage(doc *okf.Document, link func(okf.Link) string) template.HTML {
	return site.PageBody(doc, link)
}

// StyleSheet returns the CSS of every page that this package writes.
func StyleSheet() string { return site.StyleSheet() }

// Script returns the JavaScript of those pages. It leaves alone what a page lacks.
func Script() string { return site.Script() }
