package webui

import (
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"compendium"
	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/journal"
	"compendium/internal/run"
	"compendium/library"
)

// tidying makes the handler of a change to a work, which says where the browser goes next. No job starts meanwhile.
func (s *Server) tidying(change func(*http.Request, work) (next string, _ error)) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		s.jobs.turn.Lock()
		defer s.jobs.turn.Unlock()
		found := s.workOf(nameIn(r))
		if found == nil {
			return errNoPage
		}
		next, err := change(r, *found)
		if err == nil && r.Form.Has("listed") {
			next = s.href("")
		}
		if err == nil {
			http.Redirect(w, r, next, http.StatusSeeOther)
		}
		return err
	}
}

func (s *Server) stop(_ *http.Request, w work) (next string, _ error) {
	for _, begun := range w.runs {
		if j := s.jobs.named(begun.Name); j.running() {
			j.cancel()
			<-j.done
		}
		sidecar, err := s.folder.locate(begun.Name + journal.StateSuffix)
		if err == nil && !begun.Finished {
			err = compendium.Stop(sidecar)
		}
		// Nobody can go on with a run that cannot be opened, so that is stopped already.
		if err != nil && journal.BaseOf(sidecar).Busy() {
			return "", err
		}
	}
	return s.href("run", w.latest().Name), nil
}

// rename takes an empty title to mean the first one.
func (s *Server) rename(r *http.Request, w work) (next string, _ error) {
	return s.hrefOf(w), disk.WriteFile(s.folder.join(titleFile(w.Name)), []byte(text.Squeeze(r.PostForm.Get("title"))))
}

// remove stops a work, and moves its files to the bin.
func (s *Server) remove(r *http.Request, w work) (next string, _ error) {
	if _, err := s.stop(r, w); err != nil {
		return "", err
	}
	if w.Name == "." {
		return "", refusal{http.StatusConflict, "This report is the folder that is being served, so it cannot be removed here."}
	} else if slices.ContainsFunc(w.runs, func(begun namedRun) bool { return journal.Base(s.folder.join(begun.Name)).Busy() }) {
		return "", refusal{http.StatusConflict, "It has been told to stop, and is waiting for its calls to end. Remove it once they have."}
	}
	title, _ := s.titleOf(w)
	id, err := s.folder.remove(r.Context(), removed{Title: title, At: time.Now(), Names: s.filesOf(w)})
	return s.href("") + "?removed=" + id, err
}

func (s *Server) putBack(w http.ResponseWriter, r *http.Request) error {
	s.jobs.turn.Lock()
	defer s.jobs.turn.Unlock()
	for _, gone := range s.folder.removed() {
		if gone.ID == nameIn(r) {
			if err := s.folder.move(r.Context(), gone.Names, gone.place(), "."); err != nil {
				return err
			}
			s.folder.forget(gone)
		}
	}
	return s.sendTo(w, r, "")
}

// filesOf names what a work's runs wrote, and its reports with their saved sources. Any other file stays, whatever its name.
func (s *Server) filesOf(w work) (names []string) {
	files := []string{s.folder.join(titleFile(w.Name))}
	for _, report := range w.reports {
		files = append(files, s.folder.join(report), library.EvidenceDir(s.folder.join(report)))
	}
	for _, begun := range w.runs {
		base := journal.Base(s.folder.join(begun.Name))
		files = append(append(files, base.Sidecars()...), base.Evidence())
		// A review keeps the columns that were proposed for it.
		begun.Request.Review.Propose = begun.Request.Task == contracts.TaskReview
		if begun.refreshes == "" {
			files = append(files, run.Outputs(base, begun.Request)...)
		}
	}
	for _, file := range files {
		if name, err := filepath.Rel(s.folder.dir, file); err == nil && filepath.IsLocal(name) && exists(file) && !slices.Contains(names, filepath.ToSlash(name)) {
			names = append(names, filepath.ToSlash(name))
		}
	}
	return names
}
