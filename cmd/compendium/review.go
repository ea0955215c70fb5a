package main

import (
	"github.com/spf13/cobra"

	"compendium"
)

func newReviewCommand() *cobra.Command {
	var config compendium.ReviewConfig
	var columns []string
	cmd := &cobra.Command{
		Use:   "review [QUESTION]",
		Short: "Ask the same questions of every document, and write a table",
		Long: `Write a table with a row for each document, and a checked quote behind each value.
A model proposes the columns from the question, unless you give them. A column's TYPE is
text, number, money, date, yes_no, list or choice(A,B,C).

The same command again continues the review, or asks only about what is new or has
changed. Cells that you have corrected stay.

` + exitCodeHelp,
		Example: `  compendium review "Parties, effective date and governing law" --sources contracts --format xlsx
  compendium review --sources invoices --column 'Firm=Who sent it?' --column 'Total:money=What is due?'`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && (columns != nil || config.ColumnsFile != "") {
				return nil
			}
			return oneTopic(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			config.Columns = compendium.ParseColumns(columns...)
			return followRun(cmd, &config.Runtime, func() (*compendium.Result, error) {
				return compendium.Review(cmd.Context(), append(args, "")[0], config)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&columns, "column", nil, "ask this of each document, as `NAME[:TYPE]=QUESTION` (repeatable)")
	flags.StringVar(&config.ColumnsFile, "columns", "", "take the columns from `FILE`, as written by --propose")
	flags.BoolVar(&config.Propose, "propose", false, "only write the columns to BASE.columns.yaml, and say what they should cost")
	flags.StringVarP(&config.Output, "output", "o", "", "name every file after `BASE` (default: the sources and the question)")
	flags.StringVar(&config.Language, "language", "", "write in the language with this `TAG`, such as de or pt-BR")
	addReportFlags(cmd, &config.Config)
	addSourceFlags(cmd, &config.Config)
	addFollowFlag(cmd, &config.Config)
	addRuntimeFlags(cmd, &config.Runtime, capHelp)
	return cmd
}
