package activities

import (
	"context"
	"slices"

	"compendium/contracts"
	"compendium/internal/evidence/checker"
	"compendium/internal/evidence/grounding"
	"compendium/internal/journal"
)

// CheckAnswerInput names a pass of [Activities.Answer].
type CheckAnswerInput struct {
	Run  Run
	Pass int
}

// CheckAnswer sets each sentence of the answer beside its quotes, and judges those that have not passed already.
func (a *Activities) CheckAnswer(ctx context.Context, in CheckAnswerInput) (out CheckResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		key := contracts.StageGround.In(contracts.AskSection).At(in.Pass, 1)
		if err := derive(s, key, func() (contracts.Dossier, error) { return s.groundAnswer(ctx, key) }); err != nil {
			return err
		}
		checked, err := s.checkAnswer(ctx, key)
		out.Failed = checked.HasFailures()
		return err
	})
	return out, err
}

// groundAnswer joins what the channels answered in a pass, the user's own documents first.
func (s *stage) groundAnswer(ctx context.Context, key contracts.Key) (dossier contracts.Dossier, _ error) {
	for _, channel := range slices.Backward(s.run.Request.Channels()) {
		round, err := s.lastRound(channel.In(key.Section).At(key.Pass+1, 1))
		if err == nil {
			dossier, err = s.groundRound(ctx, channel.In(key.Section), dossier, round)
		}
		if err != nil {
			return dossier, err
		}
	}
	if key.Pass == 1 {
		return dossier, nil
	}
	earlier, err := journal.Output[contracts.Dossier](s.run, contracts.StageVerify.In(key.Section).At(key.Pass-1, 1))
	return grounding.KeepVerdicts(dossier, earlier, s.rules()), err
}

func (s *stage) groundRound(ctx context.Context, key contracts.Key, dossier contracts.Dossier, round answerRound) (contracts.Dossier, error) {
	brief := grounding.Brief{SectionBrief: round.Brief, Topic: s.run.Request.Topic, Private: key.Stage == contracts.StageRead}
	// An address that an answerer took from the user's documents must not be looked up.
	round.Trail.Unlisted = round.Trail.Unlisted && key.Stage == contracts.StageResearch
	var err error
	brief.Readings, err = s.readCited(ctx, key, append(grounding.AsFindings(round.Sentences), brief.Findings...), round.Trail)
	return grounding.GroundAnswer(dossier, key.Section, brief, round.Sentences), err
}

// refuseEarly grounds a reply about the user's documents ahead of its stage, and is the [stage.refusal] of what code will reject.
func (s *stage) refuseEarly(ctx context.Context, attempt journal.Attempt, round answerRound) error {
	if attempt.Invocation.Stage != contracts.StageRead {
		return nil
	}
	return s.refusal(attempt, func() (objections []checker.Objection) {
		past, unread := s.roundsBefore(attempt.Invocation)
		round.Trail.Looked = append(past.trail.Looked, round.Trail.Looked...)
		dossier, err := s.groundRound(ctx, attempt.Invocation, contracts.Dossier{}, round)
		if err != nil || unread != nil {
			return nil // grounding stops the run, and says why
		}
		for _, dropped := range dossier.Dropped {
			objections = append(objections, checker.Objection{Text: dropped.Claim, Problem: dropped.Problem})
		}
		return append(objections, grounding.Objections(dossier, s.rules())...)
	})
}

func (s *stage) checkAnswer(ctx context.Context, grounded contracts.Key) (contracts.Dossier, error) {
	key := contracts.StageVerify.In(grounded.Section).At(grounded.Pass, 1)
	dossier, err := journal.Output[contracts.Dossier](s.run, grounded)
	if err != nil {
		return dossier, err
	}
	pending, passed := grounding.Statements(dossier)
	h := hearing[contracts.CheckerInput, contracts.TextCheck, contracts.Dossier]{
		key: key, part: contracts.StageVerifyPart, agent: contracts.Checker, statements: pending, spares: passed, sources: dossier.Sources,
		input: func(call checker.Call, _ checker.Result, _ bool) contracts.CheckerInput {
			return call.CheckerInput(s.subject(), nil)
		},
		read: readTextCheck,
		conclude: func(result checker.Result, _ contracts.TextCheck, _ journal.Shown) (contracts.Dossier, error) {
			reviewed, err := grounding.Review(dossier, contracts.Accepted, result, true, s.rules())
			if reviewed.Words = checker.MostWords(slices.Concat(pending, passed)); key.Pass == contracts.AskPasses {
				reviewed = grounding.DropFailed(reviewed)
			}
			return reviewed, err
		},
	}
	if s.run.Request.Bundle == nil || len(pending) == 0 || s.run.Done(key) || s.isUnderWay(key) ||
		spare(s, h.agent, h.input(s.newCall(key, pending, passed), checker.Result{}, true)) >= 0 {
		return judge(ctx, s, h)
	}
	var unheard checker.Result
	for _, statement := range pending {
		unheard.Verdicts = append(unheard.Verdicts, checker.Verdict{ID: statement.ID, Verdict: contracts.Unsupported, Reason: "too few of --max-tokens were left to check it"})
	}
	if dossier, err = h.conclude(unheard, contracts.TextCheck{}, journal.Shown{}); err == nil {
		err = journal.Accept(s.journal, key, dossier)
	}
	return dossier, err
}
