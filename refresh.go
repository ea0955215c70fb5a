package compendium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"compendium/activities"
	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/text"
	"compendium/ledger"
	"compendium/library"
	"compendium/render"
)

// Change is what a refresh did to one section.
type Change struct {
	SectionID string `json:"section_id"`
	Title     string `json:"title"`
	// Added and Removed are claims.
	Added     []string `json:"added,omitempty"`
	Removed   []string `json:"removed,omitempty"`
	Unchanged int      `json:"unchanged"`
}

// Refresh researches again those sections of an OKF bundle, or library entry,
// that are stale or whose quotes are no longer in their sources, and updates it
// in place. Citation ids stay, and so does every page that was edited by hand.
//
// The topic, language and scope come from the bundle. Local sources are read
// only from config.Sources. If nothing needs doing, no run is started.
func Refresh(ctx context.Context, bundle string, config Config) (*Result, error) {
	before, err := loadRefreshable(ctx, bundle)
	if err == nil {
		config, err = config.forRefresh(before)
	}
	if err != nil {
		return nil, &ConfigError{err}
	}
	l := launch{}
	if l.request, err = config.request(contracts.TaskRefresh, cmp.Or(before.Topic, before.Title)); err != nil {
		return nil, &ConfigError{err}
	}
	l.request.Refresh = &contracts.Refresh{Before: *before}
	if l.base, l.request.Refresh.Bundle, err = refreshBase(bundle, config.Output); err != nil {
		return nil, &ConfigError{err}
	}
	if l.corpus, err = config.readSources(ctx, l.request); err != nil {
		return nil, &ConfigError{err}
	}
	checked, err := audit.Check(ctx, before, audit.Options{Live: true, EvidenceDir: library.EvidenceDir(bundle), Corpus: *l.corpus, AllowHosts: config.AllowHosts})
	if err != nil {
		return nil, err
	}
	plan, warnings := dueSections(before, checked)
	if len(plan.Sections) == 0 {
		return &Result{Paths: []string{}, Warnings: warnings, Cost: Cost{USD: decimal.NewNullDecimal(decimal.Zero)}, Compendium: before}, nil
	}
	l.request.Plan = &plan
	for _, quote := range checked.Results {
		if quote.Status == audit.Changed || quote.Status == audit.Gone {
			l.request.Refresh.Outdated = append(l.request.Refresh.Outdated, quote.FindingID)
		}
	}
	result, err := config.start(ctx, l)
	if result != nil {
		result.Warnings = append(result.Warnings, warnings...)
	}
	return result, err
}

func loadRefreshable(ctx context.Context, bundle string) (*contracts.Compendium, error) {
	if info, err := os.Stat(bundle); err != nil {
		return nil, err
	} else if !info.IsDir() || library.Is(bundle) {
		return nil, fmt.Errorf("%s is not one compendium's OKF folder; name a BASE.okf, or an entry in a library's compendiums folder", bundle)
	}
	var loaded *render.Loaded
	err := library.View(ctx, bundle, func() (err error) {
		loaded, err = render.Load(bundle)
		return err
	})
	if err != nil {
		return nil, err
	}
	if !loaded.Compendium.PlainText {
		return nil, fmt.Errorf("%s has no quotes to tell what changed; research it afresh with: compendium create %s", bundle, text.ShellWord(loaded.Compendium.Title))
	}
	return loaded.Compendium, nil
}

