// Package commonmark reads Markdown, with its frontmatter and any HTML in it.
package commonmark

import (
	"bytes"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"
	"golang.org/x/net/html"
	"gopkg.in/yaml.v3"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/okf"
	"compendium/render/okfreport"
)

// Format is Markdown.
func Format() content.Format {
	return content.Format{Name: "Markdown", Extensions: []string{".md", ".markdown", ".mdx"}, MediaTypes: []string{"text/markdown"}, Read: read}
}

func read(_ context.Context, file content.File) (*content.Content, error) {
	s, err := file.Text()
	if err != nil {
		return nil, err
	}
	c := &content.Content{}
	c.Markdown = readFrontmatter(c, s)
	if file.IsDraft && c.Markdown != s {
		c.Markdown = proseOfFrontmatter(s) + c.Markdown
	}
	if err := markdown.CheckSize(c.Markdown); err != nil {
		return nil, content.Unreadable("%v", err)
	}
	// Raw HTML can open in one block and close in another, so the whole is parsed as a browser would.
	src := []byte(c.Markdown)
	tree := markdown.Parse(src)
	w := writer{src: src, keepsHTML: true, marksNotes: file.IsDraft}
	w.node(tree)
	if c.Root, err = content.ParseHTML(w.out.String()); err != nil {
		w = writer{src: src}
		w.node(tree)
		if c.Root, err = content.ParseHTML(w.out.String()); err != nil {
			return nil, err
		}
	}
	if w.hasMarkup && content.KeepVisible(c.Root) {
		c.Markdown = ""
	} else if file.ToPublish {
		c.Markdown = withheld(c.Markdown, tree)
	}
	return c, nil
}

// proseOfFrontmatter returns, as paragraphs, the fields in which a draft makes claims to its readers.
func proseOfFrontmatter(s string) (prose string) {
	page := okf.Parse("page.md", []byte(s))
	for name := range strings.FieldsSeq("subtitle description summary abstract") {
		prose += page.String(name) + "\n\n"
	}
	return prose
}

// readFrontmatter takes the metadata from YAML frontmatter, and returns the rest of s.
func readFrontmatter(c *content.Content, s string) string {
	if !strings.HasPrefix(s, "---") {
		return s
	}
	page := okf.Parse("page.md", []byte(s))
	if page.Frontmatter == nil || len(page.Frontmatter.Content) == 0 {
		return s // a thematic break, or at least nothing to throw away
	}
	c.IsOKF, c.IsReport = page.Type != "", page.String("profile") == okfreport.Name
	for name := range strings.FieldsSeq("title publisher published date updated last_updated revision version language lang doi status superseded_by superseded-by author authors") {
		value := page.Value(name)
		if value == nil || value.Kind != yaml.SequenceNode {
			c.Declare(name, page.String(name))
			continue
		}
		var items []string
		for _, item := range value.Content {
			if named := okf.Lookup(item, "name"); named != nil {
				item = named
			}
			items = append(items, item.Value)
		}
		c.Declare(name, strings.Join(items, "; "))
	}
	if at := page.Generated.At; !at.IsZero() {
		c.Declare("date", at.Format(time.DateOnly))
	}
	return page.Body
}

// writer writes Markdown as HTML. Without keepsHTML, it keeps just the words of raw HTML.
type writer struct {
	src                  []byte
	out                  strings.Builder
	keepsHTML, hasMarkup bool
	marksNotes           bool
}

var (
	// headingID matches the "{#name}" that site generators take for a heading's anchor.
	headingID = text.Pattern(`\s\{ ?#[\w.-]+ ?\}$`)
	// inlineTag matches the tags that may stand in a sentence. Any other, such as <title> or <T>, would swallow what follows.
	inlineTag = text.Pattern(`(?i)^</?(span|font|sup|sub|del|s|strike|ins|br|img|a|b|i|em|strong|code|kbd|small|mark|u|p|div|math|m[a-z]{1,8})[\s/>]`)
)

func (w *writer) text(s []byte) { w.out.WriteString(html.EscapeString(string(s))) }

func (w *writer) children(n ast.Node) {
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		w.node(child)
	}
}

func (w *writer) wrap(n ast.Node, tag, attributes string) {
	w.out.WriteString("<" + tag + attributes + ">")
	if note, ok := n.Parent().(*extension.Footnote); ok && n.PreviousSibling() == nil {
		w.noteMark(note.Index, " ")
	}
	w.children(n)
	w.out.WriteString("</" + tag + ">")
}

func attribute(name string, value []byte) string {
	return " " + name + `="` + html.EscapeString(string(markdown.Unescape(value))) + `"`
}

