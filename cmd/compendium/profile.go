package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"compendium"
	"compendium/internal/base/markdown"
)

func newProfileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "profile",
		Short: "List, show and test model profiles",
		Long: `A profile names an endpoint, the variable that holds its key, models and limits.
Your own are YAML files in ~/.config/compendium/profiles (%AppData% on Windows).`,
	}
	runtime := compendium.Runtime{EnvFile: envFile}
	check := &cobra.Command{
		Use: "check [NAME]", Short: "Test a profile's models, limits, verifier and search with a dozen short calls", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return checkProfile(cmd, append(args, "")[0], runtime) },
	}
	check.Flags().Var(capFlag{&runtime.MaxCost}, "max-cost", capHelp)
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the profiles", Args: cobra.NoArgs, RunE: listProfiles},
		&cobra.Command{Use: "show [NAME]", Short: "Print a profile as it resolves here", Args: cobra.MaximumNArgs(1), RunE: showProfile},
		check,
	)
	return cmd
}

func listProfiles(cmd *cobra.Command, _ []string) error {
	profiles, err := compendium.Profiles(compendium.Runtime{EnvFile: envFile})
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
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

func showProfile(cmd *cobra.Command, args []string) error {
	p, err := compendium.ResolveProfile(append(args, "")[0], compendium.Runtime{EnvFile: envFile})
	if err != nil {
		return err
	}
	if p.Problem != "" {
		warn(cmd, p.Problem)
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, p)
	}
	settings, err := markdown.YAML(p.Profile)
	return cmp.Or(err, printText(cmd, fmt.Sprintf("# %s (%s)\n%s", p.Name, p.Origin, settings)))
}

func checkProfile(cmd *cobra.Command, name string, runtime compendium.Runtime) error {
	checks, err := compendium.CheckProfile(cmd.Context(), name, runtime)
	if err != nil {
		return err
	}
	var failed error
	for _, check := range checks {
		outcome := "ok    " + check.Subject
		if check.Problem != "" {
			outcome, failed = "FAIL  "+check.Subject+": "+check.Problem, errProblems
		}
		if !wantsJSON(cmd) {
			fmt.Fprintln(cmd.OutOrStdout(), printable(outcome))
		}
	}
	if wantsJSON(cmd) {
		if err := printJSON(cmd, checks); err != nil {
			return err
		}
	}
	return failed
}
