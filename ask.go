package compendium

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/report"
	"compendium/internal/run"
	"compendium/search"
)

// Ask answers a question in a few checked sentences, which are in [Result.Answer]. Errors are as
// for [Create]. With no Output and no Formats, the run's files are kept in ~/.local/state/compendium.
func Ask(ctx context.Context, question string, config Config) (*Result, error) {
	return config.direct(func(options run.Options) (*run.Outcome, error) {
		return run.Start(ctx, config.order(contracts.TaskAsk, question), options)
	})
}

// AskBundle is [Ask] over the pages of an index, within the filter and the budget of options. The profile
// of config supplies the model. Once the run has published, it also returns the answer with the pages' own passages.
func AskBundle(ctx context.Context, index *search.Index, question string, options search.AskOptions, config Config) (*Result, *search.Answer, error) {
	options.Model, options.Budget = nil, cmp.Or(options.Budget, search.DefaultBudget)
	byWords, err := index.Ask(ctx, question, options)
	if err != nil {
		return nil, nil, err
	}
	passages, err := index.Passages(options.Filter)
	if err != nil || len(passages) == 0 {
		return nil, &byWords, err
	}
	order := config.order(contracts.TaskAsk, question)
	order.Documents = pagesOf(passages)
	if order.Request.Bundle, err = startOf(ctx, index, question, options, byWords.Read); err != nil {
		return nil, nil, err
	}
	var outcome *run.Outcome
	result, err := config.direct(func(options run.Options) (_ *run.Outcome, err error) {
		outcome, err = run.Start(ctx, order, options)
		return outcome, err
	})
	if err != nil || result.Answer == nil {
		return result, nil, err
	}
	answer := search.Answer{Answered: result.Answered, Text: result.Text, Citations: citationsOf(result.Sentences, passages), SearchedFor: byWords.SearchedFor}
	if !answer.Answered && len(result.LeftOut) > 0 {
		answer = byWords
	}
	answer.Notes = byWords.Notes
	if result.Cost.Calls == 0 {
		byWords.Notes = append(byWords.Notes, "too few tokens to ask the model")
		return result, &byWords, nil
	}
	searched, read := report.Looked(outcome.Run, contracts.AskSection)
	answer.SearchedAgain, answer.Read = searched[min(1, len(searched)):], append([]string{}, read...)
	answer.Used = search.Budget{Hops: byWords.Used.Hops, Pages: len(read), Tokens: report.SentTokens(outcome.Run)}
	return result, &answer, nil
}

// startOf chooses the pages that a model is first shown. A third of the page budget is kept for those that it asks for later.
func startOf(ctx context.Context, index *search.Index, question string, options search.AskOptions, best []string) (*contracts.Bundle, error) {
	const mostOffered = 30
	budget := options.Budget
	bundle := &contracts.Bundle{First: best[:min(len(best), budget.Pages-budget.Pages/3)], Pages: budget.Pages, Tokens: budget.Tokens}
	if options.Strategy != search.Guided {
		return bundle, nil
	}
	options.Budget.Pages = mostOffered
	wider, err := index.Ask(ctx, question, options)
	bundle.First = best[:min(len(best), budget.Pages/3)]
	bundle.Offered = slices.DeleteFunc(wider.Read, func(id string) bool { return slices.Contains(bundle.First, id) })
	return bundle, err
}

// pagesOf makes a document of each page's passages, with its caution as its status.
func pagesOf(passages []search.Citation) (pages []source.Document) {
	var blocks []text.Block
	for i, passage := range passages {
		if passage.Heading != "" && (blocks == nil || passage.Heading != passages[i-1].Heading) {
			blocks = append(blocks, text.Block{Kind: text.Heading, Level: 2, Text: passage.Heading})
		}
		for line := range strings.Lines(passage.Text) {
			blocks = append(blocks, text.Block{Kind: text.Paragraph, Text: line})
		}
		if i == len(passages)-1 || passages[i+1].ID != passage.ID {
			pages, blocks = append(pages, source.Document{URL: passage.ID, Title: passage.Title, Status: passage.Card.Caution(), Text: text.Compose(blocks)}), nil
		}
	}
	return pages
}

// citationsOf returns the passages that hold an answer's quotes.
func citationsOf(sentences []contracts.CitedSentence, passages []search.Citation) []search.Citation {
	citations := []search.Citation{}
	for _, sentence := range sentences {
		for _, quote := range sentence.Quotes {
			for line := range strings.Lines(quote.Text) {
				holds := func(c search.Citation) bool {
					return c.ID == quote.URL && strings.Contains(text.OneLine(c.Text), text.OneLine(line))
				}
				if i := slices.IndexFunc(passages, holds); i >= 0 && !slices.ContainsFunc(citations, holds) {
					citations = append(citations, passages[i])
				}
			}
		}
	}
	return citations
}
