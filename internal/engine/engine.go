// Package engine connects to Temporal: a private server inside the process, or a cluster.
package engine

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
)

// Engine is a connection to Temporal. Close it when done.
type Engine struct {
	client.Client
	release func()
}

// Close ends the connection.
func (e *Engine) Close() { e.release() }

// embedded is the process's one private server, which runs while anybody uses it.
var embedded struct {
	sync.Mutex
	users  int
	server *private
}

// Embedded connects to the private server, starting it if need be.
func Embedded() (*Engine, error) {
	embedded.Lock()
	defer embedded.Unlock()
	if embedded.users == 0 {
		var err error
		if embedded.server, err = startServer(); err != nil {
			return nil, fmt.Errorf("starting the embedded Temporal server: %w", err)
		}
	}
	embedded.users++
	return &Engine{Client: embedded.server.Client, release: sync.OnceFunc(func() {
		embedded.Lock()
		defer embedded.Unlock()
		if embedded.users--; embedded.users == 0 {
			embedded.server.stop()
		}
	})}, nil
}

// Cluster connects to an external server. The namespace, TLS and API key come
// from Temporal's usual variables and configuration file, as does an empty address.
func Cluster(ctx context.Context, address string, logs slog.Handler) (*Engine, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, fmt.Errorf("the TEMPORAL_ settings: %w", err)
	}
	options.HostPort = cmp.Or(address, options.HostPort, client.DefaultHostPort)
	options.Logger = log.NewStructuredLogger(slog.New(logs))
	c, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("cannot reach Temporal at %s: %w", options.HostPort, err)
	}
	return &Engine{Client: c, release: c.Close}, nil
}

func quiet() log.Logger { return log.NewStructuredLogger(slog.New(slog.DiscardHandler)) }
