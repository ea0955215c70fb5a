package extractive

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode"

	"compendium/internal/base/cores"
	"compendium/internal/collection/retrieval"
	"compendium/internal/collection/source"
	"compendium/internal/testenv"
)

// question is a line of corpora/questions.jsonl. One with no key cannot be answered.
type question struct {
	ID, Collection, Question string
	Relevant                 []string
	Key                      []struct{ File, Heading, Sentence string }
}

func load(tb testing.TB, dir string) []source.Document {
	catalogue, err := source.Loader{}.Catalogue(tb.Context(), []string{dir})
	documents, unread := cores.Map(0, catalogue.Entries, source.Entry.Read)
	if err != nil || unread != nil {
		tb.Fatal(err, unread)
	}
	return documents
}

func isolateCache(tb testing.TB) {
	dir := tb.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		tb.Setenv(name, dir)
	}
}

func readQuestions(t *testing.T) (questions []question, indexes map[string]*Index) {
	isolateCache(t)
	data, err := os.ReadFile(testenv.Data(t, "corpora/questions.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	indexes = map[string]*Index{}
	for line := range bytes.Lines(data) {
		var q question
		if err := json.Unmarshal(line, &q); err != nil {
			t.Fatal(err)
		}
		if questions = append(questions, q); indexes[q.Collection] == nil {
			indexes[q.Collection] = NewIndex(load(t, testenv.Data(t, "corpora/"+q.Collection)))
		}
	}
	return questions, indexes
}

// ratio counts how often something held.
type ratio struct{ held, of int }

func (r *ratio) add(held bool) {
	if r.of++; held {
		r.held++
	}
}

func (r ratio) share() float64 { return float64(r.held) / float64(max(r.of, 1)) }
func (r ratio) String() string { return fmt.Sprintf("%d/%d", r.held, r.of) }

type scores struct {
	shown, shownEarly, onTopic, firstOnTopic, keyParts, keyQuoted, flagged, wronglyFlagged, empty ratio
}

func (s scores) String() string {
	return fmt.Sprintf("shown %v (%v in 5,000 tokens); on topic %v (%.0f%%), of the first three %v; key parts %v, key sentences %v; "+
		"words named as lacking, with no answer %v and with one %v; with an answer and no match %v",
		s.shown, s.shownEarly, s.onTopic, 100*s.onTopic.share(), s.firstOnTopic, s.keyParts, s.keyQuoted, s.flagged, s.wronglyFlagged, s.empty)
}

func bare(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

func (s *scores) add(x *Index, q question) {
	picks := retrieval.Interleave(x.Matches(q.Question, x.Plan(q.Question, 0).Sections))
	var quoted []string
	for _, pick := range picks {
		quoted = append(quoted, pick.Title+"\n"+pick.Text)
	}
	lacks := retrieval.Lacks(q.Question, quoted...) != nil
	if len(q.Key) == 0 {
		s.flagged.add(lacks)
		return
	}
	s.wronglyFlagged.add(lacks)
	s.empty.add(picks == nil)
	for i, pick := range picks {
		isRelevant := slices.Contains(q.Relevant, path.Base(pick.URL))
		if s.onTopic.add(isRelevant); i < 3 {
			s.firstOnTopic.add(isRelevant)
		}
	}
	shown, early, tokens := "", "", 0
	for _, e := range x.Search(q.Question, nil, 16_000, nil) {
		if shown, tokens = shown+bare(e.Text), tokens+e.Tokens(); tokens <= 5_000 {
			early = shown
		}
	}
	for _, key := range q.Key {
		s.shown.add(strings.Contains(shown, bare(key.Sentence)))
		s.shownEarly.add(strings.Contains(early, bare(key.Sentence)))
		s.keyQuoted.add(strings.Contains(bare(strings.Join(quoted, "")), bare(key.Sentence)))
		s.keyParts.add(slices.ContainsFunc(picks, func(pick Match) bool {
			return path.Base(pick.URL) == key.File && strings.Contains(bare(pick.Title[strings.LastIndex(pick.Title, trailMark)+1:]), bare(key.Heading))
		}))
	}
}

func TestQuestionsOnCorpora(t *testing.T) {
	questions, indexes := readQuestions(t)
	var s scores
	for _, q := range questions {
		s.add(indexes[q.Collection], q)
	}
	t.Log(s)
	if s.shown.share() < 0.8 || s.onTopic.share() < 0.85 || s.keyParts.share() < 0.6 || s.flagged.share() < 0.8 || s.empty.held > 0 {
		t.Fail()
	}
}
