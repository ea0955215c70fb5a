package ledger

import (
	"strings"
	"testing"
)

func TestMissingFigures(t *testing.T) {
	for _, c := range [][3]string{ // claim, passage, missing
		{"1,200 or 1200 or 1.2 thousand or 1.2k", "some 1 200 ships", ""},
		{"1,200 ships", "1.200 Schiffe", ""},
		{"1.2 ships", "1,200 ships", "1.2"},
		{"3.5 million", "3,5 Millionen", ""},
		{"3,500,000", "$3.5m", ""},
		{"12 and twelve", "a dozen", ""},
		{"241 ships", "two hundred and forty-one ships", ""},
		{"twenty-five ships", "20 ships and 5 boats", "twenty-five"},
		{"12%", "twelve per cent", ""},
		{"12 percent", "12 people", "12"},
		{"12%", "112% or 12.5%", "12"},
		{"5 million", "5 billion, or 3 million", "5 million"},
		{"5 million to 6 million", "5 to 6 million", ""},
		{"a million users", "a few users", "a million"},
		{"2020-03-12", "12 March 2020", ""},
		{"12.03.2020", "March 12th, 2020", ""},
		{"March 12, 2020", "2020-03-12", ""},
		{"3 people", "in March", "3"},
		{"2019 to 2020", "the 2019–20 season", ""},
		{"Go 1.22", "go1.22.3", ""},
		{"Go 1.22.4", "Go 1.22.3", "1.22.4"},
		{"2024 and 12", "٢٠٢٤ と １２", ""},
		{"120 million and 35", "1.2亿，三十五", ""},
		{"2.3 million", "2,312,000", "2.3 million"},
		{"One of the first two uses of CO2", "", ""},
		{"COVID-19, GPT-4o, SHA-256, HTTP/2, H100, x86, 3D and 5G in Node.js", "", ""},
		{"GPT-4o leads", "GPT-5 leads", "4"},
		{"USD100, a top-10 firm, mid-2024", "", "100|10|2024"},
		{"Three main methods, in 4 ways: (1) fast, and (2) slow", "", ""},
		{"Three people died in 40 ways", "Five people died", "Three|40"},
		{"It rose 47%, yes 47%, to .5", "It rose to 0.50", "47"},
	} {
		if got := strings.Join(MissingFigures(c[0], []string{c[1]}), "|"); got != c[2] {
			t.Errorf("%q against %q: missing %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func FuzzFigures(f *testing.F) {
	f.Add("On 1.2.2020, twenty-one thousand (1 200,5 %) of ٣ 万 paid $3m in '98.")
	f.Fuzz(func(t *testing.T, s string) {
		if missing := MissingFigures(s, []string{s}); missing != nil {
			t.Fatalf("%q lacks its own %q", s, missing)
		}
	})
}

func TestHasLink(t *testing.T) {
	for _, s := range []string{
		"see HTTPS://example.com", "at www.example.com", "[docs](guide)", "x[docs](/a)", "It rose [C03].", "It rose (C03, C04).",
		"It rose [1].", "It rose.[1][2]", "It rose [1, 2]", "It rose[^a]", "It rose【4†source】", `<a href="x">`,
	} {
		if !HasLink(s) {
			t.Errorf("no link found in %q", s)
		}
	}
	for _, s := range []string{"a[1] and m[i][2]", "type [4]int or [2][3]byte", "`[1]`", "f[T](x)", "net/http and C99", "[Go 1.18]", "in [0, 1]",
		"Node.js and ASP.NET", "standard C (C99)", "the range [1, 10]", "the `https://` scheme"} {
		if HasLink(s) {
			t.Errorf("link found in %q", s)
		}
	}
}
