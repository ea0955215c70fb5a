package literature

import (
	"slices"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/find"
)

// subjectWords drops the words with which people ask for research, which a paper on the subject need not hold.
func subjectWords(query string) []string {
	const asking = " known know evidence research literature studies papers say says show shows tell explain summarize summarise " +
		"overview recent latest current currently best really actually many affect affects compare "
	words := find.Words(query)
	if subject := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return strings.Contains(asking, " "+w+" ") }); len(subject) > 0 {
		return subject
	}
	return words
}

// TopicQueries returns what to search for to survey a topic. One that lists its
// parts after a colon gives a query for each, since few papers treat them all.
func TopicQueries(topic string) []string {
	const mostParts = 4
	subject, list, _ := strings.Cut(topic, ": ")
	parts := strings.FieldsFunc(strings.ReplaceAll(list, " and ", ","), func(r rune) bool { return r == ',' || r == ';' })
	if len(parts) < 2 {
		return []string{topic}
	}
	queries := []string{subject}
	for _, part := range parts {
		if len(find.Words(part)) > 0 && len(queries) <= mostParts {
			queries = append(queries, Within(subject, part))
		}
	}
	return queries
}

// Within shortens a question about part of a topic to a query. The services require
// every word, so it keeps only the first few, and adds the topic's if it lacks them.
func Within(topic, question string) string {
	const mostWords, topicWords = 6, 3
	subject, _, _ := strings.Cut(topic, ": ")
	words, context := subjectWords(question), subjectWords(subject)
	words = words[:min(len(words), mostWords)]
	terms := text.Keywords(strings.Join(words, " "))
	shared := slices.DeleteFunc(text.Keywords(strings.Join(context, " ")), func(term string) bool { return !slices.Contains(terms, term) })
	if len(shared) >= 2 {
		return strings.Join(words, " ")
	}
	words = find.Words(strings.Join(slices.Concat(context[:min(len(context), topicWords)], words), " "))
	return strings.Join(words[:min(len(words), mostWords)], " ")
}
