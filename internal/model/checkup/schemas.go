package checkup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/journal"
	"compendium/internal/model"
	"compendium/internal/paid"
)

// probe is a small call by a real agent.
type probe struct {
	agent contracts.Agent
	input string
	// accept says what a run would say is wrong with a reply.
	accept func(reply string) error
}

func newProbe[Reply, Input any](agent contracts.Agent, input Input) probe {
	encoded, _ := paid.NewInput(input, journal.Shown{}) // our own structs always encode
	return probe{agent: agent.WithSearch(false), input: encoded.JSON, accept: func(reply string) error {
		_, err := contracts.Decode[Reply](reply)
		return err
	}}
}

func subject() contracts.Subject {
	return contracts.Subject{Topic: "How much waste does the Harlow plant recycle?", Today: time.Now().Format(time.DateOnly)}
}

func section() contracts.PlannedSection {
	return contracts.PlannedSection{ID: "S01", Title: "Output of the plant", Focus: "What the plant handled and recovered."}
}

// probes has one for each agent of a research run.
func probes() []probe {
	review := reviewOf(claims()[:1])
	finding, source := review.Findings[0], review.Sources[0]
	plan := contracts.ResearchPlan{Title: "The Harlow plant", Sections: []contracts.PlannedSection{section()}}
	retrieved := contracts.Retrieved{Excerpts: []contracts.Excerpt{{URL: source.URL, Text: source.Passages[0].Text}}}
	sections := []contracts.ShownSection{{ID: "S01", Title: section().Title, Findings: review.Findings}}
	sentence := contracts.Sentence{ID: "S01-T01", Text: finding.Claim, Kind: contracts.Fact, Findings: []string{finding.ID}}
	broken := reviewOf(claims()[1:2])
	broken.Findings[0].Problem = "the passage gives another figure"
	return []probe{
		newProbe[contracts.ResearchPlan](contracts.Planner, contracts.PlannerInput{Subject: subject(), SectionCount: 1}),
		newProbe[contracts.ResearchAgenda](contracts.Manager, contracts.ManagerInput{Subject: subject(), Plan: plan}),
		newProbe[contracts.SectionBrief](contracts.Researcher, contracts.ResearcherInput{Subject: subject(), Section: section(), Retrieved: retrieved}),
		newProbe[contracts.TargetedBrief](contracts.Targeted, contracts.TargetedInput{
			Subject: subject(), Sections: []contracts.TargetedSection{{PlannedSection: section()}}, Retrieved: retrieved,
		}),
		newProbe[contracts.VerificationReport](contracts.Verifier, review),
		newProbe[contracts.SectionRepair](contracts.Repairer, broken),
		newProbe[contracts.ResearchGaps](contracts.Critic, contracts.CriticInput{Subject: subject(), Sections: sections}),
		newProbe[contracts.SectionText](contracts.Writer, contracts.WriterInput{Subject: subject(), Section: section(), Sections: sections, Sources: review.Sources}),
		newProbe[contracts.Synthesis](contracts.Synthesizer, contracts.WriterInput{Subject: subject(), Sections: sections, Sources: review.Sources}),
		newProbe[contracts.TextCheck](contracts.Checker, contracts.CheckerInput{
			Subject: subject(), Sentences: []contracts.ShownSentence{{Sentence: sentence}}, Findings: review.Findings, Sources: review.Sources,
		}),
	}
}

// testSchemas has a model answer as each research agent that it serves, or as the planner if it serves none.
func (c *checkup) testSchemas(ctx context.Context, name string) error {
	own := slices.DeleteFunc(probes(), func(p probe) bool { return c.profile.ModelFor(p.agent) != name })
	if len(own) == 0 {
		own = probes()[:1]
		own[0].agent = c.servedBy(name, own[0].agent)
	}
	// One goes ahead, so that a wrong key or address costs one request.
	if _, err := c.ask(ctx, own[0]); err != nil {
		return err
	}
	atOnce := c.profile.Limits.ParallelSections
	if c.profile.Limits.SharedContext {
		atOnce = 1
	}
	_, err := cores.Map(atOnce, own[1:], func(p probe) (model.Reply, error) { return c.ask(ctx, p) })
	return err
}

// servedBy renames an agent so that the profile gives its calls to the named model.
func (c *checkup) servedBy(name string, agent contracts.Agent) contracts.Agent {
	agent.Name = "default agent"
	for other, served := range c.profile.Models {
		if served == name {
			agent.Name = other
		}
	}
	return agent
}

// ask gives a probe the attempts and corrections that a run would.
func (c *checkup) ask(ctx context.Context, p probe) (reply model.Reply, err error) {
	request := model.NewRequest(c.profile, p.agent, p.input)
	// One search shows that searching works.
	request.ToolCalls = 1
	for range p.agent.Attempts() {
		reply, err = c.caller.Complete(ctx, request)
		if reply.Status == model.CutOff {
			return reply, fmt.Errorf("the %s used all of its %d output tokens on a small task; raise limits.output_tokens, or lower reasoning_effort", p.agent.Name, request.OutputTokens)
		}
		if err != nil {
			break
		}
		if err = p.accept(reply.Text); err == nil {
			return reply, nil
		}
		request.Correction = err.Error()
	}
	return reply, fmt.Errorf("the %s: %w", p.agent.Name, err)
}

func (c *checkup) testHostedSearch(ctx context.Context) error {
	input := contracts.ResearcherInput{Subject: subject(), Section: contracts.PlannedSection{
		ID: "S01", Title: "Markets", Focus: "One recent figure for the price of lithium, from one search.",
	}}
	input.Topic = "Battery recycling"
	p := newProbe[contracts.SectionBrief](contracts.Researcher, input)
	p.agent = contracts.Researcher
	reply, err := c.ask(ctx, p)
	if err == nil && !slices.Contains(reply.HostedCalls, model.WebSearchCall) {
		return errors.New("it answered without searching; check that the endpoint and the model offer web search, or set another search.backend")
	}
	return err
}
