package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/collection/source"
	"compendium/internal/find/services"
	"compendium/internal/journal"
	"compendium/internal/model/backends"
	"compendium/internal/model/profile"
	"compendium/internal/paid"
	"compendium/internal/run/supply"
	"compendium/ledger"
	"compendium/pricing"
)

// Order is a run as the user typed it.
type Order struct {
	// Request is not yet checked, and its paths are from the working directory.
	Request contracts.Request
	// Web asks for the web as well as the request's sources.
	Web                       bool
	Output, PlanFile, Profile string
	Plan                      *contracts.Plan
	// Follow names the report that the topic follows up.
	Follow string
	// Documents are searched along with the request's sources. See [withSaved] for those that are among both.
	Documents []source.Document
	// KeepDraft keeps the file that a check is about, even if no comments are to be put in it.
	KeepDraft bool
	// draft is that file, and draftExtension tells its format.
	draft          []byte
	draftExtension string
}

// Start checks everything that can be checked for free, and only then begins a run.
func Start(ctx context.Context, order Order, options Options) (*Outcome, error) {
	order, err := order.following(options)
	if err != nil {
		return nil, &UsageError{err}
	}
	request, err := order.request()
	if err == nil && order.isUnnamed() {
		order.Output, err = unnamedOutput(options)
	}
	if err != nil {
		return nil, &UsageError{err}
	}
	l := launch{Order: order, base: baseFor(order.Output, defaultName(request))}
	l.Request = request
	if isFolder(order.Output) {
		if err := checkNotBegun(l, options.Env); err != nil {
			return nil, &UsageError{err}
		}
	}
	return l.start(ctx, options)
}

// launch is a checked order that has not begun.
type launch struct {
	Order
	base journal.Base
	// corpus is the request's sources, if the caller has read them already.
	corpus *source.Catalogue
	// save, if set, keeps the run's own copy of its documents and returns its hash.
	save func() (string, error)
}

func (l launch) start(ctx context.Context, options Options) (*Outcome, error) {
	s := &session{Options: options, base: l.base}
	defer s.close()
	if err := l.prepare(ctx, s); err != nil {
		return nil, err
	}
	return s.run(ctx, Recovery{})
}

func (l launch) prepare(ctx context.Context, s *session) error {
	chosen, err := s.chooseProfile(l.Profile, l.Request)
	if err == nil {
		err = checkFree(l.base, l.Output, l.Request)
	}
	if err != nil {
		return &UsageError{err}
	}
	s.connect(ctx)
	if l.corpus == nil {
		if l.corpus, err = s.readSources(ctx, l.Request, l.Documents...); err != nil {
			return &UsageError{err}
		}
	}
	if _, err := s.engine(); err != nil {
		return err
	}
	if s.release, err = claim(l.base, l.Request); err != nil {
		return &UsageError{err}
	}
	request := saved(l.Request, l.base)
	err = s.protect(request)
	if s.documents = l.corpus.Entries; err == nil && len(s.documents) > 0 {
		unread := slices.DeleteFunc(slices.Clone(l.corpus.Skipped), func(f source.Skipped) bool { return f.ByRule })
		ruledOut := slices.DeleteFunc(slices.Clone(l.corpus.Skipped), func(f source.Skipped) bool { return !f.ByRule })
		request.Documents, request.Skipped, request.SkippedKinds = len(s.documents), len(unread), describeSkipped(slices.Concat(unread, ruledOut))
		request.UnreadKinds = len(source.GroupSkipped(unread))
		// Copies that a deleted run left under this name would win over the files.
		err = errors.Join(os.RemoveAll(l.base.Documents()), supply.Sources(l.base).Save(s.documents, s.TemporalAddress != ""))
	}
	if err == nil && l.draft != nil && (l.KeepDraft || l.draftExtension == ".docx" && slices.Contains(request.Formats, "docx")) {
		err = journal.WriteInside(l.base.Draft(l.draftExtension), l.draft)
	}
	if err == nil && l.save != nil {
		request.SourcesHash, err = l.save()
	}
	if err != nil {
		return err
	}
	s.notify(cautions(chosen, request)...)
	s.journal, err = journal.Create(l.base, request, chosen, s.MaxCost.Or(pricing.DefaultCap))
	return err
}

