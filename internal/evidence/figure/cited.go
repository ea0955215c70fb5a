package figure

import (
	"slices"
	"strings"

	"compendium/contracts"
)

// CitedCells returns, for each row of a table, which cells a statement uses: those that give one of its figures, for the
// period that it names. If none does, they are those whose words it repeats. The first cell of a row is only its label.
func CitedCells(statement string, table contracts.QuotedTable) (cited [][]bool) {
	figures := Statement{Text: statement}.Figures()
	givesFigure := func(row []string, column int) bool {
		with := func(cell, caption string) Evidence {
			alone := make([]string, len(row))
			alone[0], alone[column] = row[0], cell
			return readTable(contracts.QuotedTable{Caption: caption, Header: table.Header, Rows: [][]string{alone}}, "")
		}
		return slices.ContainsFunc(figures, func(f Figure) bool {
			cell, hasDigits := row[column], func(cell string) bool {
				return slices.ContainsFunc(In(cell), func(own Figure) bool { return own.digits == f.digits })
			}
			if !hasDigits(cell) && slices.ContainsFunc(slices.Concat(table.Rows...), hasDigits) {
				return false // it is no rounding, since another cell has it as it stands
			}
			// A statement may give the digits without the caption's scale, and accounts write the percent sign in the first row only.
			return f.MayBeRoundedFrom(cell) && !with("", table.Caption).States(f) && slices.Concat(with(cell, table.Caption), with(cell, ""), with(cell+"%", "")).States(f)
		})
	}
	isRepeated := func(row []string, column int) bool {
		return len(row[column]) > 3 && strings.Contains(strings.ToLower(statement), strings.ToLower(row[column]))
	}
	for _, uses := range []func([]string, int) bool{givesFigure, isRepeated} {
		cited = make([][]bool, len(table.Rows))
		for r, row := range table.Rows {
			for column := range row {
				cited[r] = append(cited[r], column > 0 && uses(row, column))
			}
		}
		if slices.Contains(slices.Concat(cited...), true) {
			return cited
		}
	}
	return nil
}
