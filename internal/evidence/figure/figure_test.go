package figure

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"compendium/contracts"
)

func lacking(e Evidence, s Statement) string {
	var missing []string
	for _, f := range e.Lacks(s.Figures()) {
		missing = append(missing, f.Text)
	}
	return strings.Join(missing, "|")
}

// Each case is some evidence, statements that it holds, and statements that it does not.
func TestEveryQuantityMustBeInItsEvidence(t *testing.T) {
	for _, c := range [][3]string{
		{"Norway 45", "Norway 45.", "Norway 54.;Norway 50.;Norway 45%."},
		{"The fee is CAD 450.", "It is CAD 450.;It is 450 Canadian dollars.;It is $450.", "It is CAD 540.;It is CAD 500.;It is AUD 450.;It is US$450.;It is 450 euros."},
		{"EPS 1.45", "EPS 1.45", "EPS 1.54;EPS 1.5;EPS 145"},
		{"Es gab laut Bericht 450 Fälle.", "Es waren laut Bericht 450.", "Es waren laut Bericht 540."},
		{"It came with Python 3.12.", "Python 3.12 has it.;Python 3 has it.", "Python 3.13 has it.;Python 3.1 has it."},
		{"Python 3.10 has it.", "It is in Python 3.10.", "It is in Python 3.1."},
		{"Under clause 14, notice is 30 days.", "See clause 14.;Notice is thirty days.", "See clause 15.;Notice is 14 days.;Notice is 30 weeks."},
		{"Growth was -3.2%.", "It was −3.2%.;Output fell by 3.2%.;There was a 3.2% decline.", "Growth was 3.2%.;It was +3.2%.;Output rose 3.2%."},
		{"Output fell by 3.2%.", "Growth was -3.2%.;The fall was 3.2%.", "Output rose by 3.2%.;It was +3.2%."},
		{"Store it at -20 °C.", "Keep it at -20°C.;Keep it at minus 20 degrees Celsius.;It is 20 °C below zero.", "Keep it at 20 °C.;It fell to 20 °C.;Keep it at -20 °F."},
		{"Store it at 20 °C.", "Keep it at 20 °C.", "Keep it at -20 °C."},
		{"Item | 2023\nResult | (20)", "The result was -20.;It was a loss of 20.", "The result was 20.;It was a profit of 20."},
		{"The result was (20).", "The result was -20.", "The result was 20."},
		{"Norway (45) led, with twenty (20) days.", "Norway had 45.;It took 20 days.", "It took 45 days."},
		{"It opens on 12 March, and closes on 3 November.", "It opens on March 12th.;It closes in November.", "It opens on 12 November.;It opens on 13 March.;It opens in April.;12 shops open."},
		{"The fair ran from 12 to 14 March 2020.", "It began on 12 March 2020.;It ended on 2020-03-14.", "It began on 12 March 2021.;It ended on 2020-04-14."},
		{"Published 2 March 2017. He was named on Wednesday.", "He was named on March 1, 2017.", "He was named on March 3, 2017.;He was named on March 15, 2017."},
		{"It takes six weeks.", "It takes 6 weeks.;It takes 42 days.", "It takes two weeks.;It takes one week.;It takes six months."},
		{"Die Frist beträgt sechs Wochen.", "The period is six weeks.", "Die Frist beträgt zwei Wochen."},
		{"It has six offices.", "The two firms agree.", "It has two offices."},
		{"It cost SEK 5 million.", "It cost 5 million kronor.;It cost SEK 5,000,000.", "It cost AUD 5 million.;It cost NOK 5 million.;It cost $5 million."},
		{"It has 12 offices and revenue of $4 billion.", "Revenue is $4bn.", "Revenue is $12 billion.;It pays $12.;It has 4 offices.;It has 12 billion users."},
		{"In thousands\nItem | 2022 | 2021\nRevenue | 4,100 | 903,095", "Revenue was $4.1 million in 2022.;It was $903.1 million.;It was $4,100 thousand.;In 2022 it was $4.1m, down from $903m.",
			"Revenue was $4,100.;Revenue was 4,100.;It was $4,100 million.;It was $903,095.;It was $903.2 million.;It was $4.1 million in 2021.;In 2021, it was $4.1m.;It went from $4.1m in 2021 to $903m in 2022."},
		{"(In millions of euros, except per share amounts)\nItem | FY23\nSales | 312\nPer share | 1.45\nStaff | 900\nMargin (%) | 12.5", "Sales were €312 million in 2023.;It earned €1.45 a share.;It has 900 staff.;The margin was 12.5%.",
			"Sales were $312 million.;Sales were €312.;Sales were 312 million tonnes."},
		{"(in millions, except per share data)\nItem | 2017\nInventories | 16,047", "They were $16,047 million.", "They were $16 million."},
		{"In millions, except shares, which are in thousands\nItem | 2023\nShares used | 15,775,021", "It used 15.8 billion shares.", "It used 15,775,021 million shares."},
		{"In millions\nItem | January 28, 2023 | January 29, 2022\nSales | 10,208 | 8,630", "Sales were $10.2 billion in fiscal 2022.", "Sales were $8.6 billion in 2023."},
		{"In millions\nItem | 2017 | 2016\nSales | 177 | 135\nDividends paid | (31) | (26)\nMix: | |\nHome | 60% | 59%\nAbroad | 30 | 32",
			"Dividends were $31 million.;Abroad was 30% of sales.", "Sales from continuing operations in 2017 were $135 million.;It made a profit of $31 million."},
		{"Net loss was $20 million, and sales increased 18%. It weighs 12 tonnes.", "It lost $20 million.", "Net income was $20 million.;Sales were 18% lower.;It has 12 offices."},
		{"Money is in thousands of euros.\nDesign | Purchase | Passengers | Crossing (minutes)\nHybrid | 7,900 | 200 | 22",
			"It costs 7.9 million euros.;Passengers: 200;It takes 22 minutes, and the other 22.", "Purchase: 7,900;It costs 22,000 euros."},
		{"It crosses in 27 minutes, not the 22 that the study gives.", "The study gives 22 minutes.", "The study gives 22 hours."},
		{"Simmer 15 to 20 minutes for white rice and 35 to 40 for brown. It serves 6.", "It takes 35-40 minutes.", "It takes 40 hours.;It takes 6 minutes."},
		{"Signed on December 11,2014.", "It was signed on 2014-12-11.", "It was signed on 2015-12-11.;It was signed on 12 December 2014."},
		{"Item | Q1 2023 | Q2 2023\nUnits | 40 | 55", "It sold 55 in Q2 2023.;It sold 55 in the second quarter.", "It sold 55 in Q1 2023."},
		{"Year | Ducks\n2019 | 120\n2020 | 135", "There were 135 ducks in 2020.;In 2019 and 2020 there were 120 and 135, respectively.", "There were 135 ducks in 2019."},
		{"Sales were 45 in 2022 and 51 in 2023.", "Sales were 51 in 2023.", "Sales were 45 in 2023."},
		{"The ratio is 0.795.", "It is about 0.80.;It is 0.8.", "It is 0.79.;It is 1.;It is 7.95."},
		{"It carried 318,412 people in 2019.", "It carried 318,000.;It carried about 320,000.;It carried more than 300,000.", "It carried 300,000.;It carried more than 320,000.;It carried nearly 300,000.;That was in about 2020."},
		{"Der Umsatz lag bei 4.123 Tsd. EUR und ist damit gestiegen.", "Der Umsatz war 4,1 Mio. EUR.;Sales were €4,123,000.", "Sales were €4,123."},
		{"Wypowiedzenie umowy następuje w ciągu 14 dni.", "The notice is 14 days.", "The notice is 41 days."},
		{"It takes 3, 6 or 12 months, and 14 business days.", "It takes 3 months.;It takes 14 days.", "It takes 14 months."},
	} {
		e := ReadTexts(c[0])
		for holds, statements := range map[bool]string{true: c[1], false: c[2]} {
			for statement := range strings.SplitSeq(statements, ";") {
				if missing := lacking(e, Statement{Text: statement}); (missing == "") != holds {
					t.Errorf("%q against %q lacks %q", statement, c[0], missing)
				}
			}
		}
	}
}

