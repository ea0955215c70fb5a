package mcpserver

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"compendium/contracts"
	"compendium/internal/collection/tables"
)

type queryInput struct {
	SQL string `json:"sql,omitempty" jsonschema:"one SELECT in SQLite's SQL; leave it out to list the tables"`
}

type queryOutput struct {
	Tables []contracts.DataTable  `json:"tables,omitempty"`
	Result *contracts.QueryResult `json:"result,omitempty"`
}

// AddQueryTool lets agents query the tables in some files and folders, as they are at each call.
func AddQueryTool(server *mcp.Server, sources []string) {
	const mostRows = 500
	add(server, "query", "Run SQL over the spreadsheets, CSV files and reviews. Sums are exact. Pass on what the notes say is left out.", func(ctx context.Context, in queryInput) (out queryOutput, _ error) {
		var skipped []string
		set, err := tables.Open(ctx, sources, func(warning string) { skipped = append(skipped, warning) })
		if err != nil {
			return out, err
		} else if in.SQL == "" {
			out.Tables, err = set.Describe()
			return out, err
		}
		result, err := set.Query(ctx, in.SQL)
		if result.Notes = append(result.Notes, skipped...); err == nil && len(result.Rows) > mostRows {
			err = fmt.Errorf("the result has %d rows; group them, or add LIMIT %d and an OFFSET", len(result.Rows), mostRows)
		}
		return queryOutput{Result: &result.QueryResult}, err
	})
}
