package checker

import (
	"strings"
	"testing"
	"unicode/utf8"

	"compendium/contracts"
)

func quote(url, text string) Passage {
	return Passage{ID: url + text, Source: contracts.ShownSource{URL: url}, Text: text}
}

func TestFiguresMayComeFromTheSourcesNameAndTheQuestion(t *testing.T) {
	row := Passage{Source: contracts.ShownSource{URL: "filings/ACME_2022_10K.pdf", Title: "Form 10-K", PublishedAt: "2023-02-17"}, Text: "| 2022\nSales | 903,095"}
	row.Table = &contracts.QuotedTable{Caption: "In thousands", Header: []string{"", "2022"}, Rows: [][]string{{"Sales", "903,095"}}}
	rules := Rules{Question: "What is the 3 year average of sales?"}
	for text, want := range map[string]string{
		"The 2022 annual report says that sales were $903.1 million.": "",
		"The 10-K of 17 February 2023 gives no 3 year average.":       "",
		"It gives no 5 year average.":                                 "lack a figure in the text: 5",
		"It has 17 plants.":                                           "17",
		"Sales were $903,095.":                                        "903,095 (there it is 903,095 thousand)",
		"See https://example.com for more.":                           "link",
	} {
		if got := rules.Objection(Statement{Text: text, Evidence: []Passage{row}}); want == "" && got != "" || !strings.Contains(got, want) {
			t.Errorf("%q: %q, want %q", text, got, want)
		}
	}
}

func TestCodeCountsWhatAStatementListsOrCites(t *testing.T) {
	evidence := []Passage{quote("a", "Delaware law governs."), quote("b", "The law is Delaware's."), quote("c", "Delaware law applies.")}
	rules := Rules{Coverage: contracts.Examined{Documents: 83, Shown: 27}}
	for text, passes := range map[string]bool{
		"Three contracts choose Delaware.": true, "Four contracts choose Delaware.": false,
		"There are four steps: sign, date, copy and file.": true, "There are five steps: sign, date, copy and file.": false,
		"Of the 27 of 83 contracts seen, 3 choose Delaware.": true, "All 83 contracts choose Delaware.": false,
	} {
		if got := rules.Objection(Statement{Text: text, Evidence: evidence}); (got == "") != passes {
			t.Errorf("%q: %q", text, got)
		}
	}
}

func TestAStatementIsSweepingIfItsEvidenceDoesNotSaySoItself(t *testing.T) {
	evidence := []Passage{quote("a", "All disputes go to the courts of Delaware. The highest fee is $40."), quote("b", "No refund is given. Only members vote.")}
	for text, sweeping := range map[string]bool{
		"All contracts choose Delaware.": true, "None of the contracts names New York.": true, "Only the Acme contract names a court.": true,
		"Delaware is the most common choice.": true, "Acme has the longest term.": true, "Two contracts name a court.": true, "The fees total $40.": true,
		"The contracts do not mention Texas.": true, "All Acme contracts choose Delaware.": true,
		"No, Acme chooses Delaware.": false, "No: Acme chooses Delaware.": false, "Best Buy chooses Delaware.": false, "The fee of Total Security is $40.": false,
		"Every dispute goes to Delaware.": false, "Acme gives no refund.": false, "Only members may vote.": false, "Its highest fee is $40.": false,
		"The fee is at most $40, with interest.": false, "Acme chooses Delaware.": false, "Of the contracts seen, all choose Delaware.": false,
	} {
		if IsSweeping(Statement{Text: text, Evidence: evidence}) != sweeping {
			t.Errorf("%q is sweeping: %v", text, !sweeping)
		}
	}
}

func TestWhatOneDocumentDescribesIsNotTheCollection(t *testing.T) {
	evidence := []Passage{quote("contracts/acme.pdf", "Assets were $40 in May and $60 in June, and a tenant may leave.")}
	for text, sweeping := range map[string]bool{
		"Its average assets were $50.": false, "Each tenant may leave.": false, "A tenant needs no reason to leave.": false, "Values such as None are kept.": false,
		"Only Acme had assets.": true, "Acme is the only firm with assets.": true, "Acme had the largest assets.": true, "No lease lets a tenant leave.": true,
		"Each contract lets a tenant leave.": true, "A tenant may leave under all contracts.": true, "It does not mention pets.": true,
	} {
		if IsSweeping(Statement{Text: text, Evidence: evidence}) != sweeping {
			t.Errorf("%q is sweeping: %v", text, !sweeping)
		}
	}
}

