package activities

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"gopkg.in/yaml.v3"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/report"
	"compendium/internal/review"
	"compendium/render"
)

// earlierTable returns the review whose place this one takes, which is empty if there is none.
func (s *stage) earlierTable() (*contracts.Compendium, error) {
	bundle := render.OKF.Path(string(s.journal.Base))
	if _, err := os.Stat(bundle); err != nil || !s.run.Request.Replaces {
		return &contracts.Compendium{}, nil
	}
	loaded, err := render.Load(bundle)
	if err != nil {
		return nil, err
	}
	return loaded.Compendium, nil
}

// writeColumns leaves a file that is there already, since a person may have edited it.
func (s *stage) writeColumns(columns []contracts.Column) error {
	data, err := yaml.Marshal(contracts.ColumnPlan{Columns: columns})
	if _, absent := os.Lstat(s.journal.Base.Columns()); err != nil || absent == nil {
		return err
	}
	return disk.WriteFile(s.journal.Base.Columns(), data)
}

// makeWayForTable takes what a person has corrected in the table's files into the journal. It then updates the bundle, which
// keeps their notes, and sets any other edited file aside. It returns the formats that are still to be written.
func (s *stage) makeWayForTable(ctx context.Context, formats []string) (left, warnings []string, err error) {
	base, said := string(s.journal.Base), map[render.Format]string{}
	isEdited := func(format render.Format) bool {
		return slices.Contains(formats, string(format)) && errors.Is(render.CheckTargets(base, []render.Format{format}, render.Options{}), render.ErrNotOurs)
	}
	earlier, err := s.earlierTable()
	if err != nil {
		return nil, nil, err
	}
	// The sheets come last, since only they can tell a new correction from an old one.
	for _, format := range []render.Format{render.OKF, render.XML, render.XLSX, render.CSV} {
		if isEdited(format) || format == render.OKF && len(review.TableOf(earlier).Corrections().Rows) > 0 {
			if said[format], err = s.takeCorrections(ctx, format); err != nil {
				return nil, nil, err
			}
		}
	}
	if left = formats; said[render.OKF] != "" {
		c, err := report.Compendium(s.run)
		if err == nil {
			err = render.Update(render.OKF.Path(base), c)
		}
		if left = slices.DeleteFunc(slices.Clone(left), func(name string) bool { return name == string(render.OKF) }); err != nil {
			return nil, nil, err
		}
	}
	for _, name := range left {
		if format := render.Format(name); isEdited(format) {
			path, aside := format.Path(base), freeName(format, base+"-edited")
			if err := os.Rename(path, aside); err != nil {
				return nil, nil, err
			}
			warnings = append(warnings, fmt.Sprintf("%s had been edited, and is kept as %s; %s", path, aside, cmp.Or(said[format], "no corrections could be read from it")))
		}
	}
	return left, warnings, nil
}

// takeCorrections says what it took from an edited file, or nothing if that cannot be read.
func (s *stage) takeCorrections(ctx context.Context, format render.Format) (said string, _ error) {
	path, c := format.Path(string(s.journal.Base)), &contracts.Compendium{}
	if format == render.XLSX || format == render.CSV {
		work, _ := report.Table(s.run) // one that cannot be decoded has stopped the run
		work.Publish(c)
		taken, left, unread := render.Correct(ctx, c.Review, path)
		if unread != nil {
			return "", ctx.Err()
		}
		if said = text.Count(taken, "corrected cell") + " taken from it"; left > 0 {
			said += fmt.Sprintf(`, and %d left out: corrected elsewhere since, of a document that is gone, or "not examined", which only table.md takes`, left)
		}
	} else if loaded, unread := render.Load(path); unread == nil {
		c, said = loaded.Compendium, "its corrected cells are in the new table"
	} else {
		return "", nil
	}
	key := contracts.StageCorrections.Key().At(1, 1+len(s.run.Keys(contracts.StageCorrections)))
	return said, derive(s, key, func() (review.Table, error) { return review.TableOf(c).Corrections(), nil })
}
