package contracts

import "slices"

// Papers are the scholarly works that one invocation read, and what it left out.
type Papers struct {
	For Key `json:"for"`
	// Searched names the services that were searched. An open copy is found without a search.
	Searched []string `json:"searched,omitempty"`
	// Sources have no id yet.
	Sources []Source `json:"sources,omitempty"`
	Screening
}

// AbstractOnly is the Version of a source of which only the abstract could be read.
const AbstractOnly = "abstract"

// SameWork reports whether two sources are one page, or copies of one scholarly work.
func (s Source) SameWork(other Source) bool {
	return s.URL == other.URL || s.DOI != "" && s.DOI == other.DOI
}

// Screening is what searches of the literature, and checks of cited works, left out.
type Screening struct {
	// Retracted works were set aside, and support no finding.
	Retracted []Source `json:"retracted,omitempty"`
	// Replaced are the addresses of the open copies that were read in place of something unreadable.
	Replaced []string `json:"replaced,omitempty"`
	Outages  []Outage `json:"outages,omitempty"`
}

// Outage is a service that did not answer, so what it knows may be missing.
type Outage struct {
	Service string `json:"service"`
	Reason  string `json:"reason"`
}

// Join returns both screenings as one, with each work and each service once.
func (s Screening) Join(other Screening) Screening {
	s = Screening{Retracted: slices.Clone(s.Retracted), Outages: slices.Clone(s.Outages), Replaced: slices.Concat(s.Replaced, other.Replaced)}
	slices.Sort(s.Replaced)
	s.Replaced = slices.Compact(s.Replaced)
	for _, work := range other.Retracted {
		if !slices.ContainsFunc(s.Retracted, work.SameWork) {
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
