package checker_test

import (
	"fmt"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/evidence/checker"
)

func onPicture(words, formula, printed string) checker.Statement {
	s := checker.Statement{ID: "real", Text: words, Formula: formula, Evidence: []checker.Passage{{
		Text: "[picture]", Page: 45, Setting: contracts.Setting{Picture: contracts.Picture{Drawing: contracts.Drawing{Hash: "a1"}, Printed: printed}},
	}}}
	if formula != "" {
		s.Kind = contracts.Calculation
	}
	return s
}

func TestFiguresAreHeldToWhatAPictureHasPrinted(t *testing.T) {
	const printed = "08 15 30 44 53 1,194 1,330 3.5"
	for _, c := range []struct {
		text, formula, printed string
		passes                 bool
	}{
		{"In 2015, 53% of Hispanics agreed, by the chart on page 45.", "", printed, true},
		{"Sales were $1.2 billion, or $1,194 million.", "", printed, true},
		{"The cover shows 4 cars.", "", printed, true},
		{"55% of Hispanics agreed.", "", printed, false},
		{"7% of Hispanics agreed.", "", printed, false},
		{"The depot had 55 lorries.", "", printed, false},
		{"About 55% of Hispanics agreed.", "", printed, true},
		{"55% of Hispanics agreed.", "", "", true},
		{"53% of Hispanics and 44% of whites agreed, a gap of 9 percentage points.", "53 - 44", printed, true},
		{"The gap is 9 percentage points.", "53 - 44", printed, true},
		{"The gap is 9%.", "53 - 44", "", true},
		{"The share rose from 44% in 2008 to 53% in 2015, by 9 percentage points.", "53 - 44", printed, true},
		{"The share fell from 53% in 2008 to 44% in 2015, a drop of 9 percentage points.", "53 - 44", printed, true},
		{"Users rose by 20.5%, from 44 million to 53 million.", "(53 - 44) / 44 * 100", "", true},
		{"399 million people had cards, which is 30% of 1,330 million.", "1330 * 30 / 100", printed, true},
		{"399 million people had cards.", "1330 * 0.3", "", true},
		{"Sales of $43 billion were 3.91 times the $11 billion of 2014.", "43 / 11", "", true},
		{"The gap is 8 percentage points.", "53 - 44", "", false},
		{"The gap is 11 percentage points.", "55 - 44", printed, false},
		{"The gap is 5 percentage points.", "12 - 7", printed, false},
		{"The gap is about 11 percentage points.", "55 - 44", printed, true},
	} {
		if problem := (checker.Rules{}).Objection(onPicture(c.text, c.formula, c.printed)); (problem == "") != c.passes {
			t.Errorf("%q by %q with %q printed: %q", c.text, c.formula, c.printed, problem)
		}
	}
}

func TestAnItemPlantedOnAPictureCannotBeTrue(t *testing.T) {
	planted := func(genuine checker.Statement, seed int) string {
		call := checker.NewCall([]checker.Statement{genuine}, nil, fmt.Sprint(seed), 0)
		if len(call.Pictures) != 1 || call.Sources[0].Passages[0].Image != 1 {
			t.Fatalf("the call shows %+v", call.Sources)
		}
		return strings.Replace(call.Items[0].Text+call.Items[1].Text, genuine.Text, "", 1)
	}
	for seed := range 20 {
		if got := planted(onPicture("53% of Hispanics agreed.", "", "51 52 53 54 55"), seed); got != "56% of Hispanics agreed." {
			t.Errorf("a value that is printed, or none, was planted: %q", got)
		}
		// The real item may be wrong, and then its denial or another count would be right.
		for _, words := range []string{"The car on the cover is red", "The cover has 4 cars", "The bar is at about 40%"} {
			if got := planted(onPicture(words+".", "", ""), seed); !strings.HasPrefix(got, words+" (") {
				t.Errorf("%q was planted for %q", got, words)
			}
		}
	}
}
