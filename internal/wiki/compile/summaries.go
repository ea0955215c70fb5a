package compile

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"compendium/contracts"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// Merged is a page that holds the text of several sources, and has no summary yet.
type Merged struct {
	// ID is the same for as long as the page says the same, so it can name a saved reply.
	ID    string `json:"id"`
	Path  string `json:"path"`
	Title string `json:"title"`
	// Evidence is what the page says, numbered from 1, as far as it fits one call.
	Evidence []contracts.NumberedBlock `json:"evidence"`
}

// AsReport returns the page as a report of one section, whose findings are its passages, for a writer and a checker.
func (m Merged) AsReport(sectionID string) *contracts.Compendium {
	const sourceID = "C01"
	section := contracts.Section{ID: sectionID, Title: m.Title, Focus: "A summary to open this wiki page: one paragraph of two or three sentences of fact, with no table."}
	for _, passage := range m.Evidence {
		section.Findings = append(section.Findings, contracts.Finding{
			ID: fmt.Sprintf("%s-F%02d", sectionID, passage.Number), Claim: passage.Text,
			Citations: []string{sourceID}, Quotes: []contracts.Quote{{SourceID: sourceID, Text: passage.Text}},
		})
	}
	return &contracts.Compendium{Title: m.Title, Topic: m.Title, Sections: []contracts.Section{section}, Sources: []contracts.Source{{ID: sourceID, Title: m.Title, URL: m.Path}}}
}

// Unsummarized returns the merged pages of these documents that need a summary; see [Account].
// It leaves out those with a contradiction to settle, and those whose text someone has reviewed.
func (r *Run) Unsummarized(coverage []contracts.Coverage) ([]Merged, error) {
	bundle, err := r.wiki.Load()
	if err != nil {
		return nil, err
	}
	var found []Merged
	sources, seen := newRegister(bundle), map[*okf.Page]bool{}
	for _, c := range coverage {
		for _, page := range sources.pagesOf(cmp.Or(sources.withPage(c.Source), &record{})) {
			if seen[page] || len(page.Sources) < 2 || len(page.Verified) > 0 || page.Status == okf.Deprecated {
				continue
			}
			doc, err := bundle.Read(page.Path)
			if seen[page] = true; err != nil {
				return nil, err
			}
			if merged, ok := needsSummary(doc); ok {
				found = append(found, merged)
			}
		}
	}
	return found, nil
}

func needsSummary(doc *okf.Document) (Merged, bool) {
	body, holds := wikistore.WithoutSummary(doc)
	passages := blocks.Passages(body)
	if holds || len(passages) < 2 || len(wikistore.FlagsOf(doc)) > 0 || len(blocks.Parts(blocks.Split(body))) < 2 || strings.HasPrefix(passages[0].Text, blocks.SummaryLabel) {
		return Merged{}, false
	}
	merged, room := Merged{ID: blocks.Block{Text: doc.Path + blocks.Reading(body)}.Print(), Path: doc.Path, Title: doc.Name()}, mostContextTokens
	for i, b := range passages {
		shown := blocks.Shorten(b.Plain(), mostShownBytes)
		if room -= tokensOf(shown); room < 0 {
			break
		}
		merged.Evidence = append(merged.Evidence, contracts.NumberedBlock{Number: i + 1, Text: shown})
	}
	return merged, true
}

// Summarize opens pages with the plain sentences that passed the text check, given by
// [Merged.ID], as one change. A page that has changed since is left alone, and
// a summary is removed when its page next changes. Doing it twice changes nothing.
func (r *Run) Summarize(ctx context.Context, pages []Merged, sentences map[string][]string) (pass contracts.PassResult, err error) {
	const mostSentences = 4
	pass, err = asPass(ctx, r.wiki, func(d *wikistore.Draft) error {
		d.Subject = "summarize merged pages"
		for _, page := range pages {
			checked := sentences[page.ID]
			err := d.Edit(page.Path, func(data []byte) ([]byte, error) {
				if now, _ := needsSummary(okf.Parse(page.Path, data)); now.ID != page.ID || len(checked) == 0 {
					return data, nil
				}
				d.Log("Summary", wikistore.LinkTo(page.Title, page.Path), "")
				return wikistore.SetSummary(data, strings.Join(checked[:min(len(checked), mostSentences)], " "))
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	pass.Document, pass.Number, pass.Settled = "summaries", 1, true
	return pass, err
}
