package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"compendium/internal/base/text"
)

// explainUsage gives every command the same help layout, and the same words for
// a wrong command line.
func explainUsage(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	cmd.SetFlagErrorFunc(explainFlag)
	if cmd.HasSubCommands() {
		cmd.Args = knownCommand
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	} else if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error { return explainArguments(cmd, check, args) }
	}
	for _, sub := range cmd.Commands() {
		explainUsage(sub)
	}
}

// explainHelp makes "help" with a misspelt command an error, which would otherwise print another command's help.
func explainHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"}) // it was just added
	help.Args = func(_ *cobra.Command, args []string) error {
		cmd, rest, err := root.Find(args)
		if err != nil || !cmd.HasSubCommands() {
			return err
		}
		return knownCommand(cmd, rest)
	}
}

func knownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
		// "compendium ingest" is "compendium wiki ingest".
		if slices.ContainsFunc(sub.Commands(), func(c *cobra.Command) bool { return c.Name() == args[0] }) && sub.GroupID != "" {
			return fmt.Errorf("unknown command %q; did you mean %s %s?", args[0], sub.Name(), args[0])
		}
	}
	if args[0] == "version" {
		return errors.New(`unknown command "version"; did you mean --version?`)
	}
	return fmt.Errorf("unknown command %q%s", args[0], text.DidYouMean(text.Near(args[0], names)...))
}

// explainArguments replaces cobra's counts with the names on the usage line.
func explainArguments(cmd *cobra.Command, check cobra.PositionalArgs, args []string) error {
	err := check(cmd, args)
	if err == nil {
		return nil
	}
	if i := slices.IndexFunc(args, func(arg string) bool { return !slices.Contains(cmd.ValidArgs, arg) }); i >= 0 && cmd.ValidArgs != nil {
		return fmt.Errorf("unknown name %q; choose from %s", args[i], strings.Join(cmd.ValidArgs, ", "))
	}
	if !strings.Contains(err.Error(), "arg(s)") && !strings.HasPrefix(err.Error(), "unknown command") {
		return err // the command's own words
	}
	for n := len(args) - 1; n >= 0; n-- {
		if check(cmd, args[:n]) == nil {
			return fmt.Errorf("unexpected argument %q\nUsage: %s", args[n], cmd.UseLine())
		}
	}
	names := strings.Fields(cmd.Use)
	return fmt.Errorf("missing %s\nUsage: %s", strings.TrimRight(names[min(len(args)+1, len(names)-1)], "."), cmd.UseLine())
}

func explainFlag(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		return fmt.Errorf("%w%s", err, text.DidYouMean(text.Near("--"+unknown.GetSpecifiedName(), names)...))
	}
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if ok && invalid.GetFlag().Value.Type() == "int" && errors.Is(err, strconv.ErrSyntax) {
		return fmt.Errorf("--%s takes a whole number, not %q", invalid.GetFlag().Name, invalid.GetValue())
	}
	return err
}
