package activities

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/collection/extractive"
	"compendium/internal/collection/retrieval"
	"compendium/internal/evidence/grounding"
	"compendium/internal/find/literature"
	"compendium/internal/journal"
)

// OutlineInput belongs to [Activities.Outline].
type OutlineInput struct{ Run Run }

// OutlineResult belongs to [Activities.Outline].
type OutlineResult struct{ Outcome }

// Outline divides the topic into sections without a model.
func (a *Activities) Outline(ctx context.Context, in OutlineInput) (out OutlineResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error { return s.outline(ctx) })
	return out, err
}

func (s *stage) outline(ctx context.Context) error {
	request := s.run.Request
	return derive(s, contracts.StagePlan.Key(), func() (plan contracts.ResearchPlan, err error) {
		if request.Plan != nil {
			return *request.Plan, nil
		}
		// A plan can become queries to the literature, so beside that it owes nothing to local text.
		shelves, err := s.shelves(ctx)
		if err != nil {
			return plan, err
		}
		plan = shelves[len(shelves)-1].Plan(request.Topic, request.Sections)
		if len(plan.Sections) == 0 {
			return plan, contracts.Stopf(contracts.StopNoEvidence, "no sentence could be picked from the works that were found, so nothing is published; try other words")
		}
		return grounding.NumberPlan(plan), nil
	})
}

// A shelf is documents that can be searched by words.
type shelf interface {
	Plan(topic string, sections int) contracts.ResearchPlan
	Matches(topic string, sections []contracts.PlannedSection) [][]extractive.Match
}

// shelves returns the user's documents and then the literature, as far as the run has them.
func (s *stage) shelves(ctx context.Context) (shelves []shelf, _ error) {
	request := s.run.Request
	if request.HasDocuments() {
		documents, err := s.documents()
		if err != nil {
			return nil, err
		}
		shelves = append(shelves, documents.Index)
	}
	if !request.Scope.Scholar {
		return shelves, nil
	}
	var queries []string
	if request.Plan != nil {
		for _, section := range request.Plan.Sections {
			queries = append(queries, literature.Within(request.Topic, section.Title))
		}
	}
	// No model can search again in other words, so with nothing else to read an empty survey ends the run.
	papers, err := s.survey(ctx, queries, shelves == nil && request.Refresh == nil)
	if err != nil {
		return nil, err
	}
	// The user's own documents would have no place in a digest, whose every section is one paper.
	if shelves == nil {
		return []shelf{literature.Digest{Papers: papers.papers, Index: func() *extractive.Index { return papers.Index }}}, nil
	}
	return append(shelves, papers.Index), nil
}

// MatchInput belongs to [Activities.Match].
type MatchInput struct{ Run Run }

// MatchResult belongs to [Activities.Match].
type MatchResult struct{ Outcome }

// Match makes an outline, and gives each of its sections the passages that match it best.
func (a *Activities) Match(ctx context.Context, in MatchInput) (out MatchResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		// A run of an earlier stage graph keeps its passages once their sources have ids.
		if s.run.Done(contracts.StageLedger.Key()) {
			return nil
		}
		if err := s.outline(ctx); err != nil {
			return err
		}
		return s.match(ctx)
	})
	return out, err
}

func (s *stage) match(ctx context.Context) error {
	plan, err := journal.Output[contracts.ResearchPlan](s.run, contracts.StagePlan.Key())
	if err != nil || len(s.run.Keys(contracts.StageMatch)) == len(plan.Sections) {
		return err
	}
	shelves, err := s.shelves(ctx)
	if err != nil {
		return err
	}
	// The survey may have saved papers, which are quoted from their saved copies.
	if s.run, err = s.journal.Snapshot(); err != nil {
		return err
	}
	lists := make([][][]extractive.Match, len(plan.Sections))
	for _, shelf := range shelves {
		for i, matches := range shelf.Matches(s.run.Request.Topic, plan.Sections) {
			lists[i] = append(lists[i], matches)
		}
	}
	dossiers := make([]contracts.Dossier, len(plan.Sections))
	for i, section := range plan.Sections {
		if dossiers[i], err = s.quote(ctx, section.ID, retrieval.Interleave(lists[i])); err != nil {
			return err
		}
	}
	return s.journal.Commit(func(run journal.Run) (events []journal.Event, err error) {
		for i, section := range plan.Sections {
			accepted, failed := journal.Acceptance(run, contracts.StageMatch.In(section.ID), "", dossiers[i])
			events, err = append(events, accepted...), errors.Join(err, failed)
		}
		return events, err
	})
}

// quote cuts each match from the saved copy of its source, and makes it a finding that claims only its own text.
func (s *stage) quote(ctx context.Context, section string, matches []extractive.Match) (contracts.Dossier, error) {
	var cited contracts.DraftFinding
	for _, match := range matches {
		cited.Evidence = append(cited.Evidence, contracts.DraftEvidence{URL: match.URL})
	}
	readings, err := s.readCited(ctx, contracts.StageMatch.In(section), []contracts.DraftFinding{cited}, contracts.Trail{})
	d := contracts.Dossier{Resolution: contracts.Accepted}
	for _, match := range matches {
		reading := readings[match.URL]
		if reading.Evidence == nil {
			continue // the work is retracted, or out of scope
		}
		at, ok := reading.Evidence.Locate(match.Text)
		if !ok || slices.ContainsFunc(d.Passages, func(p contracts.Passage) bool { return p.Text == at.Text }) {
			continue
		}
		if _, listed := d.Source(reading.Source.URL); !listed {
			d.Sources = append(d.Sources, reading.Source)
		}
		id := fmt.Sprintf("%s-P%02d", section, len(d.Passages)+1)
		d.Passages = append(d.Passages, contracts.Passage{ID: id, URL: reading.Source.URL, Text: at.Text, Heading: at.Heading, Page: at.Page, Start: at.Start, Setting: at.Setting})
		d.Findings = append(d.Findings, contracts.Candidate{
			ID: fmt.Sprintf("%s-F%02d", section, len(d.Findings)+1), Title: match.Title, Claim: at.Text, Passages: []string{id}, Support: []string{id},
		})
	}
	return d, cmp.Or(s.sourcesMoved(), err)
}
