package main

import (
	"github.com/spf13/cobra"

	"compendium"
)

func newRefreshCommand() *cobra.Command {
	var config compendium.Config
	cmd := &cobra.Command{
		Use:   "refresh BUNDLE",
		Short: "Research again the sections that are out of date",
		Long: `Check a report's quotes against its sources as they are now. Research again only
the sections that are stale or whose quotes have changed, and update the OKF
folder or library entry in place. Citation ids stay, and so does every page
that was edited by hand. Local files are read only from --sources.`,
		Example: `  compendium refresh report.okf
  compendium refresh refunds.okf --sources ./docs`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return followRun(cmd, &config.Runtime, func() (*compendium.Result, error) {
				return compendium.Refresh(cmd.Context(), args[0], config)
			})
		},
	}
	cmd.Flags().StringVarP(&config.Output, "output", "o", "", "name this run's sidecars after `BASE` (default: beside the bundle)")
	addSourceFlags(cmd, &config)
	addRuntimeFlags(cmd, &config.Runtime, capHelp)
	return cmd
}
