package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"compendium"
	"compendium/internal/base/text"
)

func newPlanCommand() *cobra.Command {
	var config compendium.Config
	cmd := &cobra.Command{
		Use:   "plan TOPIC",
		Short: "Write a plan to edit, with what it would cost",
		Long: `Make one planning call and write the plan as YAML, with the expected and
worst-case cost of researching it. Edit it, then run "compendium create --plan FILE".`,
		Example: `  compendium plan "Lithium-ion battery recycling" --output plan.yaml`,
		Args:    oneTopic,
		RunE: func(cmd *cobra.Command, args []string) error {
			var result *compendium.Result
			err := followRun(cmd, &config.Runtime, func() (_ *compendium.Result, err error) {
				result, err = compendium.Plan(cmd.Context(), args[0], config)
				return result, err
			})
			if err == nil && !wantsJSON(cmd) {
				fmt.Fprintf(cmd.ErrOrStderr(), "Edit it, then run with the same --profile, --sources, --scholar and --web: compendium create --plan %s\n", printable(text.ShellWord(nearby(result.Paths[0]))))
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&config.Output, "output", "o", "", "write `BASE`.yaml (default: the topic and the time)")
	addSourceFlags(cmd, &config)
	addScopeFlags(cmd, &config)
	addRuntimeFlags(cmd, &config.Runtime, capHelp)
	return cmd
}
