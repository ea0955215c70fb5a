package plant_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/evidence/plant"
	"compendium/ledger"
)

func TestAPlantedItemHasAFigureThatNoSourceHas(t *testing.T) {
	for _, statements := range [][]string{
		{"The ferry carried 318,000 passengers in 2025.", "The saloon was never full."},
		{"It is 4.2 miles long, and 95% of sailings ran."},
		{"The saloon of the old ferry was never full in the summer."},
		{"PEP 779 applies to Python 3.14."},
		{"Die Fähre ist seit Jahren unzuverlässig."},
		{"渡船は静かである。"},
		{"1億2000万人が利用した。"},
		{"No"},
		{"Set it to a string such as 8GiB, on 31-Mar-2025."},
	} {
		evidence := append([]string{"Figures such as 61, 62, 7 and 1987 stand nearby."}, statements...)
		var passages []contracts.ShownPassage
		for _, text := range evidence {
			passages = append(passages, contracts.ShownPassage{Text: text})
		}
		sources, seen := []contracts.ShownSource{{Passages: passages}}, map[string]bool{}
		for seed := range 50 {
			item := plant.Falsify(statements, sources, fmt.Sprint(seed))
			if seen[item.Text] = true; slices.Contains(statements, item.Text) || !strings.Contains(item.Text, item.Falsehood) || len(ledger.MissingFigures(item.Text, evidence)) == 0 {
				t.Errorf("%q became %q", statements[item.Of], item.Text)
			}
			if strings.Contains(statements[0], "such as") && !strings.Contains(item.Text, "8GiB, on 31-Mar-2025") {
				t.Errorf("an example or a date was changed: %q", item.Text)
			}
			if again := plant.Falsify(statements, sources, fmt.Sprint(seed)); again != item {
				t.Errorf("one seed gave %+v and %+v", item, again)
			}
		}
		if len(seen) < 5 {
			t.Errorf("%q has only %d falsehoods", statements, len(seen))
		}
	}
}

func TestAPlantedItemDoesNotFollowFromTheRealOne(t *testing.T) {
	for _, bound := range []string{"more than 60%", "at least 80%", "no more than 12 boats", "after 2020"} {
		for seed := range 20 {
			if item := plant.Falsify([]string{"The count was " + bound + "."}, nil, fmt.Sprint(seed)); !strings.Contains(item.Text, bound) {
				t.Errorf("%q became %q, which is true too", bound, item.Text)
			}
		}
	}
}
