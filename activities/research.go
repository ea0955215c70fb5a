package activities

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/grounding"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/report"
)

// How many tokens of excerpts a researcher gets. The sections share a round's, and each later round has less.
// Where it can ask to read the user's documents, it first gets only a glance, and chooses the rest.
const (
	roundTokens, leastRound, mostRound = 32_000, 7_000, 24_000
	researcherGlance                   = 3_100 // with its assignment
	mostQueries                        = 6
)

type sectionResearch = contracts.Research[contracts.SectionBrief]

// ResearchInput names a round of one section's research in one channel.
type ResearchInput struct {
	Run Run
	Key contracts.Key
}

// ResearchResult belongs to [Activities.Research].
type ResearchResult struct {
	Outcome
	// More reports that the researcher asked for more, and may have it.
	More bool
	// Review reports that every document is to be reviewed first.
	Review bool
}

// Research makes one round of a section's research.
func (a *Activities) Research(ctx context.Context, in ResearchInput) (out ResearchResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		agent, gather := s.channel(in.Key.Stage, contracts.Researcher)
		_, err := ask(ctx, s, paid.Call[contracts.SectionBrief, sectionResearch]{
			Key: in.Key, Agent: agent,
			Prepare: func(ctx context.Context) (paid.Input, error) { return s.researcherInput(ctx, in.Key, agent, gather) },
			Accept: func(brief contracts.SectionBrief, attempt journal.Attempt) (sectionResearch, error) {
				trail, err := s.checkResearch(brief.Findings, attempt)
				research := sectionResearch{Brief: brief, Trail: trail}
				if err == nil {
					err = s.refuseEarly(ctx, attempt, answerRound{sectionResearch: research})
				}
				return research, err
			},
		})
		// Only a model for which code did the searching can ask for more, and only until its findings have been taken up.
		canAsk := gather != nil && s.run.ModelOf(in.Key) != "" && !s.run.Done(contracts.StageGround.In(in.Key.Section).At(in.Key.Pass, 1))
		if err != nil || !canAsk || in.Key.Round >= s.run.Request.Depth.Rounds() {
			return err
		}
		past, err := s.roundsBefore(in.Key.At(in.Key.Pass, in.Key.Round+1))
		if out.More = len(past.wanted())+len(past.last.Reads)+len(past.last.Looks)+len(sqlOf(past.last)) > 0; out.More {
			out.Review, err = s.orderReview(in.Key, past.last.Columns)
		}
		return err
	})
	return out, err
}

// rounds is what one section's researcher has done in one channel so far.
type rounds struct {
	trail contracts.Trail
	found []string
	// last is its latest reply in this pass.
	last contracts.SectionBrief
}

func (s *stage) roundsBefore(next contracts.Key) (rounds, error) {
	var past rounds
	for _, key := range s.run.Keys(next.Stage) {
		if key.Section != next.Section || key.Compare(next) >= 0 {
			continue
		}
		research, err := journal.Output[sectionResearch](s.run, key)
		if err != nil {
			return past, err
		}
		past.trail.Consulted, past.trail.Unlisted = append(past.trail.Consulted, research.Trail.Consulted...), past.trail.Unlisted || research.Trail.Unlisted
		past.trail.Queries, past.trail.Sent = append(past.trail.Queries, research.Trail.Queries...), append(past.trail.Sent, research.Trail.Sent...)
		past.trail.Looked = append(past.trail.Looked, research.Trail.Looked...)
		for _, finding := range research.Brief.Findings {
			past.found = append(past.found, finding.Claim)
		}
		if key.Pass == next.Pass {
			past.last = research.Brief
		}
	}
	return past, nil
}

// wanted is what to search for next: what the researcher asked for, and each
// question that it left open, since none is published before it has been searched for.
func (r rounds) wanted() []string {
	queries := grounding.Plain(r.last.Searches)
	queries = queries[:min(len(queries), mostQueries)]
	for _, question := range r.last.OpenQuestions {
		if len(queries) < 2*mostQueries && !grounding.Covered(question, slices.Concat(r.trail.Queries, queries)) {
			queries = append(queries, question)
		}
	}
	return queries
}

