package figure

import (
	"math"
	"strings"
	"testing"
)

// calculated says what is wrong with a calculation, or is "".
func calculated(e Evidence, statement, formula string) string {
	others, err := e.Calculate(Statement{Text: statement}, formula)
	if err != nil {
		return err.Error()
	}
	if missing := e.Lacks(others); missing != nil {
		return "lacks " + missing[0].Text
	}
	return ""
}

func wantCalculations(t *testing.T, e Evidence, cases [][3]string) {
	t.Helper()
	for _, c := range cases {
		if got := calculated(e, c[0], c[1]); c[2] == "" && got != "" || !strings.Contains(got, c[2]) {
			t.Errorf("%q by %q: %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestACalculationMustSayWhatItsFormulaGives(t *testing.T) {
	e := ReadTexts("The diesel costs 6.4 million euros, and runs on 1,150,000 a year.", "The electric costs 9.2 million euros, less a grant of 30%.", "A pass is 72 euros.")
	wantCalculations(t, e, [][3]string{
		{"The electric costs 2.8 million more.", "9.2 - 6.4", ""},
		{"The electric costs 2,800,000 euros more.", "9200000 - 6400000", ""},
		{"The diesel costs about 30% less.", "(6.4 - 9.2) / 9.2 * 100", ""},
		{"The diesel costs about 30% more.", "(6.4 - 9.2) / 9.2 * 100", "wrong sign"},
		{"The electric is 43.75% dearer.", "(9.2 − 6.4) ÷ 6.4", ""},
		{"The grant takes 2.76 million off 9.2 million.", "9.2 * 0.3 = 2.76", ""},
		{"After the grant it costs 6.44 million euros.", "9.2 * (1 - 30 / 100)", ""},
		{"The diesel costs 70% as much.", "100 * 6.4 / 9.2", ""},
		{"The buyer pays 70%.", "100 - 30", ""},
		{"The electric is 0.44% dearer.", "(9.2 - 6.4) / 6.4", "gives 0.4375"},
		{"The electric is 4,375% dearer.", "(9.2 - 6.4) / 6.4 * 100", "43.75%"},
		{"An islander pays half, 36 euros.", "72 / 2", ""},
		{"A year of passes is 864 euros.", "72 * 12", ""},
		{"Three passes cost 216 euros.", "3 * 72", ""},
		{"The electric costs 2.9 million more.", "9.2 - 6.4", "gives 2800000 €"},
		{"It costs 2.8 million more, over 15 years.", "9.2 - 6.4", "lacks 15"},
		{"It costs 3.7 million more.", "9.2 - 5.5", "uses 5.5"},
		{"Together they cost 81.2 euros.", "9.2 + 72", "units and scales"},
		{"It takes 36 months.", "12 * 3", "works nothing out"},
		{"It costs 72 euros.", "72", "works nothing out"},
		{"It is 5.", "72 / (2 - 2)", "divides by zero"},
		{"It is 74.", "72 ^ 2", "only plain numbers"},
		{"It is 72.", "72 * 1 // 2", "only plain numbers"},
		{"It is 1.", "os.Exit(1)", "only plain numbers"},
		{"It is 1.", "", "from 1 to"},
	})
}

func TestACalculationCarriesSignScaleAndUnit(t *testing.T) {
	for _, evidence := range []string{
		"Revenue was 120 million euros in 2022 and 90 million euros in 2023.",
		"In 2023 revenue was 90 million euros. In 2022 it was 120 million euros.",
		"Revenue was 120 million euros, and then 90 million euros.",
		"Revenue went to €90m from €120m.",
		"In millions of euros\nItem | 2023 | 2022\nRevenue | 90 | 120",
	} {
		wantCalculations(t, ReadTexts(evidence), [][3]string{
			{"Revenue fell by 25%.", "(120 - 90) / 120 * 100", ""},
			{"Revenue fell by 25%.", "(90 - 120) / 120", ""},
			{"Revenue changed by -25%.", "(90 / 120 - 1) * 100", ""},
			{"Revenue fell by 30 million euros.", "120 - 90", ""},
			{"The two years add up to 210 million euros, an average of 105 million euros.", "(120 + 90) / 2", ""},
			{"It fell by 30 million euros, or 25%.", "(120 - 90) / 120 * 100", ""},
			{"Revenue rose by 25%.", "(120 - 90) / 120 * 100", "wrong sign"},
			{"Revenue rose by 25%.", "(90 - 120) / 120 * 100", "wrong sign"},
			{"Revenue rose by 33%.", "(120 - 90) / 90 * 100", "wrong sign"},
			{"Revenue fell by 33%.", "(120 - 90) / 90 * 100", "base"},
			{"Revenue fell by 75%.", "90 / 120 * 100", "base"},
			{"Revenue fell to 75% of what it was.", "90 / 120 * 100", ""},
			{"Revenue rose by 30 million euros.", "120 - 90", "wrong sign"},
			{"Revenue fell by 30 billion.", "120 - 90", "gives 30000000 €"},
			{"Revenue fell by 30 billion euros.", "(120 - 90) * 1000", "gives 30000000 €"},
			{"Revenue fell by 30 euros.", "120 - 90", "gives 30000000 €"},
			{"Revenue fell by 30 million dollars.", "120 - 90", "gives 30000000 €"},
			{"Revenue fell by 30%.", "120 - 90", "gives 30000000 €"},
			{"Revenue was 97 million euros.", "90 + 7", "uses 7"},
			{"Revenue was 190 million euros.", "90 + 100", "units and scales"},
			{"Revenue was 840 million euros.", "120 * 7", "uses 7"},
			{"Revenue in the year was 52 million euros.", "120 / 120 * 52", "units and scales"},
		})
	}
	wantCalculations(t, ReadTexts("The fine was $4,950,000,000."), [][3]string{
		{"Twice the fine is $9.9 billion.", "4.95 * 2", ""},
		{"Twice the fine is $9.9 million.", "4.95 * 2", "gives 9900000000 $"},
	})
	wantCalculations(t, ReadTexts("In thousands of dollars\nItem | 2023 | 2022\nResult | 50 | (20)\nPurchases of equipment | (10) | (8)\nSales | 200 | 160\nShares | 25 | 25"), [][3]string{
		{"The result rose by $70,000.", "50 - -20", ""},
		{"The result rose by $30,000.", "50 - 20", "other sign"},
		{"Purchases of equipment were 5% of sales.", "10 / 200", ""},
		{"Sales were $40,000 higher in 2023 than in 2022.", "200 - 160", ""},
		{"Sales were $40,000 higher in 2022.", "200 - 160", "wrong sign"},
		{"Purchases rose by $2,000.", "-10 - -8", ""},
		{"The margin rose by 37.5 percentage points from 2022 to 2023.", "(50 / 200 - -20 / 160) * 100", ""},
		{"For a 365-day year, its 2023 days of result were 91 days.", "50 / 200 * 365", ""},
		{"The days rose by 137.", "(50 / 200 - -20 / 160) * 365", ""},
		{"The ratio was 0.8, below 1.", "160 / 200", ""},
		{"The result was $2 a share.", "50 / 25", ""},
	})
}

func FuzzFormula(f *testing.F) {
	f.Add("(9.2 - 6.4) / -6.4 * 1e2")
	e := ReadTexts("It was 9.2 million euros, or 30%, after -6.4 km in 2020 and 0.")
	f.Fuzz(func(t *testing.T, formula string) {
		if result, err := parseFormula(formula); err == nil && (math.IsNaN(result.value) || math.IsInf(result.value, 0)) {
			t.Errorf("%q = %v", formula, result.value)
		}
		if got := calculated(e, "It is large.", formula); got == "" {
			t.Errorf("%q passes with no result stated", formula)
		}
	})
}

func TestRatiosAndRatesOverSeveralYears(t *testing.T) {
	e := ReadTexts("In millions of dollars\nItem | 2022 | 2021 | 2020\nSales | 65,984 | 67,044 | 65,398\nCost of sales | (57,697) | (57,983) | (56,744)\n" +
		"Net earnings | 5,732 | 6,315 | 6,833\nPayables | 2,117 | 780 | 880\nInventories | 3,088 | 2,981 | 3,545\nTotal assets | 52,880 | 50,873 | 50,710\nDividends paid | (3,016) | (2,940) | (2,764)")
	wantCalculations(t, e, [][3]string{
		{"Sales grew by 0.4% a year from 2020 to 2022.", "(root(65,984 / 65,398, 2) - 1) * 100", ""},
		{"The 2-year CAGR of sales from FY2020 to FY2022 was 0.4%.", "root(65984/65398,2) - 1", ""},
		{"The CAGR of sales from 2020 to 2022 was 0.5%.", "(root(65984 / 65398, 2) - 1) * 100", "does not say"},
		{"It is 257 million dollars.", "root(65984, 2)", "other than a ratio"},
		{"It is 1.", "root(65984 / 65398, 0)", "only plain numbers"},
		{"The 3-year average net margin over FY2020 to FY2022 was 9.5%.", "(5732/65984 + 6315/67044 + 6833/65398) / 3 * 100", ""},
		{"The FY2022 return on assets was 0.11.", "5732 / ((52880 + 50873) / 2)", ""},
		{"FY2022 days payable outstanding were 9.15 days.", "365 * ((2117 + 780) / 2) / (57697 + (3088 - 2981))", ""},
		{"The FY2022 inventory turnover ratio was 19.01.", "57697 / ((3088 + 2981) / 2)", ""},
		{"The FY2022 inventory turnover was 19.01 times.", "57697 / ((3088 + 2981) / 2)", ""},
		{"The FY2022 retention ratio was 0.47.", "1 - 3016 / 5732", ""},
		{"The FY2022 retention ratio was 0.47.", "(5732 - 3016) / 5732", ""},
		{"The margin of costs over sales was -14.4% in FY2022.", "(57697 - 65984) / 57697 * 100", ""},
		{"The gross margin was 12.6% in FY2022.", "(65984 - 57697) / 65984 * 100", ""},
		{"The net margin fell by 0.7 percentage points from FY2021 to FY2022, from 9.4% to 8.7%.", "5732 / 65984 * 100 - 6315 / 67044 * 100", ""},
		{"The net margin fell from 9.4% in FY2021 to 8.7% in FY2022.", "5732 / 65984 * 100", "lacks 9.4"},
	})
}
