package fakeprovider

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/ledger"
)

// soundAnswer is what a careful model would reply. It depends on the call's input alone.
func (s *Server) soundAnswer(call Call) Answer {
	answer := Answer{Latency: s.script.Latency[call.Schema]}
	call.Input = picturePassage().ReplaceAllLiteralString(call.Input, `"text":`+encode(s.script.PictureSays)+`,"image":`)
	switch call.Schema {
	case contracts.Planner.SchemaName:
		answer.Text = encode(plan(cmp.Or(decode[contracts.PlannerInput](call.Input).SectionCount, s.script.Sections, 2)))
	case contracts.Manager.SchemaName:
		sections := decode[contracts.ManagerInput](call.Input).Plan.Sections
		answer.Consulted = []string{s.PageURL("overview")}
		answer.Text = encode(contracts.ResearchAgenda{Sections: sections, SourceStrategy: []string{"Prefer primary sources."}})
	case contracts.Researcher.SchemaName:
		input := decode[contracts.ResearcherInput](call.Input)
		findings, open := s.findings(s.seen(input.Retrieved), &answer, strings.ToLower(input.Section.Title), "overview"), []string{}
		if call.Search {
			open = append(open, "Who audits the yields?")
		} else if len(input.Excerpts) == 0 {
			findings = nil
		}
		answer.Text = encode(contracts.SectionBrief{Findings: findings, KeyTerms: []string{"black mass"}, OpenQuestions: open})
	case contracts.Answerer.SchemaName:
		answer.Text = encode(s.shortAnswer(decode[contracts.AnswererInput](call.Input), call, &answer))
	case contracts.Targeted.SchemaName:
		answer.Text = encode(s.targeted(decode[contracts.TargetedInput](call.Input), &answer))
	case contracts.Verifier.SchemaName:
		answer.Text = encode(verify(decode[contracts.ReviewInput](call.Input)))
	case contracts.Repairer.SchemaName:
		answer.Text = encode(repair(decode[contracts.ReviewInput](call.Input)))
	case contracts.Critic.SchemaName:
		answer.Text = encode(contracts.ResearchGaps{})
	case contracts.Writer.SchemaName:
		answer.Text = encode(write(decode[contracts.WriterInput](call.Input), 20))
	case contracts.Synthesizer.SchemaName:
		input := decode[contracts.WriterInput](call.Input)
		answer.Text = encode(contracts.Synthesis{SectionText: write(input, 1), OpenQuestions: input.OpenQuestions})
	case contracts.Designer.SchemaName:
		topic := decode[contracts.Subject](call.Input).Topic
		answer.Text = encode(contracts.ColumnPlan{Columns: []contracts.Column{{Name: topic, Type: contracts.TextColumn, Question: topic}}})
	case contracts.Reviewer.SchemaName:
		input := decode[contracts.ReviewerInput](call.Input)
		answer.Text = encode(fillCells(input.Columns, s.seen(input.Retrieved)))
	case contracts.Checker.SchemaName:
		answer.Text = Check(call.Input)
	}
	answer.Usage = contracts.Usage{InputTokens: int64(len(call.Instructions+call.Input) / 4), OutputTokens: int64(len(answer.Text) / 4)}
	if call.Search {
		answer.Usage.WebSearches = 2
		answer.Usage.InputTokens += 18_000
	}
	return answer
}

var picturePassage = text.Pattern(`"text":"\[picture[^\]]*\]","image":`)

// seen is what the script says that a task's pages show, or else its excerpts.
func (s *Server) seen(found contracts.Retrieved) (excerpts []contracts.Excerpt) {
	if found.Pages == nil || s.script.PictureSays == "" {
		return found.Excerpts
	}
	for _, page := range found.Pages {
		excerpts = append(excerpts, contracts.Excerpt{URL: page.URL, Page: page.Page, Text: s.script.PictureSays})
	}
	return excerpts
}

func plan(sections int) contracts.ResearchPlan {
	plan := contracts.ResearchPlan{Title: "Battery recycling"}
	for i := range sections {
		subject := Subjects[i%len(Subjects)]
		plan.Sections = append(plan.Sections, contracts.PlannedSection{
			ID: fmt.Sprintf("S%02d", i+1), Title: subject, Focus: "How battery " + strings.ToLower(subject) + " works.",
			GuidingQuestions: []string{"What does " + strings.ToLower(subject) + " cost?"},
		})
	}
	return plan
}

// Finding is a claim that repeats its quote.
func Finding(url, quote string) contracts.DraftFinding {
	words := strings.Fields(quote)
	return contracts.DraftFinding{
		Title: strings.Join(words[:min(3, len(words))], " "), Claim: quote,
		Evidence: []contracts.DraftEvidence{{URL: url, Quote: quote}},
	}
}

