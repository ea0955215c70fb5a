package engine

import (
	"context"
	"crypto/tls"
	"testing"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
)

func TestOnlyThisProcessCanUseTheEmbeddedServer(t *testing.T) {
	ours, err := startServer()
	if err != nil {
		t.Fatal(err)
	}
	defer ours.stop()
	cluster, err := ours.WorkflowService().GetClusterInfo(t.Context(), &workflowservice.GetClusterInfoRequest{})
	if err != nil || cluster.GetClusterName() != clusterName {
		t.Fatalf("our own client: %v, %v", cluster, err)
	}
	other, err := newPrivateTLS()
	if err != nil {
		t.Fatal(err)
	}
	for name, config := range map[string]*tls.Config{
		"no TLS":              nil,
		"no certificate":      {InsecureSkipVerify: true},
		"another certificate": {InsecureSkipVerify: true, Certificates: other.client.Certificates},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		stranger, err := client.DialContext(ctx, client.Options{HostPort: ours.address, Logger: quiet(), ConnectionOptions: client.ConnectionOptions{TLS: config}})
		cancel()
		if err == nil {
			stranger.Close()
			t.Errorf("a client with %s was let in", name)
		}
	}
}
