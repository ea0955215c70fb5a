package compendium

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"compendium/activities"
	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/profile"
	"compendium/internal/source"
	"compendium/pricing"
)

// Create researches topic and writes the report. The topic may be empty if
// config names a plan file.
//
// A [*ConfigError] means that nothing was spent or written. With a
// [*StoppedError] the result is still returned, and says what was spent.
func Create(ctx context.Context, topic string, config Config) (*Result, error) {
	return config.startTask(ctx, contracts.TaskResearch, topic)
}

// Plan makes one planning call and writes the plan, with what running it should
// cost, to the result's first path. [Config.PlanFile] runs it.
func Plan(ctx context.Context, topic string, config Config) (*Result, error) {
	return config.startTask(ctx, contracts.TaskPlan, topic)
}

func (c Config) startTask(ctx context.Context, task contracts.Task, topic string) (*Result, error) {
	request, err := c.request(task, topic)
	if err != nil {
		return nil, &ConfigError{err}
	}
	return c.start(ctx, launch{base: baseFor(c.Output, defaultName(request)), request: request})
}

// launch is a run that has not begun.
type launch struct {
	base    journal.Base
	request contracts.Request
	// corpus is the request's sources, if the caller has read them already.
	corpus *source.Corpus
	// save, if set, keeps the run's own copy of its documents and returns its hash.
	save func() (string, error)
}

// start checks everything that can be checked for free, and only then begins the run.
func (c Config) start(ctx context.Context, l launch) (*Result, error) {
	s, err := c.prepare(ctx, l)
	if err != nil {
		return nil, err
	}
	defer s.close()
	return s.run(ctx, Recovery{})
}

func (c Config) prepare(ctx context.Context, l launch) (_ *session, err error) {
	s := &session{Runtime: c.Runtime, base: l.base}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if s.env, err = c.environment(); err != nil {
		return nil, &ConfigError{err}
	}
	chosen, err := c.chooseProfile(s.env, l.request)
	if err == nil {
		err = checkFree(l.base, c.Output, l.request)
	}
	if err != nil {
		return nil, &ConfigError{err}
	}
	s.connect(ctx)
	if l.corpus == nil {
		if l.corpus, err = c.readSources(ctx, l.request); err != nil {
			return nil, &ConfigError{err}
		}
	}
	if _, err := s.engine(); err != nil {
		return nil, err
	}
	if s.release, err = claim(l.base, l.request); err != nil {
		return nil, &ConfigError{err}
	}
	if s.documents = l.corpus.Documents; len(s.documents) > 0 {
		l.request.Documents, l.request.Skipped = len(s.documents), len(l.corpus.Skipped)
		if l.request.SourcesHash, err = activities.SaveSources(l.base, s.documents); err != nil {
			return nil, err
		}
	}
	if l.save != nil {
		if l.request.SourcesHash, err = l.save(); err != nil {
			return nil, err
		}
	}
	c.notify(cautions(chosen, l.request)...)
	s.journal, err = journal.Create(l.base, l.request, chosen, c.MaxCost.Or(pricing.DefaultCap))
	return s, err
}

func cautions(chosen contracts.Profile, request contracts.Request) []string {
	switch {
	case chosen.API == contracts.NoAPI && request.Language != "" && request.Refresh == nil:
		return []string{"profile " + chosen.Name + " cannot translate, so --language applies only to the headings and the methodology"}
	case chosen.API != contracts.NoAPI && !profile.OwnHardware(chosen):
		return []string{pricing.Embedded().Warning(time.Now())}
	}
	return nil
}

// chooseProfile resolves the profile, and confirms that it can serve the request.
func (c Config) chooseProfile(env profile.Environment, request contracts.Request) (contracts.Profile, error) {
	chosen, err := env.Resolve(c.Profile)
	researches := request.Task.Researches()
	switch {
	case err != nil:
		return chosen, err
	case researches && chosen.API == contracts.NoAPI && len(request.Sources) == 0:
		return chosen, fmt.Errorf("profile %s reads only your own documents; name them with --sources", chosen.Name)
	case researches && request.Web() && chosen.Search.Backend == "":
		return chosen, fmt.Errorf("profile %s cannot search the web; pass --sources, without --web", chosen.Name)
	case c.TemporalAddress != "":
		// Keys and search are the workers' to have.
	case researches && request.Web() && chosen.Search.Backend == contracts.SearXNG && chosen.Search.URL == "":
		return chosen, fmt.Errorf("profile %s searches through SearXNG; set SEARXNG_URL or search.url, or pass --sources", chosen.Name)
	default:
		if _, err := env.Connect(chosen.Name); errors.Is(err, profile.ErrNoKey) {
			return chosen, fmt.Errorf("%w\nWith no key, work from your own documents: %s", err, offlineAdvice(request))
		} else if err != nil {
			return chosen, err
		}
	}
	return chosen, paid.CheckPriced(chosen, c.MaxCost)
}

func offlineAdvice(request contracts.Request) string {
	if len(request.Sources) == 0 && request.Task.Researches() {
		return "add --profile offline --sources FOLDER"
	}
	return "add --profile offline"
}

// readSources reads the request's documents, and names each that it skips.
func (r Runtime) readSources(ctx context.Context, request contracts.Request) (*source.Corpus, error) {
	fetcher, err := source.NewFetcher(source.FetchOptions{AllowHosts: request.AllowHosts})
	if err != nil || len(request.Sources) == 0 {
		return &source.Corpus{}, err
	}
	corpus, err := activities.ReadSources(ctx, request, fetcher)
	if err != nil {
		return nil, err
	}
	r.notifySkipped(corpus.Skipped)
	return &corpus, nil
}

func (r Runtime) notifySkipped(files []source.Skipped) {
	// A source tree has thousands of files that are no kind of document. One line
	// for each extension keeps a spreadsheet from being lost among the pictures.
	const mostKinds = 8
	var kinds []string
	ofKind := map[string][]string{}
	for _, skipped := range files {
		if skipped.Reason != source.UnsupportedFormat {
			r.notify(fmt.Sprintf("skipped %s: %s", skipped.Name, skipped.Reason))
			continue
		}
		kind := strings.ToLower(path.Ext(skipped.Name))
		if ofKind[kind] == nil && len(kinds) >= mostKinds {
			kind = ""
		}
		if ofKind[kind] == nil {
			kinds = append(kinds, kind)
		}
		ofKind[kind] = append(ofKind[kind], skipped.Name)
	}
	for _, kind := range kinds {
		names := ofKind[kind][0]
		if more := len(ofKind[kind]) - 1; more > 0 {
			names += strings.TrimRight(fmt.Sprintf(" and %d more %s", more, kind), " ")
		}
		r.notify(fmt.Sprintf("skipped %s: %s", names, source.UnsupportedFormat))
	}
}
