package main

import (
	"bufio"
	"fmt"

	"github.com/spf13/cobra"
)

func newLinksCommand() *cobra.Command {
	var where bundleFlags
	cmd := &cobra.Command{
		Use:   "links ID",
		Short: "List the links from and to a page",
		Long:  "List what the page with this id, path or title links to, and what links to it.\n\n" + bundleChoiceHelp,
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			bundles, err := where.locate(cmd)
			if err != nil {
				return err
			}
			index, name := openIndex(bundles), pageName(bundles, args[0])
			links, err := index.Links(name)
			if err != nil {
				return searchError(err)
			}
			warnOfNamesakes(cmd, index, name)
			if wantsJSON(cmd) {
				return printJSON(cmd, links)
			}
			if len(links.Out)+len(links.In) == 0 {
				fmt.Fprintln(cmd.ErrOrStderr(), "No links.")
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			for _, link := range links.Out {
				line := printable(link.Target)
				if link.Page != nil {
					line = cardLine(*link.Page)
				} else if !link.Resolved && !link.External {
					line += "  [broken]"
				}
				fmt.Fprintln(out, "out ", line)
			}
			for _, link := range links.In {
				fmt.Fprintln(out, "in  ", cardLine(link.Page))
			}
			return out.Flush()
		},
	}
	where.add(cmd)
	return cmd
}
