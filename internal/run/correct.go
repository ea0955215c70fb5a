package run

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/journal"
	"compendium/internal/report"
	"compendium/internal/review"
	"compendium/okf"
	"compendium/render"
	"compendium/render/okfreport"
)

// ErrCellChanged refuses a correction to a cell that no longer says what its author saw.
var ErrCellChanged = errors.New("that cell has changed since you saw it, so it was left as it is")

// Correct types a correction into a review's bundle. An unfinished run has rows that no bundle has yet, so its journal gets it too.
func Correct(ctx context.Context, base journal.Base, correction okfreport.Correction) error {
	// A run holds the same lock while it writes its table, so it either reads the correction or has written the cell.
	release, err := (&journal.Journal{Base: base}).Hold(ctx, contracts.StageCorrections.Key())
	if err != nil {
		return err
	}
	defer release()
	isJournaled := false
	if status := journal.Describe(base).Status; status != "" && status != journal.StatusFinished {
		if isJournaled, err = journalCorrection(base, correction); err != nil {
			return err
		}
	}
	bundle := render.OKF.Path(string(base))
	page, err := okf.ReadFile(bundle, okfreport.TablePage)
	switch typed, fits := correction.TypeInto(page); {
	case fits:
		return disk.WriteFile(filepath.Join(bundle, okfreport.TablePage), typed)
	case isJournaled:
		return nil
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	}
	return ErrCellChanged
}

// journalCorrection reports false if the run has no table yet.
func journalCorrection(base journal.Base, correction okfreport.Correction) (bool, error) {
	j, err := journal.Open(base)
	if err != nil {
		return false, err
	}
	run, err := j.Snapshot()
	if err != nil || !run.Done(contracts.StageLots.Key()) {
		return false, err
	}
	work, err := report.Table(run)
	if err != nil {
		return false, err
	}
	row := slices.IndexFunc(work.Rows, func(row review.Row) bool { return row.Source.URL == correction.Source })
	column := slices.IndexFunc(work.Columns, func(column contracts.Column) bool { return column.Name == correction.Column })
	if row < 0 || column < 0 || !correction.Apply(&work.Rows[row].Cells[column].Cell) {
		return false, ErrCellChanged
	}
	corrected := work.Rows[row]
	corrected.Cells = corrected.Cells[column : column+1]
	key := contracts.StageCorrections.Key().At(1, 1+len(run.Keys(contracts.StageCorrections)))
	return true, journal.Accept(j, key, review.Table{Columns: work.Columns, Rows: []review.Row{corrected}})
}
