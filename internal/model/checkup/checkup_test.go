package checkup

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/model/modeltest"
	"compendium/internal/model/profile"
	"compendium/internal/testenv/fakeprovider"
	"compendium/pricing"
)

type (
	call   = fakeprovider.Call
	answer = fakeprovider.Answer
	script = fakeprovider.Script
)

// judging plays a verifier that passes the claims that passes picks.
func judging(passes func(claim) bool) func(call, *answer) {
	return func(c call, a *answer) {
		var input contracts.ReviewInput
		if c.Schema != contracts.Verifier.SchemaName || json.Unmarshal([]byte(c.Input), &input) != nil {
			return
		}
		fakeprovider.Edit(a, func(report *contracts.VerificationReport) {
			for i := range input.Findings {
				report.Verdicts[i].Verdict = contracts.Unsupported
				if passes(claims()[i]) {
					report.Verdicts[i].Verdict = contracts.Supported
				}
			}
		})
	}
}

// run returns a line for each result. The verifier is sound unless the script says otherwise.
func run(t *testing.T, name string, s script, change func(*contracts.Profile)) (*fakeprovider.Server, string) {
	return runWithin(t, pricing.Cap{}, name, s, change)
}

func runWithin(t *testing.T, limit pricing.Cap, name string, s script, change func(*contracts.Profile)) (*fakeprovider.Server, string) {
	own := s.Answer
	s.Answer = func(c call, a *answer) {
		judging(func(c claim) bool { return c.sound })(c, a)
		if own != nil {
			own(c, a)
		}
	}
	subject := modeltest.Connect(t, name, s)
	if change != nil {
		change(&subject.Connection.Profile)
	}
	env, err := profile.LoadEnvironment(func(name string) string { return subject.Server.Env()[name] }, "")
	if err != nil {
		t.Fatal(err)
	}
	var lines strings.Builder
	for _, result := range Run(t.Context(), env, subject.Connection, limit) {
		if result.Problem == "" {
			lines.WriteString("ok " + result.Subject + "\n")
		} else {
			lines.WriteString("FAIL " + result.Subject + ": " + result.Problem + "\n")
		}
	}
	return subject.Server, lines.String()
}

func TestASoundProfilePassesWithEveryRealSchemaAndLimit(t *testing.T) {
	for name, last := range map[string]string{"production": "can search", "anthropic": "can search", "local": "SearXNG answers"} {
		var limits contracts.Profile
		server, got := run(t, name, script{ContextTokens: 16_384}, func(p *contracts.Profile) { limits = *p })
		if strings.Contains(got, "FAIL") || !strings.Contains(got, last) || !strings.Contains(got, "caught 5 of 5 false claims, and passed 5 of 5") {
			t.Errorf("%s:\n%s", name, got)
		}
		for _, agent := range contracts.ResearchAgents() {
			if calls := server.Billed(agent.SchemaName); len(calls) == 0 || int(calls[0].MaxOutputTokens) != limits.OutputTokens(agent) {
				t.Errorf("%s: the %s was not tried with its own limit", name, agent.Name)
			}
		}
		if i := slices.IndexFunc(server.Billed(), func(b fakeprovider.Billed) bool { return len(b.Input) > 5000 }); (i >= 0) != (name == "local") {
			t.Errorf("%s: only a free model's context is filled, and call %d was large", name, i)
		}
	}
}

func TestAProfileWithNoEndpointCallsNothing(t *testing.T) {
	for _, name := range []string{"offline", "agent"} {
		if server, got := run(t, name, script{}, nil); !strings.HasPrefix(got, "ok") || strings.Count(got, "\n") != 1 || len(server.Billed()) > 0 {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestItFailsWhereARunWould(t *testing.T) {
	only := func(schema string, change func(*answer)) script {
		return script{Answer: func(c call, a *answer) {
			if c.Schema == schema {
				change(a)
			}
		}}
	}
	for name, tc := range map[string]struct {
		profile string
		script  script
		want    string
	}{
		"a low rate limit": {"production", script{TokensPerMinute: 10_000}, "limits.output_tokens"},
		"one schema refused": {"anthropic", only("section_text", func(a *answer) {
			a.Fault = &fakeprovider.Fault{Status: http.StatusBadRequest, Message: "too complex"}
		}), "the writer: HTTP 400: too complex"},
		"a schema ignored":          {"local", only("research_plan", func(a *answer) { a.Text = "Gladly." }), "the planner: the reply is not JSON"},
		"long thinking":             {"local", only("research_plan", func(a *answer) { a.Thinking = 9000 }), "raise limits.output_tokens"},
		"a small context":           {"local", script{ContextTokens: 15_000}, "FAIL default has room for limits.context_tokens (16384): HTTP 400"},
		"input that is much cut":    {"local", script{ContextTokens: 4096, CutsInput: true}, "read only 4096"},
		"input that is little cut":  {"local", script{ContextTokens: 15_000, CutsInput: true}, "read only 15000"},
		"a verifier passing all":    {"production", script{Answer: judging(func(claim) bool { return true })}, "FAIL the verifier caught 0 of 5"},
		"a verifier passing none":   {"production", script{Answer: judging(func(claim) bool { return false })}, "FAIL the verifier caught 5 of 5 false claims, and passed 0"},
		"a verifier missing a plan": {"local", script{Answer: judging(func(c claim) bool { return c.sound || strings.Contains(c.text, "doubled") })}, `it passed "The plant doubled`},
	} {
		if _, got := run(t, tc.profile, tc.script, nil); !strings.Contains(got, tc.want) || strings.Count(got, "FAIL") != 1 {
			t.Errorf("%s: want one failure with %q in:\n%s", name, tc.want, got)
		}
	}
}

func TestAModelThatServesNoResearchAgentIsTriedToo(t *testing.T) {
	_, got := run(t, "production", script{Answer: func(c call, a *answer) {
		if c.Model == "gpt-6-luna" {
			a.Fault = &fakeprovider.Fault{Status: http.StatusNotFound, Message: "no such model"}
		}
	}}, func(p *contracts.Profile) { p.Models = map[string]string{"navigator": "gpt-6-luna"} })
	if !strings.Contains(got, "the navigator: HTTP 404") || strings.Count(got, "FAIL") != 1 {
		t.Error(got)
	}
}

func TestItKeepsToItsCap(t *testing.T) {
	// Each call writes all that it may, which is 25 cents' worth or more.
	wordy := script{Answer: func(c call, a *answer) { a.Usage.OutputTokens = c.MaxOutputTokens }}
	server, got := runWithin(t, pricing.Dollars(1), "production", wordy, nil)
	if calls := len(server.Billed()); calls == 0 || calls > 3 || !strings.Contains(got, "of the $1.00 cap is spent") {
		t.Errorf("%d calls were billed:\n%s", calls, got)
	}
	// The cap has room for one reservation at a time, so the others wait.
	if _, got := runWithin(t, pricing.Dollars(0.7), "production", script{}, func(p *contracts.Profile) { p.Search.Backend = "" }); strings.Contains(got, "FAIL") {
		t.Error(got)
	}
	unpriced := func(p *contracts.Profile) { p.Model = "gpt-of-tomorrow" }
	if server, got := run(t, "production", script{}, unpriced); len(server.Billed()) > 0 || !strings.Contains(got, "--max-cost none") {
		t.Errorf("%d calls were billed:\n%s", len(server.Billed()), got)
	}
	if _, got := runWithin(t, pricing.NoCap, "production", script{}, unpriced); strings.Contains(got, "FAIL") {
		t.Error(got)
	}
}
