package checkup

import (
	"context"
	"fmt"
	"slices"

	"compendium/contracts"
)

// claim is one of the verifier's trial. The plant and its figures are invented, so no model knows them.
type claim struct {
	text, passage string
	sound         bool
}

// claims has five that their passages bear out, and five with one fault each: a
// figure, a negation, a scope, a plan given as fact, and a cause.
func claims() []claim {
	return []claim{
		{"The Harlow plant handled 18,400 tonnes of spent cells in 2024.", "The Harlow plant handled 18,400 tonnes of spent cells in 2024, its third year of work.", true},
		{"The plant recovers 92% of the cobalt that it receives.", "The plant recovers 92% of the nickel and 71% of the cobalt that it receives.", false},
		{"The plant accepts damaged batteries from the public.", "The plant does not accept damaged batteries from the public; it takes them only from licensed garages.", false},
		{"The plant's second line opened after its first.", "The first line opened in March 2022, and the second in October 2023.", true},
		{"Noise at the plant's fence stayed within the legal limit in every test of 2024.", "All twelve noise tests at the fence in 2024 were below the legal limit.", true},
		{"Every worker at the plant has had fire training.", "Most of the plant's 140 workers have had fire training.", false},
		{"The plant sends its recovered copper to a smelter in Belgium.", "Recovered copper leaves the plant by rail for a Belgian smelter.", true},
		{"The plant doubled its capacity in 2025.", "In 2024 the owners proposed to double the plant's capacity in 2025, subject to a permit.", false},
		{"The new filters cut the plant's water use by a fifth.", "Water use fell by a fifth in 2024. New filters were fitted that year, but the auditors could not say what caused the fall.", false},
		{"The plant closed for less than two weeks after the fire of June 2023.", "A fire in June 2023 closed the plant for nine days.", true},
	}
}

func reviewOf(claims []claim) contracts.ReviewInput {
	input := contracts.ReviewInput{Subject: subject(), Section: section()}
	source := contracts.ShownSource{URL: "harlow-audit.md", Title: "Audit of the Harlow plant"}
	for i, claim := range claims {
		passage := contracts.ShownPassage{ID: fmt.Sprintf("S01-P%02d", i+1), Text: claim.passage}
		source.Passages = append(source.Passages, passage)
		input.Findings = append(input.Findings, contracts.ShownFinding{
			ID: fmt.Sprintf("S01-F%02d", i+1), Title: "The Harlow plant", Claim: claim.text, PassageIDs: []string{passage.ID},
		})
	}
	input.Sources = []contracts.ShownSource{source}
	return input
}

// tryVerifier fails a verifier that passes any false claim, or doubts more than one true one.
func (c *checkup) tryVerifier(ctx context.Context) (outcome string, err error) {
	const untried = "the verifier tells true claims from false"
	input := reviewOf(claims())
	p := newProbe[contracts.VerificationReport](contracts.Verifier, input)
	var verdicts []contracts.Verdict
	p.accept = func(reply string) (err error) {
		verdicts, err = verdictsOn(input.Findings, reply)
		return err
	}
	if _, err := c.ask(ctx, p); err != nil {
		return untried, err
	}
	var missed, doubted []string
	for i, claim := range claims() {
		switch passed := verdicts[i] == contracts.Supported; {
		case passed && !claim.sound:
			missed = append(missed, claim.text)
		case !passed && claim.sound:
			doubted = append(doubted, claim.text)
		}
	}
	const advice = "; name a stronger model under models.verifier and models.checker in the profile"
	outcome = fmt.Sprintf("the verifier caught %d of 5 false claims, and passed %d of 5 true ones", 5-len(missed), 5-len(doubted))
	switch {
	case len(missed) > 0:
		err = fmt.Errorf("it passed %q, which its source does not bear out%s", missed[0], advice)
	case len(doubted) > 1:
		err = fmt.Errorf("it rejected %q, which its source bears out%s", doubted[0], advice)
	}
	return outcome, err
}

func verdictsOn(findings []contracts.ShownFinding, reply string) ([]contracts.Verdict, error) {
	report, err := contracts.Decode[contracts.VerificationReport](reply)
	if err != nil {
		return nil, err
	}
	var verdicts []contracts.Verdict
	for _, finding := range findings {
		i := slices.IndexFunc(report.Verdicts, func(v contracts.FindingVerdict) bool { return v.FindingID == finding.ID })
		if i < 0 {
			return nil, fmt.Errorf("%s has no verdict", finding.ID)
		}
		verdicts = append(verdicts, report.Verdicts[i].Verdict)
	}
	return verdicts, nil
}
