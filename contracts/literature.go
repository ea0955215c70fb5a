package contracts

import "slices"

// Screening is what searches of the literature, and checks of cited works, left out.
type Screening struct {
	// Retracted works were set aside, and support no finding.
	Retracted []Source `json:"retracted,omitempty"`
	Outages   []Outage `json:"outages,omitempty"`
}

// Outage is a service that did not answer, so what it knows may be missing.
type Outage struct {
	Service string `json:"service"`
	Reason  string `json:"reason"`
}

// Join returns both screenings as one, with each work and each service once.
func (s Screening) Join(other Screening) Screening {
	s = Screening{Retracted: slices.Clone(s.Retracted), Outages: slices.Clone(s.Outages)}
	for _, work := range other.Retracted {
		if !slices.ContainsFunc(s.Retracted, func(had Source) bool { return had.URL == work.URL || had.DOI != "" && had.DOI == work.DOI }) {
			s.Retracted = append(s.Retracted, work)
		}
	}
	for _, outage := range other.Outages {
		if !slices.ContainsFunc(s.Outages, func(had Outage) bool { return had.Service == outage.Service }) {
			s.Outages = append(s.Outages, outage)
		}
	}
	return s
}
