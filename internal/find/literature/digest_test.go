package literature_test

import (
	"slices"
	"testing"

	"compendium/contracts"
	"compendium/internal/collection/source"
	"compendium/internal/find/literature"
)

func TestADigestQuotesWhatEachPaperFound(t *testing.T) {
	const (
		topic      = "Does walking lower blood pressure?"
		result     = "Daily walking lowered blood pressure by 6 mmHg after twelve weeks."
		conclusion = "Regular walking is an effective way to control high blood pressure in older adults."
		runIn      = "Blood pressure was no lower among nurses who took up walking to work."
	)
	paper := func(title, text string) literature.Paper {
		return literature.NewPaper(source.Document{Text: text}, contracts.Source{URL: "https://example.org/" + title, Title: title, Authors: []string{"A", "B", "C"}, PublishedAt: "2020-01-02", Version: "abstract"})
	}
	digest := literature.Digest{Papers: []literature.Paper{
		paper("Trial", "## Abstract\n\n### Background\n\nWalking is widely thought to lower blood pressure in adults.\n\n"+
			"### Objective\n\nTo test whether walking lowers blood pressure in older adults.\n\n"+
			"### Methods\n\nBlood pressure was measured in 200 adults before and after walking.\n\n"+
			"### Results\n\n"+result+"\n\n### Conclusions\n\n"+conclusion+" Further research on walking and blood pressure is needed.\n\n"+
			"## 4. Discussion\n\nSmith et al. found that walking lowered blood pressure by 9 mmHg [3].\n\n"+
			"## References\n\nWalking lowers blood pressure more than cycling does in 40 adults.\n"),
		paper("Protocol", "## Abstract\n\nBackground: Walking may lower the blood pressure of many people.\n"),
		paper("Cohort", "Abstract: Aims: We aimed to relate walking to blood pressure in nurses. Results: "+runIn+"\n"),
	}}
	plan := digest.Plan(topic, 0)
	if len(plan.Sections) != 2 || plan.Sections[1].Title != "Cohort" || plan.Sections[1].Focus != "A et al., 2020 · abstract" {
		t.Fatalf("got %+v", plan)
	}
	var quoted []string
	for _, match := range slices.Concat(digest.Matches(topic, plan.Sections)...) {
		quoted = append(quoted, match.Text)
	}
	if !slices.Equal(quoted, []string{result, conclusion, runIn}) {
		t.Errorf("quoted %q", quoted)
	}
	const opposite = "Daily walking never lowered blood pressure by 6 mmHg after twelve weeks."
	digest.Papers = []literature.Paper{paper("Cohort", "## Results\n\n"+result+" "+opposite+" "+result+"\n")}
	if matches := digest.Matches(topic, plan.Sections); len(matches[0]) > 0 || len(matches[1]) != 2 {
		t.Errorf("want nothing of a paper that is gone, and a sentence and its opposite once each: %+v", matches)
	}
}
