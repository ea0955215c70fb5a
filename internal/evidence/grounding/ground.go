// Package grounding holds the rules that take a model's findings to published
// ones: tying them to passages, and applying verdicts and repairs. Code here can
// reject a finding but never certifies one. It does no I/O.
package grounding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/checker"
	"compendium/ledger"
)

// searchWords is how much of a source is looked through for a finding. Where its
// quote is not found, the verifier sees all of that, since the quote may be a paraphrase.
const searchWords = 400

// Reading is what came of trying to read a cited URL. It has Evidence, or a Problem.
type Reading struct {
	Source   contracts.Source
	Evidence *ledger.Evidence
	// Seen is the stretches of it that the model was shown, the likeliest to be quoted last.
	Seen []text.Span
	// Picture, if set, makes evidence of a page that the model was shown as a picture.
	Picture func(page int, id string) (ledger.Passage, error)
	Problem string
	// Returned reports that search really returned an unreadable source, which
	// makes its findings unconfirmed instead of dropped.
	Returned bool
	// Passing reports a failure to read that may pass.
	Passing bool
}

// asRead returns the evidence such that a quote is found where the model read it: in what it
// was shown, and there on the page that it names, or else in what it was shown last.
func (r Reading) asRead(named int) *ledger.Evidence {
	if len(r.Seen) == 0 {
		return r.Evidence
	}
	return r.Evidence.Preferring(func(offset, page int) int {
		for i, span := range slices.Backward(r.Seen) {
			if span.Start <= offset && offset < span.End && page == named {
				return len(r.Seen) + i
			} else if span.Start <= offset && offset < span.End {
				return i
			}
		}
		return -1
	})
}

// Brief is a researcher's findings and a reading of each URL that they cite.
type Brief struct {
	contracts.SectionBrief
	Topic    string
	Readings map[string]Reading
	// Private reports that the researcher read the user's documents.
	Private bool
	// isAnswer reports sentences of an answer, whose judge does not choose among their passages.
	isAnswer bool
	// Searched is what code searched for on the researcher's behalf.
	Searched []string
}

// Ground returns the dossier with a brief's findings added, each beside passages from its sources.
func Ground(d contracts.Dossier, section string, brief Brief) contracts.Dossier {
	g := grounder{Dossier: clone(d), section: section, brief: brief}
	if d.Resolution == contracts.Fatal {
		// The next verifier sees only the new findings, and its resolution must not clear the old ones.
		g.Dossier = distrust(g.Dossier, func(f contracts.Candidate) bool { return f.Passed() || f.Problem != "" })
	}
	g.Searched = appendPlain(g.Searched, brief.Searched...)
	for _, draft := range brief.Findings {
		if !slices.ContainsFunc(g.Findings, func(f contracts.Candidate) bool { return f.Claim == draft.Claim && f.Problem == "" }) {
			g.add(draft)
		}
	}
	g.KeyTerms = appendPlain(g.KeyTerms, withKnownFigures(g.Dossier, brief.Topic, brief.KeyTerms...)...)
	g.OpenQuestions = appendPlain(g.OpenQuestions, open(g.Dossier, brief.Topic, brief.OpenQuestions...)...)
	return g.Dossier
}

// open keeps the questions that may be published as not found.
func open(d contracts.Dossier, topic string, questions ...string) []string {
	return slices.DeleteFunc(withKnownFigures(d, topic, questions...), func(question string) bool {
		return len(d.Searched) > 0 && !Covered(question, d.Searched)
	})
}

// Covered reports whether one of some queries has most of a question's keywords.
func Covered(question string, queries []string) bool {
	const leastShared = 0.7
	return slices.ContainsFunc(queries, func(query string) bool {
		return query == question || coverage([]ledger.Passage{{Text: query}}, question) >= leastShared
	})
}

// withKnownFigures keeps the terms or questions whose figures the topic or the
// section's passages hold. Nothing else checks them before they are published.
func withKnownFigures(d contracts.Dossier, topic string, items ...string) []string {
	var known []checker.Passage
	for _, passage := range d.Passages {
		known = append(known, evidence(d, passage))
	}
	lacks := checker.Rules{Question: topic}.Against(known)
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return lacks("", item) != "" })
}

