// Package tables answers SQL over the tables of spreadsheets, CSV files and reviews.
// Each query gets a database of its own in memory, which holds only the tables that it names.
package tables

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ignore"
	"compendium/internal/collection/value"
	"compendium/render/okfreport"
)

// totalsSuffix names the table that has the rows which another leaves out.
const totalsSuffix = "_totals"

// Set is the files that have tables. It is safe for concurrent use.
type Set []File

// File is read when it is first needed. The names of its tables start with its stem.
type File struct {
	URL, stem string
	tables    func() ([]*table, error)
}

// Open reads the spreadsheets in some files and folders, and no other file that is not named. It tells of those that it skips.
func Open(ctx context.Context, inputs []string, warn func(string)) (Set, error) {
	mayHaveTable := func(name string) bool {
		return text.IsOneOf(strings.ToLower(path.Ext(name)), ".csv .tsv .xlsx .xlsm .xls .ods") || path.Base(name) == okfreport.RootPage
	}
	catalogue, err := source.Loader{Only: mayHaveTable}.Catalogue(ctx, inputs)
	for _, skipped := range catalogue.Skipped {
		if path.Base(skipped.Name) != okfreport.RootPage {
			warn("skipped " + skipped.Name + ": " + skipped.Reason)
		}
	}
	s := NewSet(catalogue.Entries, inputs)
	if len(s) == 0 && (err == nil || strings.HasPrefix(err.Error(), "no readable")) {
		err = fmt.Errorf("no table in %s; a query reads spreadsheets, CSV files and reviews", strings.Join(inputs, ", "))
	}
	return s, err
}

func newFile(url, stem string, read func() ([]*table, error)) File {
	return File{url, stem, sync.OnceValues(func() ([]*table, error) {
		tables, err := read()
		own := names{}
		for _, t := range tables {
			t.Source, t.Name = url, own.add(stem+" "+map[bool]string{true: t.Name}[len(tables) > 1], "")
			t.read()
		}
		return tables, err
	})}
}

// With returns the set and, as [contracts.ReviewTable], the review that a report has made for itself, which may be nil.
func (s Set) With(review *contracts.Review) Set {
	if review == nil {
		return s
	}
	return append(Set{newFile(contracts.ReviewTable, contracts.ReviewTable, func() ([]*table, error) { return tableOf(review), nil })}, s...)
}

// NewSet takes the entries that have sheets, and the reviews that lie in the inputs.
func NewSet(entries []source.Entry, inputs []string) (s Set) {
	taken := names{}
	add := func(url, name string, read func() ([]*table, error)) {
		s = append(s, newFile(url, taken.add(name, "sheet"), read))
	}
	for _, entry := range entries {
		if entry.HasSheets {
			add(entry.URL, strings.TrimSuffix(path.Base(entry.URL), path.Ext(entry.URL)), func() ([]*table, error) {
				document, err := entry.Read()
				return sheetsOf(document), err
			})
		}
	}
	for _, input := range inputs {
		root, _ := filepath.Abs(input)
		// Errors are dropped: a folder that cannot be walked was already reported when the sources were listed.
		_ = filepath.WalkDir(root+string(filepath.Separator), func(name string, _ fs.DirEntry, _ error) error {
			dir := filepath.Dir(name)
			if filepath.Base(name) == okfreport.TablePage && okfreport.RootName(dir) != "" && (ignore.At(root).IsIgnored() || !ignore.At(dir).IsIgnored()) {
				add(filepath.ToSlash(filepath.Base(root)+dir[len(root):]), strings.TrimSuffix(filepath.Base(dir), ".okf"), func() ([]*table, error) { return reviewIn(dir) })
			}
			return nil
		})
	}
	return s
}

