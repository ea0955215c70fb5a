package webui

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"

	"compendium"
	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/journal"
	"compendium/internal/review"
	"compendium/pricing"
	"compendium/render"
	"compendium/render/okfreport"
)

type tableView struct {
	runView
	Asked compendium.Listing
	// Version changes whenever the run moves on.
	Version string
	// Compendium is nil, and Table empty, until there are columns.
	Compendium *contracts.Compendium
	Table      template.HTML
	// Columns are those of the form, and Blank is the one that the page's script copies.
	Columns []contracts.Column
	Blank   contracts.Column
	Models  models
	Cap     string
}

// orTable sends the browser from a review's report to its table, and from its run too while that has more to do.
func (s *Server) orTable(other handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		name := render.Base(strings.TrimSuffix(nameIn(r), journal.StateSuffix))
		if run, err := s.reviewNamed(name); err != nil || r.Form.Has("finding") || name == nameIn(r) && run.Finished && !s.jobs.isTaken(name) {
			return other(w, r)
		}
		return s.sendTo(w, r, "table", name)
	}
}

func (s *Server) reviewNamed(name string) (compendium.Listing, error) {
	sidecar, err := s.folder.locate(name + journal.StateSuffix)
	if err != nil {
		return compendium.Listing{}, err
	}
	// A review that is brought up to date has no sidecar for a moment.
	if run, isThere := compendium.Glance(sidecar); run.Request.Task == contracts.TaskReview || !isThere && s.jobs.isTaken(name) && s.jobs.named(name).columns != nil {
		return run, nil
	}
	return compendium.Listing{}, errNoPage
}

// loadTable reads a review as it stands, and remembers it.
func (s *Server) loadTable(ctx context.Context, name string) (report, error) {
	found, err := s.open(ctx, name+journal.StateSuffix)
	// A run that has no columns yet, or no files, has left the earlier table in place.
	if standing := found.standing; isAbsent(err) {
		found, err = s.open(ctx, render.OKF.Path(name))
		found.run, found.standing = name, standing
	}
	if err == nil && found.Compendium.Review == nil {
		err = errNoPage
	} else if err == nil {
		s.lastTable.Store(&found)
	}
	return found, err
}

func isAbsent(err error) bool { return errors.Is(err, errNoPage) || errors.Is(err, fs.ErrNotExist) }

