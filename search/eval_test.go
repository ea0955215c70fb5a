package search

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"compendium/internal/testenv"
	"compendium/okf"
)

type question struct{ text, page, answer string }

// xquad writes the paragraphs of the chosen articles as pages with no title,
// and returns the questions on them and those on the other articles.
func xquad(t *testing.T, language string, chosen func(article int) bool) (x *Index, inside, outside []question) {
	data, err := os.ReadFile(testenv.Data(t, "xquad/xquad."+language+".json"))
	must(t, err)
	var set struct {
		Data []struct {
			Paragraphs []struct {
				Context string
				QAs     []struct {
					Question string
					Answers  []struct{ Text string }
				}
			}
		}
	}
	must(t, json.Unmarshal(data, &set))
	files := map[string]string{}
	for a, article := range set.Data {
		for p, paragraph := range article.Paragraphs {
			id, list := fmt.Sprintf("a%dp%d", a, p), &outside
			if chosen(a) {
				files[id+".md"], list = "---\ntype: Paragraph\n---\n"+paragraph.Context, &inside
			}
			for _, qa := range paragraph.QAs {
				*list = append(*list, question{qa.Question, id, qa.Answers[0].Text})
			}
		}
	}
	x, _ = openBundle(t, files)
	return x, inside, outside
}

func TestRankingOnXQuAD(t *testing.T) {
	// Without their stemmers, Russian, Arabic, Turkish and Romanian score about 0.03 less than this or lower.
	for language, least := range map[string]float64{"en": 0.968, "de": 0.93, "zh": 0.966, "ru": 0.94, "ar": 0.919, "tr": 0.935, "es": 0.955, "ro": 0.956} {
		t.Run(language, func(t *testing.T) { rankOnXQuAD(t, language, least) })
	}
}

func rankOnXQuAD(t *testing.T, language string, least float64) {
	x, questions, _ := xquad(t, language, func(int) bool { return true })
	gain := 0.0
	for _, q := range questions {
		r, err := x.rank(Query{Text: q.text})
		must(t, err)
		for rank, m := range (Query{}).page(r.matches) {
			if m.id() == q.page {
				gain += 1 / math.Log2(float64(rank+2))
			}
		}
	}
	gain /= float64(len(questions))
	if t.Logf("%s: nDCG@10 %.4f, at least %.3f wanted", language, gain, least); gain < least {
		t.Fail()
	}
}

func TestAskWithoutAModelOnXQuAD(t *testing.T) {
	for _, language := range []string{"en", "de", "zh"} {
		x, inside, outside := xquad(t, language, func(article int) bool { return article%2 == 0 })
		var held, answered, silent float64
		for _, q := range inside {
			answer, err := x.Ask(t.Context(), q.text, AskOptions{})
			must(t, err)
			var cited strings.Builder
			for _, c := range answer.Citations {
				cited.WriteString(c.Text)
			}
			held, answered = held+count(strings.Contains(cited.String(), q.answer)), answered+count(answer.Answered)
		}
		for _, q := range outside {
			answer, err := x.Ask(t.Context(), q.text, AskOptions{})
			must(t, err)
			silent += count(!answer.Answered)
		}
		held, answered, silent = held/float64(len(inside)), answered/float64(len(inside)), silent/float64(len(outside))
		t.Logf("%s: passages hold the answer %.3f; answered when present %.3f; silent when absent %.3f", language, held, answered, silent)
		if held < 0.85 {
			t.Fail()
		}
	}
}

func count(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func TestPagesComeFirstForTheirTitles(t *testing.T) {
	isolateCache(t)
	dir := testenv.Data(t, "databricks-okf")
	bundle, err := okf.Load(dir)
	must(t, err)
	x := Open(dir)
	defer x.Close()
	var pages, first, reversed float64
	for i, page := range bundle.Concepts() {
		if i%5 != 0 {
			continue
		}
		isFirst := func(query string) float64 {
			r, err := x.rank(Query{Text: query})
			must(t, err)
			return count(len(r.matches) > 0 && r.matches[0].Path == page.Path)
		}
		// Another order of the words gets no help from the rule for exact titles.
		head, tail, _ := strings.Cut(page.Name(), " ")
		pages, first, reversed = pages+1, first+isFirst(page.Name()), reversed+isFirst(tail+" "+head+"?")
	}
	if t.Logf("of %.0f pages, first for the title %.3f, and with its words reordered %.3f", pages, first/pages, reversed/pages); first/pages < 0.95 {
		t.Fail()
	}
}

func BenchmarkLargeBundle(b *testing.B) {
	dir := testenv.Data(b, "databricks-okf")
	search := func(b *testing.B, x *Index) {
		hits, err := x.Search(Query{Text: "how do I serve a model with low latency"})
		if err != nil || len(hits) == 0 {
			b.Fatal(hits, err)
		}
	}
	b.Run("first-index", func(b *testing.B) {
		for b.Loop() {
			isolateCache(b)
			search(b, Open(dir))
		}
	})
	isolateCache(b)
	x := Open(dir)
	defer x.Close()
	search(b, x)
	b.Run("open-and-search", func(b *testing.B) {
		for b.Loop() {
			search(b, Open(dir))
		}
	})
	b.Run("search", func(b *testing.B) {
		for b.Loop() {
			search(b, x)
		}
	})
}

func TestAskWithoutAModelOnDesignDocuments(t *testing.T) {
	data, err := os.ReadFile(testenv.Data(t, "corpora/questions.jsonl"))
	must(t, err)
	isolateCache(t)
	indexes := map[string]*Index{}
	var answerable, right, unanswerable, wrong float64
	for line := range bytes.Lines(data) {
		var q struct {
			Collection, Question string
			Relevant             []string
		}
		must(t, json.Unmarshal(line, &q))
		if q.Collection == "peps" { // not Markdown
			continue
		}
		if indexes[q.Collection] == nil {
			indexes[q.Collection] = Open(testenv.Data(t, "corpora/"+q.Collection))
			defer indexes[q.Collection].Close()
		}
		answer, err := indexes[q.Collection].Ask(t.Context(), q.Question, AskOptions{})
		must(t, err)
		if len(q.Relevant) == 0 {
			unanswerable, wrong = unanswerable+1, wrong+count(answer.Answered)
		} else {
			isRelevant := func(c Citation) bool { return slices.Contains(q.Relevant, c.ID+".md") }
			answerable, right = answerable+1, right+count(answer.Answered && slices.ContainsFunc(answer.Citations, isRelevant))
		}
	}
	if t.Logf("right %.0f/%.0f, wrongly answered %.0f/%.0f", right, answerable, wrong, unanswerable); right < 0.85*answerable || wrong > 0.1*unanswerable {
		t.Fail()
	}
}
