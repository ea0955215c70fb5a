package checker

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/text"
)

// Call is what a judge is shown: statements and one planted item, in random order and under ids that tell nothing.
type Call struct {
	// Items have the ids that the judge sees, and so has their evidence.
	Items   []Statement
	Sources []contracts.ShownSource
	// Pictures are the passages that go with the call as images, in order.
	Pictures []contracts.Picture
	// Roll is all that must be kept to hear the reply.
	Roll Roll
	// origin is the true statement from which the planted one was made.
	origin string
}

// NewCall lays out some statements, which must have evidence. The planted item is made from one of the spares: statements
// that are not to be judged here. The same seed gives the same call, and each attempt, counted from 0, has another planted item.
func NewCall(statements, spares []Statement, seed string, attempt int) Call {
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed))))
	planted, origin := plant(statements, spares, nil, random)
	for used := []string{origin}; len(used) <= attempt; used = append(used, origin) {
		planted, origin = plant(statements, spares, used, random)
	}
	call := Call{Items: append(slices.Clone(statements), planted), Roll: Roll{Salt: fmt.Sprintf("%08x", random.Uint32())}, origin: origin}
	random.Shuffle(len(call.Items), func(i, j int) { call.Items[i], call.Items[j] = call.Items[j], call.Items[i] })
	passages := distinctPassages(statements, planted, call.Items)
	for i, p := range passages {
		if i == 0 || passages[i-1].Source.URL != p.Source.URL {
			call.Sources = append(call.Sources, p.Source)
		}
		source := &call.Sources[len(call.Sources)-1]
		shown := p.Shown(passageID(i))
		if p.IsPicture() {
			call.Pictures = append(call.Pictures, p.Picture)
			shown.Image = len(call.Pictures)
		}
		source.Passages = append(source.Passages, shown)
		call.Roll.Passages = append(call.Roll.Passages, call.Roll.seal(cmp.Or(p.ID, p.Text)))
	}
	for i := range call.Items {
		item := &call.Items[i]
		call.Roll.Items = append(call.Roll.Items, call.Roll.seal(item.ID))
		own := item.Evidence
		item.ID, item.Evidence = itemID(i), nil
		for n, p := range passages {
			if slices.ContainsFunc(own, p.isSame) {
				p.ID = passageID(n)
				item.Evidence = append(item.Evidence, p)
			}
		}
	}
	return call
}

// MostWords is the most words of passages that one of the statements has.
func MostWords(statements []Statement) (most int) {
	for _, s := range statements {
		words := 0
		for _, p := range s.Evidence {
			words += text.CountWords(p.Text)
		}
		most = max(most, words)
	}
	return most
}

func itemID(position int) string    { return fmt.Sprintf("T%02d", position+1) }
func passageID(position int) string { return fmt.Sprintf("P%02d", position+1) }

func (p Passage) isSame(other Passage) bool {
	return p.Text == other.Text && p.Picture == other.Picture && p.Source.URL == other.Source.URL && p.Shown("") == other.Shown("")
}

// distinctPassages returns each passage once: by source, in the order of the shown items, and within one as they stand there.
func distinctPassages(statements []Statement, planted Statement, shown []Statement) (passages []Passage) {
	// The real ones come first, so that a passage which both have keeps the caller's id.
	for _, s := range append(slices.Clip(statements), planted) {
		for _, p := range s.Evidence {
			if !slices.ContainsFunc(passages, p.isSame) {
				passages = append(passages, p)
			}
		}
	}
	var urls []string
	for _, item := range shown {
		for _, p := range item.Evidence {
			urls = append(urls, p.Source.URL)
		}
	}
	slices.SortFunc(passages, func(a, b Passage) int {
		return cmp.Or(slices.Index(urls, a.Source.URL)-slices.Index(urls, b.Source.URL), a.Page-b.Page, a.Start-b.Start, cmp.Compare(a.Text, b.Text))
	})
	return passages
}

func (s Statement) passageIDs() (ids []string) {
	for _, p := range s.Evidence {
		ids = append(ids, p.ID)
	}
	return ids
}

// Findings returns the items as a verifier sees them.
func (c Call) Findings() (findings []contracts.ShownFinding) {
	for _, item := range c.Items {
		findings = append(findings, contracts.ShownFinding{ID: item.ID, Title: item.Title, Claim: item.Text, Implications: item.Implications, PassageIDs: item.passageIDs()})
	}
	return findings
}

// CheckerInput returns the call as the checker sees it. Others are verified claims that may dispute a sentence.
func (c Call) CheckerInput(subject contracts.Subject, others []string) contracts.CheckerInput {
	input := contracts.CheckerInput{Subject: subject, Sources: c.Sources}
	finding := func(f contracts.ShownFinding) string {
		i := slices.IndexFunc(input.Findings, func(known contracts.ShownFinding) bool {
			return known.Claim == f.Claim && slices.Equal(known.PassageIDs, f.PassageIDs)
		})
		if i < 0 {
			f.ID = fmt.Sprintf("F%02d", len(input.Findings)+1)
			i, input.Findings = len(input.Findings), append(input.Findings, f)
		}
		return input.Findings[i].ID
	}
	for _, item := range c.Items {
		// A finding that a sentence names is shown by its passages alone. Its claim would be a model's words passing for evidence.
		named := finding(contracts.ShownFinding{PassageIDs: item.passageIDs()})
		input.Sentences = append(input.Sentences, contracts.ShownSentence{
			Sentence: contracts.Sentence{ID: item.ID, Text: item.Text, Kind: cmp.Or(item.Kind, contracts.Fact), Formula: item.Formula, Findings: []string{named}},
			Table:    item.Table, Row: item.Row, Column: item.Column, Context: item.Context, PassageIDs: item.passageIDs(),
		})
	}
	for _, claim := range others {
		if overlap(termsOf(claim), termsOf(c.origin)) < twinOverlap {
			finding(contracts.ShownFinding{Claim: claim})
		}
	}
	return input
}
