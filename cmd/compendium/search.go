package main

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/okf"
	"compendium/search"
)

type searchOptions struct {
	bundleFlags
	models         modelFlags
	query          search.Query
	retrieval      search.Retrieval
	sources        []string
	toc, documents bool
}

func newSearchCommand() *cobra.Command {
	var opts searchOptions
	cmd := &cobra.Command{
		Use:   "search QUERY",
		Short: "Find pages in a bundle, or places in documents",
		Long: `Find the pages that best match some words. A "quoted phrase" must match. There is
nothing to set up, and results always reflect the files as they are. A word that
no page has is taken for a typo of one that some do. After "compendium embed",
longer queries are also matched by meaning.

With --sources, search files of any format instead. A name or a year in the query
chooses the document, and each hit says what to give "compendium read".

` + bundleChoiceHelp,
		Example: `  compendium search 'refund "credit note"' --bundle docs --type Policy
  compendium search "Acme 2018 capital spending" --sources filings
  compendium search orders --hops 1 --direction both`,
		Args: func(cmd *cobra.Command, args []string) error {
			if opts.toc && wantsJSON(cmd) {
				return errors.New("--toc prints the index as Markdown; leave out --json")
			} else if opts.toc {
				return nil
			}
			return cobra.MinimumNArgs(1)(cmd, args)
		},
		RunE: opts.run,
	}
	opts.add(cmd)
	opts.models.add(cmd)
	addFilterFlags(cmd, &opts.query.Filter)
	flags := cmd.Flags()
	flags.IntVarP(&opts.query.Limit, "limit", "n", search.DefaultLimit, "print the best `N` hits")
	flags.IntVar(&opts.query.Limit, "max-results", search.DefaultLimit, "the same as --limit `N`")
	flags.BoolVar(&opts.toc, "toc", false, "print the bundle's index instead of searching")
	// llm-wiki-okf needs this flag to search deprecated pages, which are always searched here.
	flags.Bool("include-archived", false, "")
	_ = flags.MarkHidden("include-archived") // the flag exists
	flags.IntVar(&opts.query.Offset, "offset", 0, "skip the first `N` hits")
	flags.IntVar(&opts.retrieval.Hops, "hops", 0, "add pages up to `N` links from the hits")
	flags.StringVar((*string)(&opts.retrieval.Direction), "direction", string(search.Out), "with --hops, follow links in this `DIRECTION`: out, in or both")
	flags.IntVar(&opts.retrieval.MaxPages, "max-pages", 0, "with --hops, stop at `N` pages in all (default three times --limit)")
	flags.StringVar((*string)(&opts.retrieval.Route), "route", string(search.Auto), "search by this `ROUTE`: bundle (words), vector (meaning), both, auto or model")
	flags.BoolVar(&opts.documents, "documents", false, "with --sources, print one hit for each document")
	addSourcesFlag(cmd, &opts.sources, "bundle", "tier", "toc", "type", "tag", "status", "trust", "hops", "route")
	return cmd
}

func (o *searchOptions) run(cmd *cobra.Command, args []string) error {
	if o.query.Text = strings.Join(args, " "); o.query.Limit < 1 {
		return usageError(fmt.Errorf("--limit is %d; it must be at least 1", o.query.Limit))
	}
	if o.sources != nil {
		return o.searchSources(cmd)
	} else if o.documents {
		return usageError(errors.New("--documents needs --sources"))
	}
	bundles, err := o.locate(cmd)
	if err != nil {
		return err
	}
	index := openIndex(bundles)
	if o.toc {
		contents, err := index.ReadIndex("")
		if err != nil {
			return err
		}
		return printText(cmd, contents)
	}
	if route := o.retrieval.Route; route == search.ByModel || route != search.Bundle && o.models.mayHaveVectors(bundles) {
		client, err := o.models.connect(route != search.Auto)
		if err != nil {
			return err
		}
		vectors, closeVectors := o.models.openVectors(cmd, client, bundles)
		defer closeVectors()
		if o.retrieval.Vectors = vectors; client != nil {
			o.retrieval.Router = client
		}
	}
	found, err := index.Retrieve(cmd.Context(), o.query, o.retrieval)
	if err != nil {
		return err
	}
	if found.Fallback != nil {
		warn(cmd, "searched by words alone: "+found.Fallback.Error())
	}
	if len(found.Hits) > 0 {
		saySearchedFor(cmd, found.Hits[0].SearchedFor)
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, found.Hits)
	}
	if len(found.Hits) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "No page matches."+o.whyNothing(index))
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, hit := range found.Hits {
		if hit.Via != "" {
			hit.Snippet = "(via " + hit.Via + ") " + hit.Snippet
		}
		fmt.Fprintf(out, "%s\n    %s\n", cardLine(hit.Card), printable(hit.Snippet))
	}
	return out.Flush()
}

func (o *searchOptions) searchSources(cmd *cobra.Command) error {
	q := search.SourceQuery{Text: o.query.Text, Paths: o.query.Paths, Documents: o.documents, Limit: o.query.Limit, Offset: o.query.Offset}
	showReading(cmd)
	found, err := search.Sources(o.sources).Search(cmd.Context(), q)
	if err != nil {
		return err
	} else if found.Skipped != "" {
		warn(cmd, found.Skipped)
	}
	switch {
	case len(found.Hits) > 0:
		saySearchedFor(cmd, found.Hits[0].SearchedFor)
	case q.Offset > 0:
		fmt.Fprintln(cmd.ErrOrStderr(), "No more hits.")
	case q.Paths != nil:
		fmt.Fprintln(cmd.ErrOrStderr(), "Nothing matches in the files that --path chose. Try other words, or leave it out.")
	default:
		fmt.Fprintln(cmd.ErrOrStderr(), "No document matches.")
	}
	if found.Matching > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Showing %d of %s in all.\n", len(found.Hits), text.Count(found.Matching, "matching document"))
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, found.Hits)
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, hit := range found.Hits {
		if contracts.StandingOf(hit.Status) != contracts.Current {
			hit.ID += "  [" + hit.Status + "]"
		}
		if hit.Page > 0 {
			hit.ID += fmt.Sprint("  p. ", hit.Page)
		}
		fmt.Fprintln(out, printable(strings.TrimSpace(hit.ID+"  "+hit.Section)+strings.ReplaceAll("\n"+hit.Snippet, "\n", "\n    ")))
	}
	return out.Flush()
}

// saySearchedFor tells of words that were searched for in place of those typed, if there are any.
func saySearchedFor(cmd *cobra.Command, words string) {
	if words != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), "Searched for:", printable(words))
	}
}

// whyNothing explains a search with no hits, if it is only the filters that left none.
func (o *searchOptions) whyNothing(index *search.Index) string {
	if hits, _ := index.Search(search.Query{Text: o.query.Text, Limit: 1}); len(hits) > 0 { // an error has been reported
		return " Some have these words, but the filters or --offset leave them out."
	}
	return ""
}

// cardLine is a page's id and title, and whatever is notable about its standing.
func cardLine(card search.Card) string {
	line := card.ID + "  " + text.OneLine(card.Title)
	if card.Trust != okf.Unverified {
		line += "  [" + string(card.Trust) + "]"
	}
	if caution := card.Caution(); caution != "" {
		line += "  [" + caution + "]"
	}
	return printable(line)
}
