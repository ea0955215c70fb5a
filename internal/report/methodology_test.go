package report

import (
	"reflect"
	"regexp"
	"slices"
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
