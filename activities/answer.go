package activities

import (
	"context"
	"slices"

	"compendium/contracts"
	"compendium/internal/evidence/grounding"
	"compendium/internal/journal"
	"compendium/internal/paid"
)

// How many tokens of excerpts an answerer gets: at first a glance, from which it chooses what to read.
const glanceTokens, readingTokens, leastExcerptTokens = 2_200, 5_000, 200

// answerRound is an answerer's accepted reply. Its brief has what it asks for, as a researcher's has.
type answerRound struct {
	sectionResearch
	Sentences []contracts.AnswerSentence `json:"sentences,omitempty"`
}

// PoseInput belongs to [Activities.Pose].
type PoseInput struct{ Run Run }

// PoseResult names the stages in which the answer is looked for.
type PoseResult struct {
	Outcome
	Channels []contracts.Stage
}

// Pose makes the question a plan of one section.
func (a *Activities) Pose(ctx context.Context, in PoseInput) (out PoseResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		question := s.run.Request.Topic
		out.Channels = s.run.Request.Channels()
		return derive(s, contracts.StagePlan.Key(), func() (contracts.ResearchPlan, error) {
			return contracts.ResearchPlan{Title: question, Sections: []contracts.PlannedSection{{ID: contracts.AskSection, Title: question}}}, nil
		})
	})
	return out, err
}

// Answer makes one round of an answerer's search.
func (a *Activities) Answer(ctx context.Context, in ResearchInput) (out ResearchResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		agent, gather := s.channel(in.Key.Stage, contracts.Answerer)
		round, err := ask(ctx, s, paid.Call[contracts.ShortAnswer, answerRound]{
			Key: in.Key, Agent: agent,
			Prepare: func(ctx context.Context) (paid.Input, error) { return s.answererInput(ctx, in.Key, agent, gather) },
			Accept: func(reply contracts.ShortAnswer, attempt journal.Attempt) (answerRound, error) {
				round := answerRound{Sentences: reply.Sentences}
				round.Brief = contracts.SectionBrief{OpenQuestions: reply.OpenQuestions, Searches: reply.Searches, Reads: reply.Reads, Queries: reply.Queries, Looks: reply.Looks, Columns: reply.Columns}
				var err error
				if round.Trail, err = s.checkResearch(grounding.AsFindings(reply.Sentences), attempt); err != nil || round.asksForMore() {
					return round, err
				}
				return round, s.refuseEarly(ctx, attempt, round)
			},
		})
		if out.More = gather != nil && round.asksForMore() && s.roundsLeft(in.Key) > 0; out.More {
			out.Review, err = s.orderReview(in.Key, round.Brief.Columns)
		}
		return err
	})
	return out, err
}

func (r answerRound) asksForMore() bool {
	return len(r.Brief.Searches)+len(r.Brief.Reads)+len(r.Brief.Looks)+len(r.Brief.Queries)+len(r.Brief.Columns) > 0
}

func (s *stage) roundsLeft(key contracts.Key) int {
	return 2*s.run.Request.Depth.Rounds()/key.Pass - key.Round
}

// lastRound returns an answerer's latest reply before an invocation, with the trail of all its rounds.
func (s *stage) lastRound(next contracts.Key) (last answerRound, err error) {
	if key, ok := s.run.Latest(next.Section, next.Stage); ok {
		last, err = journal.Output[answerRound](s.run, key)
	}
	if err != nil {
		return last, err
	}
	past, err := s.roundsBefore(next)
	last.Trail = past.trail
	return last, err
}

