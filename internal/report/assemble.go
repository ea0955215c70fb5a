package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/extractive"
	"compendium/internal/grounding"
	"compendium/internal/journal"
	"compendium/internal/language"
	"compendium/ledger"
)

// shelfLife is how long research is taken to hold before it is called stale.
const shelfLife = 180 * 24 * time.Hour

// NoEvidence stops a run that has not one verified finding. With no report to
// list the unconfirmed ones, it says why their sources could not be read.
func NoEvidence(records []Record) contracts.Stops {
	const mostReasons = 5
	stop := contracts.Stop{Reason: contracts.StopNoEvidence, Message: "no finding could be tied to a source, so nothing is published"}
	var reasons []string
	for _, record := range records {
		for _, finding := range record.Unconfirmed {
			if len(reasons) < mostReasons && !slices.Contains(reasons, finding.Problem) {
				reasons = append(reasons, finding.Problem)
				stop.Issues = append(stop.Issues, strings.Join(finding.Unread, ", ")+": "+finding.Problem)
			}
		}
	}
	return contracts.Stops{stop}
}

// Body returns the compendium without what the synthesizer writes, and its
// ledger. While any section is incomplete, it is a draft.
func Body(run journal.Run) (*contracts.Compendium, ledger.Ledger, error) {
	records, err := Records(run)
	if err != nil {
		return nil, nil, err
	}
	if len(records) == 0 {
		return nil, nil, NoEvidence(records)
	}
	plan, err := journal.Output[contracts.ResearchPlan](run, contracts.StagePlan.Key())
	if err != nil {
		return nil, nil, err
	}
	sources := Ledger(run, records)
	if run.Done(contracts.StageLedger.Key()) {
		if sources, err = journal.Output[ledger.Ledger](run, contracts.StageLedger.Key()); err != nil {
			return nil, nil, err
		}
	}
	before := earlier(run)
	c := &contracts.Compendium{
		Title: plan.Title, Topic: run.Request.Topic, Scope: run.Request.Scope,
		GeneratedAt: run.CreatedAt, GeneratedBy: "compendium/" + contracts.Version,
		Extractive: run.Profile.API == contracts.NoAPI, PlainText: true,
		Sections: keptSections(run, records), Sources: sources.Sources(),
		OpenQuestions: before.OpenQuestions, Gaps: slices.Clone(before.Gaps),
	}
	ids := newCitationIDs(sources)
	for _, record := range records {
		if contributes(run, record) {
			c.Sections = append(c.Sections, section(run, record, ids))
			c.OpenQuestions = grounding.Plain(slices.Concat(c.OpenQuestions, record.OpenQuestions))
		}
	}
	if claims(c) == "" {
		return nil, nil, NoEvidence(records)
	}
	inEarlierOrder(run, c.Sections)
	c.StaleAfter = slices.MinFunc(c.Sections, func(a, b contracts.Section) int { return a.StaleAfter.Compare(b.StaleAfter) }).StaleAfter
	c.Language = cmp.Or(run.Request.Language, language.Detect(claims(c)))
	say := phrasesFor(c.Language)
	c.Gaps = slices.DeleteFunc(c.Gaps, func(gap string) bool { return gap == say.NoSynthesis })
	for _, record := range records {
		incomplete := fmt.Sprintf(say.Gap, record.Title)
		c.Gaps = slices.DeleteFunc(c.Gaps, func(gap string) bool { return strings.HasPrefix(gap, incomplete) })
		if !record.Complete() {
			c.Gaps = append(c.Gaps, strings.Join(append([]string{incomplete}, record.wants()...), " "))
		}
	}
	c.Status = contracts.StatusStable
	if len(c.Gaps) > 0 || !run.Done(contracts.StageSynthesis.Key()) {
		c.Status = contracts.StatusDraft
	}
	c.Methodology = methodology(say, run, records, c)
	return c, sources, nil
}

