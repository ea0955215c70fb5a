package remote

import (
	"os"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"compendium/internal/model/profile"
	"compendium/pricing"
	"compendium/search"
)

// A change of prices, models or budgets must not leave the manual's ceiling behind.
func TestTheManualStatesWhatAQuestionCanCost(t *testing.T) {
	manual, err := os.ReadFile("../../docs/ask.md")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	env, err := profile.LoadEnvironment(nil, "")
	if err != nil {
		t.Fatal(err)
	}
	agents := search.Agents()
	chooser, answerer, checker := agents[1], agents[2], agents[3]
	for _, name := range []string{"production", "economy"} {
		p, err := env.Resolve(name)
		breadth, priced := pricing.Embedded().WorstCase(p, answerer, search.DefaultBudget.Tokens)
		if err != nil || !priced {
			t.Fatal(err, priced)
		}
		// A second search may be answered too, within the same input.
		again, _ := pricing.Embedded().WorstCase(p, answerer, 0)
		check, _ := pricing.Embedded().WorstCase(p, checker, 0)
		breadth = breadth.Add(again).Add(check.Mul(decimal.NewFromInt(int64(checker.Attempts()))))
		choice, _ := pricing.Embedded().WorstCase(p, chooser, 0)
		guided := breadth.Add(choice.Mul(decimal.NewFromInt(int64(search.DefaultBudget.Hops + 1))))
		row := "| `" + name + "` | " + breadth.RoundUp(3).StringFixed(3) + " | " + guided.RoundUp(3).StringFixed(3) + " |"
		if !strings.Contains(string(manual), row) {
			t.Errorf("docs/ask.md lacks the row %s", row)
		}
	}
}
