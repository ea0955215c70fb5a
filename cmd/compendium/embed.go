package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"compendium/internal/base/text"
	"compendium/pricing"
	"compendium/search"
	"compendium/search/remote"
	"compendium/search/vectordb"
)

// batchesAtOnce hides most of an endpoint's latency, and stays within usual rate limits.
const batchesAtOnce = 4

type embedOptions struct {
	bundleFlags
	models  modelFlags
	sync    search.EmbedOptions
	maxCost pricing.Cap
}

func newEmbedCommand() *cobra.Command {
	var opts embedOptions
	cmd := &cobra.Command{
		Use:   "embed [DIR]",
		Short: "Make a bundle searchable by meaning",
		Long: `Send the bundle's text to the profile's embeddings endpoint and store the vectors.
Run it again after edits: only new text is sent, and removed text is dropped.

` + bundleChoiceHelp,
		Args: cobra.MaximumNArgs(1),
		RunE: opts.run,
	}
	opts.add(cmd)
	opts.models.add(cmd)
	cmd.Flags().BoolVar(&opts.sync.DryRun, "dry-run", false, "count the work, and send and write nothing")
	cmd.Flags().BoolVar(&opts.sync.Rebuild, "rebuild", false, "embed everything again, after the model behind a name has changed")
	cmd.Flags().TextVar(&opts.maxCost, "max-cost", pricing.DefaultCap, "refuse a sync that could cost more than this many `USD`, or none")
	return cmd
}

func (o *embedOptions) run(cmd *cobra.Command, args []string) error {
	bundles, err := o.locate(cmd, args...)
	if err != nil {
		return err
	}
	client, err := o.models.connect(true)
	if err != nil {
		return err
	}
	if o.sync.MaxTokens, err = client.EmbeddingTokens(o.maxCost); err != nil {
		return usageError(err)
	}
	told := time.Now()
	o.sync.AtOnce = batchesAtOnce
	o.sync.Progress = func(done, total int) {
		if time.Since(told) > 2*time.Second {
			told = time.Now()
			fmt.Fprintf(cmd.ErrOrStderr(), "Embedded %d of %d chunks\n", done, total)
		}
	}
	var total search.EmbedResult
	for _, bundle := range bundles {
		result, err := o.embed(cmd, client, o.models.storeOf(bundle, len(bundles) > 1))
		if err != nil {
			return err
		}
		if total = total.Add(result); o.sync.MaxTokens > 0 {
			o.sync.MaxTokens = max(o.sync.MaxTokens-result.Tokens, 1)
		}
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, total)
	}
	verb := "embedded"
	if o.sync.DryRun {
		verb = "to embed"
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s %s (at most about %d tokens), %d reused, %d unchanged, %d deleted\n",
		text.Count(total.Pages, "page"), text.Count(total.Embedded, "chunk"), verb, total.Tokens, total.Reused, total.Unchanged, total.Deleted)
	return err
}

func (o *embedOptions) embed(cmd *cobra.Command, client *remote.Client, config vectordb.Config) (search.EmbedResult, error) {
	config.Model = client.EmbeddingModel
	open := vectordb.Create
	if o.sync.DryRun {
		open = vectordb.Open
	}
	store, err := open(cmd.Context(), config)
	if errors.Is(err, vectordb.ErrEmpty) {
		return search.Embed(cmd.Context(), config.Bundle, client, nil, o.sync)
	} else if err != nil {
		return search.EmbedResult{}, err
	}
	result, err := search.Embed(cmd.Context(), config.Bundle, client, store, o.sync)
	switch {
	case errors.Is(err, search.ErrInvalid):
		err = usageError(fmt.Errorf("%w; raise --max-cost", err))
	case errors.Is(err, search.ErrInterrupted):
		err = exitError{exitStopped, fmt.Errorf("%w; to go on, run embed again without --rebuild", err)}
	}
	return result, errors.Join(err, store.Close())
}
