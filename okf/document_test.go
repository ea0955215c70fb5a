package okf

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const ordersPage = `---
type: Table
title: Café orders
tags: [sales, crm]
generated: { by: agent/1, at: 2026-06-20T22:53:05Z }
verified: { by: "human:ana", at: 2026-06-25T09:00:00Z }
stale_after: 2026-09-23
sources:
  - id: policy
    resource: policies/revenue.md
---

# Schema

Joins [customers](customers.md#keys).[^policy]
`

// savedAs returns content as different editors would save it.
func savedAs(tb testing.TB, content string) map[string][]byte {
	tb.Helper()
	crlf := strings.ReplaceAll(content, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(crlf))
	if err != nil {
		tb.Fatal(err)
	}
	return map[string][]byte{"clean": []byte(content), "bom": []byte("\uFEFF" + content), "crlf": []byte(crlf), "utf16": utf16}
}

func writeBundle(tb testing.TB, files map[string]string) string {
	tb.Helper()
	dir := filepath.Join(tb.TempDir(), ".llm-wiki")
	for name, content := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(content), 0o666); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

func loadBundle(tb testing.TB, files map[string]string) *Bundle {
	tb.Helper()
	b, err := Load(writeBundle(tb, files))
	if err != nil {
		tb.Fatal(err)
	}
	return b
}

func equal[T any](tb testing.TB, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func places(problems []Problem) []string {
	var list []string
	for _, p := range problems {
		list = append(list, p.Place()+" "+string(p.Code))
	}
	return list
}

func TestParseReadsEverySavedFormAlike(t *testing.T) {
	want := Parse("orders.md", []byte(ordersPage)).Page()
	equal(t, want.Title, "Café orders")
	equal(t, want.Trust(), HumanReviewed)
	equal(t, want.Links, []Link{{"policies/revenue.md", SourceLink, 10}, {"customers.md#keys", MarkdownLink, 15}})
	equal(t, want.Stale(time.Date(2026, 9, 23, 0, 0, 0, 0, time.UTC)), true)
	equal(t, want.Stale(time.Date(2026, 9, 22, 0, 0, 0, 0, time.UTC)), false)
	equal(t, want.Problems, nil)
	for _, data := range savedAs(t, ordersPage) {
		equal(t, Parse("orders.md", data).Page(), want)
	}
}

func TestParseToleratesUntidyFrontmatter(t *testing.T) {
	noon := time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)
	for source, want := range map[string]Meta{
		"tags: a, b c ,":                         {Tags: []string{"a", "b c"}},
		"tags: [2024, ~, x]":                     {Tags: []string{"2024", "x"}},
		"title:\ntags:\nsources:\nstale_after:":  {},
		"title: 1984\nstatus: Draft":             {Title: "1984", Status: Draft},
		"timestamp: 2026-01-02 12:00:00":         {Generated: Event{At: noon}},
		"timestamp: '2026-01-02T13:00+01:00'":    {Generated: Event{At: noon}},
		"timestamp: 2026-01-02 13:00:00.0 +0100": {Generated: Event{At: noon}},
		"sources: [raw/a.txt]":                   {Sources: []Source{{Resource: "raw/a.txt", Line: 2}}},
		"verified: false":                        {},
		"title: This: that\ntags:\n- a":          {Title: "This: that", Tags: []string{"a"}},
	} {
		equal(t, Parse("a.md", []byte("---\n"+source+"\n---\n")).Meta, want)
	}
}

func TestParseNamesLineAndCause(t *testing.T) {
	for source, want := range map[string]string{
		"":                                     "a.md:1 missing_frontmatter",
		"---\ntype: a\n":                       "a.md:1 invalid_frontmatter",
		"---\n---":                             "a.md:1 missing_type",
		"---\n- a\n---\n":                      "a.md:2 invalid_frontmatter",
		"---\ntype: a\ntitle: a: b\n---\n":     "a.md:3 invalid_frontmatter",
		"---\ntype: a\ntags: [a\nb: c\n---\n":  "a.md:3 invalid_frontmatter",
		"---\ntype: a\ntype: b\n---\n":         "a.md:3 duplicate_key",
		"---\ntype: a\ntimestamp: soon\n---\n": "a.md:3 bad_timestamp",
		"---\ntype: a\n---\n\ncaf\xe9\n":       "a.md:5 invalid_utf8",
		"---\na: " + strings.Repeat("[", 20_000) + "\n---\n": "a.md:2 invalid_frontmatter",
	} {
		equal(t, places(Parse("a.md", []byte(source)).Problems), []string{want})
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(ordersPage))
	f.Add([]byte("---\na: &a [*a, *a]\ntags: *a\nsources: *a\n---"))
	f.Fuzz(func(t *testing.T, data []byte) {
		doc := Parse("a.md", data)
		doc.Page()
		if !strings.HasSuffix(doc.Text, doc.Body) {
			t.Error("the body is not the end of the text")
		}
		if edited, err := SetKey(data, "title", "New"); err == nil && doc.Err() == nil {
			after := Parse("a.md", edited)
			equal(t, after.Title, "New")
			equal(t, after.Body, doc.Body)
		}
		_, _ = RewriteLinks(data, func(Link) string { return "x.md" }) // must not panic
	})
}

func TestAPageOfTooManyPiecesIsRefusedUnparsed(t *testing.T) {
	for unit, want := range map[string]string{"a\n": "million lines", "[[[": "million Markdown marks", "_a_ ": "million Markdown marks", "- - - ": "million Markdown marks"} {
		page := []byte(strings.Repeat(unit, 1_000_001))
		if _, err := SetBody(page, "new"); err == nil {
			t.Errorf("%q: the text that could not be read was replaced", unit)
		}
		doc := Parse("a.md", page)
		if err := doc.Err(); err == nil || !strings.Contains(err.Error(), want) || doc.Body != "" {
			t.Errorf("%q: %v, with a body of %d bytes", unit, err, len(doc.Body))
		}
	}
	if err := Parse("index.md", []byte(strings.Repeat("* [A page](a.md) - Its words.\n", 500_000))).Err(); err != nil {
		t.Error(err)
	}
}
