package main

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"compendium"
	"compendium/contracts"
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
	config compendium.Config
}

func newAskCommand() *cobra.Command {
	var opts askOptions
	cmd := &cobra.Command{
		Use:   "ask QUESTION",
		Short: "Answer a question in a few checked sentences",
		Long: `A model searches and reads until it can answer, and each sentence is checked against
its quotes. With --profile offline, print the best passages instead. Nothing is written
in this folder unless you pass --output or --format.

Without --sources, --follow, --web or --scholar, the question goes to a bundle, and
needs no API key. ` + bundleChoiceHelp + "\n\n" + exitCodeHelp,
		Example: `  compendium ask "What notice must a tenant give?" --sources leases --output notice
  compendium ask "Of those, which allow pets?" --follow notice
  compendium ask "How long does a refund take?" --bundle kb`,
		Args: cobra.MinimumNArgs(1),
		RunE: opts.run,
	}
	opts.add(cmd, capHelp)
	addFilterFlags(cmd, &opts.ask.Filter)
	config := &opts.config
	cmd.Flags().StringVarP(&config.Output, "output", "o", "", "keep the answer and its run in files named after `BASE`")
	addReportFlags(cmd, config)
	addDocumentFlags(cmd, config)
	addScopeFlags(cmd, config)
	_ = cmd.Flags().MarkHidden("sections") // the flag exists
	addFollowFlag(cmd, config)
	cmd.Flags().StringVar(&config.TemporalAddress, "temporal-address", "", temporalHelp)
	for _, own := range []string{"sources", "follow", "web", "scholar"} {
		for _, ofBundle := range []string{"bundle", "tier", "hops", "max-pages", "max-tokens", "strategy", "type", "tag", "path", "status", "trust"} {
			cmd.MarkFlagsMutuallyExclusive(own, ofBundle)
		}
	}
	return cmd
}

func (o *askOptions) run(cmd *cobra.Command, args []string) error {
	question, config := strings.Join(args, " "), &o.config
	config.Profile, config.MaxCost, config.EnvFile = o.models.Profile, o.account.Cap, envFile
	if len(config.Sources) > 0 || config.Follow != "" || config.Web || config.Scholar {
		return followRun(cmd, &config.Runtime, func() (*compendium.Result, error) { return compendium.Ask(cmd.Context(), question, *config) })
	}
	index, closeVectors, err := o.open(cmd)
	if err != nil {
		return err
	}
	defer closeVectors()
	chosen, _ := compendium.ResolveProfile(config.Profile, config.Runtime) // an unusable profile has been reported already
	if o.ask.Model == nil && chosen.API != contracts.AgentAPI {
		if config.Output != "" || len(config.Formats) > 0 || config.Library != "" {
			return usageError(errors.New("with no model there is no answer to save; name a --profile, or quote the bundle with --sources DIR --profile offline"))
		}
		answer, err := index.Ask(cmd.Context(), question, o.ask)
		if err != nil {
			return err
		}
		return o.print(cmd, answer, contracts.Examined{})
	}
	config.Progress = func(p compendium.Progress) {
		if p.Notice != "" {
			warn(cmd, p.Notice)
		}
	}
	result, answer, err := compendium.AskBundle(cmd.Context(), index, question, o.ask, *config)
	if answer == nil || err != nil {
		return showResult(cmd, result, err, newWarner(cmd))
	}
	if result == nil {
		return o.print(cmd, *answer, contracts.Examined{})
	}
	for _, failed := range result.LeftOut {
		answer.Notes = append(answer.Notes, fmt.Sprintf("the model's sentence %q was dropped: %s", failed.Text, failed.Reason))
	}
	answer.Notes = append(answer.Notes, result.Warnings...)
	return o.print(cmd, *answer, result.Coverage)
}

// print shows the answer of a bundle.
func (o *askOptions) print(cmd *cobra.Command, answer search.Answer, coverage contracts.Examined) error {
	warn(cmd, answer.Notes...)
	if wantsJSON(cmd) {
		return printJSON(cmd, struct {
			search.Answer
			Coverage contracts.Examined `json:"coverage,omitzero"`
		}{answer, coverage})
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