// saved returns a request as the sidecars hold it. An address loses its secrets,
// and a relative path starts from the run's folder, so that the two can move together.
func saved(request contracts.Request, base journal.Base) contracts.Request {
	request.Sources = slices.Clone(request.Sources)
	for i, input := range request.Sources {
		request.Sources[i] = ledger.Clean(input)
	}
	for _, path := range []*string{&request.Library, &request.Font} {
		if *path == "" || filepath.IsAbs(*path) {
			continue
		}
		*path = disk.RealPath(*path)
		// On another drive there is no relative path, and the absolute one stays.
		if relative, err := filepath.Rel(disk.RealPath(filepath.Dir(string(base))), *path); err == nil {
			*path = filepath.ToSlash(relative)
		}
	}
	return request
}

// checkNotBegun refuses to buy again, under a new default name, what a stopped run in the same folder has begun.
func checkNotBegun(l launch, env profile.Environment) error {
	chosen, _ := env.Resolve(l.Profile) // its error is reported when the run is prepared
	request := saved(l.Request, l.base)
	runs, _ := journal.List(filepath.Dir(string(l.base))) // the folder may not exist yet
	for _, listed := range runs {
		earlier := listed.Request
		if !listed.Resumable || earlier.Task != request.Task || earlier.Topic != request.Topic || earlier.Draft != request.Draft || !slices.Equal(earlier.Sources, request.Sources) ||
			listed.Profile.Name != chosen.Name || listed.Base.Busy() {
			continue
		}
		if run, err := journal.Read(listed.Base); err == nil && slices.ContainsFunc(run.Attempts(), journal.Attempt.Counts) {
			return fmt.Errorf("%s is an unfinished run of this topic. To continue it:\n  %s\nTo start afresh, and pay again, name the new run with --output NAME",
				listed.Base.State(), RecoverCommand(listed.Base))
		}
	}
	return nil
}

func cautions(chosen contracts.Profile, request contracts.Request) []string {
	switch {
	case chosen.Offline() && request.Language != "" && request.Refresh == nil:
		return []string{"profile " + chosen.Name + " cannot translate, so --language applies only to the headings and the methodology"}
	case backends.TraitsOf(chosen).Metered && !profile.OwnHardware(chosen):
		return []string{pricing.Embedded().Warning(time.Now())}
	}
	return nil
}

// chooseProfile resolves the profile, and confirms that it can serve the request.
func (o Options) chooseProfile(name string, request contracts.Request) (contracts.Profile, error) {
	chosen, err := o.Env.Resolve(name)
	researches := request.Task.Researches()
	switch {
	case err != nil:
		return chosen, err
	case researches && request.Draft == "" && chosen.Offline() && !request.HasDocuments() && !request.Scope.Scholar:
		return chosen, fmt.Errorf("profile %s cannot search the web; name your own documents with --sources, or pass --scholar for the literature", chosen.Name)
	case researches && request.Web() && chosen.Search.Backend == "":
		return chosen, fmt.Errorf("profile %s cannot search the web; pass --sources or --scholar, without --web", chosen.Name)
	case o.TemporalAddress != "":
		// On a cluster it is the workers that need keys and search services.
	default:
		if err := o.checkSearch(chosen, request); err != nil {
			return chosen, err
		}
		if _, err := o.Env.Connect(chosen.Name); errors.Is(err, profile.ErrNoKey) {
			return chosen, fmt.Errorf("%w\nWith no key, let your coding agent be the model: add --profile agent\nOr quote your own documents: %s", err, offlineAdvice(request))
		} else if err != nil {
			return chosen, err
		}
	}
	return chosen, paid.CheckPriced(chosen, o.MaxCost)
}

// checkSearch confirms that the search services which a request needs have their addresses and keys.
func (o Options) checkSearch(chosen contracts.Profile, request contracts.Request) (err error) {
	if request.Task.Researches() && request.Web() {
		_, _, err = o.Env.ConnectSearch(chosen)
	}
	if err == nil && profile.LooksUp(chosen, request.Scope) {
		_, err = services.ConnectScholarly(o.Env.Variables)
	}
	return err
}

func offlineAdvice(request contracts.Request) string {
	if !request.HasDocuments() && !request.Scope.Scholar && request.Task.Researches() {
		return "add --profile offline --sources FOLDER"
	}
	return "add --profile offline"
}
