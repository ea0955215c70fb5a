package compile

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

const hashDigits = 16

// RawHash returns the beginning of an original's hash, from its name: raw/ID.HASH.EXT. Other names give "".
func RawHash(name string) string {
	_, rest, _ := strings.Cut(name, ".")
	if hash, _, _ := strings.Cut(rest, "."); wikistore.InRaw(name) && len(hash) == hashDigits && strings.Trim(hash, "0123456789abcdef") == "" {
		return hash
	}
	return ""
}

// originals finds the files in raw/ by the hash in their names or, if they have none, by size.
type originals struct {
	wiki     *okf.Bundle
	hashed   map[string]string
	unhashed map[int64][]string
}

func originalsOf(b *okf.Bundle) originals {
	o := originals{b, map[string]string{}, map[int64][]string{}}
	for _, file := range b.Files {
		if hash := RawHash(file.Path); hash != "" {
			o.hashed[hash] = file.Path
		} else if wikistore.InRaw(file.Path) {
			o.unhashed[file.Stamp.Size] = append(o.unhashed[file.Stamp.Size], file.Path)
		}
	}
	return o
}

// unixText is a file without what git and editors change unasked: its line ends and byte order mark.
func unixText(data []byte) []byte {
	if data = bytes.TrimPrefix(data, []byte("\uFEFF")); bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

// bytesOf is nil for an original that cannot be read, which lint reports.
func (o originals) bytesOf(name string) []byte {
	if !o.wiki.Has(name) {
		return nil
	}
	data, _ := os.ReadFile(filepath.Join(o.wiki.Dir, name))
	return data
}

// holds reports whether an original has this text.
func (o originals) holds(name string, data []byte) bool {
	if !o.wiki.Has(name) { // the change in hand is adding it
		return o.hashed[disk.Digest(data)[:hashDigits]] == name
	}
	return bytes.Equal(unixText(o.bytesOf(name)), unixText(data))
}

// original returns the path of the original with this text, or "".
func (o originals) original(data []byte) string {
	variants := [][]byte{data}
	if lf := unixText(data); len(lf) < len(data) {
		variants = append(variants, lf)
	} else if len(o.wiki.Files) > 0 {
		variants = append(variants, bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n")))
	}
	for _, variant := range variants {
		candidates := o.unhashed[int64(len(variant))]
		if name, ok := o.hashed[disk.Digest(variant)[:hashDigits]]; ok {
			candidates = []string{name}
		}
		if at := slices.IndexFunc(candidates, func(name string) bool { return o.holds(name, data) }); at >= 0 {
			return candidates[at]
		}
	}
	return ""
}

// versionsOf returns the given originals of a source, and then every other that it has had.
func (o originals) versionsOf(rec *record, raws []string) []string {
	var names []string
	for _, name := range o.hashed {
		if strings.HasPrefix(name, wikistore.RawDir+"/"+rec.id+".") && o.wiki.Has(name) && !slices.Contains(raws, name) {
			names = append(names, name)
		}
	}
	return slices.Concat(raws, slices.Sorted(slices.Values(names)))
}

// keepOriginal points a source at the document's bytes. Earlier versions stay.
func (f *folding) keepOriginal(rec *record, doc *Document) {
	r := f.sources
	raw := r.original(doc.Original)
	if raw == "" {
		hash, extension := disk.Digest(doc.Original)[:hashDigits], ""
		if ext := path.Ext(doc.Name()); len(ext) > 1 {
			extension = "." + text.Slug(blocks.Shorten(ext, 16))
		}
		if okf.IsMarkdown(extension) {
			extension += ".txt" // or it would have to be a page
		}
		raw = path.Join(wikistore.RawDir, rec.id+"."+hash+extension)
		r.hashed[hash] = raw
		f.Put(raw, doc.Original)
	}
	rec.raws, r.byRaw[raw] = []string{raw}, rec
}

// documents converts originals again. One that can no longer be read has no text.
func (f *folding) documents(raws []string) []*Document {
	documents := make([]*Document, len(raws))
	for i, raw := range raws {
		name := raw
		if stem := strings.TrimSuffix(raw, ".txt"); okf.IsMarkdown(stem) {
			name = stem
		}
		documents[i] = &Document{Origin: name, raw: raw, Original: f.sources.bytesOf(raw)}
		_ = documents[i].Convert(f.Context) // it then has no text
	}
	return documents
}

// originals are the entries that open "sources" on a source's own page, under its file's name.
func (rec *record) originals() (entries []okf.Source) {
	for _, raw := range rec.raws {
		entries = append(entries, okf.Source{ID: rec.id, Resource: "/" + raw, Title: path.Base(rec.origin)})
	}
	return entries
}

// setOriginals lists a source's present original on its page, and keeps what a person has cited after it.
func (rec *record) setOriginals(page []byte) ([]byte, error) {
	doc, own := okf.Parse(rec.page, page), 0
	for own < len(doc.Sources) && (own == 0 || RawHash(strings.TrimPrefix(doc.Sources[own].Resource, "/")) != "" && doc.Sources[own].ID == rec.id) {
		own++
	}
	var entries yaml.Node
	if err := entries.Encode(rec.originals()); err != nil {
		return nil, err
	}
	others := wikistore.Items(doc.Value("sources"))
	return okf.SetKey(page, "sources", append(entries.Content, others[min(own, len(others)):]...))
}
