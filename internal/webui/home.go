package webui

import (
	"cmp"
	"net/http"

	"compendium/internal/journal"
)

type homeView struct {
	frame
	lists
	Question questionForm
}

// MostDraftMB is the size of the largest file that can be checked.
func (homeView) MostDraftMB() int { return mostDraftBytes >> 20 }

func (s *Server) home(w http.ResponseWriter, r *http.Request) error {
	asked := question{Job: jobIn(cmp.Or(r.Form.Get("job"), "ask")), Topic: r.Form.Get("topic")}
	if name := r.Form.Get("again"); name != "" {
		run, err := s.inspect(name)
		if err != nil {
			return err
		}
		asked = questionOf(run.Listing, run.Result.Cost.Cap)
		asked.Text = string(keptDraft(journal.BaseOf(run.Sidecar).Evidence(), ".md"))
	}
	return s.showHome(w, r, asked, nil)
}

func (s *Server) showHome(w http.ResponseWriter, r *http.Request, asked question, problem error) error {
	found := s.folder.scan()
	view := homeView{lists: s.listsOf(found, r.Form), Question: s.questionForm(asked, found, problem)}
	return show(s, w, statusFor(view.Question.Problem), "home.html", view)
}
