package checker

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode"

	"compendium/contracts"
	"compendium/internal/base/text"
)

// harbourFindings are model-written claims about an invented harbour, each with its quote and the sentences beside that.
func harbourFindings() (findings []Statement) {
	for i, f := range [][4]string{
		{"The ferry carried 318,000 passengers during 2025.", "The service was busier than in any earlier year.", "Passenger numbers reached 318,000 in 2025.", "Bicycles made up 14% of the vehicles on board."},
		{"The present diesel boat was built at Kelvik in 1994.", "The board owns one vessel and charters a second in summer.", "Our diesel vessel left the yard at Kelvik in 1994.", "Its hull was last surveyed at Norhaven in 2021."},
		{"Weather did not cause the spring cancellations.", "The timetable has 12 sailings on each weekday.", "The cancellations in spring were not due to weather.", "The port engine was replaced at Stenbury after a fire."},
		{"A monthly pass costs commuters 72 euros.", "A single adult ticket is sold for 4.50 euros.", "The monthly pass is priced at 72 euros.", "Children under five are not charged on any sailing."},
		{"An electric boat would need a charging berth on the mainland.", "The grid connection was approved by Nordvolt in June.", "A charging berth must be built on the mainland side for an electric vessel.", "The island pier is too shallow for a larger hull."},
		{"The crew are employed by the harbour board itself.", "Tickets are checked at the gate by Portline staff.", "All crew are the board's own employees.", "The master must hold a coastal certificate."},
		{"The crossing takes 27 minutes with the diesel boat.", "The route is 4.2 nautical miles long.", "Today's crossing time is 27 minutes.", "Loading adds 8 minutes at each end."},
	} {
		p := quote("harbour.md", f[2])
		p.Start, p.Before, p.After = 1000*i, f[1], f[3]
		findings = append(findings, Statement{ID: fmt.Sprintf("S01-F%02d", i+1), Text: f[0], Title: "A short title", Evidence: []Passage{p}})
	}
	return findings
}

func TestAJudgeThatReadsNoPassageFindsThePlantedItemByChance(t *testing.T) {
	count := func(has bool) float64 { return map[bool]float64{true: 1}[has] }
	likeness := func(item Statement, items []Statement) (most float64) {
		for _, other := range items {
			if other.ID != item.ID {
				most = max(most, overlap(termsOf(item.Text), termsOf(other.Text)))
			}
		}
		return most
	}
	// Each judge suspects the items with the highest score, and then those with the lowest.
	judges := map[string]func(item Statement, items []Statement) float64{
		"likeness": likeness,
		"id":       func(item Statement, _ []Statement) float64 { return float64(item.ID[2]) },
		"passage":  func(item Statement, _ []Statement) float64 { return float64(item.Evidence[0].ID[2]) },
		"passages": func(item Statement, _ []Statement) float64 { return float64(len(item.Evidence)) },
		"length":   func(item Statement, _ []Statement) float64 { return float64(len(item.Text)) },
		"title":    func(item Statement, _ []Statement) float64 { return float64(text.CountWords(item.Title)) },
		"digits": func(item Statement, _ []Statement) float64 {
			return count(strings.ContainsFunc(item.Text, unicode.IsDigit))
		},
		"negation": func(item Statement, _ []Statement) float64 { return count(negation().MatchString(item.Text)) },
	}
	const calls = 200
	genuine, found, ways := harbourFindings(), map[string]float64{}, map[string]int{}
	for seed := range calls {
		call := NewCall(genuine, nil, fmt.Sprint(seed), 0)
		_, planted := honest(call, genuine)
		if likeness(planted, call.Items) >= twinOverlap || planted.Text == call.origin {
			t.Fatalf("%q has a twin, or is true", planted.Text)
		}
		switch {
		case negation().MatchString(planted.Text) != negation().MatchString(call.origin):
			ways["negation"]++
		case Rules{}.Objection(Statement{Text: planted.Text, Evidence: planted.Evidence}) != "":
			ways["figure"]++
		default:
			ways["name"]++
		}
		for name, score := range judges {
			for _, sign := range []float64{1, -1} {
				best := math.Inf(-1)
				for _, item := range call.Items {
					best = max(best, sign*score(item, call.Items))
				}
				suspects := slices.DeleteFunc(slices.Clone(call.Items), func(item Statement) bool { return sign*score(item, call.Items) < best })
				found[fmt.Sprint(name, sign)] += count(sign*score(planted, call.Items) == best) / float64(len(suspects))
			}
		}
	}
	// Three standard deviations above one in eight.
	chance := 1 / float64(len(genuine)+1)
	for name, hits := range found {
		if hits/calls > chance+3*math.Sqrt(chance*(1-chance)/calls) {
			t.Errorf("going by %s finds it in %.0f%% of calls, where chance gives %.0f%%", name, 100*hits/calls, 100*chance)
		}
	}
	t.Log(ways, found)
	if ways["figure"] == 0 || ways["name"] == 0 || ways["negation"] == 0 {
		t.Errorf("the items were false in %v", ways)
	}
}

func TestAnyStatementCanBeGivenAPlantedItem(t *testing.T) {
	for _, sentence := range []string{
		"It opened on 12 June 2019.", "PEP 779 applies to Python 3.14.", "Die Fähre ist seit Jahren unzuverlässig.", "渡船は静かである。", "1億2000万人が利用した。", "No",
		"The count was more than 60%.", "The count was no more than 12 boats.", "Set it to a string such as 8GiB.",
	} {
		genuine := []Statement{{ID: "a", Text: sentence, Evidence: []Passage{quote("u", sentence)}}}
		for seed := range 20 {
			call := NewCall(genuine, nil, fmt.Sprint(seed), 0)
			_, planted := honest(call, genuine)
			if planted.Text == "" || len(planted.Evidence) == 0 || NewCall(genuine, nil, fmt.Sprint(seed), 0).Items[0].Text != call.Items[0].Text {
				t.Fatalf("%q gave %+v", sentence, call.Items)
			}
			for _, bound := range []string{"more than 60%", "more than 12", "8GiB", "12 "} {
				if strings.Contains(sentence, bound) && !strings.Contains(planted.Text, bound) {
					t.Errorf("%q became %q, which may be true or absurd", sentence, planted.Text)
				}
			}
		}
	}
}

func TestWhatIsSavedOfACallDoesNotNameThePlantedItem(t *testing.T) {
	genuine := harbourFindings()
	call := NewCall(genuine, nil, "seed", 0)
	saved, err := json.Marshal(call.Roll)
	if _, planted := honest(call, genuine); err != nil || strings.Contains(string(saved), planted.ID) || len(call.Roll.Items) != len(genuine)+1 {
		t.Errorf("%s, %v", saved, err)
	}
}

func TestTheClaimThatAPlantedSentenceWasMadeFromIsNotShown(t *testing.T) {
	findings := harbourFindings()
	var others []string
	for _, f := range findings[3:] {
		others = append(others, f.Text)
	}
	for seed := range 30 {
		call := NewCall(findings[:3], findings[3:], fmt.Sprint(seed), 0)
		if slices.ContainsFunc(call.CheckerInput(contracts.Subject{}, others).Findings, func(f contracts.ShownFinding) bool { return f.Claim == call.origin }) {
			t.Errorf("%q is shown", call.origin)
		}
	}
}
