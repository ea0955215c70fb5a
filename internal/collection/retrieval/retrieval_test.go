package retrieval

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"compendium/internal/base/text"
)

func build(bodies ...string) []byte {
	var documents []Analyzed
	for _, body := range bodies {
		documents = append(documents, Analyze(Document{Blocks: []Block{{Text: body}}}))
	}
	return Build(documents, []byte("label"))
}

func collectionOf(t *testing.T, bodies ...string) *Collection {
	data := build(bodies...)
	s, label, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil || string(label) != "label" {
		t.Fatal(err, label)
	}
	return NewCollection([]View{{Segment: s}})
}

func TestEachLanguageOfAMixedCollectionIsStemmed(t *testing.T) {
	cases := [][2]string{ // a query, and the only text that it should find
		{"run", "The dogs were running in the park."},
		{"Rechnung", "Die Rechnungen werden am Montag bezahlt."},
		{"cheval", "Les chevaux sont dans le pré avec nous."},
		{"canción", "Las canciones son de los años treinta y están bien."},
		{"educacion", "La educación está en el archivo para los socios."},
		{"bambino", "I bambini sono nella scuola con gli amici."},
		{"trabalho", "Os trabalhos não são para as crianças."},
		{"boek", "De boeken zijn niet van het huis."},
		{"flicka", "Flickorna är inte här och vill ut."},
		{"hest", "Hestene er ikke her, og hvad skal vi så?"},
		{"bil", "Bilene ble ikke solgt, og hva nå?"},
		{"talo", "Hän on talossa ja se oli kylmä."},
		{"ház", "A házban nem nyílnak, és csak egy van."},
		{"carte", "Aceasta este cartea care nu se vinde."},
		{"kitap", "Bu kitapları okumak için çok zaman gerek."},
		{"cathair", "Tá sé sa chathair agus níl sí ann; cathair mhór."},
		{"книга", "Он читает книги."},
		{"ещё", "Еще раз."},
		{"مدرسة", "ذهب إلى المدرسة"},
		{"كتاب", "این کتـــاب است"},
		{"2024", "سنة ٢٠٢٤"},
		{"பள்ளி", "பள்ளிகள் வளரும்"},
	}
	var bodies []string
	for _, c := range cases {
		bodies = append(bodies, c[1])
	}
	collection := collectionOf(t, bodies...)
	for i, c := range cases {
		q := collection.Parse(c[0])
		if hits := text.Best(q.Documents()); len(hits) != 1 || hits[0].ID != i || q.Corrected != "" {
			t.Errorf("%s finds %v as %q, want %d", c[0], hits, q.Corrected, i)
		}
	}
}

func TestTyposAreMendedAndExactWordsAreNot(t *testing.T) {
	c := collectionOf(t, "Structured logging needs a handler, and a handler a level.", "The login page has a form and a broken link.", "Привет, программирование")
	for typed, want := range map[string]string{
		"strucutred loging handeler": "structured logging handler", //nolint:misspell // on purpose
		"Hnadler level?":             "handler level?",
		"tsructured":                 "structured",
		"програмирование":            "программирование",
		"login from":                 "",
		`"loging"`:                   "",
		"log_handeler":               "",
		"handeler.go":                "",
		"handler2":                   "",
		"celery broker":              "",
	} {
		if got := c.Parse(typed).Corrected; got != want {
			t.Errorf("%q became %q, want %q", typed, got, want)
		}
	}
	if scores := c.Parse("structured pgae").Documents(); scores[0] <= scores[1] || scores[1] == 0 {
		t.Errorf("an exact word does not beat a mended one: %v", scores)
	}
}

func TestParts(t *testing.T) {
	for question, want := range map[string]string{
		"How revenue and gross margin are recognised":            "revenue|gross margin",
		"How do I configure TLS and timeouts?":                   "TLS|timeouts",
		"Retries and timeouts in Temporal":                       "Retries|timeouts",
		"Goroutines, channels and the Go memory model":           "Goroutines|channels|Go memory model",
		"My build is slow. Is there a cache, and how big is it?": "Is there a cache?|how big is it?",
		"Was ist eine Tide, und wie entsteht sie?":               "Was ist eine Tide?|wie entsteht sie?",
		"Should I use TOML or YAML, and why?":                    "",
		"What is the difference between cats and dogs?":          "",
		"?": "",
	} {
		if want == "" {
			want = question
		}
		if got := strings.Join(Parts(question), "|"); got != want {
			t.Errorf("%q has the parts %q, want %q", question, got, want)
		}
	}
}

// isWhole reads every piece of a segment, and reports whether none is damaged.
func isWhole(s *Segment) bool {
	for e := range s.entries("") {
		s.read(e.postings)
	}
	return !s.Damaged()
}

// A segment gives back the places of every word, and none passes its check once a byte of it has changed.
func FuzzSegment(f *testing.F) {
	f.Add("one two one", "order_id two 首都 información de las", uint16(9), byte(1))
	f.Fuzz(func(t *testing.T, first, second string, at uint16, damage byte) {
		c := collectionOf(t, first, second)
		s := c.views[0].Segment
		for i, body := range []string{first, second} {
			for position, token := range positioned(s.profiles[i].Language, body) {
				if !slices.ContainsFunc(slices.Collect(s.lookup(token.Term)), func(p posting) bool { return p.document == i && slices.Contains(p.places(0), position) }) {
					t.Errorf("%q is not at %d", token.Term, position)
				}
			}
		}
		c.Parse(second + " x" + first).Parts(first)
		data := build(first, second)
		data[int(at)%len(data)] ^= max(damage, 1)
		if s, _, err := Open(bytes.NewReader(data), int64(len(data))); err == nil && isWhole(s) {
			t.Error("a damaged segment was read")
		}
	})
}
