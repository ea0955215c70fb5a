package contracts_test

import (
	"regexp"
	"strings"
	"testing"

	"compendium/contracts"
)

func TestSchemasKeepFieldOrderAndCarryTheRules(t *testing.T) {
	for agent, pattern := range map[*contracts.Agent]string{
		&contracts.Verifier: `"verdicts":.*"finding_id":.*"enum":\["supported","partial","unsupported","contradicted"\].*"resolution":.*"issues":`,
		&contracts.Planner:  `"title":.*"sections":\{"type":"array".*"description":"at most 20","minItems":1`,
		&contracts.Targeted: `"section_id":.*"claim":.*"evidence":\{"type":"array"`,
	} {
		if schema := agent.Schema(); !regexp.MustCompile(pattern).Match(schema) || strings.Contains(string(schema), "null") || strings.Contains(string(schema), "maxItems") {
			t.Errorf("%s: %s", agent.Name, schema)
		}
	}
}

func TestDecodeSaysWhatIsWrong(t *testing.T) {
	for reply, want := range map[string]string{
		"```json\n{":                   "not JSON",
		`{"resolution":"fine"}`:        "resolution must be one of: accepted repair research fatal",
		`{"verdicts":[{"reason":""}]}`: "verdicts[0].finding_id is missing or empty",
		`{"verdicts":"none"}`:          "not JSON of the required shape",
	} {
		if _, err := contracts.Decode[contracts.VerificationReport](reply); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %q", reply, err, want)
		}
	}
}

func TestDecodeRemovesWhatSearchSplicesIn(t *testing.T) {
	got, err := contracts.Decode[contracts.Summaries](`{"overview":" A\u001b b \ue200cite\ue202turn0search0\ue201 ([a.org](https://a.org/x_(y)), [b.org](https://b.org)). (Kept.) "}`)
	if want := "A b. (Kept.)"; err != nil || got.Overview != want {
		t.Errorf("overview = %q, %v; want %q", got.Overview, err, want)
	}
}

func TestDecodeFindsTheObjectInAReply(t *testing.T) {
	const object = `{"overview":"Use {braces} and </think> freely."}`
	for _, reply := range []string{
		object, "\uFEFF" + object, "<think>Perhaps {\"overview\":\"no\"}?</think>\n" + object,
		"Here it is, for {you}:\n```json\n" + object + "\n```", "```\n" + object + "\n```\nAnything else?",
	} {
		if got, err := contracts.Decode[contracts.Summaries](reply); err != nil || got.Overview != "Use {braces} and </think> freely." {
			t.Errorf("%q: %+v, %v", reply, got, err)
		}
	}
}

func TestKeysReadBack(t *testing.T) {
	for name, key := range map[string]contracts.Key{
		"plan": contracts.StagePlan.Key(), "gaps.2.1": contracts.StageGaps.Key().At(2, 1),
		"S02/verify": contracts.StageVerify.In("S02"), "S02/read.1.3": contracts.StageRead.In("S02").At(1, 3),
	} {
		var read contracts.Key
		if err := read.UnmarshalText([]byte(name)); err != nil || read != key || key.String() != name {
			t.Errorf("%s was read as %#v, %v, and written as %s", name, read, err, key)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"findings":[{"title":"a \ue200b\ue201","claim":"c","evidence":[{"url":"u"}]}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		brief, err := contracts.Decode[contracts.SectionBrief](reply)
		for _, finding := range brief.Findings {
			if err == nil && (finding.Claim == "" || strings.ContainsAny(finding.Claim, "\x1b\x00\ue200")) {
				t.Errorf("accepted the claim %q", finding.Claim)
			}
		}
	})
}

func TestARefusalSaysWhereTheReplyIsWrong(t *testing.T) {
	for reply, want := range map[string]string{
		`[1]`:                                 "it must be an object, but its type is array",
		`{"title":"x","sections":"a"}`:        "sections must be an array, but its type is string",
		`{"title":"x","sections":[{"id":1}]}`: "sections.id must be a string",
		`{"title":"x",}`:                      `at the end of "{\"title\":\"x\",}"`,
		`{"title":"x","section":[]}`:          `unknown field "section"`,
	} {
		if err := contracts.CheckShape("planner", reply); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", reply, err, want)
		}
	}
}
