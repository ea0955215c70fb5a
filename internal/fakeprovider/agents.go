package fakeprovider

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/text"
)

// soundAnswer is what a careful model would reply. It depends on the call's input alone.
func (s *Server) soundAnswer(call Call) Answer {
	answer := Answer{Latency: s.script.Latency[call.Schema]}
	switch call.Schema {
	case contracts.Planner.SchemaName:
		answer.Text = encode(plan(cmp.Or(decode[contracts.PlannerInput](call.Input).SectionCount, s.script.Sections, 2)))
	case contracts.Manager.SchemaName:
		sections := decode[contracts.ManagerInput](call.Input).Plan.Sections
		answer.Text = encode(contracts.ResearchAgenda{Sections: sections, SourceStrategy: []string{"Prefer primary sources."}})
	case contracts.Researcher.SchemaName:
		input := decode[contracts.ResearcherInput](call.Input)
		findings := s.findings(input.Excerpts, &answer, strings.ToLower(input.Section.Title), "overview")
		answer.Text = encode(contracts.SectionBrief{Findings: findings, KeyTerms: []string{"black mass"}, OpenQuestions: []string{"Who audits the yields?"}})
	case contracts.Targeted.SchemaName:
		answer.Text = encode(s.targeted(decode[contracts.TargetedInput](call.Input), &answer))
	case contracts.Verifier.SchemaName:
		answer.Text = encode(verify(decode[contracts.ReviewInput](call.Input)))
	case contracts.Repairer.SchemaName:
		answer.Text = encode(repair(decode[contracts.ReviewInput](call.Input)))
	case contracts.Synthesizer.SchemaName:
		answer.Text = encode(synthesize(decode[contracts.SynthesizerInput](call.Input)))
	}
	answer.Usage = contracts.Usage{InputTokens: int64(len(call.Instructions+call.Input) / 4), OutputTokens: int64(len(answer.Text) / 4)}
	if call.Search {
		answer.Usage.WebSearches = 2
		answer.Usage.InputTokens += 18_000
	}
	return answer
}

func plan(sections int) contracts.ResearchPlan {
	plan := contracts.ResearchPlan{Title: "Battery recycling"}
	for i := range sections {
		subject := Subjects[i%len(Subjects)]
		plan.Sections = append(plan.Sections, contracts.PlannedSection{
			ID: fmt.Sprintf("S%02d", i+1), Title: subject, Focus: "How battery " + strings.ToLower(subject) + " works.",
			GuidingQuestions: []string{"What does " + strings.ToLower(subject) + " cost?"},
		})
	}
	return plan
}

// Finding is a claim that repeats its quote.
func Finding(url, quote string) contracts.DraftFinding {
	words := strings.Fields(quote)
	return contracts.DraftFinding{
		Title: strings.Join(words[:min(3, len(words))], " "), Claim: quote,
		Evidence: []contracts.DraftEvidence{{URL: url, Quote: quote}},
	}
}

// findings quote the excerpts if there are any, and otherwise the named pages.
func (s *Server) findings(excerpts []contracts.Excerpt, answer *Answer, pages ...string) []contracts.DraftFinding {
	var findings []contracts.DraftFinding
	for _, excerpt := range excerpts[:min(2, len(excerpts))] {
		first := text.Sentences(excerpt.Text)[0]
		findings = append(findings, Finding(excerpt.URL, excerpt.Text[first.Start:first.End]))
	}
	if len(findings) > 0 {
		return findings
	}
	for _, name := range pages {
		page, _ := s.lookUp(name)
		answer.Consulted = append(answer.Consulted, s.PageURL(name)+"?utm_source=openai")
		for _, fact := range page.Facts {
			findings = append(findings, Finding(s.PageURL(name), fact))
		}
	}
	return findings
}

func (s *Server) targeted(input contracts.TargetedInput, answer *Answer) contracts.TargetedBrief {
	var brief contracts.TargetedBrief
	for _, section := range input.Sections {
		for _, finding := range s.findings(input.Excerpts, answer, "annex") {
			brief.Findings = append(brief.Findings, contracts.TargetedFinding{SectionID: section.ID, DraftFinding: finding})
		}
	}
	return brief
}

// verify accepts everything. It names the passage that holds the claim or, failing that, all of them.
func verify(input contracts.ReviewInput) contracts.VerificationReport {
	report := contracts.VerificationReport{Resolution: contracts.Accepted}
	for _, finding := range input.Findings {
		verdict := contracts.FindingVerdict{FindingID: finding.ID, Verdict: contracts.Supported}
		var passages []contracts.ShownPassage
		for _, source := range finding.Sources {
			passages = append(passages, source.Passages...)
		}
		if i := slices.IndexFunc(passages, func(p contracts.ShownPassage) bool { return strings.Contains(p.Text, finding.Claim) }); i >= 0 {
			passages = passages[i : i+1]
		}
		for _, passage := range passages {
			verdict.PassageIDs = append(verdict.PassageIDs, passage.ID)
		}
		report.Verdicts = append(report.Verdicts, verdict)
	}
	return report
}

func repair(input contracts.ReviewInput) contracts.SectionRepair {
	var repair contracts.SectionRepair
	for _, finding := range input.Findings {
		if finding.Problem != "" {
			repair.Edits = append(repair.Edits, contracts.RepairEdit{FindingID: finding.ID, Action: contracts.Remove})
		}
	}
	return repair
}

func synthesize(input contracts.SynthesizerInput) contracts.Synthesis {
	synthesis := contracts.Synthesis{Overview: "Recycling returns the metals in spent cells to use.", OpenQuestions: input.OpenQuestions}
	for _, section := range input.Sections {
		summary := contracts.SynthesizedSection{ID: section.ID, Summary: "In short: " + section.Findings[0].Claim}
		for _, finding := range section.Findings {
			summary.FindingIDs = append(summary.FindingIDs, finding.ID)
		}
		synthesis.Sections = append(synthesis.Sections, summary)
	}
	return synthesis
}
