package main

import (
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"compendium/internal/mcpserver"
)

type mcpOptions struct {
	navigatorFlags
	write bool
}

func newMCPCommand() *cobra.Command {
	var opts mcpOptions
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve a bundle to agents over MCP",
		Long: `Serve the tools search_concepts, read_concept, list_links, read_index and ask over
standard input and output. An MCP client starts this command; for Claude Code:

  claude mcp add knowledge -- compendium mcp --bundle /path/to/bundle

` + bundleChoiceHelp,
		Args: cobra.NoArgs,
		RunE: opts.run,
	}
	opts.add(cmd)
	cmd.Flags().BoolVar(&opts.write, "write", false, "add the tools ingest_source and update_concept")
	return cmd
}

func (o *mcpOptions) run(cmd *cobra.Command, _ []string) error {
	index, closeVectors, err := o.open(cmd)
	if err != nil {
		return err
	}
	defer closeVectors()
	server := mcpserver.New(index, o.ask)
	if o.write {
		if err := o.addWriteTools(cmd, server); err != nil {
			return err
		}
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "Serving MCP on standard input and output.")
	if err := server.Run(cmd.Context(), &mcp.StdioTransport{}); cmd.Context().Err() == nil {
		return err
	}
	return nil
}
