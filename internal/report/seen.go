package report

import (
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/evidence/checker"
	"compendium/internal/evidence/writing"
)

// coverageNote says how much of the user's documents was looked at, and is empty if there were none.
func coverageNote(say phrases, c *contracts.Compendium) string {
	n := c.Coverage
	if n.Documents == 0 {
		return ""
	}
	note := []contracts.Sentence{{Text: fmt.Sprintf(say.LookedAt, n.Shown, n.Documents)}}
	switch {
	case c.Extractive:
		note[0].Text = fmt.Sprintf(say.Searched, n.Documents, n.Shown)
	case n.Whole == n.Documents:
		note = append(note, contracts.Sentence{Text: say.AllWhole})
	case n.Whole > 0 || n.Shown == n.Documents:
		note = append(note, contracts.Sentence{Text: fmt.Sprintf(say.Whole, n.Whole)})
	}
	if n.Skipped > 0 {
		note = append(note, contracts.Sentence{Text: fmt.Sprintf(say.Unread, n.Skipped)})
	}
	if n.Unseen != "" {
		note = append(note, contracts.Sentence{Text: fmt.Sprintf(say.Unseen, n.Unseen)})
	}
	return contracts.Text{Paragraphs: []contracts.Paragraph{{Sentences: note}}}.Prose()
}

// keepToWhatWasSeen words a report so that it claims no more than its coverage allows, and gives
// each text its prose. What a person has edited stays as it is.
func keepToWhatWasSeen(say phrases, c *contracts.Compendium) {
	isPartial := !c.Coverage.IsComplete() && !c.Extractive
	bounded := func(s checker.Statement) string {
		if isPartial && !strings.HasPrefix(s.Text, say.AmongSeen) && checker.IsSweeping(s) {
			return say.AmongSeen + s.Text
		}
		return s.Text
	}
	// The sections that a refresh keeps are the request's own, so each part is copied before it is changed.
	reword := func(t *contracts.Text, prose *string) {
		if t.IsEmpty() {
			return
		}
		*t = t.Clone()
		for s := range t.Sentences() {
			switch {
			case s.Text == "" && s.Kind == "" && isPartial:
				s.Kind = contracts.NotExamined
			case s.Text == writing.DoesNotApply:
				s.Text = say.DoesNotApply
			case s.ID != "" && s.Text != say.DoesNotApply && s.Kind != contracts.Code:
				s.Text = bounded(writing.StatementOf(c, contracts.ShownSentence{Sentence: *s}))
			}
		}
		*prose = t.Prose()
	}
	reword(&c.Answer, &c.Overview)
	for i := range c.Sections {
		section := &c.Sections[i]
		if section.Edited {
			continue
		}
		reword(&section.Text, &section.Summary)
		section.Findings = slices.Clone(section.Findings)
		for j, finding := range section.Findings {
			section.Findings[j].Claim = bounded(checker.Statement{Text: finding.Claim, Evidence: writing.Quotes(c, finding)})
		}
	}
}
