package source

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"
	"golang.org/x/net/html"

	"compendium/internal/markdown"
	"compendium/internal/text"
	"compendium/okf"
	"compendium/render/okfreport"
)

func readMarkdown(s string) (*content, error) {
	c := &content{}
	c.markdown = c.readFrontmatter(s)
	if err := markdown.CheckSize(c.markdown); err != nil {
		return nil, unreadable("%v", err)
	}
	src := []byte(c.markdown)
	var w blockWriter
	w.markdown(markdown.Parse(src), src)
	c.blocks = w.blocks
	return c, nil
}

// readFrontmatter takes the metadata from YAML frontmatter, and returns the rest of s.
func (c *content) readFrontmatter(s string) string {
	if !strings.HasPrefix(s, "---") {
		return s
	}
	page := okf.Parse("page.md", []byte(s))
	if page.Frontmatter == nil || len(page.Frontmatter.Content) == 0 {
		return s // a thematic break, or at least nothing to throw away
	}
	c.isOKF, c.isReport = page.Type != "", page.String("profile") == okfreport.Name
	c.Title, c.Publisher = page.String("title"), page.String("publisher")
	c.Revision = cmp.Or(page.String("revision"), page.String("version"))
	c.Language = cmp.Or(page.String("language"), page.String("lang"))
	c.PublishedAt = firstDate(page.String("published"), page.String("date"))
	if at := page.Generated.At; c.PublishedAt == "" && !at.IsZero() {
		c.PublishedAt = at.Format(time.DateOnly)
	}
	return page.Body
}

var wikiLink = pattern(`\[\[(?:[^\[\]|]*\|)?(\pL[^\[\]]*)\]\]`)

// headingID matches the "{#name}" that site generators take for a heading's anchor.
var headingID = pattern(`\s\{ ?#[\w.-]+ ?\}$`)

func (w *blockWriter) markdown(n ast.Node, src []byte) {
	children := func() {
		for child := n.FirstChild(); child != nil; child = child.NextSibling() {
			w.markdown(child, src)
		}
	}
	switch n := n.(type) {
	case *ast.Text:
		value := n.Value(src)
		if !n.IsRaw() {
			value = markdown.Unescape(value)
		}
		w.write(string(value))
		w.wikiLinks = w.wikiLinks || !n.IsRaw() && bytes.IndexByte(value, ']') >= 0
		if n.SoftLineBreak() || n.HardLineBreak() {
			w.write(" ")
		}
	case *ast.AutoLink:
		w.write(string(n.Label(src)))
	case *ast.Link:
		w.inLink = true
		children()
		w.inLink = false
	case *ast.RawHTML:
		if tag := string(n.Segments.Value(src)); strings.HasPrefix(tag, "<br") {
			w.write(" ")
		} else if tag == "<sup>" {
			w.write("^")
		}
	case *ast.Image:
	case *extension.Strikethrough:
		w.write("[struck out: ") // without its line, it would read as still true
		children()
		w.write("]")
	case *ast.Heading:
		w.within(text.Block{Kind: text.Heading, Level: n.Level}, func() {
			children()
			if bytes.HasSuffix(w.line, []byte("}")) {
				w.line = headingID().ReplaceAll(w.line, nil)
			}
		})
	case *ast.ListItem:
		w.within(text.Block{Kind: text.Item}, children)
	case *extension.Footnote:
		w.within(text.Block{Kind: text.Aside}, children)
	case *extension.TableHeader, *extension.TableRow:
		w.within(text.Block{Kind: text.Row}, children)
	case *extension.TableCell:
		if n.PreviousSibling() != nil {
			w.write(" | ")
		}
		children()
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		w.within(text.Block{Kind: text.Code}, func() { w.write(string(n.Lines().Value(src))) })
	case *ast.HTMLBlock:
		w.htmlBlock(string(n.Lines().Value(src)))
	default:
		children()
		if n.Type() == ast.TypeBlock {
			w.flush()
		}
	}
}

// htmlBlock keeps just the words of HTML that is too deep to parse, or that would swell out of proportion.
func (w *blockWriter) htmlBlock(source string) {
	if !hasMoreElements(source, min(len(source), maxItems)) {
		if root, err := html.Parse(strings.NewReader(source)); err == nil {
			w.within(w.open, func() { w.html(root) })
			return
		}
	}
	w.within(text.Block{Kind: text.Aside}, func() { w.write(markdown.HTMLText(source)) })
}
