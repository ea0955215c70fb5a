package figure

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"

	"compendium/internal/base/text"
)

// unit is what a figure is measured in. Those of one kind convert by their sizes.
type unit struct {
	name, kind string
	size       float64
	// codes are the currencies that it may stand for: many for "$", and one for "CAD".
	codes string
}

const (
	money    = "money"
	percent  = "percent"
	points   = "points"
	factor   = "factor"
	duration = "time"
	calendar = "calendar"
)

func (u unit) isNone() bool { return u.kind == "" }

func (u unit) isTime() bool { return u.kind == duration || u.kind == calendar }

func (u unit) convertsTo(other unit) bool {
	// A margin is given in basis points or in percent, and bare degrees may be of either scale.
	for _, pair := range [][2]string{{"bp", "%"}, {"°", "°c"}, {"°", "°f"}} {
		if pair == [2]string{u.name, other.name} || pair == [2]string{other.name, u.name} {
			return true
		}
	}
	return u.kind == other.kind && (u.kind != money || slices.ContainsFunc(strings.Split(u.codes, "/"), func(code string) bool { return strings.Contains(other.codes, code) }))
}

// unitTable has a line for each kind: its name, then a size and spellings for each unit. A
// currency's line starts with its codes. A word that is here in the singular counts in the plural too.
const unitTable = `time 0.000000001:ns,nanosecond 0.000001:µs,μs,microsecond 0.001:ms,msec,millisecond,millisekunden,ミリ秒,毫秒 1:s,sec,second,sekunden,seconde,segundo,秒 60:min,minute,minuten,minuto,分钟 3600:h,hr,hour,stunde,stunden,heure,hora,時間,小时 86400:day,workday,weekday,tag,tage,tagen,werktage,werktagen,arbeitstage,arbeitstagen,kalendertage,kalendertagen,jour,día 604800:week,woche,wochen,semaine,semana
calendar 1:month,kalendermonate,kalendermonaten,monat,monate,monaten,mois,meses 12:year,yr,jahr,jahre,jahren,année,ans,año 120:decade
length 0.000000001:nm,nanometre,nanometer 0.000001:µm,μm,micron,micrometre,micrometer 0.001:mm,millimetre,millimeter 0.01:cm,centimetre,centimeter 1:m,metre,meter,metro,mètre,metern 1000:km,kilometre,kilometer,kilómetro,kilomètre,kilometern 0.0254:inch,inches 0.3048:ft,foot,feet 0.9144:yard 1609.344:mile,mi
speed 1:km/h,kph,kmh 1.609344:mph 3.6:m/s 1.852:knot
area 1:m²,m2,m^2 10000:hectare,ha 1000000:km²,km2,km^2 4046.8564224:acre
mass 0.000001:µg,μg,mcg,microgram 0.001:mg,milligram 1:g,gram 1000:kg,kilogram,kilo 1000000:tonne,ton 28.349523125:ounce,oz
volume 0.000001:µl,μl 0.001:ml,millilitre,milliliter 1:l,litre,liter 3.785411784:gallon
data 0.125:bit 1:byte 1000:kb,kilobyte,kib 1000000:mb,megabyte,mib 1000000000:gb,gigabyte,gib 1000000000000:tb,terabyte,tib
rate 1000:kbps 1000000:mbps 1000000000:gbps
frequency 1:hz,hertz 1000:khz 1000000:mhz 1000000000:ghz
power 1:w,watt 1000:kw,kilowatt 1000000:mw,megawatt 1000000000:gw,gigawatt
energy 1000:kwh 1000000:mwh 1000000000:gwh 1000000000000:twh
degree 1:°,degree,grad
celsius 1:°c,℃,celsius
fahrenheit 1:°f,℉,fahrenheit
factor 1:times,x,×,fold,mal,fois,veces,倍
percent 0.01:%,％,٪,percent,pct,prozent,procent,процент,процента,процентов,パーセント
points 0.01:pp,prozentpunkte,prozentpunkten 0.0001:bp,bps
USD/CAD/AUD/NZD/SGD/HKD/TWD/MXN/BRL/ARS/CLP/COP 1:$,dollar,dólar,dólares
USD/CAD/AUD/NZD/EUR 0.01:cent,¢
EUR 1:€,euro,eur
USD 1:usd
GBP 1:£,pound,gbp,lb,sterling 0.01:pence
JPY/CNY 1:¥
JPY 1:yen,円
CNY 1:yuan,rmb,renminbi,元
INR/PKR/LKR/NPR 1:₹,rupee,rs
SEK/NOK/DKK/ISK/CZK 1:kr,krona,kronor,krone,kroner,kronen
CHF 1:franc,franken
MXN/ARS/CLP/COP/PHP 1:peso
RUB 1:₽,ruble,rouble
KRW 1:₩
PLN 1:zł,zloty`

