package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/extractive"
	"compendium/internal/collection/page"
	"compendium/internal/collection/source"
)

// Sources are local files and folders of documents, in any format that research reads.
// Each call looks at the files as they are, reads only those that changed, and opens no other.
type Sources []string

// SourceQuery is a search of [Sources]. Its text is as for a [Query].
type SourceQuery struct {
	Text      string   `json:"query"`
	Paths     []string `json:"paths,omitempty" jsonschema:"only files that match one of these ids, folders or patterns, such as *2018*"`
	Documents bool     `json:"documents,omitempty" jsonschema:"one hit for each document, to choose among them"`
	Limit     int      `json:"limit,omitempty" jsonschema:"hits to return: 10 unless told"`
	Offset    int      `json:"offset,omitempty" jsonschema:"hits to skip"`
}

// SourceHit is a place in a document. Page is 0 in a format that has none, and Section then says where to read.
type SourceHit struct {
	ID          string  `json:"id"`
	Title       string  `json:"title"`
	Status      string  `json:"status,omitempty"`
	Page        int     `json:"page,omitempty"`
	Section     string  `json:"section,omitempty"`
	Score       float64 `json:"score"`
	Snippet     string  `json:"snippet"`
	SearchedFor string  `json:"searched_for,omitempty"`
}

// SourceHits are the best places, best first. Skipped names some of the files that could not be read, with the causes.
type SourceHits struct {
	Hits []SourceHit `json:"hits"`
	// Matching counts all the documents that match, whatever the limit, for a query that asks for documents.
	Matching int    `json:"matching,omitempty"`
	Skipped  string `json:"skipped,omitempty"`
}

// Search finds the documents that a query is about, and then the rows or sentences in them that match best.
func (s Sources) Search(ctx context.Context, q SourceQuery) (SourceHits, error) {
	found := SourceHits{Hits: []SourceHit{}}
	if err := (Query{Text: q.Text, Limit: q.Limit, Offset: q.Offset}).check(); err != nil {
		return found, err
	}
	index, err := extractive.Open(ctx, s, source.Loader{Paths: q.Paths})
	if err != nil {
		return found, invalid("%v", err)
	}
	if unread := slices.DeleteFunc(slices.Clone(index.Skipped()), func(f source.Skipped) bool { return f.ByRule }); len(unread) > 0 {
		found.Skipped = fmt.Sprintf("%s could not be read, such as %s: %s", text.Count(len(unread), "file"), unread[0].Name, unread[0].Reason)
	}
	hits, query := index.Hits(q.Text, q.Offset+cmp.Or(q.Limit, DefaultLimit), q.Documents)
	if q.Documents {
		found.Matching = index.Matching(q.Text)
	}
	for _, hit := range hits[min(q.Offset, len(hits)):] {
		lines, language := append(strings.Split(hit.Text, "\n"), hit.After...), text.LanguageOf(hit.Text)
		for i, line := range lines {
			line = strings.TrimPrefix(line, "| ")
			start, _ := bestWindow(line, language, query.Weights(language))
			lines[i] = clip(fromNear(line, start), snippetBytes*3/4)
		}
		found.Hits = append(found.Hits, SourceHit{hit.URL, hit.Title, index.Entry(hit.URL).Status, hit.Page, hit.Heading,
			math.Round(hit.Score*1e4) / 1e4, clip(strings.Join(lines, "\n"), 2*snippetBytes), query.Corrected})
	}
	return found, nil
}

// SourcePart names a document of [Sources] and, unless all of it is wanted, some pages or a section.
type SourcePart struct {
	ID      string `json:"id" jsonschema:"as a hit gives it"`
	Page    string `json:"page,omitempty" jsonschema:"a page or slide such as 60, or pages such as 60-62"`
	Section string `json:"section,omitempty" jsonschema:"a hit's section, for a document without pages"`
}

