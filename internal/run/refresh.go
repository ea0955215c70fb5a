package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/journal"
	"compendium/internal/model/profile"
	"compendium/ledger"
	"compendium/library"
	"compendium/render"
)

// Refresh researches again the sections of a bundle that are out of date. If none
// is, the outcome has no run, and the compendium is returned as it stands.
func Refresh(ctx context.Context, bundle string, order Order, options Options) (*Outcome, *contracts.Compendium, error) {
	before, err := loadRefreshable(ctx, bundle)
	if err == nil && before.Review != nil && before.Answer.IsEmpty() {
		outcome, err := reviewAgain(ctx, filepath.Clean(bundle), before, order, options)
		return outcome, nil, err
	}
	var l launch
	if err == nil {
		l, err = prepareRefresh(ctx, bundle, before, order, options)
	}
	if err != nil {
		return nil, nil, &UsageError{err}
	}
	chosen, _ := options.Env.Resolve(l.Profile) // it resolved when the refresh was prepared
	checked, err := audit.Check(l.corpus.Attach(ctx), before, audit.Options{
		Live: true, EvidenceDir: library.EvidenceDir(bundle), AllowHosts: order.Request.AllowHosts,
		NoLookUps: !profile.LooksUp(chosen, before.Scope), Getenv: options.Env.Process, EnvFile: options.Env.File(),
	})
	if err != nil {
		return nil, nil, err
	}
	confirmable, err := confirmableSections(ctx, before, order.Request.AllowHosts)
	if err != nil {
		return nil, nil, err
	}
	plan, warnings := dueSections(before, checked, confirmable)
	if len(plan.Sections) == 0 {
		return &Outcome{Warnings: warnings}, before, nil
	}
	l.Request.Plan = &plan
	for _, quote := range checked.Results {
		if quote.Status.IsOutdated() {
			l.Request.Refresh.Outdated = append(l.Request.Refresh.Outdated, quote.FindingID)
		}
		if cited, _ := before.Source(quote.SourceID); quote.Status == audit.Retracted && !slices.ContainsFunc(l.Request.Refresh.Retracted, cited.SameWork) {
			l.Request.Refresh.Retracted = append(l.Request.Refresh.Retracted, cited)
		}
	}
	outcome, err := l.start(ctx, options)
	if outcome != nil {
		outcome.Warnings = append(outcome.Warnings, warnings...)
	}
	return outcome, nil, err
}

func prepareRefresh(ctx context.Context, bundle string, before *contracts.Compendium, order Order, options Options) (l launch, err error) {
	if l.Order, err = order.asBefore(before, options.Env); err != nil {
		return l, err
	}
	if l.Request, err = l.request(); err != nil {
		return l, err
	}
	l.Request.Refresh = &contracts.Refresh{Before: *before}
	if l.base, l.Request.Refresh.Bundle, err = refreshBase(bundle, order.Output); err != nil {
		return l, err
	}
	l.corpus, err = options.readSources(ctx, l.Request)
	return l, err
}

// confirmableSections returns the sections with an unconfirmed finding whose source can now be read.
func confirmableSections(ctx context.Context, before *contracts.Compendium, allowHosts []string) ([]string, error) {
	const mostFetches = 8
	fetcher, err := source.NewFetcher(source.FetchOptions{AllowHosts: allowHosts})
	if err != nil {
		return nil, err
	}
	return cores.Map(mostFetches, before.Sections, func(section contracts.Section) (string, error) {
		for _, finding := range section.Unconfirmed {
			for _, id := range finding.Citations {
				cited, _ := before.Source(id)
				if _, err := fetcher.Fetch(ctx, cited.URL); err == nil {
					return section.ID, nil
				}
			}
		}
		return "", ctx.Err()
	})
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
	if loaded.Compendium.Statements != nil {
		return nil, fmt.Errorf("%s is the check of a draft; repeat that command, which judges only what has changed", bundle)
	}
	if !loaded.Compendium.PlainText {
		return nil, fmt.Errorf("%s has no quotes to tell what changed; research it afresh with: compendium create %s", bundle, text.ShellWord(loaded.Compendium.Title))
	}
	return loaded.Compendium, nil
}

// asBefore gives the order the topic, language and scope of the earlier report, and refuses flags that contradict them.
func (o Order) asBefore(before *contracts.Compendium, env profile.Environment) (Order, error) {
	typed := o.Request
	o.Plan, o.PlanFile, o.Request = nil, "", contracts.Request{
		Task: contracts.TaskRefresh, Topic: cmp.Or(before.Topic, before.Title), Language: before.Language, Scope: before.Scope,
		Sources: typed.Sources, IncludeIgnored: typed.IncludeIgnored, AllowHosts: typed.AllowHosts,
	}
	citesFiles := slices.ContainsFunc(before.Sources, func(s contracts.Source) bool { return !ledger.IsWeb(s.URL) })
	switch sourcesOnly := before.Scope.SourcesOnly; {
	case (sourcesOnly || citesFiles) && len(typed.Sources) == 0:
		return o, errors.New("this compendium rests on your own documents; name them again with --sources")
	case typed.Scope.Scholar && !before.Scope.Scholar:
		return o, errors.New("this compendium does not rest on the literature; leave out --scholar")
	case before.Scope.NoWeb && o.Web:
		return o, errors.New("this compendium does not rest on the web; leave out --web")
	case before.Scope.Scholar:
		o.Web = !before.Scope.NoWeb
	case sourcesOnly && o.Web:
		return o, errors.New("this compendium was planned from your own documents, so it is not sent to a web search; leave out --web")
	case !sourcesOnly && len(typed.Sources) > 0 && !o.Web:
		return o, errors.New("this compendium rests on the web too; add --web")
	}
	if before.Extractive {
		o.Profile = cmp.Or(o.Profile, "offline")
	}
	chosen, err := env.Resolve(o.Profile)
	if err == nil && before.Extractive != chosen.Offline() {
		err = fmt.Errorf("profile %s would mix extracts with a model's findings; refresh with the kind of profile that wrote this compendium", chosen.Name)
	}
	return o, err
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
		if refresh != nil && run.Resumable && journal.Base(filepath.Join(dir, "run")).Resolve(refresh.Bundle) == absolute {
			return "", "", fmt.Errorf("an earlier refresh of %s is unfinished; continue it with: %s", bundle, RecoverCommand(run.Base))
		}
	}
	relative, err := filepath.Rel(dir, absolute)
	return base, filepath.ToSlash(relative), err
}

func dueSections(before *contracts.Compendium, checked audit.Report, confirmable []string) (plan contracts.ResearchPlan, warnings []string) {
	whole := before.Plan()
	plan.Title = whole.Title
	for i, section := range before.Sections {
		stale := !section.StaleAfter.IsZero() && !time.Now().Before(section.StaleAfter)
		switch due := stale || slices.Contains(confirmable, section.ID) || slices.Contains(checked.Outdated(), section.ID); {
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