// countries say which of a currency's codes is meant, as in "Canadian dollars" or "A$".
var countries = map[string]string{
	"us": "USD", "u.s": "USD", "c": "CAD", "ca": "CAD", "canadian": "CAD", "a": "AUD", "au": "AUD", "australian": "AUD", "nz": "NZD", "zealand": "NZD",
	"s": "SGD", "singapore": "SGD", "hk": "HKD", "kong": "HKD", "nt": "TWD", "r": "BRL", "mexican": "MXN", "swedish": "SEK", "norwegian": "NOK", "danish": "DKK",
}

// unitPhrases are the units of several words, with a word that stands for each.
var unitPhrases = [][2]string{
	{"percentage point", "pp"}, {"percentage-point", "pp"}, {"basis point", "bp"},
	{"kilowatt-hour", "kwh"}, {"kilowatt hour", "kwh"}, {"megawatt-hour", "mwh"}, {"megawatt hour", "mwh"}, {"gigawatt-hour", "gwh"}, {"gigawatt hour", "gwh"},
	{"degrees celsius", "°c"}, {"degrees c", "°c"}, {"grad celsius", "°c"}, {"degrees fahrenheit", "°f"}, {"degrees f", "°f"},
	{"kbit/s", "kbps"}, {"mbit/s", "mbps"}, {"gbit/s", "gbps"},
	{"per cent", "%"}, {"per-cent", "%"}, {"pour cent", "%"}, {"por ciento", "%"}, {"por cento", "%"},
}

var units = sync.OnceValue(func() map[string]unit {
	bySpelling := map[string]unit{}
	for line := range strings.Lines(unitTable) {
		fields := strings.Fields(line)
		u := unit{kind: fields[0]}
		if u.kind == strings.ToUpper(u.kind) {
			u.kind, u.codes = money, u.kind
		}
		for _, entry := range fields[1:] {
			size, list, _ := strings.Cut(entry, ":")
			spellings := strings.Split(list, ",")
			u.name, u.size = spellings[0], readDigits(size, '.').senses[0].value
			for _, spelling := range spellings {
				bySpelling[spelling] = u
			}
		}
	}
	return bySpelling
})

// unitWord matches what may name a unit.
var unitWord = text.Pattern(`^(?i:km/h|m/s|k?m(?:²|\^?2\b)|[°º] ?[cf]\b|°|u\.s\b|[\p{Latin}\p{Cyrillic}µμ]+|[\p{Sc}%％٪×℃℉]|ミリ秒|毫秒|分钟|時間|小时|パーセント|[秒円元倍])`)

// unitNamed returns the unit that a word names, or none. A currency's code counts in capitals only, since some are words.
func unitNamed(word string) unit {
	if len(word) == 3 && word == strings.ToUpper(word) {
		if _, err := currency.ParseISO(word); err == nil && word[0] != 'X' {
			return unit{name: word, kind: money, size: 1, codes: word}
		}
	}
	if word == "Nm" {
		return unit{} // a torque, and no nanometre
	}
	word = strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(word), " ", ""), "º", "°")
	if u, ok := units()[word]; ok || len(word) < 3 {
		return u
	}
	if u, ok := units()[strings.TrimSuffix(word, "s")]; ok && !text.IsStopWord(word) { // "has" is no hectares
		return u
	}
	return unit{}
}

// of narrows a currency to a country's.
func (u unit) of(country string) unit {
	if code := countries[strings.ToLower(country)]; code != "" && strings.Contains(u.codes, code) {
		u.name, u.codes = code, code
	}
	return u
}

// unitAt returns the unit that s starts with, or none, and the word that it starts with.
func unitAt(s string) (u unit, word string) {
	for _, phrase := range unitPhrases {
		if size := len(phrase[0]); len(s) >= size && strings.EqualFold(s[:size], phrase[0]) && strings.TrimPrefix(nextWord(s[size:]), "s") == "" {
			return unitNamed(phrase[1]), s[:size] + nextWord(s[size:])
		}
	}
	word = unitWord().FindString(s)
	return unitNamed(word), word
}

