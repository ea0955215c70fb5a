package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"compendium/okf"
	"compendium/search"
)

type readOptions struct {
	bundleFlags
	section string
	json    bool
}

func newReadCommand() *cobra.Command {
	var opts readOptions
	cmd := &cobra.Command{
		Use:   "read ID",
		Short: "Print a page",
		Long:  "Print the page with this id, path or title.\n\n" + bundleChoiceHelp,
		Args:  cobra.ExactArgs(1),
		RunE:  opts.run,
	}
	opts.add(cmd)
	cmd.Flags().StringVar(&opts.section, "section", "", "print only the section with this `HEADING` or anchor")
	addJSONFlag(cmd, &opts.json)
	return cmd
}

func (o *readOptions) run(cmd *cobra.Command, args []string) error {
	bundles, err := o.locate(cmd)
	if err != nil {
		return err
	}
	index, name := openIndex(bundles), pageName(bundles, args[0])
	page, err := index.Read(name)
	if err != nil {
		return searchError(err)
	}
	warnOfNamesakes(cmd, index, name)
	doc := page.Document
	if err := doc.Err(); err != nil {
		warn(cmd, err.Error())
	}
	content, body := doc.Text, doc.Body
	if o.section != "" {
		section, ok := doc.Section(o.section)
		if !ok {
			return usageError(fmt.Errorf("%s has no section %q; leave out --section to see the whole page", page.ID, o.section))
		}
		content, body = section.Markdown, section.Markdown
	}
	if o.json {
		return printJSON(cmd, struct {
			search.Card
			Version     string   `json:"version"`
			Frontmatter okf.Meta `json:"frontmatter"`
			Body        string   `json:"body"`
		}{page.Card, doc.Version(), doc.Meta, body})
	}
	if caution := page.Caution(); caution != "" {
		if page.Contradictions > 0 && !doc.Conflicted() {
			caution += "; to choose between the two versions, run: compendium wiki resolve"
		}
		warn(cmd, page.ID+" is "+caution)
	}
	if bundles[0].Tier != "" {
		// A wiki refuses an update that names a version other than the page's.
		fmt.Fprintln(cmd.ErrOrStderr(), "version", doc.Version())
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), printable(content))
	return err
}