func TestACellIsReadWithItsRowAndColumn(t *testing.T) {
	e := Read(Passage{Table: &contracts.QuotedTable{Caption: "In thousands of euros", Header: []string{"", "2023", "2022"}, Rows: [][]string{{"Sales", "4,100", "3,900"}}}})
	for cell, holds := range map[Statement]bool{
		{Text: "4,100", Row: "Sales", Column: "2023 (€000)"}:                   true,
		{Text: "4.1", Table: "In millions of euros", Column: "2023"}:           true,
		{Text: "€3.9 million", Row: "Year: 2022", Column: "Sales"}:             true,
		{Text: "4,100", Row: "Sales", Column: "2023"}:                          false,
		{Text: "4,100", Row: "Sales", Column: "2023 (€m)"}:                     false,
		{Text: "4.1", Row: "Sales", Column: "2023 ($m)"}:                       false,
		{Text: "€4.1 million", Row: "Year: 2022", Column: "Sales"}:             false,
		{Text: "€4.1 million", Table: "Results", Row: "Sales", Column: "2022"}: false,
	} {
		if missing := lacking(e, cell); (missing == "") != holds {
			t.Errorf("%+v lacks %q", cell, missing)
		}
	}
}

func TestTheNumberOfAnItemIsNotFalsified(t *testing.T) {
	for s, changes := range map[string]bool{"2 Noodles have gluten.": false, "2. Boil it.": false, "2 noodles are enough.": true} {
		if got := In(s)[0].Neighbours(s); len(got) > 0 != changes {
			t.Errorf("%q gives %q", s, got)
		}
	}
}

