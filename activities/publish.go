package activities

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/journal"
	"compendium/internal/report"
	"compendium/library"
	"compendium/render"
)

// RenderInput belongs to [Activities.Render].
type RenderInput struct{ Run Run }

// RenderResult holds what the formats had to say, such as that a font lacks a script.
type RenderResult struct {
	Outcome
	Warnings []string
}

// Render reads the sidecars afresh, confirms that they are whole and that the run
// kept to its controls, and only then writes the report in each format.
func (a *Activities) Render(ctx context.Context, in RenderInput) (out RenderResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) (err error) {
		if s.run.Request.Task == contracts.TaskReview {
			// A person's correction waits, since it would be lost between the reading and the writing.
			release, err := s.journal.Hold(ctx, contracts.StageCorrections.Key())
			if err != nil {
				return err
			}
			defer release()
		}
		if s.run, err = journal.Read(s.journal.Base); err != nil {
			return err
		}
		if err := s.run.CheckControls(); err != nil {
			return fmt.Errorf("%s: %w", s.journal.Base.Trace(), err)
		}
		out.Warnings, err = s.render(ctx)
		return err
	})
	return out, err
}

func (s *stage) render(ctx context.Context) (warnings []string, err error) {
	names := s.run.Request.Formats
	if s.run.Request.Task == contracts.TaskReview && !s.run.Finished() {
		if names, warnings, err = s.makeWayForTable(ctx, names); err != nil {
			return nil, err
		}
	}
	c, err := report.Compendium(s.run)
	if err == nil {
		err = copyEvidence(s.journal.Base.Documents(), s.journal.Base.Evidence(), c)
	}
	if err != nil {
		return nil, err
	}
	warnings = append(warnings, s.keepOriginals(ctx, c)...)
	request, base := s.run.Request, string(s.journal.Base)
	// What a finished run wrote may have been edited or refreshed since, and stays.
	if request.Refresh != nil && !s.run.Finished() {
		more, err := s.amend(ctx, c)
		return append(warnings, more...), err
	}
	var formats []render.Format
	for _, name := range names {
		format := render.Format(name)
		if _, err := os.Lstat(format.Path(base)); err == nil && s.run.Finished() {
			continue
		}
		if path := format.Path(base); errors.Is(render.CheckTargets(base, []render.Format{format}, render.Options{}), render.ErrNotOurs) {
			return nil, fmt.Errorf("%s has been edited, and is not replaced; keep it under another name first:\n  mv %s %s",
				path, text.ShellWord(path), text.ShellWord(freeName(format, base+"-edited")))
		}
		formats = append(formats, format)
	}
	if len(formats) == 0 {
		return warnings, nil
	}
	wordDraft, _ := os.ReadFile(s.journal.Base.Draft(".docx")) // most runs have none
	written, err := render.Write(c, base, formats, render.Options{Font: s.journal.Base.Resolve(request.Font), Draft: wordDraft, Evidence: s.journal.Base.Evidence()})
	if err != nil && len(written.Paths) == 0 && !s.run.Finished() {
		// A report that was paid for must be readable even if its one format is not.
		written, _ = render.Write(c, base, []render.Format{render.OKF}, render.Options{})
	}
	if err != nil && len(written.Paths) > 0 {
		err = fmt.Errorf("%w\nthe report is in %s", err, written.Paths[0])
	}
	return append(warnings, written.Warnings...), err
}

func freeName(format render.Format, base string) string {
	path := format.Path(base)
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = format.Path(fmt.Sprint(base, "-", n))
	}
}

// PublishInput carries the warnings of [Activities.Render].
type PublishInput struct {
	Run      Run
	Warnings []string
}

// PublishResult belongs to [Activities.Publish].
type PublishResult struct{ Outcome }

// Publish adds the report to its library, if it has one, and records that it is out.
func (a *Activities) Publish(ctx context.Context, in PublishInput) (out PublishResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error { return s.publish(ctx, in.Warnings) })
	return out, err
}

func (s *stage) publish(ctx context.Context, warnings []string) error {
	records, err := report.Records(s.run)
	if err != nil || s.run.Finished() {
		return err
	}
	if s.run.Blind != "" {
		warnings = append(warnings, "the model did not take pictures, so the run went on without them: "+s.run.Blind)
	}
	published := contracts.Published{Draft: !report.IsWritten(s.run) || report.DeadEnds(s.run, records) != nil, Tally: report.Tally(records), Warnings: warnings}
	if saved := s.run.Request.Library; saved != "" {
		c, err := report.Compendium(s.run)
		if err != nil {
			return err
		}
		dir := s.journal.Base.Resolve(saved)
		entry, err := library.Publish(ctx, dir, c, library.Options{EvidenceDir: s.journal.Base.Evidence()})
		if err != nil {
			return err
		}
		within, err := filepath.Rel(dir, entry.Path)
		if published.LibraryEntry = filepath.Join(saved, within); err != nil {
			return err
		}
	}
	return s.journal.Record(journal.Event{Type: journal.Published, Published: &published})
}
