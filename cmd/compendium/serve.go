package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"compendium/internal/webui"
)

// usualPort is tried first, since a browser keeps the theme and unsent forms by port.
const usualPort = 7363

type serveOptions struct {
	server webui.Options
	port   uint16
	noOpen bool
}

func newServeCommand() *cobra.Command {
	var options serveOptions
	cmd := &cobra.Command{
		Use:   "serve [DIR]",
		Short: "Ask, watch and check in a browser",
		Long: `Serve the runs, reports and wikis of a folder (by default this one) to your browser.
Ask a question, edit its plan, watch the research, and open any citation beside its
saved source. Runs begun in a terminal or by an agent show there too.

Only this machine can connect, and only with the address that is printed. Nothing
outside DIR and --sources is read. Ctrl-C stops the server and keeps every run's work.`,
		Example: `  compendium serve
  compendium serve research --sources ~/papers`,
		Args: cobra.MaximumNArgs(1),
		RunE: options.run,
	}
	flags := cmd.Flags()
	flags.Uint16Var(&options.port, "port", 0, "listen on port `N`, or with 0 on any free one (default "+strconv.Itoa(usualPort)+" if it is free)")
	flags.BoolVar(&options.noOpen, "no-open", false, "do not open a browser")
	flags.StringArrayVar(&options.server.Sources, "sources", nil, "also offer the file, folder or URL at `PATH` for research (repeatable)")
	flags.StringArrayVar(&options.server.AllowHosts, "allow-host", nil, allowHostHelp)
	return cmd
}

func (o *serveOptions) run(cmd *cobra.Command, args []string) error {
	o.server.Dir, o.server.EnvFile = append(args, ".")[0], envFile
	server, err := webui.New(o.server)
	if err != nil {
		return usageError(err)
	}
	listener, err := o.listen(cmd.Flags().Changed("port"))
	if err != nil {
		return usageError(fmt.Errorf("%w; choose another --port, or leave it out", err))
	}
	fmt.Fprintln(cmd.OutOrStdout(), server.Address(listener))
	fmt.Fprintf(cmd.ErrOrStderr(), "Serving %s at that address. Ctrl-C stops, and keeps the work.\n", printable(o.server.Dir))
	if !o.noOpen {
		go openBrowser(server.Invitation(listener))
	}
	return server.Serve(cmd.Context(), listener)
}

func (o *serveOptions) listen(named bool) (net.Listener, error) {
	at := func(port uint16) (net.Listener, error) { return net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)) }
	if !named {
		if listener, err := at(usualPort); err == nil {
			return listener, nil
		}
	}
	return at(o.port)
}

// openBrowser says nothing if it fails, since the address has been printed.
func openBrowser(address string) {
	switch {
	case runtime.GOOS == "darwin":
		_ = exec.Command("open", address).Run()
	case runtime.GOOS == "windows":
		_ = exec.Command("rundll32", "url.dll,FileProtocolHandler", address).Run()
	case os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "":
		_ = exec.Command("xdg-open", address).Run()
	}
}
