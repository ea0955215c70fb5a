package compile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// Document is a file on its way into a wiki.
type Document struct {
	// Origin is the file's path from the wiki's folder. A later file with the
	// same origin is a correction of this one.
	Origin   string `json:"origin"`
	Original []byte `json:"original"`
	Title    string `json:"title"`
	Markdown string `json:"markdown"`
	// Status is what the document says of itself, as in "Status: Superseded by 7".
	Status string `json:"status,omitempty"`
	// Date is the one that it gives itself, as YYYY-MM-DD.
	Date string `json:"date,omitempty"`
	// Folder is the folder that was named, if one was, as a path from the wiki's.
	Folder string `json:"folder,omitempty"`
	// Kept is nil unless a model placed an earlier version.
	Kept *Kept `json:"kept,omitempty"`
	// ByHeadings marks a document that no model is asked about under any profile, as when its headings gave it its pages.
	ByHeadings bool `json:"by_headings,omitempty"`
	// Replies are what a model said about this very text, in a run that was stopped.
	Replies []contracts.WikiEdits `json:"replies,omitempty"`

	once   sync.Once
	blocks []blocks.Block

	// raw is where the wiki keeps a document that was read back from it.
	raw string
}

// ErrIgnored marks the refusal of a file that git ignores.
var ErrIgnored = errors.New("git ignores it")

// ReadDocument reads and converts one file for the wiki in dir.
func ReadDocument(ctx context.Context, dir, file string, includeIgnored bool) (*Document, error) {
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return nil, wikistore.Invalidf("%s is a folder; for all that is in it, run: compendium wiki compile %s", file, text.ShellWord(file))
	}
	originals, _, err := source.Loader{}.Originals([]string{file}, nil)
	if err != nil {
		return nil, wikistore.Invalidf("%w", err)
	}
	if originals[0].Ignored && !includeIgnored {
		return nil, wikistore.Invalidf("%s: %w, and the wiki would commit its text; to allow that, add --include-ignored", file, ErrIgnored)
	}
	doc := &Document{Origin: originFrom(disk.RealPath(dir), originals[0].Path), Original: originals[0].Data}
	if err := doc.Convert(ctx); err != nil {
		return nil, wikistore.Invalidf("%s: %w", file, err)
	}
	return doc, nil
}

// Convert sets the title, the status and the Markdown from the original.
func (doc *Document) Convert(ctx context.Context) error {
	converted, err := source.Original{Path: doc.Origin, Data: doc.Original}.Convert(ctx)
	doc.Title, doc.Markdown = blocks.Shorten(cmp.Or(converted.Title, text.Squeeze(doc.stem()), "Untitled"), mostTitleBytes), converted.Markdown
	doc.Status, doc.Date = converted.Status, converted.PublishedAt
	if err == nil && markdown.ConflictLine(doc.Markdown) > 0 {
		err = errors.New("git has left both sides of a merge in it; choose between them first")
	}
	return err
}

// Name is the name of the document's file.
func (doc *Document) Name() string { return strings.ToValidUTF8(filepath.Base(doc.Origin), "\ufffd") }

func (doc *Document) stem() string { return strings.TrimSuffix(doc.Name(), filepath.Ext(doc.Name())) }

// split returns the document's blocks.
func (doc *Document) split() []blocks.Block {
	doc.once.Do(func() {
		doc.blocks = blocks.Split(doc.Markdown)
		if last := len(doc.blocks) - 1; last >= 0 {
			doc.blocks[last] = doc.blocks[last].Closed()
		}
	})
	return doc.blocks
}

// originFrom returns a file's path from the wiki's folder, so that it is the same
// from any working directory and in any clone of a project.
func originFrom(root, file string) string {
	if relative, err := filepath.Rel(root, file); err == nil {
		file = relative
	}
	return strings.ToValidUTF8(filepath.ToSlash(file), "\ufffd")
}

const mostSlugBytes, mostTitleBytes = 60, 160

// header returns the document's own frontmatter, which is empty unless it is Markdown.
func (doc *Document) header() *okf.Document {
	if ext := strings.ToLower(path.Ext(doc.Origin)); ext != ".md" && ext != ".markdown" || !bytes.Contains(doc.Original[:min(len(doc.Original), 8)], []byte("-")) {
		return &okf.Document{}
	}
	content, _ := text.Decode(doc.Original) // Convert reports any error
	return okf.Parse("page.md", []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)))
}

// ownDescription is the description in the document's frontmatter, if it has one.
func (doc *Document) ownDescription() string {
	return blocks.Shorten(text.Squeeze(doc.header().Description), blocks.MostDescriptionBytes)
}
