package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"compendium/internal/base/cores"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/ledger"
	"compendium/okf"
)

// Catalogue is what a list of inputs holds, without the text.
type Catalogue struct {
	// Reports are the pages of the earlier reports that were skipped. Research
	// must not cite them, but a quote that was once taken from one can be checked.
	Entries, Reports []Entry
	Skipped          []Skipped
}

type catalogueKey struct{}

// Attach hands c to a public package, whose options cannot name its type, so that the sources are not read twice.
func (c Catalogue) Attach(ctx context.Context) context.Context {
	return context.WithValue(ctx, catalogueKey{}, c)
}

// Attached returns the catalogue that ctx carries, or an empty one.
func Attached(ctx context.Context) Catalogue {
	c, _ := ctx.Value(catalogueKey{}).(Catalogue)
	return c
}

// Skipped is a file or page that gave no document. Name has the form of [Document.URL].
type Skipped struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
	// Passing reports a failure that may pass. See [UnreadableError].
	Passing bool `json:"passing,omitempty"`
	// ByRule reports a file that was not meant to be read, such as one that git ignores.
	ByRule bool `json:"-"`
}

func skippedFor(name string, err error) Skipped {
	return Skipped{name, err.Error(), isPassing(err), err.Error() == IgnoredByGit || errors.Is(err, errEarlierReport)}
}

// IsReport reports an earlier report, which a folder of research is expected to hold.
func (s Skipped) IsReport() bool { return s.Reason == errEarlierReport.Error() }

// The reasons for which a source tree has thousands of files skipped, so that a caller may just count them.
const (
	UnsupportedFormat = "not a supported format"
	IgnoredByGit      = "ignored by git; --include-ignored reads it"
)

// SkippedKind is the files that were skipped for one reason.
type SkippedKind struct {
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	// Names is empty for files that git ignores, since their names may be private too.
	Names []string `json:"names,omitempty"`
}

// GroupSkipped counts skipped files by their reason, in order of first appearance.
func GroupSkipped(skipped []Skipped) (kinds []SkippedKind) {
	for _, s := range skipped {
		i := slices.IndexFunc(kinds, func(k SkippedKind) bool { return k.Reason == s.Reason })
		if i < 0 {
			i, kinds = len(kinds), append(kinds, SkippedKind{Reason: s.Reason})
		}
		if kinds[i].Count++; s.Reason != IgnoredByGit {
			kinds[i].Names = append(kinds[i].Names, s.Name)
		}
	}
	return kinds
}

// Loader reads files, folders and URLs. The zero value reads local files that git does not ignore.
type Loader struct {
	// Fetcher is nil where there is to be no network, and a URL is then an error.
	Fetcher *Fetcher
	// IncludeIgnored reads the files in a folder that git ignores.
	IncludeIgnored bool
	// Paths, if set, leaves out unread every file that matches none of these patterns. A pattern, such as
	// "2018/3M_*", matches whole parts of a file's path in any case, with or without its extension.
	Paths []string
	// Only, if set, leaves out unread each file in a folder whose name it rejects.
	Only func(name string) bool
	// Progress, if set, is called after each file or page, one call at a time.
	Progress func(done, total int)
}

type progressKey struct{}

// WithProgress gives a [Loader.Progress] to each loader under ctx that has none of its own.
func WithProgress(ctx context.Context, progress func(done, total int)) context.Context {
	return context.WithValue(ctx, progressKey{}, progress)
}

var errNoNetwork = errors.New("only local files can be read without the network")

// entry is one file or page on its way to becoming a document.
type entry struct {
	name     string // its Document.URL
	path     string // empty for a web page
	address  string // what to fetch, secrets included
	ignored  bool
	inFolder bool // it was not named itself
	record
	err error
	// passedOver is neither a document nor worth a notice.
	passedOver bool
}

// Catalogue lists inputs in the order given, and each folder's files by name. It reads only the files
// that have changed since it last listed them. It fails if a path does not exist or no document is readable.
func (o Loader) Catalogue(ctx context.Context, inputs []string) (c Catalogue, _ error) {
	l, err := list(inputs, o.IncludeIgnored)
	if err == nil {
		err = o.readAll(ctx, l)
	}
	if err != nil {
		return c, err
	}
	bundles := bundleFolders(l.entries)
	for _, e := range l.entries {
		e.passedOver = okf.IsReserved(e.name) && bundles[path.Dir(e.name)] > 0
		// A wiki's pages have the text of its originals, and say whether it still holds.
		if dir := path.Dir(e.name); e.inFolder && path.Base(dir) == "raw" && bundles[path.Join(path.Dir(dir), "sources")] > 0 && wikiOriginal().MatchString(e.name) {
			e.passedOver = true
		}
	}
	l.skipReports()
	for _, e := range l.entries {
		if errors.Is(e.err, errEarlierReport) {
			c.Reports = append(c.Reports, e.Entry)
		}
		switch {
		case e.passedOver:
		case e.err != nil:
			c.Skipped = append(c.Skipped, skippedFor(e.name, e.err))
		default:
			c.Entries = append(c.Entries, e.Entry)
			for _, inner := range e.Unread {
				c.Skipped = append(c.Skipped, Skipped{Name: e.name + " (" + inner.Place + ")", Reason: inner.Reason})
			}
		}
	}
	nameShared(c.Entries)
	if len(c.Entries) == 0 {
		return c, nothingToRead(inputs, c.Skipped)
	}
	return c, nil
}

