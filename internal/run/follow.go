package run

import (
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/collection/source"
	"compendium/internal/journal"
	"compendium/internal/report"
	"compendium/library"
	"compendium/render"
)

// following returns the order with what it needs of the report that it follows: what that said, and its saved sources.
func (o Order) following(options Options) (Order, error) {
	if o.Follow == "" {
		return o, nil
	}
	earlier, evidence, err := loadEarlier(o.Follow)
	if err != nil {
		return o, fmt.Errorf("--follow: %w", err)
	}
	o.Request.Follow = report.Earlier(earlier)
	for _, cited := range earlier.Sources {
		saved, err := library.ReadEvidence(evidence, cited.TextHash)
		if cited.Query != "" {
			continue // the result of a query is no document
		} else if err == nil {
			o.Documents = append(slices.Clip(o.Documents), source.Document{
				URL: cited.URL, Title: cited.Title, Publisher: cited.Publisher, PublishedAt: cited.PublishedAt, Revision: cited.Revision,
				Authors: cited.Authors, DOI: cited.DOI, Status: cited.Status, Text: string(saved),
			})
		} else if cited.TextHash != "" && len(o.Request.Sources) == 0 {
			options.notify(fmt.Sprintf("%s has no sound copy of %s; name the document with --sources", evidence, cited.URL))
		}
	}
	if len(o.Documents)+len(o.Request.Sources) == 0 && !o.Web && !o.Request.Scope.Scholar {
		return o, fmt.Errorf("--follow: %s has no saved sources; add --sources or --web", o.Follow)
	}
	return o, nil
}

// loadEarlier reads a compendium, or else the result of the run that one of whose files is named. It also returns its evidence folder.
func loadEarlier(name string) (*contracts.Compendium, string, error) {
	for _, path := range []string{name, render.OKF.Path(render.Base(string(journal.BaseOf(name))))} {
		if loaded, err := render.Load(path); err == nil {
			return loaded.Compendium, library.EvidenceDir(path), nil
		}
	}
	base, isRun := named(name)
	if !isRun {
		_, err := render.Load(name)
		return nil, "", err
	}
	run, err := journal.Read(base)
	if err == nil && (run.Published == nil || !run.Request.Task.MakesReport()) {
		err = fmt.Errorf("%s has published no report; if it has stopped, continue it with: %s", name, RecoverCommand(base))
	}
	if err != nil {
		return nil, "", err
	}
	c, err := report.Compendium(run)
	return c, base.Evidence(), err
}
