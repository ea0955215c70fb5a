package webui

import (
	"context"
	"net/http"
	"path"
	"slices"
	"strings"

	"compendium"
	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/ledger"
	"compendium/pricing"
	"compendium/render"
)

type auditView struct {
	frame
	Name string
	// Checked is nil if there was nothing to check without asking the web. Live reports that the web was asked.
	Checked *audit.Report
	Live    bool
	Counts  []statusCount
	// Doubts are the results that are not intact.
	Doubts []audit.Result
	// Picker is set if the report cites the user's own files.
	Picker *picker
	// Models is set if the report can be refreshed.
	Models  *models
	Cap     string
	Problem string
	Notices []string
}

type statusCount struct {
	Status audit.Status
	N      int
}

// audit checks a report against its saved sources or, when the form asks, against the sources as they are now.
func (s *Server) audit(w http.ResponseWriter, r *http.Request) error {
	found, err := s.load(r)
	if err != nil {
		return err
	}
	if r.Method == http.MethodGet || r.Method == http.MethodHead {
		return s.showAudit(w, r, found, s.auditForm(found, nil))
	}
	view := s.auditForm(found, r)
	sources, err := s.folder.checkSources(pickedIn(r))
	if err == nil {
		var checked audit.Report
		options := audit.Options{Live: true, EvidenceDir: found.evidence, Sources: sources, AllowHosts: s.options.AllowHosts, EnvFile: s.options.EnvFile}
		if checked, err = audit.Check(r.Context(), found.Compendium, options); err == nil {
			view.Checked, view.Live = &checked, true
		}
	}
	if err != nil {
		view.Problem = err.Error()
	}
	return s.showAudit(w, r, found, view)
}

// auditForm returns the form with the values that were sent or, if sent is nil, with those of the report's run.
func (s *Server) auditForm(found report, sent *http.Request) auditView {
	c := found.Compendium
	view := auditView{frame: s.frameOf(found, "audit"), Name: found.name, Cap: pricing.DefaultCap.String()}
	sources, profile := s.folder.sources, ""
	if run, ok := compendium.Glance(s.output(found.run)); found.run != "" && ok {
		sources, profile = run.Request.Sources, run.Profile
	}
	if sent != nil {
		sources, profile, view.Cap = pickedIn(sent), sent.PostForm.Get("profile"), sent.PostForm.Get("cap")
	}
	if c.Scope.SourcesOnly || slices.ContainsFunc(c.Sources, func(source contracts.Source) bool { return !ledger.IsWeb(source.URL) }) {
		offered := s.picker(s.folder.scan(), sources)
		view.Picker = &offered
	}
	if isFolder(s.folder.join(found.name)) && c.PlainText {
		offered := s.models(profile, contracts.AgentAPI)
		offered.keep(func(m model) bool { return c.Extractive == (m.API == contracts.NoAPI) })
		view.Models = &offered
	}
	return view
}

func (s *Server) showAudit(w http.ResponseWriter, r *http.Request, found report, view auditView) error {
	// The audit of a report with no quotes fetches its links, which only a click may set off.
	hasQuotes := slices.ContainsFunc(found.Compendium.Sections, func(section contracts.Section) bool {
		return slices.ContainsFunc(section.Findings, func(f contracts.Finding) bool { return len(f.Quotes) > 0 })
	})
	if view.Checked == nil && hasQuotes {
		checked, err := audit.Check(r.Context(), found.Compendium, audit.Options{EvidenceDir: found.evidence})
		if err != nil {
			return err
		}
		view.Checked = &checked
	}
	if view.Checked != nil {
		for _, result := range view.Checked.Results {
			i := slices.IndexFunc(view.Counts, func(c statusCount) bool { return c.Status == result.Status })
			if i < 0 {
				i, view.Counts = len(view.Counts), append(view.Counts, statusCount{Status: result.Status})
			}
			if view.Counts[i].N++; result.Status != audit.Intact {
				view.Doubts = append(view.Doubts, result)
			}
		}
	}
	return show(s, w, statusFor(view.Problem), "audit.html", view)
}

// refresh researches again whatever of a report is out of date.
func (s *Server) refresh(w http.ResponseWriter, r *http.Request) error {
	found, err := s.load(r)
	if err != nil {
		return err
	}
	view, scope := s.auditForm(found, r), found.Compendium.Scope
	config, err := s.config(r.PostForm.Get("profile"), r.PostForm.Get("cap"), pickedIn(r))
	if err != nil {
		view.Problem = err.Error()
		return s.showAudit(w, r, found, view)
	}
	slug := text.Slug(strings.TrimSuffix(path.Base(found.name), render.OKF.Path(""))) + "-refresh"
	s.jobs.turn.Lock()
	defer s.jobs.turn.Unlock()
	if begun := s.jobs.begunBy(r); begun != nil {
		return s.sendTo(w, r, "run", begun.name)
	}
	for _, begun := range s.jobs.underWay() {
		if begun.refreshes == found.name {
			return s.sendTo(w, r, "run", begun.name)
		}
	}
	j := &job{name: s.folder.freeName(slug, s.jobs.isTaken), topic: found.Compendium.Title, refreshes: found.name}
	j.back = func(w http.ResponseWriter, r *http.Request, ended outcome) error {
		view := view
		if ended.err != nil {
			view.Problem = ended.err.Error()
		} else {
			view.Notices = append([]string{"Nothing needed refreshing, and nothing was spent."}, ended.result.Warnings...)
		}
		return s.showAudit(w, r, found, view)
	}
	config.Output, config.Web = s.output(j.name), !scope.SourcesOnly && !scope.NoWeb
	s.jobs.start(r, j, config, func(ctx context.Context, _ string, config compendium.Config) (*compendium.Result, error) {
		return compendium.Refresh(ctx, s.folder.join(found.name), config)
	})
	return s.sendTo(w, r, "run", j.name)
}
