package source

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/archive"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/webpage"
	"compendium/ledger"
)

// Original is a local file, byte for byte. A web page is followed by its style sheets if they hide any of its text.
type Original struct {
	// Path is absolute, without symbolic links.
	Path string `json:"path"`
	Data []byte `json:"data"`
	// Ignored reports that git ignores the file, so its text must not be committed unasked.
	Ignored bool `json:"ignored,omitempty"`
}

// Originals reads the files that [Loader.Catalogue] would, except those whose path
// exclude selects, and extracts nothing. Exclude may be nil.
func (o Loader) Originals(inputs []string, exclude func(path string) bool) ([]Original, []Skipped, error) {
	if i := slices.IndexFunc(inputs, ledger.IsWeb); i >= 0 {
		address := ledger.Clean(inputs[i])
		return nil, nil, fmt.Errorf("%s is not a file; save it first: compendium convert %s > page.md", address, text.ShellWord(address))
	}
	l, err := list(inputs, o.IncludeIgnored)
	if err != nil {
		return nil, nil, err
	}
	var originals []Original
	var skipped []Skipped
	for _, e := range l.entries {
		if exclude != nil && exclude(e.path) {
			continue
		}
		var f content.File
		if e.err == nil {
			f, e.err = e.readToCommit()
		}
		if e.err != nil {
			skipped = append(skipped, skippedFor(e.name, e.err))
		} else {
			originals = append(originals, Original{e.path, f.Data, e.ignored})
		}
	}
	if len(originals) == 0 {
		return nil, skipped, nothingToRead(inputs, skipped)
	}
	return originals, skipped, nil
}

// ReadUnchanged returns a file's bytes if, under its name as a [Document], they still give the text with this hash.
func ReadUnchanged(ctx context.Context, path, name, textHash string) ([]byte, error) {
	file, err := readLocal(path)
	if err != nil {
		return nil, err
	}
	file.ReadBeside = besideReader(path, name, nil)
	if r, err := read(ctx, file); err != nil || r.Document.Hash() != textHash {
		return nil, cmp.Or(err, unreadable("it has changed since it was read"))
	}
	return file.Data, nil
}

// OnlyIfNamed is why [Loader.Originals] skips the data, archives and pictures in a folder.
const OnlyIfNamed = "data, an archive or a picture, which a wiki takes only if you name the file itself"

// readToCommit reads a file of which a wiki would commit every byte, whether or not that is read as text.
func (e *entry) readToCommit() (content.File, error) {
	format := formatOfName(e.path)
	if e.inFolder && format != nil && format.Incidental {
		return content.File{}, unreadable(OnlyIfNamed)
	}
	file, err := readLocal(e.path)
	if err == nil && format == formatOfName(".zip") {
		if hidden := archive.HiddenFile(file.Data); hidden != "" {
			err = unreadable("an archive with a hidden file, %s, which the wiki would commit; unpack it, and name the folder", hidden)
		}
	}
	if err == nil && format == formatOfName(".html") {
		file.ReadBeside = besideReader(e.path, e.name, nil)
		file.Data = webpage.WithOwnSheets(file)
	}
	return file, err
}

// Convert is [Convert] for a wiki or a site, and so leaves out comments, deleted text and the names of what is hidden.
func (o Original) Convert(ctx context.Context) (Converted, error) {
	return convertFile(ctx, content.File{Name: filepath.Base(o.Path), Data: o.Data, ToPublish: true})
}
