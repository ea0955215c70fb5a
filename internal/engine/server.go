package engine

import (
	"crypto/rand"
	"errors"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/server/common"
	"go.temporal.io/server/common/authorization"
	"go.temporal.io/server/common/cluster"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/dynamicconfig"
	"go.temporal.io/server/common/membership/static"
	"go.temporal.io/server/common/metrics"
	sqliteplugin "go.temporal.io/server/common/persistence/sql/sqlplugin/sqlite"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/common/resource"
	"go.temporal.io/server/schema/sqlite"
	"go.temporal.io/server/service/frontend"
	"go.temporal.io/server/service/history"
	"go.temporal.io/server/service/history/replication"
	"go.temporal.io/server/service/matching"
	"go.temporal.io/server/temporal"
	"go.uber.org/fx"
	"google.golang.org/grpc"
)

const clusterName = "embedded"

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

// private is a running server, and the one client that can reach it.
type private struct {
	client.Client
	server  temporal.Server
	network *memoryNetwork
}

func (p *private) stop() {
	p.Close()
	_ = p.server.Stop() // it holds nothing that is not in the journal
	p.network.close()
}

// startServer starts a server whose store and network are both in memory.
func startServer() (_ *private, err error) {
	defer recoverFatal(&err)
	cfg, hosts := configure()
	namespace, err := sqlite.NewNamespaceConfig(clusterName, client.DefaultNamespace, false, nil)
	if err != nil {
		return nil, err
	}
	if err := sqlite.CreateNamespaces(cfg.Persistence.DataStores[sqliteplugin.PluginName].SQL, namespace); err != nil {
		return nil, err
	}
	network := newMemoryNetwork()
	server, err := temporal.NewServerFx(servicesOn(network),
		temporal.WithConfig(cfg), temporal.WithStaticHosts(hosts), temporal.WithDynamicConfigClient(tuning()),
		temporal.WithLogger(serverLogger), temporal.WithCustomMetricsHandler(metrics.NoopMetricsHandler),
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
		ConnectionOptions: client.ConnectionOptions{DialOptions: []grpc.DialOption{network.dialer()}},
	})
	if err != nil {
		return nil, errors.Join(err, server.Stop())
	}
	return &private{Client: c, server: server, network: network}, nil
}

// servicesOn stands in for [temporal.TopLevelModule], which has no way to be given a network.
// The worker service is left out: nothing here needs it, and it takes a second to stop.
func servicesOn(network *memoryNetwork) fx.Option {
	service := func(name primitives.ServiceName, modules ...fx.Option) fx.Option {
		return fx.Provide(func(params temporal.ServiceProviderParamsCommon) (temporal.ServicesGroupOut, error) {
			app := fx.New(params.GetCommonServiceOptions(name), fx.Options(modules...),
				fx.Decorate(func() common.RPCFactory { return endpoint{network, name} }))
			return temporal.NewService(app, name, params.Logger), app.Err()
		})
	}
	return fx.Options(
		fx.Provide(temporal.NewServerFxImpl, temporal.ServerOptionsProvider, resource.ArchivalMetadataProvider,
			temporal.TaskCategoryRegistryProvider, temporal.PersistenceFactoryProvider, temporal.ApplyClusterMetadataConfigProvider),
		service(primitives.HistoryService, history.QueueModule, history.Module, replication.Module),
		service(primitives.MatchingService, matching.Module),
		service(primitives.FrontendService, frontend.Module, fx.Supply([]grpc.UnaryServerInterceptor{}, []grpc.StreamServerInterceptor{})),
		dynamicconfig.Module, temporal.TraceExportModule, temporal.FxLogAdapter, fx.Invoke(temporal.ServerLifetimeHooks),
	)
}

func configure() (*config.Config, map[primitives.ServiceName]static.Hosts) {
	cfg := &config.Config{Services: map[string]config.Service{}, DCRedirectionPolicy: config.DCRedirectionPolicy{Policy: "noop"}}
	hosts := map[primitives.ServiceName]static.Hosts{}
	for service, address := range addresses {
		cfg.Services[string(service)] = config.Service{}
		hosts[service] = static.SingleLocalHost(address)
	}
	entrance := hosts[primitives.FrontendService]
	// The server wants a host for every service, even one that it does not run.
	hosts[primitives.WorkerService] = entrance
	cfg.PublicClient.HostPort = entrance.Self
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
			clusterName: {Enabled: true, InitialFailoverVersion: 1, RPCAddress: entrance.Self},
		},
	}
	return cfg, hosts
}
