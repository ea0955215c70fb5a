package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"gopkg.in/yaml.v3"

	"compendium"
)

type profileOptions struct {
	runtime compendium.Runtime
	json    bool
}

func newProfileCommand() *cobra.Command {
	options := profileOptions{runtime: compendium.Runtime{EnvFile: envFile}}
	cmd := &cobra.Command{
		Use:   "profile",
		Short: "List, show and test model profiles",
		Long: `A profile names an endpoint, the variable that holds its key, models and limits.
Your own are YAML files in ~/.config/compendium/profiles (%AppData% on Windows).`,
	}
	check := &cobra.Command{Use: "check [NAME]", Short: "Test a profile's models, limits, verifier and search with a dozen short calls", Args: cobra.MaximumNArgs(1), RunE: options.check}
	check.Flags().Var(capFlag{&options.runtime.MaxCost}, "max-cost", capHelp)
	for _, sub := range []*cobra.Command{
		{Use: "list", Short: "List the profiles", Args: cobra.NoArgs, RunE: options.list},
		{Use: "show [NAME]", Short: "Print a profile as it resolves here", Args: cobra.MaximumNArgs(1), RunE: options.show},
		check,
	} {
		addJSONFlag(sub, &options.json)
		cmd.AddCommand(sub)
	}
	return cmd
}

func (o *profileOptions) list(cmd *cobra.Command, _ []string) error {
	profiles, err := compendium.Profiles(o.runtime)
	if err != nil {
		return err
	}
	if o.json {
		return printJSON(cmd, profiles)
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tMODEL\tFROM\tSTATE")
	for _, p := range profiles {
		name, state := p.Name, "ready"
		if p.Default {
			name += " (default)"
		}
		if p.Problem != "" {
			state = strings.TrimPrefix(p.Problem, filepath.Dir(p.Origin)+string(filepath.Separator))
		}
		fmt.Fprintln(table, printable(fmt.Sprintf("%s\t%s\t%s\t%s", name, p.Model, p.Origin, state)))
	}
	return table.Flush()
}

func (o *profileOptions) show(cmd *cobra.Command, args []string) error {
	p, err := compendium.ResolveProfile(append(args, "")[0], o.runtime)
	if err != nil {
		return err
	}
	if p.Problem != "" {
		warn(cmd, p.Problem)
	}
	if o.json {
		return printJSON(cmd, p)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "# %s (%s)\n", printable(p.Name), printable(p.Origin))
	encoder := yaml.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent(2)
	return encoder.Encode(p.Profile)
}

func (o *profileOptions) check(cmd *cobra.Command, args []string) error {
	checks, err := compendium.CheckProfile(cmd.Context(), append(args, "")[0], o.runtime)
	if err != nil {
		return err
	}
	var failed error
	for _, check := range checks {
		outcome := "ok    " + check.Subject
		if check.Problem != "" {
			outcome, failed = "FAIL  "+check.Subject+": "+check.Problem, errProblems
		}
		if !o.json {
			fmt.Fprintln(cmd.OutOrStdout(), printable(outcome))
		}
	}
	if o.json {
		if err := printJSON(cmd, checks); err != nil {
			return err
		}
	}
	return failed
}
