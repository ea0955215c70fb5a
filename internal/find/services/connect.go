package services

import (
	"cmp"

	"compendium/internal/base/environ"
	"compendium/internal/find"
)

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
