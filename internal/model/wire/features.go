package wire

import (
	"slices"
	"sync"

	"compendium/contracts"
	"compendium/internal/model"
)

// Feature is a part of a request that some servers refuse, and that a call can do without.
type Feature struct {
	// Name is the feature's entry under "refuses" in a profile.
	Name string
	// RefusedIn reports whether an error's message refuses the feature.
	RefusedIn func(message string) bool
}

type refusal struct{ endpoint, model, feature string }

// refusals are those that this process has met, so that each costs one round trip.
var refusals sync.Map

// Adapt calls send, which leaves out each feature that the model is known to
// refuse. It calls again after a new refusal, since a refused request is not billed.
func Adapt(profile contracts.Profile, modelName string, features []Feature, send func(refused []string) ([]byte, error)) ([]byte, error) {
	refused := slices.Clone(profile.Refuses)
	for _, feature := range features {
		if _, known := refusals.Load(refusal{profile.Endpoint, modelName, feature.Name}); known {
			refused = append(refused, feature.Name)
		}
	}
	for known := len(refused); ; {
		body, err := send(refused)
		i := slices.IndexFunc(features, func(feature Feature) bool {
			return model.KindOf(err) == model.Invalid && !slices.Contains(refused, feature.Name) && feature.RefusedIn(err.Error())
		})
		if i >= 0 {
			refused = append(refused, features[i].Name)
			continue
		}
		// A request that is still refused may have been refused for another cause all along.
		if model.KindOf(err) != model.Invalid {
			for _, name := range refused[known:] {
				refusals.Store(refusal{profile.Endpoint, modelName, name}, true)
			}
		}
		return body, err
	}
}

// ShowSchema returns a request's instructions, followed by its schema.
func ShowSchema(request model.Request) string {
	return request.Instructions() + "\nReply with JSON that fits this schema:\n" + string(request.Agent.Schema())
}
