package eml

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// The words with which mail programs bring in an earlier message, in their commonest languages.
var (
	senderField  = text.Pattern(`(?i)^(?:from|von|de|van|da|från|fra|od|от|差出人|发件人)$`)
	dateField    = text.Pattern(`(?i)^(?:sent|date|gesendet|datum|envoyé|enviad[oa](?: el| em)?|fecha|data|verzonden|inviato|skickat|sendt|dato|wysłano|отправлено|дата|送信日時|发送时间)$`)
	subjectField = text.Pattern(`(?i)^(?:subject|betreff|objet|asunto|assunto|onderwerp|oggetto|ämne|emne|temat|тема|件名|主题)$`)
	wrote        = text.Pattern(`(?i)\b(?:wrote|writes|schrieb|écrit|escribió|escreveu|schreef|scritto|skrev)|napisał|пишет|写道`)
)

var (
	field   = text.Pattern(`^\*?([\pL -]{2,16}?) ?[:：]\*? ?(.*)$`)
	rule    = text.Pattern(`^(?:[-_]{3,}.{0,60}|Begin forwarded message:)$`)
	clock   = text.Pattern(`\d[:.h]\d\d\b`)
	address = text.Pattern(`\s*(?:<[^<>]*@[^<>]*>+|\[mailto:[^\]]*\])`)
)

// What brings in an earlier message has at most this many lines, and this many bytes of sender and date.
const longestIntroduction, longestName = 24, 200

// addLines writes a body, with each earlier message that it quotes in a section under its own sender and date.
// Reply heads the writer's own words where they go on below such a section.
func addLines(parent *html.Node, lines []line, reply string) error {
	writers := writersOf(lines)
	for start, end := 0, 0; start < len(lines); start = end {
		for end < len(lines) && writers[end] == writers[start] {
			end++
		}
		section := parent
		if writer := writers[start]; writer != "" {
			section = content.AddInnerSection(parent, writer, strings.ToUpper(writer[:1])+writer[1:])
		} else if start > 0 {
			content.AddText(content.AddHeading(parent, 2), reply)
		}
		if err := write(section, lines[start:end]); err != nil {
			return err
		}
	}
	return nil
}

// writersOf names the message that each line is from. That is empty for the writer's own words.
func writersOf(lines []line) []string {
	writers := make([]string, len(lines))
	byDepth, current := map[int]string{}, ""
	for i := 0; i < len(lines); i++ {
		if l := lines[i]; !l.isBlank() {
			following := lines[i:min(i+longestIntroduction, len(lines))]
			whose, size := headerAt(following)
			depth := l.depth
			if size == 0 {
				whose, depth, size = attributionAt(following)
			}
			if size > 0 {
				maps.DeleteFunc(byDepth, func(other int, _ string) bool { return other > depth })
				byDepth[depth] = "earlier message" + whose
			}
			if current = byDepth[depth]; depth > 0 {
				current = cmp.Or(current, "quoted text")
			}
			for ; size > 1; size, i = size-1, i+1 {
				writers[i] = current
			}
		}
		writers[i] = current
	}
	return writers
}

// headerAt reads the fields that Outlook puts over an earlier message, and most programs over a forwarded one.
// Size counts their lines, and is 0 if lines do not start with such a header.
func headerAt(lines []line) (whose string, size int) {
	var sender, date string
	hasSubject, isFirst := false, true
fields:
	for i, l := range lines {
		for s := range strings.Lines(l.text) {
			s = text.Squeeze(s)
			switch match := field().FindStringSubmatch(s); {
			case s == "", isFirst && rule().MatchString(s):
				continue
			case l.depth != lines[0].depth:
				break fields
			case match == nil && !isFirst && !hasSubject && strings.Contains(s, "@"): // a list of addresses goes on
			case match == nil, senderField().MatchString(match[1]) && sender != "":
				break fields
			case senderField().MatchString(match[1]):
				sender = match[2]
			case dateField().MatchString(match[1]):
				date = cmp.Or(date, match[2])
			case subjectField().MatchString(match[1]):
				hasSubject = true
			case isFirst:
				break fields
			}
			size, isFirst = i+1, false
		}
	}
	// An itinerary has a "From" and a "Date" too, but no subject or mail address.
	if sender == "" || date == "" || len(sender+date) > longestName || !hasSubject && !strings.Contains(sender, "@") {
		return "", 0
	}
	return Whose(withoutAddress(sender), cmp.Or(content.Date(date), date)), size
}

// attributionAt reads a line such as "On 4 May, Ada wrote:", which may be wrapped, and says how deep the message stands.
// The words stay as they are, since a date such as 04/05/26 can be read in several ways.
func attributionAt(lines []line) (whose string, depth, size int) {
	s, size := text.Squeeze(lines[0].text), 1
	if len(lines) > 1 && lines[1].depth == lines[0].depth && !strings.HasSuffix(s, ":") && clock().MatchString(s) &&
		(strings.Contains(s, "<") || content.Date(s) != "") && !clock().MatchString(lines[1].text) {
		s, size = s+" "+text.Squeeze(lines[1].text), 2
	}
	s, isOpen := strings.CutSuffix(strings.Replace(s, "：", ":", 1), ":")
	next := slices.IndexFunc(lines[size:], func(l line) bool { return !l.isBlank() })
	if !isOpen || next < 0 || len(s) > longestName {
		return "", lines[0].depth, 0
	}
	saysWrote, hasAddress, hasTime := wrote().MatchString(s), address().MatchString(s), clock().MatchString(s)
	switch depth = lines[size+next].depth; {
	case depth > lines[0].depth && (saysWrote || hasAddress && hasTime):
		depth = lines[0].depth + 1
	case depth == lines[0].depth && saysWrote && (hasAddress || depth > 0) && hasTime: // as Apple Mail and Yahoo have it
	default:
		return "", lines[0].depth, 0
	}
	return Whose(withoutAddress(s)), depth, size
}

// withoutAddress keeps an address only where there is no name.
func withoutAddress(s string) string {
	return cmp.Or(strings.Trim(address().ReplaceAllString(s, ""), `"' `), s)
}
