package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"compendium"
)

func newCheckCommand() *cobra.Command {
	var config compendium.Config
	cmd := &cobra.Command{
		Use:   "check FILE",
		Short: "Hold each statement of a text to its sources",
		Long: `Give each statement of FILE a verdict, a reason and quotes. One that cites a source is
held to it, and any other is looked for in --sources. With - for FILE, read Markdown
from standard input. With --profile offline, code checks quotations, figures and
references. For a Word file, --format docx writes a copy with a comment on each failure.

` + exitCodeHelp,
		Example: `  compendium check memo.docx --sources contracts --format html`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name, read := args[0], func() ([]byte, error) { return os.ReadFile(args[0]) }
			if name == "-" {
				name, read = "draft.md", func() ([]byte, error) { return io.ReadAll(cmd.InOrStdin()) }
			}
			draft, err := read()
			if err != nil {
				return usageError(err)
			}
			return followRun(cmd, &config.Runtime, func() (*compendium.Result, error) { return compendium.CheckDraft(cmd.Context(), name, draft, config) })
		},
	}
	cmd.Flags().StringVarP(&config.Output, "output", "o", "", "keep the result and its run in files named after `BASE`")
	addReportFlags(cmd, &config)
	addSourceFlags(cmd, &config)
	cmd.Flags().Lookup("sources").Usage = "hold the text to the file, folder or URL at `PATH` (repeatable)"
	cmd.Flags().Lookup("web").Usage = "search the web, in the text's own words, for what its sources do not support"
	cmd.Flags().Lookup("scholar").Usage = "search OpenAlex, Europe PMC and arXiv likewise"
	addRuntimeFlags(cmd, &config.Runtime, capHelp)
	return cmd
}
