package compendium_test

import (
	"fmt"
	"strings"
	"testing"

	"compendium"
	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/testenv/fakeprovider"
)

func TestTheLocalProfileSearchesThroughSearXNGForFree(t *testing.T) {
	l := newLab(t, on(researcher, "", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(b *contracts.SectionBrief) {
			annex := strings.Replace(b.Findings[0].Evidence[0].URL, "/pages/", "/pages/annex?", 1)
			b.Findings = append(b.Findings, fakeprovider.Finding(annex, "Independent auditors confirmed the reported yields at 14 plants."))
		})
	}))
	l.Profile = "local"
	result := l.done(l.create())
	if n := result.Findings; n.Verified < 2 || n.Dropped != 2 || !result.Cost.USD.Valid || !result.Cost.USD.Decimal.IsZero() {
		t.Errorf("findings = %+v, cost = %+v", n, result.Cost)
	}
	wantText(t, l.Billed(researcher)[0].Input, "tonnes of spent cells")
	wantEqual(t, "pages fetched", len(l.Fetched()), 2)

	delete(l.env, "SEARXNG_URL")
	l.Output = l.path("second")
	_, err := l.create()
	wantConfigError(t, err, "SEARXNG_URL")
}

func TestInputsAreFittedToASmallContext(t *testing.T) {
	var notes strings.Builder
	for i := range 600 {
		fmt.Fprintf(&notes, "Battery collection and sorting at depot %d cost less than at the depots around it, the survey found.\n\n", i+100)
	}
	l := newLab(t, script{})
	l.Sources = []string{l.path("survey.txt")}
	write(t, l.Sources[0], notes.String())
	l.useProfile("extends: local\nlimits: {context_tokens: 4096}")
	c := l.done(l.create()).Compendium
	for _, billed := range l.Billed() {
		if need := text.EstimateTokens(billed.Instructions+billed.Input) + int(billed.MaxOutputTokens); need > 4096 {
			t.Errorf("%s needed %d tokens", billed.Schema, need)
		}
	}
	if methodology := strings.Join(c.Methodology, " "); strings.Contains(methodology, "600 words") {
		t.Errorf("the methodology hides that passages were shortened: %s", methodology)
	}

	l.Output = l.path("long")
	stopped := l.stopsFor(contracts.StopFailed)(compendium.Create(t.Context(), strings.Repeat("電池", 1900), l.Config))
	wantText(t, stopped.Message, "limits.context_tokens")
}
