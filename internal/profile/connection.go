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
	key, err := e.keyFor(profile.EndpointEnv, profile.KeyEnv)
	if err == nil && key == "" && profile.KeyEnv != "" && !OwnHardware(profile) {
		err = fmt.Errorf("%w: profile %s needs %s, in the environment or in .env", ErrNoKey, profile.Name, profile.KeyEnv)
	}
	if err != nil {
		return model.Connection{}, err
	}
	return model.Connection{Profile: profile, Key: key}, nil
}

// keyFor returns the key that may go to a service, given the variables of its address and its key.
func (e Environment) keyFor(addressEnv, keyEnv string) (string, error) {
	key := e.get(keyEnv)
	if e.Process(addressEnv) == "" && e.fromFile(addressEnv) != "" {
		// The file chose the address, so only the file's key may go there.
		if key != "" && e.fromFile(keyEnv) == "" {
			return "", fmt.Errorf("%s sets %s but not %s, so the key in your environment is not sent there; set both in the same place",
				e.fileName, addressEnv, keyEnv)
		}
		key = e.fromFile(keyEnv)
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }) {
		return "", fmt.Errorf("%s holds a space or a character that no key has; copy the key again", keyEnv)
	}
	return key, nil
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
