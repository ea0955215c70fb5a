package source

import (
	"cmp"
	"context"
	"errors"
	"mime"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/archive"
	"compendium/internal/collection/source/commonmark"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/delimited"
	"compendium/internal/collection/source/docx"
	"compendium/internal/collection/source/eml"
	"compendium/internal/collection/source/epub"
	"compendium/internal/collection/source/jats"
	"compendium/internal/collection/source/jsondata"
	"compendium/internal/collection/source/legacy"
	"compendium/internal/collection/source/mbox"
	"compendium/internal/collection/source/mht"
	"compendium/internal/collection/source/notebook"
	"compendium/internal/collection/source/odf"
	"compendium/internal/collection/source/pdf"
	"compendium/internal/collection/source/picture"
	"compendium/internal/collection/source/placeholder"
	"compendium/internal/collection/source/plain"
	"compendium/internal/collection/source/pptx"
	"compendium/internal/collection/source/rst"
	"compendium/internal/collection/source/webpage"
	"compendium/internal/collection/source/xlsx"
	"compendium/internal/collection/source/xmlzip"
)

// formats lists every kind of file that can be read.
var formats = sync.OnceValue(func() []content.Format {
	return []content.Format{
		commonmark.Format(),
		webpage.Format(),
		plain.Format(),
		rst.Format(),
		pdf.Format(),
		docx.Format(),
		xlsx.Format(),
		pptx.Format(),
		odf.Format(),
		delimited.Format(),
		epub.Format(),
		eml.Format(),
		mbox.Format(),
		mht.Format(),
		jats.Format(),
		jsondata.Format(),
		notebook.Format(),
		legacy.Format(),
		picture.Format(),
		archive.Format(),
		placeholder.Format(),
	}
})

func formatWhere(matches func(content.Format) bool) *content.Format {
	if i := slices.IndexFunc(formats(), matches); i >= 0 {
		return &formats()[i]
	}
	return nil
}

// bareNames gives an extension to the files that go without. Apple Mail exports a mailbox as NAME.mbox/mbox.
var bareNames = map[string]string{"README": ".txt", "mbox": ".mbox"}

// formatOfName is nil for a name that no format claims.
func formatOfName(name string) *content.Format {
	extension := cmp.Or(strings.ToLower(path.Ext(name)), bareNames[filepath.Base(name)])
	return formatWhere(func(f content.Format) bool { return slices.Contains(f.Extensions, extension) })
}

func mediaTypeOf(contentType string) string {
	mediaType, _, _ := mime.ParseMediaType(contentType) // a malformed one says nothing
	return mediaType
}

func formatOfType(contentType string) *content.Format {
	mediaType := mediaTypeOf(contentType)
	return formatWhere(func(f content.Format) bool { return slices.Contains(f.MediaTypes, mediaType) })
}

func formatOfBytes(data []byte) *content.Format {
	return formatWhere(func(f content.Format) bool { return f.Sniff != nil && f.Sniff(data) })
}

// formatOf goes by a file's bytes, then by what its server says, then by its name.
func formatOf(file content.File) *content.Format {
	switch format := cmp.Or(formatOfBytes(file.Data), formatOfType(file.ContentType), formatOfName(file.Name)); {
	case format != nil:
		return format
	case mediaTypeOf(file.ContentType) != "text/plain" && strings.HasPrefix(http.DetectContentType(file.Data), "text/html"):
		return formatOfName(".html")
	}
	return formatOfName(".txt")
}

// FormatNames lists the formats that can be read.
func FormatNames() string {
	var names []string
	for _, format := range formats() {
		if format.Name != "" {
			names = append(names, format.Name)
		}
	}
	return strings.Join(names, ", ")
}

// maxMarkupAtOnce bounds the markup that the whole process parses at a time, which can take
// two hundred times as much memory. A larger file is read alone. PDFium's memory has a limit of its own.
const maxMarkupAtOnce = 4 << 20

var markupAtOnce = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(maxMarkupAtOnce) })

// withContent reads a file, and lets use have its content while that counts against the limit on memory.
func withContent[T any](ctx context.Context, file content.File, use func(*content.Content) (T, error)) (result T, err error) {
	weight := len(file.Data)
	if formatOf(file).Binary && !strings.HasPrefix(http.DetectContentType(file.Data), "text/") { // a mailbox is all markup
		weight = xmlzip.UnpackedSize(file.Data) + weight/16
	}
	if err := markupAtOnce().Acquire(ctx, int64(min(weight, maxMarkupAtOnce))); err != nil {
		return result, err
	}
	defer markupAtOnce().Release(int64(min(weight, maxMarkupAtOnce)))
	c, err := extract(ctx, file)
	if err != nil {
		return result, err
	}
	return use(c)
}

// Read makes a document of bytes that the caller holds, such as a paper as JATS XML or PDF.
// Its format is told from data and from the extension of name, which becomes its URL.
func Read(ctx context.Context, name string, data []byte) (Document, error) {
	r, err := read(ctx, content.File{Name: name, Data: data})
	return r.named(name, path.Base(name)), err
}

