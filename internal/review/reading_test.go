package review_test

import (
	"fmt"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/checker"
	"compendium/internal/review"
)

// reviewer returns the answers to one call.
type reviewer func(contracts.ReviewerInput) []contracts.DraftValue

// fill takes documents, named 0, 1 and so on, through both tries with a checker that passes everything. It also returns the calls.
func fill(column contracts.Column, answer reviewer, documents ...string) (rows []review.Row, calls []contracts.ReviewerInput) {
	column.ID = "S01"
	work, texts := review.Work{Table: review.Table{Columns: []contracts.Column{column}}, Division: review.Division{CallTokens: 4_000}}, map[string]string{}
	for i, document := range documents {
		texts[fmt.Sprint(i)] = document
		work.Add(contracts.Source{URL: fmt.Sprint(i)}, "")
	}
	work.Divide(func(url string) int { return text.EstimateTokens(texts[url]) }, 60)
	reading := work.NewReading(work.Lots[0], func(record contracts.Source) (source.Document, error) {
		return source.Document{Text: texts[record.URL]}, nil
	})
	for range 2 {
		for round := 0; reading.Calls(round) != nil; round++ {
			for _, call := range reading.Calls(round) {
				calls = append(calls, call.Input(contracts.Subject{}))
				call.Take(review.Reply{DocumentReview: contracts.DocumentReview{Cells: answer(calls[len(calls)-1])}})
			}
		}
		var result checker.Result
		for _, statement := range reading.Statements() {
			result.Verdicts = append(result.Verdicts, checker.Verdict{ID: statement.ID, Verdict: contracts.Supported})
		}
		reading.Hear(result)
	}
	return reading.Rows(), calls
}

func always(answers ...contracts.DraftValue) reviewer {
	return func(contracts.ReviewerInput) []contracts.DraftValue { return answers }
}

func says(url, value, quote string) contracts.DraftValue {
	return contracts.DraftValue{URL: url, ColumnID: "S01", Value: value, Quote: quote}
}

func TestAValueIsNormalisedAndHeldToItsQuoteWhateverItsForm(t *testing.T) {
	for _, c := range []struct{ column, given, quote, want string }{
		{"date", "2001-04-18", "It is made this 18th day of April, 2001.", "2001-04-18"},
		{"date", "2001-04-18", "It is made this eighteenth day of April, 2001.", "2001-04-18"},
		{"date", "2001-04-18", "It is made on the 18 day of April 2001.", "2001-04-18"},
		{"date", "2001-04-18", "It is made this __18th__ day of ___April___, 2001.", "2001-04-18"},
		{"date", "2001-04-18", "Signed: 4/18/01", "2001-04-18"},
		{"date", "2001-04-08", "Signed: 4/8/2001", "2001-04-08"},
		{"date", "2001-04-18", "Date: 4-18-01", "2001-04-18"},
		{"date", "2001-04-18", "DATED AS OF APRIL 18TH, 2001", "2001-04-18"},
		{"date", "2001-04-18", "Berlin, den 18. April 2001", "2001-04-18"},
		{"date", "April 18, 2001", "Dated 18-Apr-2001.", "2001-04-18"},
		{"date", "2001-04", "It is made this ___ day of April, 2001.", "2001-04"},
		{"date", "2001-04-19", "It is made this 18th day of April, 2001.", ""},
		{"date", "on closing", "It takes effect on closing.", ""},
		{"number", "2 years", "It lasts for two (2) years.", "2 years"},
		{"number", "2 years", "It lasts for a two-year period.", "2 years"},
		{"number", "2 years", "It ends on the second anniversary of its date.", "2 years"},
		{"number", "2 years", "It ends on the second (2nd) anniversary of its date, on 30 days' notice.", "2 years"},
		{"number", "1 year", "It ends one year from today.", "1 year"},
		{"number", "1 year", "It ends on the first anniversary of its date.", "1 year"},
		{"number", "1 year", "It lasts for a year.", "1 year"},
		{"number", "18 months", "It lasts for eighteen months.", "18 months"},
		{"number", "24 months", "It lasts for twenty-four (24) months.", "24 months"},
		{"number", "3 years", "It lasts for two (2) years.", ""},
		{"number", "4.5%", "Interest is 4.5 percent.", "4.5 %"},
		{"number", "1,200", "It has 1,200 staff.", "1200"},
		{"money", "1200.50 USD", "The fee is $1,200.50 a month.", "1200.5 USD"},
		{"money", "1200.50 EUR", "Die Gebühr ist 1.200,50 € im Monat.", "1200.5 EUR"},
		{"money", "2500000 USD", "The price is $2.5 million.", "2500000 USD"},
		{"money", "1300 USD", "The fee is $1,200.50 a month.", ""},
		{"yes_no", "Yes", "Pets are allowed.", "yes"},
		{"choice(Mutual,One-way)", "mutual", "Both keep silent.", "Mutual"},
		{"choice(Mutual,One-way)", "other", "Both keep silent.", ""},
		{"list", "Ann; Bob", "It is between Ann and Bob.", "Ann; Bob"},
	} {
		rows, _ := fill(review.ParseColumn("Answer:"+c.column+"=What?"), always(says("0", c.given, c.quote)), c.quote+"\n")
		if cell := rows[0].Cells[0]; cell.Text() != c.want || (cell.State == contracts.CellFailed) != (c.want == "") {
			t.Errorf("%q by %q gave %q, %s (%s); want %q", c.given, c.quote, cell.Text(), cell.State, cell.Reason, c.want)
		}
	}
}

