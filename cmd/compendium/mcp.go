package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"compendium"
	"compendium/internal/mcp/mcpresearch"
	"compendium/internal/mcp/mcpserver"
	"compendium/wiki"
)

type mcpOptions struct {
	navigatorFlags
	sources         []string
	write, research bool
}

func newMCPCommand() *cobra.Command {
	var opts mcpOptions
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve a bundle, documents or research to agents over MCP",
		Long: `Serve the tools search_concepts, read_concept, list_links, read_index and ask over
standard input and output. An MCP client starts this command; for Claude Code:

  claude mcp add knowledge -- compendium mcp --bundle /path/to/bundle

With --sources it serves search_sources, read_source and query, for those documents alone.
With --research the client can also ask, research, review and check, and no bundle is needed.
The client is then the model, unless --profile names another.

` + bundleChoiceHelp,
		Args: cobra.NoArgs,
		RunE: opts.run,
	}
	opts.add(cmd, `let this server's answers and research spend at most this in all, or "none" (default 5)`)
	cmd.Flags().BoolVar(&opts.write, "write", false, "add the tools that change the wiki; each change is committed")
	cmd.Flags().BoolVar(&opts.research, "research", false, "add the tools that start a run (start_ask, start_research, start_review, start_check) and answer its tasks")
	addSourcesFlag(cmd, &opts.sources)
	return cmd
}

func (o *mcpOptions) run(cmd *cobra.Command, _ []string) error {
	var instructions []string
	reads := !o.research && o.sources == nil || o.write || cmd.Flags().Changed("bundle") || cmd.Flags().Changed("tier")
	if !reads {
		_, missing := o.locate(cmd)
		reads = missing == nil
	}
	if reads {
		instructions = append(instructions, mcpserver.ReadInstructions)
	}
	if o.research {
		instructions = append(instructions, mcpresearch.Instructions)
	}
	if o.sources != nil {
		instructions = append(instructions, mcpserver.SourceInstructions)
	}
	server := mcpserver.NewEmpty(instructions...)
	if o.sources != nil {
		mcpserver.AddSourceTools(server, o.sources)
		mcpserver.AddQueryTool(server, o.sources)
	}
	if reads {
		index, closeVectors, err := o.open(cmd)
		if err != nil {
			return err
		}
		defer closeVectors()
		mcpserver.AddReadTools(server, index, o.ask)
	}
	if o.write {
		if err := o.addWriteTools(cmd, server); err != nil {
			return err
		}
	}
	if o.research {
		stop, err := o.addResearchTools(cmd, server)
		if err != nil {
			return err
		}
		defer stop()
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "Serving MCP on standard input and output.")
	if err := server.Run(cmd.Context(), &mcp.StdioTransport{}); cmd.Context().Err() == nil {
		return err
	}
	return nil
}

// addResearchTools returns a function that stops any run as Ctrl-C would.
func (o *mcpOptions) addResearchTools(cmd *cobra.Command, server *mcp.Server) (stop func(), err error) {
	// Having a key in the environment does not mean that the user wants to spend.
	research := &mcpresearch.Server{Profile: cmp.Or(o.models.Profile, "agent"), Runtime: compendium.Runtime{EnvFile: envFile}, Account: &o.account}
	if research.Project, err = mcpProject(); err != nil {
		return nil, err
	}
	if _, err := compendium.ResolveProfile(research.Profile, research.Runtime); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(cmd.Context())
	wait := research.AddTools(ctx, server)
	return func() { cancel(); wait() }, nil
}

// mcpProject is the folder that an MCP client's paths must be in.
func mcpProject() (string, error) {
	project, err := filepath.Abs(projectDir())
	if isHome(project) {
		return os.UserHomeDir() // the server recognises the home folder by this spelling, and refuses to read in it
	}
	return project, err
}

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
