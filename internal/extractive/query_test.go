package extractive

import (
	"slices"
	"testing"
)

func TestATopicsSubjectsLoseWhatIsSaidOfThemAll(t *testing.T) {
	for topic, want := range map[string][]string{
		"How revenue and gross margin are recognised": {"Revenue", "Gross margin"},
		"How do I configure TLS and timeouts?":        {"TLS", "Timeouts"},
		"How to install and upgrade":                  {"Install", "Upgrade"},
		"Retries and timeouts in Temporal":            {"Retries", "Timeouts"},
	} {
		if got, _ := facetsOf(topic); !slices.Equal(got, want) {
			t.Errorf("%q has the subjects %q, want %q", topic, got, want)
		}
	}
}
