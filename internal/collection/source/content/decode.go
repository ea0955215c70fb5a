package content

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/net/html/charset"

	"compendium/internal/base/text"
)

// Text decodes the file by its byte order mark or declared character set, and otherwise as UTF-8.
// Its lines end in \n.
func (f File) Text() (string, error) { return f.TextIn("") }

// TextIn is [File.Text] with a character set for the bytes that turn out not to be UTF-8.
// A declaration inside a file often survives saving it as UTF-8, so it yields to that.
func (f File) TextIn(label string) (string, error) {
	if len(f.Data) > MaxTextBytes {
		return "", TooLarge(MaxTextBytes)
	}
	data := f.Data
	encoding, _, certain := charset.DetermineEncoding(data[:min(len(data), 4)], f.ContentType)
	if !certain {
		if encoding, _ = charset.Lookup(label); utf8.Valid(data) {
			encoding = nil
		}
	}
	if encoding != nil {
		var err error
		data, err = encoding.NewDecoder().Bytes(data)
		// A stray byte shows as a gap, but many mean that the declaration is wrong.
		if lost := strings.Count(string(data), "\ufffd"); err != nil || lost > 0 && !utf8.Valid(f.Data) && lost > len(data)/1000 {
			return "", Unreadable("not in its declared character set")
		}
	}
	s, err := text.Decode(data)
	switch {
	case err != nil || strings.ContainsRune(s, 0):
		return "", Unreadable("binary data, not text")
	case !utf8.ValidString(s):
		return "", Unreadable("not UTF-8, and no other character set is declared")
	}
	if strings.Contains(s, "\x1b[") {
		s = colourCode().ReplaceAllString(s, "")
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n"), nil
}

// colourCode matches what a saved terminal session has around its words.
var colourCode = text.Pattern(`\x1b\[[\d;]*m`)

// LikelyCharset is for the formats that are commonly saved in a system's own character
// set without saying so. It is empty unless the detector is sure, or finds Western text.
func LikelyCharset(data []byte) string {
	if utf8.Valid(data) {
		return ""
	}
	// The detector sees only the lines in question, so that markup and numbers do not outvote them.
	var sample []byte
	western := true
	for line := range strings.Lines(string(data)) {
		if !utf8.ValidString(line) && len(sample) < 64<<10 {
			sample = append(sample, line...)
		}
	}
	for i := 2; i < len(sample); i++ {
		western = western && sample[i]&sample[i-1]&sample[i-2] < utf8.RuneSelf
	}
	guesses, _ := chardet.NewHtmlDetector().DetectAll(sample) // no guess is an answer too
	isWestern := func(guess chardet.Result) bool {
		return (guess.Charset == "ISO-8859-1" || guess.Charset == "windows-1252") && guess.Confidence >= guesses[0].Confidence-5
	}
	switch {
	case western && (len(guesses) == 0 || guesses[0].Confidence <= 10 || slices.ContainsFunc(guesses, isWestern)):
		return "windows-1252"
	case len(guesses) > 0 && guesses[0].Confidence >= 90 && !isWestern(guesses[0]):
		return strings.Replace(guesses[0].Charset, "GB-", "GB", 1)
	}
	return ""
}
