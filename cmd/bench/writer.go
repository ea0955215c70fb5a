package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/render"
)

const topic = "Storage latency, replication and recovery"

// queries are in words that both generated bundles and most technical ones hold.
var queries = []string{
	"table access policy", "model latency", "how does a cluster recover from a failure", "data", "token rotation schedule",
	"storage cost limit", "which version supports replication", "query cache", "user permission error", "network endpoint",
}

var (
	nouns = strings.Fields(`data model table system user service value storage request version cluster query record policy access
		network file process result error latency cost limit index cache schedule endpoint token replication recovery failure permission
		rotation backup region operator message queue worker disk memory release report account metric threshold snapshot partition`)
	verbs      = strings.Fields(`supports requires reduces replaces records limits protects creates checks stores returns delays updates recovers measures`)
	adjectives = strings.Fields(`new default shared local remote primary slow nightly optional internal large stale secure partial`)
	joiners    = strings.Split("of|in|for|with|on|from|after|before|without|, which is why|, and so|when|unless", "|")
	syllables  = strings.Fields(`ba con de fer gil hal in jor ka lin mo nor ost pra qui ren sol tan ul ver wen ex yar zen tri`)
)

// A writer makes up prose. As in real text, a few words are very common and most are rare.
type writer struct {
	*rand.Rand
	ranks  *rand.Zipf
	titles map[string]bool
}

func newWriter(seed int) *writer {
	random := rand.New(rand.NewPCG(uint64(seed), 8))
	return &writer{random, rand.NewZipf(random, 1.25, 6, 200_000), map[string]bool{}}
}

func several[T any](n int, one func() T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = one()
	}
	return all
}

func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }
func slug(s string) string    { return strings.ToLower(strings.ReplaceAll(s, " ", "-")) }

func (w *writer) pick(words []string) string { return words[w.IntN(len(words))] }

func (w *writer) noun() (word string) {
	rank := int(w.ranks.Uint64())
	if rank < len(nouns) {
		return nouns[rank]
	}
	for ; rank > 0; rank /= len(syllables) {
		word += syllables[rank%len(syllables)]
	}
	return word
}

// title never returns the same title twice.
func (w *writer) title() string {
	for {
		if title := capital(strings.Join(several(3+w.IntN(2), w.noun), " ")); !w.titles[title] {
			w.titles[title] = true
			return title
		}
	}
}

func (w *writer) phrase() string {
	switch w.IntN(12) {
	case 0:
		return fmt.Sprintf("%d percent of each %s", 1+w.IntN(99), w.noun())
	case 1:
		return "the " + w.noun() + "’s " + w.noun()
	case 2, 3, 4:
		return "the " + w.pick(adjectives) + " " + w.noun()
	}
	return "the " + w.noun() + " " + w.noun()
}

func (w *writer) sentence() string {
	s := w.phrase() + " " + w.pick(verbs) + " " + w.phrase()
	for range w.IntN(4) {
		s += strings.Replace(" "+w.pick(joiners), " ,", ",", 1) + " " + w.phrase()
	}
	return capital(s) + "."
}

func (w *writer) paragraph() string { return strings.Join(several(1+w.IntN(4), w.sentence), " ") }

// document is Markdown with headings, lists, tables, code and, if link is set, links.
func (w *writer) document(title string, bytes int, link func() string) string {
	var doc strings.Builder
	fmt.Fprintf(&doc, "# %s\n\n%s\n", title, w.paragraph())
	for doc.Len() < bytes {
		fmt.Fprintf(&doc, "\n## %s\n\n%s\n\n%s", capital(w.noun()+" "+w.noun()), w.paragraph(), w.paragraph())
		if link != nil {
			fmt.Fprintf(&doc, " See %s and %s.", link(), link())
		}
		doc.WriteString("\n\n")
		switch w.IntN(5) {
		case 0:
			fmt.Fprintf(&doc, "```python\n%s = %s.%s(limit=%d)\nprint(%[1]s[0])\n```\n", w.noun(), w.noun(), w.pick(verbs), w.IntN(500))
		case 1:
			doc.WriteString("| Setting | Default | Effect |\n|---|---|---|\n")
			for range 2 + w.IntN(4) {
				fmt.Fprintf(&doc, "| `%s_%s` | %d | %s |\n", w.noun(), w.noun(), w.IntN(100), w.sentence())
			}
		default:
			for range 2 + w.IntN(3) {
				fmt.Fprintf(&doc, "- **%s**: %s\n", capital(w.noun()), w.sentence())
			}
		}
	}
	return doc.String()
}

func (w *writer) frontmatter(title, description string) string {
	return fmt.Sprintf(`---
type: concept
title: %s
description: %s
tags:
  - %s
status: stable
generated:
  by: bench/1
  at: 2026-%02d-%02dT09:30:00Z
sources:
  - id: origin
    resource: https://example.com/%s
    title: %[1]s
---

`, title, description, strings.Join(several(4, w.noun), "\n  - "), 1+w.IntN(12), 1+w.IntN(28), slug(title))
}

func (w *writer) webPage(sections int) string {
	menu := several(60, func() string { return fmt.Sprintf(`<li><a href="/%s">%[1]s</a>`, w.noun()) })
	body := several(sections, func() string {
		return fmt.Sprintf(`<section><h2>%s</h2><p>%s <a href="/%s">More</a></p><div class="note"><p>%s</p></div><ul><li>%s<li><em>%s</em></ul></section>`,
			w.title(), w.paragraph(), w.noun(), w.paragraph(), w.sentence(), w.sentence())
	})
	return fmt.Sprintf(`<!doctype html><html lang="en"><meta charset="utf-8"><title>%s</title><nav><ul>%s</ul></nav><article><h1>%[1]s</h1>%[3]s</article>`,
		w.title(), strings.Join(menu, ""), strings.Join(body, "\n"))
}

func (w *writer) sheet(rows int) string {
	return "Item,Place,Count,Price\n" + strings.Join(several(rows, func() string {
		return fmt.Sprintf("%s,%s,%d,%.2f\n", w.noun(), w.noun(), w.IntN(10000), 100*w.Float64())
	}), "")
}

func (w *writer) topics(count int) string { return strings.Join(several(count, w.title), "\n") }
func (w *writer) xml(sections int) string { return string(render.ToXML(w.report(sections))) }

// report has five findings, each with a quote, and four sources for each section.
func (w *writer) report(sections int) *contracts.Compendium {
	c := &contracts.Compendium{
		Title: w.title(), GeneratedAt: time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC),
		Overview: w.paragraph(), Methodology: several(3, w.sentence), OpenQuestions: several(3, w.sentence),
	}
	for s := range sections {
		for range 4 {
			title := w.title()
			c.Sources = append(c.Sources, contracts.Source{
				ID: fmt.Sprintf("C%02d", len(c.Sources)+1), Title: title, URL: "https://example.com/" + slug(title), Publisher: capital(w.noun()), Summary: w.sentence(),
			})
		}
		c.Sections = append(c.Sections, contracts.Section{
			ID: fmt.Sprintf("S%02d", s+1), Title: w.title(), Summary: w.paragraph(), KeyTerms: several(5, w.noun), GuidingQuestions: several(3, w.sentence),
			Findings: several(5, func() contracts.Finding {
				source := c.Sources[4*s+w.IntN(4)].ID
				return contracts.Finding{
					Title: w.title(), Claim: w.paragraph(), Implications: w.sentence(),
					Citations: []string{source}, Quotes: []contracts.Quote{{SourceID: source, Text: w.sentence()}},
				}
			}),
		})
	}
	return c
}
