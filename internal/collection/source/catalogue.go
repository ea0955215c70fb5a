package source

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/okf"
)

// Entry is what is known of a document without reading it. Its Text and Structure are empty.
type Entry struct {
	Document
	// TextHash, Bytes and Tokens are those of the text. Pages is 0 for a document that has none.
	TextHash             string
	Bytes, Tokens, Pages int
	// HasSheets reports rows of a spreadsheet or a CSV file, which may be an attachment.
	HasSheets bool
	// HasPictures reports that its text has marks for some.
	HasPictures bool
	// Cached is the name of the text in the cache, if it was saved there.
	Cached string
	// ReadWith, if set, takes the place of [Entry.Read].
	ReadWith func() (Document, error)

	held *Document
}

// EntryOf describes a document that is in memory, and holds it.
func EntryOf(d Document) Entry {
	e := Entry{Document: d, TextHash: d.Hash(), Bytes: len(d.Text), Tokens: text.EstimateTokens(d.Text), HasPictures: len(d.Pictures) > 0, held: &d}
	e.Text, e.Structure, e.markup = "", content.Structure{}, ""
	for block := range text.Blocks(d.Text) {
		e.Pages = max(e.Pages, block.Page)
		e.HasSheets = e.HasSheets || block.Kind == text.Row && strings.Contains(block.Place, "row ")
	}
	return e
}

// Hash is that of the document's text.
func (e Entry) Hash() string { return e.TextHash }

// Read returns the whole document. If neither memory nor the cache has it, its file is read again, and may have changed.
func (e Entry) Read() (d Document, err error) {
	if e.ReadWith != nil {
		return e.ReadWith()
	}
	if e.held != nil {
		d = *e.held
	} else if r, ok := textCacheNamed(e.Cached).get(); ok {
		d = r.Document
	} else if r, err = (&entry{name: e.URL, path: e.Path}).readFile(context.Background()); err != nil {
		return d, fmt.Errorf("%s can no longer be read: %w", e.URL, err)
	} else if d = r.Document; d.Hash() != e.TextHash {
		return d, nil
	}
	e.Text, e.Structure, e.markup = d.Text, d.Structure, d.markup
	return e.Document, nil
}

// record is what a file gave when it was read. The records of a list of inputs are saved in the cache.
type record struct {
	Entry
	IsOKF, IsReport bool
	Unread          []content.Unread
	// Problem is why its reader refused it. That is tried again an hour after ReadAt, since the cause may lie outside the file.
	Problem string
	ReadAt  time.Time
	// Stamp is the file's, and Beside has those of the others that its reader looked for. Each was taken before the reading.
	Stamp  okf.Stamp
	Beside map[string]okf.Stamp
}

// recall gives the entries their saved records, and returns what saves them again. Without a cache only speed is lost.
func (l *listing) recall() (save func()) {
	const leastBytes = 512 << 10 // of files, which are read about as fast as they are looked up
	entries, began, size := slices.Clone(l.entries), time.Now(), int64(0)
	if !slices.ContainsFunc(entries, func(e *entry) bool { size += okf.StampOf(e.path).Size; return size >= leastBytes }) {
		return func() {}
	}
	key := fmt.Sprintln(thisBuild(), os.Getenv(content.OCRLanguages), installed(), slices.Sorted(maps.Keys(l.roots)))
	file := textCacheNamed(disk.Digest([]byte(key)) + ".list")
	for _, saved := range disk.Unpack[record](string(file)) {
		isCached := saved.Cached == "" || disk.Touch(filepath.Join(filepath.Dir(string(file)), saved.Cached))
		if e := l.seen[saved.Path]; e != nil && e.err == nil && e.name == saved.URL && isCached {
			e.record = saved
		}
	}
	return func() {
		var records []record
		for _, e := range entries {
			if e.Stamp.Settled {
				records = append(records, e.record)
			}
		}
		if disk.Touch(string(file)); file != "" && slices.ContainsFunc(records, func(r record) bool { return !r.ReadAt.Before(began) }) {
			data, _ := disk.Pack(records) // our own structs always encode
			file.write(string(data))
		}
	}
}

// update opens an entry's file only if its record may be out of date. It holds a text
// of up to mostHeld bytes that is not in the cache, since the index is about to ask for it.
func (e *entry) update(ctx context.Context, mostHeld int) error {
	stamp := okf.StampOf(e.path)
	isCurrent := e.Stamp.Same(stamp)
	for name, was := range e.Beside {
		isCurrent = isCurrent && was.Same(okf.StampOf(disk.RealPath(name)))
	}
	if isCurrent && e.Problem == "" {
		return nil
	} else if isCurrent && time.Since(e.ReadAt) < time.Hour {
		return unreadable("%s", e.Problem)
	}
	e.record = record{ReadAt: time.Now()}
	r, err := e.readFile(ctx)
	e.Entry, e.IsOKF, e.IsReport, e.Unread = EntryOf(r.Document), r.IsOKF, r.IsReport, r.Unread
	switch reason, isRefused := errors.AsType[*UnreadableError](err); {
	case isRefused && e.Beside != nil && (!reason.NeedsProgram || mayCachePartial()): // Beside is set once the file is open
		e.Stamp, e.Problem = stamp, reason.Reason
	case err == nil && !r.isUnsaved:
		if e.Stamp, e.Cached = stamp, r.cached; r.cached != "" || e.Bytes > mostHeld {
			e.held = nil
		}
	}
	return err
}
