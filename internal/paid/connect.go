package paid

import (
	"fmt"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/model"
	"compendium/internal/model/backends"
	"compendium/internal/model/profile"
	"compendium/pricing"
)

// Connect joins a run's saved models and limits to the endpoint and key that its
// profile's name has in env today.
func Connect(env profile.Environment, run journal.Run) (model.Connection, error) {
	if !backends.TraitsOf(run.Profile).Metered {
		return model.Connection{Profile: run.Profile}, nil
	}
	connection, err := env.Connect(run.Profile.Name)
	if err != nil {
		return connection, err
	}
	if connection.API != run.Profile.API {
		return connection, fmt.Errorf("profile %s now has api: %s, and the run began with api: %s", run.Profile.Name, connection.API, run.Profile.API)
	}
	// A forgotten variable must not send a private run to another company.
	host := connection.Host()
	first, called := run.FirstAttempt(func(a journal.Attempt) bool { return a.Counts() && a.Invocation.Stage != contracts.StageSearch })
	if called && first.Host != host {
		return connection, fmt.Errorf("the run's calls went to %s, and profile %s now points at %s; set its endpoint as it was", first.Host, run.Profile.Name, host)
	}
	saved := run.Profile
	saved.Endpoint, saved.Search.URL = connection.Endpoint, connection.Search.URL
	saved.Refuses = connection.Refuses
	connection.Profile = saved
	return connection, nil
}

// Catalog returns the prices that apply under a profile.
func Catalog(p contracts.Profile) pricing.Catalog {
	free := map[string]contracts.Rates{}
	if profile.OwnHardware(p) {
		for _, model := range p.AllModels() {
			free[model] = contracts.Rates{}
		}
	}
	return pricing.Embedded().With(free).With(p.Prices)
}

// CheckPriced refuses a cap that could not be kept because a model has no price.
func CheckPriced(p contracts.Profile, limit pricing.Cap) error {
	if _, limited := limit.USD(); !limited || !backends.TraitsOf(p).Metered {
		return nil
	}
	catalog := Catalog(p)
	for _, model := range p.AllModels() {
		if _, ok := catalog.Lookup(model); !ok {
			return unpriced(model, p)
		}
	}
	return nil
}

func unpriced(model string, p contracts.Profile) error {
	return fmt.Errorf("%s has no price, so spending cannot be capped; add it under prices in profile %s, or pass --max-cost none", model, p.Name)
}

// line is an open back end, with the prices at the endpoint that it really calls.
type line struct {
	model.Backend
	model.Traits
	host    string
	catalog pricing.Catalog
}

func (c *Caller) dial(run journal.Run) (line, error) {
	client, err := c.open(run)
	if err != nil {
		return line{}, c.halt(contracts.Stopf(contracts.StopDenied, "%v", err))
	}
	return client, nil
}

func (c *Caller) open(run journal.Run) (line, error) {
	connection, err := Connect(c.Env, run)
	if err != nil {
		return line{}, err
	}
	connection.Mailbox = c.Journal.Base.Mailbox()
	return line{Backend: backends.Open(connection), Traits: backends.TraitsOf(run.Profile), host: connection.Host(), catalog: Catalog(connection.Profile)}, nil
}
