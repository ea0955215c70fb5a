package text

import (
	"strings"
	"sync"
)

// IsStopWord reports whether word is a function word of English, Russian or Arabic, or
// an article or conjunction of another European language that is not also an English word.
func IsStopWord(word string) bool { return stopWords()[fold(word)]&everywhere != 0 }

// stopWords holds, for each folded function word, the languages that have it.
var stopWords = sync.OnceValue(func() map[string]languageSet {
	sets := map[string]languageSet{}
	add := func(words string, set languageSet) {
		for word := range strings.FieldsSeq(words) {
			sets[fold(word)] |= set
		}
	}
	for language, grammar := range grammars {
		add(grammar.functionWords, Language(language).set())
	}
	add(englishWords+" "+unmistakableWords, everywhere)
	return sets
})

const englishWords = `a about above after again all also am an and any are as at be because been before being
	below between both but by can could did do does doing during each either for from further had has have
	having he her here hers him his how however i if in into is it its itself just may me might more most much
	must my neither no nor not of on only onto or other our ours out over own s same shall she should so some such
	t than that the their theirs them themselves then there these they this those through thus to too under
	until up upon us very via vs was we were what when where whether which while who whom whose why will with
	within without would you your yours`

// unmistakableWords are stop words even in a text whose language is not known.
const unmistakableWords = `der das dem den ein eine einer einem einen eines und oder ist sind von mit für auf im zu zum zur wie wer
	le la les un une du de et ou dans pour sur avec que qui el los las una del en por para con il di che
	и в во на с со к по о об от до из у за для при не ни но а или ли же бы это этот эта эти как что кто где когда почему зачем
	какой какая какое какие каких каком какого какую каким каков какова сколько чем чего кого кем который которая которые
	был была было были быть есть он она оно они его её их я мы вы мне также
	في من إلى على عن مع أن إن أو و ما ماذا لماذا متى أين كيف كم هل هو هي هم التي الذي الذين هذا هذه ذلك تلك كان كانت قد لا لم تم أي`

// IsOneOf reports whether word is among some words that spaces divide.
func IsOneOf(word, words string) bool {
	return word != "" && strings.Contains(" "+words+" ", " "+word+" ")
}
