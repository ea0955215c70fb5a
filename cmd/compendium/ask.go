package main

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"compendium/pricing"
	"compendium/search"
)

// navigatorFlags is what ask and mcp have in common.
type navigatorFlags struct {
	bundleFlags
	models  modelFlags
	ask     search.AskOptions
	account pricing.Account
}

func (f *navigatorFlags) add(cmd *cobra.Command, capHelp string) {
	f.bundleFlags.add(cmd)
	f.models.add(cmd)
	f.models.Account = &f.account
	flags := cmd.Flags()
	flags.Var(capFlag{&f.account.Cap}, "max-cost", capHelp)
	flags.IntVar(&f.ask.Budget.Hops, "hops", search.DefaultBudget.Hops, "follow at most `N` links from a hit")
	flags.IntVar(&f.ask.Budget.Pages, "max-pages", search.DefaultBudget.Pages, "read at most `N` pages for a question")
	flags.IntVar(&f.ask.Budget.Tokens, "max-tokens", search.DefaultBudget.Tokens, "send the model at most `N` tokens for a question")
	flags.StringVar((*string)(&f.ask.Strategy), "strategy", string(search.Breadth), "choose pages by this `STRATEGY`: breadth (rank and links) or guided (the model)")
}

// open completes f.ask with the profile's model and the bundles' vectors, if there are any.
func (f *navigatorFlags) open(cmd *cobra.Command) (index *search.Index, closeVectors func(), err error) {
	if f.ask.Budget.Pages < 1 || f.ask.Budget.Tokens < 1 {
		return nil, nil, usageError(errors.New("--max-pages and --max-tokens must be at least 1"))
	}
	bundles, err := f.locate(cmd)
	if err != nil {
		return nil, nil, err
	}
	client, err := f.models.connect(false)
	if err != nil {
		return nil, nil, err
	}
	if client != nil {
		f.ask.Model, f.ask.CallTokens = client, client.CallTokens()
	}
	f.ask.Vectors, closeVectors = f.models.openVectors(cmd, client, bundles)
	return openIndex(bundles), closeVectors, nil
}

type askOptions struct {
	navigatorFlags
	json bool
}

func newAskCommand() *cobra.Command {
	var opts askOptions
	cmd := &cobra.Command{
		Use:   "ask QUESTION",
		Short: "Answer a question from a bundle, with citations",
		Long: `Search, read the hits, follow their links, and answer from what was read. With no
API key, or with --profile offline, print the best passages instead.

` + bundleChoiceHelp,
		Args: cobra.MinimumNArgs(1),
		RunE: opts.run,
	}
	opts.add(cmd, capHelp)
	addFilterFlags(cmd, &opts.ask.Filter)
	addJSONFlag(cmd, &opts.json)
	return cmd
}

func (o *askOptions) run(cmd *cobra.Command, args []string) error {
	index, closeVectors, err := o.open(cmd)
	if err != nil {
		return err
	}
	defer closeVectors()
	answer, err := index.Ask(cmd.Context(), strings.Join(args, " "), o.ask)
	if errors.Is(err, search.ErrModel) {
		return fmt.Errorf("%w; for passages without a model, add: --profile offline", err)
	} else if err != nil {
		return searchError(err)
	}
	for _, note := range answer.Notes {
		warn(cmd, note)
	}
	if o.json {
		return printJSON(cmd, answer)
	}
	saySearchedFor(cmd, answer.SearchedFor)
	saySearchedFor(cmd, strings.Join(answer.SearchedAgain, "; "))
	out := bufio.NewWriter(cmd.OutOrStdout())
	switch {
	case answer.Text != "":
		fmt.Fprintln(out, printable(answer.Text))
	case len(answer.Citations) > 0:
		fmt.Fprintln(out, "The best passages, chosen without a model. They may not answer the question:")
	case answer.ByWords:
		fmt.Fprintln(out, "No passage was found with the question's words; try those that the pages use.")
	default:
		fmt.Fprintln(out, "The bundle does not say.")
	}
	for i, c := range answer.Citations {
		c.ID = fmt.Sprintf("%s:%d", c.ID, c.Line)
		if c.Heading != "" && c.Heading != c.Title {
			c.Title += " › " + c.Heading
		}
		fmt.Fprintf(out, "\n[%d] %s\n    %s\n", i+1, cardLine(c.Card), strings.ReplaceAll(printable(c.Text), "\n", "\n    "))
		if len(c.Lacks) > 0 {
			fmt.Fprintln(out, "    Lacks these words:", printable(strings.Join(c.Lacks, ", ")))
		}
	}
	for _, part := range answer.NotFound {
		fmt.Fprintln(out, "\nNo close match for:", printable(part))
	}
	return out.Flush()
}
