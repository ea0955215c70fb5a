package sheet

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// lastDay is 31 December 9999.
const lastDay = 2958465

func (s section) showDate(days float64, from1904 bool) string {
	if days < 0 || days > lastDay {
		return general(days)
	}
	start := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case from1904:
		start = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	case days < 61: // Excel counts a 29 February 1900
		start = start.AddDate(0, 0, 1)
	}
	whole, part := math.Modf(days)
	step := time.Second
	if slices.Contains(s.tokens, token{code: "0"}) {
		step = time.Millisecond
	}
	clock := time.Duration(part * float64(24*time.Hour)).Round(step)
	at, seconds := start.AddDate(0, 0, int(whole)).Add(clock), int64(whole)*86400+int64(clock/time.Second)
	hour, milliseconds := at.Hour(), fmt.Sprintf("%03d", at.Nanosecond()/1e6)
	if slices.ContainsFunc(s.tokens, func(t token) bool { return t.code == "am/pm" || t.code == "a/p" }) {
		hour = (hour+11)%12 + 1
	}
	var shown strings.Builder
	for i, t := range s.tokens {
		number := func(n int64) { fmt.Fprintf(&shown, "%0*d", min(len(strings.Trim(t.code, "[]")), 2), n) }
		switch code := t.code; {
		case code == "" || code == "@":
			shown.WriteString(t.literal)
		case code == "0":
			shown.WriteString(milliseconds[:min(len(milliseconds), 1)])
			milliseconds = milliseconds[min(len(milliseconds), 1):]
		case code[0] == '[':
			number(seconds / max(map[byte]int64{'h': 3600, 'm': 60}[code[1]], 1))
		case code[0] == 'h':
			number(int64(hour))
		case code[0] == 's':
			number(int64(at.Second()))
		case code[0] == 'm' && len(code) <= 2 && s.isMinute(i):
			number(int64(at.Minute()))
		case code[0] == 'a':
			shown.WriteString(at.Format("PM"))
		case strings.ContainsAny(code[:1], "ymd"):
			layouts := map[byte][4]string{'y': {"06", "06", "2006", "2006"}, 'm': {"1", "01", "Jan", "January"}, 'd': {"2", "02", "Mon", "Monday"}}
			shown.WriteString(at.Format(layouts[code[0]][min(len(code), 4)-1]))
		default:
			shown.WriteString(code)
		}
	}
	return shown.String()
}

// isMinute tells an "m" that follows hours or precedes seconds from a month.
func (s section) isMinute(at int) bool {
	nearest := func(step int) string {
		for i := at + step; i >= 0 && i < len(s.tokens); i += step {
			if code := strings.Trim(s.tokens[i].code, "[]"); strings.ContainsAny(code, "ymdhs") {
				return code[:1]
			}
		}
		return ""
	}
	return nearest(-1) == "h" || nearest(1) == "s"
}
