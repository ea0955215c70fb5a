package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/draft"
	"compendium/internal/journal"
	"compendium/ledger"
)

// judged returns a draft's statements as they were last judged.
func judged(run journal.Run) draft.File {
	key, _ := run.Latest("", contracts.StageCheck)
	file, _ := journal.Output[draft.File](run, key) // there may be none yet
	return file
}

// draftCoverage does not count the draft among the documents, nor the pages that it links to.
func draftCoverage(run journal.Run) contracts.Examined {
	file := judged(run)
	shown := len(slices.DeleteFunc(file.Sources, func(s contracts.Source) bool {
		return ledger.IsWeb(s.URL) && !slices.Contains(run.Request.Sources, s.URL)
	}))
	var unseen []contracts.Look
	for _, c := range file.Cases {
		unseen = append(unseen, c.Unseen...)
	}
	return contracts.Examined{
		Documents: run.Request.Documents - len(file.Copies), Shown: shown, Whole: countDistinct(file.Whole), Skipped: run.Request.Skipped, Unseen: contracts.NamePages(unseen),
	}
}

// checkOf returns a finding for each statement that makes a claim. Only a supported one is given
// as a claim: any other is quoted with its verdict, so that no reader takes it for a fact.
func checkOf(run journal.Run, _ []Record) (*contracts.Compendium, error) {
	file, c := judged(run), blank(run, run.Request.Topic)
	if file.Cases == nil || file.IsOpen() {
		return nil, errors.New("some statements have not been judged yet")
	}
	c.Coverage, c.Status, c.Extractive = Coverage(run), contracts.StatusStable, false
	c.CoverageNote = coverageNote(phrasesFor(""), c)
	failed, unchecked := &contracts.Section{ID: "S01", Title: "Statements that failed"}, &contracts.Section{ID: "S03", Title: "Statements that were not checked"}
	supported := &contracts.Section{ID: "S02", Title: "Supported statements", Verified: stamp("checker", run.Profile.ModelFor(contracts.DraftChecker), run.CreatedAt)}
	var uses []ledger.Use
	for _, s := range file.Cases {
		for _, p := range s.Passages {
			uses = append(uses, ledger.Use{Source: file.Sources[slices.IndexFunc(file.Sources, func(s contracts.Source) bool { return s.URL == p.Source.URL })]})
		}
	}
	sources := ledger.Assign(uses, nil)
	ids, notes := newCitationIDs(sources), ""
	for i, s := range file.Cases {
		section, claim := supported, cmp.Or(s.Alone(), s.Text)
		if s.Verdict != contracts.Supported {
			section, claim = failed, fmt.Sprintf("The draft’s words “%s” are %s.", strings.TrimSuffix(claim, "."), s.Verdict.Words())
		}
		if c.Coverage.Documents > 0 {
			s.Searched = strings.TrimSuffix(fmt.Sprintf("%s, of which %d read whole; %s", text.Count(c.Coverage.Documents, "document"), c.Coverage.Whole, s.Searched), "; ")
		}
		if s.Verdict == contracts.Unsupported && s.Claim != "" {
			s.Reason += " (searched: " + cmp.Or(s.Searched, "only the pages that it cites") + ")"
		} else if s.Verdict == contracts.NotChecked {
			if section = unchecked; s.Heard.Unverified {
				c.Status, c.Gaps = contracts.StatusDraft, []string{"Some statements were not checked, since their judge failed its own test."}
			}
		}
		if s.Verdict != contracts.NoClaim {
			s.Finding = fmt.Sprintf("%s-F%02d", section.ID, len(section.Findings)+1)
			finding := contracts.Finding{ID: s.Finding, Title: fmt.Sprintf("Statement %d: %s", i+1, s.Verdict.Words()), Claim: claim, Reason: strings.TrimSpace(s.Reason)}
			for _, p := range s.Passages {
				finding.Quotes = append(finding.Quotes, contracts.Quote{SourceID: ids.cite(&finding, uses[0].Source), Text: p.Text, Heading: p.Heading, Page: p.Page, Setting: p.Setting})
				uses = uses[1:]
			}
			section.Findings = append(section.Findings, finding)
		}
		if unread := strings.Join(s.Unread, "; "); !strings.Contains(notes, unread) {
			notes += fmt.Sprintf(" Not read for statement %d: %s.", i+1, strings.TrimSuffix(unread, "."))
		}
		s.Reason = ""
		c.Statements = append(c.Statements, s.Statement)
	}
	c.Overview = fmt.Sprintf("Of %s, %d failed, %d passed and %d could not be checked. The rest make no claim.",
		text.Count(len(c.Statements), "statement"), len(failed.Findings), len(supported.Findings), len(unchecked.Findings)) + notes
	if file.Copies != nil {
		c.Overview += " Not taken as evidence, being the draft or a copy of it: " + strings.Join(file.Copies, ", ") + "."
	}
	c.Sources, c.Sections = sources.Sources(), slices.DeleteFunc([]contracts.Section{*failed, *supported, *unchecked}, func(s contracts.Section) bool { return s.Findings == nil })
	return c, sources.Check(c)
}