// forRefresh makes the research go as it did the first time.
func (c Config) forRefresh(before *contracts.Compendium) (Config, error) {
	c.Language, c.PlanFile, c.Sections = before.Language, "", 0
	c.Domains, c.ExcludeDomains, c.Since = before.Scope.Domains, before.Scope.ExcludeDomains, before.Scope.Since
	citesFiles := slices.ContainsFunc(before.Sources, func(s contracts.Source) bool { return !ledger.IsWeb(s.URL) })
	switch sourcesOnly := before.Scope.SourcesOnly; {
	case (sourcesOnly || citesFiles) && len(c.Sources) == 0:
		return c, errors.New("this compendium rests on your own documents; name them again with --sources")
	case sourcesOnly && c.Web:
		return c, errors.New("this compendium was planned from your own documents, so it is not sent to a web search; leave out --web")
	case !sourcesOnly && len(c.Sources) > 0 && !c.Web:
		return c, errors.New("this compendium rests on the web too; add --web")
	}
	if before.Extractive {
		c.Profile = cmp.Or(c.Profile, "offline")
	}
	env, err := c.environment()
	if err != nil {
		return c, err
	}
	chosen, err := env.Resolve(c.Profile)
	if err == nil && before.Extractive != (chosen.API == contracts.NoAPI) {
		err = fmt.Errorf("profile %s would mix extracts with a model's findings; refresh with the kind of profile that wrote this compendium", chosen.Name)
	}
	return c, err
}

// refreshBase places the sidecars beside the bundle or, for a library's entry,
// in the working directory. It also returns the bundle's path from there.
func refreshBase(bundle, output string) (journal.Base, string, error) {
	absolute, err := filepath.Abs(bundle)
	if err != nil {
		return "", "", err
	}
	if _, _, isEntry := library.Locate(absolute); output == "" && !isEntry {
		output = filepath.Join(bundle, "..") + string(filepath.Separator)
	}
	base := baseFor(output, filepath.Base(render.Base(absolute))+"-refresh")
	dir, err := filepath.Abs(filepath.Dir(string(base)))
	if err != nil {
		return "", "", err
	}
	runs, _ := journal.List(filepath.Dir(string(base))) // the folder may not exist yet
	for _, run := range runs {
		refresh := run.Request.Refresh
		if refresh != nil && run.Resumable && activities.BundlePath(journal.Base(filepath.Join(dir, "run")), refresh) == absolute {
			return "", "", fmt.Errorf("an earlier refresh of %s is unfinished; continue it with: %s", bundle, recoverCommand(run.Base))
		}
	}
	relative, err := filepath.Rel(dir, absolute)
	return base, filepath.ToSlash(relative), err
}

func dueSections(before *contracts.Compendium, checked audit.Report) (plan contracts.ResearchPlan, warnings []string) {
	whole := before.Plan()
	plan.Title = whole.Title
	for i, section := range before.Sections {
		stale := !section.StaleAfter.IsZero() && !time.Now().Before(section.StaleAfter)
		switch due := stale || slices.Contains(checked.Outdated(), section.ID); {
		case due && section.Edited:
			warnings = append(warnings, fmt.Sprintf("%s, %q, is out of date, but was edited by hand and so is left as it is", section.ID, section.Title))
		case due:
			plan.Sections = append(plan.Sections, whole.Sections[i])
		}
	}
	if unknown := checked.Counts[audit.Unreachable] + checked.Counts[audit.NotChecked]; unknown > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of the quotes could not be checked, and are taken to hold; audit --live names them", unknown))
	}
	return plan, warnings
}

func changes(request contracts.Request, after *contracts.Compendium) []Change {
	claims := func(c *contracts.Compendium, id string) (all []string) {
		for _, section := range c.Sections {
			for _, finding := range section.Findings {
				if section.ID == id {
					all = append(all, finding.Claim)
				}
			}
		}
		return all
	}
	without := func(list, other []string) []string {
		return slices.DeleteFunc(slices.Clone(list), func(claim string) bool { return slices.Contains(other, claim) })
	}
	var all []Change
	for _, section := range request.Plan.Sections {
		was, is := claims(&request.Refresh.Before, section.ID), claims(after, section.ID)
		change := Change{SectionID: section.ID, Title: section.Title, Added: without(is, was), Removed: without(was, is)}
		change.Unchanged = len(is) - len(change.Added)
		all = append(all, change)
	}
	return all
}
