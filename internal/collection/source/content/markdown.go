package content

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"

	"compendium/internal/base/text"
)

// ToMarkdown writes a tree as Markdown, and changes it on the way. Links are made absolute unless address is nil.
func ToMarkdown(root *html.Node, address *url.URL) (string, error) {
	tables := takePackedTables(root)
	tidy(root, 0)
	relink(root, address)
	c := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithListEndComment(false),
			commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
		),
		strikethrough.NewStrikethroughPlugin(), // it escapes tildes
		table.NewTablePlugin(
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
		),
	))
	registerEscapes(c)
	// Cells that cannot be drawn as a table must not run together, nor a summary with its details.
	for _, tag := range []string{"td", "th", "summary", "dt", "dd", "figcaption"} {
		c.Register.TagType(tag, converter.TagTypeBlock, converter.PriorityLate)
	}
	markdown, err := c.ConvertNode(root)
	if err != nil {
		return "", fmt.Errorf("writing Markdown: %w", err)
	}
	return putPackedTables(escapedMark().ReplaceAllString(string(markdown)+"\n", "$1"), tables), nil
}

// escapedMark matches one of our marks where it can open no link, and so needs no backslash.
var escapedMark = text.Pattern(`\\(\[(?:picture|words in the picture|proposed)[^\[\]\n]*\][^(\[:])`)

func isSafeLink(target string) bool {
	u, err := url.Parse(strings.TrimSpace(target))
	return err == nil && target != "" && !slices.Contains([]string{"javascript", "vbscript", "data"}, u.Scheme)
}

// relink makes links work away from their page: absolute where there is an
// address, and otherwise to a heading by its words, since Markdown keeps no ids.
func relink(root *html.Node, base *url.URL) {
	anchors := map[string]string{}
	for n := range root.Descendants() {
		if id := Attr(n, "id"); id != "" && HeadingLevel(n) > 0 {
			anchors["#"+id] = "#" + text.Slug(TextOf(n))
		}
	}
	for n := range root.Descendants() {
		for i, a := range n.Attr {
			switch target := strings.TrimSpace(a.Val); {
			case a.Key != "href" && a.Key != "src":
			case !isSafeLink(target):
				n.Attr[i].Val = ""
			case base == nil:
				n.Attr[i].Val = cmp.Or(anchors[target], target)
			default:
				if u, err := base.Parse(target); err == nil {
					n.Attr[i].Val = u.String()
				}
			}
			n.Attr[i].Val = escapeAttribute(n.Attr[i])
		}
	}
}
