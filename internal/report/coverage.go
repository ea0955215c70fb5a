package report

import (
	"slices"

	"compendium/contracts"
	"compendium/internal/evidence/sight"
	"compendium/internal/journal"
	"compendium/ledger"
)

// Coverage counts the user's documents, and those that the run's researchers have been shown so far, or are being sent.
// Only a call whose reply was accepted counts, so a crash or a retry changes nothing.
func Coverage(run journal.Run, sending ...journal.Shown) contracts.Examined {
	request := run.Request
	if request.Documents == 0 {
		return contracts.Examined{}
	}
	if request.Draft != "" {
		return draftCoverage(run)
	}
	var shown, whole []string
	var pictured []contracts.Look
	var looked []contracts.Looked
	count := func(call journal.Shown) {
		shown, whole = append(shown, call.Excerpted...), append(whole, call.Whole...)
		pictured, looked = append(pictured, call.Pictured...), append(looked, call.Looked...)
	}
	reviewed, _ := Table(run) // most runs have none
	for _, row := range reviewed.Rows {
		if row.IsShown() {
			shown = append(shown, row.Source.URL)
		}
		if row.Whole {
			whole = append(whole, row.Source.URL)
		}
	}
	// A search by words sends nothing, and the traces of some releases do not say what was sent.
	isRecorded := !run.Profile.Offline()
	for _, attempt := range run.Attempts() {
		if run.Checkpoint(attempt.Invocation).Attempt == attempt.ID {
			count(attempt.Shown)
			isRecorded = isRecorded && (attempt.Invocation.Stage != contracts.StageRead || len(attempt.Excerpted) > 0 || run.Graph > 1 && len(attempt.Sent) == 0)
		}
	}
	for _, call := range sending {
		count(call)
	}
	mostWhole := request.Documents
	if !isRecorded || request.Refresh != nil {
		records, _ := Records(run) // an output that cannot be decoded has stopped the run
		kept := keptSections(run, records)
		quoted := citedBy(kept, earlier(run))
		if !isRecorded {
			for _, record := range records {
				quoted = append(quoted, record.quotedURLs()...)
			}
		}
		// What is quoted was looked at. A web address is the user's own only if nothing else was read.
		shown = append(shown, slices.DeleteFunc(quoted, func(url string) bool { return request.Public() && ledger.IsWeb(url) })...)
		if len(kept) > 0 {
			// The sections that a refresh keeps have seen no more than they had.
			mostWhole = earlier(run).Coverage.Whole
		}
	}
	return contracts.Examined{
		Documents: request.Documents, Skipped: request.Skipped,
		Shown: min(countDistinct(shown), request.Documents), Whole: min(countDistinct(whole), mostWhole),
		Unseen: contracts.NamePages(slices.DeleteFunc(pictured, func(page contracts.Look) bool { return sight.Has(looked, page) })),
	}
}

func citedBy(sections []contracts.Section, report contracts.Compendium) (urls []string) {
	for _, section := range sections {
		for _, finding := range section.Findings {
			for _, quote := range finding.Quotes {
				if source, ok := report.Source(quote.SourceID); ok {
					urls = append(urls, source.URL)
				}
			}
		}
	}
	return urls
}

func countDistinct(urls []string) int {
	slices.Sort(urls)
	return len(slices.Compact(urls))
}
