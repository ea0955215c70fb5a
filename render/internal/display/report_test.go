package display

import (
	"testing"

	"compendium/contracts"
)

func TestAReportThatNamesNoLanguageGetsThatOfItsAnswer(t *testing.T) {
	for prose, want := range map[string]string{
		"Die Mühle darf nur bei Ebbe mahlen, wenn der Teich voll ist und das Tor nicht mit einem Riegel gesichert wird.": "de",
		"Le moulin ne tourne que dans les heures où la mer est basse, et il est arrêté pour une partie du jour.":         "fr",
		"The mill at Van der Meer is named in “Die Mühle und das Meer”, and it was sold to La Société des Moulins.":      "en",
		"Mills.": "en",
	} {
		if got := New(&contracts.Compendium{Overview: prose}, nil).L.Lang; got != want {
			t.Errorf("%s: got %s, want %s", prose, got, want)
		}
	}
}

func TestCitationsFollowTheListOfSources(t *testing.T) {
	sentence := contracts.Sentence{Text: "It turns.", Findings: []string{"F1"}}
	r := New(&contracts.Compendium{
		Answer:   contracts.Text{Paragraphs: []contracts.Paragraph{{Sentences: []contracts.Sentence{sentence}}}},
		Sections: []contracts.Section{{Findings: []contracts.Finding{{ID: "F1", Citations: []string{"C02", "C01"}}}}},
		Sources:  []contracts.Source{{ID: "C01"}, {ID: "C02"}},
	}, nil)
	if cited := r.Opening.Paragraphs[0][0].Citations; cited[0].Source.ID != "C01" || cited[1].Source.ID != "C02" {
		t.Errorf("got %s, %s", cited[0].Source.ID, cited[1].Source.ID)
	}
}