type grounder struct {
	contracts.Dossier
	section string
	brief   Brief
}

func (g *grounder) add(draft contracts.DraftFinding) {
	finding := contracts.Candidate{
		ID:    fmt.Sprintf("%s-F%02d", g.section, g.Count()+1),
		Title: text.OneLine(draft.Title), Claim: draft.Claim, Implications: draft.Implications, Private: g.brief.Private,
	}
	var (
		problems []string
		unread   []Reading
		wasRead  bool
	)
	for _, cited := range draft.Evidence {
		reading := g.brief.Readings[cited.URL]
		if reading.Evidence == nil {
			problems = append(problems, reading.Problem)
			if reading.Returned {
				unread = append(unread, reading)
			}
			continue
		}
		wasRead = true
		passages := g.passages(reading.asRead(cited.Page), draft, cited.Quote)
		// Words that the text lacks were read from the page, if that was shown.
		if isQuoted := len(passages) > 0 && passages[0].Quoted && !text.IsPicture(cited.Quote); reading.Picture != nil && (cited.Picture != "" || !isQuoted) {
			if picture, err := reading.Picture(cited.Page, cited.Picture); err == nil {
				passages = []ledger.Passage{picture}
			} else if cited.Picture != "" && !isQuoted {
				problems = append(problems, err.Error())
				continue
			}
		}
		if len(passages) == 0 || !bearsOn(passages, cited.Quote, draft.Claim) {
			problems = append(problems, "the source holds neither the quote nor anything like it")
			continue
		}
		url := g.addSource(reading.Source)
		for _, passage := range passages {
			id := g.passageID(url, passage)
			if finding.Passages = appendNew(finding.Passages, id); g.brief.isAnswer && (passage.Quoted || !passages[0].Quoted) {
				finding.Cited = appendNew(finding.Cited, id)
			}
		}
	}
	if len(finding.Passages) > 0 {
		g.Findings = append(g.Findings, finding)
		return
	}
	slices.Sort(problems)
	finding.Problem = cmp.Or(strings.Join(slices.Compact(problems), "; "), "it cites no source")
	// A readable source that lacks the claim is evidence against it.
	if wasRead || len(unread) == 0 || ledger.HasLink(finding.Title+" "+finding.Claim) {
		g.Dropped = append(g.Dropped, finding)
		return
	}
	finding.Implications, finding.Problem = "", unread[0].Problem
	for _, reading := range unread {
		finding.Unread = appendNew(finding.Unread, g.addSource(reading.Source))
	}
	g.Unconfirmed = append(g.Unconfirmed, finding)
}

// passages shares a finding's words out among its pieces of evidence.
func (g *grounder) passages(evidence *ledger.Evidence, draft contracts.DraftFinding, quote string) []ledger.Passage {
	passages := evidence.Passages(draft.Claim, quote, searchWords/len(draft.Evidence))
	quoted := slices.DeleteFunc(slices.Clone(passages), func(p ledger.Passage) bool { return !p.Quoted })
	if len(quoted) == 0 {
		return passages
	}
	others := passages[len(quoted):]
	if g.brief.isAnswer {
		// A sentence stands on what it quotes. Its judge also sees what stands next to that, which may qualify it.
		others = slices.DeleteFunc(others, func(p ledger.Passage) bool {
			return p.Text != quoted[0].Before && p.Text != quoted[len(quoted)-1].After
		})
	}
	return append(quoted, besides(draft, quoted, others)...)
}

