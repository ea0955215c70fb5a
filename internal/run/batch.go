package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/pricing"
)

// Batch is one order for many topics. Its output is a folder, and the cap of its options is the total.
type Batch struct {
	Order
	Topics      []string
	Concurrency int
	// Done is called as each topic ends, by the goroutine that worked on it.
	Done func(index int, item Item)
}

// Item is how one topic of a batch ended.
type Item struct {
	Topic   string
	Outcome *Outcome
	Err     error
}

// Start researches each topic once, and recovers those that an earlier batch began.
func (b Batch) Start(ctx context.Context, options Options) error {
	jobs, err := b.jobs(options)
	if err != nil {
		return &UsageError{err}
	}
	e, err := options.dial(ctx)
	if err != nil {
		return err
	}
	// Holding it keeps the embedded server up between topics.
	defer e.Close()
	var corpus *source.Catalogue
	if slices.ContainsFunc(jobs, func(j job) bool { return !j.begun }) {
		if corpus, err = options.readSources(ctx, jobs[0].Request, b.Documents...); err != nil {
			return &UsageError{err}
		}
	}
	money := newPurse(options.MaxCost, jobs)
	slots := make(chan struct{}, b.Concurrency)
	var running sync.WaitGroup
	// Each topic must draw its share before the next one starts, which a parallel map would not ensure.
	for i, j := range jobs {
		slots <- struct{}{}
		share, funded := money.draw(j)
		running.Go(func() {
			defer func() { <-slots }()
			j.corpus = corpus
			b.Done(i, j.run(ctx, options, money, share, funded))
		})
	}
	running.Wait()
	return nil
}

// job is one topic, and what an earlier batch did with it.
type job struct {
	launch
	begun, finished bool
	// earlier is its run, if it has begun.
	earlier journal.Run
	needs   pricing.Needs
}

func (b Batch) jobs(options Options) ([]job, error) {
	if len(b.Topics) == 0 || b.Concurrency < 1 || b.PlanFile != "" {
		return nil, errors.New("a batch needs at least one topic, a positive concurrency, and no plan file")
	}
	chosen, err := options.Env.Resolve(b.Profile)
	if err != nil {
		return nil, err
	}
	earlier, _ := journal.List(cmp.Or(b.Output, ".")) // the folder may not exist yet
	begun, taken := map[string]journal.Listing{}, map[journal.Base]bool{}
	for _, run := range slices.Backward(earlier) { // so that a topic's first run counts
		if run.Request.Task == contracts.TaskResearch {
			begun[run.Request.Topic] = run
		}
		// A run that cannot be read may be a listed topic's, and must not be bought again under another name.
		taken[run.Base] = run.Status != ""
	}
	var jobs []job
	listed := map[string]bool{}
	for _, topic := range b.Topics {
		j := job{launch: launch{Order: b.Order}}
		j.Output, j.Request.Topic = "", topic
		if j.Request, err = j.request(); err != nil {
			return nil, err
		}
		if listed[j.Request.Topic] {
			continue
		}
		j.needs = paid.Catalog(chosen).Needs(chosen, j.Request)
		if run, ok := begun[j.Request.Topic]; ok {
			j.base, j.begun, j.finished = run.Base, true, run.Status == journal.StatusFinished
			if now := saved(j.Request, j.base); !slices.Equal(run.Request.Formats, now.Formats) || run.Request.Library != now.Library {
				options.notify(`topics that an earlier batch began keep its --format and --library; "compendium render" and "compendium library import" add others at no cost`)
			}
			if j.earlier, err = journal.Read(j.base); err != nil {
				return nil, err
			}
		} else if j.base, err = b.freeBase(j.Request, taken); err != nil {
			return nil, err
		} else if _, err := options.chooseProfile(b.Profile, j.Request); err != nil {
			return nil, err
		}
		jobs, listed[j.Request.Topic], taken[j.base] = append(jobs, j), true, true
	}
	return jobs, nil
}

// freeBase names a topic's files by its slug, numbered if another topic has that.
func (b Batch) freeBase(request contracts.Request, taken map[journal.Base]bool) (journal.Base, error) {
	name := filepath.Join(b.Output, text.Slug(request.Topic))
	base := journal.Base(name)
	for n := 2; taken[base]; n++ {
		base = journal.Base(fmt.Sprintf("%s-%d", name, n))
	}
	return base, checkFree(base, "", request)
}

func (j job) run(ctx context.Context, options Options, money *purse, share pricing.Cap, funded bool) Item {
	item := Item{Topic: j.Request.Topic, Outcome: &Outcome{}}
	if j.begun {
		// What it has spent counts even if it gets no further.
		item.Outcome = &Outcome{Base: j.base, Run: j.earlier}
	}
	if funded && !j.finished {
		defer money.handBack(share, j.base)
	}
	var outcome *Outcome
	options.MaxCost, options.searchTokens = share, money.searchTokens()
	switch {
	case !funded:
		item.Outcome.Stops = contracts.Stopf(contracts.StopCap, "too little of the total is left to work on it; run the batch again with --max-cost %s", money.suggestion())
	case ctx.Err() != nil:
		item.Outcome.Stops = contracts.Stopf(contracts.StopInterrupted, "interrupted before it began")
	case j.begun:
		outcome, item.Err = resume(ctx, j.base, Recovery{}, options, false)
	default:
		outcome, item.Err = j.start(ctx, options)
	}
	item.Outcome = cmp.Or(outcome, item.Outcome)
	return item
}
