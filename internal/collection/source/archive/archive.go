// Package archive reads the documents in a ZIP file.
package archive

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"compendium/internal/collection/source/content"
)

// Format is ZIP.
func Format() content.Format {
	return content.Format{Name: "ZIP", Extensions: []string{".zip"}, Binary: true, Incidental: true, Screen: screen, Read: read}
}

func entries(data []byte) ([]*zip.File, error) {
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written under these names
		return nil, content.Unreadable("broken ZIP")
	}
	return slices.DeleteFunc(reader.File, func(f *zip.File) bool { return strings.HasSuffix(nameOf(f), "/") }), nil
}

// nameOf follows the format in taking a name that is not UTF-8 as code page 437.
func nameOf(entry *zip.File) string {
	name := entry.Name
	if strings.ToValidUTF8(name, "") != name {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte has a meaning
	}
	return norm.NFC.String(strings.ReplaceAll(name, `\`, "/"))
}

// HiddenFile names a file that reading passes over, other than those that macOS adds. It is empty if there is none.
func HiddenFile(data []byte) string {
	files, _ := entries(data) // reading reports a broken one
	for _, entry := range files {
		if name := nameOf(entry); content.IsBookkeeping(name) && !strings.HasPrefix(name, "__MACOSX/") && path.Base(name) != ".DS_Store" {
			return name
		}
	}
	return ""
}

// screen refuses the copy of a working folder, whose ignored files would not be read if it were unpacked.
func screen(_ string, r io.Reader) error {
	data, _ := io.ReadAll(io.LimitReader(r, content.MaxFileBytes)) // reading reports a broken or longer one
	if files, _ := entries(data); slices.ContainsFunc(files, func(f *zip.File) bool { return path.Base(nameOf(f)) == ".gitignore" }) {
		return content.Unreadable("an archive that may hold files which git ignores; unpack it, or name it to read them all")
	}
	return nil
}

func read(_ context.Context, file content.File) (*content.Content, error) {
	files, err := entries(file.Data)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(f *zip.File) bool { return content.IsBookkeeping(nameOf(f)) })
	slices.SortStableFunc(files, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	inners := make([]content.Inner, len(files))
	for i, entry := range files {
		name := nameOf(entry)
		inners[i] = content.Inner{Place: "file " + name, Heading: "File: " + name, Name: name, Open: func() (io.Reader, error) {
			switch {
			case entry.Flags&1 != 0:
				return nil, content.Unreadable("encrypted")
			case entry.UncompressedSize64 > content.MaxFileBytes: // the reader gives no more than this size
				return nil, content.TooLarge(content.MaxFileBytes)
			}
			return entry.Open()
		}}
	}
	return file.ReadAll(inners)
}
