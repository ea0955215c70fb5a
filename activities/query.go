package activities

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/extractive"
	"compendium/internal/collection/source"
	"compendium/internal/collection/tables"
	"compendium/internal/evidence/sight"
	"compendium/internal/find/literature"
	"compendium/internal/journal"
	"compendium/internal/report"
	"compendium/library"
)

// inquire is [stage.retrieve] with the pictures and tables among the user's documents: the pages to look at, the results of the inquiry's SQL, and what there is to query.
func (s *stage) inquire(ctx context.Context, gather channel, q inquiry, found *contracts.Retrieved, shown *journal.Shown) error {
	c, err := s.documents()
	if err != nil || q.key.Stage != contracts.StageRead || s.run.Request.Bundle != nil {
		return s.retrieve(ctx, gather, q, found, shown)
	}
	if q.key.Round == 1 && len(q.queries) > 0 && q.limit > max(q.tokens, q.room)+pageTokens {
		// A best hit that is a chart would be asked for in any case.
		q.looks = slices.DeleteFunc(c.bestPictures(q.queries[0], 1, sight.Page.IsContent), func(l contracts.Look) bool { return !s.canShow(*c.Entry(l.URL)) })
	}
	if len(q.looks) > 0 {
		if q.limit, err = s.look(ctx, q.looks, q.limit-leastExcerptTokens, found, shown); err != nil {
			return err
		}
		q.tokens, q.room = min(q.tokens, q.limit+leastExcerptTokens), min(q.room, q.limit)
	}
	set := s.tableSet(c)
	if s.run.Done(contracts.StageLots.Key()) {
		set = set.With(report.ReviewSoFar(s.run))
	}
	var results []contracts.Excerpt
	var queried []contracts.DataTable
	var covered []string
	left := q.tokens
	for i, query := range q.sql {
		result, err := set.Query(ctx, query)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		document := result.Document()
		if err == nil && text.EstimateTokens(document.Text) > left*3/4/min(len(q.sql)-i, 2) {
			err = fmt.Errorf("its %d rows are too many to show; group them, select fewer columns or add a LIMIT", len(result.Rows))
		}
		if err != nil {
			found.Notes = append(found.Notes, fmt.Sprintf("This query failed: %s\n%v", query, err))
			continue
		}
		if err := saveEvidence(s.journal.Base.Evidence(), []byte(document.Text)); err != nil {
			return err
		}
		queried = append(queried, result.Covered...)
		results, left = append(results, contracts.Excerpt{URL: document.URL, Text: document.Text}), left-text.EstimateTokens(document.Text)
	}
	q.reads = slices.DeleteFunc(slices.Clone(q.reads), func(read contracts.Read) bool {
		saved, isResult := s.savedResult(read.URL)
		if again := (contracts.Excerpt{URL: read.URL, Text: saved.Document.Text}); isResult && !slices.Contains(results, again) && text.EstimateTokens(again.Text) < left {
			results, left = append(results, again), left-text.EstimateTokens(again.Text)
		}
		return isResult
	})
	found.Tables, left = s.describeTables(set, c, q, left)
	if left >= leastExcerptTokens {
		q.tokens, q.room = left, q.room-q.tokens+left
		err = s.retrieve(ctx, gather, q, found, shown)
	}
	found.Notes = append(found.Notes, s.lostNotes()...)
	found.Excerpts, shown.Queries = append(results, found.Excerpts...), append(shown.Queries, q.sql...)
	for _, table := range slices.Concat(queried, found.Tables) {
		covered = append(covered, table.Source)
	}
	covered = slices.DeleteFunc(covered, func(url string) bool { return c.Entry(url) == nil }) // a review is no document
	shown.Excerpted = append(shown.Excerpted, covered...)
	return cmp.Or(err, s.keepShown(covered...))
}

func (s *stage) tableSet(c *collection) tables.Set {
	s.findTables.Do(func() { s.tables = tables.NewSet(c.Entries(), s.run.Request.Sources) })
	return s.tables
}

// describeTables spends up to half of some tokens, on the files that bear most on the inquiry first, and returns what is left.
func (s *stage) describeTables(set tables.Set, c *collection, q inquiry, tokens int) (described []contracts.DataTable, left int) {
	const mostFiles = 8
	files := slices.Clone(set)
	if len(files) > 1 {
		best := []string{contracts.ReviewTable}
		for _, read := range q.reads {
			best = append(best, read.URL)
		}
		for _, listed := range c.Listing(strings.Join(slices.Concat([]string{s.run.Request.Topic}, q.queries, q.sql), " "), tokens, false) {
			best = append(best, listed.URL)
		}
		// What is not listed has the place -1, and so comes last.
		slices.SortStableFunc(files, func(a, b tables.File) int {
			return cmp.Compare(uint(slices.Index(best, a.URL)), uint(slices.Index(best, b.URL)))
		})
	}
	left = tokens
	for file := range slices.Chunk(files[:min(len(files), mostFiles)], 1) {
		all, _ := file.Describe() // a query of a file that cannot be read says why
		for _, table := range all {
			encoded, _ := json.Marshal(table) // our own structs always encode
			if size := text.EstimateTokens(string(encoded)); left-size > tokens/2 || described == nil && size < left {
				described, left = append(described, table), left-size
			}
		}
	}
	return described, left
}

// savedResult returns the result of a query that was shown under a URL. That ends in the start of its text's hash.
func (s *stage) savedResult(url string) (literature.Paper, bool) {
	_, id, isResult := strings.Cut(url, contracts.QueryMark)
	if !isResult {
		return literature.Paper{}, false
	}
	files, _ := os.ReadDir(s.journal.Base.Evidence()) // there is no folder until something is saved
	for _, file := range files {
		if strings.HasPrefix(file.Name(), id) {
			saved, _ := library.ReadEvidence(s.journal.Base.Evidence(), strings.TrimSuffix(file.Name(), ".txt")) // what was altered is no result
			if record := tables.SourceOf(string(saved)); record.URL == url {
				return literature.Paper{Source: record, Document: source.Document{Text: string(saved)}}, true
			}
		}
	}
	return literature.Paper{}, false
}

// fewRows keeps a search from filling a task with the rows of a large table, which queries serve better.
func (c *collection) fewRows(excerpts []extractive.Excerpt) []extractive.Excerpt {
	const largeTokens, mostTokens = 4_000, 400
	spent := map[string]int{}
	return slices.DeleteFunc(excerpts, func(e extractive.Excerpt) bool {
		before, entry := spent[e.URL], c.Entry(e.URL)
		spent[e.URL] += text.EstimateTokens(e.Text)
		return c.papers == nil && entry.HasSheets && entry.Tokens > largeTokens && before > mostTokens && strings.Contains(e.Text, "|")
	})
}