// besides chooses what a verifier should see beside a quote that was found: the
// sentences on either side, which may qualify it, and those with what the claim says and the quotes lack.
func besides(draft contracts.DraftFinding, quoted, others []ledger.Passage) (chosen []ledger.Passage) {
	const mostAdded, leastNewWords = 2, 2
	shown := []string{quoted[0].Heading}
	if table := quoted[0].Table; table != nil {
		shown[0] = table.Caption + "\n" + quoted[0].Text + "\n\n" + shown[0]
	}
	for _, evidence := range draft.Evidence {
		shown = append(shown, evidence.Quote)
	}
	others = slices.DeleteFunc(slices.Clone(others), func(p ledger.Passage) bool {
		beside := p.Text == quoted[0].Before || p.Text == quoted[len(quoted)-1].After
		if beside && len(draft.Evidence) <= 2 {
			chosen, shown = append(chosen, p), append(shown, p.Text)
		}
		return beside && len(draft.Evidence) <= 2
	})
	lacking := func(texts []string) int {
		terms := text.Terms(strings.Join(texts, " "))
		words := slices.DeleteFunc(text.Keywords(draft.Claim), func(word string) bool { return slices.Contains(terms, word) })
		return len(words) + leastNewWords*len(ledger.MissingFigures(draft.Claim, texts))
	}
	for range mostAdded {
		best, least := -1, lacking(shown)-leastNewWords+1
		for i, p := range others {
			if least <= 0 {
				break
			}
			if left := lacking(append(slices.Clip(shown), p.Text)); left < least {
				best, least = i, left
			}
		}
		if best >= 0 {
			chosen, shown = append(chosen, others[best]), append(shown, others[best].Text)
		}
	}
	return chosen
}

// addSource keeps one entry for a URL, the readable one if there is a choice, and
// one for all copies of a text. It returns that entry's URL.
func (g *grounder) addSource(source contracts.Source) string {
	i := slices.IndexFunc(g.Sources, func(s contracts.Source) bool {
		return s.URL == source.URL || s.TextHash != "" && s.TextHash == source.TextHash
	})
	switch {
	case i < 0:
		g.Sources = append(g.Sources, source)
	case g.Sources[i].TextHash == "":
		g.Sources[i] = source
	default:
		return g.Sources[i].URL
	}
	return source.URL
}

func (g *grounder) passageID(url string, span ledger.Passage) string {
	for _, known := range g.Passages {
		if known.URL == url && known.Start == span.Start && known.Text == span.Text && known.Picture == span.Picture {
			return known.ID
		}
	}
	id := fmt.Sprintf("%s-P%02d", g.section, len(g.Passages)+1)
	g.Passages = append(g.Passages, contracts.Passage{ID: id, URL: url, Text: span.Text, Heading: span.Heading, Page: span.Page, Start: span.Start, Setting: span.Setting})
	return id
}

// bearsOn reports whether a source's passages hold the quote, or might be
// paraphrased by the quote or the claim. Ranking always returns something, and
// without this an invented quote would reach the verifier beside unrelated text.
func bearsOn(passages []ledger.Passage, quote, claim string) bool {
	const leastShared = 0.6
	return slices.ContainsFunc(passages, func(p ledger.Passage) bool { return p.Quoted }) ||
		coverage(passages, quote) >= leastShared || coverage(passages, claim) >= leastShared
}

// coverage is the share of a statement's keywords in the two passages that hold
// the most. Over many passages, any statement on the subject would be covered.
func coverage(passages []ledger.Passage, statement string) float64 {
	missing := slices.Compact(slices.Sorted(slices.Values(text.Keywords(statement))))
	total := len(missing)
	for range 2 {
		fewest := missing
		for _, passage := range passages {
			terms := text.Terms(passage.Heading + " " + passage.Text)
			left := slices.DeleteFunc(slices.Clone(missing), func(term string) bool { return slices.Contains(terms, term) })
			if len(left) < len(fewest) {
				fewest = left
			}
		}
		missing = fewest
	}
	return float64(total-len(missing)) / float64(max(total, 1))
}

// appendPlain adds the items that are new, not empty, and hold no link.
func appendPlain(list []string, items ...string) []string {
	for _, item := range items {
		if item = text.OneLine(item); item != "" && !ledger.HasLink(item) {
			list = appendNew(list, item)
		}
	}
	return list
}

// Plain returns a model's list without repeats, empty items or items with links.
func Plain(items []string) []string { return appendPlain(nil, items...) }

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func clone(d contracts.Dossier) contracts.Dossier {
	d.Findings, d.Unconfirmed, d.Dropped = slices.Clone(d.Findings), slices.Clone(d.Unconfirmed), slices.Clone(d.Dropped)
	d.Passages, d.Sources = slices.Clone(d.Passages), slices.Clone(d.Sources)
	d.KeyTerms, d.OpenQuestions, d.Searched = slices.Clone(d.KeyTerms), slices.Clone(d.OpenQuestions), slices.Clone(d.Searched)
	d.Fooled = false
	return d
}
