package main

import (
	"github.com/spf13/cobra"

	"compendium"
)

func newRecoverCommand() *cobra.Command {
	var input string
	var recovery compendium.Recovery
	cmd := &cobra.Command{
		Use:   "recover [FILE]",
		Short: "Continue a run that stopped, without paying again",
		Long: `Continue a run at its next unfinished stage, with the options that it began with.
A call that was in flight is collected, not sent again. Without FILE, continue
the one unfinished run in this folder.

` + exitCodeHelp,
		Example: `  compendium recover
  compendium recover report.research.json --max-cost 10
  compendium recover --partial`,
		Args: func(cmd *cobra.Command, args []string) error {
			if input != "" {
				return cobra.NoArgs(cmd, args)
			}
			return cobra.MaximumNArgs(1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return followRun(cmd, &recovery.Runtime, func() (*compendium.Result, error) {
				return compendium.Recover(cmd.Context(), append(args, input)[0], recovery)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&input, "input", "i", "", "the run's BASE.research.json `FILE`")
	flags.BoolVar(&recovery.AllowPaidFollowUp, "allow-paid-follow-up", false, "approve one search call for the saved issues, for this command only")
	flags.BoolVar(&recovery.RetryFailed, "retry-failed", false, "give each call that ran out of attempts one more")
	flags.BoolVar(&recovery.Partial, "partial", false, "publish what is verified as a draft, with no model call")
	flags.StringArrayVar(&recovery.Sources, "sources", nil, "the `PATH` to which the run's documents have moved (repeatable)")
	addRuntimeFlags(cmd, &recovery.Runtime, `change the run's cap, which counts what is already spent, or "none"`)
	return cmd
}