// ReadDraft returns the evidence text of a file that is to be checked, as [content.AsDraft] leaves it.
func ReadDraft(ctx context.Context, name string, data []byte) (string, error) {
	return withContent(ctx, content.File{Name: name, Data: data, IsDraft: true}, func(c *content.Content) (string, error) {
		return text.Compose(c.Blocks()), nil
	})
}

// reading is what a file holds, apart from where it was found.
type reading struct {
	Document        Document
	IsOKF, IsReport bool
	// IsEmpty is cached too, since it takes seconds to learn that a picture has no text.
	IsEmpty bool
	Unread  []content.Unread
	// PartialWith is what was installed, if another program would have read more.
	PartialWith string

	// cached is its name in the text cache. isUnsaved marks one that is partial or slow to read, but could not be cached.
	cached    string
	isUnsaved bool
}

func (r reading) named(address, fallbackTitle string) Document {
	d := r.Document
	d.URL, d.Title = address, cmp.Or(d.Title, text.Squeeze(fallbackTitle))
	return d
}

// read extracts a file's evidence text, or recalls it from an earlier run.
func read(ctx context.Context, file content.File) (reading, error) {
	cache, isServed, isBinary := textCacheFor(file), file.Address != nil, formatOf(file).Binary // so that the bytes can be freed once they are read
	if r, ok := cache.get(); ok && r.IsEmpty {
		return r, errEmpty
	} else if ok {
		return r, nil
	}
	return withContent(ctx, file, func(c *content.Content) (reading, error) {
		blocks := blocksOf(c)
		if isServed {
			if err := checkServed(c, blocks); err != nil {
				return reading{}, err
			}
		}
		document, err := documentOf(c, blocks)
		r := reading{Document: document, IsOKF: c.IsOKF, IsReport: c.IsReport, IsEmpty: errors.Is(err, errEmpty), Unread: c.Unread}
		if c.Partial {
			r.PartialWith = installed()
		}
		if (err == nil || r.IsEmpty) && (!c.Partial || mayCachePartial()) {
			r.cached = cache.put(r)
		}
		r.isUnsaved = r.cached == "" && (isBinary || c.Partial)
		return r, err
	})
}

// blocksOf returns the text of c, and completes its metadata from what that opens with.
func blocksOf(c *content.Content) []text.Block {
	blocks := c.Blocks()
	if c.Page != nil && c.Page.Subject != c.Root {
		markSurroundings(blocks, content.Blocks(c.Page.Subject))
	}
	if !c.ShowsLabels {
		words := content.WithoutPictures(blocks)
		if c.Title = trusted(c.Title); c.Title == "" && !c.LabelsByLayout {
			c.Title = trusted(titleAmong(words))
		}
		c.DeclareOpening(words)
	}
	return blocks
}

// markSurroundings turns the prose outside a page's subject into asides. They
// remain evidence, but are never chosen to speak for the page.
func markSurroundings(blocks, subject []text.Block) {
	inside := map[string]bool{}
	for _, block := range subject {
		for _, span := range text.Sentences(block.Text) {
			inside[text.Squeeze(span.In(block.Text))] = true
		}
	}
	for i, block := range blocks {
		if block.Kind == text.Code || block.Kind == text.Row || block.Kind == text.Caption || block.Kind == text.Heading && block.Level == 1 {
			continue
		}
		if !slices.ContainsFunc(text.Sentences(block.Text), func(s text.Span) bool { return inside[text.Squeeze(s.In(block.Text))] }) {
			blocks[i].Kind = text.Aside
		}
	}
}

var errEmpty = unreadable("no text")

// documentOf assembles the evidence text, which opens with the source's own metadata.
func documentOf(c *content.Content, blocks []text.Block) (Document, error) {
	// A page that is only a picture can still be looked at.
	hasPicture := slices.ContainsFunc(c.Structure.Pictures, func(p content.Picture) bool { return p.Box != content.Box{} })
	if !hasPicture && !slices.ContainsFunc(content.WithoutPictures(blocks), func(b text.Block) bool { return text.Squeeze(b.Text) != "" }) {
		return Document{}, errEmpty
	}
	d := Document{
		Title: c.Title, Publisher: text.Squeeze(c.Publisher), PublishedAt: c.PublishedAt, Revision: text.Squeeze(c.Revision),
		Language: text.Squeeze(c.Language), Authors: c.Authors, DOI: c.DOI, Status: c.Status(), Structure: c.Structure, markup: c.Markup,
	}
	var labels []text.Block
	for _, label := range [][2]string{
		{"", d.Title}, {"Publisher: ", d.Publisher}, {"Published: ", d.PublishedAt}, {"Revision: ", d.Revision},
		{"Status: ", d.Status}, {"Authors: ", strings.Join(d.Authors, ", ")}, {"DOI: ", d.DOI},
	} {
		if label[1] != "" {
			labels = append(labels, text.Block{Kind: text.Label, Text: label[0] + label[1]})
		}
	}
	d.Text = text.Compose(append(labels, blocks...))
	return d, nil
}
