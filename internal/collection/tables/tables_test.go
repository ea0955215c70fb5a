package tables

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/sheet"
	"compendium/render"
)

func open(t *testing.T, dir string, files ...string) Set {
	t.Helper()
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	set, err := Open(t.Context(), []string{dir}, func(skipped string) { t.Error(skipped) })
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// want holds a query's rows to a text, and its notes to some parts. The rows of a failure are "error", and its note the message.
func want(t *testing.T, set Set, query, rows string, notes ...string) {
	t.Helper()
	result, err := set.Query(t.Context(), query)
	got, said := fmt.Sprint(result.Lines()[1:]), strings.Join(result.Notes, " ")
	if err != nil {
		got, said = "error", err.Error()
	}
	if got != rows {
		t.Errorf("%s\n got %s (%s)\nwant %s", query, got, said, rows)
	}
	for _, note := range notes {
		if !strings.Contains(said, note) {
			t.Errorf("%s\nsaid %q, without %q", query, said, note)
		}
	}
}

func TestSumsAreExact(t *testing.T) {
	set := open(t, t.TempDir(), "a.csv", "Item,Price,Qty,Paid\n"+strings.Repeat("nail,0.10,3,0.30\nsaw,\"1,000,000.15\",7,7000001.04\n", 500))
	want(t, set, "SELECT SUM(price), sum (price*qty), SUM(price*qty) - SUM(paid), SUM(price*qty - paid), AVG(qty), MAX(qty)/MAX(2) FROM a;", "[[500000125 3500000675 5 5 5 3.5]]")
	want(t, set, "SELECT item FROM a GROUP BY 1 HAVING SUM(price*qty) = SUM(paid)", "[[nail]]")
	want(t, set, "SELECT SUM(price) OVER (ORDER BY source_row ROWS 1 PRECEDING) FROM a LIMIT 3", "[[0.1] [1000000.25] [1000000.25]]")
	want(t, set, "SELECT SUM(price) FROM a WHERE item = 'sum(; -- '", "[[NULL]]")
	want(t, set, "SELECT SUM(item) FROM a", "error", `"nail", which is no number`)
}

func TestASmallNumberIsNotTakenForTheErrorOfADifference(t *testing.T) {
	set := open(t, t.TempDir(), "a.csv", "Well,Before,After\nnorth,0.0000005,0.0000002\nsouth,2.0000004,1\nwest,1000000.1,1000000\n")
	want(t, set, "SELECT before, before - after FROM a WHERE well = 'north'", "[[0.0000005 0.0000003]]")
	want(t, set, "SELECT before + after FROM a WHERE well = 'south'", "[[3.0000004]]")
	want(t, set, "SELECT before - after, 0.1 + 0.2 - 0.3 FROM a WHERE well = 'west'", "[[0.1 0]]")
}

func TestAUsersTableMayBeNamedAsAnothersTotals(t *testing.T) {
	set := open(t, t.TempDir(), "sales.csv", "Item,Amount\nnail,3\nsaw,4\nTotal,7\n", "sales_totals.csv", "Year,Amount\n2023,50\n2024,61\n")
	want(t, set, "SELECT SUM(amount) FROM sales_totals", "[[111]]")
	want(t, set, "SELECT (SELECT SUM(amount) FROM sales), (SELECT SUM(amount) FROM sales_totals)", "[[7 111]]")
}

func TestTotalsAreKeptApart(t *testing.T) {
	for csv, rows := range map[string]string{
		"Firm,Amount\nAcme,10\nTotal Energies,25\nBolt,5\nTotal,40":                                                   "[[3 40]]",
		"Firm,Amount\nAcme,10\nAcme,20\nAcme Total,30\nBolt,5\nBolt Total,5\nGrand Total,35":                          "[[3 35]]",
		"Date,Firm,Amount\n2024-01-05,Total,10\n2024-01-06,Total Gas,10\nDate,Firm,Amount\n2024-02-01,A,1\n,,21\n":    "[[3 21]]",
		"No,Firm,Town,Amount\nNorth,,,\nA1,Acme,Hull,1\nA2,Total Gas,,2\nA3,Bolt,Ely,4\n,Subtotal (rounded),,10\n":    "[[3 7]]",
		"Datum;Firma;Amount\n01.02.2024;A;1.234,56 €\n13.02.2024;B;(34,50 €)\n02.03.2024;A;75,00-\nSumme;;1.125,06 €": "[[3 1125.06]]",
	} {
		want(t, open(t, t.TempDir(), "a.csv", csv), "SELECT COUNT(*), SUM(amount) FROM a", rows, "a_totals")
	}
	want(t, open(t, t.TempDir(), "a.csv", "Firm,Amount\nAcme,10\nBolt,5\nTotal,15"), "SELECT * FROM a_totals", "[[Total 15 4]]")
	want(t, open(t, t.TempDir(), "a.csv", "Plan\nFirm,Amount\nA,1\n\nActual\nFirm,Amount\nA,2"), "SELECT amount FROM a", "[[1]]", "leaves out a_2", "Plan")
}

func TestATotalUnderAnotherNameIsKeptApartOrPointedOut(t *testing.T) {
	for _, c := range [][3]string{
		{"Region,Item,Amount\nNorth,a,10\nNorth,b,20\nNorth all,,30\nSouth,c,5\nSouth,d,6\nBalance South,,11\nAll regions,,41", "[[41]]", "a_totals"},
		{"Firm;Amount\nA;1.200\nB;3,5\nC;(2,25)\nGesamtbetrag;1.201,25", "[[1201.25]]", "a_totals"},
		{"Item,Amount\nRent,1000\nFood,300\nFuel,200\nTogether,1500", "[[1500]]", "a_totals"},
		{"Item,Amount\nA,10\nB,20\nC,30", "[[60]]", `row 4 has "C"`},
		{"Item,Amount\nSales,100\nOther,50\nIncome,150\nRent,(30)\nWages,(40)\nCosts,(70)\nTax,(5)", "[[155]]", `row 4 has "Income", row 7 has "Costs"`},
		{"Firm,Town,Amount\nAcme,Hull,10\nBolt,Ely,20\nCord,,30\nDyer,Rye,7", "[[67]]", `row 4 has "Cord"`},
	} {
		want(t, open(t, t.TempDir(), "a.csv", c[0]), "SELECT SUM(amount) FROM a", c[1], c[2])
	}
}

func TestNumbersThatReadInTwoWaysAreNotReckonedWith(t *testing.T) {
	set := open(t, t.TempDir(), "a.csv", "Firm,Amount,Qty\nA,\"1,200\",2\nB,\"13,400\",3")
	for _, query := range []string{"SELECT SUM(amount*qty) FROM a", "SELECT firm FROM a WHERE amount > 2000", "SELECT MAX(amount) FROM a", "SELECT SUM(amount) FROM a"} {
		want(t, set, query, "error", "REPLACE(amount, ',', '')")
	}
	want(t, set, "SELECT SUM(CAST(REPLACE(amount, ',', '') AS REAL)) FROM a", "[[14600]]")
	want(t, set, "SELECT amount FROM a", "[[1,200] [13,400]]", "two ways")
}

func TestAReviewsNumbersAndDatesKeepTheirTypes(t *testing.T) {
	review := &contracts.Review{Columns: []contracts.Column{{Name: "Term", Type: contracts.NumberColumn}, {Name: "Start", Type: contracts.DateColumn}}}
	for _, texts := range [][2]string{{"18 months", "2019"}, {"6 months", "2020"}, {"2 years", "2021-03-01"}} {
		var row contracts.ReviewRow
		for _, s := range texts {
			row.Cells = append(row.Cells, contracts.Cell{State: contracts.CellVerified, Values: []contracts.Value{{Text: s}}})
		}
		review.Rows = append(review.Rows, row)
	}
	set := Set{}.With(review)
	want(t, set, "SELECT term FROM reviewed_documents WHERE term > 12 AND term_unit = 'months'", "[[18]]", "months or years")
	want(t, set, "SELECT SUM(term) FROM reviewed_documents", "error", "term_unit")
	want(t, set, "SELECT start FROM reviewed_documents WHERE start >= '2020'", "[[2020] [2021-03-01]]")
}

func TestWhatFitsNoTypeIsReportedAndIsNotZero(t *testing.T) {
	set := open(t, t.TempDir(), "Paid 2024.csv", "Firm,Net (£),Zip,Order,Due,Done\nA,10,00501,1,01/02/2024,yes\nB,TBC,10001,2,25/02/2024,no\nC,20,10002,3,,\n")
	want(t, set, `SELECT AVG("Net (£)"), MIN(net) FROM "Paid 2024"`, "[[15 10]]", `1 row (row 3 has "TBC")`, "Net (£)")
	want(t, set, `SELECT zip, "order", due, done FROM paid_2024 LIMIT 1`, "[[00501 1 2024-02-01 yes]]")
	want(t, set, `SELECT "Supplier" FROM paid_2024`, "error", "no such column: supplier", "paid_2024(firm text, net number, zip text, _order number, due date, done yes_no, source_row number)")
	want(t, open(t, t.TempDir(), "a.csv", "Who,Due\nTotal,03/04/2021"), "SELECT due FROM a", "[[03/04/2021]]", "two ways")
	want(t, open(t, t.TempDir(), "a.csv", "Who,Sum\nMu\u0308ller,1\nMüller,2"), "SELECT SUM(sum) FROM a WHERE who = 'Müller'", "[[3]]")
	want(t, set, `SELECT * FROM paid`, "error", "no such table: paid", "paid_2024(")
}

func TestAMergedAmountCountsOnce(t *testing.T) {
	var book sheet.Book
	s, c := book.NewSheet("Orders"), content.Content{Root: content.NewRoot()}
	for y, row := range [][]string{{"No", "Item", "Shipping"}, {"1001", "a", "5.50"}, {"", "b", ""}, {"1002", "c", "7"}} {
		var cells []sheet.Cell
		for x, shown := range row {
			cells = append(cells, sheet.Cell{Cell: content.Cell{Text: shown}, Column: x + 1})
		}
		s.AddRow(y+1, cells)
	}
	s.Merge(sheet.Area{Top: 2, Left: 1, Bottom: 3, Right: 1})
	s.Merge(sheet.Area{Top: 2, Left: 3, Bottom: 3, Right: 3})
	s.HideRow(5)
	s.AppendTo(c.Root)
	evidence := text.Compose(c.Blocks())
	set := NewSet([]source.Entry{source.EntryOf(source.Document{URL: "orders.xlsx", Text: evidence, Structure: c.Structure})}, nil)
	want(t, set, "SELECT no, COUNT(*), SUM(shipping) FROM orders GROUP BY 1", "[[1001 2 5.5] [1002 1 7]]", "merged", "hidden")
}

func TestCurrenciesAreNotAdded(t *testing.T) {
	set := open(t, t.TempDir(), "a.csv", "Firm,Amount\nA,$10.10\nA,€5\nB,$0.20", "b.csv", "Firm,Amount,Ccy\nA,10,USD\nB,5,EUR")
	want(t, set, "SELECT SUM(amount) FROM a", "error", "amount_currency")
	want(t, set, "SELECT amount_currency, SUM(amount) FROM a GROUP BY 1", "[[$ 10.3] [EUR 5]]")
	want(t, set, "SELECT ccy, SUM(amount) FROM b", "error", "ccy")
	counted := open(t, t.TempDir(), "a.csv", "Firm,Boxes,Amount\nA,1,$10\nB,2,€5", "b.csv", "Firm,Qty,Amount,Ccy\nA,3,10,USD\nB,4,5,EUR")
	want(t, counted, "SELECT SUM(boxes) FROM a", "[[3]]")
	want(t, counted, "SELECT SUM(qty) FROM b", "[[7]]")
	want(t, counted, "SELECT SUM(qty*amount) FROM b", "error", "ccy")
	want(t, set, "SELECT SUM(amount) FROM b", "error", "ccy")
	want(t, set, "SELECT SUM(amount) FROM b WHERE ccy = 'EUR'", "[[5]]")
}

func TestAQueryOnlyReadsAndKeepsToItsLimits(t *testing.T) {
	dir := t.TempDir()
	set, file := open(t, dir, "a.csv", "Firm,Amount\nA,1\nB,2"), filepath.Join(dir, "made.db")
	for _, query := range []string{
		"DELETE FROM a", "WITH x AS (SELECT 1) DELETE FROM a", "ATTACH '" + file + "' AS b", "SELECT * FROM a; VACUUM INTO '" + file + "'",
		"SELECT * FROM a /* ' */; ATTACH '" + file + "' AS b /* ' */", "SELECT $a(') FROM a; ATTACH '" + file + "' AS b --'", "SELECT load_extension('" + file + "') FROM a", "SELECT 1", "",
	} {
		want(t, set, query, "error")
	}
	for _, sign := range "$@:#" { // SQLite takes what follows for one parameter's name, quote mark and all
		want(t, set, "SELECT * FROM a WHERE "+string(sign)+"a(') IS NULL; ATTACH '"+file+"' AS b --'", "error", "one SELECT")
	}
	if _, err := os.Stat(file); err == nil {
		t.Error("a query made a file")
	}
	const endless = "WITH RECURSIVE n(i) AS (SELECT 1 FROM a UNION ALL SELECT i+1 FROM n) "
	defer func(d time.Duration, bytes int64) { timeLimit, memoryLimit = d, bytes }(timeLimit, memoryLimit)
	want(t, set, endless+"SELECT hex(zeroblob(999)) FROM n", "error", "add a LIMIT")
	want(t, set, endless+"SELECT i FROM n LIMIT 100001", "error", "add a LIMIT")
	timeLimit, memoryLimit = time.Hour, 64<<20
	want(t, set, endless+"SELECT zeroblob(99999) FROM n ORDER BY -i", "error", "64 MB")
	timeLimit = time.Millisecond
	want(t, set, endless+"SELECT COUNT(*) FROM n", "error", "1ms")
}

func TestAReviewIsATableWithItsStates(t *testing.T) {
	review := &contracts.Review{Columns: []contracts.Column{{ID: "C01", Name: "Fee", Type: contracts.MoneyColumn, Question: "What fee?"}}}
	for i, cell := range []contracts.Cell{
		{State: contracts.CellVerified, Values: []contracts.Value{{Text: "1.125 USD"}}, Corrected: true}, {State: contracts.CellNotStated}, {State: contracts.CellNotExamined},
	} {
		cell.Column = "C01"
		review.Rows = append(review.Rows, contracts.ReviewRow{Source: fmt.Sprint("deals/", i, ".pdf"), Cells: []contracts.Cell{cell}})
	}
	dir := t.TempDir()
	c := &contracts.Compendium{Title: "Fees", Overview: "Fees.", GeneratedAt: time.Now(), Review: review}
	if _, err := render.Write(c, filepath.Join(dir, "fees"), []render.Format{render.OKF}, render.Options{}); err != nil {
		t.Fatal(err)
	}
	for _, set := range []Set{open(t, filepath.Join(dir, "fees.okf")), open(t, dir, "other.csv", "A,B\nx,1", "broken.pdf", "%PDF-")} {
		want(t, set, "SELECT source, fee, fee_state FROM fees", "[[deals/0.pdf 1.125 verified] [deals/1.pdf NULL not_stated] [deals/2.pdf NULL not_examined]]", `"not examined"`, "USD")
	}
}

func TestEveryColumnThatAQueryReachesIsLoaded(t *testing.T) {
	set := open(t, t.TempDir(), "a.csv", "Item,Größe,Qty\nnail,2,3\nsaw,4,7\n", "b.csv", "Item,Shop\nsaw,north\nnail,south\n")
	want(t, set, "SELECT COUNT(*) FROM a", "[[2]]")
	want(t, set, "SELECT *, COUNT(*) FROM a WHERE qty = 3", "[[nail 2 3 2 1]]")
	want(t, set, "SELECT \"Größe\", a.'QTY' FROM a WHERE Item = 'saw'", "[[4 7]]")
	want(t, set, "SELECT COUNT(*) FROM a NATURAL JOIN b", "[[0]]") // each item stands in another row of b
	want(t, set, "SELECT price FROM a", "error", "no such column: price", "größe number")
}

func TestAWholeNumberIsWrittenWithNoFraction(t *testing.T) {
	set := open(t, t.TempDir(), "a.csv", "Issue,Hours\n169,1.5\n170,7\n")
	want(t, set, "SELECT group_concat(issue), group_concat(hours), '#' || MAX(issue), CAST(MIN(issue) AS TEXT) FROM a", "[[169,170 1.5,7 #170 169]]")
	want(t, set, "SELECT hours / 2 FROM a WHERE issue = 170", "[[3.5]]")
}
