package activities

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/checker"
	"compendium/internal/evidence/sight"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/review"
)

// TabulateInput belongs to [Activities.Tabulate].
type TabulateInput struct{ Run Run }

// TabulateResult names the lots to fill next, and how many of them at a time.
type TabulateResult struct {
	Outcome
	Lots     []int
	Parallel int
	// IsFull reports that every lot is filled, and IsAwaited that an outside agent has tasks to answer.
	IsFull, IsAwaited bool
}

// Tabulate lays out a review's table, and hands out its lots a few at a time. That bounds the tasks that
// wait for an agent, and near the cap it keeps money for checking what has been read.
func (a *Activities) Tabulate(ctx context.Context, in TabulateInput) (out TabulateResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		if err := derive(s, contracts.StageLots.Key(), func() (review.Work, error) { return s.layOut(ctx) }); err != nil {
			return err
		}
		work, err := s.reviewWork()
		if err != nil {
			return err
		}
		if s.worker.LaidOut != nil && len(s.run.Keys(contracts.StageRows)) == 0 {
			s.worker.LaidOut(s.run)
		}
		// Other sections of the run may have stopped too, which is no reason to stop here.
		held := slices.DeleteFunc(slices.Clone(s.run.Held), func(stop contracts.Stop) bool { return strings.HasPrefix(stop.Section, "S") })
		out.Parallel, out.IsAwaited = s.run.Profile.Limits.ParallelSections, held.Has(contracts.StopAwaiting)
		out.IsFull = len(s.run.Keys(contracts.StageRows)) == len(work.Lots)
		// A few lots that a model cannot answer do not hold back the rest. Any other stop would meet those too.
		if len(held) >= out.Parallel || slices.ContainsFunc(held, func(stop contracts.Stop) bool { return stop.Reason != contracts.StopExhausted }) {
			return nil
		}
		need, _ := s.run.Spend()
		for i, lot := range work.Lots {
			if id := review.LotID(i); !s.run.Done(contracts.StageRows.In(id)) && !slices.ContainsFunc(held, func(stop contracts.Stop) bool { return stop.Section == id }) {
				if need = decimal.Sum(need, lot.USD, lot.USD); len(out.Lots) == 4*out.Parallel || out.Lots != nil && !s.run.Cap.Allows(need) {
					break
				}
				out.Lots = append(out.Lots, i)
			}
		}
		return nil
	})
	return out, err
}

// layOut gives each document a row, keeps the cells of an earlier table that still hold, and makes lots of the others.
func (s *stage) layOut(ctx context.Context) (work review.Work, err error) {
	// An agent's tools take a task of this size in one piece. A reply must also have room for its cells.
	const callTokens, mostCells, tokensOfCell = 16_000, 60, 150
	request, profile := s.run.Request, s.run.Profile
	documents, err := s.documents()
	if err != nil {
		return work, err
	}
	earlier, err := s.earlierTable()
	if err == nil {
		work.Columns, err = s.columns(ctx, earlier)
	}
	if err != nil {
		return work, err
	}
	for _, entry := range documents.Entries() {
		isWanted := request.Task != contracts.TaskReview || request.Follow == nil || slices.Contains(request.Follow.Named, entry.URL)
		if isWanted && !strings.Contains(entry.URL, contracts.QueryMark) {
			record := recordOf(entry.Document)
			record.AccessedAt, record.TextHash = s.run.CreatedAt, entry.Hash()
			if work.Add(record, ""); entry.HasPictures && source.HasPages(entry.URL) {
				data, _ := os.ReadFile(entry.Path) // a web address has no file, and its pages are not shown
				work.Rows[len(work.Rows)-1].FileHash = disk.Digest(data)
			}
		}
	}
	for _, file := range request.Review.Skipped {
		work.Add(contracts.Source{URL: file.Source}, file.Skipped)
	}
	// The OKF folder of a larger table could not be read again, which would lose what was paid for it.
	const mostRows, mostInTable = 20_000, 100_000
	if rows, cells := len(work.Rows), len(work.Rows)*len(work.Columns); rows > mostRows || cells > mostInTable {
		return work, fmt.Errorf("a table has at most %d documents and %d cells, and this one would have %d and %d; review a part at a time", mostRows, mostInTable, rows, cells)
	}
	work.Keep(review.TableOf(earlier))
	work.CallTokens = min(callTokens, spare(s, contracts.Reviewer, work.Columns)/2)
	tokensOf := func(url string) int {
		entry := documents.Entry(url)
		if !entry.HasPictures || !s.canShow(*entry) {
			return entry.Tokens
		}
		return entry.Tokens + pageTokens*len(documents.pagesOf(url).Unseen(url, sight.Page.IsContent, nil))
	}
	work.Divide(tokensOf, min(mostCells, profile.OutputTokens(contracts.Reviewer)/tokensOfCell))
	for i, lot := range work.Lots {
		if reading, checking := work.Usage(lot); s.traits().Metered {
			forReading, _ := paid.Catalog(profile).Cost(profile.ModelFor(contracts.Reviewer), "", reading)
			forChecking, _ := paid.Catalog(profile).Cost(profile.ModelFor(contracts.Checker), "", checking)
			work.Lots[i].USD = forReading.Add(forChecking)
			work.Expected = work.Expected.Add(work.Lots[i].USD)
		}
	}
	// A review that serves a question leaves half of the money for the answer, and the rest of the documents not examined.
	for spent, _ := s.run.Spend(); request.Task != contracts.TaskReview && len(work.Lots) > 0 && !s.run.Cap.Allows(decimal.Sum(spent, work.Expected, work.Expected)); {
		last := len(work.Lots) - 1
		work.Lots, work.Expected = work.Lots[:last], work.Expected.Sub(work.Lots[last].USD)
	}
	if request.Review.Propose {
		work.Lots, err = nil, s.writeColumns(work.Columns)
	}
	return work, err
}

