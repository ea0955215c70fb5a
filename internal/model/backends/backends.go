// Package backends lists the model services, by the name that a profile's api gives.
package backends

import (
	"maps"
	"slices"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/agent"
	"compendium/internal/model/anthropic"
	"compendium/internal/model/openai"
)

var services = map[contracts.API]model.Service{
	anthropic.API:          anthropic.Messages,
	contracts.ResponsesAPI: openai.Responses,
	contracts.ChatAPI:      openai.Chat,
	contracts.AgentAPI:     agent.Service,
	// A profile with no model makes no call, and so has nothing to open.
	contracts.NoAPI: {Traits: model.Traits{Silent: true}, Open: func(model.Connection) model.Backend { return nil }},
}

// APIs returns every name, in order.
func APIs() []contracts.API { return slices.Sorted(maps.Keys(services)) }

// TraitsOf returns what a profile's back end can do.
func TraitsOf(profile contracts.Profile) model.Traits { return services[profile.API].Traits }

// Open returns the back end of a connection, whose profile has been checked.
func Open(connection model.Connection) model.Backend {
	return services[connection.API].Open(connection)
}
