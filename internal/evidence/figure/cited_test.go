package figure

import (
	"fmt"
	"testing"

	"compendium/contracts"
)

func TestTheCellsThatAStatementUses(t *testing.T) {
	table := contracts.QuotedTable{Caption: "(Dollars in millions)", Header: []string{"", "2022", "2021"}, Rows: [][]string{
		{"Sales", "$ 5,249", "$ 4,100"}, {"Rent", "74", "74"}, {"Margin", "12.5", "(3.0)"}, {"Seat", "Delaware", "Ohio"}, {"Debt", "148,120", "148,119"},
	}}
	for statement, want := range map[string]string{
		"Sales were $5.2 billion in 2022.":             "0,1 ",
		"Sales rose from 4,100 to 5,249.":              "0,1 0,2 ",
		"Rent was $74 million in 2021.":                "1,2 ",
		"The margin was 12.5%.":                        "2,1 ",
		"Debt was 148,120.":                            "4,1 ",
		"Its seat is in Delaware.":                     "3,1 ",
		"Sales rose in 2022, and were not $9 billion.": "",
	} {
		got := ""
		for r, row := range CitedCells(statement, table) {
			for column, isCited := range row {
				if isCited {
					got += fmt.Sprintf("%d,%d ", r, column)
				}
			}
		}
		if got != want {
			t.Errorf("%s uses %q, want %q", statement, got, want)
		}
	}
}
