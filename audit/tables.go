package audit

import (
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/ledger"
)

// isRegrouped reports whether a document has quoted rows in another grouping of the same characters. Earlier
// releases gave the "$" of an amount a cell of its own, and took only the first row of a long header for the header.
// Each value must still stand under its quoted name, in a header whose words were all in the saved copy.
func isRegrouped(quoted contracts.QuotedTable, then *ledger.Evidence, now string) bool {
	var header []string
	var missing [][]string
	for block := range text.Blocks(now) {
		if block.Kind != text.Row {
			continue
		}
		cells := text.Cells(block.Text)
		if block.OpensTable {
			header, missing = cells, slices.Clone(quoted.Rows)
		}
		missing = slices.DeleteFunc(missing, func(row []string) bool { return sameValues(row, quoted.Header, cells, header) })
		if len(missing) == 0 {
			return !slices.ContainsFunc(strings.Fields(strings.Join(header, " ")), func(word string) bool {
				_, found := then.Locate(strings.TrimSuffix(word, ":"))
				return !found
			})
		}
	}
	return false
}

// isInPicture reports whether the rows that an earlier release took for a table stand, word for word, among the labels of a chart.
func isInPicture(quoted contracts.QuotedTable, now string) bool {
	for block := range text.Blocks(now) {
		isMissing := func(row []string) bool { return !ledger.NewEvidence(block.Text).Has(strings.Join(row, " ")) }
		if block.Kind == text.Loose && len(quoted.Rows) > 0 && !slices.ContainsFunc(quoted.Rows, isMissing) {
			return true
		}
	}
	return false
}

func sameValues(old, oldHeader, row, header []string) bool {
	joined := func(cells []string) string {
		return strings.ReplaceAll(strings.Join(slices.Compact(slices.Clone(cells)), ""), " ", "")
	}
	if joined(old) != joined(row) {
		return false
	}
	at := 0
	for i, cell := range old {
		// A merged cell was repeated in the column of the sign.
		if !strings.ContainsFunc(cell, isAlphanumeric) || i > 0 && cell == old[i-1] && len(row) < len(old) {
			continue
		}
		next := slices.IndexFunc(row[at:], func(s string) bool { return strings.Contains(s, cell) })
		if at += next + 1; next < 0 || i < len(oldHeader) && (at > len(header) || !strings.Contains(header[at-1], oldHeader[i])) {
			return false
		}
	}
	return true
}
