// Package profile resolves a profile's name to its settings, and decides which
// key may go to which endpoint.
package profile

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/base/environ"
	"compendium/internal/base/text"
	"compendium/internal/find/services"
	"compendium/internal/model/backends"
)

// Default is the profile used when none is named.
const Default = "production"

// BuiltIn is the origin of a profile that ships with the program.
const BuiltIn = "built in"

//go:embed builtin/*.yaml
var builtin embed.FS

var defaultLimits = contracts.Limits{
	ParallelSections: 6,
	ContextTokens:    16_384,
	ToolCalls:        8,
	SearchTokens:     12_000,
	Outage:           5 * time.Minute,
	Call:             time.Hour,
}

// Named returns the profile that was asked for, by name or by
// COMPENDIUM_PROFILE, and is empty if none was.
func (e Environment) Named(name string) string {
	return strings.ToLower(cmp.Or(strings.TrimSpace(name), e.Get("COMPENDIUM_PROFILE")))
}

// Origins maps each profile's name to its file, or to [BuiltIn].
func (e Environment) Origins() map[string]string {
	origins := map[string]string{}
	shipped, _ := fs.Glob(builtin, "builtin/*.yaml")
	for _, file := range shipped {
		origins[strings.TrimSuffix(path.Base(file), ".yaml")] = BuiltIn
	}
	own, _ := os.ReadDir(e.Dir()) // most users have no such folder
	for _, entry := range own {
		name := strings.ToLower(entry.Name())
		if ext := filepath.Ext(name); (ext == ".yaml" || ext == ".yml") && name[0] != '.' {
			origins[strings.TrimSuffix(name, ext)] = filepath.Join(e.Dir(), entry.Name())
		}
	}
	return origins
}

// Resolve returns the named profile with the environment's overrides applied.
// An empty name is COMPENDIUM_PROFILE, or else [Default].
func (e Environment) Resolve(name string) (contracts.Profile, error) {
	name = cmp.Or(e.Named(name), Default)
	origins := e.Origins()
	profile := contracts.Profile{Limits: defaultLimits}
	if err := layer(&profile, name, origins); err != nil {
		return profile, err
	}
	profile.Name = name
	profile.Endpoint = strings.TrimRight(cmp.Or(e.Get(profile.EndpointEnv), profile.Endpoint), "/")
	profile.Model = cmp.Or(e.Get(profile.ModelEnv), profile.Model)
	profile.Search.URL = strings.TrimRight(cmp.Or(e.Get(profile.Search.URLEnv), profile.Search.URL), "/")
	if err := check(profile); err != nil {
		return profile, fmt.Errorf("profile %s (%s): %w", name, origins[name], err)
	}
	return profile, nil
}

// file is a profile as it is written.
type file struct {
	Extends           string `yaml:"extends"`
	contracts.Profile `yaml:",inline"`
}

// layer applies the profile that name extends, and then name's own settings.
func layer(profile *contracts.Profile, name string, origins map[string]string) error {
	origin, ok := origins[name]
	if !ok {
		return fmt.Errorf("unknown profile %q; choose from %s", name, strings.Join(slices.Sorted(maps.Keys(origins)), ", "))
	}
	content, err := read(name, origin)
	if err != nil {
		return err
	}
	var own file
	if err := text.DecodeYAML(origin, content, &own); err != nil {
		return err
	}
	if own.Extends != "" {
		// Without this file the chain cannot loop, and it can extend its built-in namesake.
		rest := maps.Clone(origins)
		delete(rest, name)
		if _, err := read(name, BuiltIn); err == nil && origin != BuiltIn {
			rest[name] = BuiltIn
		}
		if err := layer(profile, strings.ToLower(own.Extends), rest); err != nil {
			return fmt.Errorf("%s extends %s: %w", origin, own.Extends, err)
		}
	}
	// A new endpoint inherits neither the old one's key nor its override.
	if own.Endpoint != "" || own.EndpointEnv != "" {
		profile.KeyEnv, profile.EndpointEnv = "", ""
	}
	if own.Model != "" {
		profile.ModelEnv = ""
	}
	// Nor does another search service inherit an address, to which its key would go.
	if own.Search.Backend != "" && own.Search.Backend != profile.Search.Backend {
		profile.Search = contracts.Search{}
	}
	merged := file{Profile: *profile}
	err = text.DecodeYAML(origin, content, &merged)
	*profile = merged.Profile
	return err
}

func read(name, origin string) (string, error) {
	if origin != BuiltIn {
		return text.ReadFile(origin)
	}
	data, err := builtin.ReadFile("builtin/" + name + ".yaml")
	return string(data), err
}

func check(p contracts.Profile) error {
	if !slices.Contains(backends.APIs(), p.API) {
		return fmt.Errorf("api must be one of: %s", strings.Trim(fmt.Sprint(backends.APIs()), "[]"))
	}
	traits := backends.TraitsOf(p)
	if err := contracts.Validate(p); err != nil || !traits.Metered {
		return err
	}
	searchers := services.WebNames()
	switch {
	case !slices.Contains(append(searchers, "", string(contracts.HostedSearch)), string(p.Search.Backend)):
		return fmt.Errorf("search.backend must be one of: hosted %s", strings.Join(searchers, " "))
	case p.Model == "":
		return errors.New("model is missing")
	case p.Search.Backend == contracts.HostedSearch && !traits.Searches:
		return fmt.Errorf("hosted search needs api: responses or anthropic; set search.backend to one of: %s", strings.Join(searchers, " "))
	case p.Limits.OutputTokens >= p.Limits.ContextTokens:
		return errors.New("limits.output_tokens leaves no room in limits.context_tokens")
	}
	for agent := range p.Models {
		if !slices.Contains(agentNames(), agent) {
			return fmt.Errorf("models names no agent %q; the agents are %s", agent, strings.Join(agentNames(), ", "))
		}
	}
	for model, rates := range p.Prices {
		// An absent rate and a written 0 differ: only the written one has digits.
		if rates.Input == (decimal.Decimal{}) || rates.Output == (decimal.Decimal{}) || rates.Input.IsNegative() || rates.Output.IsNegative() {
			return fmt.Errorf("prices.%s needs input and output, in USD per million tokens", model)
		}
	}
	if p.Search.URL != "" {
		if err := environ.CheckURL(cmp.Or(p.Search.URLEnv, "search.url"), p.Search.URL); err != nil {
			return err
		}
	}
	return environ.CheckURL(cmp.Or(p.EndpointEnv, "endpoint"), p.Endpoint)
}

func agentNames() []string {
	names := []string{"navigator", "router"}
	for _, agent := range contracts.Agents() {
		names = append(names, agent.Name)
	}
	return names
}
