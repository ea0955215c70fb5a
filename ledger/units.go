package ledger

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"compendium/internal/base/text"
)

// measure is a unit. Those of one kind convert by their sizes.
type measure struct{ name, kind, size string }

// key is equal for two amounts that are the same, such as 50 ms and 0.05 seconds.
func (m measure) key(value string) string {
	if amount, err := decimal.NewFromString(value); err == nil && len(value) <= 40 {
		value = amount.Mul(decimal.RequireFromString(m.size)).String()
	}
	return m.kind + " " + value
}

// measureTable has a line for each kind: its name, then a size and spellings for each unit.
// A word that is here in the singular counts in the plural too.
const measureTable = `time 0.000000001:ns,nanosecond 0.000001:µs,μs,microsecond 0.001:ms,msec,millisecond,millisekunden,ミリ秒,毫秒 1:s,sec,second,sekunden,seconde,segundo,秒 60:min,minute,minuten,minuto,分钟 3600:h,hr,hour,stunden,heure,hora,時間,小时 86400:day,tage,tagen,jour,día 604800:week,wochen,semaine,semana
calendar 1:month,monate,monaten,mois,meses 12:year,yr,jahre,jahren,année,año 120:decade
length 0.000000001:nm,nanometre,nanometer 0.000001:µm,μm,micron,micrometre,micrometer 0.001:mm,millimetre,millimeter 0.01:cm,centimetre,centimeter 1:m,metre,meter 1000:km,kilometre,kilometer 0.0254:inch,inches 0.3048:ft,foot,feet 0.9144:yard 1609.344:mile,mi
speed 1:km/h,kph,kmh 1.609344:mph 3.6:m/s 1.852:knot
area 1:m²,m2,m^2 10000:hectare,ha 1000000:km²,km2,km^2 4046.8564224:acre
mass 0.000001:µg,μg,mcg,microgram 0.001:mg,milligram 1:g,gram 1000:kg,kilogram,kilo 1000000:tonne,ton 28.349523125:ounce,oz
volume 0.000001:µl,μl 0.001:ml,millilitre,milliliter 1:l,litre,liter 3.785411784:gallon
data 0.125:bit 1:byte 1000:kb,kilobyte,kib 1000000:mb,megabyte,mib 1000000000:gb,gigabyte,gib 1000000000000:tb,terabyte,tib
rate 1000:kbps 1000000:mbps 1000000000:gbps
frequency 1:hz,hertz 1000:khz 1000000:mhz 1000000000:ghz
power 1:w,watt 1000:kw,kilowatt 1000000:mw,megawatt 1000000000:gw,gigawatt
energy 1000:kwh 1000000:mwh 1000000000:gwh 1000000000000:twh
celsius 1:°c,℃
fahrenheit 1:°f,℉
dollar 1:$,dollar,usd 0.01:cent
euro 1:€,euro,eur
pound 1:£,pound,gbp,lb
yen 1:¥,yen,yuan,jpy,cny,rmb,円,元
rupee 1:₹,rupee,inr
factor 1:times,x,×,fold,mal,fois,veces,倍
percent 1:%
points 1:pp`

var measures = sync.OnceValue(func() map[string]measure {
	bySpelling := map[string]measure{}
	for line := range strings.Lines(measureTable) {
		fields := strings.Fields(line)
		for _, unit := range fields[1:] {
			size, list, _ := strings.Cut(unit, ":")
			spellings := strings.Split(list, ",")
			for _, spelling := range spellings {
				bySpelling[spelling] = measure{spellings[0], fields[0], size}
			}
		}
	}
	return bySpelling
})

var unitWord = text.Pattern(`^(?:km/h|m/s|k?m(?:²|\^?2)\b|k?m²|° ?[cf]\b|[\p{Latin}µμ]+|[$€£¥₹×℃℉]|ミリ秒|毫秒|分钟|時間|小时|[秒円元倍])`)

func measureNamed(word string) measure {
	if m, ok := measures()[word]; ok || len(word) < 3 {
		return m
	}
	return measures()[strings.TrimSuffix(word, "s")]
}

// measureAround finds a number's unit: a currency sign before it, or a word after it.
func measureAround(digits, before, after string) measure {
	if sign, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " \u00a0")); unicode.Is(unicode.Sc, sign) {
		return measures()[string(sign)]
	}
	rest := strings.ToLower(strings.TrimLeft(after, " \u00a0\u202f\u2009-"))
	word := strings.ReplaceAll(unitWord().FindString(rest), " ", "")
	isGlued, isWhole := len(rest) == len(after), !strings.ContainsAny(digits, ".,")
	switch next, _ := utf8.DecodeRuneInString(rest[min(len(word), len(rest)):]); {
	case strings.HasPrefix(rest, "percentage point"):
		return measures()["pp"]
	case isPercent(rest):
		return measures()["%"]
	case len(word) == 1 && (isGlued && isWhole && word != "x" || next == '-' || next == '\''): // the 90s, 5G, 3 x-rays
		return measure{}
	case unicode.IsDigit(next), word == "second" && digits != "1" && !strings.HasPrefix(after, "-"):
		return measure{}
	}
	return measureNamed(word)
}

func isPercent(s string) bool {
	for _, word := range percentWords {
		if strings.HasPrefix(s, word) {
			return true
		}
	}
	return false
}
