package ledger

import (
	"strings"
	"testing"

	"compendium/internal/base/text"
)

func TestTheWordsInAPictureAreNoEvidence(t *testing.T) {
	e := NewEvidence(text.Compose([]text.Block{
		{Page: 1, Text: "Views differ by party."}, {Page: 1, Text: text.Picture("Views of trade")},
		{Page: 1, Kind: text.Loose, Text: "Exports • 41 • Imports • 59"}, {Page: 1, Text: "Imports rose."},
	}))
	for _, quote := range []string{"Exports • 41", "exports 41", "59 Imports rose.", "not to be quoted", "trade] Exports"} {
		if found, ok := e.Locate(quote); ok {
			t.Errorf("%q is found as %q", quote, found.Text)
		}
	}
	if found, _ := e.Locate("Imports"); found.After != "rose." {
		t.Errorf("a word that is also in a sentence is found as %+v", found)
	}
	for _, p := range append(e.All(), e.Passages("Exports were 41.", "", 100)...) {
		if strings.Contains(p.Text, "41") {
			t.Errorf("%q is offered as a passage", p.Text)
		}
	}
	if marked, _ := e.Mark(nil); len(marked) != 4 || marked[2].Role != RoleAside {
		t.Errorf("a reader is shown %+v", marked)
	}
}
