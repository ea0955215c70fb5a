package compendium

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/checkup"
	"compendium/internal/model/profile"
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

// CheckProfile tests a profile against its servers, with a run's own schemas and
// limits. It makes about a dozen short calls, which a paid endpoint bills, within the runtime's MaxCost.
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
	for _, result := range checkup.Run(ctx, env, connection, runtime.MaxCost) {
		checks = append(checks, Check(result))
	}
	return checks, context.Cause(ctx)
}
