package activities

import (
	"context"
	"maps"
	"slices"

	"compendium/contracts"
	"compendium/internal/evidence/grounding"
	"compendium/internal/journal"
	"compendium/ledger"
)

// GroundInput names one pass over a section.
type GroundInput struct {
	Run     Run
	Section string
	Pass    int
	// GiveUp takes pages that cannot be reached for now as unreadable, so that the targeted search can replace them.
	GiveUp bool
}

// GroundResult belongs to [Activities.Ground].
type GroundResult struct{ Outcome }

// Ground reads the sources that a pass cited, and sets each new finding beside its passages.
func (a *Activities) Ground(ctx context.Context, in GroundInput) (out GroundResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error { return s.ground(ctx, in) })
	return out, err
}

func (s *stage) ground(ctx context.Context, in GroundInput) error {
	key := contracts.StageGround.In(in.Section).At(in.Pass, 1)
	if s.run.Done(key) {
		return nil
	}
	var dossier contracts.Dossier
	drafts, err := s.draftsOf(key)
	if last, verified := s.run.Latest(in.Section, contracts.StageVerify); verified && err == nil {
		dossier, err = journal.Output[contracts.Dossier](s.run, last)
	}
	if err != nil {
		return err
	}
	var unreached []string
	for _, draft := range drafts {
		if draft.Readings, err = s.readCited(ctx, key, draft.Findings, draft.trail); err != nil {
			return err
		}
		for _, url := range slices.Sorted(maps.Keys(draft.Readings)) {
			if reading := draft.Readings[url]; reading.Passing {
				unreached = append(unreached, reading.Source.URL+": "+reading.Problem)
			}
		}
		dossier = grounding.Ground(dossier, in.Section, draft.Brief)
	}
	if dossier.Empty() && len(unreached) > 0 && !in.GiveUp {
		return contracts.Stops{{Reason: contracts.StopUnreachable, Section: in.Section, Issues: unreached,
			Message: "its sources cannot be reached for now; recover fetches them again at no cost, or with --allow-paid-follow-up gives up on them"}}
	}
	return s.journal.Commit(func(run journal.Run) ([]journal.Event, error) {
		// A source has one id and one text, even if it changed between two workers' fetches.
		if len(run.Keys(contracts.StageGround)) == len(s.run.Keys(contracts.StageGround)) || !run.Request.Public() {
			return journal.Acceptance(run, key, "", dossier)
		}
		before, err := savedSources(s.run)
		if err != nil {
			return nil, err
		}
		now, err := savedSources(run)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(dossier.Sources, func(mine contracts.Source) bool {
			identity := ledger.Identity(mine.URL)
			theirs := now[identity].TextHash
			return mine.TextHash != "" && theirs != mine.TextHash && theirs != before[identity].TextHash
		}) {
			return nil, errAgain
		}
		return journal.Acceptance(run, key, "", dossier)
	})
}

// researched is one researcher's findings in a pass, and what it could have read.
type researched struct {
	grounding.Brief
	trail contracts.Trail
}

// draftsOf returns what a pass found for a section: in each channel, or by the targeted search.
func (s *stage) draftsOf(pass contracts.Key) ([]researched, error) {
	blank := researched{Brief: grounding.Brief{Topic: s.run.Request.Topic}}
	if pass.Pass == contracts.FollowUpPass {
		targeted, err := journal.Output[targetedResearch](s.run, contracts.StageTargeted.Key())
		blank.trail, blank.Searched, blank.OpenQuestions = targeted.Trail, targeted.Trail.Queries, targeted.Brief.OpenQuestions
		for _, finding := range targeted.Brief.Findings {
			if finding.SectionID == pass.Section {
				blank.Findings = append(blank.Findings, finding.DraftFinding)
			}
		}
		return []researched{blank}, err
	}
	var drafts []researched
	// The user's own documents come first.
	for _, stage := range slices.Backward(s.run.Request.Channels()) {
		d, key := blank, stage.In(pass.Section).At(pass.Pass, 1)
		for ; s.run.Done(key); key.Round++ {
			research, err := journal.Output[sectionResearch](s.run, key)
			if err != nil {
				return nil, err
			}
			d.Findings, d.KeyTerms = append(d.Findings, research.Brief.Findings...), append(d.KeyTerms, research.Brief.KeyTerms...)
			d.OpenQuestions = research.Brief.OpenQuestions // a later round may have answered the earlier ones
		}
		past, err := s.roundsBefore(key)
		if err != nil {
			return nil, err
		}
		d.trail, d.Searched, d.Private = past.trail, past.trail.Queries, stage == contracts.StageRead
		// An address that a researcher took from the user's documents must not be looked up.
		d.trail.Unlisted = d.trail.Unlisted && stage == contracts.StageResearch
		drafts = append(drafts, d)
	}
	return drafts, nil
}
