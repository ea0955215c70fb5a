package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"compendium/okf"
)

// refusal is what --json prints for a command that fails before it has a result.
type refusal struct {
	Error    string        `json:"error"`
	ExitCode int           `json:"exit_code"`
	Problems []okf.Problem `json:"problems,omitempty"`
}

// reportRefusalsAsJSON makes a command, and those under it, print JSON under --json whatever happens.
func reportRefusalsAsJSON(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		reportRefusalsAsJSON(sub)
	}
	if run := cmd.RunE; run != nil && cmd.Flags().Lookup("json") != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if asJSON, _ := cmd.Flags().GetBool("json"); !asJSON {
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
