package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/language"
	"compendium/internal/base/text"
	"compendium/internal/journal"
)

// isAnswered reports whether an answer has passed its check, or has had its one mend.
func isAnswered(run journal.Run) bool {
	key, _ := run.Latest(contracts.AskSection, contracts.StageVerify)
	checked, err := journal.Output[contracts.Dossier](run, key)
	return err == nil && (key.Pass == contracts.AskPasses || !checked.HasFailures())
}

func answerStage(run journal.Run) contracts.Stage {
	if len(run.Keys(contracts.StageGround)) > len(run.Keys(contracts.StageVerify)) {
		return contracts.StageCheck
	}
	return contracts.StageResearch
}

// answerOf returns a compendium whose answer has a sentence for each finding. That none was found is a result too.
func answerOf(run journal.Run, records []Record) (*contracts.Compendium, error) {
	if len(records) == 0 || len(records[0].Publishable()) == 0 && !isAnswered(run) {
		return nil, errors.New("no sentence of the answer has passed its check yet")
	}
	record, c := records[0], blank(run, run.Request.Topic)
	sources := Ledger(run, records)
	c.Sources, c.OpenQuestions, c.StaleAfter = sources.Sources(), record.OpenQuestions, run.CreatedAt.Add(freshFor)
	evidence := section(run, record, newCitationIDs(sources))
	var paragraph contracts.Paragraph
	for i, passed := range record.Publishable() {
		evidence.Findings[i].Title = text.OneLine(passed.Claim)
		paragraph.Sentences = append(paragraph.Sentences, contracts.Sentence{
			ID: fmt.Sprintf("%s-T%02d", contracts.AnswerID, i+1), Text: text.OneLine(passed.Claim),
			Kind: cmp.Or(passed.Kind, contracts.Fact), Formula: passed.Formula, Findings: []string{passed.ID},
		})
	}
	if record.Count() > len(record.Dropped) {
		c.Sections = []contracts.Section{evidence}
	}
	c.Language = cmp.Or(run.Request.Language, language.Detect(c.Topic+"\n"+claims(c)))
	say := phrasesFor(c.Language)
	switch {
	case len(paragraph.Sentences) == 0:
		c.OpenQuestions = []string{c.Topic}
	case record.fooled():
		c.Answer.Paragraphs, c.Caveat, c.Sections[0].Caveat = []contracts.Paragraph{paragraph}, say.FooledChecker, say.FooledChecker
	default:
		c.Answer = contracts.Text{Paragraphs: []contracts.Paragraph{paragraph}, Checked: stamp("checker", record.Verifier, record.Verified)}
	}
	finish(say, run, records, c, account{whole: isAnswered(run)})
	return c, sources.Check(c)
}

// Answer returns the result of a question, from its compendium.
func Answer(run journal.Run, c *contracts.Compendium, records []Record) *contracts.Answer {
	answer := &contracts.Answer{Answered: !c.Answer.IsEmpty() && !c.Extractive, NotFound: c.OpenQuestions}
	if c.Extractive {
		return answer
	}
	answer.Text = c.Answer.Prose()
	findings := c.FindingsByID()
	for sentence := range c.Answer.Sentences() {
		var finding contracts.Finding
		for _, id := range sentence.Findings {
			finding.Quotes = append(finding.Quotes, findings[id].Quotes...)
		}
		answer.Sentences = append(answer.Sentences, contracts.CitedSentence{Text: sentence.Text, Kind: sentence.Kind, Formula: sentence.Formula, Quotes: c.CitedQuotes(finding)})
	}
	answer.LeftOut = slices.DeleteFunc(records[0].Fates(run), func(j contracts.Judged) bool { return j.Reason == "" })
	return answer
}

// SentTokens is, by a high estimate, all that a run has sent to a model.
func SentTokens(run journal.Run) (tokens int) {
	for _, attempt := range run.Attempts() {
		if attempt.Counts() {
			tokens += attempt.InputTokens
		}
	}
	return tokens
}
