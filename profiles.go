package compendium

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"compendium/contracts"
	"compendium/internal/find"
	"compendium/internal/find/searxng"
	"compendium/internal/model"
	"compendium/internal/model/openai"
	"compendium/internal/paid"
	"compendium/internal/profile"
	"compendium/pricing"
)

// Profile is a profile as it resolves in one environment. It holds no key.
type Profile struct {
	contracts.Profile
	// Origin is the profile's file, or "built in".
	Origin  string `json:"origin"`
	Default bool   `json:"default"`
	// Problem says why a run could not use it, such as a missing key.
	Problem string `json:"problem,omitempty"`
}

// Profiles returns the built-in profiles and the user's own, by name.
func Profiles(runtime Runtime) ([]Profile, error) {
	env, err := runtime.environment()
	if err != nil {
		return nil, &ConfigError{err}
	}
	var profiles []Profile
	for _, name := range slices.Sorted(maps.Keys(env.Origins())) {
		described, _ := describe(env, name) // its error is its Problem too
		profiles = append(profiles, described)
	}
	return profiles, nil
}

// ResolveProfile returns the named profile or, for an empty name, the default.
func ResolveProfile(name string, runtime Runtime) (Profile, error) {
	env, err := runtime.environment()
	var described Profile
	if err == nil {
		described, err = describe(env, cmp.Or(env.Named(name), profile.Default))
	}
	if err != nil {
		return described, &ConfigError{err}
	}
	return described, nil
}

func describe(env profile.Environment, name string) (Profile, error) {
	resolved, err := env.Resolve(name)
	resolved.Name = name
	described := Profile{Profile: resolved, Origin: env.Origins()[name], Default: name == cmp.Or(env.Named(""), profile.Default)}
	if _, err := env.Connect(name); err != nil {
		described.Problem = err.Error()
	}
	return described, err
}

// Check is one test of a profile. It passed if Problem is empty.
type Check struct {
	Subject string `json:"subject"`
	Problem string `json:"problem,omitempty"`
}

// probeReply has a value that no model would write unless it was held to the schema.
type probeReply struct {
	Answer string `json:"answer" validate:"oneof=ready"`
}

// CheckProfile tests a profile against its servers. It sends each model one
// request of a few hundred tokens, which a paid endpoint bills.
func CheckProfile(ctx context.Context, name string, runtime Runtime) ([]Check, error) {
	env, err := runtime.environment()
	var connection model.Connection
	if err == nil {
		connection, err = env.Connect(name)
	}
	if err != nil {
		return nil, &ConfigError{err}
	}
	var checks []Check
	add := func(subject string, err error) {
		check := Check{Subject: subject}
		if err != nil {
			check.Problem = err.Error()
		}
		checks = append(checks, check)
	}
	if connection.API == contracts.NoAPI {
		add("no model and no network are needed", nil)
		return checks, nil
	}
	add("every model has a price, or is on your own hardware", paid.CheckPriced(connection.Profile, pricing.DefaultCap))
	for _, model := range connection.AllModels() {
		add(model+" at "+connection.Endpoint+" keeps to a schema", probe(ctx, connection, model))
	}
	if search := connection.Search; search.Backend == contracts.SearXNG && search.URL != "" {
		_, err := searxng.Instance(search.URL).Search(ctx, find.Query{Text: "test"})
		add("SearXNG at "+search.URL+" answers in JSON", err)
	}
	return checks, nil
}

func probe(ctx context.Context, connection model.Connection, name string) error {
	connection.Model, connection.Models, connection.Limits.OutputTokens = name, nil, 0
	agent := contracts.NewAgent[probeReply]("probe", "probe", "Say that you are ready.", 1_000)
	reply, err := model.Complete(ctx, openai.New(connection), model.NewRequest(connection.Profile, agent, "{}"), connection.Limits.Call)
	if err == nil {
		_, err = contracts.Decode[probeReply](reply.Text)
	}
	return err
}
