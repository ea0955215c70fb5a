package compile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// Merged is a page that a model made, and that has no summary yet.
type Merged struct {
	// ID is the same for as long as the page says the same, so it can name a saved reply.
	ID    string `json:"id"`
	Path  string `json:"path"`
	Title string `json:"title"`
	// Evidence is what the page says, as far as it fits one call.
	Evidence []Passage `json:"evidence"`
}

// Passage is a block of a page, numbered from 1, with the name, date and status of the source that gave it.
type Passage struct {
	contracts.NumberedBlock
	Source string `json:"source,omitempty"`
	Date   string `json:"date,omitempty"`
	Status string `json:"status,omitempty"`
}

const summaryFocus = "A summary that opens this wiki page and is its line in the index: one paragraph of one to three short sentences of fact, " +
	"60 words at most, with no table. Begin with what holds today, and say what the page's subject is. " +
	`Name a source by its title, never as "this document" or the like. Mention superseded or deprecated text last if at all, and say that it is; ` +
	"if there is no other, say so in the first sentence."

// AsReport returns the page as a report of one section, whose findings are its passages, for a writer and a checker.
func (m Merged) AsReport(sectionID string) *contracts.Compendium {
	report := &contracts.Compendium{Title: m.Title, Topic: m.Title, Sections: []contracts.Section{{ID: sectionID, Title: m.Title, Focus: summaryFocus}}}
	for _, p := range m.Evidence {
		source := contracts.Source{Title: cmp.Or(p.Source, m.Title), PublishedAt: p.Date, Status: p.Status}
		at := slices.IndexFunc(report.Sources, func(s contracts.Source) bool {
			return s.Title == source.Title && s.Status == p.Status && s.PublishedAt == p.Date
		})
		if at < 0 {
			at = len(report.Sources)
			source.ID, source.URL = fmt.Sprintf("C%02d", at+1), fmt.Sprintf("%s#%c", m.Path, 'a'+at)
			report.Sources = append(report.Sources, source)
		}
		id := report.Sources[at].ID
		report.Sections[0].Findings = append(report.Sections[0].Findings, contracts.Finding{
			ID: fmt.Sprintf("%s-F%02d", sectionID, p.Number), Claim: p.Text, Citations: []string{id}, Quotes: []contracts.Quote{{SourceID: id, Text: p.Text}},
		})
	}
	return report
}

// Unsummarized returns the pages that need a summary, of these documents and of those that they replace; see [Account].
func (r *Run) Unsummarized(coverage []contracts.Coverage) (found []Merged, _ error) {
	bundle, err := r.wiki.Load()
	if err != nil {
		return nil, err
	}
	sources, compiled, seen := newRegister(bundle), map[string]bool{}, map[string]bool{}
	for _, c := range coverage {
		compiled[c.Source] = true
	}
	for _, rec := range sources.all {
		if !compiled[rec.page] && !slices.ContainsFunc(rec.successors, func(s successor) bool { return compiled[s.page] }) {
			continue
		}
		for _, page := range sources.unsummarized(rec) {
			if !seen[page.Path] {
				found, seen[page.Path] = append(found, sources.evidenceOf(page)), true
			}
		}
	}
	return found, nil
}

// unsummarized returns the pages that a model put a source's text on, and that lack a summary. It leaves out
// one that is reviewed, has a person's summary, or says nothing.
func (r *register) unsummarized(rec *record) (pages []*okf.Document) {
	if !r.read(rec).byModel {
		return nil
	}
	for _, page := range r.pagesOf(rec) {
		if doc, err := r.bundle.Read(page.Path); err == nil && len(page.Verified) == 0 && (!isPersons(doc) || len(r.giversOf(doc)) > 1) {
			body, holds := wikistore.WithoutSummary(doc)
			if passages := blocks.Passages(body); !holds && len(passages) > 0 && (!strings.HasPrefix(passages[0].Text, blocks.SummaryLabel) || r.giverOf(passages[0], r.partsOf(body)).id != "") {
				pages = append(pages, doc)
			}
		}
	}
	return pages
}

func summaryID(doc *okf.Document) string {
	body, _ := wikistore.WithoutSummary(doc)
	return blocks.Block{Text: doc.Path + blocks.Reading(body)}.Print()
}

func (r *register) evidenceOf(doc *okf.Document) Merged {
	merged, room := Merged{ID: summaryID(doc), Path: doc.Path, Title: doc.Name()}, mostContextTokens
	parts, conflicts := r.partsOf(doc.Body), r.conflicts(doc)
	for i, b := range passagesBesides(doc, blocks.Part{}) {
		rec := r.giverOf(b, parts)
		p := Passage{contracts.NumberedBlock{Number: i + 1, Text: blocks.Shorten(b.Plain(), mostShownBytes)}, rec.name(), rec.dated, rec.status()}
		for _, c := range conflicts {
			for _, newWins := range []bool{true, false} {
				if winner, loser := c.sides(newWins); loser.Text == b.Text && c.Open {
					p.Status = "disputed by another passage"
				} else if newer := r.giverOf(winner.Block, parts); loser.Text == b.Text && !rec.retired() && !newer.retired() && rec.isAmendedBy(newer) {
					p.Status = "superseded by " + newer.name() + " where it says: " + loser.words
				}
			}
		}
		if room -= tokensOf(p.Text); room < 0 {
			break
		}
		merged.Evidence = append(merged.Evidence, p)
	}
	return merged
}

// Summarize opens pages with the plain sentences that passed the text check, given by
// [Merged.ID], as one change. They become its description too, unless a person wrote that.
// A page that has changed since is left alone. Doing it twice changes nothing.
func (r *Run) Summarize(ctx context.Context, pages []Merged, sentences map[string][]string) (pass contracts.PassResult, err error) {
	const mostSentences = 3
	pass, err = asPass(ctx, r.wiki, func(d *wikistore.Draft) error {
		d.Subject = "summarize the pages"
		for _, page := range pages {
			checked := sentences[page.ID]
			err := d.Edit(page.Path, func(data []byte) ([]byte, error) {
				doc, summary := okf.Parse(page.Path, data), strings.Join(checked[:min(len(checked), mostSentences)], " ")
				if _, isDone := wikistore.WithoutSummary(doc); isDone || data == nil || summaryID(doc) != page.ID {
					return data, nil
				}
				e := wikistore.PageEditor{Data: data}
				e.Do(func(data []byte) ([]byte, error) { return wikistore.SetSummary(data, summary) })
				if summary != "" {
					d.Log("Summary", wikistore.LinkTo(page.Title, page.Path), "")
					if doc.Description == "" || doc.Description == doc.Name() || blocks.OpensParagraph(doc.Body, doc.Description) {
						wikistore.SetKey(&e, "description", summary)
					}
				}
				return e.Data, e.Err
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
