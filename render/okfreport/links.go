package okfreport

import (
	"net/url"
	"path"
	"strings"

	"compendium/internal/base/markdown"
	"compendium/render/internal/seal"
)

// A link leads to a path in the bundle, or tries to leave it.
type link struct {
	target  string
	line    int
	escapes bool
}

// localLinks returns the links in Markdown that belongs to the page at name.
func localLinks(name string, data []byte) []link {
	var links []link
	for _, l := range markdown.Scan(seal.Normal(data)).Links {
		target, _, _ := strings.Cut(l.Target, "#")
		if target == "" || hasScheme(target) || strings.HasPrefix(target, "//") || l.Form != markdown.Inline && l.Form != markdown.Reference {
			continue
		}
		if decoded, err := url.PathUnescape(target); err == nil {
			target = decoded
		}
		from := path.Dir(name)
		if strings.HasPrefix(target, "/") {
			from = "."
		}
		target = path.Join(from, target)
		links = append(links, link{target, l.Line, strings.HasPrefix(target+"/", "../")})
	}
	return links
}

func (l link) traversal(name string) *Problem {
	return &Problem{name, l.line, "path_traversal", "the link to " + l.target + " leaves the bundle"}
}

// ParseIndexLine undoes [markdown.IndexLine].
func ParseIndexLine(line string) (title, target, description string, ok bool) {
	item, ok := strings.CutPrefix(line, "* ")
	if !ok {
		return "", "", "", false
	}
	title, rest, ok := cutLink(item)
	if !ok {
		return "", "", "", false
	}
	link := item[:len(item)-len(rest)-1]
	description = strings.TrimSpace(strings.TrimPrefix(rest, " -"))
	return title, link[strings.LastIndex(link, "](")+2:], unescapeLine(description), true
}
