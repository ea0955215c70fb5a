package ledger

import (
	"strings"

	"compendium/internal/base/text"
)

var (
	// nameBefore matches the letters of COVID-19, GPT-4o, HTTP/2, H100 or x86.
	nameBefore = text.Pattern(`(?:^|[^\pL\d])(?:(\p{Lu}[\pL-]*\p{Lu}|\p{Lu})[-‑/]?|(\p{Latin}+))$`)
	notAName   = text.Pattern(`^(?:usd|eur|gbp|jpy|cny|inr|chf|rmb|rs|r|fy|v)$`)
	nameAfter  = text.Pattern(`^(?:D|G|FA)\b`)
	// listAfter matches what a writer counts for the reader, and a source merely lists.
	listAfter = text.Pattern(`(?i)^ (?:(?:main|key|major|broad|distinct|different|core|basic|common|primary|related) \pL+|(?:\pL+ )?` +
		`(?:ways|methods|kinds|types|approaches|reasons|factors|options|categories|mechanisms|strategies|techniques|aspects|themes)\b)`)
)

// placeInProse marks the numbers that ordinary prose uses without stating a figure.
func placeInProse(n *number, before, after string) {
	if len(n.spelling) <= 3 && n.unit.name == "" && strings.Trim(n.spelling, "0123456789") == "" {
		if match := nameBefore().FindStringSubmatch(before); match != nil {
			if letters := strings.ToLower(match[1] + match[2]); !notAName().MatchString(letters) {
				n.family = letters
			}
		}
	}
	if match := wordBefore().FindStringSubmatch(before); match != nil && n.spelling[0]-'0' < 10 && !strings.Contains(n.spelling, ",") {
		placeAfterWord(n, match[1], after)
	}
	if strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]") && len(n.spelling) <= 3 || letterAndCaret().MatchString(before) {
		n.doubtful, n.isLabel = true, true // a footnote's mark, or the 2 of m^2
	}
	if len(n.values[0]) == 1 {
		isItemMark := strings.HasSuffix(before, "(") && len(n.spelling) == 1 && strings.HasPrefix(after, ") ") && itemBefore().MatchString(before)
		n.doubtful = n.doubtful || isItemMark || nameAfter().MatchString(after) || listAfter().MatchString(after)
	}
}

// itemBefore matches what leads to the "(2)" of a list within a sentence.
var itemBefore = text.Pattern(`(?:^|[:;,] |\b(?:and|or|are|by|to) )\($`)

var (
	wordBefore     = text.Pattern(`(?:^|[^\pL\d])(\pL[\pL+#]*)[ \x{a0}]$`)
	letterAndCaret = text.Pattern(`\pL[.,]?\^$`)
	// labelWord matches the words that number a thing whatever their case.
	labelWord = text.Pattern(`^(?:peps?|rfcs?|iso|iec|ieee|cve|jep|table|figure|fig|section|chapter|article|clause|appendix|annex|paragraph|step|phase|slide|version)$`)
	// leadWord matches the words that start with a capital before an amount, though they name nothing.
	leadWord = text.Pattern(`^(?:\pL+(?:ly|ing|ed)|about|around|almost|over|under|only|just|some|all|another|since|until|till|between|circa|after|before|within|` +
		`among|across|now|today|then|plus|minus|total|age|last|next|first|top|those|these|[a-z]+day|rund|etwa|seit|über|nur|im|en|environ|depuis|desde|unos|` +
		`spring|summer|autumn|fall|winter|usd|eur|gbp|jpy|cny|inr|chf|rmb|rs)$`)
)

// placeAfterWord marks the number in a name such as "PEP 779" or "Python 3.14", which states no amount.
func placeAfterWord(n *number, word, after string) {
	lower := strings.ToLower(word)
	_, isMonth := lexicon().months[lower]
	isYear := len(n.spelling) == 4 && (strings.HasPrefix(n.spelling, "19") || strings.HasPrefix(n.spelling, "20"))
	isVersion := strings.Contains(n.spelling, ".")
	switch {
	case labelWord().MatchString(lower):
		if n.unit.name != "" || lower == "figure" && word == lower {
			return
		}
		n.isLabel = !isYear
	case word == lower || isMonth || isYear || n.unit.name != "" || leadWord().MatchString(lower) || text.IsStopWord(lower) && word != "Go":
		return
	case !isVersion && word != strings.ToUpper(word) && countedAfter().MatchString(after):
		return // "In Kent 40 mills closed"
	}
	// A full version is exact enough to be wrong, where the evidence has another of the same thing.
	if n.family = lower; strings.Count(n.spelling, ".") < 2 {
		n.doubtful = true
	}
}

var (
	countedAfter  = text.Pattern(`^ (?:people|men|women|children|of|\p{Ll}{3,}s)\b`)
	headingNumber = text.Pattern(`^[#\s]*(?:\d\d?(?:\.\d\d?)*[.)] +\pL|(?:1?\d|\d\d?(?:\.\d\d?)+) +\p{Lu}[^.!?|\n]{0,100}\??$)`)
	fileName      = text.Pattern(`(?i)^[^\n|]{0,80}\.` + extensions + `$|[\w./-]+\.` + extensions + `\b`)
)

const extensions = `(?:md|markdown|txt|rst|html?|pdf|docx?|xlsx?|pptx?|od[tsp]|[ct]sv|epub|eml|xml|json|png|jpe?g)`

// markLabels marks the number that opens a heading or an item, and those in the name of a file.
func markLabels(s string, numbers []number) {
	if len(numbers) == 0 {
		return
	}
	first := &numbers[0]
	_, isDay := lexicon().months[strings.ToLower(numberPieces().FindString(s[first.start+len(first.spelling):]))]
	if !isDay && first.unit.name == "" && first.scale == 0 && headingNumber().MatchString(s) {
		first.doubtful, first.isLabel = true, true
	}
	for _, name := range fileName().FindAllStringIndex(s, -1) {
		if strings.Count(s[name[0]:name[1]], " ") > 4 { // a sentence that ends in a file's name
			name[0] += strings.LastIndexByte(s[name[0]:name[1]], ' ')
		}
		for i, n := range numbers {
			if n.start >= name[0] && n.start < name[1] {
				numbers[i].doubtful, numbers[i].isLabel = true, true
			}
		}
	}
}
