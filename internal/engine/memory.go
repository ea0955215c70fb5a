package engine

import (
	"context"
	"fmt"
	"net"
	"sync"

	"go.temporal.io/server/common"
	"go.temporal.io/server/common/metrics"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/common/rpc"
	"google.golang.org/grpc"
	"google.golang.org/grpc/test/bufconn"
)

// addresses are only names: the server wants them to look like hosts, and nothing binds or dials them.
var addresses = map[primitives.ServiceName]string{
	primitives.FrontendService: "127.0.0.1:1",
	primitives.HistoryService:  "127.0.0.1:2",
	primitives.MatchingService: "127.0.0.1:3",
}

// memoryNetwork joins the server's services and its client without sockets. Coding
// agents' sandboxes forbid those, and through one any local user could spend the key.
type memoryNetwork struct {
	listeners map[string]*bufconn.Listener

	mu          sync.Mutex
	connections map[string]*grpc.ClientConn
}

func newMemoryNetwork() *memoryNetwork {
	const bufferBytes = 64 << 10
	n := &memoryNetwork{listeners: map[string]*bufconn.Listener{}, connections: map[string]*grpc.ClientConn{}}
	for _, address := range addresses {
		n.listeners[address] = bufconn.Listen(bufferBytes)
	}
	return n
}

func (n *memoryNetwork) dialer() grpc.DialOption {
	return grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
		if listener, ok := n.listeners[address]; ok {
			return listener.DialContext(ctx)
		}
		return nil, fmt.Errorf("the embedded server has no service at %s", address)
	})
}

// connection returns the one connection that all services share to an address.
func (n *memoryNetwork) connection(address string) *grpc.ClientConn {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.connections[address] == nil {
		connection, err := rpc.Dial(address, nil, serverLogger, metrics.NoopMetricsHandler, n.dialer())
		if err != nil {
			panic(fatalError(err.Error())) // the server's interface has no place for an error
		}
		n.connections[address] = connection
	}
	return n.connections[address]
}

func (n *memoryNetwork) close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, connection := range n.connections {
		_ = connection.Close() // it fails only if it is closed already
	}
}

// endpoint is the network as one service sees it. It implements [common.RPCFactory].
type endpoint struct {
	*memoryNetwork
	service primitives.ServiceName
}

func (e endpoint) GetGRPCListener() net.Listener { return e.listeners[addresses[e.service]] }

func (endpoint) GetFrontendGRPCServerOptions() ([]grpc.ServerOption, error)  { return nil, nil }
func (endpoint) GetInternodeGRPCServerOptions() ([]grpc.ServerOption, error) { return nil, nil }

func (e endpoint) CreateHistoryGRPCConnection(at string) *grpc.ClientConn  { return e.connection(at) }
func (e endpoint) CreateMatchingGRPCConnection(at string) *grpc.ClientConn { return e.connection(at) }

func (e endpoint) CreateRemoteFrontendGRPCConnection(at string) *grpc.ClientConn {
	return e.connection(at)
}

func (e endpoint) CreateLocalFrontendGRPCConnection() *grpc.ClientConn {
	return e.connection(addresses[primitives.FrontendService])
}

// CreateLocalFrontendHTTPClient returns a client with no address. Only Nexus calls would use it, and no workflow here makes one.
func (endpoint) CreateLocalFrontendHTTPClient() (*common.FrontendHTTPClient, error) {
	return new(common.FrontendHTTPClient), nil
}
