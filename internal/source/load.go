package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"compendium/ledger"
	"compendium/okf"
)

// Corpus is what a list of inputs held.
type Corpus struct {
	Documents []Document `json:"documents"`
	Skipped   []Skipped  `json:"skipped,omitempty"`
	// Reports are the pages of the earlier reports that were skipped. Research
	// must not cite them, but a quote that was once taken from one can be checked.
	Reports []Document `json:"-"`
}

// Skipped is a file or page that gave no document. Name has the form of [Document.URL].
type Skipped struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// UnsupportedFormat is the [Skipped.Reason] of a file in a folder that is no
// kind of document. A source tree has thousands, so a caller may just count them.
const UnsupportedFormat = "not a supported format"

var errNoNetwork = errors.New("only local files can be read without the network")

// entry is one file or page on its way to becoming a document.
type entry struct {
	name     string // its Document.URL
	path     string // empty for a web page
	document Document
	isOKF    bool
	isReport bool
	err      error
	// passedOver is neither a document nor worth a notice.
	passedOver bool
}

// Load reads files, folders and URLs, in the order given and each folder's
// files by name. It fails if a path does not exist or no document is readable.
// Fetcher may be nil where there is to be no network, and a URL is then an error.
func Load(ctx context.Context, fetcher *Fetcher, inputs []string) (Corpus, error) {
	l, err := list(inputs)
	if err != nil {
		return Corpus{}, err
	}
	var files, pages errgroup.Group
	files.SetLimit(runtime.GOMAXPROCS(0))
	pages.SetLimit(16)
	for _, e := range l.entries {
		switch {
		case e.err != nil || ctx.Err() != nil:
		case e.path != "":
			files.Go(func() error { return e.keep(e.readFile(ctx)) })
		case fetcher == nil:
			err = fmt.Errorf("source %s: %w", e.name, errNoNetwork)
		default:
			pages.Go(func() error { return e.keep(fetcher.Fetch(ctx, e.name)) })
		}
	}
	if err := errors.Join(err, files.Wait(), pages.Wait(), ctx.Err()); err != nil {
		return Corpus{}, err
	}
	bundles := bundleFolders(l.entries)
	for _, e := range l.entries {
		e.passedOver = okf.IsReserved(e.name) && bundles[path.Dir(e.name)] > 0
	}
	l.skipReports()
	var corpus Corpus
	for _, e := range l.entries {
		if errors.Is(e.err, errEarlierReport) {
			corpus.Reports = append(corpus.Reports, e.document)
		}
		switch {
		case e.passedOver:
		case e.err != nil:
			corpus.Skipped = append(corpus.Skipped, Skipped{e.name, e.err.Error()})
		default:
			corpus.Documents = append(corpus.Documents, e.document)
		}
	}
	if len(corpus.Documents) == 0 {
		return corpus, nothingToRead(inputs, corpus.Skipped)
	}
	return corpus, nil
}

// keep records a result, and returns the errors that are not the source's own.
func (e *entry) keep(document Document, err error) error {
	e.document, e.err = document, err
	if isUnreadable(err) {
		return nil
	}
	return err
}

func (e *entry) readFile(ctx context.Context) (Document, error) {
	f, err := readLocal(e.path)
	if err != nil {
		return Document{}, err
	}
	c, err := extract(ctx, f)
	if err != nil {
		return Document{}, err
	}
	e.isOKF, e.isReport = c.isOKF, c.isReport
	return c.document(e.name, path.Base(e.name))
}

func readLocal(name string) (file, error) {
	limit := maxFileBytes
	if format := formatOfName(name); format == plainFormat || format == markdownFormat || format == htmlFormat {
		limit = maxTextBytes
	}
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return file{}, fileError(err)
	case !info.Mode().IsRegular():
		return file{}, unreadable("not a regular file") // a pipe could block for ever
	case info.Size() > int64(limit):
		return file{}, tooLarge(limit)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return file{}, fileError(err)
	}
	return file{name: info.Name(), data: data}, nil
}

// fileError drops the path from an error of the file system.
func fileError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return unreadable("%v", err)
}

// bundleFolders is positive for a folder when most Markdown under it is OKF
// concepts. In any other folder, index.md is a page like the rest.
func bundleFolders(entries []*entry) map[string]int {
	votes := map[string]int{}
	for _, e := range entries {
		if ledger.IsWeb(e.name) || formatOfName(e.name) != markdownFormat || okf.IsReserved(e.name) {
			continue
		}
		for dir := path.Dir(e.name); dir != "."; dir = path.Dir(dir) {
			if e.isOKF {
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
	fmt.Fprintf(&message, "no readable document in %s; sources can be Markdown, HTML, text, PDF or DOCX", strings.Join(names, ", "))
	for i, s := range skipped {
		if i == 5 {
			fmt.Fprintf(&message, "\n  and %d more", len(skipped)-i)
			break
		}
		fmt.Fprintf(&message, "\n  %s: %s", s.Name, s.Reason)
	}
	return errors.New(message.String())
}
