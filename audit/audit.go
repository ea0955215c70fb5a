// Package audit checks, with no model, whether a compendium's quotes are still
// in their sources: in the saved copies, or in the sources as they are now.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/library"
	"compendium/render"
)

// Status is the outcome of one check.
type Status string

// The outcomes.
const (
	// Intact means that the quote is in the source, or that the link works.
	Intact Status = "intact"
	// Changed means that the source was read, and no longer has the quote or declares another status.
	Changed Status = "changed"
	// Gone means that the server or the folder has no such source any more.
	Gone Status = "gone"
	// Retracted means that the source is a scholarly work that has been retracted.
	Retracted Status = "retracted"
	// Unreachable means that the source could not be read this time.
	Unreachable Status = "unreachable"
	// NotChecked means that there was nothing at hand to check against.
	NotChecked Status = "not_checked"
)

// IsProblem reports whether the status calls for a person's attention.
func (s Status) IsProblem() bool { return s.IsOutdated() || s == Unreachable }

// IsOutdated reports whether the quote is known to support its finding no longer.
func (s Status) IsOutdated() bool { return s == Changed || s == Gone || s == Retracted }

// Options say what to check against.
type Options struct {
	// EvidenceDir holds the saved copies. [Run] finds it by itself.
	EvidenceDir string
	// Live checks against the sources as they are now.
	Live bool
	// Sources are the files and folders in which Live looks for local sources.
	// A path that a compendium names is never opened.
	Sources []string
	// AllowHosts may be at a private or loopback address.
	AllowHosts []string
	// NoLookUps keeps Live from asking the scholarly services whether a cited work has been retracted.
	NoLookUps bool
	// Getenv and EnvFile give those services' addresses. The default is [os.Getenv], and no file.
	Getenv  func(string) string
	EnvFile string
}

// ErrOptions marks a failure of [Run] that lies in Sources or AllowHosts.
var ErrOptions = errors.New("cannot start the audit")

// Result is the check of one quote or, in a compendium without quotes, of one link.
type Result struct {
	SectionID string `json:"section_id,omitempty"`
	FindingID string `json:"finding_id,omitempty"`
	Finding   string `json:"finding,omitempty"`
	SourceID  string `json:"source_id"`
	URL       string `json:"url"`
	Quote     string `json:"quote,omitempty"`
	Status    Status `json:"status"`
	Reason    string `json:"reason,omitempty"`

	table *contracts.QuotedTable
	// picture is set for evidence that is one, on page.
	page    int
	picture contracts.Picture
}