// findings quote the excerpts if there are any, and otherwise the named pages.
func (s *Server) findings(excerpts []contracts.Excerpt, answer *Answer, pages ...string) []contracts.DraftFinding {
	var findings []contracts.DraftFinding
	for _, excerpt := range excerpts[:min(2, len(excerpts))] {
		first := text.Sentences(excerpt.Text)[0]
		findings = append(findings, Finding(excerpt.URL, excerpt.Text[first.Start:first.End]))
		findings[len(findings)-1].Evidence[0].Page = excerpt.Page
	}
	if len(findings) > 0 {
		return findings
	}
	for _, name := range pages {
		page, _ := s.lookUp(name)
		answer.Consulted = append(answer.Consulted, s.PageURL(name)+"?utm_source=openai")
		for _, fact := range page.Facts {
			findings = append(findings, Finding(s.PageURL(name), fact))
		}
	}
	return findings
}

// shortAnswer keeps what has not failed of a draft, and otherwise repeats what it finds.
func (s *Server) shortAnswer(input contracts.AnswererInput, call Call, answer *Answer) (reply contracts.ShortAnswer) {
	for _, drafted := range input.Draft {
		if drafted.Problem == "" {
			reply.Sentences = append(reply.Sentences, drafted.AnswerSentence)
		}
	}
	if len(input.Draft) == 0 && (call.Search || len(input.Excerpts) > 0) {
		for _, finding := range s.findings(s.seen(input.Retrieved), answer, "overview") {
			reply.Sentences = append(reply.Sentences, contracts.AnswerSentence{Text: finding.Claim, Kind: contracts.Fact, Evidence: finding.Evidence})
		}
	}
	return reply
}

func (s *Server) targeted(input contracts.TargetedInput, answer *Answer) contracts.TargetedBrief {
	var brief contracts.TargetedBrief
	for _, section := range input.Sections {
		for _, finding := range s.findings(input.Excerpts, answer, "annex") {
			brief.Findings = append(brief.Findings, contracts.TargetedFinding{SectionID: section.ID, DraftFinding: finding})
		}
	}
	return brief
}

// fillCells finds a column's values in the lines that end "NAME is VALUE.".
func fillCells(columns []contracts.Column, excerpts []contracts.Excerpt) (reply contracts.DocumentReview) {
	for _, column := range columns {
		for _, excerpt := range excerpts {
			reply.Cells = append(reply.Cells, contracts.DraftValue{URL: excerpt.URL, ColumnID: column.ID})
			for line := range strings.Lines(excerpt.Text) {
				if _, value, found := strings.Cut(line, strings.ToLower(column.Name)+" is "); found {
					reply.Cells = append(reply.Cells, contracts.DraftValue{URL: excerpt.URL, ColumnID: column.ID, Value: strings.Trim(value, ".\n"), Quote: line, Page: excerpt.Page})
				}
			}
		}
	}
	return reply
}

// verdictOn is as much of a judge as the stand-in is. It compares figures, and notices a passage's
// sentence whose name or negation has been changed. It passes any other words.
func verdictOn(statement string, passages []contracts.ShownPassage) (contracts.Verdict, string) {
	var texts []string
	for _, passage := range passages {
		texts = append(texts, passage.Heading+"\n"+passage.Text)
	}
	if missing := ledger.MissingFigures(statement, texts); len(missing) > 0 {
		return contracts.Unsupported, "the passages do not say " + missing[0]
	}
	all := strings.ToLower(text.OneLine(strings.Join(texts, "\n")))
	if strings.Contains(strings.ReplaceAll(statement, "does not", ""), " not ") && !strings.Contains(all, " no") {
		return contracts.Contradicted, "the passages deny nothing"
	}
	for clause := range strings.SplitSeq(strings.ReplaceAll(statement, ", and the ", ". The "), ". ") {
		clause = strings.TrimSuffix(clause, ".")
		for _, passage := range passages {
			for _, sentence := range text.Sentences(passage.Text) {
				if changed := changedWords(clause, strings.TrimSuffix(sentence.In(passage.Text), ".")); changed != "" && !strings.Contains(all, strings.ToLower(clause)) {
					return contracts.Contradicted, "the passages differ in " + changed
				}
			}
		}
	}
	return contracts.Supported, ""
}

// changedWords returns the name or the negation in which two sentences differ, if they differ in nothing else.
func changedWords(a, b string) string {
	ours, theirs := strings.Fields(a), strings.Fields(b)
	whole := len(ours)
	for len(ours) > 0 && len(theirs) > 0 && ours[0] == theirs[0] {
		ours, theirs = ours[1:], theirs[1:]
	}
	for len(ours) > 0 && len(theirs) > 0 && ours[len(ours)-1] == theirs[len(theirs)-1] {
		ours, theirs = ours[:len(ours)-1], theirs[:len(theirs)-1]
	}
	changed := slices.Concat(ours, theirs)
	if len(ours) == whole || slices.ContainsFunc(changed, func(word string) bool {
		return !slices.Contains([]string{"not", "never", "nicht"}, word) && !unicode.IsUpper([]rune(word)[0])
	}) {
		return ""
	}
	return strings.Join(changed, " ")
}

