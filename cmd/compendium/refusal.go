package main

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"compendium/okf"
)

// refusal is what --json prints for a command that fails before it has a result.
type refusal struct {
	Error    string        `json:"error"`
	ExitCode int           `json:"exit_code"`
	Problems []okf.Problem `json:"problems,omitempty"`
}

// withoutJSON are the commands that have no result to print as JSON.
var withoutJSON = []string{"compendium serve", "compendium worker", "compendium mcp", "compendium skill show"}

// offerJSON gives --json to a command and to those under it. With that flag they print JSON whatever happens.
func offerJSON(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		offerJSON(sub)
	}
	if run := cmd.RunE; run != nil && !slices.Contains(withoutJSON, cmd.CommandPath()) {
		cmd.Flags().Bool("json", false, "print the result as JSON")
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if !wantsJSON(cmd) {
				return run(cmd, args)
			}
			out := &watchedWriter{Writer: cmd.OutOrStdout()}
			cmd.SetOut(out)
			err := run(cmd, args)
			if err == nil || out.used {
				return err
			}
			r := refusal{Error: err.Error(), ExitCode: exitCode(err)}
			if lint, ok := errors.AsType[*okf.LintError](err); ok {
				r.Problems = lint.Problems
			}
			return errors.Join(err, printJSON(cmd, r))
		}
	}
}

type watchedWriter struct {
	io.Writer
	used bool
}

func (w *watchedWriter) Write(data []byte) (int, error) {
	w.used = true
	return w.Writer.Write(data)
}
