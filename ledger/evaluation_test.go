package ledger

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"compendium/internal/base/text"
	"compendium/internal/testenv"
)

// wiceClaim is a Wikipedia claim, the sentences of the page that it cites, and
// each set of them that WiCE's annotators found to support it.
type wiceClaim struct {
	Label      string
	Claim      string
	Evidence   []string
	Supporting [][]int `json:"supporting_sentences"`
}

// saved returns the page as evidence text, and where each of its sentences lies.
func (c wiceClaim) saved() (string, []text.Span) {
	var out strings.Builder
	var spans []text.Span
	for _, sentence := range c.Evidence {
		block := text.Block{Text: sentence}
		if label, ok := strings.CutPrefix(sentence, "(meta data) "); ok {
			block = text.Block{Kind: text.Label, Text: label}
		}
		line := text.Compose([]text.Block{block}) + "\n"
		end := out.Len() + len(strings.TrimRight(line, "\n"))
		spans = append(spans, text.Span{Start: end - len(text.Squeeze(block.Text)), End: end})
		out.WriteString(line)
	}
	return out.String(), spans
}

// covered reports whether passages hold the whole of span.
func covered(saved string, span text.Span, passages []Passage) bool {
	for i := span.Start; i < span.End; i++ {
		if saved[i] != ' ' && !slices.ContainsFunc(passages, func(p Passage) bool { return p.Start <= i && i < p.End }) {
			return false
		}
	}
	return true
}

type rate struct{ hits, of int }

func (r *rate) count(hit bool) {
	if r.of++; hit {
		r.hits++
	}
}

func (r *rate) percent() float64 { return 100 * float64(r.hits) / float64(r.of) }

func TestPassagesOnWiCE(t *testing.T) {
	data, err := os.ReadFile(testenv.Data(t, "wice/dev.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var some, complete, wronglyFlagged, flagged rate
	for line := range bytes.Lines(data) {
		var c wiceClaim
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		saved, spans := c.saved()
		passages := NewEvidence(saved).Passages(c.Claim, "", 600)
		var texts []string
		for _, p := range passages {
			texts = append(texts, p.Text)
		}
		if words := len(strings.Fields(strings.Join(texts, " "))); words > 600 {
			t.Errorf("%d words for %q", words, c.Claim)
		}
		held := func(i int) bool { return covered(saved, spans[i], passages) }
		if all := slices.Concat(c.Supporting...); len(all) > 0 {
			some.count(slices.ContainsFunc(all, held))
		}
		missing := MissingFigures(c.Claim, texts)
		if c.Label != "supported" {
			flagged.count(missing != nil)
			continue
		}
		if wronglyFlagged.count(missing != nil); missing != nil {
			t.Logf("%q in %q", missing, c.Claim)
		}
		complete.count(slices.ContainsFunc(c.Supporting, func(set []int) bool {
			return len(set) > 0 && !slices.ContainsFunc(set, func(i int) bool { return !held(i) })
		}))
	}
	t.Logf("some support: %.1f%% of %d claims that have any", some.percent(), some.of)
	t.Logf("a complete supporting set: %.1f%% of %d supported claims", complete.percent(), complete.of)
	t.Logf("figure check: flags %.1f%% of those, and %.1f%% of the %d others", wronglyFlagged.percent(), flagged.percent(), flagged.of)
	if some.percent() < 98 || complete.percent() < 80 || wronglyFlagged.percent() > 2 {
		t.Error("want 98% with some support, 80% complete, and at most 2% wrongly flagged")
	}
}