// currencyBefore returns the currency that s ends in, or none, and what is before it.
func currencyBefore(s string) (u unit, rest string) {
	trimmed := strings.TrimRight(s, spaces)
	if sign, size := utf8.DecodeLastRuneInString(trimmed); unicode.Is(unicode.Sc, sign) {
		rest = trimmed[:len(trimmed)-size]
		if u = unitNamed(string(sign)); u.isNone() {
			u = unit{name: string(sign), kind: money, size: 1, codes: string(sign)}
		}
		country := lastLetters(rest)
		return u.of(country), strings.TrimSuffix(rest, country)
	}
	// Only an abbreviation stands before its amount: the euro 2024 is no price.
	word := lastLetters(trimmed)
	if u = unitNamed(word); u.kind == money && (len(word) == 2 || len(word) == 3 && word == strings.ToUpper(word)) {
		return u, strings.TrimSuffix(trimmed, word)
	}
	return unit{}, s
}

// unitAfter returns the unit that follows a number, and how many bytes of after it takes. One
// word may stand between them, as in "14 business days" and "5 Canadian dollars".
func unitAfter(digits, after string) (unit, int) {
	rest := strings.TrimLeft(strings.TrimPrefix(after, ")"), spaces+"-‑+")
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "Hong "), "New ")
	u, word := unitAt(rest)
	tail := rest[len(word):]
	next, _ := utf8.DecodeRuneInString(tail)
	isGlued, isWhole := len(rest) == len(after), !strings.ContainsAny(digits, ".,")
	switch isLetters := word == lastLetters(word); {
	case len(word) == 1 && isLetters && (isGlued && isWhole && word != "x" && word != "h" && word != "g" || next == '-' || next == '\''): // the 90s, 5G, 3 x-rays
	case isLetters && unicode.IsDigit(next), word == "second" && digits != "1" && !strings.HasPrefix(after, "-"):
	case u.kind == money && !isLetters && startsWithDigit(tail): // the sign is the next amount's
	case !u.isNone():
		return u, len(after) - len(tail)
	case word != "" && !isGlued && (!text.IsStopWord(word) || slices.Contains([]string{"of", "de", "d", "more", "further"}, word)):
		tail = strings.TrimLeft(tail, spaces+"-.'’")
		isAdjective := unicode.IsUpper(firstRune(word)) && unitNamed(nextWord(tail)).kind == money || text.IsStopWord(word)
		// A plural is the thing counted, as in "12 offices years ago".
		if second, name := unitAt(tail); len(name) > 2 && (isAdjective || second.isTime() && (word == "business" || !strings.HasSuffix(word, "s"))) && strings.ToLower(name) != "second" {
			return second.of(word), len(after) - len(tail) + len(name)
		}
	}
	return unit{}, 0
}

// unitsNamedIn returns the units that s names by themselves, as a header does, and not as those of its figures.
func unitsNamedIn(s string, figures []Figure) (named []unit) {
	previous := ""
	for at := 0; at < len(s); {
		u, word := unitAt(s[at:])
		_, size := utf8.DecodeRuneInString(s[at:])
		start := at
		if at += max(len(word), size); word == "" {
			continue
		}
		isBracketed := strings.HasSuffix(s[:start], "(") || strings.HasSuffix(s[:start], "[") || previous == "in" || strings.HasSuffix(s[:start], "_")
		isPeriod := u.isTime() && (!strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "e") && !strings.HasSuffix(word, "en") || strings.HasPrefix(strings.ToLower(s[at:]), " end"))
		if lower := strings.ToLower(word); lower == "age" || lower == "aged" || lower == "ages" {
			u = unitNamed("year")
		}
		isOwned := slices.ContainsFunc(figures, func(f Figure) bool { return f.senses[0].unit.kind == u.kind && start >= f.Start-8 && start <= f.End+2 })
		if isShort := len(word) == 1 && word == lastLetters(word); !u.isNone() && !isOwned && (isBracketed || !isShort && !isPeriod) {
			named = append(named, u.of(previous))
		}
		previous = strings.ToLower(word)
	}
	return named
}

const spaces = " \u00a0\u202f\u2009"

// lastLetters returns the Latin or Cyrillic letters that s ends in.
func lastLetters(s string) string {
	return s[len(strings.TrimRightFunc(s, func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Cyrillic) })):]
}

func startsWithDigit(s string) bool { return s != "" && s[0]-'0' < 10 }
