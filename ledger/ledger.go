// Package ledger ties claims to sources. It decides when two addresses are one
// source ([Identity]), numbers the sources of a report ([Assign]), cuts quotes
// from saved text ([Evidence]), and finds what a claim says that its quotes do
// not ([MissingFigures], [HasLink]).
//
// Everything here is pure: the same input gives the same output, with no I/O.
package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"compendium/contracts"
)

// Ledger lists the sources that a report may cite, in order of id.
type Ledger []Entry

// Entry is a source and the sections that cite it.
type Entry struct {
	contracts.Source
	Sections []string `json:"sections"`
}

// Use is one citation of a source, whose ID is ignored.
type Use struct {
	SectionID string           `json:"section_id"`
	Source    contracts.Source `json:"source"`
}

// version tells sources apart. A page whose text changed is a new source,
// because each id names the one saved text that its quotes were cut from.
type version struct{ identity, textHash string }

func versionOf(source contracts.Source) version {
	return version{Identity(source.URL), source.TextHash}
}

// Assign numbers the used sources C01, C02 and so on: by section id and then by
// order of use, so the order in which sections finished does not matter. A
// source in keep with the same identity and text keeps its id, and new ids
// follow the highest in keep, so that no id ever changes its meaning.
func Assign(uses []Use, keep []contracts.Source) Ledger {
	kept, last := map[version]string{}, 0
	for _, source := range slices.Backward(keep) {
		kept[versionOf(source)] = source.ID
		if n, err := strconv.Atoi(strings.TrimPrefix(source.ID, "C")); err == nil {
			last = max(last, n)
		}
	}
	var ledger Ledger
	positions := map[version]int{}
	bySection := func(a, b Use) int { return compareIDs(a.SectionID, b.SectionID) }
	for _, use := range slices.SortedStableFunc(slices.Values(uses), bySection) {
		key := versionOf(use.Source)
		if _, seen := positions[key]; !seen {
			source := use.Source
			if source.ID = kept[key]; source.ID == "" {
				last++
				source.ID = fmt.Sprintf("C%02d", last)
			}
			positions[key] = len(ledger)
			ledger = append(ledger, Entry{Source: source})
		}
		if entry := &ledger[positions[key]]; !slices.Contains(entry.Sections, use.SectionID) {
			entry.Sections = append(entry.Sections, use.SectionID)
		}
	}
	slices.SortStableFunc(ledger, func(a, b Entry) int { return compareIDs(a.ID, b.ID) })
	return ledger
}

// compareIDs puts C99 before C100.
func compareIDs(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

// ID returns the id of the entry with source's identity and text.
func (l Ledger) ID(source contracts.Source) (string, bool) {
	want := versionOf(source)
	for _, entry := range l {
		if entry.TextHash == want.textHash && versionOf(entry.Source) == want {
			return entry.ID, true
		}
	}
	return "", false
}

// Sources returns the entries as a report lists them.
func (l Ledger) Sources() []contracts.Source {
	var sources []contracts.Source
	for _, entry := range l {
		sources = append(sources, entry.Source)
	}
	return sources
}

// Check reports every source, citation and quote of c that the ledger does not back.
func (l Ledger) Check(c *contracts.Compendium) error {
	var problems []error
	listed := map[string]contracts.Source{}
	for _, source := range c.Sources {
		if id, ok := l.ID(source); !ok || id != source.ID {
			problems = append(problems, fmt.Errorf("source %s (%s) is not in the ledger", source.ID, source.URL))
			continue
		}
		listed[source.ID] = source
	}
	for _, section := range c.Sections {
		for _, finding := range slices.Concat(section.Findings, section.Unconfirmed) {
			name := fmt.Sprintf("section %s: finding %q", section.ID, finding.Title)
			for _, id := range finding.Citations {
				if _, ok := listed[id]; !ok {
					problems = append(problems, fmt.Errorf("%s cites %s, which is not in the ledger", name, id))
				}
			}
			for _, quote := range finding.Quotes {
				if listed[quote.SourceID].TextHash == "" {
					problems = append(problems, fmt.Errorf("%s quotes %s, of which the ledger has no saved text", name, quote.SourceID))
				}
			}
		}
	}
	return errors.Join(problems...)
}
