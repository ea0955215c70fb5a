package activities

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/report"
)

type targetedResearch = contracts.Research[contracts.TargetedBrief]

// FollowUp makes the run's one targeted search. Without approval of exactly the
// issues that are open, it stops and names them.
func (a *Activities) FollowUp(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, (*stage).followUp)
}

func (s *stage) followUp(ctx context.Context) (Outcome, error) {
	records, err := report.Records(s.run)
	if err != nil {
		return Outcome{}, err
	}
	records = slices.DeleteFunc(records, func(r report.Record) bool { return r.Final || r.Resolution != contracts.NeedsResearch })
	key, agent := contracts.StageTargeted.Key(), contracts.Targeted.WithSearch(s.hostedSearch())
	outcome, err := ask(ctx, s, paid.Call[contracts.TargetedBrief, targetedResearch]{
		Key: key, Agent: agent,
		// Collecting a call that was already paid for needs no approval, so the gate is here.
		Prepare: func(ctx context.Context) (paid.Input, error) {
			if issues := issuesOf(records); !s.approved(issues) {
				return paid.Input{}, issues
			}
			return s.targetedInput(ctx, agent, records)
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
	if errors.Is(err, errNothingToRead) {
		return Outcome{}, journal.Accept(s.journal, key, targetedResearch{})
	}
	return outcome, err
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

// approved reports whether this command may send the call: the user has seen
// every issue, and the one request that an approval buys has not been made.
func (s *stage) approved(issues contracts.Stops) bool {
	spent := slices.ContainsFunc(s.run.AttemptsOf(contracts.StageTargeted.Key()), func(a journal.Attempt) bool {
		return a.Counts() && a.Session == s.run.Session
	})
	return s.Approved && !spent && slices.EqualFunc(issues, s.run.Issues, func(now, saved contracts.Stop) bool { return now.Section == saved.Section })
}

func (s *stage) targetedInput(ctx context.Context, agent contracts.Agent, records []report.Record) (paid.Input, error) {
	request := s.run.Request
	input := contracts.TargetedInput{Subject: s.subject(), Scope: request.Scope}
	var queries []string
	for _, record := range records {
		section := contracts.TargetedSection{PlannedSection: record.PlannedSection}
		// The verifier has read the user's documents, so its words must not reach a search.
		if !record.Empty() && (!request.Web() || request.SourcesHash == "") {
			section.Issues = record.Issues()
		}
		input.Sections = append(input.Sections, section)
		queries = append(queries, queriesFor(section.PlannedSection, section.Issues)...)
	}
	if !agent.Search {
		retrieve := s.localExcerpts
		if request.Web() {
			retrieve = s.webExcerpts
		}
		var err error
		if input.Excerpts, err = retrieve(ctx, queries, spare(s, agent, input)); err != nil {
			return paid.Input{}, err
		}
	}
	return paid.NewInput(input, urlsOf(input.Excerpts)...)
}

// Reground adds what the targeted search found to a section.
func (a *Activities) Reground(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, (*stage).reground)
}

func (s *stage) reground(ctx context.Context) (Outcome, error) {
	dossier, err := journal.Output[contracts.Dossier](s.run, contracts.StageVerify.In(s.Section))
	if err != nil {
		return Outcome{}, err
	}
	targeted, err := journal.Output[targetedResearch](s.run, contracts.StageTargeted.Key())
	if err != nil {
		return Outcome{}, err
	}
	draft := sectionResearch{Trail: targeted.Trail, Brief: contracts.SectionBrief{OpenQuestions: targeted.Brief.OpenQuestions}}
	for _, finding := range targeted.Brief.Findings {
		if finding.SectionID == s.Section {
			draft.Brief.Findings = append(draft.Brief.Findings, finding.DraftFinding)
		}
	}
	return s.ground(ctx, contracts.StageReground, dossier, draft)
}
