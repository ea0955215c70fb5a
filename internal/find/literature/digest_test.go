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
	plan, err := digest.Plan(topic, 0)
	if err != nil || len(plan.Sections) != 2 || plan.Sections[1].Title != "Cohort" || plan.Sections[1].Focus != "A et al., 2020 · abstract" {
		t.Fatalf("got %+v, %v", plan, err)
	}
	var claims []string
	for _, section := range plan.Sections {
		for _, finding := range digest.Brief(topic, plan, section.ID).Findings {
			claims = append(claims, finding.Claim)
		}
	}
	if !slices.Equal(claims, []string{result, conclusion, runIn}) {
		t.Errorf("quoted %q", claims)
	}
	if answer := digest.Answer(topic, claims); len(answer) != 2 || !slices.Contains(answer, 2) {
		t.Errorf("the answer should have one finding of each paper, and has %v", answer)
	}
	digest.Papers = digest.Papers[1:]
	if brief := digest.Brief(topic, plan, "S01"); len(brief.Findings) > 0 {
		t.Errorf("a paper that is gone has findings: %+v", brief)
	}
}
