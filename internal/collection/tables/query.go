package tables

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
)

// Result is a query's, with its SQL on one line. Covered are the tables that it named.
type Result struct {
	contracts.QueryResult
	SQL     string
	Covered []contracts.DataTable
}

var sqlToken = text.Pattern(`(?s)'[^']*'|"[^"]*"|` + "`[^`]*`" + `|\[[^\]]*\]|--[^\n]*|/\*.*?\*/|[\pL\pN\pM_]+(?:\s*\()?|\(\s*\*|.`)

// Query runs one SELECT. If the fault is in the SQL, its error names the tables and columns that there are.
func (s Set) Query(ctx context.Context, query string) (r Result, err error) {
	words, statement := map[string]bool{}, ""
	for _, token := range sqlToken().FindAllString(strings.TrimRight(query, "; \t\r\n"), -1) {
		if strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*") {
			token = " "
		}
		r.SQL += token
		word := strings.TrimSpace(strings.ToLower(token))
		switch name, isCall := strings.CutSuffix(word, "("); {
		case len(word) > 1 && strings.ContainsAny(word[:1], "\"`["):
			// SQLite would take an unknown name in double quotes for a string.
			word = identifier(word)
			token = "`" + word + "`"
		case isCall && text.IsOneOf(strings.TrimSpace(name), "sum total avg"):
			word, token = "sum(", exact+strings.TrimSpace(name)+"("
		}
		words[word], statement = true, statement+token
	}
	r.SQL = text.Squeeze(r.SQL)
	named, err := s.named(words, &r)
	// The name of a parameter can hold a quote mark, and so hide a second statement.
	hasMore := words[";"] || words["$"] || words["@"] || words[":"] || words["#"]
	if first, _, _ := strings.Cut(strings.ToLower(r.SQL), " "); hasMore || !strings.HasPrefix(first, "select") && first != "with" {
		return r, errors.New("a query is one SELECT statement, and can change nothing")
	}
	if err == nil {
		err = run(ctx, named, words, statement, &r.QueryResult)
	}
	if err == nil && len(named) == 0 {
		err = errors.New("the query names no table")
	}
	if err != nil && ctx.Err() == nil {
		if len(named) == 0 {
			r.Covered, _ = s.Describe() // only for the message
		}
		for _, t := range r.Covered[:min(len(r.Covered), 20)] {
			err = fmt.Errorf("%w\n  %s", err, Outline(t))
		}
	}
	return r, err
}

// named reads the tables that are among a query's words, and notes in r what the query covers.
func (s Set) named(words map[string]bool, r *Result) (named []*table, err error) {
	for _, file := range s {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(words)), func(word string) bool { return strings.HasPrefix(word+"_", file.stem+"_") }) {
			continue
		}
		tables, err := file.tables()
		if err != nil {
			return nil, err
		}
		for _, t := range tables {
			if !words[t.Name] && (!words[t.Name+totalsSuffix] || len(t.totals) == 0) {
				if slices.ContainsFunc(tables, func(other *table) bool { return words[other.Name] && other.header.text == t.header.text }) {
					r.Notes = append(r.Notes, fmt.Sprintf("The query leaves out %s, which has the same columns and %s.", t.Name, text.Count(t.Rows, "row")))
				}
				continue
			}
			named, r.Covered = append(named, t), append(r.Covered, t.DataTable)
			r.Notes = append(append(r.Notes, fmt.Sprintf("The table %s has %s, from %s.", t.Name, text.Count(t.Rows, "row"), t.Source)), t.Notes...)
			for _, column := range t.Columns {
				if column.Note != "" && (words[column.Name] || words["*"]) {
					r.Notes = append(r.Notes, column.Note)
				}
			}
			if err := t.objection(words); err != nil {
				return named, err
			}
		}
	}
	return named, nil
}

// objection refuses a query that would add unlike amounts, or reckon with text, which SQLite does without a word.
func (t *table) objection(words map[string]bool) error {
	has := func(some string) bool {
		return slices.ContainsFunc(strings.Fields(some), func(word string) bool { return words[word] })
	}
	for _, name := range t.amounts {
		if by := strings.TrimSpace(t.mixed[name] + " " + t.currency); by != "" && words[name] && words["sum("] && (!has(by) || !has("where where( group partition case join iif(")) {
			return fmt.Errorf("%s has %s in several currencies or units, which cannot be added; use %s in GROUP BY or WHERE", t.Name, name, strings.Fields(by)[0])
		}
	}
	for _, name := range t.doubtful {
		if words[name] && !words["replace("] && has("+ - * / < > between order sum( min( max( cast( round( abs(") {
			return fmt.Errorf("nothing in %s shows whether the mark in the numbers of %s parts thousands or decimals; say which, as in CAST(REPLACE(%[2]s, ',', '') AS REAL)", t.Name, name)
		}
	}
	return nil
}

// Outline is a table's name, columns and size on one line.
func Outline(t contracts.DataTable) string {
	var columns []string
	for _, column := range t.Columns {
		columns = append(columns, column.Name+" "+column.Type)
	}
	return fmt.Sprintf("%s(%s): %s of %s", t.Name, strings.Join(columns, ", "), text.Count(t.Rows, "row"), t.Source)
}

// Lines returns the header and the rows as text.
func (r Result) Lines() [][]string {
	lines := [][]string{r.Columns}
	for _, cells := range r.Rows {
		var line []string
		for _, cell := range cells {
			line = append(line, text.OneLine(fmt.Sprint(cmp.Or[any](cell, "NULL"))))
		}
		lines = append(lines, line)
	}
	return lines
}

// Document is the result as evidence: its file, title and SQL, and its rows under a caption that has its notes.
func (r Result) Document() source.Document {
	if len(r.Covered) == 0 {
		return source.Document{}
	}
	first := r.Covered[0]
	blocks := []text.Block{
		{Kind: text.Aside, Text: first.Source}, {Kind: text.Aside, Text: path.Base(first.Source) + ", query over " + text.Count(first.Rows, "row")},
		{Kind: text.Aside, Text: r.SQL}, {Kind: text.Caption, Text: fmt.Sprintf("A result of %s. %s", text.Count(len(r.Rows), "row"), strings.Join(r.Notes, " "))},
	}
	for i, line := range r.Lines() {
		// One column by itself would read as paragraphs.
		cells := text.JoinCells(append(line, make([]string, max(2-len(line), 0))...))
		blocks = append(blocks, text.Block{Kind: text.Row, OpensTable: i == 0, Header: i == 0, Place: fmt.Sprint("result row ", i), Text: cells})
	}
	evidence := text.Compose(blocks)
	return source.Document{URL: SourceOf(evidence).URL, Text: evidence}
}

// SourceOf returns what a report says of the result that has this text.
func SourceOf(evidence string) contracts.Source {
	blocks := append(slices.Collect(text.Blocks(evidence)), make([]text.Block, 3)...)
	return contracts.Source{URL: blocks[0].Text + contracts.QueryMark + disk.Digest([]byte(evidence))[:8], Title: blocks[1].Text, Query: blocks[2].Text}
}
