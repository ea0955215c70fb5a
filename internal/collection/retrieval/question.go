package retrieval

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/internal/base/text"
)

const askingWords = `how|what|whats|why|when|where|which|who|whom|whose|whether`

var (
	// nextQuestion ends where a second question begins within a sentence.
	nextQuestion = text.Pattern(`(?i)(?:,? (?:and|but)|;) ()(?:(?:if so, |in |for |by |to |on )?(?:` + askingWords + `))\b|` +
		`(?:, (?:and|but)|;) ()(?:is|are|was|were|do|does|did|can|could|should|will|would|has|have|must)(?:n['’]t)?\b|` +
		`,? (?:und|et|y|e|en|и) ()¿?(?:wie|was|warum|wann|wer|wo|welche[rsnm]?|comment|pourquoi|quand|quel(?:le)?s?|cómo|qué|cuál|cuándo|por qué|perché|hoe|wat|waarom|как|что|почему|когда) `)
	pronoun     = text.Pattern(`(?i)\b(?:it|its|they|them|their)\b`)
	conjunction = text.Pattern(`(?i)\s*[,;、，]\s*(?:and |or )?|\s+(?:and|or|&|vs\.?|versus|und|et|y)\s+`)
	howTo       = text.Pattern(`(?i)^how (?:to|(?:do|can|should) (?:I|we|you)) \S+ `)
	requestVerb = text.Pattern(`(?i)\s(?:handles?|manages?|supports?|implements?|affects?|uses?|says? about)\s`)
	sharedTail  = text.Pattern(`(?i)\s(?:in|of|for|on|with|under|across|at|during|work|works|differ|interact|is|are|was|were|can|should|must)\b`)
	// A question that relates its subjects cannot be asked of each alone.
	relation = text.Pattern(`(?i)\b(?:between|differ\w*|compare\w*)\b|^(?:should|is|are|was|were|do|does|did|can|could|will|would|why|when|where|which|who|if)\b`)
)

// Parts splits a question into the things that it asks: its questions if it has several,
// or else the subjects that it lists. A sentence that only sets the scene is not a part.
func Parts(question string) []string {
	question = text.Squeeze(question)
	var sentences, parts []string
	for _, span := range text.Sentences(question) {
		sentences = append(sentences, span.In(question))
	}
	if slices.ContainsFunc(sentences, isQuestion) {
		sentences = slices.DeleteFunc(sentences, func(s string) bool { return !isQuestion(s) })
	}
	for _, sentence := range sentences {
		mark := ""
		if isQuestion(sentence) {
			mark = "?"
		}
		start := 0
		for _, at := range nextQuestion().FindAllStringSubmatchIndex(sentence, -1) {
			parts, start = append(parts, sentence[start:at[0]]+mark), max(at[2], at[4], at[6])
		}
		parts = append(parts, sentence[start:])
	}
	// "And why?" has nothing to be looked up by, so it stays with the question before it.
	for i := len(parts) - 1; i > 0; i-- {
		if !hasSubject(parts[i]) {
			parts = slices.Replace(parts, i-1, i+1, parts[i-1]+" "+Capitalize(parts[i]))
		}
	}
	if len(parts) < 2 {
		if parts = subjectsOf(question); len(parts) < 2 {
			return []string{question}
		}
	}
	return parts
}

func isQuestion(sentence string) bool {
	return strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？") || strings.HasSuffix(sentence, "؟")
}

func hasSubject(s string) bool {
	for token := range text.Tokens(s) {
		if !token.Stop && !isLight(token) && !isContracted(s, token) {
			return true
		}
	}
	return false
}

// subjectsOf splits a topic that lists subjects. "Retries and timeouts in Temporal" has "Retries" and "timeouts".
func subjectsOf(topic string) (subjects []string) {
	const mostWords = 5 // more make a clause
	if _, list, ok := strings.Cut(topic, ": "); ok {
		topic = list
	}
	if relation().MatchString(topic) {
		return nil
	}
	pieces := conjunction().Split(topic, -1)
	for i, piece := range pieces {
		if request := howTo().FindString(piece); request != "" && hasSubject(piece[len(request):]) {
			piece = piece[len(request):]
		}
		piece = trimRequest(piece)
		if at := requestVerb().FindStringIndex(piece); at != nil && i == 0 {
			piece = trimRequest(piece[at[1]:])
		}
		if at := sharedTail().FindStringIndex(piece); at != nil && i == len(pieces)-1 {
			piece = piece[:at[0]]
		}
		if text.CountWords(piece) > mostWords {
			return nil
		}
		if hasSubject(piece) {
			subjects = append(subjects, piece)
		}
	}
	return subjects
}

// trimRequest drops the words around a subject: "how do retries work?" is "retries".
func trimRequest(s string) string {
	words := strings.Fields(strings.TrimRight(s, "?.!？。"))
	for len(words) > 0 && !hasSubject(words[0]) && (text.IsStopWord(words[0]) || len(words) == 1 || words[0] == strings.ToLower(words[0]) || text.IsStopWord(words[1])) {
		words = words[1:]
	}
	for len(words) > 0 && !hasSubject(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return strings.Join(words, " ")
}

// Capitalize leaves alone a first word that looks like a name in code.
func Capitalize(s string) string {
	word, _, _ := strings.Cut(s, " ")
	if s == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) && !strings.ContainsRune("-'’,:?", r) }) {
		return s
	}
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToTitle(first)) + s[size:]
}
