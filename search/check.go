package search

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/checker"
)

// checkTokens is what is kept of a budget for checking the answer.
const checkTokens = 2_500

// checkerAgent has few sentences to judge, and so leaves more of a small context to the passages.
var checkerAgent = func() contracts.Agent {
	agent := contracts.Checker
	agent.MaxOutputTokens = answererAgent.MaxOutputTokens
	return agent
}()

var address = text.Pattern(`\w+://[^\s"'<>()\[\]` + "`" + `，。）]*[^\s"'<>()\[\]` + "`" + `，。）.,;:!?]`)

// check holds each sentence of an answer to the cited passages, and says why the answer may not be given, or is "". One
// failed sentence fails them all, since the rest of a short answer may mislead without it. Uncited are the other passages that were read.
func (n *navigator) check(ctx context.Context, answer string, cited, uncited []Citation) (string, error) {
	evidence, rules := asEvidence(cited), checker.Rules{Question: n.question}
	var statements []checker.Statement
	for line := range strings.Lines(answer) {
		if strings.HasPrefix(line, "```") {
			continue
		}
		for _, span := range text.Sentences(line) {
			s := checker.Statement{ID: strconv.Itoa(len(statements)), Text: span.In(line), Evidence: evidence}
			statements = append(statements, s)
			// An address that a page gives may be what was asked for.
			s.Text = address().ReplaceAllStringFunc(s.Text, func(url string) string {
				for _, c := range cited {
					if strings.Contains(c.Text, url) {
						return "that address"
					}
				}
				return url
			})
			if problem := rules.Objection(s); problem != "" {
				return problem, nil
			}
		}
	}
	if statements == nil {
		return "it says nothing", nil
	}
	const mostSpares = 3
	subject := contracts.Subject{Topic: n.question, Today: time.Now().Format(time.DateOnly)}
	spares := []checker.Statement{{Evidence: asEvidence(uncited[:min(len(uncited), mostSpares)])}}
	problem := "too few tokens were left to check it"
	for attempt := range checkerAgent.Attempts() {
		call := checker.NewCall(statements, spares, n.question+answer, attempt)
		reply, err := send(ctx, n, checkerAgent, call.CheckerInput(subject, nil))
		if errors.Is(err, errOverBudget) {
			break
		} else if err != nil {
			return "", err
		}
		checks, err := contracts.Decode[contracts.TextCheck](reply)
		var result checker.Result
		if err == nil {
			result, err = call.Roll.Hear(statements, checker.FromChecker(checks))
		}
		switch {
		case err != nil:
			problem = "the checker's reply was faulty: " + err.Error()
		case result.Fooled:
			problem = "the checker passed a planted false sentence; use a more careful model"
		default:
			return firstProblem(result), nil
		}
	}
	return problem, nil
}

func firstProblem(result checker.Result) string {
	for _, verdict := range result.Verdicts {
		if problem := verdict.Problem(); problem != "" {
			return "the checker found it " + problem
		}
	}
	return ""
}

func asEvidence(citations []Citation) (passages []checker.Passage) {
	for _, c := range citations {
		source := contracts.ShownSource{URL: c.ID, Title: c.Title, Status: c.Caution()}
		passages = append(passages, checker.Passage{Source: source, Heading: c.Heading, Text: c.Text, Start: c.Line})
	}
	return passages
}
