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

func newServeCommand() *cobra.Command {
	var options webui.Options
	var port uint16
	var noOpen bool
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
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Dir, options.EnvFile = append(args, ".")[0], envFile
			server, err := webui.New(options)
			if err != nil {
				return usageError(err)
			}
			listener, err := listen(port, cmd.Flags().Changed("port"))
			if err != nil {
				return usageError(fmt.Errorf("%w; choose another --port, or leave it out", err))
			}
			fmt.Fprintln(cmd.OutOrStdout(), server.Address(listener))
			fmt.Fprintf(cmd.ErrOrStderr(), "Serving %s at that address. Ctrl-C stops, and keeps the work.\n", printable(options.Dir))
			if !noOpen {
				go openBrowser(server.Invitation(listener))
			}
			return server.Serve(cmd.Context(), listener)
		},
	}
	flags := cmd.Flags()
	flags.Uint16Var(&port, "port", 0, "listen on port `N`, or with 0 on any free one (default "+strconv.Itoa(usualPort)+" if it is free)")
	flags.BoolVar(&noOpen, "no-open", false, "do not open a browser")
	flags.StringArrayVar(&options.Sources, "sources", nil, "also offer the file, folder or URL at `PATH` for research (repeatable)")
	flags.StringArrayVar(&options.AllowHosts, "allow-host", nil, allowHostHelp)
	return cmd
}

func listen(port uint16, named bool) (net.Listener, error) {
	at := func(port uint16) (net.Listener, error) { return net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)) }
	if !named {
		if listener, err := at(usualPort); err == nil {
			return listener, nil
		}
	}
	return at(port)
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
