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
		{"2.3 million, and not 2.4 million", "2,312,000", "2.4 million"},
		{"One of the first two uses of CO2", "", ""},
		{"COVID-19, GPT-4o, SHA-256, HTTP/2, H100, x86, 3D and 5G in Node.js", "", ""},
		{"GPT-4o leads", "GPT-5 leads", "4"},
		{"USD100, a top-10 firm, mid-2024", "", "100|10|2024"},
		{"The methods are (1) fast, and (2) slow", "", ""},
		{"Three people died in 40 ways", "Five people died", "Three|40"},
		{"50 ms", "It took 50 seconds, not 3 ms.", "50"},
		{"50 ms and 2 weeks", "0.05 s and 14 days", ""},
		{"50 ms", "Test | Time (s)\nA | 50", "50"},
		{"50 ms", "Test | Time (ms)\nA | 50", ""},
		{"5 km and 6 km", "5 to 6 m", "5|6"},
		{"5 m and 50 years old", "5 metres, aged 50", ""},
		{"$5 million", "5 million euros", "5 million"},
		{"5 percentage points", "5%", "5"},
		{"4 times faster", "a 4x gain", ""},
		{"4 times faster", "a fourfold gain", ""},
		{"4 times faster", "4 seconds faster", "4"},
		{"PEP 779 makes it official in Python 3.14, by Article 7", "PEP 703 came with Python 3.13.", "779|3.14|7"},
		{"Python 3.14 is 10% slower. About 300 use it, as of March 2020.", "", "3.14|10|300|2020"},
		{"In Kent 40 mills closed.", "", "40"},
		{"4.2 seconds", "4.2 Results", "4.2"},
		{"3 mills", "Mills grind [3].", "3"},
		{"120 million and 35,000", "1億2000万人, 3만 5000", ""},
		{"20 million or 100 million", "1億2000万人", "20 million|100 million"},
		{"125 million", "一亿二千五百万", ""},
		{"3.5 hours, 2.25 m, 1.5 days and 0.25", "3½ hours, 2 1/4 m, one and a half days and 1/4", ""},
		{"3 hours", "3½ hours", "3"},
		{"3½ hours", "3 hours", "3½"},
		{"1 million and 0.003", "10^6 and 3×10⁻³", ""},
		{"106 litres", "10^6 litres", "106"},
		{"2 million, 3 billion and 40 million", "2 миллиона, 3 mil millones, 4 करोड़", ""},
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
