package blocks

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/internal/base/text"
)

const (
	// MostDescriptionBytes keeps an entry of an index to a line or two.
	MostDescriptionBytes = 240
	// mostDescribed is how many blocks are looked through for a description.
	mostDescribed = 24
)

// Describe returns a sentence that says what the blocks are about: the first of their
// abstract or, without one, of their prose. Authors and dates are a last resort.
func Describe(content []Block) string {
	content = content[:min(len(content), mostDescribed)]
	if at := slices.IndexFunc(content, opensAbstract); at >= 0 {
		content = slices.Concat(content[at:], content[:at])
	}
	fallback := ""
	for _, b := range content {
		if b.Kind != Paragraph || b.IsGenerated() || strings.HasPrefix(b.Text, "![") || strings.HasPrefix(b.Text, "[![") {
			continue
		}
		plain := Shorten(text.Squeeze(b.Plain()), 2*MostDescriptionBytes)
		sentences := text.Sentences(plain)
		if len(sentences) == 0 || !strings.ContainsFunc(plain, unicode.IsLetter) {
			continue
		}
		first := Shorten(sentences[0].In(plain), MostDescriptionBytes)
		if !isByline(first) && !b.isMostlyLinks(len(plain)) {
			return first
		}
		fallback = cmp.Or(fallback, first)
	}
	return fallback
}

func (b Block) isMostlyLinks(size int) bool {
	linked := 0
	for _, link := range b.links {
		linked += len(link.Text)
	}
	return 4*linked > 3*size
}

func opensAbstract(b Block) bool {
	return b.Kind == Heading && slices.ContainsFunc([]string{"abstract", "summary", "overview", "tl;dr"}, func(name string) bool { return strings.EqualFold(name, b.Title) })
}

// isByline tells a line of names, dates or addresses from a sentence.
func isByline(sentence string) bool {
	const fewWords, labelWords = 10, 3
	words := strings.Fields(sentence)
	if len(words) == 1 && !strings.Contains(sentence, "/") {
		return false // or it is in a script without spaces
	}
	names, addresses := 0, 0
	for _, word := range words[1:] {
		first, _ := utf8.DecodeRuneInString(strings.TrimLeft(word, "([<"))
		if strings.Contains(word, "@") || strings.Contains(word, "/") && strings.Contains(strings.TrimRight(word, "."), ".") {
			addresses++
		} else if unicode.IsUpper(first) || unicode.IsDigit(first) {
			names++
		}
	}
	label, _, labelled := strings.Cut(sentence, ": ")
	labelled = labelled && len(strings.Fields(label)) <= labelWords
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(sentence, `"”’)`))
	ordinary := len(words) - names - addresses
	return names > ordinary || ordinary < fewWords && (labelled || addresses > 0 || !strings.ContainsRune(".!?…。", last))
}

// Shorten cuts s to about most bytes, between words if it has any.
func Shorten(s string, most int) string {
	if len(s) <= most {
		return s
	}
	s = strings.ToValidUTF8(s[:most], "")
	if space := strings.LastIndexByte(s, ' '); space > most/2 {
		s = s[:space]
	}
	return s + "…"
}

// OpensWith reports whether the block is a paragraph that a description could have been taken from.
func (b Block) OpensWith(description string) bool {
	return description != "" && b.Kind == Paragraph && strings.HasPrefix(text.Squeeze(b.Plain()), strings.TrimSuffix(description, "…"))
}

// OpensParagraph reports whether a description could have been taken from a page's body.
func OpensParagraph(body, description string) bool {
	return slices.ContainsFunc(Split(body), func(b Block) bool { return b.OpensWith(description) })
}
