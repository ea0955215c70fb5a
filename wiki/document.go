package wiki

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"compendium/internal/source"
	"compendium/internal/text"
	"compendium/wiki/internal/blocks"
)

// Document is a file on its way into a wiki.
type Document struct {
	// Origin is the file's path from the wiki's folder. A later file with the
	// same origin is a correction of this one.
	Origin   string `json:"origin"`
	Original []byte `json:"original"`
	Title    string `json:"title"`
	Markdown string `json:"markdown"`

	once   sync.Once
	blocks []blocks.Block
}

func readDocument(ctx context.Context, file string) (*Document, error) {
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return nil, invalidf("%s is a folder; for all that is in it, run: compendium wiki compile %s", file, text.ShellWord(file))
	}
	originals, _, err := source.ReadOriginals([]string{file}, nil)
	if err != nil {
		return nil, invalidError{err}
	}
	doc := &Document{Origin: originals[0].Path, Original: originals[0].Data}
	if err := doc.convert(ctx); err != nil {
		return nil, invalidf("%s: %w", file, err)
	}
	return doc, nil
}

func (doc *Document) convert(ctx context.Context) error {
	converted, err := source.Original{Path: doc.Origin, Data: doc.Original}.Convert(ctx)
	doc.Title, doc.Markdown = shorten(cmp.Or(converted.Title, text.Squeeze(doc.stem()), "Untitled"), mostTitleBytes), converted.Markdown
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

// realPath resolves the symbolic links in as much of a path as exists.
func realPath(name string) string {
	name, _ = filepath.Abs(name) // it fails only without a working directory
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(realPath(parent), filepath.Base(name))
	}
	return name
}

const (
	mostSlugBytes        = 60
	mostTitleBytes       = 160
	mostDescriptionBytes = 240
	// mostDescribed is how many blocks are looked through for a description.
	mostDescribed = 12
)

// describe returns the first sentence of the first paragraph that has words.
func describe(content []blocks.Block) string {
	for _, b := range content[:min(len(content), mostDescribed)] {
		if b.Kind != blocks.Paragraph || strings.HasPrefix(b.Text, "![") || strings.HasPrefix(b.Text, "[![") {
			continue
		}
		plain := shorten(text.Squeeze(b.Plain()), 2*mostDescriptionBytes)
		if sentences := text.Sentences(plain); len(sentences) > 0 && strings.ContainsFunc(plain, unicode.IsLetter) {
			return shorten(sentences[0].In(plain), mostDescriptionBytes)
		}
	}
	return ""
}

// shorten cuts s to about most bytes, between words if it has any.
func shorten(s string, most int) string {
	if len(s) <= most {
		return s
	}
	s = strings.ToValidUTF8(s[:most], "")
	if space := strings.LastIndexByte(s, ' '); space > most/2 {
		s = s[:space]
	}
	return s + "…"
}