// Report is the audit of one compendium.
type Report struct {
	Path  string `json:"path,omitempty"`
	Title string `json:"title"`
	// Links reports that there were no quotes, so each source's link was checked.
	Links   bool           `json:"links"`
	Counts  map[Status]int `json:"counts"`
	Results []Result       `json:"results"`
	// Problems are faults of the compendium or its evidence as a whole.
	Problems []string `json:"problems,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Failed reports whether anything calls for a person's attention, or could not be checked.
func (r Report) Failed() bool {
	return len(r.Problems) > 0 || slices.ContainsFunc(r.Results, func(r Result) bool { return r.Status != Intact })
}

// Outdated returns the ids of the sections with a quote that is changed, gone or retracted.
func (r Report) Outdated() []string {
	var ids []string
	for _, result := range r.Results {
		if result.Status.IsOutdated() && result.SectionID != "" {
			ids = append(ids, result.SectionID)
		}
	}
	return slices.Compact(ids)
}

// Run audits the compendium at path, or every entry if path is a library. An
// entry that cannot be read is a problem in its report, and stops no other.
func Run(ctx context.Context, path string, opts Options) ([]Report, error) {
	reports, compendiums, err := load(ctx, path)
	if err != nil {
		return nil, err
	}
	checker, err := newChecker(ctx, opts)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", ErrOptions, err))
	}
	for i, c := range compendiums {
		if c == nil {
			continue
		}
		if opts.EvidenceDir == "" {
			checker.EvidenceDir = library.EvidenceDir(reports[i].Path)
		}
		if err := checker.check(ctx, c, &reports[i]); err != nil {
			return nil, err
		}
	}
	return reports, nil
}

// load holds a library's lock only to read, not while sources are fetched.
func load(ctx context.Context, path string) (reports []Report, compendiums []*contracts.Compendium, err error) {
	entries, isLibrary := []library.Entry{{Path: path}}, library.Is(path)
	if isLibrary {
		if entries, err = library.List(ctx, path); err != nil {
			return nil, nil, err
		}
	}
	reports, compendiums = make([]Report, len(entries)), make([]*contracts.Compendium, len(entries))
	err = library.View(ctx, path, func() error {
		for i, entry := range entries {
			reports[i] = Report{Path: entry.Path, Title: entry.Title, Counts: map[Status]int{}, Results: []Result{}}
			switch loaded, err := render.Load(entry.Path); {
			case err == nil:
				compendiums[i], reports[i].Warnings = loaded.Compendium, loaded.Warnings
			case isLibrary:
				reports[i].Problems = []string{err.Error()}
			default:
				return err
			}
		}
		return nil
	})
	return reports, compendiums, err
}

// Check audits one compendium. If it has no quotes at all, as Compendium
// Scribe's have none, its links are fetched whether or not opts.Live is set.
func Check(ctx context.Context, c *contracts.Compendium, opts Options) (Report, error) {
	var report Report
	checker, err := newChecker(ctx, opts)
	if err == nil {
		err = checker.check(ctx, c, &report)
	}
	return report, err
}

const maxSourcesAtOnce = 8

func (k *checker) check(ctx context.Context, c *contracts.Compendium, report *Report) error {
	report.Title, report.Results = c.Title, quotesOf(c)
	if report.Links = !slices.ContainsFunc(report.Results, func(r Result) bool { return r.Status == "" }); report.Links {
		report.Results = []Result{}
		for _, s := range c.Sources {
			report.Results = append(report.Results, Result{SourceID: s.ID})
		}
	}
	bySource := map[string][]*Result{}
	for i := range report.Results {
		result := &report.Results[i]
		if result.Status == NotChecked {
			continue
		}
		result.Status, result.Reason = Gone, "the compendium lists no such source"
		bySource[result.SourceID] = append(bySource[result.SourceID], result)
	}
	problems := make([]string, len(c.Sources))
	k.lookUp = !k.NoLookUps && !c.Scope.SourcesOnly
	k.recordsStatus, k.review = recordsStatus(c), c.Review
	covered := k.coveredFolders(c)
	resultsOf := make([][]*Result, len(c.Sources))
	for i, s := range c.Sources {
		resultsOf[i] = bySource[s.ID]
		delete(bySource, s.ID)
	}
	err := cores.Try(maxSourcesAtOnce, len(c.Sources), func(i int) error {
		switch {
		case len(resultsOf[i]) == 0:
		case k.Live || report.Links:
			return k.checkLive(ctx, c.Sources[i], covered, resultsOf[i])
		default:
			problems[i] = k.checkSaved(c.Sources[i], resultsOf[i])
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	report.Problems = slices.DeleteFunc(problems, func(p string) bool { return p == "" })
	report.Counts = map[Status]int{}
	for _, result := range report.Results {
		report.Counts[result.Status]++
	}
	return nil
}

// quotesOf returns a result to fill in for each quote. A finding without one,
// which is what an edit can leave, is counted too and not passed over.
func quotesOf(c *contracts.Compendium) []Result {
	results := []Result{}
	for _, s := range c.Sections {
		for _, f := range s.Findings {
			if len(f.Quotes) == 0 && c.Statements == nil { // of a check, one that nothing supports has none
				results = append(results, Result{
					SectionID: s.ID, FindingID: f.ID, Finding: f.Title,
					Status: NotChecked, Reason: "a finding has no quote with its source named below it",
				})
			}
			for _, q := range f.Quotes {
				results = append(results, Result{SectionID: s.ID, FindingID: f.ID, Finding: f.Title, SourceID: q.SourceID, Quote: q.Text, table: q.Table, page: q.Page, picture: q.Picture})
			}
		}
	}
	return results
}
