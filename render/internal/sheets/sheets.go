// Package sheets writes a review, or the findings of any other report, as XLSX and CSV. Its templates lay them out.
package sheets

import (
	"embed"
	"html"
	"strings"
	"text/template"
	"time"
	"unicode/utf16"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/render/internal/display"
	"compendium/render/internal/model"
	"compendium/render/internal/seal"
)

//go:embed *.tmpl
var templateFiles embed.FS

func templates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"amount": amount().FindStringSubmatch, "day": day, "letters": text.ColumnName, "join": model.Join, "csv": csvText, "marks": marks,
		// A row's height in points, up to Excel's limit, for a text in a column of some width. Not every program works it out when it opens a file.
		"height": func(s string, width, least int) int {
			return min(max(least, 15*(1+len(s)/width+strings.Count(s, "\n"))), 409)
		},
		"add": func(a, b int) int { return a + b },
		"xml": func(s string) string { return strings.ReplaceAll(html.EscapeString(fit(s)), "_x", "_x005F_x") }, // _x0041_ would be read as A
	}).ParseFS(templateFiles, "*.tmpl"))
}

// amount matches a number and its unit, if a spreadsheet would keep every digit: at most 15, and no leading zero.
var amount = text.Pattern(`^(-?(?:[1-9]\d{0,12}(?:\.\d\d?)?|(?:0|[1-9]\d{0,6})\.\d{1,8}|0))(?: ([^;]+))?$`)

// day is a date as spreadsheets count it, or 0 for other text and for the years on which they disagree.
func day(date string) int64 {
	const daysTo1970 = 25569
	if at, err := time.Parse(time.DateOnly, date); err == nil && at.Year() > 1900 {
		return at.Unix()/(24*60*60) + daysTo1970
	}
	return 0
}

// fit cuts a text to the length that Excel allows a cell, less room for a mark at either end.
func fit(s string) string {
	const most = 32_767 - 2
	if units := utf16.Encode([]rune(s)); len(units) > most {
		return string(utf16.Decode(units[:most])) + "…"
	}
	return s
}

func isFormula(s string) bool { return strings.IndexAny(s, "=+-@＝＋－＠") == 0 }

// csvText is a cell that is never a formula. It is always quoted, since some programs also cut at a semicolon or a tab.
func csvText(s string) string {
	if isFormula(s) {
		s = "'" + s
	}
	return `"` + strings.ReplaceAll(fit(s), `"`, `""`) + `"`
}

// XLSX returns r as a workbook.
func XLSX(r *display.Report) ([]byte, error) {
	return seal.ZipParts(templates().Lookup("xlsx.tmpl"), r, r.GeneratedAt)
}

// CSV returns r as one table. A byte order mark tells Excel that it is UTF-8, and the heading of its last column has its hash.
func CSV(r *display.Report) ([]byte, error) {
	var table strings.Builder
	err := templates().ExecuteTemplate(&table, "csv.tmpl", r)
	return []byte("\ufeff" + strings.Replace(table.String(), "\n", content.ReportColumn+model.Fingerprint(table.String())+"\n", 1)), err
}

// UntouchedCSV reports whether data is just as [CSV] wrote it.
func UntouchedCSV(data []byte) bool {
	header, rest, _ := strings.Cut(string(data), content.ReportColumn)
	return len(rest) > 8 && rest[:8] == model.Fingerprint(header+rest[8:])
}
