package source

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/text"
	"compendium/ledger"
)

// Converted is a document as Markdown.
type Converted struct {
	// Title is empty if the document has none.
	Title string `json:"title"`
	// Markdown is the document's body. It has no frontmatter, and holds the title only if the body does.
	Markdown    string `json:"markdown"`
	URL         string `json:"url,omitempty"`
	Publisher   string `json:"publisher,omitempty"`
	PublishedAt string `json:"published_at,omitempty"`
}

// Convert reads a file or URL as Markdown. A web page loses its menus and
// advertisements; a document with no site around it loses nothing.
// Fetcher is needed only for a URL.
func Convert(ctx context.Context, fetcher *Fetcher, input string) (Converted, error) {
	converted, err := convertInput(ctx, fetcher, input)
	if err != nil {
		return Converted{}, fmt.Errorf("%s: %w", ledger.Clean(input), err)
	}
	return converted, nil
}

func convertInput(ctx context.Context, fetcher *Fetcher, input string) (Converted, error) {
	var f file
	var err error
	read := extractServed
	switch {
	case !ledger.IsWeb(input):
		read = extract
		f, err = readLocal(input)
	case fetcher == nil:
		err = errNoNetwork
	default:
		f, err = fetcher.download(ctx, ledger.Fetchable(input), fetcher.obeyRobots)
	}
	if err != nil {
		return Converted{}, err
	}
	c, err := read(ctx, f)
	if err != nil {
		return Converted{}, err
	}
	return c.convert(f.address)
}

// convert changes c.root as it goes. Address is nil for a local file.
func (c *content) convert(address *url.URL) (converted Converted, err error) {
	converted = Converted{Title: c.title(), Publisher: c.Publisher, PublishedAt: c.PublishedAt}
	if address != nil {
		converted.URL = ledger.Clean(address.String())
	}
	switch body := c.root; {
	case c.markdown != "":
		converted.Markdown = strings.Trim(c.markdown, "\n") + "\n"
	case body == nil:
		converted.Markdown, err = toMarkdown(blockTree(c.titledBlocks()))
	default:
		base := baseAddress(c.root, address)
		if c.isPage {
			body = article(c.root)
		}
		tidy(body, 0)
		relink(body, base)
		converted.Markdown, err = toMarkdown(body)
	}
	if err == nil && inkOf(converted.Markdown) == 0 {
		err = unreadable("no text")
	}
	return converted, err
}

func toMarkdown(root *html.Node) (string, error) {
	c := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithListEndComment(false),
			commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
		),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithHeaderPromotion(true),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
		),
	))
	registerEscapes(c)
	// Cells that cannot be drawn as a table must not run together, nor a summary with its details.
	for _, tag := range []string{"td", "th", "summary"} {
		c.Register.TagType(tag, converter.TagTypeBlock, converter.PriorityLate)
	}
	markdown, err := c.ConvertNode(root)
	if err != nil {
		return "", fmt.Errorf("writing Markdown: %w", err)
	}
	return string(markdown) + "\n", nil
}

// blockTree is blocks as HTML, so that one converter does all the escaping.
func blockTree(blocks []text.Block) *html.Node {
	add := func(parent *html.Node, tag string) *html.Node {
		parent.AppendChild(&html.Node{Type: html.ElementNode, Data: tag, DataAtom: atom.Lookup([]byte(tag))})
		return parent.LastChild
	}
	root := &html.Node{Type: html.DocumentNode}
	last := 0 // the number of the last step
	for _, block := range blocks {
		parent, tag := root, "p"
		switch block.Kind {
		case text.Paragraph:
			number, rest := cutStep(block.Text)
			if number == 0 {
				break
			}
			if parent, tag = root.LastChild, "li"; parent == nil || parent.DataAtom != atom.Ol || number != last+1 {
				parent = add(root, "ol")
				parent.Attr = []html.Attribute{{Key: "start", Val: strconv.Itoa(number)}}
			}
			block.Text, last = rest, number
		case text.Aside:
			continue
		case text.Heading:
			tag = "h" + strconv.Itoa(min(block.Level, 6))
		case text.Code:
			tag = "pre"
		case text.Item:
			if parent, tag = root.LastChild, "li"; parent == nil || parent.DataAtom != atom.Ul {
				parent = add(root, "ul")
			}
		}
		add(parent, tag).AppendChild(&html.Node{Type: html.TextNode, Data: block.Text})
	}
	return root
}

func isSafeLink(target string) bool {
	u, err := url.Parse(strings.TrimSpace(target))
	return err == nil && target != "" && !slices.Contains([]string{"javascript", "vbscript", "data"}, u.Scheme)
}

// maxBaseBytes bounds what is copied into every link of a page.
const maxBaseBytes = 500

func baseAddress(root *html.Node, address *url.URL) *url.URL {
	if element := firstElement(root, atom.Base); element != nil && address != nil {
		if base, err := address.Parse(attribute(element, "href")); err == nil && len(base.String()) <= maxBaseBytes {
			return base
		}
	}
	return address
}

// relink makes links work away from their page: absolute where there is an
// address, and otherwise to a heading by its words, since Markdown keeps no ids.
func relink(root *html.Node, base *url.URL) {
	anchors := map[string]string{}
	for n := range root.Descendants() {
		if id := attribute(n, "id"); id != "" && headingLevel(n) > 0 {
			anchors["#"+id] = "#" + text.Slug(textOf(n))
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
