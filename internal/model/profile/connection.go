package profile

import (
	"errors"
	"fmt"
	"net/netip"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/backends"
)

// ErrNoKey reports a profile that needs a key that the environment lacks.
var ErrNoKey = errors.New("no API key")

// Connect resolves a profile and finds its key. It is the only source of keys,
// and takes a name, so a key never goes to an endpoint that a sidecar names.
func (e Environment) Connect(name string) (model.Connection, error) {
	profile, err := e.Resolve(name)
	if err != nil || !backends.TraitsOf(profile).Metered {
		return model.Connection{Profile: profile}, err
	}
	key, err := e.KeyFor(profile.EndpointEnv, profile.KeyEnv)
	if err == nil && key == "" && profile.KeyEnv != "" && !OwnHardware(profile) {
		err = fmt.Errorf("%w: profile %s needs %s, in the environment or in .env", ErrNoKey, profile.Name, profile.KeyEnv)
	}
	if err != nil {
		return model.Connection{}, err
	}
	return model.Connection{Profile: profile, Key: key}, nil
}

// OwnHardware reports whether a profile's models run on the user's machine or
// private network, where calls cost nothing unless the profile prices them.
func OwnHardware(profile contracts.Profile) bool {
	host := profile.Host()
	address, err := netip.ParseAddr(host)
	return profile.API == contracts.ChatAPI && (host == "localhost" || err == nil && (address.IsLoopback() || address.IsPrivate()))
}