var law = review.ParseColumn("Law:text=Which law governs it?")

func TestAQuoteCountsOnlyForItsOwnDocument(t *testing.T) {
	const quote = "Ohio law governs."
	rows, calls := fill(law, always(says("0", "Ohio", quote), says("1", "Ohio", quote), says("2", "", "")), quote+"\n", "Rent is due.\n", "Nothing.\n", "Left out.\n")
	for i, want := range []contracts.CellState{contracts.CellVerified, contracts.CellFailed, contracts.CellNotStated, contracts.CellFailed} {
		if got := rows[i].Cells[0].State; got != want {
			t.Errorf("row %d is %s, want %s", i, got, want)
		}
	}
	if len(calls) != 2 || len(calls[0].Sources) != 4 || len(calls[1].Sources) != 2 || !strings.Contains(calls[1].Earlier[0].Problem, "not in this document") {
		t.Errorf("the calls were %+v", calls)
	}
}

// long is a document of some ten calls, with lines put in at its paragraphs' numbers.
func long(lines map[int]string) string {
	var document strings.Builder
	for i := range 400 {
		fmt.Fprintf(&document, "%s\n\n", strings.TrimSpace(fmt.Sprintf("Clause %d. %s %s", i, strings.Repeat("The tenant keeps the garden tidy. ", 8), lines[i])))
	}
	return document.String()
}

// finds answers with the word before each phrase.
func finds(phrase string) reviewer {
	return func(input contracts.ReviewerInput) []contracts.DraftValue {
		answers := []contracts.DraftValue{says("0", "", "")}
		for _, excerpt := range input.Excerpts {
			if before, _, found := strings.Cut(excerpt.Text, phrase); found {
				word := before[strings.LastIndex(before, " ")+1:]
				answers = append(answers, says("0", word, word+phrase))
			}
		}
		return answers
	}
}

func TestALongDocumentIsReadUntilItsCellsAreFilled(t *testing.T) {
	rows, calls := fill(law, finds(" law governs"), long(map[int]string{150: "Ohio law governs.", 399: "Utah law governs this letter."}))
	if got := rows[0].Cells[0].Text(); got != "Ohio; Utah" || len(calls) != 1 || rows[0].Whole {
		t.Errorf("got %q in %d calls, whole: %v", got, len(calls), rows[0].Whole)
	}
	rows, _ = fill(law, finds(" statutes apply"), long(map[int]string{390: "Ohio statutes apply."}))
	if got := rows[0].Cells[0].Text(); got != "Ohio" {
		t.Errorf("a value with none of the question's words gave %q", got)
	}
}

func TestNotStatedNeedsEveryPartShown(t *testing.T) {
	document := "~ A running head\n\n# Ann\n\n# Bob\n\n" + long(nil)
	rows, calls := fill(law, finds(" law governs"), document)
	var shown strings.Builder
	for _, call := range calls {
		for _, excerpt := range call.Excerpts {
			shown.WriteString(excerpt.Text)
		}
	}
	for block := range text.Blocks(document) {
		if strings.Count(shown.String(), block.Text+"\n") != 1 {
			t.Fatalf("%.30q was not shown once", block.Text)
		}
	}
	if rows[0].Cells[0].State != contracts.CellNotStated || !rows[0].Whole {
		t.Errorf("got %+v", rows[0])
	}
}

func TestAnEstimateIsNeverAPlainNumber(t *testing.T) {
	for _, given := range []string{"about 40 %", "~40", "≈ 40", "about $40", "approximately 40 million EUR"} {
		for _, kind := range []contracts.ColumnType{contracts.NumberColumn, contracts.MoneyColumn} {
			if got := review.Normal(contracts.Column{Type: kind}, given); got != "" {
				t.Errorf("%q became the %s %q", given, kind, got)
			}
		}
	}
}
