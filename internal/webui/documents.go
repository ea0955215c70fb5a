package webui

import (
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"compendium/internal/collection/extractive"
	"compendium/internal/collection/source"
	"compendium/ledger"
	"compendium/library"
)

const documentsPerPage = 100

// collection is the documents of the folder and of the server's sources, as they were last listed.
type collection struct {
	*extractive.Index
	// Unread are the files that gave no text.
	Unread []source.Skipped
	// Problem says why there are no documents.
	Problem string
	// Read counts up to ToRead while new files are read. Both are 0 otherwise.
	Read, ToRead int
}

// collectionReader lists the documents apart from any request, since reading new files can take minutes.
type collectionReader struct {
	sync.Mutex
	collection
	// done is set while a listing is under way, which began at began.
	done  chan struct{}
	began time.Time
}

// documents looks for changes, and waits a moment for that. If it takes longer, the last listing is returned.
func (s *Server) documents() collection {
	const patience, slow = 250 * time.Millisecond, 3 * time.Second
	reader := &s.reader
	reader.Lock()
	if reader.done == nil {
		reader.done, reader.began = make(chan struct{}), time.Now()
		go s.readDocuments(reader.Index)
	}
	done, began := reader.done, reader.began
	reader.Unlock()
	select {
	case <-done:
	case <-time.After(patience - time.Since(began)):
	}
	reader.Lock()
	defer reader.Unlock()
	c := reader.collection
	if c.Index == nil {
		c.Index, c.ToRead = extractive.NewIndex(nil), max(c.ToRead, 1)
	} else if time.Since(began) < slow {
		c.Read, c.ToRead = 0, 0
	}
	return c
}

func (s *Server) readDocuments(index *extractive.Index) {
	reader, found := &s.reader, s.folder.scan()
	ours := slices.Concat(found.reports, found.wikis)
	if library.Is(s.folder.dir) {
		ours = []string{"."}
	}
	catalogue, err := source.Loader{
		Only: func(name string) bool {
			inner, isHere := strings.CutPrefix(name, filepath.Base(s.folder.dir)+"/")
			return !isHere || enclosing(ours, inner) == ""
		},
		Progress: func(done, total int) {
			reader.Lock()
			defer reader.Unlock()
			reader.Read, reader.ToRead = done, total
		},
	}.Catalogue(s.jobs.ctx, append(slices.DeleteFunc(slices.Clone(s.folder.sources), ledger.IsWeb), s.folder.dir))
	if index == nil || !slices.EqualFunc(index.Entries(), catalogue.Entries, func(a, b source.Entry) bool { return a.URL == b.URL && a.TextHash == b.TextHash }) {
		index = extractive.IndexOf(catalogue)
		go index.Hits("", 0, false) // builds the index of words before anybody waits for it
	}
	c := collection{Index: index, Unread: slices.DeleteFunc(slices.Clone(catalogue.Skipped), source.Skipped.IsReport)}
	if err != nil {
		c.Problem, _, _ = strings.Cut(err.Error(), "\n") // the rest names what Unread has
	}
	reader.Lock()
	defer reader.Unlock()
	close(reader.done)
	reader.collection, reader.done = c, nil
}

type documentsView struct {
	frame
	collection
	// Name is the part of a name or a title that the list is narrowed to, and Matches counts the documents that have it.
	Name          string
	Matches       int
	Shown         []source.Entry
	Before, After int
	Causes        []source.SkippedKind
}

func (s *Server) listDocuments(w http.ResponseWriter, r *http.Request) error {
	view := documentsView{frame: frame{Title: "Documents"}, collection: s.documents(), Name: r.Form.Get("name")}
	words := strings.Fields(strings.ToLower(view.Name))
	matches := slices.DeleteFunc(slices.Clone(view.Entries()), func(e source.Entry) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(strings.ToLower(e.URL+" "+e.Title), word) })
	})
	page, _ := strconv.Atoi(r.Form.Get("page"))
	view.Matches, view.Causes = len(matches), source.GroupSkipped(view.Unread)
	view.Shown, view.Before, view.After = pageOf(matches, page, documentsPerPage)
	return show(s, w, http.StatusOK, "documents.html", view)
}
