package profile

import (
	"cmp"
	"fmt"

	"compendium/contracts"
	"compendium/internal/find"
	"compendium/internal/find/services"
)

// ConnectSearch returns the web search service that a profile names. It reports
// false if the profile has none, or leaves the searching to its model.
func (e Environment) ConnectSearch(profile contracts.Profile) (find.Connection, bool, error) {
	service, ok := services.Web(string(profile.Search.Backend))
	if !ok {
		return find.Connection{}, false, nil
	}
	// The variable that a profile's own address overrules is the service's usual one.
	if profile.Search.URLEnv != "" || profile.Search.URL != "" {
		service.URLEnv = profile.Search.URLEnv
	}
	connection, err := e.connectService(service, profile.Search.URL)
	connection.URLEnv = cmp.Or(connection.URLEnv, "search.url")
	switch {
	case err != nil:
	case connection.Address == "" && service.URL == "":
		err = fmt.Errorf("profile %s searches through %s; set %s or search.url, or pass --sources", profile.Name, service.Title, service.URLEnv)
	case connection.Key == "" && service.Priced():
		err = fmt.Errorf("%w: profile %s searches through %s, which needs %s, in the environment or in .env", ErrNoKey, profile.Name, service.Title, service.KeyEnv)
	}
	return connection, true, err
}

// LooksUp reports whether a run may name the works that it cites to the scholarly services, to learn
// of open copies and retractions. Without --scholar, that is only where a company does the searching anyway.
func LooksUp(profile contracts.Profile, scope contracts.Scope) bool {
	service, _ := services.Web(string(profile.Search.Backend))
	hosted := profile.Search.Backend == contracts.HostedSearch || service.URL != ""
	return scope.Scholar || !scope.SourcesOnly && hosted && profile.Name != "local" && !OwnHardware(profile)
}

// File is the name of the .env file, if any.
func (e Environment) File() string { return e.fileName }

// ConnectScholarly returns the services that know of scholarly works. It contacts none of them.
func (e Environment) ConnectScholarly() ([]find.Connection, error) {
	var connections []find.Connection
	for _, service := range services.Scholarly() {
		connection, err := e.connectService(service, "")
		if err != nil {
			return nil, err
		}
		connections = append(connections, connection)
	}
	return connections, nil
}

func (e Environment) connectService(service find.Service, address string) (find.Connection, error) {
	key, err := e.keyFor(service.URLEnv, service.KeyEnv)
	connection := find.Connection{Service: service, Address: cmp.Or(e.get(service.URLEnv), address), Key: key, Contact: e.get("COMPENDIUM_CONTACT")}
	if err != nil || connection.Address == "" {
		return connection, err
	}
	return connection, checkURL(cmp.Or(service.URLEnv, "search.url"), connection.Address)
}