func (o Loader) readAll(ctx context.Context, l *listing) error {
	const mostHeldBytes = 64 << 20
	defer l.recall()()
	l.entries = slices.DeleteFunc(l.entries, func(e *entry) bool { return o.Only != nil && e.inFolder && !o.Only(e.name) })
	if err := l.narrow(o.Paths); err != nil {
		return err
	}
	var files, pages []*entry
	for _, e := range l.entries {
		switch {
		case e.err != nil:
		case e.path != "":
			files = append(files, e)
		case o.Fetcher == nil:
			return fmt.Errorf("source %s: %w", e.name, errNoNetwork)
		default:
			pages = append(pages, e)
		}
	}
	if o.Progress == nil {
		o.Progress, _ = ctx.Value(progressKey{}).(func(done, total int))
	}
	var mu sync.Mutex
	done := 0
	each := func(limit int, entries []*entry, read func(*entry) error) error {
		return cores.Try(limit, len(entries), func(i int) error {
			err := entries[i].keep(read(entries[i]))
			mu.Lock()
			defer mu.Unlock()
			if done++; o.Progress != nil {
				o.Progress(done, len(files)+len(pages))
			}
			return cmp.Or(ctx.Err(), err)
		})
	}
	fetched := make(chan error)
	go func() {
		fetched <- each(16, pages, func(e *entry) error {
			document, err := o.Fetcher.Fetch(ctx, e.address)
			e.Entry = EntryOf(document)
			return err
		})
	}()
	return cmp.Or(each(0, files, func(e *entry) error { return e.update(ctx, mostHeldBytes/len(files)) }), <-fetched, ctx.Err())
}

// keep records a result, and returns the errors that are not the source's own.
func (e *entry) keep(err error) error {
	e.err, e.Ignored = err, e.ignored
	if content.IsUnreadable(err) {
		return nil
	}
	return err
}

// bytesAtOnce bounds the files that wait in memory for their turn, however many cores read them.
var bytesAtOnce = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(2 * content.MaxFileBytes) })

func (e *entry) readFile(ctx context.Context) (reading, error) {
	if info, err := os.Stat(e.path); err == nil && info.Mode().IsRegular() { // readLocal refuses any other
		size := min(info.Size(), 2*content.MaxFileBytes)
		if err := bytesAtOnce().Acquire(ctx, size); err != nil {
			return reading{}, err
		}
		defer bytesAtOnce().Release(size)
		if err := e.screen(); err != nil {
			return reading{}, err
		}
	}
	f, err := readLocal(e.path)
	if err != nil {
		return reading{}, err
	}
	e.Beside = map[string]okf.Stamp{}
	f.ReadBeside = besideReader(e.path, e.name, e.Beside)
	isIncidental := e.inFolder && formatOf(f).Incidental
	r, err := read(ctx, f)
	if err == nil && isIncidental && r.Unread == nil && text.IsPicture(strings.TrimSpace(r.Document.Text)) {
		err = errEmpty // a logo, most likely
	}
	r.Document = r.named(e.name, path.Base(e.name))
	r.Document.Path = e.path
	return r, err
}

func readLocal(name string) (content.File, error) {
	limit := content.MaxFileBytes
	if format := formatOfName(name); format != nil && format.MaxBytes > 0 {
		limit = format.MaxBytes
	} else if format != nil && !format.Binary {
		limit = content.MaxTextBytes
	}
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return content.File{}, fileError(err)
	case !info.Mode().IsRegular():
		return content.File{}, unreadable("not a regular file") // a pipe could block for ever
	case info.Size() > int64(limit):
		return content.File{}, content.TooLarge(limit)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return content.File{}, fileError(err)
	}
	return content.File{Name: info.Name(), Data: data}, nil
}

// fileError drops the path from an error of the file system.
func fileError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return unreadable("%v", err)
}

// wikiOriginal matches the end of the name that a wiki gives its copy of a document: a hash and an extension.
var wikiOriginal = text.Pattern(`\.[0-9a-f]{16}(\.[^/]*)?$`)

// bundleFolders is positive for a folder when most Markdown under it is OKF
// concepts. In any other folder, index.md is a page like the rest.
func bundleFolders(entries []*entry) map[string]int {
	votes := map[string]int{}
	for _, e := range entries {
		if ledger.IsWeb(e.name) || formatOfName(e.name) != formatOfName(".md") || okf.IsReserved(e.name) {
			continue
		}
		for dir := path.Dir(e.name); dir != "."; dir = path.Dir(dir) {
			if e.IsOKF {
				votes[dir]++
			} else {
				votes[dir]--
			}
		}
	}
	return votes
}

func nothingToRead(inputs []string, skipped []Skipped) error {
	names := make([]string, len(inputs))
	for i, input := range inputs {
		names[i] = ledger.Clean(input)
	}
	var message strings.Builder
	fmt.Fprintf(&message, "no readable document in %s; sources can be %s", strings.Join(names, ", "), FormatNames())
	for i, s := range skipped {
		if i == 5 {
			fmt.Fprintf(&message, "\n  and %d more", len(skipped)-i)
			break
		}
		fmt.Fprintf(&message, "\n  %s: %s", s.Name, s.Reason)
	}
	return errors.New(message.String())
}
