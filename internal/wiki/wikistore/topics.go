package wikistore

import (
	"cmp"
	"slices"
	"strings"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/okf"
)

const (
	beginTopics   = "<!-- main topics: made from the pages with the most sources and links -->"
	endTopics     = "<!-- end of main topics -->"
	topicsHeading = "## Main topics"
	mostTopics    = 12
)

// withTopics returns the body of a root index with a new list of main topics, at its end or in place of the one that it has. A merge may have left several.
func withTopics(b *okf.Bundle, index string) string {
	var pages []*okf.Page
	links := map[*okf.Page]int{} // an index's do not count, or being on this list would change it
	for _, page := range b.Concepts() {
		if len(page.Sources) > 0 && page.Type != SourceType && page.Status != okf.Deprecated && !InRaw(page.Path) && !IsSection(page) {
			pages = append(pages, page)
			links[page] = len(slices.DeleteFunc(slices.Clone(b.Backlinks(page.Path)), func(link okf.Backlink) bool { return !link.From.IsConcept() }))
		}
	}
	slices.SortStableFunc(pages, func(x, y *okf.Page) int { return cmp.Or(len(y.Sources)-len(x.Sources), links[y]-links[x]) })
	list := ""
	for _, page := range pages[:min(len(pages), mostTopics)] {
		list += markdown.IndexLine("*", text.OneLine(page.Name()), PageTarget(page.Path), text.OneLine(page.IndexDescription())) + "\n"
	}
	if !strings.Contains(index, beginTopics) {
		index = blocks.Append(index, beginTopics+"\n"+endTopics)
	}
	list, inside, out := beginTopics+"\n"+topicsHeading+"\n\n"+list+endTopics+"\n", false, ""
	for line := range strings.Lines(index) {
		switch content := strings.TrimSpace(line); {
		case content == beginTopics || content == endTopics:
			out, list, inside = out+list, "", content == beginTopics
		case !inside || content != "" && content != topicsHeading && !strings.HasPrefix(content, "* ["):
			out += line
		}
	}
	return out
}

// IsSection reports whether a page is one that a document's headings made, other than the document's
// first. Such a page has its source's id as a tag, and is in a folder of that name.
func IsSection(page *okf.Page) bool {
	return len(page.Sources) > 0 && slices.Contains(page.Tags, page.Sources[0].ID) && strings.Contains(page.Path, "/"+page.Sources[0].ID+"/")
}