func (s *stage) answererInput(ctx context.Context, key contracts.Key, agent contracts.Agent, gather channel) (paid.Input, error) {
	last, err := s.lastRound(key)
	if err != nil {
		return paid.Input{}, err
	}
	input := contracts.AnswererInput{Subject: s.researcherSubject(key), Searched: last.Trail.Queries}
	if input.Draft, err = s.draftOf(key, last); err != nil {
		return paid.Input{}, err
	}
	isMend := key.Pass > 1 && key.Round == 1
	if isMend && !slices.ContainsFunc(input.Draft, func(d contracts.DraftedSentence) bool { return d.Problem != "" }) {
		// What failed was found in another channel.
		return instead(answerRound{sectionResearch{Brief: contracts.SectionBrief{OpenQuestions: last.Brief.OpenQuestions}}, last.Sentences})
	}
	var shown journal.Shown
	if gather == nil {
		input.Scope = s.run.Request.Scope
		return paid.NewInput(input, shown)
	}
	input.RoundsLeft = s.roundsLeft(key)
	q := inquiry{key: key, earlier: last.Trail, queries: grounding.Plain(last.Brief.Searches), reads: last.Brief.Reads, looks: last.Brief.Looks, sql: sqlOf(last.Brief), tokens: readingTokens}
	switch {
	case isMend:
		q.queries, q.sql, q.tokens = nil, nil, glanceTokens
		q.reads, q.looks = rereads(input.Draft)
	case len(last.Brief.Columns) > 0:
		q.tokens *= 3 // for a row about each document
	case key.Round == 1:
		q.queries, q.tokens = []string{s.run.Request.Topic}, glanceTokens
		if err := s.addStartingPoints(&q, &input); err != nil {
			return paid.Input{}, err
		}
	}
	room := spare(s, agent, input) * 3 / 4
	if bundle := s.run.Request.Bundle; bundle != nil && room < leastExcerptTokens {
		last.Brief.Searches, last.Brief.Reads, last.Trail, last.NearCap = nil, nil, contracts.Trail{}, true
		return instead(last)
	} else if bundle != nil && room < 2*q.tokens {
		input.RoundsLeft = 0
	}
	q.tokens, q.room, q.limit = min(q.tokens, room), min(readingTokens, room), room
	if err := s.inquire(ctx, gather, q, &input.Retrieved, &shown); err != nil {
		return paid.Input{}, err
	}
	input.Subject = s.researcherSubject(key, shown)
	return withPages(s, input, shown)
}

// addStartingPoints has the first round look inside the documents that an earlier answer named, and list the pages that a bundle offers.
func (s *stage) addStartingPoints(q *inquiry, input *contracts.AnswererInput) error {
	const mostNamed, tokensEach = 20, 250
	request := s.run.Request
	documents, err := s.documents()
	if err != nil || q.key.Stage != contracts.StageRead {
		return err
	}
	if request.Follow != nil {
		for _, url := range request.Follow.Named[:min(len(request.Follow.Named), mostNamed)] {
			q.reads, q.tokens = append(q.reads, contracts.Read{URL: url, Query: request.Topic}), q.tokens+tokensEach
		}
	}
	if request.Bundle != nil {
		for _, url := range request.Bundle.Offered {
			if documents.Entry(url) != nil {
				input.Sources = append(input.Sources, documents.shown(url))
			}
		}
	}
	return nil
}

// draftOf returns the last reply's sentences. In the round that follows a check, each that failed says why.
func (s *stage) draftOf(key contracts.Key, last answerRound) (draft []contracts.DraftedSentence, err error) {
	var checked contracts.Dossier
	if key.Pass > 1 {
		checked, err = journal.Output[contracts.Dossier](s.run, contracts.StageVerify.In(key.Section).At(key.Pass-1, 1))
	}
	findings := slices.Concat(checked.Findings, checked.Dropped, checked.Unconfirmed)
	for _, sentence := range last.Sentences {
		drafted := contracts.DraftedSentence{AnswerSentence: sentence}
		if i := slices.IndexFunc(findings, func(f contracts.Candidate) bool { return f.Claim == sentence.Text }); i >= 0 {
			drafted.Problem = findings[i].Problem
		}
		draft = append(draft, drafted)
	}
	return draft, err
}

// rereads looks for each failed sentence in the documents and pictures that it cites, since better evidence is most likely there.
func rereads(draft []contracts.DraftedSentence) (reads []contracts.Read, looks []contracts.Look) {
	for _, sentence := range draft {
		for _, cited := range sentence.Evidence {
			if read := (contracts.Read{URL: cited.URL, Query: sentence.Text}); sentence.Problem != "" && !slices.Contains(reads, read) {
				reads = append(reads, read)
			}
			if sentence.Problem != "" && cited.Picture != "" {
				looks = append(looks, contracts.Look{URL: cited.URL, Page: cited.Page})
			}
		}
	}
	return reads, looks
}
