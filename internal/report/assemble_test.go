package report

import (
	"fmt"
	"strings"
	"testing"
)

func TestALongReportHasALanguage(t *testing.T) {
	var claims strings.Builder
	for _, who := range []string{"Jugendliche", "Auszubildende", "Praktikanten", "Schwangere", "Zeitarbeitskräfte", "Fahrzeugführer", "Bäckerlehrlinge", "Pflegehelfer"} {
		for i, rule := range []string{
			"dürfen nicht mehr als acht Stunden täglich beschäftigt werden, wenn der Tarifvertrag nichts anderes bestimmt",
			"haben Anspruch auf bezahlten Erholungsurlaub, dessen Dauer sich nach ihrem Alter zu Beginn des Kalenderjahres richtet",
			"müssen vor der Aufnahme ihrer Tätigkeit ärztlich untersucht und über Unfallgefahren belehrt worden sein",
			"sind für den Berufsschulunterricht freizustellen, ohne dass ihnen dadurch ein Entgeltausfall entsteht",
			"können während der Probezeit jederzeit ohne Einhaltung einer Kündigungsfrist schriftlich kündigen",
			"erhalten eine angemessene Vergütung, die mit fortschreitender Berufsausbildung mindestens jährlich ansteigt",
			"bekommen im Voraus feststehende Ruhepausen, deren Mindestlänge fünfzehn Minuten beträgt",
		} {
			fmt.Fprintf(&claims, "Nach § %d JArbSchG gilt: %s %s.\n", i+8, who, rule)
		}
	}
	if got := languageOf(claims.String()); got != "de" {
		t.Errorf("language = %q", got)
	}
}
