package figure

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"compendium/internal/base/text"
)

// date is a day or a month. A part that the text does not give is 0.
type date struct {
	year, month, day int
	// weekday is set by itself, from 1 for Sunday.
	weekday int
}

func (d date) time() time.Time {
	return time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
}

// namesWeekdayOf reports whether the evidence gives a day as news does: by its weekday, in a text that is dated within the week.
func (e Evidence) namesWeekdayOf(d date) bool {
	has := func(test func(date) bool) bool {
		return slices.ContainsFunc(e, func(f Figure) bool { return test(f.senses[0].date) })
	}
	return d.year != 0 && d.day != 0 && has(func(other date) bool { return other.weekday == int(d.time().Weekday())+1 }) &&
		has(func(other date) bool { return other.day != 0 && other.time().Sub(d.time()).Abs() < 7*24*time.Hour })
}

func (d date) within(evidence date) bool {
	return d.month == evidence.month && (d.day == 0 || d.day == evidence.day) && (d.year == 0 || evidence.year == 0 || d.year == evidence.year)
}

var (
	yearFirst = text.Pattern(`^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:$|[^\d])|^(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일])?`)
	yearLast  = text.Pattern(`^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?:$|[^\d])|^(\d\d?)[-/](\d\d?)[-/](\d\d)(?:$|[^\d])`)
)

// readNumericDate reads a date in digits at an offset of s, as a figure for its day and one for its year, and returns its length.
func readNumericDate(s string, start int) (figures []Figure, size int) {
	rest := s[start:min(start+24, len(s))]
	if !startsWithDigit(rest) {
		return nil, 0
	}
	number := func(groups ...string) int {
		n, _ := strconv.Atoi(cmp.Or(groups...)) // a part that is not given is 0
		return n
	}
	var dates []date
	match := yearFirst().FindStringSubmatch(rest)
	if match != nil {
		dates = []date{{year: number(match[1], match[4]), month: number(match[2], match[5]), day: number(match[3], match[6])}}
	} else if match = yearLast().FindStringSubmatch(rest); match != nil {
		first, second, years := number(match[1], match[4]), number(match[2], match[5]), []int{number(match[3])}
		if match[3] == "" {
			years = []int{2000 + number(match[6]), 1900 + number(match[6])}
		}
		for _, year := range years {
			dates = append(dates, date{year: year, month: second, day: first}, date{year: year, month: first, day: second})
		}
	}
	if dates = slices.DeleteFunc(dates, func(d date) bool { return d.month < 1 || d.month > 12 || d.day > 31 }); len(dates) == 0 {
		return nil, 0
	}
	spelling := strings.TrimRightFunc(match[0], func(r rune) bool { return !unicode.IsDigit(r) && !strings.ContainsRune("月월日일", r) })
	day := Figure{Text: spelling, Start: start, End: start + len(spelling), digits: spelling}
	year := day
	for _, d := range dates {
		day.add(sense{date: d})
		year.add(sense{value: float64(d.year)})
	}
	if year.digits = strconv.Itoa(dates[0].year); dates[0].year == 0 {
		return []Figure{day}, len(spelling)
	}
	return []Figure{day, year}, len(spelling)
}

var (
	dayThenMonth = text.Pattern(`^(?:st|nd|rd|th|er|\.)?(?:[ \x{a0}-]| (?:day )?of | de )?$`)
	dateJoint    = text.Pattern(`^(?:st|nd|rd|th)?(?:,|[.,]?(?:[ \x{a0}-]| of | de ))$`)
)

// withoutBlanks leaves out the lines on which a form's date was filled in.
func withoutBlanks(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "_", ""), "  ", " ")
}

var weekdays = []string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}

// withMonths makes days of the numbers beside the name of a month, and a figure of a month that has none.
func withMonths(s string, figures []Figure, style style) []Figure {
	var lone []Figure
	for _, span := range pieces().FindAllStringIndex(s, -1) {
		name := s[span[0]:span[1]]
		month, isMonth := lexicon().months[strings.ToLower(name)]
		if weekday := slices.Index(weekdays, name); weekday >= 0 {
			lone = append(lone, Figure{Text: name, Start: span[0], End: span[1], senses: []sense{{date: date{weekday: weekday + 1}}}, need: never})
		}
		if !isMonth {
			continue
		}
		next, _ := slices.BinarySearchFunc(figures, span[0], func(f Figure, at int) int { return f.Start - at })
		follows := func(i, end int) bool {
			return i < len(figures) && figures[i].Start >= end && dateJoint().MatchString(withoutBlanks(s[end:figures[i].Start]))
		}
		var days []int
		end, isCapital := span[1], unicode.IsUpper(firstRune(name))
		if i := next - 1; i >= 0 && figures[i].mayBeDay() && dayThenMonth().MatchString(withoutBlanks(s[figures[i].End:span[0]])) {
			days = daysFrom(s, figures, i, -1)
		} else if follows(next, end) && figures[next].mayBeDay() && s[end] != ',' {
			days = daysFrom(s, figures, next, 1)
			next += len(days)
			end = figures[next-1].End
		}
		d := date{month: month}
		if follows(next, end) {
			d.year = figures[next].year()
		}
		// "May" and "march" are also verbs, and "Jan" is a name.
		if isWord := len(name) <= 3 || name == "march"; isWord && (!isCapital && name != "mai" || d.year == 0 && days == nil) {
			continue
		}
		for _, i := range days {
			figures[i].makeDay(d, s[min(figures[i].Start, span[0]):max(figures[i].End, span[1])], strings.ToLower(name))
		}
		if days == nil {
			lone = append(lone, Figure{Text: name, Start: span[0], End: span[1], senses: []sense{{date: d}}, need: ifRivalled, tongue: style.tongue})
		}
	}
	figures = append(figures, lone...)
	slices.SortStableFunc(figures, func(a, b Figure) int { return a.Start - b.Start })
	return figures
}

// daysFrom returns a day and those that are joined to it, as in "12 to 14 March".
func daysFrom(s string, figures []Figure, first, step int) []int {
	days := []int{first}
	for i := first + step; i >= 0 && i < len(figures) && figures[i].mayBeDay(); i += step {
		left, right := figures[min(i, i-step)], figures[max(i, i-step)]
		if left.ordinal && startsWithDigit(left.Text) {
			left.End += len("th")
		}
		if ok, byComma := joins(s, left, right); !ok || byComma || left.senses[0].value >= right.senses[0].value {
			break
		}
		days = append(days, i)
	}
	return days
}

func (f Figure) isDay() bool { return f.senses[0].date.day != 0 }

func (f Figure) mayBeDay() bool {
	s := f.senses[0]
	return s.isAmount() && s.unit.isNone() && s.scale == 0 && s.value >= 1 && s.value <= 31 && (len(f.digits) <= 2 && startsWithDigit(f.digits) || f.ordinal)
}

func (f *Figure) makeDay(d date, spelling, month string) {
	count := f.senses[0]
	d.day = int(count.value)
	f.Text, f.family, f.need, f.senses = spelling, "", always, []sense{{date: d}}
	// "In May 12 mills closed" has no day, and "on May 12 talks began" has no count.
	if f.counts != "" && f.counts != month && strings.HasSuffix(f.counts, "s") && !f.ordinal {
		f.add(count)
	}
}
