package main

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"compendium/internal/collection/tables"
)

func newQueryCommand() *cobra.Command {
	var sources []string
	var lists bool
	cmd := &cobra.Command{
		Use:   "query SQL",
		Short: "Run SQL over spreadsheets, CSV files and reviews",
		Long:  "Run one SELECT statement, in SQLite's SQL. Sums are exact, and total rows are not counted twice. No model is used.",
		Example: `  compendium query --tables --sources accounts
  compendium query "SELECT supplier, SUM(amount) FROM invoices GROUP BY supplier" --sources accounts`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if lists == (len(args) == 1) || len(sources) == 0 {
				return usageError(errors.New("give --sources, and either one SQL statement in quotes or --tables"))
			}
			showReading(cmd)
			set, err := tables.Open(cmd.Context(), sources, func(skipped string) { warn(cmd, skipped) })
			if err != nil {
				return usageError(err)
			} else if lists {
				return listTables(cmd, set)
			}
			result, err := set.Query(cmd.Context(), args[0])
			if err != nil {
				return usageError(err)
			} else if wantsJSON(cmd) {
				return printJSON(cmd, result.QueryResult)
			}
			defer fmt.Fprintln(cmd.ErrOrStderr(), printable(strings.Join(result.Notes, "\n")))
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, line := range result.Lines() {
				fmt.Fprintln(table, printable(strings.Join(line, "\t")))
			}
			return table.Flush()
		},
	}
	addSourcesFlag(cmd, &sources)
	cmd.Flags().BoolVar(&lists, "tables", false, "list the tables and their columns")
	return cmd
}

func listTables(cmd *cobra.Command, set tables.Set) error {
	described, err := set.Describe()
	if err == nil && wantsJSON(cmd) {
		return printJSON(cmd, described)
	}
	for _, table := range described {
		fmt.Fprintln(cmd.OutOrStdout(), printable(tables.Outline(table)))
	}
	return err
}
