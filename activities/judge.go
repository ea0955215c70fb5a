package activities

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"compendium/contracts"
	"compendium/internal/evidence/checker"
	"compendium/internal/journal"
	"compendium/internal/model"
	"compendium/internal/paid"
	"compendium/internal/report"
)

// hearing is statements that go before a judge, whose Input and Reply they are, and what its verdicts make of them.
type hearing[Input, Reply, Output any] struct {
	// key holds the output. Statements that do not fit in one call go first, in calls of the stage part.
	key   contracts.Key
	part  contracts.Stage
	agent contracts.Agent
	// spares are statements that need no judging here, and moreSpares fetches others. Sources are where all the evidence is from.
	statements, spares []checker.Statement
	moreSpares         func() []checker.Statement
	sources            []contracts.Source
	// most, if set, is how many statements one call may have.
	most int
	// input shows a call, after what has been heard so far. If room is short, it leaves out what it can.
	input func(call checker.Call, heard checker.Result, isShort bool) Input
	read  func(Reply) (checker.Reply, error)
	// conclude is given the last call's reply, and what it was shown. With nothing to judge, those are empty.
	conclude func(checker.Result, Reply, journal.Shown) (Output, error)
	// images are the pictures of the evidence that can be shown.
	images map[contracts.Picture]model.Image
}

// judge has every statement judged by its own quotes, in as many calls as that takes. It makes at most one attempt.
func judge[Input, Reply, Output any](ctx context.Context, s *stage, h hearing[Input, Reply, Output]) (output Output, err error) {
	var heard checker.Result
	// A section has two hearings in each pass, and each numbers its own parts.
	part := h.part.In(h.key.Section).At(2*(h.key.Pass-1)+h.key.Round, 1)
	for ; s.run.Done(part); part.Round++ {
		result, err := journal.Output[checker.Result](s.run, part)
		if err != nil {
			return output, err
		}
		heard = heard.Then(result)
	}
	h.images = map[contracts.Picture]model.Image{}
	h.statements = slices.DeleteFunc(slices.Clone(h.statements), func(statement checker.Statement) bool {
		_, isHeard := heard.On(statement.ID)
		if !isHeard && !s.run.Done(h.key) && !h.canShow(s, statement) {
			isHeard, heard.Verdicts = true, append(heard.Verdicts, checker.Verdict{ID: statement.ID, Verdict: contracts.NotChecked, Reason: "its picture could not be shown to the judge"})
		}
		return isHeard
	})
	hear := func(reply Reply, attempt journal.Attempt) (checker.Result, error) {
		read, err := h.read(reply)
		if err != nil {
			return checker.Result{}, err
		}
		return attempt.Hear(h.statements, read)
	}
	if !s.isUnderWay(h.key) && len(h.statements) > 0 {
		h.spares = append(slices.Clip(h.spares), s.proseNear(h.statements, h.sources))
		if h.moreSpares != nil {
			h.spares = append(h.spares, h.moreSpares()...)
		}
		if len(h.images) > 0 {
			h.agent = h.agent.WithPictures()
		}
		// A picture that only the planted item rested on would be paid for to no purpose.
		h.spares = slices.DeleteFunc(h.spares, func(spare checker.Statement) bool {
			return slices.ContainsFunc(spare.Evidence, func(p checker.Passage) bool { return p.IsPicture() && h.images[p.Picture] == nil })
		})
	}
	whole := sync.OnceValue(func() checker.Call { return s.newCall(h.key, h.statements, h.spares) })
	overflows := func() bool {
		return len(h.statements) > cmp.Or(h.most, mostJudged) || len(h.statements) > 1 && !h.fits(s, h.input(whole(), heard, true), whole())
	}
	if !s.isUnderWay(h.key) && (len(s.run.AttemptsOf(part)) > 0 || overflows()) {
		_, err := ask(ctx, s, paid.Call[Reply, checker.Result]{
			Key: part, Agent: h.agent,
			Prepare: func(context.Context) (paid.Input, error) {
				half := h.statements[:min((len(h.statements)+1)/2, cmp.Or(h.most, mostJudged))]
				return h.prepare(s, part, heard, half, s.newCall(part, half, h.spares))
			},
			Accept: func(reply Reply, attempt journal.Attempt) (checker.Result, error) {
				result, err := hear(reply, attempt)
				return result, orFooled(err, result)
			},
		})
		if err == nil {
			err = errAgain
		}
		return output, err
	}
	return ask(ctx, s, paid.Call[Reply, Output]{
		Key: h.key, Agent: h.agent,
		Prepare: func(context.Context) (paid.Input, error) {
			if len(h.statements) > 0 {
				return h.prepare(s, h.key, heard, h.statements, whole())
			}
			output, err := h.conclude(heard.Then(checker.Result{}), *new(Reply), journal.Shown{})
			if err != nil {
				return paid.Input{}, err
			}
			return instead(output)
		},
		Accept: func(reply Reply, attempt journal.Attempt) (output Output, err error) {
			result, err := hear(reply, attempt)
			if err == nil {
				output, err = h.conclude(heard.Then(result), reply, attempt.Shown)
			}
			return output, orFooled(err, result)
		},
	})
}