// columns are the user's, or those that the same question had before, or else the designer's.
func (s *stage) columns(ctx context.Context, earlier *contracts.Compendium) ([]contracts.Column, error) {
	return ask(ctx, s, paid.Call[contracts.ColumnPlan, []contracts.Column]{
		Key: contracts.StageColumns.Key(), Agent: contracts.Designer,
		Prepare: func(context.Context) (paid.Input, error) {
			if given := s.run.Request.Review.Columns; given != nil {
				return instead(given)
			} else if earlier.Review != nil && earlier.Topic == s.run.Request.Topic {
				return instead(earlier.Review.Columns)
			}
			input := contracts.ReviewerInput{Subject: s.subject(), Columns: review.TableOf(earlier).Columns}
			documents, err := s.documents()
			if err != nil {
				return paid.Input{}, err
			}
			input.Sources = documents.listing(input.Topic, mostListingTokens/2, false)
			return paid.NewInput(input, journal.Shown{})
		},
		Accept: func(plan contracts.ColumnPlan, _ journal.Attempt) ([]contracts.Column, error) {
			return review.Number(plan.Columns, "S")
		},
	})
}

// reviewWork decodes the table once for each worker, since every lot needs it.
func (s *stage) reviewWork() (_ *review.Work, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.work == nil {
		s.work, err = journal.Output[*review.Work](s.run, contracts.StageLots.Key())
	}
	return s.work, err
}

// ReviewInput names one of the lots of [Activities.Tabulate].
type ReviewInput struct {
	Run Run
	Lot int
}

// Review fills the rows of one lot: it has the documents read and the values checked, and then again for the cells that failed.
func (a *Activities) Review(ctx context.Context, in ReviewInput) (out Outcome, err error) {
	err = a.do(ctx, in.Run, &out, func(s *stage) error {
		id := review.LotID(in.Lot)
		return derive(s, contracts.StageRows.In(id), func() ([]review.Row, error) {
			// Calls with pictures are counted apart from those with text, as a second pass.
			last := [2]contracts.Key{contracts.StageReview.In(id).At(1, 0), contracts.StageReview.In(id).At(2, 0)}
			reading, err := s.beginReading(in.Lot)
			for try := 1; try <= 2 && err == nil; try++ {
				check := contracts.StageCellCheck.In(id).At(1, try)
				if err = s.readLot(ctx, &last, check, reading); err == nil {
					err = s.checkCells(ctx, check, reading)
				}
			}
			if err != nil {
				return nil, err
			}
			return reading.Rows(), nil
		})
	})
	return out, err
}

