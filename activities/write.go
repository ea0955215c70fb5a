package activities

import (
	"context"
	"errors"

	"compendium/contracts"
	"compendium/internal/evidence/checker"
	"compendium/internal/evidence/writing"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/report"
)

// WriteInput names a section or the answer. Round 2 mends what failed the check.
type WriteInput struct {
	Run   Run
	Part  string
	Round int
}

// WriteResult belongs to [Activities.Write].
type WriteResult struct{ Outcome }

// Write turns verified findings into sentences and tables.
func (a *Activities) Write(ctx context.Context, in WriteInput) (out WriteResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		key := contracts.StageWrite.In(in.Part).At(1, in.Round)
		if s.run.Done(key) {
			return nil
		}
		part, err := s.part(in.Part)
		if err != nil {
			return err
		}
		return s.write(ctx, key, part)
	})
	return out, err
}

func (s *stage) part(id string) (_ writing.Part, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.body == nil {
		s.body, _, err = report.Body(s.run)
	}
	return writing.Part{ID: id, Report: s.body, Subject: s.subject(), Rules: s.rules()}, err
}

// answersFirst reports whether the sections' writers wait for the answer's draft. A run that
// spends a call on an agenda has no time for that, so there they write beside it.
func (s *stage) answersFirst() bool { return !s.hostedSearch() || s.run.Request.Refresh != nil }

func (s *stage) write(ctx context.Context, key contracts.Key, part writing.Part) error {
	earlier, _, err := report.Manuscript(s.run, key.Section)
	if err != nil {
		return err
	}
	agent := contracts.Writer
	var answer contracts.Manuscript
	if part.ID == contracts.AnswerID {
		agent = contracts.Synthesizer
	} else if key.Round == 1 && s.answersFirst() {
		answer, _ = journal.Output[contracts.Manuscript](s.run, contracts.StageWrite.In(contracts.AnswerID)) // a wiki's summary follows no answer
	}
	// A section's reply decodes as a synthesis with no disagreements and no open questions.
	_, err = ask(ctx, s, paid.Call[contracts.Synthesis, contracts.Manuscript]{
		Key: key, Agent: agent,
		Prepare: func(context.Context) (paid.Input, error) {
			for most := part.MostFindings(); ; most-- {
				if input := part.WriterInput(earlier, answer.Text, most); most <= 1 || spare(s, agent, input) >= 0 {
					return paid.NewInput(input, journal.Shown{Shortened: most < part.MostFindings()})
				}
			}
		},
		Accept: func(reply contracts.Synthesis, attempt journal.Attempt) (contracts.Manuscript, error) {
			m, err := part.Draft(reply, earlier)
			m.Shortened = attempt.Shortened
			var prose []string
			for _, paragraph := range m.Text.Paragraphs {
				if !paragraph.Is(0, contracts.Code) {
					prose = append(prose, contracts.Text{Paragraphs: []contracts.Paragraph{paragraph}}.Prose())
				}
			}
			for _, disagreement := range m.Text.Disagreements {
				prose = append(prose, disagreement.Text)
			}
			if err = errors.Join(err, s.inLanguage(prose...)); err != nil {
				return m, err
			}
			return m, s.refusal(attempt, func() []checker.Objection { return writing.Objections(m, earlier) })
		},
	})
	return err
}

// CheckInput names a round of [Activities.Write].
type CheckInput struct {
	Run   Run
	Part  string
	Round int
}

// CheckResult belongs to [Activities.Check].
type CheckResult struct {
	Outcome
	// Failed reports that some sentence did not pass.
	Failed bool
}

// Check judges each new sentence against the quotes of the findings that it names.
func (a *Activities) Check(ctx context.Context, in CheckInput) (out CheckResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		m, err := s.check(ctx, contracts.StageCheck.In(in.Part).At(1, in.Round), func() (writing.Part, error) { return s.part(in.Part) })
		out.Failed = len(m.Problems) > 0
		return err
	})
	return out, err
}

func (s *stage) check(ctx context.Context, key contracts.Key, open func() (writing.Part, error)) (contracts.Manuscript, error) {
	if s.run.Done(key) {
		return journal.Output[contracts.Manuscript](s.run, key)
	}
	m, err := journal.Output[contracts.Manuscript](s.run, contracts.StageWrite.In(key.Section).At(1, key.Round))
	if err != nil {
		return m, err
	}
	part, err := open()
	if err != nil {
		return m, err
	}
	pending, passed := part.Statements(m)
	return judge(ctx, s, hearing[contracts.CheckerInput, contracts.TextCheck, contracts.Manuscript]{
		key: key, part: contracts.StageCheckPart, agent: contracts.Checker, statements: pending, spares: passed, sources: part.Report.Sources,
		input: func(call checker.Call, _ checker.Result, isShort bool) contracts.CheckerInput {
			var others []string
			if !isShort {
				others = part.Unnamed(m)
			}
			input := call.CheckerInput(s.subject(), others)
			input.Section = part.Shown()
			return input
		},
		read: readTextCheck,
		conclude: func(result checker.Result, _ contracts.TextCheck, _ journal.Shown) (contracts.Manuscript, error) {
			return writing.Review(m, result)
		},
	})
}
