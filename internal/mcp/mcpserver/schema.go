package mcpserver

import (
	"context"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// publishPlainTypes lists every tool with one type for each value. Go's slices
// and pointers would get ["null", "array"] and the like, which Gemini refuses.
func publishPlainTypes(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
			for i, shared := range list.Tools {
				tool := *shared
				if schema, ok := tool.InputSchema.(*jsonschema.Schema); ok {
					tool.InputSchema = plain(schema.CloneSchemas(), false, false)
				}
				if schema, ok := tool.OutputSchema.(*jsonschema.Schema); ok {
					tool.OutputSchema = plain(schema.CloneSchemas(), true, false)
				}
				list.Tools[i] = &tool
			}
		}
		return result, err
	}
}

// plain rewrites s in place. Clients check outputs, so a value that we may send as null keeps that as an alternative.
func plain(s *jsonschema.Schema, isOutput, mayBeNull bool) *jsonschema.Schema {
	if s == nil {
		return nil
	}
	for name, property := range s.Properties {
		s.Properties[name] = plain(property, isOutput, isOutput && slices.Contains(s.Required, name))
	}
	s.Items, s.AdditionalProperties = plain(s.Items, isOutput, isOutput), plain(s.AdditionalProperties, isOutput, isOutput)
	at := slices.Index(s.Types, "null")
	if at < 0 || len(s.Types) != 2 {
		return s
	}
	if s.Type, s.Types = s.Types[1-at], nil; mayBeNull {
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{s, {Type: "null"}}}
	}
	return s
}
