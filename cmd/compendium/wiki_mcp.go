package main

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"compendium/internal/mcp/mcpserver"
	"compendium/wiki"
)

func (o *mcpOptions) addWriteTools(cmd *cobra.Command, server *mcp.Server) error {
	flags := o.bundleFlags
	if flags.tier == string(wiki.All) {
		flags.tier = string(wiki.Local) // both are read, and the project's is written
	}
	w, err := flags.openWiki(cmd)
	if err != nil {
		return err
	}
	project, err := mcpProject()
	if err == nil {
		mcpserver.AddWriteTools(server, w, project)
	}
	return err
}
