package profile

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"unicode"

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
	key := e.get(profile.KeyEnv)
	if e.Process(profile.EndpointEnv) == "" && e.fromFile(profile.EndpointEnv) != "" {
		// The file chose the endpoint, so only the file's key may go there.
		if key != "" && e.fromFile(profile.KeyEnv) == "" {
			return model.Connection{}, fmt.Errorf("%s sets %s but not %s, so the key in your environment is not sent there; set both in the same place",
				e.fileName, profile.EndpointEnv, profile.KeyEnv)
		}
		key = e.fromFile(profile.KeyEnv)
	}
	if key == "" && profile.KeyEnv != "" && !OwnHardware(profile) {
		return model.Connection{}, fmt.Errorf("%w: profile %s needs %s, in the environment or in .env", ErrNoKey, profile.Name, profile.KeyEnv)
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }) {
		return model.Connection{}, fmt.Errorf("%s holds a space or a character that no key has; copy the key again", profile.KeyEnv)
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

// checkURL never quotes the address, which may hold a secret.
func checkURL(setting, address string) error {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return fmt.Errorf("%s must be a URL that starts with http:// or https://", setting)
	case parsed.User != nil || parsed.RawQuery != "":
		return fmt.Errorf("%s must hold no password or query, since it is saved with each run", setting)
	}
	return nil
}
