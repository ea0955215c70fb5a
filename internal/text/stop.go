package text

import (
	"strings"
	"sync"
)

// IsStopWord reports whether word is an English function word, or an article or
// conjunction of another European language that is not also an English word.
func IsStopWord(word string) bool { return stopWords()[fold(word)] }

var stopWords = sync.OnceValue(func() map[string]bool {
	return wordSet(`a about above after again all also am an and any are as at be because been before being
		below between both but by can could did do does doing during each either for from further had has have
		having he her here hers him his how however i if in into is it its itself just may me might more most much
		must my neither no nor not of on only onto or other our ours out over own s same shall she should so some such
		t than that the their theirs them themselves then there these they this those through thus to too under
		until up upon us very via vs was we were what when where whether which while who whom whose why will with
		within without would you your yours
		der das dem den ein eine einer einem einen eines und oder ist sind von mit fur auf im zu zum zur wie wer
		le la les un une du de et ou dans pour sur avec que qui el los las una del en por para con il di che`)
})

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
