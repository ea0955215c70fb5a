// Package checkup tests a profile against its servers, with the schemas and
// limits that a run uses, so that it fails where a run would.
package checkup

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/find"
	"compendium/internal/model"
	"compendium/internal/model/backends"
	"compendium/internal/model/profile"
	"compendium/internal/paid"
	"compendium/pricing"
)

// Result is one test. It passed if Problem is empty.
type Result struct {
	Subject, Problem string
}

type checkup struct {
	profile contracts.Profile
	caller  paid.Direct
	results []Result
}

// Run tests a connection. It makes about a dozen short calls, which a paid endpoint bills, within limit.
func Run(ctx context.Context, env profile.Environment, connection model.Connection, limit pricing.Cap) []Result {
	c := &checkup{profile: connection.Profile, caller: paid.Direct{
		Profile: connection.Profile, Backend: backends.Open(connection), Account: &pricing.Account{Cap: limit},
		// It waits for less long than a run would, since someone is waiting too.
		Patience: min(connection.Limits.Outage, 30*time.Second), Limit: min(connection.Limits.Call, 15*time.Minute),
	}}
	switch traits := backends.TraitsOf(c.profile); {
	case c.profile.Offline():
		c.add("no model and no network are needed", nil)
	case !traits.Metered:
		c.add("your own agent answers, so no key is needed", nil)
	default:
		if _, limited := limit.USD(); !limited || c.add("every model has a price, or is on your own hardware", paid.CheckPriced(c.profile, limit)) {
			c.testModels(ctx)
		}
		c.testSearchService(ctx, env)
	}
	return c.results
}

func (c *checkup) add(subject string, err error) (passed bool) {
	result := Result{Subject: subject}
	if err != nil {
		result.Problem = err.Error()
	}
	c.results = append(c.results, result)
	return err == nil
}

func (c *checkup) testModels(ctx context.Context) {
	var working []string
	for _, name := range c.profile.AllModels() {
		if !c.add(name+" at "+c.profile.Endpoint+" keeps to its agents' schemas and limits", c.testSchemas(ctx, name)) {
			continue
		}
		working = append(working, name)
		// Filling the context of a paid model could cost a dollar.
		if _, priced := c.profile.Prices[name]; profile.OwnHardware(c.profile) && !priced {
			c.add(fmt.Sprintf("%s has room for limits.context_tokens (%d)", name, c.profile.Limits.ContextTokens), c.testContext(ctx, name))
		}
	}
	if slices.Contains(working, c.profile.ModelFor(contracts.Verifier)) {
		c.add(c.tryVerifier(ctx))
	}
	if c.profile.Search.Backend == contracts.HostedSearch && slices.Contains(working, c.profile.ModelFor(contracts.Researcher)) {
		c.add("the researcher can search the web", c.testHostedSearch(ctx))
	}
}

func (c *checkup) testSearchService(ctx context.Context, env profile.Environment) {
	service, named, err := env.ConnectSearch(c.profile)
	// A profile whose search has no address and needs no key is for the user's documents alone.
	if !named || service.Address == "" && service.URL == "" {
		return
	}
	var settle func(decimal.Decimal)
	if err == nil {
		settle, err = c.caller.Account.Reserve(ctx, "search", service.Price)
	}
	if err == nil {
		defer settle(service.Price)
		_, err = service.Open().Search(ctx, find.Query{Text: "battery recycling"})
	}
	c.add(service.Title+" answers a search", err)
}
