package activities

import (
	"context"
	"fmt"
	"os"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/report"
	"compendium/library"
	"compendium/render"
)

// CheckTrace reads the sidecars afresh, and confirms that they are whole and
// that the run kept to its controls. Nothing is rendered until it has.
func (a *Activities) CheckTrace(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, func(s *stage, _ context.Context) (Outcome, error) {
		run, err := journal.Read(s.journal.Base)
		if err != nil {
			return Outcome{}, err
		}
		if err := run.CheckControls(); err != nil {
			return Outcome{}, fmt.Errorf("%s: %w", s.journal.Base.Trace(), err)
		}
		return Outcome{}, nil
	})
}

// Render writes the report in each format that the request names.
func (a *Activities) Render(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, (*stage).render)
}

func (s *stage) render(ctx context.Context) (Outcome, error) {
	c, err := report.Compendium(s.run)
	if err != nil {
		return Outcome{}, err
	}
	request := s.run.Request
	// What a finished run wrote may have been edited or refreshed since, and stays.
	if request.Refresh != nil && !s.run.Finished() {
		return Outcome{}, s.amend(ctx, c)
	}
	var formats []render.Format
	for _, name := range request.Formats {
		if _, err := os.Lstat(render.Format(name).Path(string(s.journal.Base))); err != nil || !s.run.Finished() {
			formats = append(formats, render.Format(name))
		}
	}
	if len(formats) == 0 {
		return Outcome{}, nil
	}
	written, err := render.Write(c, string(s.journal.Base), formats, render.Options{Font: request.Font})
	if err != nil && len(written.Paths) == 0 && !s.run.Finished() {
		// A report that was paid for must be readable even if its one format is not.
		written, _ = render.Write(c, string(s.journal.Base), []render.Format{render.OKF}, render.Options{})
	}
	if err != nil && len(written.Paths) > 0 {
		err = fmt.Errorf("%w\nthe report is in %s", err, written.Paths[0])
	}
	return Outcome{Warnings: written.Warnings}, err
}

// Publish adds the report to its library, if it has one, and records that it is out.
func (a *Activities) Publish(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, (*stage).publish)
}

func (s *stage) publish(ctx context.Context) (Outcome, error) {
	records, err := report.Records(s.run)
	if err != nil || s.run.Finished() {
		return Outcome{}, err
	}
	published := contracts.Published{Draft: !s.run.Done(contracts.StageSynthesis.Key()), Tally: report.Tally(records), Warnings: s.Warnings}
	if dir := s.run.Request.Library; dir != "" {
		c, err := report.Compendium(s.run)
		if err != nil {
			return Outcome{}, err
		}
		entry, err := library.Publish(ctx, dir, c, library.Options{EvidenceDir: s.journal.Base.Evidence()})
		if err != nil {
			return Outcome{}, err
		}
		published.LibraryEntry = entry.Path
	}
	return Outcome{}, s.journal.Record(journal.Event{Type: journal.Published, Published: &published})
}
