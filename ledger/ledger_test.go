package ledger

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
)

func TestIdentity(t *testing.T) {
	// Addresses within a group are one source, and no two groups are.
	groups := [][]string{
		{"https://example.com/a", "HTTPS://Example.COM:443/a/#top", "http://example.com:80/%61?utm_source=openai&fbclid=1"},
		{"https://example.com/A"},
		{"https://example.com:8443/a"},
		{"https://example.com/watch?v=A&t=1", "https://example.com/watch?t=1&gclid=x&v=A"},
		{"https://example.com/watch?v=B&t=1"},
		{"https://example.com/a/b"},
		{"https://example.com/a%2Fb"},
		{"doc/C#.md", "./doc/C#.md"},
		{"doc/C"},
		{"example.com/a"},
	}
	owners := map[string]int{}
	for i, group := range groups {
		for _, address := range group {
			if owner, ok := owners[Identity(address)]; ok && owner != i || Identity(address) != Identity(group[0]) {
				t.Errorf("Identity(%q) = %q", address, Identity(address))
			}
			owners[Identity(address)] = i
		}
	}
	if got := Clean("https://me:secret@Example.com:443/a/?z=1&utm_medium=x&a=%2F#f"); got != "https://example.com/a/?z=1&a=%2F" {
		t.Errorf("Clean = %q", got)
	}
}

func FuzzClean(f *testing.F) {
	f.Add("https://Example.com:443/a b?x=1 2&utm_a=b#c")
	f.Fuzz(func(t *testing.T, address string) {
		if once := Clean(address); Clean(once) != once || Identity(once) != Identity(address) {
			t.Fatalf("%q cleans to %q, then to %q", address, once, Clean(once))
		}
	})
}

func page(name string) contracts.Source {
	return contracts.Source{URL: "https://example.com/" + name, TextHash: name}
}

func summary(l Ledger) (s string) {
	for _, entry := range l {
		s += fmt.Sprint(entry.ID, "=", entry.TextHash, entry.Sections, " ")
	}
	return strings.TrimSpace(s)
}

func TestAssign(t *testing.T) {
	tracked := page("a")
	tracked.URL += "?utm_source=x"
	first := []Use{{"S01", page("b")}, {"S01", page("a")}, {"S01", page("b")}}
	second := []Use{{"S02", page("c")}, {"S02", tracked}}
	l := Assign(slices.Concat(first, second), nil)
	if got := summary(l); got != "C01=b[S01] C02=a[S01 S02] C03=c[S02]" {
		t.Errorf("got %s", got)
	}
	if other := Assign(slices.Concat(second, first), nil); !reflect.DeepEqual(l, other) {
		t.Errorf("finishing in another order gives %s", summary(other))
	}

	changed := page("c")
	changed.TextHash = "c2"
	refreshed := Assign([]Use{{"S01", changed}, {"S01", page("a")}}, l.Sources())
	if got := summary(refreshed); got != "C02=a[S01] C04=c2[S01]" {
		t.Errorf("after a refresh: %s", got)
	}
	if id, ok := refreshed.ID(page("c")); ok {
		t.Errorf("the old text of a changed page has id %s", id)
	}
}

func TestCheck(t *testing.T) {
	l := Assign([]Use{{"S01", page("a")}, {"S01", contracts.Source{URL: "https://example.com/paywall"}}}, nil)
	for want, spoil := range map[string]func(*contracts.Compendium, *contracts.Finding){
		"<nil>":      func(*contracts.Compendium, *contracts.Finding) {},
		"cites C09":  func(_ *contracts.Compendium, f *contracts.Finding) { f.Citations[0] = "C09" },
		"quotes C02": func(_ *contracts.Compendium, f *contracts.Finding) { f.Quotes[0].SourceID = "C02" },
		"source C01": func(c *contracts.Compendium, _ *contracts.Finding) { c.Sources[0].URL = "https://example.org" },
	} {
		findings := []contracts.Finding{{Citations: []string{"C01"}, Quotes: []contracts.Quote{{SourceID: "C01"}}}}
		c := &contracts.Compendium{Sources: l.Sources(), Sections: []contracts.Section{{Findings: findings}}}
		spoil(c, &findings[0])
		if got := fmt.Sprint(l.Check(c)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCleanDropsSecrets(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:pw@example.com/a?id=3&access_token=abc":                        "https://example.com/a?id=3",
		"https://example.com/a?X-Amz-Credential=a&X-Amz-Signature=b&versionId=2":   "https://example.com/a?versionId=2",
		"https://example.com/a?sv=2022&se=2030&sp=r&sig=b":                         "https://example.com/a",
		"https://example.com/a;jsessionid=1F?apiKey=x&key=0123456789abcdef":        "https://example.com/a",
		"https://example.com/a?t=eyJhb.eyJz.c2ln&next=https%3A%2F%2Fb.c%3Fsig%3D1": "https://example.com/a",
		"https://example.com/a?key=PROJ-12&code=US&author=Lee&sp=2&pageToken=9":    "https://example.com/a?key=PROJ-12&code=US&author=Lee&sp=2&pageToken=9",
		"https://me:p%w@example.com/a?token=1":                                     "https://example.com/a",
	} {
		if got := Clean(address); got != want || Identity(address) != Identity(want) {
			t.Errorf("Clean(%q) = %q", address, got)
		}
	}
}
