package activities

import (
	"context"
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/report"
)

type targetedResearch = contracts.Research[contracts.TargetedBrief]

// FollowUpInput belongs to [Activities.FollowUp].
type FollowUpInput struct {
	Run Run
	// Approved allows one paid request. It lasts for this session alone.
	Approved bool
}

// FollowUpResult names the sections that were searched for.
type FollowUpResult struct {
	Outcome
	Sections []string
}

// FollowUp makes the run's one targeted search. If that is paid for, and exactly
// the issues that are open have not been approved, it stops and names them.
func (a *Activities) FollowUp(ctx context.Context, in FollowUpInput) (out FollowUpResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		records, err := report.RecordsBefore(s.run, contracts.FollowUpPass)
		records = slices.DeleteFunc(records, func(r report.Record) bool { return !r.NeedsFollowUp() })
		for _, record := range records {
			out.Sections = append(out.Sections, record.ID)
		}
		if err != nil || len(records) == 0 {
			return err
		}
		return s.followUp(ctx, records, in.Approved)
	})
	return out, err
}

func (s *stage) followUp(ctx context.Context, records []report.Record, approved bool) error {
	agent, gather := s.channel(s.run.Request.Channels()[0], contracts.Targeted)
	_, err := ask(ctx, s, paid.Call[contracts.TargetedBrief, targetedResearch]{
		Key: contracts.StageTargeted.Key(), Agent: agent,
		// Collecting a call that was already paid for needs no approval, so the gate is here.
		Prepare: func(ctx context.Context) (paid.Input, error) {
			if issues := issuesOf(records); s.traits().Metered && (!approved || !s.covers(issues)) {
				return paid.Input{}, issues
			}
			return s.targetedInput(ctx, agent, gather, records)
		},
		Accept: func(brief contracts.TargetedBrief, attempt journal.Attempt) (targetedResearch, error) {
			var findings []contracts.DraftFinding
			for _, finding := range brief.Findings {
				if !slices.ContainsFunc(records, func(r report.Record) bool { return r.ID == finding.SectionID }) {
					return targetedResearch{}, fmt.Errorf("a finding names section %q, which is not in the input", finding.SectionID)
				}
				findings = append(findings, finding.DraftFinding)
			}
			trail, err := s.checkResearch(findings, attempt)
			return targetedResearch{Brief: brief, Trail: trail}, err
		},
	})
	return err
}

func issuesOf(records []report.Record) contracts.Stops {
	var issues contracts.Stops
	for _, record := range records {
		lack := "needs more research"
		if record.Empty() {
			lack = "has no finding, and needs more research"
		}
		issues = append(issues, contracts.Stop{
			Reason: contracts.StopApproval, Section: record.ID, Issues: record.Issues(),
			Message: fmt.Sprintf("%q %s, which is paid for only if you approve it", record.Title, lack),
		})
	}
	return issues
}

// covers reports whether an approval lets this command send the call: the user has
// seen every issue, and the one request that an approval buys has not been made.
func (s *stage) covers(issues contracts.Stops) bool {
	spent := slices.ContainsFunc(s.run.AttemptsOf(contracts.StageTargeted.Key()), func(a journal.Attempt) bool {
		return a.Counts() && a.Session == s.run.Session
	})
	return !spent && slices.EqualFunc(issues, s.run.Issues, func(now, saved contracts.Stop) bool { return now.Section == saved.Section })
}

func (s *stage) targetedInput(ctx context.Context, agent contracts.Agent, gather channel, records []report.Record) (paid.Input, error) {
	request := s.run.Request
	input := contracts.TargetedInput{Subject: s.searchingSubject(), Scope: request.Scope}
	for _, record := range records {
		section := contracts.TargetedSection{PlannedSection: record.PlannedSection}
		// The verifier has read the user's documents, so its words must not reach a search.
		if !record.Empty() && (!request.Public() || !request.HasDocuments()) {
			section.Issues = record.Issues()
		}
		input.Sections = append(input.Sections, section)
	}
	var shown journal.Shown
	if gather == nil {
		return paid.NewInput(input, shown)
	}
	tokens := min(mostRound, spare(s, agent, input)*3/4) / len(records)
	for _, section := range input.Sections {
		queries := slices.Concat(section.Issues, queriesFor(section.PlannedSection))
		if err := s.retrieve(ctx, gather, inquiry{key: contracts.StageTargeted.In(section.ID), queries: queries[:min(len(queries), mostQueries)], tokens: tokens, isOnly: true}, &input.Retrieved, &shown); err != nil {
			return paid.Input{}, err
		}
	}
	if len(input.Excerpts) == 0 {
		return instead(targetedResearch{Trail: contracts.Trail{Queries: shown.Queries}})
	}
	input.Subject = s.searchingSubject(shown)
	return paid.NewInput(input, shown)
}
