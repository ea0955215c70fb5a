// Package bibliography writes a compendium's sources for reference managers,
// each under its id in the report.
package bibliography

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/render/internal/display"
	"compendium/render/internal/model"
)

// A work is a source in the terms that both formats share.
type work struct {
	contracts.Source
	key     string
	kind    kind
	authors []name
	// issued is the year, month and day, as far as they are known.
	issued []int
	note   string
}

// A kind names a type of work in BibTeX and in CSL.
type kind struct{ bibtex, csl string }

var (
	article  = kind{"article", "article-journal"}
	preprint = kind{"misc", "article"}
	webPage  = kind{"misc", "webpage"}
	document = kind{"misc", "document"}
)

// A name is a person's, in parts, or else literal.
type name struct {
	Family  string `json:"family,omitempty"`
	Given   string `json:"given,omitempty"`
	Suffix  string `json:"suffix,omitempty"`
	Literal string `json:"literal,omitempty"`
}

func works(c *contracts.Compendium) []work {
	var list []work
	keys := map[string]bool{}
	for _, s := range model.Tidy(c).Sources {
		w := work{Source: s, key: notInKey().ReplaceAllString(s.ID, "_"), kind: document, issued: dateParts(s.PublishedAt)}
		for keys[strings.ToLower(w.key)] {
			w.key += "x"
		}
		keys[strings.ToLower(w.key)] = true
		isOnWeb := display.WebLink(s.URL) != ""
		switch {
		case s.Preprint:
			w.kind = preprint
		case s.Venue != "":
			w.kind = article
		case isOnWeb:
			w.kind = webPage
		}
		notes := []string{map[bool]string{true: "Preprint"}[s.Preprint], model.Named("Status: ", s.Status), model.Named("Quoted version: ", s.Version), model.Named("Corrected by doi:", s.Correction)}
		if w.issued == nil {
			notes = append(notes, model.Named("Published ", s.PublishedAt))
		}
		if !isOnWeb {
			notes, w.URL = append(notes, model.Named("File: ", s.URL)), ""
		}
		w.note = text.OneLine(strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), ". "))
		for _, author := range s.Authors {
			w.authors = append(w.authors, nameOf(author))
		}
		list = append(list, w)
	}
	return list
}

// notInKey matches what BibTeX and pandoc do not both take in a key.
var notInKey = text.Pattern(`[^A-Za-z0-9]`)

// dateParts reads a date in the forms that sources give. It is nil for any other text.
func dateParts(date string) []int {
	if t, err := model.ParseTime(date); err == nil && !t.IsZero() {
		return []int{t.Year(), int(t.Month()), t.Day()}
	}
	for i, layouts := range [][]string{{"2006"}, {"2006-01", "January 2006"}, {"2 January 2006", "January 2, 2006", "2-Jan-2006"}} {
		for _, layout := range layouts {
			if t, err := time.Parse(layout, date); err == nil {
				return []int{t.Year(), int(t.Month()), t.Day()}[:i+1]
			}
		}
	}
	return nil
}

// nameOf reads "Given Family" and "Family, Given". A group's name stays whole.
func nameOf(author string) (n name) {
	const mostWords = 6
	author = text.OneLine(author)
	groupWords := strings.Fields("and for of the group team consortium collaboration committee investigators network society university institute organization organisation project")
	words := strings.Fields(author)
	isGroup := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(groupWords, strings.ToLower(word)) })
	if isGroup || len(words) < 2 || len(words) > mostWords {
		return name{Literal: author}
	}
	if last := words[len(words)-1]; len(words) > 2 && slices.Contains([]string{"Jr", "Sr", "II", "III"}, strings.TrimSuffix(last, ".")) {
		n.Suffix, words = last, words[:len(words)-1]
	}
	if family, given, found := strings.Cut(strings.Join(words, " "), ", "); found {
		n.Family, n.Given = family, strings.TrimSuffix(given, ",")
		return n
	}
	// The family name starts at a particle such as "van", or else is the last word.
	at := 1 + slices.IndexFunc(words[1:], func(word string) bool { return unicode.IsLower([]rune(word)[0]) })
	if at == 0 {
		at = len(words) - 1
	}
	n.Family, n.Given = strings.TrimSuffix(strings.Join(words[at:], " "), ","), strings.Join(words[:at], " ")
	return n
}
