package webui

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"compendium"
	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/library"
	"compendium/okf"
	"compendium/pricing"
	"compendium/render"
)

// report is a compendium in the folder.
type report struct {
	*render.Loaded
	// name is the path of its OKF folder or, if the run wrote none, of the run's sidecar.
	name string
	// run is the name of the run that wrote it, if that is beside it.
	run string
	// evidence is the folder of its saved sources, or "" if that is outside ours.
	evidence string
	// standing is set if it was read from its run.
	standing *compendium.Standing
	// work is nil for a report that is too deep in the folder to be listed.
	work *work
}

// load opens the report that a request names, under the title that a person gave it.
func (s *Server) load(r *http.Request) (report, error) {
	found, err := s.open(r.Context(), nameIn(r))
	if err != nil || r.Form.Has("pane") {
		return found, err
	}
	if found.work = s.workOf(found.name); found.work != nil && found.work.Title != "" && r.Method != http.MethodPost {
		found.Compendium.Title = found.work.Title
	}
	return found, nil
}

func (s *Server) open(ctx context.Context, name string) (report, error) {
	found := report{name: name}
	file, err := s.folder.locate(found.name)
	if err != nil {
		return found, err
	}
	if run, isRun := strings.CutSuffix(found.name, journal.StateSuffix); isRun {
		// What people correct in a finished review is only in its bundle.
		if ended, _ := compendium.Glance(file); ended.Finished && ended.Request.Task == contracts.TaskReview && !ended.Request.Review.Propose {
			return s.open(ctx, render.OKF.Path(run))
		}
		if found.standing, err = compendium.Inspect(file); err != nil {
			return found, err
		}
		c := found.standing.SoFar()
		if c == nil {
			return found, errNoPage
		}
		found.Loaded, found.run, found.evidence = &render.Loaded{Compendium: c}, run, journal.BaseOf(file).Evidence()
		return found, nil
	}
	if run := strings.TrimSuffix(found.name, render.OKF.Path("")); exists(s.output(run)) {
		found.run = run
	}
	if evidence := library.EvidenceDir(file); s.folder.holds(evidence) {
		found.evidence = evidence
	}
	err = library.View(ctx, file, func() (err error) {
		found.Loaded, err = render.Load(file)
		return err
	})
	return found, err
}

// frameFor is that of a work's pages. Its log is that of its latest run, since a refresh outdates the one before.
func (s *Server) frameFor(w *work, title, report, current string) frame {
	f, kind, run := frame{Title: title, Download: report, Work: w}, "Report", ""
	if w != nil {
		f.Title, kind, run = cmp.Or(w.Title, title), w.Kind(), w.latest().Name
	}
	if report == "" {
		return f
	}
	f.Tabs = []tab{{kind, s.href("report", report), current == "report"}}
	if run != "" {
		f.Tabs = append(f.Tabs, tab{"Research log", s.href("run", run), current == "run"})
	}
	f.Tabs = append(f.Tabs, tab{"Audit", s.href("audit", report), current == "audit"})
	return f
}

func (s *Server) frameOf(found report, current string) frame {
	return s.frameFor(found.work, found.Compendium.Title, found.name, current)
}

type reportView struct {
	frame
	Body     render.Body
	Warnings []string
	Pane     *pane
	// Next is the form of a follow-up, which looks where the report did, and Earlier is what the report itself followed up.
	Next    questionForm
	Earlier *contracts.Earlier
	// IsCheck and IsWord report that it is about a draft, and that that is a Word file.
	IsCheck, IsWord bool
}

// report shows a report, and beside it the source of the quote that the address names. The page's script asks for that pane alone.
func (s *Server) report(w http.ResponseWriter, r *http.Request) error {
	found, err := s.load(r)
	if err != nil {
		return err
	}
	view := reportView{frame: s.frameOf(found, "report"), Warnings: found.Warnings, Pane: s.paneFor(found, r.Form)}
	if r.Form.Has("pane") {
		if view.Pane == nil {
			return errNoPage
		}
		return show(s, w, http.StatusOK, "pane", view.Pane)
	}
	run, hasRun := compendium.Glance(s.output(found.run))
	if !hasRun {
		run.Request.Scope.SourcesOnly = true // a follow-up then has the saved sources
	}
	view.Next = questionForm{question: questionOf(run, pricing.DefaultCap), Models: s.models(run.Profile, contracts.AgentAPI)}
	view.Earlier, view.IsCheck, view.IsWord = run.Request.Follow, found.Compendium.Statements != nil, keptDraft(found.evidence, ".docx") != nil
	view.Body, err = render.ToHTMLBody(found.Compendium, func(finding contracts.Finding, index int) string {
		if finding.ID == "" {
			return ""
		}
		return "?" + url.Values{"finding": {finding.ID}, "quote": {strconv.Itoa(index)}}.Encode()
	})
	if err != nil {
		return err
	}
	return show(s, w, http.StatusOK, "report.html", view)
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) error {
	found, err := s.load(r)
	if err != nil {
		return err
	}
	formats, err := render.ParseFormats([]string{r.Form.Get("format")})
	if err != nil {
		return refusal{http.StatusBadRequest, err.Error()}
	}
	base := filepath.Base(render.Base(string(journal.BaseOf(s.folder.join(found.name)))))
	packed, err := found.Pack(base, formats[0], render.Options{Evidence: found.evidence, Draft: keptDraft(found.evidence, ".docx")})
	if err != nil {
		return err
	}
	return sendFile(w, packed.Name, packed.Data)
}

// keptDraft is the file that a check was about, if it is of that format. It follows no link.
func keptDraft(evidence, extension string) []byte {
	draft, _ := okf.ReadFile(evidence, filepath.Base(journal.Base("").Draft(extension))) // most reports have none
	return draft
}

// sendFile has the browser save a file, and never show or run it.
func sendFile(w http.ResponseWriter, name string, data []byte) error {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = w.Write(data) // a browser that has left needs no answer
	return nil
}
