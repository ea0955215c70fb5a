package activities

import (
	"errors"
	"fmt"
	"os"

	"gopkg.in/yaml.v3"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/journal"
	"compendium/internal/report"
	"compendium/internal/review"
	"compendium/render"
)

// earlierTable returns the review whose place this one takes, which is empty if there is none.
func (s *stage) earlierTable() (*contracts.Compendium, error) {
	bundle := render.OKF.Path(string(s.journal.Base))
	if _, err := os.Stat(bundle); err != nil || !s.run.Request.Review.Updates {
		return &contracts.Compendium{}, nil
	}
	loaded, err := render.Load(bundle)
	if err != nil {
		return nil, err
	}
	return loaded.Compendium, nil
}

// ColumnsPath is where a review that only proposes its columns writes them.
func ColumnsPath(base journal.Base) string { return string(base) + ".columns.yaml" }

// writeColumns leaves a file that is there already, since a person may have edited it.
func (s *stage) writeColumns(columns []contracts.Column) error {
	data, err := yaml.Marshal(contracts.ColumnPlan{Columns: columns})
	if _, absent := os.Lstat(ColumnsPath(s.journal.Base)); err != nil || absent == nil {
		return err
	}
	return disk.WriteFile(ColumnsPath(s.journal.Base), data)
}

// makeWayForTable takes what a person has corrected in the table's files into the journal. It then updates the bundle, which
// keeps their notes, and sets any other edited file aside. It returns the formats that are still to be written.
func (s *stage) makeWayForTable(formats []string) (left, warnings []string, _ error) {
	base := string(s.journal.Base)
	for _, name := range formats {
		format := render.Format(name)
		path, isEdited := format.Path(base), errors.Is(render.CheckTargets(base, []render.Format{format}, render.Options{}), render.ErrNotOurs)
		if !isEdited {
			left = append(left, name)
			continue
		}
		loaded, err := render.Load(path)
		if err == nil {
			key := contracts.StageCorrections.Key().At(1, 1+len(s.run.Keys(contracts.StageCorrections)))
			err = derive(s, key, func() (review.Table, error) { return review.TableOf(loaded.Compendium).Corrections(), nil })
		}
		if format == render.OKF && err == nil {
			continue
		}
		aside, taken := freeName(format, base+"-edited"), "its corrected cells are in the new table"
		if err != nil {
			taken = "no corrections could be read from it"
		}
		if err := os.Rename(path, aside); err != nil {
			return nil, nil, err
		}
		left, warnings = append(left, name), append(warnings, fmt.Sprintf("%s had been edited, and is kept as %s; %s", path, aside, taken))
	}
	if len(left) == len(formats) {
		return left, warnings, nil
	}
	c, err := report.Compendium(s.run)
	if err == nil {
		err = render.Update(render.OKF.Path(base), c)
	}
	return left, warnings, err
}
