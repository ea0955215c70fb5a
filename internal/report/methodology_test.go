package report

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryLanguageHasEveryPhraseWithTheSameBlanks(t *testing.T) {
	blanks := regexp.MustCompile(`%.`)
	english := reflect.ValueOf(phrasesFor("en"))
	for tag, say := range phrasebook() {
		for i := range english.NumField() {
			got, want := reflect.ValueOf(say).Field(i).String(), english.Field(i).String()
			if got == "" || !slices.Equal(blanks.FindAllString(got, -1), blanks.FindAllString(want, -1)) {
				t.Errorf("%s: %q does not fit %q", tag, got, want)
			}
		}
	}
}

func TestTheMethodDoesNotTakeAgentForAName(t *testing.T) {
	for tag, say := range phrasebook() {
		if got := say.whoChecked("agent", "agent", 79); got != fmt.Sprintf(say.AgentChecked, 79) || strings.HasPrefix(got, "agent") {
			t.Errorf("%s: %s", tag, got)
		}
		if got := say.whoChecked("sol", "luna", 79); !strings.Contains(got, "sol") || !strings.Contains(got, "luna") {
			t.Errorf("%s: %s", tag, got)
		}
	}
}
