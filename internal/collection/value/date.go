package value

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"compendium/internal/base/text"
	"compendium/internal/evidence/figure"
)

var (
	clock    = text.Pattern(`(?i)[T ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|z)?$`)
	inDigits = text.Pattern(`^(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d)$`)
)

// datesIn reads a date with the day before the month, and with the month before the day. A reading that is not possible is "".
func datesIn(s string) (dayFirst, monthFirst string) {
	const longest = 60
	if len(s) > longest || !strings.ContainsAny(s, digits) {
		return "", ""
	}
	hour := ""
	if strings.Contains(s, ":") {
		written := clock().FindString(s)
		for _, layout := range []string{"15:04", "15:04:05", "3:04PM", "3:04:05PM"} {
			if at, err := time.Parse(layout, strings.Trim(strings.ReplaceAll(strings.ToUpper(written), " ", ""), "TZ")); err == nil {
				s, hour = strings.TrimSuffix(s, written), strings.TrimSuffix(at.Format(" 15:04:05"), " 00:00:00")
			}
		}
	}
	parts := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("-/.,", r) })
	parts = slices.DeleteFunc(parts, func(word string) bool { return word[0] > '9' && text.IsOneOf(word, "the this day of de st nd rd th") })
	if len(parts) != 3 {
		return "", ""
	}
	day := func(year, month, day string) string {
		if day = strings.TrimRight(day, "stndrhe"); len(year) == 2 { // the 18th, le 1er
			year = map[bool]string{true: "20", false: "19"}[year < "69"] + year
		}
		at, err := time.Parse("2006 1 2", year+" "+month+" "+day)
		if err != nil {
			return ""
		}
		return at.Format(time.DateOnly) + hour
	}
	switch named := slices.IndexFunc(parts[:2], func(word string) bool { return figure.Month(word) != 0 }); {
	case named >= 0:
		dayFirst = day(parts[2], strconv.Itoa(figure.Month(parts[named])), parts[1-named])
	case !inDigits().MatchString(s):
	case len(parts[0]) == 4:
		dayFirst = day(parts[0], parts[1], parts[2])
	default:
		return day(parts[2], parts[1], parts[0]), day(parts[2], parts[0], parts[1])
	}
	return dayFirst, dayFirst
}