func (w *writer) node(n ast.Node) {
	switch n := n.(type) {
	case *ast.Text:
		value := n.Value(w.src)
		if !n.IsRaw() {
			value = markdown.Unescape(value)
		}
		if n.NextSibling() == nil && n.Parent().Kind() == ast.KindHeading && bytes.HasSuffix(value, []byte("}")) {
			value = headingID().ReplaceAll(value, nil)
		}
		if w.text(value); n.SoftLineBreak() || n.HardLineBreak() {
			w.out.WriteByte('\n')
		}
	case *ast.AutoLink:
		w.text(n.Label(w.src))
	case *markdown.WikiLink:
		if label := n.Label; len(label) > 0 && label[0]-'0' >= 10 || len(label) > 0 && !bytes.ContainsAny(label, ", ") {
			w.text(label)
		} else {
			w.children(n) // [[1, 2]] is a matrix
		}
	case *extension.FootnoteLink:
		w.noteMark(n.Index, "")
	case *ast.Link:
		w.wrap(n, "a", attribute("href", n.Destination))
	case *ast.Image:
		w.out.WriteString("<img" + attribute("src", n.Destination) + ` alt="` + html.EscapeString(markdown.Text(n, w.src)) + `">`)
	case *ast.Emphasis:
		w.wrap(n, [...]string{"em", "em", "strong"}[min(n.Level, 2)], "")
	case *ast.CodeSpan:
		w.wrap(n, "code", "")
	case *extension.Strikethrough:
		w.struck(n)
	case *ast.RawHTML:
		w.rawTag(string(n.Segments.Value(w.src)))
	default:
		w.block(n)
	}
}

func (w *writer) noteMark(number int, after string) {
	if w.marksNotes {
		w.out.WriteString("[" + strconv.Itoa(number) + "]" + after)
	}
}

// struck leaves single tildes as they are, since they more often write a range, as in 5~10 and 20~30.
func (w *writer) struck(n ast.Node) {
	first := n.FirstChild()
	if s, ok := first.(*ast.Text); ok && !bytes.HasSuffix(w.src[:s.Segment.Start], []byte("~~")) {
		w.out.WriteByte('~')
		w.children(n)
		w.out.WriteByte('~')
	}
}

func (w *writer) rawTag(tag string) {
	match := inlineTag().FindStringSubmatch(tag)
	if match == nil || !w.keepsHTML {
		return
	}
	name := strings.ToLower(match[1])
	if name != "s" && name != "del" && name != "strike" && name != "math" || bytes.Contains(w.src, []byte("</"+match[1])) {
		w.out.WriteString(tag)
		w.hasMarkup = true
	}
}

func (w *writer) block(n ast.Node) {
	switch n := n.(type) {
	case *ast.Paragraph:
		w.wrap(n, "p", "")
	case *ast.Heading:
		w.wrap(n, "h"+strconv.Itoa(n.Level), "")
	case *ast.Blockquote:
		w.wrap(n, "blockquote", "")
	case *ast.List:
		if n.IsOrdered() {
			w.wrap(n, "ol", ` start="`+strconv.Itoa(n.Start)+`"`)
		} else {
			w.wrap(n, "ul", "")
		}
	case *ast.ListItem:
		w.wrap(n, "li", "")
	case *extension.Footnote:
		w.wrap(n, "footer", "")
	case *extension.Table:
		w.wrap(n, "table", "")
	case *extension.TableHeader, *extension.TableRow:
		w.wrap(n, "tr", "")
	case *extension.TableCell:
		if n.Parent().Kind() == extension.KindTableHeader {
			w.wrap(n, "th", "")
		} else {
			w.wrap(n, "td", "")
		}
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		w.out.WriteString("<pre>\n")
		w.text(n.Lines().Value(w.src))
		w.out.WriteString("</pre>")
	case *ast.HTMLBlock:
		w.htmlBlock(n)
	default:
		w.children(n)
	}
}

// swallowing matches the tags that take all that follows for their own text unless they are closed.
var swallowing = text.Pattern(`(?i)<(title|textarea|xmp|iframe|noembed|noframes|noscript|plaintext|template|select|object|svg|audio|video|canvas|frameset)\b`)

func (w *writer) htmlBlock(n *ast.HTMLBlock) {
	source := string(n.Lines().Value(w.src))
	if n.HasClosure() {
		source += string(n.ClosureLine.Value(w.src))
	}
	if !w.keepsHTML {
		w.out.WriteString("<footer>" + html.EscapeString(markdown.HTMLText(source)) + "</footer>")
		return
	}
	w.out.WriteString(source)
	for _, match := range swallowing().FindAllStringSubmatch(source, -1) {
		if !strings.Contains(source, "</"+match[1]) {
			w.out.WriteString("</" + match[1] + ">")
		}
	}
	w.hasMarkup = true
}
