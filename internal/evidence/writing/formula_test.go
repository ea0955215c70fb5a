package writing

import (
	"math"
	"strings"
	"testing"

	"compendium/contracts"
)

func TestACalculationMustSayWhatItsFormulaGives(t *testing.T) {
	evidence := []string{"The diesel costs 6.4 million euros, and runs on 1,150,000 a year.", "The electric costs 9.2 million, less a grant of 30%.", "A pass is 72 euros."}
	for _, tc := range []struct{ text, formula, want string }{
		{"The electric costs 2.8 million more.", "9.2 - 6.4", ""},
		{"The electric costs 2,800,000 euros more.", "9200000 - 6400000", ""},
		{"The diesel costs about 30% less.", "(6.4 - 9.2) / 9.2 * 100", ""},
		{"The electric is 43.75% dearer.", "(9.2 − 6.4) ÷ 6.4", ""},
		{"The grant takes 2.76 million off 9.2 million.", "9.2 * 0.3 = 2.76", ""},
		{"The diesel costs 70% as much.", "100 * 6.4 / 9.2", ""},
		{"The buyer pays 70%.", "100 - 30", ""},
		{"The electric is 0.44% dearer.", "(9.2 - 6.4) / 6.4", "gives 0.4375"},
		{"The electric is 4,375% dearer.", "(9.2 - 6.4) / 6.4 * 100", "gives 43.75"},
		{"An islander pays 36 euros.", "72 / 2", ""},
		{"A year of passes is 864 euros.", "72 * 12", ""},
		{"The electric costs 2.9 million more.", "9.2 - 6.4", "gives 2.8"},
		{"It costs 2.8 million more, over 15 years.", "9.2 - 6.4", "lack a figure in the sentence: 15"},
		{"It costs 3.7 million more.", "9.2 - 5.5", "uses 5.5"},
		{"It takes 36 hours.", "12 * 3", "works nothing out"},
		{"It costs 72 euros.", "72", "works nothing out"},
		{"It is 5.", "72 / (2 - 2)", "divides by zero"},
		{"It is 74.", "72 ^ 2", "only plain numbers"},
		{"It is 72.", "72 * 1 // 2", "only plain numbers"},
		{"It is 1.", "os.Exit(1)", "only plain numbers"},
		{"It is 1.", "", "from 1 to"},
	} {
		got := checkCalculation(contracts.Sentence{Text: tc.text, Formula: tc.formula}, evidence)
		if tc.want == "" && got != "" || !strings.Contains(got, tc.want) {
			t.Errorf("%q by %q: %q, want %q", tc.text, tc.formula, got, tc.want)
		}
	}
}

func FuzzFormula(f *testing.F) {
	f.Add("(9.2 - 6.4) / -6.4 * 1e2")
	f.Fuzz(func(t *testing.T, formula string) {
		if result, operands, err := evaluate(formula); err == nil && (math.IsNaN(result) || math.IsInf(result, 0) || len(operands) == 0) {
			t.Errorf("%q = %v of %v", formula, result, operands)
		}
	})
}
