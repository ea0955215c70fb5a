// Package extractive is the back end with no model. Its agents choose passages of
// the user's documents, and pass only what stands in a source word for word.
package extractive

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/model"
)

// Service needs no key and no network.
var Service = model.Service{
	Traits: model.Traits{Extractive: true},
	Open:   func(connection model.Connection) model.Backend { return backend{documents: connection.Documents} },
}

type backend struct {
	model.Immediate
	documents func() (model.Documents, error)
}

// Submit implements [model.Backend].
func (b backend) Submit(_ context.Context, request model.Request) (model.Reply, error) {
	switch request.Agent.Name {
	case contracts.Planner.Name:
		return reading(b, request, plan)
	case contracts.Researcher.Name:
		return reading(b, request, research)
	case contracts.Synthesizer.Name:
		return reading(b, request, answer)
	case contracts.Verifier.Name:
		return serve(request, verify)
	case contracts.Repairer.Name:
		return serve(request, repair)
	case contracts.Checker.Name:
		return serve(request, check)
	}
	// The other agents add to what has been selected, and nothing is a sound reply.
	return model.Reply{Status: model.Completed, Text: "{}"}, nil
}

func serve[Input, Reply any](request model.Request, agent func(Input) (Reply, error)) (model.Reply, error) {
	var input Input
	if err := json.Unmarshal([]byte(request.Input), &input); err != nil {
		return model.Reply{}, &model.Error{Kind: model.Invalid, Message: err.Error()}
	}
	reply, err := agent(input)
	if err != nil {
		return model.Reply{Status: model.Refused, Problem: err.Error()}, nil
	}
	encoded, err := json.Marshal(reply)
	return model.Reply{Status: model.Completed, Text: string(encoded)}, err
}

// reading serves an agent that needs the documents.
func reading[Input, Reply any](b backend, request model.Request, agent func(model.Documents, Input) (Reply, error)) (model.Reply, error) {
	err := errors.New("there are no documents to read")
	var documents model.Documents
	if b.documents != nil {
		documents, err = b.documents()
	}
	if err != nil {
		return model.Reply{}, &model.Error{Kind: model.Invalid, Message: err.Error()}
	}
	return serve(request, func(input Input) (Reply, error) { return agent(documents, input) })
}

func plan(documents model.Documents, input contracts.PlannerInput) (contracts.ResearchPlan, error) {
	return documents.Plan(input.Topic, input.SectionCount)
}

func research(documents model.Documents, input contracts.ResearcherInput) (contracts.SectionBrief, error) {
	plan := contracts.ResearchPlan{Sections: []contracts.PlannedSection{input.Section}}
	for _, other := range input.OtherSections {
		plan.Sections = append(plan.Sections, contracts.PlannedSection{ID: other.ID, Title: other.Title, Focus: other.Focus, GuidingQuestions: other.GuidingQuestions})
	}
	slices.SortFunc(plan.Sections, func(a, b contracts.PlannedSection) int { return strings.Compare(a.ID, b.ID) })
	return documents.Brief(input.Topic, plan, input.Section.ID), nil
}

func verify(input contracts.ReviewInput) (contracts.VerificationReport, error) {
	report := contracts.VerificationReport{Resolution: contracts.Accepted}
	for _, finding := range input.Findings {
		verdict := contracts.FindingVerdict{FindingID: finding.ID, Verdict: contracts.Supported, PassageIDs: holding(finding.Claim, finding.PassageIDs, input.Sources)}
		if verdict.PassageIDs == nil {
			verdict.Verdict, verdict.Reason = contracts.Unsupported, "the claim is not in its source word for word"
		}
		report.Verdicts = append(report.Verdicts, verdict)
	}
	return report, nil
}

// holding returns the passages, among the named, that hold every line of a claim, or nil.
func holding(claim string, named []string, sources []contracts.ShownSource) (ids []string) {
	var passages []contracts.ShownPassage
	for _, source := range sources {
		for _, passage := range source.Passages {
			if slices.Contains(named, passage.ID) {
				passages = append(passages, contracts.ShownPassage{ID: passage.ID, Text: text.OneLine(passage.Text)})
			}
		}
	}
	find := func(words string) int {
		return slices.IndexFunc(passages, func(p contracts.ShownPassage) bool { return strings.Contains(p.Text, text.OneLine(words)) })
	}
	if i := find(claim); i >= 0 {
		return []string{passages[i].ID}
	}
	for line := range strings.Lines(claim) {
		i := find(line)
		if i < 0 {
			return nil
		}
		ids = append(ids, passages[i].ID)
	}
	return slices.Compact(ids)
}

// repair can mend only a title, which the section's own replaces.
func repair(input contracts.ReviewInput) (repair contracts.SectionRepair, _ error) {
	for _, finding := range input.Findings {
		repair.Edits = append(repair.Edits, contracts.RepairEdit{FindingID: finding.ID, Action: contracts.Narrow, Title: input.Section.Title})
	}
	return repair, nil
}

// answer gives each passage that best answers the topic a paragraph of its own.
func answer(documents model.Documents, input contracts.WriterInput) (contracts.Synthesis, error) {
	var findings []contracts.ShownFinding
	var claims []string
	for _, section := range input.Sections {
		for _, finding := range section.Findings {
			findings, claims = append(findings, finding), append(claims, finding.Claim)
		}
	}
	synthesis := contracts.Synthesis{OpenQuestions: input.OpenQuestions}
	for _, i := range documents.Answer(input.Topic, claims) {
		sentence := contracts.DraftSentence{Text: claims[i], Kind: contracts.Fact, FindingIDs: []string{findings[i].ID}}
		synthesis.Paragraphs = append(synthesis.Paragraphs, contracts.DraftParagraph{Sentences: []contracts.DraftSentence{sentence}})
	}
	return synthesis, nil
}

func check(input contracts.CheckerInput) (report contracts.TextCheck, _ error) {
	for _, sentence := range input.Sentences {
		verdict := contracts.SentenceCheck{SentenceID: sentence.ID, Verdict: contracts.Supported}
		if !slices.ContainsFunc(input.Findings, func(f contracts.ShownFinding) bool {
			return slices.Contains(sentence.Findings, f.ID) && text.OneLine(f.Claim) == text.OneLine(sentence.Text)
		}) {
			verdict.Verdict, verdict.Reason = contracts.Unsupported, "the sentence is not a finding word for word"
		}
		report.Checks = append(report.Checks, verdict)
	}
	return report, nil
}
