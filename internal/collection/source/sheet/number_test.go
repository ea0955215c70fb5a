package sheet

import "testing"

func TestShow(t *testing.T) {
	for _, c := range []struct {
		format string
		value  float64
		want   string
	}{
		{"", 0.1 + 0.2, "0.3"},
		{"General", -1234567.5, "-1234567.5"},
		{"0.0%", 0.0625, "6.3%"},
		{"0.00", 1.005, "1.01"},
		{"#,##0", -1234567, "-1,234,567"},
		{`#,##0.0,," M"`, 1234567, "1.2 M"},
		{`[$€-407]#,##0.00;\(#,##0.00\);"-"`, -5, "(5.00)"},
		{`[$€-407]#,##0.00;\(#,##0.00\);"-"`, 1200, "€1,200.00"},
		{`_(* #,##0_);_(* \(#,##0\);_(* "-"??_);_(@_)`, 0, "-"},
		{"0;[Red]0", -5, "-5"},
		{"00000", 501, "00501"},
		{"(000) 000-0000", 5551234567, "(555) 123-4567"},
		{"#.##", 0.5, ".5"},
		{"0.00E+00", 12345, "1.23E+04"},
		{"# ?/?", 3.5, "3 1/2"},
		{"# ?/16", 0.25, "4/16"},
		{`[>=1000]0,"k";0`, 25000, "25k"},
		{";;;", 7, ""},
		{"yyyy-mm-dd", 46146, "2026-05-04"},
		{"d mmm yy, h:mm AM/PM", 46146.75, "4 May 26, 6:00 PM"},
		{"[h]:mm:ss", 1.5, "36:00:00"},
		{"mm:ss.0", 61.5 / 86400, "01:01.5"},
	} {
		if got := ParseNumberFormat(c.format).Show(c.value, false); got != c.want {
			t.Errorf("%v as %s: got %q, want %q", c.value, c.format, got, c.want)
		}
	}
}

func FuzzShow(f *testing.F) {
	f.Add(`[<5]#,##0.0,E+0%;# ?/8;[h]:mm.00`, 12.5)
	f.Fuzz(func(t *testing.T, format string, value float64) {
		if got := ParseNumberFormat(format).Show(value, false); len(got) > 100_000 {
			t.Errorf("%d bytes", len(got))
		}
	})
}