func orFooled(err error, result checker.Result) error {
	if err == nil && result.Fooled {
		return checker.ErrFooled
	}
	return err
}

// newCall lays out the next counted attempt at an invocation.
func (s *stage) newCall(key contracts.Key, statements, spares []checker.Statement) checker.Call {
	return checker.NewCall(statements, spares, s.run.Request.Topic+key.String(), s.run.Used(key))
}

// mostJudged is how many verdicts fit in a judge's reply.
const mostJudged = 150

// prepare shows the call of some statements, or of as many of the first as fit. One that does not fit alone is judged by its first quotes.
func (h hearing[Input, Reply, Output]) prepare(s *stage, key contracts.Key, heard checker.Result, statements []checker.Statement, call checker.Call) (paid.Input, error) {
	for isShort := false; ; isShort = true {
		input, first := h.input(call, heard, isShort), statements[0]
		switch fits := h.fits(s, input, call); {
		case !fits && !isShort:
			continue
		case !fits && len(statements) > 1:
			statements = statements[:len(statements)*3/4]
		case !fits && len(first.Evidence) > 1:
			first.Evidence = first.Evidence[:len(first.Evidence)*3/4]
			statements = []checker.Statement{first}
		default:
			encoded, err := paid.NewInput(input, journal.Shown{Roll: call.Roll, Words: checker.MostWords(statements)})
			for _, picture := range call.Pictures {
				encoded.Images = append(encoded.Images, h.images[picture])
			}
			return encoded, err
		}
		call = s.newCall(key, statements, h.spares)
	}
}

// canShow cuts out a statement's pictures, and reports whether the judge can see them all.
func (h hearing[Input, Reply, Output]) canShow(s *stage, statement checker.Statement) bool {
	for _, p := range statement.Evidence {
		if p.IsPicture() && h.images[p.Picture] == nil {
			image, err := s.image(p.Picture)
			if err != nil || !s.run.Sees() {
				return false
			}
			h.images[p.Picture] = image
		}
	}
	return true
}

func (h hearing[Input, Reply, Output]) fits(s *stage, input Input, call checker.Call) bool {
	tokens, bytes := spare(s, h.agent, input), mostImageBytes
	for _, picture := range call.Pictures {
		tokens, bytes = tokens-h.images[picture].Tokens(), bytes-len(h.images[picture])
	}
	return tokens >= 0 && bytes >= 0 && len(call.Pictures) <= mostImages
}

// proseNear returns other sentences of a source on the same subject, for the planted
// item to be made from, if the quotes have few beside them. Rows of a table have none.
func (s *stage) proseNear(statements []checker.Statement, sources []contracts.Source) (near checker.Statement) {
	const enoughBeside, words = 8, 300
	var subject strings.Builder
	beside := 0
	for _, statement := range statements {
		subject.WriteString(statement.Text + " ")
		if slices.ContainsFunc(statement.Evidence, func(p checker.Passage) bool { return p.Before+p.After != "" }) {
			beside += 2
		}
	}
	i := slices.IndexFunc(sources, func(source contracts.Source) bool {
		return slices.ContainsFunc(statements[0].Evidence, func(p checker.Passage) bool { return p.Source.URL == source.URL })
	})
	if beside >= enoughBeside || i < 0 {
		return near
	}
	if reading, ok := s.reread(sources[i]); ok {
		for _, p := range reading.Evidence.Passages(strings.Join(strings.FieldsFunc(subject.String(), unicode.IsDigit), " "), "", words) {
			near.Evidence = append(near.Evidence, checker.Passage{Source: sources[i].Shown(), Heading: p.Heading, Text: p.Text, Page: p.Page, Start: p.Start, Setting: p.Setting})
		}
	}
	return near
}

// rules are what code checks in this run.
func (s *stage) rules() checker.Rules {
	return checker.Rules{Question: s.run.Request.Topic, Coverage: report.Coverage(s.run)}
}

// refusal turns code's objections into a refusal of the reply, if sending it again costs nothing. Otherwise, and
// if the same reply comes back, the statements fail in the usual way, and are mended together with those that a judge fails.
func (s *stage) refusal(attempt journal.Attempt, objections func() []checker.Objection) error {
	if !attempt.Unmetered {
		return nil
	}
	found := objections()
	if len(found) == 0 {
		return nil
	}
	var message strings.Builder
	message.WriteString("code would not publish these, so mend them or leave them out:")
	for _, objection := range found {
		fmt.Fprintf(&message, "\n  %.100q: %s", objection.Text, objection.Problem)
	}
	message.WriteString("\nthe rest is sound so far")
	if slices.ContainsFunc(s.run.AttemptsOf(attempt.Invocation), func(a journal.Attempt) bool { return a.Problem == message.String() }) {
		return nil
	}
	return errors.New(message.String())
}

func readTextCheck(reply contracts.TextCheck) (checker.Reply, error) {
	return checker.FromChecker(reply), nil
}
