package run

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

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
	folders := journal.Describe(journal.Base(strings.TrimSuffix(evidence, filepath.Ext(evidence)))).Request.Sources
	for _, cited := range earlier.Sources {
		switch saved, err := library.ReadEvidence(evidence, cited.TextHash); {
		case cited.Query != "": // the result of a query is no document
		case err == nil:
			o.Documents = append(slices.Clip(o.Documents), source.Document{
				URL: cited.URL, Title: cited.Title, Publisher: cited.Publisher, PublishedAt: cited.PublishedAt, Revision: cited.Revision,
				Authors: cited.Authors, DOI: cited.DOI, Status: cited.Status, Text: string(saved), Path: FileOf(cited.URL, folders),
			})
		case cited.TextHash != "" && len(o.Request.Sources) == 0:
			options.notify(fmt.Sprintf("%s has no sound copy of %s; name the document with --sources", evidence, cited.URL))
		}
	}
	if len(o.Documents)+len(o.Request.Sources) == 0 && !o.Web && !o.Request.Scope.Scholar {
		return o, fmt.Errorf("--follow: %s has no saved sources; add --sources or --web", o.Follow)
	}
	return o, nil
}

// FileOf returns the file that has an id among some sources, if it is still there.
func FileOf(url string, sources []string) string {
	for _, named := range sources {
		if file := filepath.Join(filepath.Dir(named), url); strings.Split(url, "/")[0] == filepath.Base(named) && exists(file) {
			return file
		}
	}
	return ""
}

// withSaved adds an earlier run's saved documents to the entries. A saved one is left out if its file is among them, under any id,
// or if an entry has its id and is not known to be another document. It renames the documents in follow to match.
func withSaved(entries []source.Entry, saved []source.Document, follow *contracts.Earlier) []source.Entry {
	byName, ids := map[string][]source.Entry{}, map[string]string{}
	for _, e := range entries {
		byName[path.Base(e.URL)] = append(byName[path.Base(e.URL)], e)
	}
	for _, document := range saved {
		origin, _ := os.Stat(document.Path) // most have no path
		document.Path = ""
		own, today := source.EntryOf(document), byName[path.Base(document.URL)]
		namesake := slices.IndexFunc(today, func(e source.Entry) bool { return e.URL == own.URL })
		same := slices.IndexFunc(today, func(e source.Entry) bool {
			file, _ := os.Stat(e.Path) // nil is the same as no file
			return os.SameFile(origin, file)
		})
		if same < 0 && namesake >= 0 && (origin == nil || today[namesake].TextHash == own.TextHash) {
			same = namesake
		}
		if same >= 0 {
			ids[document.URL] = today[same].URL
			continue
		} else if namesake >= 0 {
			document.URL = "earlier/" + document.URL
			ids[own.URL], own = document.URL, source.EntryOf(document)
		}
		entries = append(entries, own)
	}
	if follow != nil {
		follow.Rename(ids)
	}
	return entries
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