func TestAFigureIsLookedForWhereItMayBeRoundedFrom(t *testing.T) {
	for _, c := range [][3]string{{"$9.2 billion", "9,230", "8,230"}, {"about 350", "347", "374"}, {"10 million", "9.96", "8.96"}, {"0.50", "0,5", "none"}, {"222,730", "222.730", "224,730"}, {"12 March", "3", "none"}, {strings.Repeat("9", 400), "34", "none"}} {
		if f := In(c[0])[0]; !f.MayBeRoundedFrom("It was "+c[1]+".") || f.MayBeRoundedFrom("It was "+c[2]+".") {
			t.Errorf("%q is not told right", c)
		}
	}
}

func TestALackingFigureIsExplained(t *testing.T) {
	e := ReadTexts("In thousands of euros\nItem | 2022 | 2021\nResult | (4,100) | 7")
	if got := e.Explain(In("It was $4,100 in 2021.")[0]); got != "4,100 (there it is minus 4,100 thousand € for 2022)" {
		t.Errorf("got %s", got)
	}
}

// writtenCase was written by a language model that had seen the rule and not the code.
type writtenCase struct {
	Kind, Statement, Formula, Text, Source, Question string
	Table                                            *contracts.QuotedTable
	Holds                                            bool
}

func TestCasesThatWereWrittenFromTheRule(t *testing.T) {
	data, err := os.ReadFile("testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c writtenCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		e := append(ReadTexts(c.Text, strings.ReplaceAll(c.Source, "_", " "), c.Question), Read(Passage{Table: c.Table})...)
		problem := lacking(e, Statement{Text: c.Statement})
		if c.Formula != "" {
			problem = calculated(e, c.Statement, c.Formula)
		}
		if (problem == "") != c.Holds {
			t.Errorf("%s\n\tgives %q", strings.TrimSpace(line), problem)
		}
	}
}
