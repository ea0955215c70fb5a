package literature

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/grounding"
	"compendium/internal/find"
	"compendium/ledger"
)

// mostCopies bounds the time spent on a work whose copies all refuse.
const mostCopies = 4

// holding is a copy of a work, and the archive that hands it out. Without one it is fetched from its address.
type holding struct {
	find.Copy
	archive *service
}

// holdings returns a work's open copies, the best first: JATS, then the closest to what was published.
func (e *errand) holdings(work find.Work) []holding {
	var all []holding
	for _, s := range e.services {
		if archive, ok := s.searcher.(find.Archive); ok {
			if held, ok := archive.Holds(work); ok {
				all = append(all, holding{held, s})
			}
		}
	}
	for _, listed := range work.Copies {
		all = append(all, holding{Copy: listed})
	}
	rank := func(h holding) int {
		if h.JATS {
			return -1
		}
		return int(h.Edition)
	}
	slices.SortStableFunc(all, func(a, b holding) int { return rank(a) - rank(b) })
	return all
}

// read returns the best text of a work that the scope allows, or false if there is none.
func (e *errand) read(ctx context.Context, work find.Work, scope contracts.Scope) (Paper, bool) {
	allowed := slices.DeleteFunc(e.holdings(work), func(h holding) bool { return grounding.OutOfScope(scope, h.URL) != "" })
	for i, h := range allowed[:min(len(allowed), mostCopies)] {
		if paper, ok := e.readCopy(ctx, work, h); ok && grounding.OutOfScope(scope, paper.Document.FinalURL) == "" {
			if i > 0 {
				e.note(contracts.Screening{Replaced: []string{paper.Source.URL}})
			}
			return paper, true
		}
	}
	for _, address := range work.Addresses() {
		if work.Abstract != "" && grounding.OutOfScope(scope, address) == "" {
			return readAbstract(work, address), true
		}
	}
	return Paper{}, false
}

func readAbstract(work find.Work, address string) Paper {
	heading := text.Compose([]text.Block{{Kind: text.Label, Text: work.Title}, {Kind: text.Heading, Level: 2, Text: "Abstract"}})
	return NewPaper(source.Document{Text: heading + "\n" + work.Abstract}, cite(work, ledger.Clean(address), contracts.AbstractOnly))
}

func (e *errand) readCopy(ctx context.Context, work find.Work, h holding) (Paper, bool) {
	document, ok := e.download(ctx, work, h)
	// Records do point to the wrong file, and a publisher may send its landing page for a PDF.
	if !ok || !h.JATS && (!isPDF(document) || coverage(text.Keywords(work.Title), document.Text) < 0.5) {
		return Paper{}, false
	}
	// The XML of an article that was scanned holds its abstract alone.
	if h.JATS && len(document.Text) < len(work.Abstract)*3/2 {
		return Paper{}, false
	}
	record := cite(work, ledger.Clean(h.URL), h.version())
	record.Preprint = record.Preprint || h.Edition == find.Preprint
	return NewPaper(document, record), true
}

func (e *errand) download(ctx context.Context, work find.Work, h holding) (source.Document, bool) {
	if h.archive == nil {
		document, err := e.fetcher.Fetch(ctx, h.URL)
		return document, err == nil
	}
	document, _ := ask(ctx, e, h.archive, &h.archive.documents, h.URL, func() (*source.Document, error) {
		data, open, err := h.archive.searcher.(find.Archive).Download(ctx, work)
		if failure, ok := errors.AsType[*find.Error](err); ok && failure.Status == http.StatusInternalServerError {
			failure.Kind = find.Refused // a failure of any other kind would pause all requests to the service
		}
		if !open {
			return nil, err
		}
		name := "work.pdf"
		if h.JATS {
			name = "work.xml"
		}
		document, err := source.Read(ctx, name, data)
		if _, unreadable := errors.AsType[*source.UnreadableError](err); unreadable {
			return nil, nil
		}
		return &document, err
	})
	if document == nil {
		return source.Document{}, false
	}
	return *document, true
}

// isPDF tells a PDF from a web page by its having pages.
func isPDF(document source.Document) bool {
	for block := range text.Blocks(document.Text) {
		if block.Page > 0 {
			return true
		}
	}
	return false
}

func (h holding) version() string {
	edition := [...]string{find.Published: "full text", find.Accepted: "accepted manuscript", find.Preprint: "preprint", find.Unstated: "open copy"}[h.Edition]
	_, rest, _ := strings.Cut(h.URL, "://")
	host, _, _ := strings.Cut(rest, "/")
	return edition + " at " + cmp.Or(h.Keeper, host[strings.LastIndexByte(host, '@')+1:])
}

// NewPaper gives a document the record's details, which are surer than any that the file declares.
func NewPaper(document source.Document, record contracts.Source) Paper {
	document.URL, document.Title, document.PublishedAt = record.URL, record.Title, record.PublishedAt
	document.Authors, document.DOI, document.Publisher, document.Status = record.Authors, record.DOI, record.Venue, record.Status
	return Paper{Document: document, Source: record}
}

// coverage is the share of terms that s holds.
func coverage(terms []string, s string) float64 {
	missing := map[string]bool{}
	for _, term := range terms {
		missing[term] = true
	}
	all := len(missing)
	for token := range text.Tokens(s) {
		if delete(missing, token.Term); len(missing) == 0 {
			return 1
		}
	}
	return 1 - float64(len(missing))/float64(max(all, 1))
}
