// Package services lists the search services.
package services

import (
	"cmp"
	"slices"

	"compendium/internal/base/environ"
	"compendium/internal/find"
	"compendium/internal/find/arxiv"
	"compendium/internal/find/crossref"
	"compendium/internal/find/europepmc"
	"compendium/internal/find/openalex"
	"compendium/internal/find/searxng"
	"compendium/internal/find/tavily"
)

// All returns every service. Where their records of a work differ, the earlier is believed.
func All() []find.Service {
	return []find.Service{
		searxng.Service(),
		tavily.Service(),
		openalex.Service(),
		europepmc.Service(),
		arxiv.Service(),
		crossref.Service(),
	}
}

// Web returns the service that a profile's search.backend names. Hosted search is none of them.
func Web(name string) (find.Service, bool) {
	all := All()
	if i := slices.IndexFunc(all, func(s find.Service) bool { return s.Role == find.Web && s.Name == name }); i >= 0 {
		return all[i], true
	}
	return find.Service{}, false
}

// WebNames returns the names that [Web] knows.
func WebNames() []string {
	var names []string
	for _, service := range All() {
		if service.Role == find.Web {
			names = append(names, service.Name)
		}
	}
	return names
}

// Scholarly returns the services that know of scholarly works.
func Scholarly() []find.Service {
	return slices.DeleteFunc(All(), func(s find.Service) bool { return s.Role == find.Web })
}

// Connect finds a service's address and key. The service's variable overrides address.
func Connect(env environ.Variables, service find.Service, address string) (find.Connection, error) {
	key, err := env.KeyFor(service.URLEnv, service.KeyEnv)
	connection := find.Connection{Service: service, Address: cmp.Or(env.Get(service.URLEnv), address), Key: key, Contact: env.Get("COMPENDIUM_CONTACT")}
	if err != nil || connection.Address == "" {
		return connection, err
	}
	return connection, environ.CheckURL(cmp.Or(service.URLEnv, "search.url"), connection.Address)
}

// ConnectScholarly returns the services that know of scholarly works. It contacts none of them.
func ConnectScholarly(env environ.Variables) ([]find.Connection, error) {
	var connections []find.Connection
	for _, service := range Scholarly() {
		connection, err := Connect(env, service, "")
		if err != nil {
			return nil, err
		}
		connections = append(connections, connection)
	}
	return connections, nil
}
