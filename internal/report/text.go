package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/grounding"
	"compendium/internal/evidence/writing"
	"compendium/internal/journal"
)

// Parts returns the ids of what the run's writers write: the answer, and each
// section that it researched. The answer tells all of a lone section, unless that has a writer already.
func Parts(run journal.Run, body *contracts.Compendium) ([]string, error) {
	records, err := Records(run)
	parts := []string{contracts.AnswerID}
	for _, section := range body.Sections {
		isTold := writing.IsAlone(body) && !IsBegun(run, section.ID)
		if len(section.Findings) > 0 && !isTold && slices.ContainsFunc(records, func(r Record) bool { return r.ID == section.ID && contributes(run, r) }) {
			parts = append(parts, section.ID)
		}
	}
	return parts, err
}

// IsBegun reports whether a part's writer has been asked.
func IsBegun(run journal.Run, part string) bool {
	return len(run.AttemptsOf(contracts.StageWrite.In(part))) > 0
}

// Manuscript returns a part as its latest check left it, and whether that was its last.
func Manuscript(run journal.Run, part string) (m contracts.Manuscript, final bool, err error) {
	key, checked := run.Latest(part, contracts.StageCheck)
	if checked {
		m, err = journal.Output[contracts.Manuscript](run, key)
	}
	return m, checked && (key.Round > 1 || len(m.Problems) == 0), err
}

func isReportWritten(run journal.Run) bool {
	if run.Profile.Offline() {
		return true
	}
	if !run.Done(contracts.StageLedger.Key()) {
		return false
	}
	body, _, err := Body(run)
	if err != nil {
		return false
	}
	parts, _ := Parts(run, body) // Body has read the same sections
	return run.Done(contracts.StageSummaries.Key()) || !slices.ContainsFunc(parts, func(part string) bool {
		_, final, _ := Manuscript(run, part)
		return !final
	})
}

// account is what became of the writers' sentences.
type account struct {
	// whole reports that nothing is still to be written.
	whole                     bool
	passed, sentBack, leftOut int
	shortened, unchecked      bool
}

// addText gives a body the text that has passed its check so far.
func addText(run journal.Run, records []Record, c *contracts.Compendium, say phrases) (account, error) {
	if c.Extractive {
		addMatches(c, records, say)
		return account{whole: true}, nil
	}
	for i := range c.Sections {
		if slices.ContainsFunc(records, func(r Record) bool { return r.ID == c.Sections[i].ID && r.fooled() }) {
			c.Sections[i].Caveat, c.Caveat = say.FooledVerifier, say.FooledVerifier
		} else if c.Sections[i].Caveat == say.FooledVerifier {
			c.Caveat = say.FooledVerifier // a section that a refresh kept
		}
	}
	if run.Done(contracts.StageSummaries.Key()) {
		return account{whole: true, unchecked: true}, addSummaries(run, c)
	}
	parts, err := Parts(run, c)
	if err != nil {
		return account{}, err
	}
	total := account{whole: true}
	for _, part := range parts {
		m, final, err := Manuscript(run, part)
		if err != nil {
			return total, err
		}
		total.whole, total.shortened = total.whole && final, total.shortened || m.Shortened
		total.passed, total.sentBack, total.leftOut = total.passed+len(m.Passed), total.sentBack+m.SentBack, total.leftOut+len(m.Problems)
		target, caveat := &c.Answer, &c.Caveat
		if i := slices.IndexFunc(c.Sections, func(s contracts.Section) bool { return s.ID == part }); i >= 0 {
			target, caveat = &c.Sections[i].Text, &c.Sections[i].Caveat
		} else if final {
			c.OpenQuestions = stillOpen(records, m)
		}
		if *target = writing.Beyond(writing.Passed(m), c.Answer); m.Unverified {
			*caveat = cmp.Or(*caveat, say.FooledChecker)
		}
		if *caveat == "" && !target.IsEmpty() {
			first := contracts.StageCheck.In(part)
			last, _ := run.Latest(part, contracts.StageCheck)
			target.Checked = stamp("checker", cmp.Or(run.ModelOf(last), run.ModelOf(first)), run.Checkpoint(last).At.Truncate(time.Second))
		}
	}
	if len(c.Answer.Paragraphs) == 0 {
		c.Answer.Paragraphs = leadingFindings(c)
	}
	for sentence := range c.Answer.Sentences() {
		if table := tableIn(c, *sentence); table != nil && sentence.Kind != contracts.Code {
			sentence.Text = table.InWords()
		}
	}
	return total, nil
}

// tableIn returns the rows of a source's table that a sentence repeats word for word, or nil.
func tableIn(c *contracts.Compendium, sentence contracts.Sentence) *contracts.QuotedTable {
	for _, id := range sentence.Findings {
		finding, _ := c.Finding(id)
		for _, quote := range finding.Quotes {
			if quote.Table != nil && text.OneLine(quote.Text) == sentence.Text {
				return quote.Table
			}
		}
	}
	return nil
}

// stillOpen is the questions that the synthesizer kept, and those of the sections that found nothing.
func stillOpen(records []Record, answer contracts.Manuscript) []string {
	open := answer.OpenQuestions
	for _, record := range records {
		if record.NotFound() && !slices.ContainsFunc(record.unanswered(), func(question string) bool { return grounding.Covered(question, open) }) {
			open = grounding.Plain(slices.Concat(open, record.unanswered()))
		}
	}
	return open
}

// leadingFindings stand in for an answer that was not written, or that did not pass.
func leadingFindings(c *contracts.Compendium) (paragraphs []contracts.Paragraph) {
	for _, section := range c.Sections {
		if len(section.Findings) > 0 {
			first := section.Findings[0]
			paragraphs = append(paragraphs, contracts.Paragraph{Sentences: []contracts.Sentence{{
				ID: fmt.Sprintf("%s-%s", contracts.AnswerID, first.ID), Text: text.OneLine(first.Claim), Kind: contracts.Fact, Findings: []string{first.ID},
			}}})
		}
	}
	return paragraphs
}

// addSummaries gives a body the prose that was bought for it under stage graph 1.
func addSummaries(run journal.Run, c *contracts.Compendium) error {
	written, err := journal.Output[contracts.Summaries](run, contracts.StageSummaries.Key())
	c.Overview, c.OpenQuestions = cmp.Or(written.Overview, contracts.Text{Paragraphs: leadingFindings(c)}.Prose()), written.OpenQuestions
	for _, summary := range written.Sections {
		// Only a section that a refresh kept has a summary yet, and it stays as it was.
		if i := slices.IndexFunc(c.Sections, func(s contracts.Section) bool { return s.ID == summary.ID && s.Summary == "" }); i >= 0 {
			position := func(finding contracts.Finding) uint { return uint(slices.Index(summary.FindingIDs, finding.ID)) }
			slices.SortStableFunc(c.Sections[i].Findings, func(a, b contracts.Finding) int { return cmp.Compare(position(a), position(b)) })
			c.Sections[i].Summary = summary.Summary
		}
	}
	return err
}
