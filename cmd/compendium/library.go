package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"compendium/internal/base/text"
	"compendium/library"
	"compendium/render"
	"compendium/render/okfreport"
)

func newLibraryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "library",
		Short: "Keep compendiums in one movable OKF bundle",
		Long: `Keep compendiums in one movable OKF bundle, which any number of processes may use at once.
Publish new research to it with: compendium create TOPIC --library LIBRARY`,
	}
	add := func(use, short string, args cobra.PositionalArgs, run func(*cobra.Command, []string) error) *cobra.Command {
		sub := &cobra.Command{Use: use, Short: short, Args: args, RunE: run}
		cmd.AddCommand(sub)
		return sub
	}
	add("import LIBRARY INPUT...", "Add OKF folders or XML files; the same title replaces its entry", cobra.MinimumNArgs(2), runLibraryImport).
		Flags().Bool("force", false, "replace an entry that was edited by hand")
	add("remove LIBRARY ID", "Delete an entry and its saved evidence", cobra.ExactArgs(2), runLibraryRemove).
		Flags().Bool("force", false, "delete an entry that was edited by hand")
	add("list LIBRARY", "List the entries", cobra.ExactArgs(1), runLibraryList)
	add("validate LIBRARY", "Check a library, or one compendium, against the strict profile", cobra.ExactArgs(1), runLibraryValidate)
	add("reindex LIBRARY", "Rewrite the index from the entries, after edits or a merge", cobra.ExactArgs(1), runLibraryReindex)
	return cmd
}

func runLibraryImport(cmd *cobra.Command, args []string) error {
	dir, inputs := args[0], args[1:]
	if library.Is(args[len(args)-1]) && exists(dir) && !library.Is(dir) {
		command := "compendium library import " + text.ShellWord(args[len(args)-1])
		for _, input := range args[:len(args)-1] {
			command += " " + text.ShellWord(input)
		}
		return usageError(errors.New("the library comes first: " + command))
	}
	for _, input := range inputs {
		if err := requireReport(input); err != nil {
			return err
		}
	}
	entries := []library.Entry{}
	var errs []error
	for _, input := range inputs {
		entry, warnings, err := library.Import(cmd.Context(), dir, input, library.Options{Force: isOn(cmd, "force")})
		if errors.Is(err, library.ErrNotLibrary) || cmd.Context().Err() != nil {
			return errors.Join(err, cmd.Context().Err())
		}
		if err != nil {
			errs = append(errs, err)
			continue
		}
		warn(cmd, warnings...)
		if entries = append(entries, entry); !wantsJSON(cmd) {
			fmt.Fprintln(cmd.OutOrStdout(), printable(entry.Path))
		}
	}
	if wantsJSON(cmd) {
		errs = append(errs, printJSON(cmd, entries))
	}
	if len(entries) == 0 {
		return usageIf(errors.Join(errs...), library.ErrEdited, render.ErrNotCompendium)
	}
	return errors.Join(errs...)
}

func runLibraryRemove(cmd *cobra.Command, args []string) error {
	entry, err := library.Remove(cmd.Context(), args[0], args[1], isOn(cmd, "force"))
	if err != nil {
		return usageIf(err, library.ErrEdited)
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, entry)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "removed %s\n", printable(entry.Path))
	return nil
}

func runLibraryList(cmd *cobra.Command, args []string) error {
	entries, err := library.List(cmd.Context(), args[0])
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, entries)
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, entry := range entries {
		fmt.Fprintf(table, "%s\t%s\n", printable(entry.ID), printable(entry.Title))
	}
	return table.Flush()
}

func runLibraryValidate(cmd *cobra.Command, args []string) error {
	problems, err := library.Validate(cmd.Context(), args[0])
	switch {
	case err != nil:
	case wantsJSON(cmd):
		err = printJSON(cmd, append([]*okfreport.Problem{}, problems...))
	case len(problems) == 0:
		fmt.Fprintf(cmd.OutOrStdout(), "%s is valid\n", printable(args[0]))
	default:
		for _, p := range problems {
			p.Path = filepath.Join(args[0], p.Path)
			fmt.Fprintln(cmd.OutOrStdout(), printable(p.Error()))
		}
	}
	if err == nil && len(problems) > 0 {
		return errProblems
	}
	return err
}

func runLibraryReindex(cmd *cobra.Command, args []string) error {
	n, err := library.Reindex(cmd.Context(), args[0])
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, map[string]int{"entries": n})
	}
	fmt.Fprintf(cmd.OutOrStdout(), "listed %s\n", text.Count(n, "compendium"))
	return nil
}