// table shows a review as it stands. The page's script asks again with the version that it has seen, or for a cell's pane.
func (s *Server) table(w http.ResponseWriter, r *http.Request) error {
	if r.Form.Has("pane") {
		return s.cellPane(w, r)
	}
	name := nameIn(r)
	j := s.jobs.named(name)
	view := tableView{runView: runView{Name: name, Working: j.running(), outcome: j.told()}, Cap: pricing.DefaultCap.String()}
	run, err := s.reviewNamed(name)
	if err != nil {
		return err
	}
	if trace, err := os.Stat(journal.BaseOf(s.output(name)).Trace()); err == nil {
		view.Version = fmt.Sprint(trace.ModTime().UnixNano(), trace.Size(), run.Working, view.Working)
	}
	if view.Version != "" && r.Form.Get("seen") == view.Version {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	found, err := s.loadTable(r.Context(), name)
	found.work = s.workOf(name)
	view.Asked, view.frame = withJob(run, view.Working), s.frameFor(found.work, run.Request.Topic, "", "")
	if found.standing != nil {
		found.standing.Listing = withJob(found.standing.Listing, view.Working)
		s.describe(&view.runView, found.standing)
		view.Report, view.Cap = "", found.standing.Result.Cost.Cap.String()
	}
	switch {
	case err == nil:
		view.frame, view.Notices = s.frameOf(found, "report"), slices.Concat(view.Notices, found.Warnings)
		view.Compendium, view.Columns = found.Compendium, found.Compendium.Review.Columns
		if view.Table, err = render.ToHTMLTable(found.Compendium); err != nil {
			return err
		}
	case run.Finished || !isAbsent(err):
		return err
	}
	if refused, ok := errors.AsType[*compendium.ConfigError](view.err); ok && j.columns != nil {
		view.Problem, view.Columns = refused.Error(), j.columns
	}
	view.Models = s.models(run.Profile, contracts.AgentAPI)
	view.Models.keep(model.Reads)
	return show(s, w, http.StatusOK, "table.html", view)
}

// cellIn finds the cell that a request names, in the table as a page last showed it, since reading a long one again
// would take seconds. It does not go by a finding's id, which changes as rows are filled.
func (s *Server) cellIn(r *http.Request) (found report, _ contracts.ReviewRow, column int, _ error) {
	_, err := s.reviewNamed(nameIn(r))
	if last := s.lastTable.Load(); last != nil && last.run == nameIn(r) {
		found = *last
	} else if err == nil {
		found, err = s.loadTable(r.Context(), nameIn(r))
	}
	if err != nil {
		return found, contracts.ReviewRow{}, 0, err
	}
	table := found.Compendium.Review
	row := slices.IndexFunc(table.Rows, func(row contracts.ReviewRow) bool { return row.Source == r.Form.Get("document") })
	if column = slices.IndexFunc(table.Columns, func(c contracts.Column) bool { return c.Name == r.Form.Get("column") }); row < 0 || column < 0 {
		return found, contracts.ReviewRow{}, 0, compendium.ErrCellChanged
	}
	return found, table.Rows[row], column, nil
}

// cellPane shows a cell's document at its quotes or, if it has none, from its start.
func (s *Server) cellPane(w http.ResponseWriter, r *http.Request) error {
	found, row, column, err := s.cellIn(r)
	if err != nil {
		return err
	}
	r.Form["finding"], r.Form["quote"] = nil, []string{cmp.Or(r.Form.Get("quote"), "0")}
	for _, value := range row.Cells[column].Values {
		r.Form.Add("finding", value.Finding)
	}
	shown := s.paneFor(found, r.Form)
	if shown == nil {
		shown = &pane{Source: contracts.Source{URL: row.Source, Title: row.Title, TextHash: row.TextHash}, Report: found.name}
		shown.mark(found.evidence, nil, r.Form)
		shown.findOnPages(s.folder, found.evidence)
	}
	return show(s, w, http.StatusOK, "pane", shown)
}

// correct takes what a person says of a cell, and answers with what was typed, in the form of its column.
func (s *Server) correct(w http.ResponseWriter, r *http.Request) error {
	found, row, index, err := s.cellIn(r)
	if err != nil {
		return err
	}
	column, form := found.Compendium.Review.Columns[index], r.PostForm
	said := okfreport.Correction{Source: row.Source, Column: column.Name, Was: form.Get("was"), Typed: form.Get("value"), Confirmed: form.Has("confirmed")}
	if said.Typed != said.Was {
		values := lines(strings.ReplaceAll(said.Typed, ";", "\n"))
		for i, value := range values {
			values[i] = cmp.Or(review.Normal(column, value), value)
		}
		said.Typed = strings.Join(values, contracts.ValueSeparator)
	}
	// The correction is saved even if the tab is closed meanwhile.
	if err := compendium.CorrectCell(s.jobs.ctx, s.output(found.run), said); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(said.Cell())
}

// updateTable reviews the documents again with the form's columns. Only what is new or reworded is asked.
func (s *Server) updateTable(w http.ResponseWriter, r *http.Request) error {
	name, form := nameIn(r), r.PostForm
	run, err := s.reviewNamed(name)
	if err != nil {
		return err
	}
	j := &job{name: name, topic: run.Request.Topic, columns: []contracts.Column{}}
	for i := range min(len(form["name"]), len(form["type"]), len(form["question"]), len(form["choices"])) {
		column := contracts.Column{Name: form["name"][i], Type: contracts.ColumnType(form["type"][i]), Question: form["question"][i]}
		if column.Type == contracts.ChoiceColumn {
			column.Choices = lines(strings.ReplaceAll(form["choices"][i], ",", "\n"))
		}
		j.columns = append(j.columns, column)
	}
	s.jobs.turn.Lock()
	defer s.jobs.turn.Unlock()
	if s.jobs.begunBy(r) != nil || s.jobs.isTaken(name) || run.Working {
		return s.sendTo(w, r, "table", name)
	}
	config, refused := s.config(form.Get("profile"), form.Get("cap"), run.Request.Sources)
	config.Output, config.Language, config.IncludeIgnored = s.output(name), run.Request.Language, run.Request.IncludeIgnored
	if run.Request.Follow != nil {
		refused = errors.New("this review is of the documents that an earlier answer cited, so it can be changed only in a terminal")
	} else if warning := s.correctionsLost(r.Context(), name, j.columns); warning != nil && form.Get("warned") != warning.Error() {
		refused = warning
	}
	s.jobs.start(r, j, config, func(ctx context.Context, topic string, config compendium.Config) (*compendium.Result, error) {
		if refused != nil {
			return nil, &compendium.ConfigError{Err: refused}
		}
		return compendium.Review(ctx, topic, compendium.ReviewConfig{Config: config, Columns: j.columns})
	})
	return s.sendTo(w, r, "table", name)
}

// correctionsLost warns of the corrections that new columns have no place for, since those belong to a heading.
func (s *Server) correctionsLost(ctx context.Context, name string, columns []contracts.Column) error {
	found, err := s.loadTable(ctx, name)
	if err != nil {
		return nil // there is no table yet, or the review will say what is wrong with it
	}
	var lost []string
	for i, old := range found.Compendium.Review.Columns {
		isKept := slices.ContainsFunc(columns, func(c contracts.Column) bool { return strings.EqualFold(text.OneLine(c.Name), old.Name) })
		if !isKept && slices.ContainsFunc(found.Compendium.Review.Rows, func(row contracts.ReviewRow) bool { return row.Cells[i].Corrected }) {
			lost = append(lost, old.Name)
		}
	}
	if lost == nil {
		return nil
	}
	return fmt.Errorf("your corrections under “%s” would leave the table with that heading. Put the heading back, or update the table again to go on without them", strings.Join(lost, "” and “"))
}
