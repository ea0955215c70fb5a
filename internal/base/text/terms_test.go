package text

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"compendium/internal/testenv"
)

func TestTerms(t *testing.T) {
	for input, want := range map[string]string{
		"Running CHANNELS":        "run channel",
		"Café cafe\u0301 Straße":  "cafe cafe strass",
		"eﬃcient ＧＯ hy\u00adphen": "effici go hyphen",
		"order_id orderID":        "order id orderid orderid",
		"__init__ a_":             "init a",
		"内存模型 Go":                 "内 内存 存 存模 模 模型 型 go",
		"メモリ の":                   "メモ モリ の",
		"ที่นี่":                  "ที่นี่",
		"हिंदी":                   "हिंदी",
		"C, C++17, c# or F#.":     "c c++ 17 c# or f#",
		"Notepad++ a+b 1++":       "notepad notepad++ a b 1",
		"x.c#main PR#7 C#的":       "x c main pr 7 c# 的",
		"\xff … 3.14":             "3 14",
	} {
		if got := strings.Join(Terms(input), " "); got != want {
			t.Errorf("Terms(%q) = %q, want %q", input, got, want)
		}
	}
	if got := Keywords("What is the memory model?"); !slices.Equal(got, []string{"memori", "model"}) {
		t.Errorf("Keywords = %q", got)
	}
}

func TestSentences(t *testing.T) {
	for _, want := range [][]string{
		{"Dr. Ng paid $3.50, e.g. for tea.", "Was it good?", `"Yes!"`, "See Fig. 2 of fmt.Println."},
		{"J. R. Tolkien joined the U.S. Army.", "It has type T.", "The end.[3]", "Next\nline."},
		{"内存模型。", "「真的！」", "好"},
		{"1. First item", "\n\nSecond"},
	} {
		s := strings.Join(want, " ")
		var got []string
		for _, span := range Sentences(s) {
			got = append(got, span.In(s))
		}
		if !slices.EqualFunc(got, want, func(a, b string) bool { return a == strings.TrimSpace(b) }) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSizes(t *testing.T) {
	if got := CountWords(" two words 内存模型"); got != 4 {
		t.Errorf("CountWords = %d, want 4", got)
	}
	// No vocabulary needs fewer tokens than there are words, or more than there are bytes.
	for _, s := range []string{"The quick brown fox.", "1 2 3", "内存模型", "\xff"} {
		if got := EstimateTokens(s); got < CountWords(s) || got > len(s)+1 {
			t.Errorf("EstimateTokens(%q) = %d", s, got)
		}
	}
}

func FuzzSplitting(f *testing.F) {
	f.Add("Dr. a_b 内存。ที่ e\u0301.[1] X\n\n\xff")
	f.Fuzz(func(t *testing.T, s string) {
		end := 0
		for token := range Tokens(s) {
			if token.Term == "" || token.Start >= token.End || token.End < end || token.End > len(s) {
				t.Fatalf("bad token %+v", token)
			}
			end = token.End
		}
		var kept strings.Builder
		for _, span := range Sentences(s) {
			kept.WriteString(span.In(s) + " ")
		}
		if got, want := strings.Fields(kept.String()), strings.Fields(s); strings.Join(got, "") != strings.Join(want, "") {
			t.Fatalf("sentences hold %q, want %q", got, want)
		}
	})
}

type question struct {
	text      string
	paragraph int
}

func readXQuAD(tb testing.TB, language string) (paragraphs []string, questions []question) {
	data, err := os.ReadFile(testenv.Data(tb, "xquad/xquad."+language+".json"))
	if err != nil {
		tb.Fatal(err)
	}
	var file struct {
		Data []struct {
			Paragraphs []struct {
				Context string
				Qas     []struct{ Question string }
			}
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		tb.Fatal(err)
	}
	for _, article := range file.Data {
		for _, paragraph := range article.Paragraphs {
			for _, qa := range paragraph.Qas {
				questions = append(questions, question{qa.Question, len(paragraphs)})
			}
			paragraphs = append(paragraphs, paragraph.Context)
		}
	}
	return paragraphs, questions
}

func TestRankingOnXQuAD(t *testing.T) {
	for language, want := range map[string]float64{"en": 0.959, "de": 0.915, "zh": 0.965} {
		paragraphs, questions := readXQuAD(t, language)
		var ranker Ranker
		for _, paragraph := range paragraphs {
			ranker.Add(paragraph)
		}
		gain := 0.0
		for _, q := range questions {
			rank := slices.IndexFunc(ranker.Rank(Keywords(q.text)), func(h Hit) bool { return h.ID == q.paragraph })
			if rank >= 0 && rank < 10 {
				gain += 1 / math.Log2(float64(rank+2))
			}
		}
		got := gain / float64(len(questions))
		t.Logf("%s: nDCG@10 %.3f", language, got)
		if got < want {
			t.Errorf("%s: below plain BM25's %.3f", language, want)
		}
	}
}

func BenchmarkTokens(b *testing.B) {
	paragraphs, _ := readXQuAD(b, "en")
	s := strings.Join(paragraphs, "\n")
	b.SetBytes(int64(len(s)))
	for b.Loop() {
		for token := range Tokens(s) {
			_ = token
		}
	}
}