func passagesIn(sources []contracts.ShownSource, ids []string) (passages []contracts.ShownPassage) {
	for _, source := range sources {
		for _, passage := range source.Passages {
			if slices.Contains(ids, passage.ID) {
				passages = append(passages, passage)
			}
		}
	}
	return passages
}

// verify names the passage that holds a claim or, failing that, all of them.
func verify(input contracts.ReviewInput) contracts.VerificationReport {
	report := contracts.VerificationReport{Resolution: contracts.Accepted}
	for _, finding := range input.Findings {
		verdict, passages := contracts.FindingVerdict{FindingID: finding.ID}, passagesIn(input.Sources, finding.PassageIDs)
		verdict.Verdict, verdict.Reason = verdictOn(finding.Claim, passages)
		if i := slices.IndexFunc(passages, func(p contracts.ShownPassage) bool { return strings.Contains(p.Text, finding.Claim) }); i >= 0 {
			passages = passages[i : i+1]
		}
		for _, passage := range passages {
			verdict.PassageIDs = append(verdict.PassageIDs, passage.ID)
		}
		report.Verdicts = append(report.Verdicts, verdict)
	}
	return report
}

// Check is the reply to a checker's input.
func Check(encoded string) string {
	input, report := decode[contracts.CheckerInput](encoded), contracts.TextCheck{}
	for _, sentence := range input.Sentences {
		check := contracts.SentenceCheck{SentenceID: sentence.ID, Verdict: contracts.Supported}
		if sentence.Kind != contracts.Calculation {
			check.Verdict, check.Reason = verdictOn(sentence.Text, passagesIn(input.Sources, sentence.PassageIDs))
		}
		if strings.HasPrefix(input.Topic, "Check of ") && !strings.ContainsAny(sentence.Text, ".0123456789") { // a draft's label
			check.Verdict = contracts.NoClaim
		}
		if isName := sentence.Row != "" && input.Section.ID == "" && input.Section.Focus != "" && !strings.ContainsAny(sentence.Text, "0123456789"); isName &&
			!slices.ContainsFunc(passagesIn(input.Sources, sentence.PassageIDs), func(p contracts.ShownPassage) bool { return strings.Contains(p.Text, sentence.Text) }) {
			check.Verdict = contracts.Unsupported
		}
		report.Checks = append(report.Checks, check)
	}
	return encode(report)
}

// PassEverything makes the answer of a verifier or a checker that of a careless one.
func PassEverything(call Call, answer *Answer) {
	switch call.Schema {
	case contracts.Verifier.SchemaName:
		Edit(answer, func(report *contracts.VerificationReport) {
			for i := range report.Verdicts {
				report.Verdicts[i].Verdict = contracts.Supported
			}
		})
	case contracts.Checker.SchemaName:
		Edit(answer, func(report *contracts.TextCheck) {
			for i := range report.Checks {
				report.Checks[i].Verdict = contracts.Supported
			}
		})
	}
}

func repair(input contracts.ReviewInput) contracts.SectionRepair {
	var repair contracts.SectionRepair
	for _, finding := range input.Findings {
		if finding.Problem != "" {
			repair.Edits = append(repair.Edits, contracts.RepairEdit{FindingID: finding.ID, Action: contracts.Remove})
		}
	}
	return repair
}

// write repeats the first claims of each section, or all of a lone one, but none that the answer has. It mends a sentence that adds to a claim.
func write(input contracts.WriterInput, most int) contracts.SectionText {
	var paragraph contracts.DraftParagraph
	for _, section := range input.Sections {
		for i, finding := range section.Findings {
			sentence := contracts.DraftSentence{Text: finding.Claim, Kind: contracts.Fact, FindingIDs: []string{finding.ID}}
			if at := slices.IndexFunc(input.Failed, func(s contracts.ShownSentence) bool { return strings.Contains(s.Text, finding.Claim) }); at >= 0 {
				sentence.Replaces = input.Failed[at].ID
			}
			if sentence.Replaces != "" || input.Failed == nil && (i < most || input.Alone) && !slices.Contains(input.Answer, finding.Claim) {
				paragraph.Sentences = append(paragraph.Sentences, sentence)
			}
		}
	}
	return contracts.SectionText{Paragraphs: []contracts.DraftParagraph{paragraph}}
}

// AnswerTask is the reply to a task of the agent profile. It counts among the billed calls.
func (s *Server) AnswerTask(agent, input string, search bool) string {
	call := Call{Input: input, Search: search}
	for _, known := range contracts.Agents() {
		if known.Name == agent {
			call.Schema = known.SchemaName
		}
	}
	return s.accept(call).Text
}
