package contracts_test

import (
	"testing"

	"compendium/contracts"
)

func TestTheMarkedAnswerHasItsTablesDisagreementsAndSources(t *testing.T) {
	fact := func(text string, findings ...string) contracts.Sentence {
		return contracts.Sentence{Text: text, Kind: contracts.Fact, Findings: findings}
	}
	c := contracts.Compendium{
		Sections: []contracts.Section{{Findings: []contracts.Finding{
			{ID: "F1", Quotes: []contracts.Quote{{SourceID: "C01", Page: 4}}}, {ID: "F2", Citations: []string{"C02"}},
		}}},
		Sources: []contracts.Source{
			{ID: "C01", Title: "Census", URL: "census.csv", PublishedAt: "2023"}, {ID: "C02", Title: "Plan", URL: "plan.md", Status: "Draft"}, {ID: "C03", Title: "Uncited"},
		},
		Answer: contracts.Text{
			Paragraphs: []contracts.Paragraph{
				{Sentences: []contracts.Sentence{
					{Text: "That is 85 pairs.", Kind: contracts.Calculation, Findings: []string{"F1"}, Formula: "170 / 2"},
					{Text: "It is enough.", Kind: contracts.Judgement, Findings: []string{"F1"}},
					{Text: "It will do.", Kind: contracts.Judgement, Findings: []string{"F1"}},
				}},
				{Sentences: []contracts.Sentence{{Text: "Count them.", Kind: contracts.Step, Findings: []string{"F1"}}}},
				{Sentences: []contracts.Sentence{{Text: "count ducks\n  --all", Kind: contracts.Code, Findings: []string{"F1"}}}},
				{Sentences: []contracts.Sentence{{Text: "They nest early.", Kind: contracts.Step, Findings: []string{"F1"}}}},
			},
			Tables:        []contracts.Table{{Title: "Ponds", Columns: []string{"Pond", "Ducks", "Geese"}, Rows: []contracts.Row{{Cells: []contracts.Sentence{{Text: "North"}, fact("170", "F1"), {}}}}}},
			Disagreements: []contracts.Sentence{fact("The plan counts fewer.", "F1", "F2")},
		},
	}
	const want = `That is 85 pairs. [Census, p. 4; 170 / 2] It is enough. It will do. [writer's view]

1. Count them. [Census, p. 4]

    count ducks
      --all
    [Census, p. 4]

2. They nest early. [Census, p. 4]

Ponds
Pond   Ducks               Geese
North  170 [Census, p. 4]  not found

Disputed: The plan counts fewer. [Census, p. 4; Plan]

Census  2023 · census.csv
Plan    Draft · plan.md`
	if got := c.MarkedAnswer(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
