package source

import (
	"strings"
	"testing"

	"golang.org/x/net/html/charset"

	"compendium/internal/collection/source/content"
)

func savedAs(t *testing.T, label, s string) []byte {
	encoding, _ := charset.Lookup(label)
	return get(encoding.NewEncoder().Bytes([]byte(s)))(t)
}

func TestWesternTextFromWindowsIsRead(t *testing.T) {
	for _, s := range []string{
		"Größe;München;5 €", "Tea,£5", "José,São Paulo,informações", "The grower’s “crop” – late…", "5°C,2 m³,½", "Hélène;«\u00a0Été\u00a0»;cœur",
		"Søren;Århus;Hämäläinen", "lunedì;così;più", "où;2 cm³;nºs;Škoda", "¿Qué?;Nº 5", strings.Repeat("plain,", 1000) + "café",
	} {
		for _, label := range []string{"windows-1252", "utf-8"} {
			wantText(t, get(content.File{Data: savedAs(t, label, s)}.Text())(t), s)
		}
		wantText(t, get(content.File{Data: savedAs(t, "utf-16le", "\ufeff"+s)}.Text())(t), s)
	}
}

func TestOtherCharacterSetsMustBeDeclared(t *testing.T) {
	for _, c := range [][2]string{
		{"windows-1251", "Иван,Москва"}, {"windows-1253", "Νίκος,Αθήνα"}, {"windows-1250", "Małgorzata;Białystok"}, {"windows-1250", "Dvořák;město"},
		{"windows-1250", "Růžička"}, {"windows-1250", "Győr"}, {"windows-1250", "Michał"}, {"windows-1250", "Bucureşti"},
		{"windows-1254", "Işık;Eskişehir"}, {"windows-1255", "שלום"}, {"shift_jis", "山田,東京"}, {"gbk", "张三,北京"}, {"euc-kr", "서울"}, {"macintosh", "Café"},
	} {
		s := "name,city\n" + c[1]
		_, err := Read(t.Context(), "a.csv", savedAs(t, c[0], s))
		wantUnreadable(t, err, "save it as UTF-8")
		wantText(t, get(content.File{Data: savedAs(t, c[0], s), ContentType: "text/csv; charset=" + c[0]}.Text())(t), s)
	}
}

func TestDamagedUTF8IsNotTakenForWestern(t *testing.T) {
	for _, data := range []string{"Tea, £5\nBun,\xa32", "à la carte \xc3", "Tea – hot \xc3"} {
		_, err := content.File{Data: []byte(data)}.Text()
		wantUnreadable(t, err, "save it as UTF-8")
	}
}

func TestAStrayByteIsAGap(t *testing.T) {
	for _, file := range []content.File{{Data: []byte("né \xa3 5"), ContentType: "text/plain; charset=utf-8"}, {Data: []byte("\ufeffné \xa3 5")}} {
		wantText(t, get(file.Text())(t), "né \ufffd 5")
	}
}

func TestWesternPunctuationBesideAnAccentIsRead(t *testing.T) {
	const words = "Il a dit «été»… et “café”—oui."
	wantBody(t, "a.txt", string(savedAs(t, "windows-1252", words)), words)
}
