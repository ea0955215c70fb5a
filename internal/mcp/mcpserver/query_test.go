package mcpserver

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTheQueryToolListsAndQueriesTables(t *testing.T) {
	file, server := filepath.Join(t.TempDir(), "paid.csv"), NewEmpty()
	must(t, os.WriteFile(file, []byte("Firm,Amount\nAcme,0.10\nAcme,0.20\nBolt,\n"), 0o666))
	AddQueryTool(server, []string{file})
	near, far := mcp.NewInMemoryTransports()
	_, err := server.Connect(t.Context(), far, nil)
	must(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	must(t, err)
	defer session.Close()
	_, err = session.ListTools(t.Context(), nil)
	must(t, err)
	if listed := call[queryOutput](t, session, "query", queryInput{}).Tables; len(listed) != 1 || listed[0].Name != "paid" {
		t.Errorf("the tables are %+v", listed)
	}
	if rows := call[queryOutput](t, session, "query", queryInput{"SELECT firm, SUM(amount) FROM paid GROUP BY 1"}).Result.Rows; fmt.Sprint(rows) != "[[Acme 0.3] [Bolt <nil>]]" {
		t.Errorf("the rows are %v", rows)
	}
}
