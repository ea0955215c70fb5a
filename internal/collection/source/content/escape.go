package content

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"
	"golang.org/x/net/html"

	"compendium/internal/base/text"
)

// registerEscapes adds to the converter's own. It marks characters as it meets
// them, and asks of each mark in the finished text whether it needs a backslash:
// the answer is how many bytes that settles, or -1 to ask the next handler.
func registerEscapes(c *converter.Converter) {
	restore := strings.NewReplacer(hiddenLess, "<", hiddenGreater, ">", hiddenBackslash, `\`)
	c.Register.TextTransformer(func(_ converter.Context, s string) string {
		return hideAngles(strings.ReplaceAll(s, "&", string(marker.MarkerEscaping)+"&"))
	}, converter.PriorityEarly)
	c.Register.TextTransformer(func(_ converter.Context, s string) string {
		return restore.Replace(s)
	}, converter.PriorityLate)
	c.Register.UnEscaper(func(chars []byte, i int) int {
		if chars[i] == '&' && opensReference(chars[i:]) || chars[i] == '[' && opensLongLine(chars[i:]) || isFenceMark(chars[i:]) {
			return 1
		}
		return -1
	}, converter.PriorityEarly)
}

// These are Unicode's noncharacters, so no text holds them.
const hiddenLess, hiddenGreater, hiddenBackslash = "\ufdd0", "\ufdd1", "\ufdd2"

// hideAngles keeps the converter from writing "p &lt; 0.05" where the sign can be no markup.
func hideAngles(s string) string {
	if !strings.ContainsAny(s, "<>") {
		return s
	}
	var out strings.Builder
	for i := range len(s) {
		switch isPlain := i+1 < len(s) && strings.IndexByte(" =.0123456789", s[i+1]) >= 0; {
		case s[i] == '<' && isPlain && !strings.Contains(s[i:min(i+300, len(s))], "@"):
			out.WriteString(hiddenLess)
		case s[i] == '>' && isPlain && strings.ContainsFunc(s[max(i-8, 0):i], unicode.IsLetter) && !strings.Contains(s[max(i-8, 0):i], "\n"):
			out.WriteString(hiddenGreater)
		case s[i] == '>' && isPlain:
			out.WriteString(hiddenBackslash + hiddenGreater)
		default:
			out.WriteByte(s[i])
		}
	}
	return out.String()
}

// reference matches what Markdown may read as a character reference.
var reference = text.Pattern(`&(#?[0-9A-Za-z]{1,32});`)

func opensReference(chars []byte) bool {
	name, _, found := bytes.Cut(chars[:min(len(chars), 36)], []byte(";"))
	if !found {
		return false
	}
	candidate := append(bytes.ReplaceAll(name, marker.BytesMarkerEscaping, nil), ';')
	return len(reference().Find(candidate)) == len(candidate)
}

// isFenceMark gives each character of a run its backslash. The converter gives one to the first, and the rest could open code.
func isFenceMark(chars []byte) bool {
	return chars[0] == '`' || chars[0] == '~' && bytes.ContainsAny(chars[1:min(len(chars), 3)], "`~")
}

// opensLongLine spares the converter a search for "]" to the end of a long line, from each "[" in it.
func opensLongLine(chars []byte) bool {
	const long = 1000
	return len(chars) > long && bytes.IndexByte(chars[:long], '\n') < 0
}

// escapeAttribute keeps a literal "&lt;" in a link or picture from being read as "<".
func escapeAttribute(a html.Attribute) string {
	switch {
	case !strings.Contains(a.Val, ";"):
	case a.Key == "href" || a.Key == "src":
		return reference().ReplaceAllString(a.Val, "&${1}%3B")
	case a.Key == "alt" || a.Key == "title":
		return reference().ReplaceAllString(a.Val, "&amp;${1};")
	}
	return a.Val
}
