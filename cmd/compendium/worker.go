package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"compendium"
)

func newWorkerCommand() *cobra.Command {
	runtime := compendium.Runtime{EnvFile: envFile}
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Do the work of runs on a Temporal cluster",
		Long: `Serve the runs that clients start with --temporal-address, until interrupted.
The worker holds the provider keys and the profiles, and must see each run's
output folder at the same path as its client. TEMPORAL_NAMESPACE, TEMPORAL_API_KEY
and the TEMPORAL_TLS variables apply as they do to Temporal's own tools.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			runtime.Progress = func(p compendium.Progress) { fmt.Fprintln(cmd.ErrOrStderr(), p.Notice) }
			return compendium.Serve(cmd.Context(), runtime)
		},
	}
	cmd.Flags().StringVar(&runtime.TemporalAddress, "temporal-address", "", "the cluster's `HOST:PORT` (default: TEMPORAL_ADDRESS, or localhost:7233)")
	return cmd
}
