package figure

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/testenv"
)

// The claims set has texts that models wrote from a source, with the spans that people marked false.
func TestFiguresOnRAGTruth(t *testing.T) {
	dir := testenv.Data(t, "claims")
	labels, err := os.ReadFile(filepath.Join(dir, "labels.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	texts, flagged := map[bool]float64{}, map[bool]float64{}
	for line := range strings.Lines(string(labels)) {
		var label struct {
			File, Text string
			False      []string
		}
		if err := json.Unmarshal([]byte(line), &label); err != nil {
			t.Fatal(err)
		}
		source, err := os.ReadFile(filepath.Join(dir, "documents", label.File))
		if err != nil {
			t.Fatal(err)
		}
		isFalse := len(label.False) > 0
		texts[isFalse]++
		if missing := lacking(ReadTexts(string(source)), Statement{Text: label.Text}); missing != "" {
			if flagged[isFalse]++; !isFalse {
				t.Logf("%s lacks %s: %.60q", label.File, missing, label.Text)
			}
		}
	}
	t.Logf("flagged: %.0f of %.0f clean texts, and %.0f of %.0f false ones", flagged[false], texts[false], flagged[true], texts[true])
	if flagged[true]/texts[true] < 2*flagged[false]/texts[false] {
		t.Error("want false texts flagged at least twice as often as clean ones")
	}
}
