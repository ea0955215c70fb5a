package report

import (
	"cmp"
	"slices"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/ledger"
)

// Ledger gives an id to every source that the report will cite.
func Ledger(run journal.Run, records []Record) ledger.Ledger {
	var uses []ledger.Use
	for _, record := range records {
		if !contributes(run, record) {
			continue
		}
		for _, url := range record.citedURLs() {
			source, _ := record.Source(url)
			uses = append(uses, ledger.Use{SectionID: record.ID, Source: source})
		}
	}
	before := earlier(run)
	for _, section := range keptSections(run, records) {
		for _, finding := range slices.Concat(section.Findings, section.Unconfirmed) {
			for _, source := range before.Sources {
				if slices.Contains(finding.Citations, source.ID) {
					uses = append(uses, ledger.Use{SectionID: section.ID, Source: source})
				}
			}
		}
	}
	// One source has one entry: its first readable use, which is the newest text.
	best := map[string]contracts.Source{}
	for _, use := range uses {
		identity := ledger.Identity(use.Source.URL)
		if known, ok := best[identity]; !ok || known.TextHash == "" && use.Source.TextHash != "" {
			best[identity] = use.Source
		}
	}
	// Copies of one text are one source too, under the address of its first use.
	byText := map[string]contracts.Source{}
	for i := range uses {
		source := best[ledger.Identity(uses[i].Source.URL)]
		if first, copied := byText[source.TextHash]; copied && source.TextHash != "" {
			source = first
		}
		uses[i].Source, byText[source.TextHash] = source, source
	}
	// A source whose text changed keeps its id too, since kept sections cite it.
	keep := slices.Clone(before.Sources)
	for i, old := range keep {
		if now, ok := best[ledger.Identity(old.URL)]; ok && now.TextHash != old.TextHash {
			now.ID = old.ID
			keep[i] = now
		}
	}
	return ledger.Assign(uses, keep)
}

func (r Record) quotedURLs() (urls []string) {
	for _, finding := range r.Publishable() {
		for _, passage := range r.quoted(finding) {
			urls = append(urls, passage.URL)
		}
	}
	return urls
}

func (r Record) citedURLs() []string {
	urls := r.quotedURLs()
	for _, finding := range r.Unconfirmed {
		urls = append(urls, finding.Unread...)
	}
	return urls
}

// citationIDs maps each source's identity, and the hash of its text, to its id.
type citationIDs map[string]string

func newCitationIDs(sources ledger.Ledger) citationIDs {
	ids := citationIDs{}
	for _, entry := range sources {
		if ids[ledger.Identity(entry.URL)] = entry.ID; entry.TextHash != "" {
			ids[entry.TextHash] = entry.ID
		}
	}
	return ids
}

func (ids citationIDs) cite(finding *contracts.Finding, source contracts.Source) string {
	id := cmp.Or(ids[ledger.Identity(source.URL)], ids[source.TextHash])
	if !slices.Contains(finding.Citations, id) {
		finding.Citations = append(finding.Citations, id)
	}
	return id
}
