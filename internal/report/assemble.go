package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/base/language"
	"compendium/internal/base/text"
	"compendium/internal/collection/retrieval"
	"compendium/internal/evidence/grounding"
	"compendium/internal/journal"
	"compendium/ledger"
)

// freshFor is how long research is taken to hold before it is called stale.
const freshFor = 180 * 24 * time.Hour

// NoEvidence stops a run that has not one verified finding. With no report to
// list the unconfirmed ones, it says why their sources could not be read.
func NoEvidence(run journal.Run, records []Record) contracts.Stops {
	const mostReasons = 5
	stop := contracts.Stop{Reason: contracts.StopNoEvidence, Message: "no finding could be tied to a source, so nothing is published"}
	if len(records) > 0 && records[0].Offline {
		stop.Message = "no passage was found" + naming(" with any of these words: %s", retrieval.Lacks(unmatched(records))) + "; nothing is published, so try the words that the documents use"
	} else if len(records) > 0 && !slices.ContainsFunc(records, func(r Record) bool { return !r.NotFound() }) {
		stop.Message = "the sources were searched, and nothing in them answers the question, so nothing is published"
		if coverage := Coverage(run); !coverage.IsComplete() {
			stop.Message = "no answer was found in what was looked at (" + coverage.Where() + "), so nothing is published; the rest may have one, so try the documents' own words, or fewer documents"
		}
	}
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

// Body returns the compendium without what this run's writers add, and its ledger.
func Body(run journal.Run) (*contracts.Compendium, ledger.Ledger, error) {
	records, err := Records(run)
	if err != nil {
		return nil, nil, err
	}
	return BodyOf(run, records)
}

// BodyOf is [Body] for records that the caller has.
func BodyOf(run journal.Run, records []Record) (*contracts.Compendium, ledger.Ledger, error) {
	if len(records) == 0 {
		return nil, nil, NoEvidence(run, records)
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
	c := blank(run, plan.Title)
	c.Sections, c.Sources, c.OpenQuestions = keptSections(run, records), sources.Sources(), before.OpenQuestions
	ids := newCitationIDs(sources)
	for _, record := range records {
		if contributes(run, record) {
			c.Sections = append(c.Sections, section(run, record, ids))
		}
		c.OpenQuestions = grounding.Plain(slices.Concat(c.OpenQuestions, record.unanswered()))
	}
	if claims(c) == "" {
		return nil, nil, NoEvidence(run, records)
	}
	inEarlierOrder(run, c.Sections)
	c.StaleAfter = slices.MinFunc(c.Sections, func(a, b contracts.Section) int { return a.StaleAfter.Compare(b.StaleAfter) }).StaleAfter
	c.Language = cmp.Or(run.Request.Language, language.Detect(claims(c)))
	return c, sources, nil
}

// blank returns a compendium with only what its request says.
func blank(run journal.Run, title string) *contracts.Compendium {
	return &contracts.Compendium{
		Title: title, Topic: run.Request.Topic, Scope: run.Request.Scope,
		GeneratedAt: run.CreatedAt, GeneratedBy: "compendium/" + contracts.Version,
		Extractive: run.Profile.Offline(), PlainText: true,
	}
}

// reportOf returns a report. It is a draft while a section is incomplete, or some of its text is still to be written.
func reportOf(run journal.Run, records []Record) (*contracts.Compendium, error) {
	c, sources, err := BodyOf(run, records)
	if err != nil {
		return nil, err
	}
	say := phrasesFor(c.Language)
	written, err := addText(run, records, c, say)
	if err != nil {
		return nil, err
	}
	c.Gaps = gaps(say, run, records)
	finish(say, run, records, c, written)
	return c, sources.Check(c)
}

// finish gives a compendium its coverage, its status and its method.
func finish(say phrases, run journal.Run, records []Record, c *contracts.Compendium, written account) {
	c.Coverage = Coverage(run)
	c.CoverageNote = coverageNote(say, c)
	keepToWhatWasSeen(say, c)
	if len(c.Gaps) == 0 && !written.whole {
		c.Gaps = []string{say.NoSynthesis}
	}
	if c.Status = contracts.StatusStable; len(c.Gaps) > 0 {
		c.Status = contracts.StatusDraft
	}
	c.Methodology = methodology(say, run, records, written, c.CoverageNote)
}

// gaps names the sections that are not complete, with those that a refresh did not touch.
func gaps(say phrases, run journal.Run, records []Record) []string {
	named := slices.DeleteFunc(slices.Clone(earlier(run).Gaps), func(gap string) bool { return gap == say.NoSynthesis })
	for _, record := range records {
		incomplete := fmt.Sprintf(say.Gap, record.Title)
		named = slices.DeleteFunc(named, func(gap string) bool { return strings.HasPrefix(gap, incomplete) })
		if !record.Complete() && (!record.NotFound() || run.Request.Refresh != nil) {
			named = append(named, strings.Join(append([]string{incomplete}, record.wants()...), " "))
		}
	}
	return named
}

// wants is what the verifier said that an incomplete section lacks.
func (r Record) wants() []string {
	if r.Report == nil || r.Resolution != contracts.NeedsResearch && r.Resolution != contracts.Fatal {
		return nil
	}
	return grounding.Plain(r.Report.Issues)
}

// unanswered is what was searched for in vain. A section with nothing always names something.
func (r Record) unanswered() []string {
	switch {
	case !r.NotFound() || len(r.OpenQuestions) > 0:
		return r.OpenQuestions
	case len(r.GuidingQuestions) > 0:
		return r.GuidingQuestions
	}
	return []string{r.Title}
}

func section(run journal.Run, record Record, ids citationIDs) contracts.Section {
	section := contracts.Section{
		ID: record.ID, Title: record.Title, Focus: record.Focus, GuidingQuestions: record.GuidingQuestions,
		KeyTerms: record.KeyTerms, StaleAfter: run.CreatedAt.Add(freshFor),
	}
	for _, passed := range record.Publishable() {
		finding := contracts.Finding{ID: passed.ID, Title: passed.Title, Claim: passed.Claim, Implications: passed.Implications}
		for _, passage := range record.quoted(passed) {
			source, _ := record.Source(passage.URL)
			finding.Quotes = append(finding.Quotes, contracts.Quote{
				SourceID: ids.cite(&finding, source), Text: passage.Text, Heading: passage.Heading, Page: passage.Page, Setting: passage.Setting,
			})
		}
		section.Findings = append(section.Findings, finding)
	}
	for _, unread := range record.Unconfirmed {
		finding := contracts.Finding{ID: unread.ID, Title: unread.Title, Claim: unread.Claim, Reason: unread.Problem}
		for _, url := range unread.Unread {
			ids.cite(&finding, contracts.Source{URL: url})
		}
		section.Unconfirmed = append(section.Unconfirmed, finding)
	}
	if record.Complete() && !record.fooled() && !record.Offline {
		section.Verified = stamp("verifier", record.Verifier, record.Verified)
	}
	return section
}

// quoted returns the passages that are printed under a finding. Words that a source repeats, or
// that a copy of it has too, are printed once. Two works that say the same are both quoted.
func (r Record) quoted(finding contracts.Candidate) (passages []contracts.Passage) {
	title := func(p contracts.Passage) string {
		source, _ := r.Source(p.URL)
		return strings.ToLower(text.OneLine(source.Title))
	}
	repeats := func(a, b contracts.Passage) bool {
		// A site that copies an article adds its own name to the title.
		return text.OneLine(a.Text) == text.OneLine(b.Text) && a.Picture == b.Picture && (strings.Contains(title(a), title(b)) || strings.Contains(title(b), title(a)))
	}
	for _, passage := range grounding.InOrder(r.Dossier, finding.Support) {
		if !slices.ContainsFunc(passages, func(p contracts.Passage) bool { return repeats(p, passage) }) {
			passages = append(passages, passage)
		}
	}
	return passages
}

// fooled reports whether any of the section's findings passed a verifier that failed its own test.
func (r Record) fooled() bool {
	return slices.ContainsFunc(r.Publishable(), func(f contracts.Candidate) bool { return f.Unverified })
}

// stamp names a judge as an OKF actor. With no model, code did the judging.
func stamp(role, model string, at time.Time) contracts.Stamp {
	if model == "" {
		return contracts.Stamp{By: "process:compendium-quote-check", At: at}
	}
	return contracts.Stamp{By: "compendium-" + role + "/" + model, At: at}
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
