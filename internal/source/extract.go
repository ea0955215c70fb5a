package source

import (
	"bytes"
	"cmp"
	"context"
	"mime"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"compendium/internal/text"
)

type format uint8

const (
	unknownFormat format = iota
	plainFormat
	markdownFormat
	htmlFormat
	pdfFormat
	docxFormat
)

var formatsByExtension = map[string]format{
	".txt": plainFormat, ".text": plainFormat, ".rst": plainFormat, ".adoc": plainFormat,
	".md": markdownFormat, ".markdown": markdownFormat, ".mdx": markdownFormat,
	".html": htmlFormat, ".htm": htmlFormat, ".xhtml": htmlFormat,
	".pdf": pdfFormat, ".docx": docxFormat,
}

func formatOfName(name string) format { return formatsByExtension[strings.ToLower(path.Ext(name))] }

// file is a source's bytes, from a disk or a server.
type file struct {
	name        string   // a slash-separated path
	address     *url.URL // where it was served from, if it was
	contentType string
	data        []byte
}

func (f file) format() format {
	mediaType, _, _ := mime.ParseMediaType(f.contentType)
	switch named := formatOfName(f.name); {
	case bytes.HasPrefix(f.data, []byte("%PDF-")), mediaType == "application/pdf":
		return pdfFormat
	case mediaType == "text/html", mediaType == "application/xhtml+xml":
		return htmlFormat
	case mediaType == "text/markdown":
		return markdownFormat
	case strings.HasSuffix(mediaType, "wordprocessingml.document"):
		return docxFormat
	case named != unknownFormat:
		return named
	case mediaType != "text/plain" && strings.HasPrefix(http.DetectContentType(f.data), "text/html"):
		return htmlFormat
	}
	return plainFormat
}

// content is what a file holds, whatever its format.
type content struct {
	Document // the metadata that the file declares
	blocks   []text.Block
	root     *html.Node // of HTML and DOCX
	markdown string     // of Markdown, without frontmatter
	pages    []string   // of PDF
	isPage   bool       // HTML, which may have menus around its subject
	isOKF    bool       // Markdown whose frontmatter has a type
	isReport bool       // written by this program
}

func extract(ctx context.Context, f file) (*content, error) {
	switch f.format() {
	case pdfFormat:
		return readPDF(ctx, f.data)
	case docxFormat:
		return readDOCX(f.data)
	}
	s, err := f.decode()
	if err != nil {
		return nil, err
	}
	switch f.format() {
	case htmlFormat:
		return readHTML(s)
	case markdownFormat:
		return readMarkdown(s)
	}
	return readPlain(s)
}

// decode honours a byte order mark or a declared charset, and otherwise reads UTF-8.
func (f file) decode() (string, error) {
	if len(f.data) > maxTextBytes {
		return "", tooLarge(maxTextBytes)
	}
	data := f.data
	// A guess, or a tag that survived saving the page as UTF-8, yields to valid UTF-8.
	if encoding, _, certain := charset.DetermineEncoding(data, f.contentType); certain || f.format() == htmlFormat && !utf8.Valid(data) {
		var err error
		if data, err = encoding.NewDecoder().Bytes(data); err != nil {
			return "", unreadable("not in its declared character set")
		}
	}
	s, err := text.Decode(data)
	switch {
	case err != nil || strings.ContainsRune(s, 0):
		return "", unreadable("binary data, not text")
	case !utf8.ValidString(s):
		return "", unreadable("not UTF-8, and no other character set is declared")
	}
	if strings.Contains(s, "\x1b[") {
		s = colourCode().ReplaceAllString(s, "")
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n"), nil
}

// colourCode matches what a saved terminal session has around its words.
var colourCode = pattern(`\x1b\[[\d;]*m`)

// title is the declared title, or else a heading that opens the document or is its only top one.
func (c *content) title() string {
	if title := text.Squeeze(c.Title); title != "" {
		return title
	}
	isTop := func(b text.Block) bool { return b.Kind == text.Heading && b.Level == 1 }
	i := slices.IndexFunc(c.blocks, isTop)
	if len(c.blocks) > 0 && c.blocks[0].Kind == text.Heading {
		i = 0
	}
	if i < 0 || i > 0 && slices.ContainsFunc(c.blocks[i+1:], isTop) {
		return ""
	}
	return text.Squeeze(c.blocks[i].Text)
}

// document assembles the evidence text, which opens with the source's own metadata.
func (c *content) document(address, fallbackTitle string) (Document, error) {
	if !slices.ContainsFunc(c.blocks, func(b text.Block) bool { return text.Squeeze(b.Text) != "" }) {
		return Document{}, unreadable("no text")
	}
	if c.isPage {
		markSurroundings(c)
	}
	d, title := c.Document, c.title()
	d.URL, d.Title = address, cmp.Or(title, text.Squeeze(fallbackTitle))
	d.Publisher, d.Revision, d.Language = text.Squeeze(d.Publisher), text.Squeeze(d.Revision), text.Squeeze(d.Language)
	var labels []text.Block
	for _, label := range [][2]string{{"", title}, {"Publisher: ", d.Publisher}, {"Published: ", d.PublishedAt}, {"Revision: ", d.Revision}} {
		if label[1] != "" {
			labels = append(labels, text.Block{Kind: text.Label, Text: label[0] + label[1]})
		}
	}
	d.Text = text.Compose(append(labels, c.blocks...))
	return d, nil
}

var datePattern = pattern(`\d{4}[-/]\d\d[-/]\d\d|[A-Z][a-z]{2,8} \d\d?, \d{4}|\d\d? [A-Z][a-z]{2,8} \d{4}|\d{8}`)

// firstDate returns, as YYYY-MM-DD, the date in the first candidate that has an unambiguous one.
func firstDate(candidates ...string) string {
	for _, candidate := range candidates {
		if candidate == "" {
			continue
		}
		found := datePattern().FindString(candidate)
		for _, layout := range []string{time.DateOnly, "2006/01/02", "January 2, 2006", "Jan 2, 2006", "2 January 2006", "2 Jan 2006", "20060102"} {
			if date, err := time.Parse(layout, found); err == nil && date.Year() > 1 {
				return date.Format(time.DateOnly)
			}
		}
	}
	return ""
}

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
