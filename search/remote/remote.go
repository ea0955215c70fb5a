// Package remote gives package search the language and embedding models of a profile.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/backends"
	"compendium/internal/model/profile"
	"compendium/internal/paid"
	"compendium/pricing"
	"compendium/search"
)

// ErrNoModel means that the profile calls no model of its own, or that no profile was named
// and the default one has no key. Searching and asking still work without one.
var ErrNoModel = errors.New("no model")

// Config chooses a profile.
type Config struct {
	// Profile is COMPENDIUM_PROFILE if empty, or else the default.
	Profile string
	// EmbeddingModel replaces the profile's.
	EmbeddingModel string
	// EnvFile is a .env file to read after the process's environment.
	EnvFile string
	// Account caps the calls of Complete, together with whatever else draws on it. Nil gives the client one of its own, with [pricing.DefaultCap].
	Account *pricing.Account
}

// Client is a [search.Model] and a [search.Embedder].
type Client struct {
	// EmbeddingModel names the vectors that the client makes.
	EmbeddingModel string

	profile contracts.Profile
	backend model.Backend
	account *pricing.Account
}

// Connect resolves a profile and its key. It makes no call.
func Connect(config Config) (*Client, error) {
	env, err := profile.LoadEnvironment(nil, config.EnvFile)
	if err != nil {
		return nil, err
	}
	connection, err := env.Connect(config.Profile)
	switch {
	case errors.Is(err, profile.ErrNoKey) && env.Named(config.Profile) == "":
		return nil, fmt.Errorf("%w: %w", ErrNoModel, err)
	case err != nil:
		return nil, err
	case !backends.TraitsOf(connection.Profile).Metered:
		return nil, fmt.Errorf("%w: profile %s calls none", ErrNoModel, connection.Name)
	}
	embedding := cmp.Or(config.EmbeddingModel, connection.EmbeddingModel, connection.Model)
	account := cmp.Or(config.Account, &pricing.Account{Cap: pricing.DefaultCap})
	return &Client{EmbeddingModel: embedding, profile: connection.Profile, backend: backends.Open(connection), account: account}, nil
}

// CallTokens is the value for [search.AskOptions.CallTokens].
func (c *Client) CallTokens() int {
	room := c.profile.Limits.ContextTokens
	for _, agent := range search.Agents() {
		room = min(room, c.profile.InputTokens(agent))
	}
	return room
}

// EmbeddingTokens is the value for [search.EmbedOptions.MaxTokens] that keeps a sync within limit.
func (c *Client) EmbeddingTokens(limit pricing.Cap) (int, error) {
	const million = 1_000_000
	if _, err := c.embedder(); err != nil {
		return 0, err
	}
	usd, capped := limit.Or(pricing.DefaultCap).USD()
	_, pricedByUser := c.profile.Prices[c.EmbeddingModel]
	if !capped || profile.OwnHardware(c.profile) && !pricedByUser {
		return 0, nil
	}
	rate, priced := pricing.Embedded().With(c.profile.Prices).Cost(c.EmbeddingModel, "", contracts.Usage{InputTokens: million})
	switch {
	case !priced:
		return 0, fmt.Errorf("%s has no known price, so no cap can hold: give it one under prices in the profile, or pass --max-cost none", c.EmbeddingModel)
	case rate.IsZero():
		return 0, nil
	}
	return int(max(min(usd.Div(rate).InexactFloat64()*million, 1<<31-1), 1)), nil
}

// Complete implements [search.Model]. A call that the account has no room for fails with [pricing.ErrCap].
func (c *Client) Complete(ctx context.Context, agent contracts.Agent, input string) (string, error) {
	caller := paid.Direct{Profile: c.profile, Backend: c.backend, Account: c.account, Patience: c.patience(), Limit: c.profile.Limits.Call}
	reply, err := caller.Complete(ctx, model.NewRequest(c.profile, agent, input))
	return reply.Text, err
}

// Embed implements [search.Embedder].
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	embedder, err := c.embedder()
	if err != nil {
		return nil, err
	}
	return model.WhenFree(ctx, c.patience(), func() ([][]float32, error) {
		return embedder.Embed(ctx, c.EmbeddingModel, texts)
	})
}

func (c *Client) embedder() (model.Embedder, error) {
	embedder, ok := c.backend.(model.Embedder)
	if !ok {
		return nil, fmt.Errorf("the service of profile %s makes no embeddings; pass --profile production or --profile local", c.profile.Name)
	}
	return embedder, nil
}

// patience is how long a rate limit is waited out: a minute at most, since someone is waiting too.
func (c *Client) patience() time.Duration { return min(c.profile.Limits.Outage, time.Minute) }
