package engine

import (
	"crypto/rand"
	"errors"
	"net"
	"strconv"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/server/common/authorization"
	"go.temporal.io/server/common/cluster"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/dynamicconfig"
	"go.temporal.io/server/common/membership/static"
	"go.temporal.io/server/common/metrics"
	sqliteplugin "go.temporal.io/server/common/persistence/sql/sqlplugin/sqlite"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/schema/sqlite"
	"go.temporal.io/server/temporal"
)

const (
	loopback    = "127.0.0.1"
	clusterName = "embedded"
)

// The worker service is left out: nothing here needs it, and it takes a second to stop.
var services = []primitives.ServiceName{primitives.FrontendService, primitives.HistoryService, primitives.MatchingService}

func tuning() dynamicconfig.StaticClient {
	return dynamicconfig.StaticClient{
		// By default the server contacts its maker.
		dynamicconfig.EnableServerVersionCheck.Key(): false,
		// The defaults suit a fleet, and add 50 ms to each activity and 1 s to each retry.
		dynamicconfig.TransferProcessorMaxPollRPS.Key():         1000,
		dynamicconfig.EnableActivityEagerExecution.Key():        true,
		dynamicconfig.TimerProcessorMaxTimeShift.Key():          10 * time.Millisecond,
		dynamicconfig.TimerProcessorMaxPollRPS.Key():            1000,
		dynamicconfig.MatchingNumTaskqueueReadPartitions.Key():  1,
		dynamicconfig.MatchingNumTaskqueueWritePartitions.Key(): 1,
	}
}

// private is a running server, and the one client that it lets in.
type private struct {
	client.Client
	address string
	server  temporal.Server
}

func (p *private) stop() {
	p.Close()
	_ = p.server.Stop() // it holds nothing that is not in the journal
}

// startServer starts an in-memory server. A port that was free a moment ago may
// be taken by the time the server binds it, so it tries more than once.
func startServer() (p *private, err error) {
	for range 3 {
		if p, err = tryServer(); !errors.As(err, new(fatalError)) {
			break
		}
	}
	return p, err
}

func tryServer() (_ *private, err error) {
	defer recoverFatal(&err)
	ports, err := freePorts(len(services))
	if err != nil {
		return nil, err
	}
	trust, err := newPrivateTLS()
	if err != nil {
		return nil, err
	}
	cfg, hosts := configure(ports)
	namespace, err := sqlite.NewNamespaceConfig(clusterName, client.DefaultNamespace, false, nil)
	if err != nil {
		return nil, err
	}
	if err := sqlite.CreateNamespaces(cfg.Persistence.DataStores[sqliteplugin.PluginName].SQL, namespace); err != nil {
		return nil, err
	}
	var names []string
	for _, service := range services {
		names = append(names, string(service))
	}
	server, err := temporal.NewServer(
		temporal.WithConfig(cfg), temporal.ForServices(names), temporal.WithStaticHosts(hosts),
		temporal.WithDynamicConfigClient(tuning()), temporal.WithTLSConfigFactory(trust),
		temporal.WithLogger(silentLogger{}), temporal.WithCustomMetricsHandler(metrics.NoopMetricsHandler),
		temporal.WithAuthorizer(authorization.NewNoopAuthorizer()),
	)
	if err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	c, err := client.Dial(client.Options{
		HostPort: cfg.PublicClient.HostPort, Identity: clusterName, Logger: quiet(),
		ConnectionOptions: client.ConnectionOptions{TLS: trust.client},
	})
	if err != nil {
		return nil, errors.Join(err, server.Stop())
	}
	return &private{Client: c, address: cfg.PublicClient.HostPort, server: server}, nil
}

func configure(ports []int) (*config.Config, map[primitives.ServiceName]static.Hosts) {
	cfg := &config.Config{Services: map[string]config.Service{}, DCRedirectionPolicy: config.DCRedirectionPolicy{Policy: "noop"}}
	hosts := map[primitives.ServiceName]static.Hosts{}
	for i, service := range services {
		cfg.Services[string(service)] = config.Service{RPC: config.RPC{GRPCPort: ports[i], BindOnIP: loopback}}
		hosts[service] = static.SingleLocalHost(net.JoinHostPort(loopback, strconv.Itoa(ports[i])))
	}
	frontend := hosts[primitives.FrontendService]
	// The server wants a host for every service, even one that it does not run.
	hosts[primitives.WorkerService] = frontend
	cfg.PublicClient.HostPort = frontend.Self
	cfg.Global.Membership.BroadcastAddress = loopback
	cfg.Persistence = config.Persistence{
		DefaultStore: sqliteplugin.PluginName, VisibilityStore: sqliteplugin.PluginName, NumHistoryShards: 1,
		DataStores: map[string]config.DataStore{sqliteplugin.PluginName: {SQL: &config.SQL{
			PluginName: sqliteplugin.PluginName, DatabaseName: rand.Text(),
			ConnectAttributes: map[string]string{"mode": "memory", "cache": "shared"},
		}}},
	}
	cfg.ClusterMetadata = &cluster.Config{
		FailoverVersionIncrement: 10, MasterClusterName: clusterName, CurrentClusterName: clusterName,
		ClusterInformation: map[string]cluster.ClusterInformation{
			clusterName: {Enabled: true, InitialFailoverVersion: 1, RPCAddress: frontend.Self},
		},
	}
	return cfg, hosts
}

func freePorts(n int) ([]int, error) {
	var ports []int
	for range n {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(loopback)})
		if err != nil {
			return nil, err
		}
		// Each stays open until all are chosen, so that they differ.
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}
