package activities

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"compendium/contracts"
	"compendium/internal/base/language"
	"compendium/internal/base/text"
	"compendium/internal/journal"
	"compendium/internal/model"
	"compendium/internal/model/backends"
	"compendium/internal/paid"
	"compendium/internal/report"
	"compendium/internal/run/supply"
)

// stage is one activity at work on one run.
type stage struct {
	*workspace
	worker supply.Worker
	// run is the journal as it stood when the activity began, or when it last saved an output.
	run journal.Run
}

// needless is returned by a call's Prepare when code can give the output, and no model need be paid.
type needless[Output any] struct{ output Output }

func (needless[Output]) Error() string { return "the call is not needed" }

func instead[Output any](output Output) (paid.Input, error) {
	return paid.Input{}, needless[Output]{output}
}

// ask makes at most one attempt at a model call, and returns its output once there is one.
func ask[Reply, Output any](ctx context.Context, s *stage, call paid.Call[Reply, Output]) (output Output, err error) {
	prepare := call.Prepare
	call.Prepare = func(ctx context.Context) (paid.Input, error) {
		input, err := prepare(ctx)
		return input, cmp.Or(s.sourcesMoved(), err)
	}
	if !s.run.Done(call.Key) {
		accepted, err := paid.Attempt(ctx, s.caller(), call)
		if given, ok := errors.AsType[needless[Output]](err); ok {
			accepted, err = true, journal.Accept(s.journal, call.Key, given.output)
		}
		if err == nil && !accepted {
			err = errAgain
		}
		if err != nil {
			return output, err
		}
		if s.run, err = s.journal.Snapshot(); err != nil {
			return output, err
		}
	}
	return journal.Output[Output](s.run, call.Key)
}

// derive saves an output that code makes, unless it is already saved.
func derive[Output any](s *stage, key contracts.Key, produce func() (Output, error)) error {
	if s.run.Done(key) {
		return nil
	}
	output, err := produce()
	if err = cmp.Or(s.sourcesMoved(), err); err == nil {
		err = journal.Accept(s.journal, key, output)
	}
	if err == nil {
		s.run, err = s.journal.Snapshot()
	}
	return err
}

func (s *stage) caller() *paid.Caller {
	return &paid.Caller{Journal: s.journal, Session: s.run.Session, Env: s.worker.Env, Shutdown: s.worker.Shutdown}
}

func (s *stage) traits() model.Traits { return backends.TraitsOf(s.run.Profile) }

// hostedSearch reports whether the web is searched by the model itself.
func (s *stage) hostedSearch() bool {
	return s.run.Request.Web() && s.run.Profile.Search.Backend == contracts.HostedSearch
}

// isUnderWay reports whether a call has been sent, and its reply not yet taken.
func (s *stage) isUnderWay(key contracts.Key) bool {
	return slices.ContainsFunc(s.run.AttemptsOf(key), journal.Attempt.Live)
}

// today is the run's first day, so that a recovery sets the same tasks.
func (s *stage) today() string { return s.run.CreatedAt.Format(time.DateOnly) }

// subject opens a task. A researcher's own excerpts, which are about to be sent, count towards its coverage.
func (s *stage) subject(sending ...journal.Shown) contracts.Subject {
	const mostKinds = 3
	request := s.run.Request
	subject := contracts.Subject{
		Topic: request.Topic, Today: s.today(), Language: request.Language,
		Coverage: report.Coverage(s.run, sending...), NotRead: request.SkippedKinds[:min(len(request.SkippedKinds), request.UnreadKinds, mostKinds)],
	}
	if request.Follow != nil {
		subject.Follows = &contracts.Earlier{Question: request.Follow.Question}
	}
	return subject
}

// searchingSubject opens a task whose words can reach a search. In a run that sends any, it tells nothing of the user's documents.
func (s *stage) searchingSubject(sending ...journal.Shown) contracts.Subject {
	subject := s.subject(sending...)
	if s.run.Request.Public() {
		subject.Coverage, subject.NotRead = contracts.Examined{}, nil
		if subject.Follows != nil && s.run.Request.Follow.Private {
			subject.Follows = nil
		}
	}
	return subject
}

// informed adds what the earlier report said to a subject that names its question. No judge is told, since it is not evidence.
func (s *stage) informed(subject contracts.Subject) contracts.Subject {
	if earlier := s.run.Request.Follow; subject.Follows != nil {
		subject.Follows = &contracts.Earlier{Question: earlier.Question, Answer: earlier.Answer, Findings: earlier.Findings}
	}
	return subject
}

// inLanguage rejects prose that is not in the report's language.
func (s *stage) inLanguage(prose ...string) error {
	return language.Check(s.run.Request.Language, prose...)
}

// section returns one of the run's sections.
func (s *stage) section(id string) (contracts.PlannedSection, error) {
	sections, err := report.Sections(s.run)
	if i := slices.IndexFunc(sections, func(section contracts.PlannedSection) bool { return section.ID == id }); i >= 0 {
		return sections[i], nil
	}
	return contracts.PlannedSection{}, errors.Join(err, fmt.Errorf("the run has no section %s", id))
}

// correctionTokens is room for telling a retry what was wrong, and for a planted item.
const correctionTokens = 400

// spare is how many more tokens would fit in the agent's context beside input.
func spare[Input any](s *stage, agent contracts.Agent, input Input) int {
	encoded, _ := paid.NewInput(input, journal.Shown{}) // our own structs always encode
	request := model.Request{Agent: agent, Input: encoded.JSON}
	return min(s.run.Profile.InputTokens(agent), s.unspentTokens(agent)) - text.EstimateTokens(request.Text()) - correctionTokens
}
