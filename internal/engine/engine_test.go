package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.temporal.io/api/workflowservice/v1"
)

func TestTheEmbeddedServerOpensNoSocket(t *testing.T) {
	server, err := startServer()
	if err != nil {
		t.Fatal(err)
	}
	defer server.stop()
	cluster, err := server.WorkflowService().GetClusterInfo(t.Context(), &workflowservice.GetClusterInfoRequest{})
	if err != nil || cluster.GetClusterName() != clusterName {
		t.Fatalf("our own client: %v, %v", cluster, err)
	}
	open, _ := filepath.Glob("/proc/self/fd/*")
	for _, descriptor := range open {
		isStandard := len(filepath.Base(descriptor)) == 1 && filepath.Base(descriptor) <= "2"
		if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, "socket:") && !isStandard {
			t.Errorf("%s is a socket", descriptor)
		}
	}
}
