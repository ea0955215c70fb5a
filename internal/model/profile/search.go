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
	// A profile that gives an address of its own is not overridden by the service's usual variable.
	if profile.Search.URLEnv != "" || profile.Search.URL != "" {
		service.URLEnv = profile.Search.URLEnv
	}
	connection, err := services.Connect(e.Variables, service, profile.Search.URL)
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
