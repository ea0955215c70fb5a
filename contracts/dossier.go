package contracts

import "slices"

// Passage finds a passage by its id.
func (d Dossier) Passage(id string) (Passage, bool) {
	if i := slices.IndexFunc(d.Passages, func(p Passage) bool { return p.ID == id }); i >= 0 {
		return d.Passages[i], true
	}
	return Passage{}, false
}

// Source finds a source by its URL.
func (d Dossier) Source(url string) (Source, bool) {
	if i := slices.IndexFunc(d.Sources, func(s Source) bool { return s.URL == url }); i >= 0 {
		return d.Sources[i], true
	}
	return Source{}, false
}

// Issues says what the section lacks: the verifier's words or, if there was
// nothing to verify, why each finding was dropped.
func (d Dossier) Issues() []string {
	if d.Report != nil && !d.Empty() {
		return d.Report.Issues
	}
	var issues []string
	for _, dropped := range d.Dropped {
		issues = append(issues, dropped.ID+" was dropped: "+dropped.Problem)
	}
	return issues
}

// Empty reports whether the section has no finding left, of either kind.
func (d Dossier) Empty() bool { return len(d.Findings)+len(d.Unconfirmed) == 0 }