func (s *stage) researcherInput(ctx context.Context, key contracts.Key, agent contracts.Agent, gather channel) (paid.Input, error) {
	input, sections, err := s.assignment(key)
	if err != nil {
		return paid.Input{}, err
	}
	past, err := s.roundsBefore(key)
	if err != nil {
		return paid.Input{}, err
	}
	input.Found, input.OpenQuestions, input.Searched = past.found, past.last.OpenQuestions, past.trail.Queries
	var shown journal.Shown
	if gather == nil {
		return paid.NewInput(input, shown)
	}
	input.RoundsLeft = s.run.Request.Depth.Rounds() - key.Round
	q := inquiry{key: key, queries: queriesFor(input.Section), earlier: past.trail, tokens: min(max(roundTokens/sections, leastRound), mostRound), isOnly: input.RoundsLeft == 0}
	without := sectionResearch{Brief: contracts.SectionBrief{OpenQuestions: past.last.OpenQuestions}}
	if key.Round > 1 {
		if without.NearCap = paid.Affordable(s.run, agent, 1, sections) == 0; without.NearCap {
			return instead(without)
		}
		q.queries, q.reads, q.looks, q.sql, q.tokens = past.wanted(), past.last.Reads, past.last.Looks, sqlOf(past.last), q.tokens*3/(2*key.Round)
	} else if key.Pass > 1 {
		q.queries = input.Section.GuidingQuestions
	}
	// The rest of the room is for JSON's names and escapes.
	q.limit = spare(s, agent, input) * 3 / 4
	q.tokens = min(q.tokens, q.limit)
	if key.Round == 1 && key.Stage == contracts.StageRead && !q.isOnly {
		assigned := text.EstimateTokens(fmt.Sprint(input.Topic, input.Section, input.OtherSections, input.SourceStrategy))
		q.room, q.tokens = q.tokens, min(q.tokens, max(researcherGlance-assigned, queryTokens))
	}
	if err := s.inquire(ctx, gather, q, &input.Retrieved, &shown); err != nil {
		return paid.Input{}, err
	}
	// With only a list of documents, a researcher can still ask in other words, or to read.
	if len(input.Excerpts)+len(input.Pages) == 0 && (len(input.Sources)+len(input.Notes)+len(input.Tables) == 0 || input.RoundsLeft == 0) {
		if without.Trail.Queries = shown.Queries; key.Round == 1 {
			without.Brief.OpenQuestions = input.Section.GuidingQuestions
		}
		return instead(without)
	}
	input.Subject = s.researcherSubject(key, shown)
	return withPages(s, input, shown)
}

func (s *stage) researcherSubject(key contracts.Key, sending ...journal.Shown) contracts.Subject {
	if key.Stage == contracts.StageRead {
		return s.informed(s.subject(sending...))
	}
	return s.informed(s.searchingSubject())
}

// queriesFor makes each of a section's questions a query of its own.
func queriesFor(section contracts.PlannedSection) []string {
	subject := section.Title
	if section.Focus != section.Title {
		subject += " " + section.Focus
	}
	return grounding.Plain(append([]string{subject}, section.GuidingQuestions...))
}

// assignment is what a researcher is told of its section in one pass, and how many sections there are.
func (s *stage) assignment(key contracts.Key) (input contracts.ResearcherInput, sections int, err error) {
	agenda, err := journal.Output[contracts.ResearchAgenda](s.run, contracts.StageAgenda.Key())
	if err != nil {
		return input, 0, err
	}
	input = contracts.ResearcherInput{Subject: s.researcherSubject(key), Scope: s.run.Request.Scope, SourceStrategy: agenda.SourceStrategy}
	assigned := agenda.Sections
	if key.Pass > 1 {
		gaps, err := journal.Output[contracts.Gaps](s.run, contracts.StageGaps.Key().At(key.Pass, 1))
		if assigned = gaps.Sections; err != nil {
			return input, 0, err
		}
	}
	input.Section = assigned[slices.Index(idsOf(assigned), key.Section)]
	all, err := report.Sections(s.run)
	if refresh := s.run.Request.Refresh; refresh != nil {
		all = refresh.Before.Plan().Sections
	}
	for _, other := range all {
		// After its first round, a researcher has found where its section ends.
		if other.ID != key.Section && key.Round == 1 {
			input.OtherSections = append(input.OtherSections, contracts.ShownSection{ID: other.ID, Title: other.Title, Focus: other.Focus, GuidingQuestions: other.GuidingQuestions})
		}
	}
	return input, len(all), err
}

// checkResearch returns what an attempt could have read, or why its findings will not do.
func (s *stage) checkResearch(findings []contracts.DraftFinding, attempt journal.Attempt) (contracts.Trail, error) {
	trail := contracts.Trail{
		Consulted: slices.Concat(attempt.Reply.Consulted, attempt.Offered), Unlisted: attempt.Reply.SourcesUnlisted,
		Queries: attempt.Queries, Sent: attempt.Sent, Looked: attempt.Looked,
	}
	if attempt.Search && len(findings) > 0 && len(attempt.Reply.HostedCalls) == 0 {
		return trail, errors.New("the findings were written without searching; only pages that search returns can be cited")
	}
	var prose []string
	for _, finding := range findings {
		prose = append(prose, finding.Claim, finding.Implications)
	}
	return trail, s.inLanguage(prose...)
}
