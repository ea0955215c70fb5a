package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"compendium"
	"compendium/internal/base/text"
	"compendium/render"
)

func newCreateCommand() *cobra.Command {
	var config compendium.Config
	cmd := &cobra.Command{
		Use:   "create TOPIC",
		Short: "Research a topic and write a report with checked quotes",
		Long: `Plan the topic, research its sections side by side, check every finding against
the saved text of its source, and write the report.

The work is saved beside the output as it goes. If the run stops for any reason,
"compendium recover" continues it without paying for anything twice.

` + exitCodeHelp,
		Example: `  compendium create "Lithium-ion battery recycling" --format html
  compendium create "Our refund policy" --sources ./docs --profile offline --output refunds
  compendium create --plan plan.yaml --max-cost 2`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && config.PlanFile != "" {
				return nil
			}
			return oneTopic(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			warnOfExtension(cmd, config.Output, render.OKF)
			return followRun(cmd, &config.Runtime, func() (*compendium.Result, error) {
				return compendium.Create(cmd.Context(), append(args, "")[0], config)
			})
		},
	}
	cmd.Flags().StringVarP(&config.Output, "output", "o", "", "name every file after `BASE` (default: the topic and the time)")
	addReportFlags(cmd, &config)
	addSourceFlags(cmd, &config)
	addScopeFlags(cmd, &config)
	addFollowFlag(cmd, &config)
	cmd.Flags().StringVar(&config.PlanFile, "plan", "", "follow the plan in `FILE`, as written by \"compendium plan\"")
	addRuntimeFlags(cmd, &config.Runtime, capHelp)
	return cmd
}

func oneTopic(cmd *cobra.Command, args []string) error {
	const oneOnly = `give one topic, in quotes: "Lithium-ion battery recycling"`
	if len(args) > 1 && cmd.Flags().Changed("sources") && slices.ContainsFunc(args[1:], exists) {
		return errors.New(oneOnly + "; and put --sources before each file, or name their folder")
	}
	if len(args) != 1 {
		return errors.New(oneOnly)
	}
	// Researching a file's name would cost as much as researching what is in it.
	meant := map[string]string{".yaml": "create --plan", ".yml": "create --plan", ".txt": "batch"}[strings.ToLower(filepath.Ext(args[0]))]
	if meant != "" && exists(args[0]) {
		return fmt.Errorf("%s is a file, not a topic; did you mean: compendium %s %s", args[0], meant, text.ShellWord(args[0]))
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
