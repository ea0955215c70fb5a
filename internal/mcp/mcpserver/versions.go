package mcpserver

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"compendium/okf"
)

// versions holds the version of each page as the agent last saw it. An agent that
// sends no version is thus still kept from overwriting a change made since it read the page.
type versions struct {
	mu sync.Mutex
	of map[string]string
}

func (v *versions) get(page string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.of[okf.ID(page)]
}

func (v *versions) set(page, version string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.of[okf.ID(page)] = version
}

func (v *versions) noteReads(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		call, isCall := request.(*mcp.CallToolRequest)
		if reply, ok := result.(*mcp.CallToolResult); ok && err == nil && isCall && call.Params.Name == "read_concept" {
			var read readOutput
			if data, ok := reply.StructuredContent.(json.RawMessage); ok && json.Unmarshal(data, &read) == nil {
				v.set(read.ID, read.Version)
			}
		}
		return result, err
	}
}
