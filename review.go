package compendium

import (
	"context"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/journal"
	"compendium/internal/report"
	"compendium/internal/review"
	"compendium/internal/run"
	"compendium/pricing"
	"compendium/render/okfreport"
)

// ReviewConfig is a Config for a table. Its default Output is named after the first source and the question, with no time.
type ReviewConfig struct {
	Config
	// Columns, and before them those in ColumnsFile, take the place of the ones that a model would propose.
	Columns     []contracts.Column
	ColumnsFile string
	// Propose writes the columns to BASE.columns.yaml and says what they should cost, and reviews no document.
	Propose bool
}

// ParseColumns reads columns that are typed as NAME[:TYPE]=QUESTION. [Review] checks them.
func ParseColumns(typed ...string) (columns []contracts.Column) {
	for _, column := range typed {
		columns = append(columns, review.ParseColumn(column))
	}
	return columns
}

// Review asks the same questions of every document, and writes the table, which is also in [Result.Rows]. The question may be
// empty if config has columns. The same call again continues the review, or brings it up to date. Errors are as for [Create].
func Review(ctx context.Context, question string, config ReviewConfig) (*Result, error) {
	var saved contracts.ColumnPlan
	if name := config.ColumnsFile; name != "" {
		content, err := text.ReadFile(name)
		if saved.Columns = []contracts.Column{}; err == nil {
			err = text.DecodeYAML(name, content, &saved)
		}
		if err != nil {
			return nil, &ConfigError{err}
		}
	}
	order := config.order(contracts.TaskReview, question)
	order.Request.Review = contracts.ReviewOrder{Columns: append(saved.Columns, config.Columns...), Propose: config.Propose}
	return config.direct(func(options run.Options) (*run.Outcome, error) { return run.Review(ctx, order, options) })
}

// ErrCellChanged refuses a correction to a cell that no longer says what its author saw.
var ErrCellChanged = run.ErrCellChanged

// CorrectCell corrects or confirms a cell of the review that a sidecar belongs to, which may be at work in any process.
func CorrectCell(ctx context.Context, sidecar string, correction okfreport.Correction) error {
	return run.Correct(ctx, journal.BaseOf(sidecar), correction)
}

// SoFar returns what the run has published or, of a review, the rows that are filled. It is nil if there is nothing yet.
func (s *Standing) SoFar() *contracts.Compendium {
	if s.Result.Compendium != nil || s.Request.Task != contracts.TaskReview {
		return s.Result.Compendium
	}
	table, _ := report.Compendium(s.run) // its only error is that there is none yet
	return table
}

func (r *Result) addReview(now journal.Run) {
	r.Rows, r.Coverage = r.Compendium.QuotedRows(), r.Compendium.Coverage
	for _, section := range r.Compendium.Sections {
		r.Findings.Verified += len(section.Findings)
	}
	if _, _, expected := report.Reviewed(now); now.Request.Review.Propose && expected.IsPositive() {
		r.Estimate = &pricing.Estimate{Expected: expected.RoundUp(2)}
	}
}