// SourceText is a part of a document. Pages counts those of the whole, and Notes say if another name was taken for one that was asked for.
type SourceText struct {
	ID    string   `json:"id"`
	Title string   `json:"title"`
	Pages int      `json:"pages,omitempty"`
	Notes []string `json:"notes,omitempty"`
	Body  string   `json:"body"`
}

// find returns the document that an id names, or nearly names.
func (s Sources) find(ctx context.Context, id string) (*extractive.Index, *source.Entry, SourceText, error) {
	index, err := extractive.Open(ctx, s, source.Loader{Paths: []string{id}})
	if err != nil { // the id may be nearly right
		if index, err = extractive.Open(ctx, s, source.Loader{}); err != nil {
			return nil, nil, SourceText{}, invalid("%v", err)
		}
	}
	entry, err := index.Resolve(id)
	if i := slices.IndexFunc(index.Skipped(), func(f source.Skipped) bool { return strings.HasSuffix("/"+f.Name, "/"+id) }); i >= 0 && index.Entry(id) == nil {
		return nil, nil, SourceText{}, invalid("%s: %s", index.Skipped()[i].Name, index.Skipped()[i].Reason)
	} else if err != nil {
		return nil, nil, SourceText{}, invalid("%v", err)
	}
	found := SourceText{ID: entry.URL, Title: entry.Title, Pages: entry.Pages}
	if !strings.HasSuffix(entry.URL, id) {
		found.Notes = []string{fmt.Sprintf("took %.200q for %s", id, entry.URL)}
	}
	return index, entry, found, nil
}

// Image returns a page or a slide of a document, counted from 1, as a PNG file. The text has no body.
func (s Sources) Image(ctx context.Context, id string, number int) (png []byte, about SourceText, err error) {
	_, entry, about, err := s.find(ctx, id)
	if err != nil {
		return nil, about, err
	}
	file, err := os.ReadFile(entry.Path)
	if err != nil {
		return nil, about, err
	}
	if png, err = page.PNG(ctx, entry.URL, file, number, page.Box{}); errors.As(err, new(*source.UnreadableError)) {
		err = invalid("%s: %v", entry.URL, err)
	}
	return png, about, err
}

// Read returns a part of a document as text, with its tables.
func (s Sources) Read(ctx context.Context, part SourcePart) (SourceText, error) {
	index, entry, read, err := s.find(ctx, part.ID)
	if err != nil {
		return read, err
	}
	if part.Section != "" && part.Page != "" {
		return read, invalid("ask for pages or for a section, not both")
	} else if part.Section != "" {
		excerpts, notes := index.Read(contracts.Read{URL: entry.URL, Heading: part.Section}, math.MaxInt, func(extractive.Excerpt) bool { return false })
		if read.Notes = append(read.Notes, notes...); excerpts == nil {
			return read, invalid("%s", strings.Join(notes, "; "))
		}
		for _, e := range excerpts {
			read.Body += "[" + cmp.Or(e.Heading, part.Section) + "]\n" + e.Text + "\n\n"
		}
		return read, nil
	}
	document, err := index.Document(entry.URL)
	if err != nil {
		return read, err
	}
	read.Pages = extractive.LastPage(&document)
	from, to, isRange := strings.Cut(cmp.Or(part.Page, "0-"+strconv.Itoa(read.Pages)), "-")
	first, _ := strconv.Atoi(from) // what is no number is out of range
	last, _ := strconv.Atoi(to)
	if !isRange {
		last = first
	}
	if part.Page != "" && read.Pages == 0 {
		return read, invalid("%s has no pages; read all of it, or the section that a hit names, such as a heading or \"sheet Sales\"", entry.URL)
	} else if part.Page != "" && (first < 1 || last < first || first > read.Pages) {
		return read, invalid("%s has pages 1-%d, and not %.40q", entry.URL, read.Pages, part.Page)
	}
	read.Body = cmp.Or(extractive.Pages(&document, first, last), "[no text]") + "\n"
	return read, nil
}
