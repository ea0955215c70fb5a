package activities

import (
	"context"
	"errors"
	"slices"

	"compendium/contracts"
	"compendium/internal/grounding"
	"compendium/internal/journal"
	"compendium/ledger"
)

// fewestWords is the least evidence that a claim is judged on, however small the context.
const fewestWords = 40

var errOvertaken = errors.New("another section saved a different copy of a source")

// Ground reads a section's sources and sets each finding beside its passages.
func (a *Activities) Ground(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, func(s *stage, ctx context.Context) (Outcome, error) {
		var drafts []sectionResearch
		for _, kind := range []contracts.Stage{contracts.StageRead, contracts.StageResearch} {
			if s.run.Done(kind.In(s.Section)) {
				research, err := journal.Output[sectionResearch](s.run, kind.In(s.Section))
				if err != nil {
					return Outcome{}, err
				}
				drafts = append(drafts, research)
			}
		}
		return s.ground(ctx, contracts.StageGround, contracts.Dossier{}, drafts...)
	})
}

func (s *stage) ground(ctx context.Context, kind contracts.Stage, start contracts.Dossier, drafts ...sectionResearch) (Outcome, error) {
	key := kind.In(s.Section)
	if s.run.Done(key) {
		return Outcome{}, nil
	}
	var briefs []grounding.Brief
	for _, draft := range drafts {
		readings, err := s.readCited(ctx, draft)
		if err != nil {
			return Outcome{}, err
		}
		briefs = append(briefs, grounding.Brief{SectionBrief: draft.Brief, Topic: s.run.Request.Topic, Readings: readings, Extracts: s.offline()})
	}
	dossier, err := s.fit(start, briefs)
	if err != nil {
		return Outcome{}, err
	}
	err = s.journal.Commit(func(run journal.Run) ([]journal.Event, error) {
		// A source has one id and one text, even if it changed between two workers' fetches.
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
			return nil, errOvertaken
		}
		return journal.Acceptance(run, key, "", dossier)
	})
	if errors.Is(err, errOvertaken) {
		return Outcome{Again: true}, nil
	}
	return Outcome{}, err
}

// fit grounds the briefs with as many words a claim as the verifier has room for.
func (s *stage) fit(start contracts.Dossier, briefs []grounding.Brief) (contracts.Dossier, error) {
	for words := grounding.MaxWords; ; words = words * 2 / 3 {
		dossier := start
		for _, brief := range briefs {
			dossier = grounding.Ground(dossier, s.Section, brief, words)
		}
		if s.offline() {
			return dossier, nil
		}
		input, err := s.reviewInput(dossier)
		// The repairer is also told what was wrong, which takes a fifth of the room.
		roomy := spare(s, contracts.Verifier, input) > s.run.Profile.InputTokens(contracts.Verifier)/5
		if err != nil || roomy || words*2/3 < fewestWords {
			return dossier, err
		}
	}
}