// beginReading saves the text of a lot's documents before any of it is shown or quoted.
func (s *stage) beginReading(lot int) (*review.Reading, error) {
	work, err := s.reviewWork()
	if err != nil {
		return nil, err
	}
	documents, err := s.documents()
	if err != nil {
		return nil, err
	}
	reading := work.NewReading(work.Lots[lot], func(record contracts.Source) (source.Document, error) {
		err = cmp.Or(err, s.keepShown(record.URL))
		document, unread := documents.Document(record.URL)
		if unread != nil || document.Hash() != record.TextHash {
			return source.Document{}, cmp.Or(unread, errors.New("it changed while the review was under way"))
		}
		err = cmp.Or(err, saveEvidence(s.journal.Base.Evidence(), []byte(document.Text)))
		return document, nil
	})
	return reading, err
}

// readLot makes the calls of one try, and counts them in last. An outside agent is given all those of a round at once.
func (s *stage) readLot(ctx context.Context, last *[2]contracts.Key, check contracts.Key, reading *review.Reading) (awaited error) {
	agent := s.sighted(contracts.Reviewer)
	for round := 0; awaited == nil; round++ {
		calls := reading.Calls(round)
		if calls == nil {
			return nil
		}
		for _, call := range calls {
			key := &last[min(len(call.Looks), 1)]
			key.Round++
			reply, err := ask(ctx, s, paid.Call[contracts.DocumentReview, review.Reply]{
				Key: *key, Agent: agent,
				Prepare: func(ctx context.Context) (paid.Input, error) {
					input, shown := call.Input(s.reviewSubject()), journal.Shown{Looked: call.Passed}
					if _, err := s.look(ctx, call.Looks, spare(s, agent, input), &input.Retrieved, &shown); err != nil {
						return paid.Input{}, err
					} else if call.Looks != nil && (input.Pages == nil || s.run.Done(check) || s.run.Used(check) > 0) {
						// A release that showed no pictures may have begun the check, whose values must stay the same.
						return instead(review.Reply{})
					}
					return withPages(s, input, shown)
				},
				Accept: func(reply contracts.DocumentReview, attempt journal.Attempt) (review.Reply, error) {
					return review.Reply{DocumentReview: reply, Looked: attempt.Looked}, nil
				},
			})
			if stops, _ := errors.AsType[contracts.Stops](err); stops.Has(contracts.StopAwaiting) {
				awaited = err
			} else if err != nil {
				return err
			}
			call.Take(reply)
		}
	}
	return awaited
}

// reviewSubject has no coverage: a cell speaks of its own document alone.
func (s *stage) reviewSubject() contracts.Subject {
	return contracts.Subject{Topic: s.run.Request.Topic, Today: s.today(), Language: s.run.Request.Language}
}

func (s *stage) checkCells(ctx context.Context, key contracts.Key, reading *review.Reading) error {
	result, err := judge(ctx, s, hearing[contracts.CheckerInput, contracts.TextCheck, checker.Result]{
		key: key, part: contracts.StageCellCheckPart, agent: contracts.Checker, statements: reading.Statements(),
		input: func(call checker.Call, _ checker.Result, _ bool) contracts.CheckerInput {
			input := call.CheckerInput(s.reviewSubject(), nil)
			input.Section, input.Findings = s.work.ForChecker(), []contracts.ShownFinding{}
			for i := range input.Sentences {
				input.Sentences[i].Findings = nil
			}
			return input
		},
		read: readTextCheck,
		conclude: func(result checker.Result, _ contracts.TextCheck, _ journal.Shown) (checker.Result, error) {
			return result, nil
		},
	})
	reading.Hear(result)
	return err
}

// orderReview makes the columns that a model asked for those of the run's one review, unless it has some. It reports whether the model is to wait for that.
func (s *stage) orderReview(key contracts.Key, asked []contracts.Column) (bool, error) {
	columns, unfit := review.Number(asked, "R")
	if unfit != nil || key.Stage != contracts.StageRead || s.run.Request.Bundle != nil {
		return false, nil
	}
	return true, derive(s, contracts.StageColumns.Key(), func() ([]contracts.Column, error) { return columns, nil })
}

// sqlOf returns a model's queries. One that asked for a review and for no query of it is shown the table, if that is small.
func sqlOf(brief contracts.SectionBrief) []string {
	if len(brief.Columns) > 0 && len(brief.Queries) == 0 {
		return []string{"SELECT * FROM " + contracts.ReviewTable}
	}
	return brief.Queries
}
