package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/review"
)

// Table returns a run's review as it stands: the rows that are filled, and over them what a person has corrected.
func Table(run journal.Run) (review.Work, error) {
	work, err := journal.Output[review.Work](run, contracts.StageLots.Key())
	for i, lot := range work.Lots {
		rows, _ := journal.Output[[]review.Row](run, contracts.StageRows.In(review.LotID(i))) // it may not be filled yet
		for n, row := range rows {
			work.Rows[lot.Rows[n]] = row
		}
	}
	for _, key := range run.Keys(contracts.StageCorrections) {
		corrected, _ := journal.Output[review.Table](run, key) // one that cannot be decoded has stopped the run
		work.Keep(corrected)
	}
	for _, key := range run.Keys(contracts.StageCellCheck) {
		if model := run.ModelOf(key); model != "" {
			work.Checked = stamp("checker", model, run.Checkpoint(key).At.Truncate(time.Second))
		}
	}
	return work, err
}

// Reviewed counts the documents that a review has been through, and all that it is to read, and says what they should cost.
func Reviewed(run journal.Run) (done, all int, expected decimal.Decimal) {
	work, _ := journal.Output[review.Division](run, contracts.StageLots.Key()) // there may be none yet
	for i, lot := range work.Lots {
		if all += len(lot.Rows); run.Done(contracts.StageRows.In(review.LotID(i))) {
			done += len(lot.Rows)
		}
	}
	return done, all, work.Expected
}

func isReviewed(run journal.Run) bool {
	done, all, _ := Reviewed(run)
	return done == all && run.Done(contracts.StageLots.Key())
}

func reviewStage(run journal.Run) contracts.Stage {
	if run.Done(contracts.StageLots.Key()) {
		return contracts.StageReview
	}
	return contracts.StagePlan
}

// reviewOf returns a compendium that is its table.
func reviewOf(run journal.Run, _ []Record) (*contracts.Compendium, error) {
	work, err := Table(run)
	if err != nil {
		return nil, err
	}
	c, say := blank(run, run.Request.Topic), phrasesFor(run.Request.Language)
	sources := work.Publish(c)
	c.Language, c.Status, c.Coverage = cmp.Or(run.Request.Language, "en"), contracts.StatusStable, work.Coverage()
	if !isReviewed(run) {
		c.Status, c.Gaps = contracts.StatusDraft, []string{fmt.Sprintf(say.Gap, c.Title)}
	}
	c.CoverageNote = coverageNote(say, c)
	c.Methodology = []string{c.CoverageNote, say.Saved}
	if caught, planted := trials(run); planted > 0 {
		c.Methodology = append(c.Methodology, fmt.Sprintf(say.Planted, caught, planted))
	}
	return c, sources.Check(c)
}

// ReviewSoFar returns a run's table as it would be published.
func ReviewSoFar(run journal.Run) *contracts.Review {
	var c contracts.Compendium
	work, _ := Table(run) // one that cannot be decoded has stopped the run
	work.Publish(&c)
	return c.Review
}

// addReview gives a report the review that one of its models asked for. A sentence
// of the answer that quotes rows of a query also rests on the cells of the documents that they name.
func addReview(run journal.Run, c *contracts.Compendium) error {
	work, err := Table(run)
	work.Publish(c)
	findings, cells := c.FindingsByID(), map[string][]string{}
	for _, row := range c.Review.Rows {
		for _, cell := range row.Cells {
			for _, value := range cell.Values {
				cells[row.Source] = append(cells[row.Source], value.Finding)
			}
		}
	}
	for sentence := range c.Answer.Sentences() {
		for _, id := range sentence.Findings {
			for _, quote := range findings[id].Quotes {
				for _, shown := range slices.Concat(cmp.Or(quote.Table, new(contracts.QuotedTable)).Rows...) {
					sentence.Findings = append(slices.Clip(sentence.Findings), slices.DeleteFunc(slices.Clone(cells[shown]), func(id string) bool { return slices.Contains(sentence.Findings, id) })...)
				}
			}
		}
	}
	return err
}