// sheetsOf returns a document's tables, each named after its sheet.
func sheetsOf(document source.Document) (tables []*table) {
	var notes []string
	for block := range document.Blocks() {
		at := strings.LastIndex(block.Place, "row ")
		if block.Kind != text.Row || at < 0 {
			// The lines above a table may give its scale. Word of hidden rows follows a sheet's tables.
			if notes = append(notes[max(len(notes)-2, 0):], fmt.Sprintf("Above it stands %.200q.", block.Text)); at < 0 {
				notes = nil
			}
			for _, t := range tables {
				if block.Kind == text.Aside && t.Name == strings.TrimPrefix(strings.TrimPrefix(block.Place, "sheet"), " ") {
					t.Notes = append(t.Notes, "Its sheet has more "+block.Text+".")
				}
			}
			continue
		}
		r := row{block.Place[at+len("row "):], block.Text, block.Cells}
		if block.OpensTable {
			sheet := strings.TrimSuffix(strings.TrimPrefix(block.Place[:at], "sheet "), ", ")
			tables, notes = append(tables, &table{DataTable: contracts.DataTable{Name: sheet, Notes: notes}, header: row{cells: make([]content.Cell, len(r.cells))}}), nil
		}
		if t := tables[len(tables)-1]; block.Header {
			t.header = r
		} else if len(r.cells) == len(t.header.cells) {
			t.rows = append(t.rows, r)
		}
	}
	return tables
}

func reviewIn(dir string) ([]*table, error) {
	files, _, err := okfreport.ReadFiles(dir)
	if err != nil {
		return nil, err
	}
	bundle, err := okfreport.Decode(files)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return tableOf(cmp.Or(bundle.Compendium.Review, new(contracts.Review))), nil
}

// tableOf follows each of a review's columns by one that has the states of its cells.
func tableOf(review *contracts.Review) []*table {
	t := &table{isReview: true, header: row{cells: []content.Cell{{Text: "source"}}}}
	for _, column := range review.Columns {
		t.header.cells = append(t.header.cells, content.Cell{Text: column.Name}, content.Cell{Text: column.Name + " state"})
	}
	for i, reviewed := range review.Rows {
		r := row{number: fmt.Sprint(i + 1), cells: []content.Cell{{Text: reviewed.Source}}}
		for x, cell := range reviewed.Cells {
			found := content.Cell{Text: cell.Text(), Value: cell.Text()}
			number, _, _ := strings.Cut(found.Text, " ")
			switch kind := review.Columns[x].Type; {
			case cell.State == contracts.CellFailed || cell.State == contracts.CellNotExamined:
				found = content.Cell{Text: cell.State.Words(), Type: content.Failure}
			case len(cell.Values) != 1:
			case kind == contracts.DateColumn && strings.Trim(found.Text, "0123456789-") == "":
				found.Type = content.Day
			case kind == contracts.NumberColumn && value.English.Read(found.Text).Kind == value.Text && value.English.Read(number).Kind == value.Number:
				found.Type, found.Value = content.Number, value.English.Read(number).Plain+found.Text[len(number):]
			}
			r.cells = append(r.cells, found, content.Cell{Text: string(cell.State)})
		}
		t.rows = append(t.rows, r)
	}
	return []*table{t}
}

// Describe returns the tables of all the files.
func (s Set) Describe() ([]contracts.DataTable, error) {
	all := []contracts.DataTable{}
	for _, file := range s {
		tables, err := file.tables()
		if err != nil {
			return nil, err
		}
		for _, t := range tables {
			all = append(all, t.DataTable)
		}
	}
	return all, nil
}

// names gives out names that SQL takes without quotes, each once.
type names map[string]bool

func (n names) add(wanted, otherwise string) string {
	base := cmp.Or(identifier(wanted), otherwise)
	name := base
	for i := 2; n[name]; i++ {
		name = fmt.Sprint(base, "_", i)
	}
	n[name] = true
	return name
}

// identifier is "net_amount" for "Net amount (£)". An underscore keeps it from being a number or one of SQL's own words.
func identifier(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
		return ""
	}
	name := strings.ReplaceAll(text.Slug(s), "-", "_")
	if name[0] <= '9' || strings.HasPrefix(name, "sqlite_") || slices.Contains(reserved, name) {
		return "_" + name
	}
	return name
}

var reserved = strings.Fields(`add all alter and as between case check collate commit constraint create default delete distinct drop else escape except
	exists foreign from group having in index insert into is join limit not null on or order primary references select set table then to transaction union unique update using values when where`)
