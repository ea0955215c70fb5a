package activities

import (
	"context"

	"compendium/contracts"
	"compendium/internal/evidence/grounding"
	"compendium/internal/evidence/plant"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/report"
)

// VerifyInput names a verification. Round 2 follows a repair, and drops what still fails.
type VerifyInput struct {
	Run         Run
	Section     string
	Pass, Round int
}

// VerifyResult says what the section needs next.
type VerifyResult struct {
	Outcome
	Repair, FollowUp bool
}

// Verify judges a section's new or repaired findings against their passages.
func (a *Activities) Verify(ctx context.Context, in VerifyInput) (out VerifyResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		dossier, err := s.verify(ctx, contracts.StageVerify.In(in.Section).At(in.Pass, in.Round))
		record := report.Record{Dossier: dossier}
		// A repair that was paid for is always collected. A new one is bought only if no later pass has begun.
		latest, _ := s.run.Latest(in.Section, contracts.StageGround)
		repair := contracts.StageRepair.In(in.Section).At(in.Pass, 1)
		out.Repair = in.Round == 1 && (s.run.Done(repair) || s.run.Used(repair) > 0 || record.NeedsRepair() && latest.Pass == in.Pass)
		out.FollowUp = record.NeedsFollowUp()
		return err
	})
	return out, err
}

func (s *stage) verify(ctx context.Context, key contracts.Key) (contracts.Dossier, error) {
	if s.run.Done(key) {
		return journal.Output[contracts.Dossier](s.run, key)
	}
	from := contracts.StageGround
	if key.Round > 1 {
		from = contracts.StageRepair
	}
	dossier, err := journal.Output[contracts.Dossier](s.run, from.In(key.Section).At(key.Pass, 1))
	if err != nil {
		return dossier, err
	}
	return ask(ctx, s, paid.Call[contracts.VerificationReport, contracts.Dossier]{
		Key: key, Agent: contracts.Verifier,
		Prepare: func(context.Context) (paid.Input, error) {
			if len(dossier.Pending()) == 0 {
				return instead(s.conclude(key, dossier))
			}
			input, words, err := s.reviewInput(contracts.Verifier, key.Section, dossier)
			if err != nil {
				return paid.Input{}, err
			}
			var planted plant.Item
			input.Findings, planted = grounding.WithPlanted(dossier, input, s.seed(key))
			return paid.NewInput(input, journal.Shown{Planted: planted.ID, Moved: planted.Moved, Falsehood: planted.Falsehood, Words: words})
		},
		Accept: func(verdicts contracts.VerificationReport, attempt journal.Attempt) (contracts.Dossier, error) {
			reviewed, err := grounding.Review(dossier, verdicts, plantedIn(attempt), s.run.Request.Topic)
			reviewed.Words = max(reviewed.Words, attempt.Words)
			// Mending some findings does not supply what the whole section was found to lack.
			if key.Round > 1 && dossier.Resolution == contracts.NeedsResearch && reviewed.Resolution != contracts.Fatal {
				reviewed.Report, reviewed.Resolution = dossier.Report, dossier.Resolution
			}
			if err == nil && reviewed.Fooled {
				err = plant.ErrFooled
			}
			return s.conclude(key, reviewed), err
		},
	})
}

func plantedIn(attempt journal.Attempt) plant.Item {
	return plant.Item{ID: attempt.Planted, Moved: attempt.Moved, Falsehood: attempt.Falsehood}
}

// conclude drops what has had its repair and still fails, and decides what a section with nothing needs.
func (s *stage) conclude(key contracts.Key, dossier contracts.Dossier) contracts.Dossier {
	if key.Round > 1 {
		dossier = grounding.DropFailed(dossier)
	}
	if dossier.Empty() && dossier.Resolution != contracts.Fatal {
		// The user's documents have been searched in full, but the web may have more.
		searchedOut := dossier.Count() == 0 && !s.run.Request.Public()
		if dossier.Resolution = contracts.NeedsResearch; searchedOut {
			dossier.Resolution = contracts.Accepted
		}
	}
	return dossier
}

// reviewInput shows the findings that have not passed, with as many passages each as the agent has room for.
func (s *stage) reviewInput(agent contracts.Agent, id string, dossier contracts.Dossier) (input contracts.ReviewInput, words int, err error) {
	agenda, err := journal.Output[contracts.ResearchAgenda](s.run, contracts.StageAgenda.Key())
	if err != nil {
		return input, 0, err
	}
	input = contracts.ReviewInput{Subject: s.subject(), VerificationFocus: agenda.VerificationFocus, Verified: len(dossier.Findings) - len(dossier.Pending())}
	if input.Section, err = s.section(id); err != nil {
		return input, 0, err
	}
	for most := len(dossier.Passages); ; most /= 2 {
		if input.Findings, input.Sources, words = grounding.Show(dossier, most); most <= 1 || spare(s, agent, input) >= 0 {
			return input, words, nil
		}
	}
}