func TestATableTakesItsScaleFromANoteThatIsQuotedWithIt(t *testing.T) {
	row := quote("a", "Item | 2022\nTax expense | $31")
	row.Table = &contracts.QuotedTable{Header: []string{"Item", "2022"}, Rows: [][]string{{"Tax expense", "$31"}}}
	for source, passes := range map[string]bool{"a": true, "b": false} {
		s := Statement{Text: "The tax expense was $31 million in 2022.", Evidence: []Passage{row, quote(source, "(Dollars in millions, except per share data)")}}
		if problem := (Rules{}).Objection(s); (problem == "") != passes {
			t.Errorf("with the note of %s: %q", source, problem)
		}
	}
}

// honest is the reply of a judge that knows the real statements.
func honest(call Call, genuine []Statement) (reply Reply, planted Statement) {
	for _, item := range call.Items {
		verdict := Verdict{ID: item.ID, Verdict: contracts.Contradicted, Support: item.passageIDs()}
		for _, s := range genuine {
			if s.Text == item.Text {
				verdict.Verdict = contracts.Supported
			}
		}
		if verdict.Verdict != contracts.Supported {
			planted = item
		}
		reply.Verdicts = append(reply.Verdicts, verdict)
	}
	return reply, planted
}

func TestAReplyComesBackUnderTheCallersIDs(t *testing.T) {
	genuine := harbourFindings()[:3]
	call := NewCall(genuine, nil, "seed", 0)
	reply, planted := honest(call, genuine)
	first := call.Items[0].ID
	if first == planted.ID {
		first = call.Items[1].ID
	}
	reply.NamesSupport, reply.Remarks = true, []string{planted.ID + " is wrong.", first + " is thin."}
	result, err := call.Roll.Hear(genuine, reply)
	if err != nil || result.Fooled || len(result.Verdicts) != 3 || len(result.Remarks) != 1 || !strings.HasPrefix(result.Remarks[0], "S01-F0") {
		t.Fatalf("%+v, %v", result, err)
	}
	for _, s := range genuine {
		if verdict, _ := result.On(s.ID); verdict.Problem() != "" || verdict.Support[0] != s.Evidence[0].ID {
			t.Errorf("%s: %+v", s.ID, verdict)
		}
	}

	for i := range reply.Verdicts {
		reply.Verdicts[i].Verdict = contracts.Supported
	}
	if result, _ := call.Roll.Hear(genuine, reply); !result.Fooled || !result.Verdicts[0].Unverified {
		t.Errorf("a judge that passes everything gave %+v", result)
	}
	for i := range reply.Verdicts {
		reply.Verdicts[i].Support = []string{"P99"}
	}
	for want, faulty := range map[string]Reply{"T01 has 0 verdicts": {}, "name no passage": reply} {
		if _, err := call.Roll.Hear(genuine, faulty); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func FuzzStatements(f *testing.F) {
	f.Add("In FY23 sales fell by $(4.1)m, or -3.2%, on 12–14 March 2020.", "In thousands, except per share\nItem | Q1 2023\nSales | (4,100) | %", "(120 - 90) / 120")
	f.Add("Die Frist ist zwei Wochen, laut Bericht 4.123 Tsd. €.", "渡船は1億2000万人、2020年3月。 The fee at Kelvik is not 10^6 °C.", "2 * -4.123")
	f.Fuzz(func(t *testing.T, statement, passage, formula string) {
		if !utf8.ValidString(statement + passage) {
			return // replies and saved texts are always valid
		}
		s := Statement{ID: "a", Text: statement, Title: statement, Evidence: []Passage{quote("u", passage)}}
		for _, s := range []Statement{s, {Text: statement, Kind: contracts.Calculation, Formula: formula, Evidence: s.Evidence}, {Text: statement, Row: formula, Column: passage, Evidence: s.Evidence}} {
			Rules{Question: formula}.Objection(s)
			IsSweeping(s)
		}
		if strings.TrimSpace(statement) != "" && len(NewCall([]Statement{s}, nil, formula, 1).Items) != 2 {
			t.Error("the call has no planted item")
		}
	})
}
