package okf

import (
	"errors"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"compendium/internal/testenv"
)

const handWritten = `---
# Reviewed in March.
type:   Table
title: 'Orders'   # as in the warehouse
notes: |
  Two lines,
  # and this is not a comment.

# Tags are free.
tags: [a,   b]
generated: { by: me, at: 2026-01-01T00:00:00Z }
sources:
- resource: "old.md"
- { title: é, resource: old.md }
---
title: not a key
[a](old.md "t") [b][r] [[old.md|c]] ` + "`[d](old.md)`" + ` [![e](<old.md>)](old.md)

[r]: old.md`

func TestEditsChangeNothingElse(t *testing.T) {
	set := func(key, value string) func([]byte) ([]byte, error) {
		return func(data []byte) ([]byte, error) { return SetKey(data, key, value) }
	}
	for name, c := range map[string]struct {
		edit     func([]byte) ([]byte, error)
		old, new string
	}{
		"quoted":    {set("title", "It's"), "'Orders'", "'It''s'"},
		"unchanged": {set("type", "Table"), "", ""},
		"block":     {set("notes", "a\n---\nb"), "|\n  Two lines,\n  # and this is not a comment.", `"a\n---\nb"`},
		"breaks":    {set("type", "\n\t a"), "  Table", `"\n\t a"`},
		"new":       {set("status", "draft"), "}\n---\n", "}\nstatus: draft\n---\n"},
		"flow":      {func(d []byte) ([]byte, error) { return SetKey(d, "tags", []string{"c"}) }, "[a,   b]", "[c]"},
		"delete":    {func(d []byte) ([]byte, error) { return DeleteKey(d, "tags") }, "tags: [a,   b]\n", ""},
		"event": {
			func(d []byte) ([]byte, error) { return SetKey(d, "generated", Event{"you", time.Unix(0, 0).UTC()}) },
			"{ by: me, at: 2026-01-01T00:00:00Z }", "{by: you, at: '1970-01-01T00:00:00Z'}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			want := savedAs(t, strings.Replace(handWritten, c.old, c.new, 1))
			for form, data := range savedAs(t, handWritten) {
				got, err := c.edit(data)
				equal(t, err, nil)
				equal(t, string(got), string(want[form]))
			}
		})
	}
}

func TestRewriteLinksReachesEveryFormButCode(t *testing.T) {
	want := savedAs(t, strings.NewReplacer("[d](old.md)", "[d](old.md)", "old.md", "new/é.md").Replace(handWritten))
	for form, data := range savedAs(t, handWritten) {
		got, err := RewriteLinks(data, func(Link) string { return "new/é.md" })
		equal(t, err, nil)
		equal(t, string(got), string(want[form]))
	}
}

func TestSetKeyRefusesWhatItWouldDamage(t *testing.T) {
	for _, source := range []string{"---\n{type: a, title: b}\n---\n", "---\ntitle: &t a\nalias: *t\n---\n"} {
		if _, err := SetKey([]byte(source), "title", "c"); !errors.Is(err, ErrUnsafeEdit) {
			t.Errorf("%q: %v", source, err)
		}
	}
}

func TestSetKeyStoresAnyText(t *testing.T) {
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.SampledFrom([]string{"type", "title", "notes", "tags", "sources", "new"}).Draw(t, "key")
		value := rapid.String().Draw(t, "value")
		edited, err := SetKey([]byte(handWritten), key, value)
		if err != nil {
			t.Fatal(err)
		}
		if doc := Parse("a.md", edited); doc.Value(key).Value != value || doc.Body != Parse("a.md", []byte(handWritten)).Body {
			t.Fatalf("got %s", edited)
		}
	})
}