// Compendium returns the run's report. Until the synthesizer has written, it is
// a draft whose overview and summaries are made without a model.
func Compendium(run journal.Run) (*contracts.Compendium, error) {
	c, sources, err := Body(run)
	if err != nil {
		return nil, err
	}
	var written contracts.Synthesis
	if run.Done(contracts.StageSynthesis.Key()) {
		if written, err = journal.Output[contracts.Synthesis](run, contracts.StageSynthesis.Key()); err != nil {
			return nil, err
		}
		c.OpenQuestions = written.OpenQuestions
	} else if len(c.Gaps) == 0 {
		c.Gaps = []string{phrasesFor(c.Language).NoSynthesis}
	}
	plain := extractive.Synthesize(c.Topic, c.Sections)
	c.Overview = cmp.Or(written.Overview, plain.Overview)
	for i := range c.Sections {
		// Only a kept section has a summary yet, and it stays as it was.
		if section := &c.Sections[i]; section.Summary == "" {
			arrange(section, sectionOf(written, section.ID), sectionOf(plain, section.ID))
		}
	}
	return c, sources.Check(c)
}

func section(run journal.Run, record Record, ids citationIDs) contracts.Section {
	section := contracts.Section{
		ID: record.ID, Title: record.Title, Focus: record.Focus, GuidingQuestions: record.GuidingQuestions,
		KeyTerms: record.KeyTerms, StaleAfter: run.CreatedAt.Add(shelfLife),
	}
	for _, passed := range record.Publishable() {
		finding := contracts.Finding{ID: passed.ID, Title: passed.Title, Claim: passed.Claim, Implications: passed.Implications}
		for _, passage := range grounding.InOrder(record.Dossier, passed.Support) {
			id := ids.cite(&finding, passage.URL)
			// A page may say the same thing twice.
			if !slices.ContainsFunc(finding.Quotes, func(q contracts.Quote) bool { return q.SourceID == id && q.Text == passage.Text }) {
				finding.Quotes = append(finding.Quotes, contracts.Quote{SourceID: id, Text: passage.Text, Heading: passage.Heading, Page: passage.Page})
			}
		}
		section.Findings = append(section.Findings, finding)
	}
	for _, unread := range record.Unconfirmed {
		finding := contracts.Finding{ID: unread.ID, Title: unread.Title, Claim: unread.Claim, Reason: unread.Problem}
		for _, url := range unread.Unread {
			ids.cite(&finding, url)
		}
		section.Unconfirmed = append(section.Unconfirmed, finding)
	}
	if record.Complete() && len(section.Findings) > 0 {
		section.Verified = contracts.Stamp{By: record.actor(), At: record.Verified}
	}
	return section
}

func (r Record) actor() string {
	if r.Verifier == "" {
		return "process:compendium-quote-check"
	}
	return "compendium-verifier/" + r.Verifier
}

// arrange gives a section its summary and order. Findings that the synthesizer
// left out keep their order, after the rest: it cannot remove one.
func arrange(section *contracts.Section, written, plain contracts.SynthesizedSection) {
	if len(section.Findings) > 0 {
		section.Summary = cmp.Or(written.Summary, plain.Summary)
	}
	position := func(finding contracts.Finding) uint { return uint(slices.Index(written.FindingIDs, finding.ID)) }
	slices.SortStableFunc(section.Findings, func(a, b contracts.Finding) int { return cmp.Compare(position(a), position(b)) })
}

func sectionOf(synthesis contracts.Synthesis, id string) contracts.SynthesizedSection {
	for _, section := range synthesis.Sections {
		if section.ID == id {
			return section
		}
	}
	return contracts.SynthesizedSection{}
}

func claims(c *contracts.Compendium) string {
	var all strings.Builder
	for _, section := range c.Sections {
		for _, finding := range section.Findings {
			all.WriteString(finding.Claim + "\n")
		}
	}
	return all.String()
}
