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
// nothing to verify, what became of each finding.
func (d Dossier) Issues() []string {
	if d.Report != nil && !d.Empty() {
		return d.Report.Issues
	}
	var issues []string
	for _, dropped := range d.Dropped {
		issues = append(issues, dropped.ID+" was dropped: "+dropped.Problem)
	}
	for _, unread := range d.Unconfirmed {
		issues = append(issues, unread.ID+" is unconfirmed: "+unread.Problem)
	}
	return issues
}

// Empty reports whether the section has no finding with a readable source.
func (d Dossier) Empty() bool { return len(d.Findings) == 0 }

// Pending returns the findings that have not passed: the new, the repaired and the failed.
func (d Dossier) Pending() []Candidate {
	return slices.DeleteFunc(slices.Clone(d.Findings), Candidate.Passed)
}

// HasFailures reports whether any finding has not passed, whatever the cause.
func (d Dossier) HasFailures() bool { return len(d.Pending())+len(d.Unconfirmed)+len(d.Dropped) > 0 }

// Count is how many findings the section has had, whatever became of them.
func (d Dossier) Count() int { return len(d.Findings) + len(d.Unconfirmed) + len(d.Dropped) }
