package paid

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/find"
	"compendium/internal/find/services"
	"compendium/internal/journal"
	"compendium/internal/model"
	"compendium/ledger"
)

// MostQueries is how many web searches one round of one section may make.
const MostQueries = 12

// Search runs a query on the web search service of the run's profile. A priced search is
// reserved before it is sent and saved before it is read, like a model's call.
// When it cannot go on, the error is a [contracts.Stops].
func (c *Caller) Search(ctx context.Context, query find.Query) ([]find.Result, error) {
	run, err := c.Journal.Snapshot()
	if err != nil {
		return nil, err
	}
	service, err := c.connectSearch(run)
	if err != nil {
		return nil, contracts.Stopf(contracts.StopDenied, "%v", err)
	}
	if !service.Priced() {
		results, err := service.Open().Search(ctx, query)
		return results, searchStop(err)
	}
	key := SearchKey(query)
	release, err := c.Journal.Hold(ctx, key)
	if err != nil {
		return nil, err
	}
	defer release()
	for {
		if run, err = c.Journal.Snapshot(); err != nil {
			return nil, err
		}
		if run.Done(key) {
			return journal.Output[[]find.Result](run, key)
		}
		if results, bought, err := c.buySearch(ctx, run, key, service, query); bought || err != nil {
			return results, err
		}
	}
}

// SearchKey names a search by its text, so that any section, worker or recovery that repeats it finds the first one's results.
func SearchKey(query find.Query) contracts.Key {
	return contracts.StageSearch.Key().At(1, int(crc32.ChecksumIEEE([]byte(query.Text))>>1))
}

// searchCosts is what the priced searches for a plan of so many sections usually cost, and the most that they can.
func searchCosts(run journal.Run, sections int) (usual, most decimal.Decimal) {
	service, _ := services.Web(string(run.Profile.Search.Backend))
	if !run.Request.Web() {
		return decimal.Zero, decimal.Zero
	}
	depth := run.Request.Depth
	visits := sections + (depth.Passes()-1)*contracts.MostGaps
	cost := func(searches int) decimal.Decimal {
		return service.Price.Mul(decimal.NewFromInt(int64(searches))).RoundUp(2)
	}
	// The targeted search is one more round.
	return cost((sections + visits) * (1 + depth.Rounds())), cost(visits * (depth.Rounds() + 1) * MostQueries * contracts.Agent{}.Attempts())
}

// connectSearch takes the address and key from the profile's name today, since the sidecars must not choose where a key goes.
func (c *Caller) connectSearch(run journal.Run) (find.Connection, error) {
	today, err := c.Env.Resolve(run.Profile.Name)
	if err != nil {
		return find.Connection{}, err
	}
	service, ok, err := c.Env.ConnectSearch(today)
	if err == nil && !ok {
		err = fmt.Errorf("the run began with search.backend: %s, and profile %s now names no search service", run.Profile.Search.Backend, today.Name)
	}
	return service, err
}

// buySearch makes at most one billable request. It reports whether that brought the results.
func (c *Caller) buySearch(ctx context.Context, run journal.Run, key contracts.Key, service find.Connection, query find.Query) ([]find.Result, bool, error) {
	attempts, allowed := run.AttemptsOf(key), contracts.Agent{}.Attempts()
	if n := len(attempts); n > 0 && attempts[n-1].Open() {
		return nil, false, c.lose(attempts[n-1], "the process died before the search's results were saved")
	}
	if used := run.Used(key); used >= allowed+run.Granted[key] {
		return nil, false, stopAt(key, contracts.StopExhausted,
			fmt.Sprintf("a search failed %d times in a way that may be billed; the last time, %s", used, attempts[len(attempts)-1].Problem))
	}
	order := journal.Order{Agent: "search", Model: service.Name, Allowed: allowed, Reserved: &service.Price}
	id, err := c.reserve(ctx, key, order, func(journal.Run, *journal.Order) {})
	if err != nil {
		return nil, false, err
	}
	ctx, cancel := c.untilShutdown(ctx)
	defer cancel()
	results, err := service.Open().Search(ctx, query)
	if err == nil {
		return results, true, c.saveSearch(key, id, service, results)
	}
	event := journal.Event{Type: journal.AttemptLost, Invocation: key, Attempt: id, Problem: err.Error()}
	failure, known := errors.AsType[*find.Error](err)
	if known && failure.Kind != find.Uncertain {
		event.Type = journal.AttemptTurnedAway
	}
	// One lost reply is asked for again. After a second, the service is more likely down than unlucky.
	again := known && failure.Kind == find.Uncertain && !slices.ContainsFunc(run.Attempts(), func(a journal.Attempt) bool {
		return a.Invocation.Stage == contracts.StageSearch && a.State == journal.AttemptLost && a.Session == c.Session
	})
	if recordErr := c.Journal.Record(event); recordErr != nil || again {
		return nil, false, recordErr
	}
	return nil, false, searchStop(err)
}

func (c *Caller) saveSearch(key contracts.Key, id string, service find.Connection, results []find.Result) error {
	stored := make([]find.Result, len(results))
	for i, result := range results {
		stored[i] = result
		stored[i].URL = ledger.Clean(result.URL)
	}
	reply := model.Reply{Status: model.Completed, Usage: &contracts.Usage{WebSearches: 1}}
	return c.Journal.Commit(func(run journal.Run) ([]journal.Event, error) {
		accepted, err := journal.Acceptance(run, key, id, stored)
		finished := journal.Event{Type: journal.AttemptFinished, Invocation: key, Attempt: id, Reply: &reply, USD: &service.Price}
		return append([]journal.Event{finished}, accepted...), err
	})
}

func searchStop(err error) error {
	failure, ok := errors.AsType[*find.Error](err)
	switch {
	case !ok:
		return err
	case failure.Kind == find.Denied:
		return contracts.Stopf(contracts.StopDenied, "%v", failure)
	}
	return contracts.Stopf(contracts.StopUnavailable, "%v", failure)
}
