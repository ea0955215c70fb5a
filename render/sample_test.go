package render_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"compendium/contracts"
	"compendium/render"
	"compendium/render/okfreport"
)

var generated = time.Date(2026, 7, 1, 12, 0, 0, 0, time.UTC)

// sample is a report without checked text. Its text and sources are invented.
func sample() *contracts.Compendium {
	verified := contracts.Stamp{By: "compendium/0.1.0", At: generated}
	return &contracts.Compendium{
		Title: "Tide mills on the estuary", Topic: "How did tide mills work?", Language: "en",
		GeneratedAt: generated, GeneratedBy: "compendium/0.1.0", Status: contracts.StatusDraft,
		PlainText: true, StaleAfter: generated.AddDate(50, 0, 0),
		Scope:         contracts.Scope{Domains: []string{"mills.example"}, ExcludeDomains: []string{"ads.example"}, Since: "2020-01-01", SourcesOnly: true},
		Overview:      "A tide mill stores the flood in a pond and grinds on the ebb.\n\nAll text and sources here are invented for testing.",
		Methodology:   []string{"Read 3 sources.", "Checked each claim against its quotes."},
		OpenQuestions: []string{"Who repaired the gates?"},
		Gaps:          []string{"The section on ownership was not finished."},
		Sections: []contracts.Section{{
			ID: "S01", Title: "Ponds and gates", Focus: "How water was stored", Verified: verified, StaleAfter: generated.AddDate(50, 0, 0),
			Summary:  "Gates opened with the flood and shut by themselves.",
			KeyTerms: []string{"mill pond", "sluice"}, GuidingQuestions: []string{"How large were the ponds?"},
			Findings: []contracts.Finding{{
				ID: "S01-F01", Title: "Ponds covered about 4 hectares",
				Claim:        "The surveyed ponds covered about 4 hectares, enough for five hours of grinding.",
				Implications: "Flat shores suited the mills best.", Citations: []string{"C01", "C02"},
				Quotes: []contracts.Quote{
					{SourceID: "C01", Text: "The twelve ponds that we measured cover 4 hectares on average.", Heading: "Results"},
					{SourceID: "C02", Text: "A full pond drove the wheel for five hours.", Page: 3},
				},
			}},
			Unconfirmed: []contracts.Finding{{
				ID: "S01-F02", Title: "Oak gates lasted longest", Claim: "Oak gates outlasted pine.",
				Citations: []string{"C03"}, Reason: "the page is behind a paywall",
			}},
		}, {
			ID: "S02", Title: "Wheels & <stones>", Verified: verified,
			Summary: "Ledgers write the yield as *n* sacks, or yield[day] in later copies.",
			Findings: []contracts.Finding{{
				ID: "S02-F01", Title: "Wheels lay flat", Claim: "Most wheels lay flat and needed no gears.", Citations: []string{"C02"},
				Quotes: []contracts.Quote{{SourceID: "C02", Text: "Most wheels lay flat and needed no gears.", Heading: "Machinery", Page: 7}},
			}},
		}},
		Sources: []contracts.Source{
			{
				ID: "C01", Title: "A survey of mill ponds", URL: "https://mills.example/survey_(2024)", Publisher: "Example Institute",
				PublishedAt: "2024-05-02", Revision: "2", AccessedAt: generated, Summary: "Measures twelve ponds.", TextHash: strings.Repeat("a", 64),
			},
			{ID: "C02", Title: "The miller’s handbook", URL: "papers/miller handbook.pdf", TextHash: strings.Repeat("b", 64)},
			{ID: "C03", Title: "Timber in salt water", URL: "https://mills.example/timber"},
		},
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func check(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func assertSame[T any](t fataler, want, got T) {
	t.Helper()
	a, b := must(json.MarshalIndent(want, "", " ")), must(json.MarshalIndent(got, "", " "))
	if diff := udiff.Unified("want", "got", string(a)+"\n", string(b)+"\n"); diff != "" {
		t.Fatalf("%s", diff)
	}
}

func assertContains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%.3000s", want, text)
		}
	}
}

func assertLacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, s := range unwanted {
		if at := strings.Index(text, s); at >= 0 {
			t.Errorf("found %q in: %.300s", s, text[max(at-100, 0):])
		}
	}
}

// written saves c in a new folder and returns the base.
func written(t testing.TB, c *contracts.Compendium, formats ...render.Format) string {
	t.Helper()
	base := filepath.Join(t.TempDir(), "report")
	_, err := render.Write(c, base, formats, render.Options{})
	check(t, err)
	return base
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func readTree(dir string) map[string]string {
	files, _, err := okfreport.ReadFiles(dir)
	tree := map[string]string{}
	for name, data := range must(files, err) {
		tree[name] = string(data)
	}
	return tree
}

func put(t testing.TB, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, []byte(content), 0o666))
}

func edit(t *testing.T, path, old, replacement string) {
	t.Helper()
	content := read(path)
	if !strings.Contains(content, old) {
		t.Fatalf("no %q in %s:\n%s", old, path, content)
	}
	put(t, path, strings.Replace(content, old, replacement, 1))
}
