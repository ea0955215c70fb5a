package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"compendium"
	"compendium/internal/base/text"
)

type planOptions struct {
	config compendium.Config
	json   bool
}

func newPlanCommand() *cobra.Command {
	var options planOptions
	cmd := &cobra.Command{
		Use:   "plan TOPIC",
		Short: "Write a plan to edit, with what it would cost",
		Long: `Make one planning call and write the plan as YAML, with the expected and
worst-case cost of researching it. Edit it, then run "compendium create --plan FILE".`,
		Example: `  compendium plan "Lithium-ion battery recycling" --output plan.yaml`,
		Args:    oneTopic,
		RunE:    func(cmd *cobra.Command, args []string) error { return options.run(cmd, args[0]) },
	}
	config := &options.config
	cmd.Flags().StringVarP(&config.Output, "output", "o", "", "write `BASE`.yaml (default: the topic and the time)")
	addSourceFlags(cmd, config)
	addScopeFlags(cmd, config)
	addRuntimeFlags(cmd, &config.Runtime, capHelp)
	addJSONFlag(cmd, &options.json)
	return cmd
}

func (o *planOptions) run(cmd *cobra.Command, topic string) error {
	var result *compendium.Result
	err := followRun(cmd, &o.config.Runtime, o.json, func() (_ *compendium.Result, err error) {
		result, err = compendium.Plan(cmd.Context(), topic, o.config)
		return result, err
	})
	if err == nil && !o.json {
		fmt.Fprintf(cmd.ErrOrStderr(), "Edit it, then run with the same --profile, --sources, --scholar and --web: compendium create --plan %s\n", printable(text.ShellWord(nearby(result.Paths[0]))))
	}
	return err
}
