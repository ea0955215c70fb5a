package compendium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/source"
	"compendium/internal/text"
	"compendium/pricing"
)

// BatchConfig is a Config for many topics. Its Output is a folder, and its
// MaxCost is the total for all of them, by default 5 USD for each.
type BatchConfig struct {
	Config
	// Concurrency is how many topics run at once. The default is 4.
	Concurrency int
	// Done is called as each topic ends. Neither it nor Progress is called twice at once.
	Done func(BatchItem)
}

// BatchItem is how one topic ended. Result is nil if its run never began.
type BatchItem struct {
	Topic  string
	Result *Result
	Err    error
}

// ReadTopics reads a file with a topic on each line. Blank lines, and lines
// that start with # and a space, are skipped.
func ReadTopics(path string) ([]string, error) {
	content, err := text.ReadFile(path)
	var topics []string
	for line := range strings.Lines(content) {
		if topic := text.OneLine(line); topic != "" && !strings.HasPrefix(topic+" ", "# ") {
			topics = append(topics, topic)
		}
	}
	return topics, err
}

// Batch researches each topic once. It is safe to call again: finished topics
// cost nothing, and unfinished ones are recovered. One topic's failure stops no
// other, and is in its item.
func Batch(ctx context.Context, topics []string, config BatchConfig) ([]BatchItem, error) {
	jobs, err := config.jobs(topics)
	if err != nil {
		return nil, &ConfigError{err}
	}
	e, err := config.dial(ctx)
	if err != nil {
		return nil, err
	}
	// Holding it keeps the embedded server up between topics.
	defer e.Close()
	b := &batch{BatchConfig: config, purse: newPurse(config.MaxCost, jobs)}
	if slices.ContainsFunc(jobs, func(j job) bool { return !j.begun }) {
		if b.corpus, err = config.readSources(ctx, jobs[0].request); err != nil {
			return nil, &ConfigError{err}
		}
	}
	if config.Progress != nil {
		b.Progress = func(p Progress) { b.inTurn(func() { config.Progress(p) }) }
	}
	items := make([]BatchItem, len(jobs))
	slots := make(chan struct{}, cmp.Or(config.Concurrency, 4))
	var running sync.WaitGroup
	for i, j := range jobs {
		slots <- struct{}{}
		share, funded := b.purse.draw(j)
		running.Go(func() {
			defer func() { <-slots }()
			items[i] = b.run(ctx, j, share, funded)
			if b.Done != nil {
				b.inTurn(func() { b.Done(items[i]) })
			}
		})
	}
	running.Wait()
	return items, nil
}

// job is one topic, and what an earlier batch did with it.
type job struct {
	launch
	begun, finished bool
	spent           decimal.Decimal
	needs           pricing.Needs
}

func (c BatchConfig) jobs(topics []string) ([]job, error) {
	if len(topics) == 0 || c.Concurrency < 0 || c.PlanFile != "" {
		return nil, errors.New("a batch needs at least one topic, a positive concurrency, and no plan file")
	}
	env, err := c.environment()
	if err != nil {
		return nil, err
	}
	chosen, err := env.Resolve(c.Profile)
	if err != nil {
		return nil, err
	}
	earlier, _ := journal.List(cmp.Or(c.Output, ".")) // the folder may not exist yet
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
	for _, topic := range topics {
		request, err := c.request(contracts.TaskResearch, topic)
		if err != nil {
			return nil, err
		}
		if listed[request.Topic] {
			continue
		}
		j := job{launch: launch{request: request}, needs: paid.Catalog(chosen).Needs(chosen, request.Sections, request.Web())}
		if run, ok := begun[request.Topic]; ok {
			j.base, j.begun, j.finished = run.Base, true, run.Status == journal.StatusFinished
			if !slices.Equal(run.Request.Formats, request.Formats) || run.Request.Library != request.Library {
				c.notify(`topics that an earlier batch began keep its --format and --library; "compendium render" and "compendium library import" add others at no cost`)
			}
			if j.spent, err = spentBy(j.base); err != nil {
				return nil, err
			}
		} else if j.base, err = c.freeBase(request, taken); err != nil {
			return nil, err
		} else if _, err := c.chooseProfile(env, request); err != nil {
			return nil, err
		}
		jobs, listed[request.Topic], taken[j.base] = append(jobs, j), true, true
	}
	return jobs, nil
}

// freeBase names a topic's files by its slug, numbered if another topic has that.
func (c BatchConfig) freeBase(request contracts.Request, taken map[journal.Base]bool) (journal.Base, error) {
	name := filepath.Join(c.Output, text.Slug(request.Topic))
	base := journal.Base(name)
	for n := 2; taken[base]; n++ {
		base = journal.Base(fmt.Sprintf("%s-%d", name, n))
	}
	return base, checkFree(base, "", request)
}

type batch struct {
	BatchConfig
	corpus *source.Corpus
	purse  *purse
	turn   sync.Mutex
}

func (b *batch) inTurn(call func()) {
	b.turn.Lock()
	defer b.turn.Unlock()
	call()
}

func (b *batch) run(ctx context.Context, j job, share pricing.Cap, funded bool) BatchItem {
	item := BatchItem{Topic: j.request.Topic}
	config := b.Config
	config.Output, config.MaxCost, j.corpus = "", share, b.corpus
	switch {
	case !funded:
		item.Err = &StoppedError{Stops: contracts.Stopf(contracts.StopCap, "too little of the total is left to work on it; raise --max-cost")}
		return item
	case ctx.Err() != nil:
		item.Err = &StoppedError{Stops: contracts.Stopf(contracts.StopInterrupted, "interrupted before it began")}
	case j.begun:
		item.Result, item.Err = Recover(ctx, j.base.State(), Recovery{Runtime: config.Runtime})
	default:
		item.Result, item.Err = config.start(ctx, j.launch)
	}
	if !j.finished {
		b.purse.settle(share, j.base)
	}
	return item
}
