// Package model holds the rules about a compendium that all formats share.
package model

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/yuin/goldmark/ast"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/okf"
)

// Tidy returns a copy of c that every format can hold exactly: text is as
// [Clean] leaves it, times stop at microseconds, lists have no empty item, a table's
// rows are equally long, and sections and sources have an id and a title.
func Tidy(c *contracts.Compendium) *contracts.Compendium {
	t := *c
	clean(&t.Title, &t.Overview, &t.Topic, &t.Language, &t.GeneratedBy, &t.Scope.Since, &t.Caveat, &t.CoverageNote, &t.Coverage.Unseen, (*string)(&t.Status))
	tidyText(&t.Answer, &t.Overview)
	cleanLists(&t.Methodology, &t.OpenQuestions, &t.Gaps, &t.Scope.Domains, &t.Scope.ExcludeDomains)
	truncate(&t.GeneratedAt, &t.StaleAfter)
	t.Title = cmp.Or(t.Title, "Untitled")
	t.Notes, t.Review = each(t.Notes, tidyNote), tidyReview(t.Review)
	t.Statements = each(t.Statements, func(_ int, s *contracts.Statement) { clean(&s.Text, &s.Cell) })
	t.Sections = each(t.Sections, func(i int, s *contracts.Section) {
		clean(&s.ID, &s.Title, &s.Focus, &s.Summary, &s.Verified.By, &s.Caveat)
		tidyText(&s.Text, &s.Summary)
		cleanLists(&s.KeyTerms, &s.GuidingQuestions)
		truncate(&s.Verified.At, &s.StaleAfter)
		s.ID = cmp.Or(s.ID, fmt.Sprintf("S%02d", i+1))
		s.Title = cmp.Or(s.Title, s.ID)
		s.Findings, s.Unconfirmed = each(s.Findings, tidyFinding), each(s.Unconfirmed, tidyFinding)
		s.Notes = each(s.Notes, tidyNote)
	})
	t.Sources = each(t.Sources, func(i int, s *contracts.Source) {
		clean(&s.ID, &s.Title, &s.URL, &s.Publisher, &s.PublishedAt, &s.Revision, &s.Summary, &s.TextHash)
		clean(&s.DOI, &s.Venue, &s.Version, &s.Correction, &s.Status, &s.Query)
		cleanLists(&s.Authors)
		truncate(&s.AccessedAt)
		s.ID = cmp.Or(s.ID, fmt.Sprintf("C%02d", i+1))
		s.Title = cmp.Or(s.Title, s.URL, s.ID)
		s.Notes = each(s.Notes, tidyNote)
	})
	return &t
}

func tidyFinding(_ int, f *contracts.Finding) {
	clean(&f.ID, &f.Title, &f.Claim, &f.Implications, &f.Reason)
	cleanLists(&f.Citations)
	f.Quotes = each(f.Quotes, func(_ int, q *contracts.Quote) {
		clean(&q.SourceID, &q.Text, &q.Heading, &q.Place, &q.Before, &q.After)
		if q.Page, q.Table = max(q.Page, 0), tidyQuotedTable(q.Table); q.Text == "" {
			q.Table = nil
		}
	})
}

func tidyNote(_ int, n *contracts.Note) {
	clean(&n.Heading, &n.Text)
	n.Heading = cmp.Or(n.Heading, "Notes")
}

// Clean trims s, makes every line end a line feed, and replaces what XML cannot
// hold or a terminal would obey with U+FFFD.
func Clean(s string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < 0x7F, r == '\n', r == '\t':
			return r
		case r == '\r', r == '\f', r == '\v', r == 0x85, r == 0x2028, r == 0x2029:
			return '\n'
		case r == 0xFEFF:
			return -1
		case unicode.IsControl(r), r == 0xFFFE, r == 0xFFFF:
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n")))
}

// Words is prose on one line and, unless it is plain text, without its markup.
func Words(prose string, plain bool) string {
	if plain || !strings.ContainsAny(prose, "*_`[<\\&#>|~\n") {
		return text.OneLine(prose)
	}
	src := []byte(prose)
	return TreeWords(markdown.Parse(src), src)
}

// TreeWords is the text of parsed Markdown on one line.
func TreeWords(tree ast.Node, src []byte) string {
	var words []string
	_ = ast.Walk(tree, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor never fails
		if first := n.FirstChild(); entering && first != nil && first.Type() == ast.TypeInline {
			words = append(words, markdown.Text(n, src))
			return ast.WalkSkipChildren, nil
		}
		if entering && (n.Kind() == ast.KindFencedCodeBlock || n.Kind() == ast.KindCodeBlock) {
			words = append(words, string(n.Lines().Value(src)))
		}
		if entering && n.Kind() == ast.KindHTMLBlock {
			words = append(words, markdown.HTMLText(string(n.Lines().Value(src))))
		}
		return ast.WalkContinue, nil
	})
	return text.OneLine(Clean(strings.Join(words, " ")))
}

// Timestamp is t as Compendium Scribe writes it, with UTC as +00:00. The zero
// time is the empty string.
func Timestamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	if t.Nanosecond() != 0 {
		return t.Format("2006-01-02T15:04:05.000000-07:00")
	}
	return t.Format("2006-01-02T15:04:05-07:00")
}

// ParseTime reads an ISO 8601 date, with or without a time and a zone. Without
// a zone it is UTC. The empty string is the zero time.
func ParseTime(s string) (time.Time, error) {
	if s = strings.TrimSpace(s); s == "" {
		return time.Time{}, nil
	}
	if t, err := time.ParseInLocation(time.RFC3339, s, time.UTC); err == nil {
		return t, nil // with its own offset
	}
	if t, ok := okf.ParseTime(s); ok {
		return t, nil
	}
	return time.Time{}, fmt.Errorf("%q is not an ISO 8601 time such as 2026-07-01T12:00:00Z", s)
}

func clean(fields ...*string) {
	for _, field := range fields {
		*field = Clean(*field)
	}
}

func cleanLists(lists ...*[]string) {
	for _, list := range lists {
		var kept []string
		for _, item := range *list {
			if item = Clean(item); item != "" {
				kept = append(kept, item)
			}
		}
		*list = kept
	}
}

func truncate(times ...*time.Time) {
	for _, t := range times {
		*t = t.Truncate(time.Microsecond)
	}
}

// each returns a copy of list, nil if it is empty, with change applied to every item.
func each[T any](list []T, change func(int, *T)) []T {
	list = append([]T(nil), list...)
	for i := range list {
		change(i, &list[i])
	}
	return list
}
