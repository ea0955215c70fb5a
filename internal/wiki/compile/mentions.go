package compile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

var titleWord = text.Pattern(`[\pL\pN\pM][\pL\pN\pM+#]*`)

// titleKey is a title's words, in lower case and the singular.
func titleKey(title string) (key string) {
	for _, word := range titleWord().FindAllString(title, -1) {
		key += strings.TrimSuffix(strings.ToLower(word), "s") + " "
	}
	return key
}

// sharedHeadings returns the keys of the headings that several documents use, among the wiki's and these.
func (f *folding) sharedHeadings(documents []*Document) map[string]bool {
	shared, firstUser := map[string]bool{}, map[string]string{}
	use := func(user, heading string) {
		key := titleKey(heading)
		if firstUser[key] = cmp.Or(firstUser[key], user); firstUser[key] != user {
			shared[key] = true
		}
	}
	for _, page := range f.Base.Concepts() {
		for _, h := range page.Headings {
			if page.Type != wikistore.SourceType {
				use(append(slices.Clip(page.Sources), okf.Source{ID: page.Path})[0].ID, h.Text)
			}
		}
	}
	for _, doc := range documents {
		rec, _ := f.sources.find(doc)
		for _, b := range doc.split() {
			if b.Kind == blocks.Heading {
				use(cmp.Or(rec, &record{id: doc.Origin}).id, b.Title)
			}
		}
	}
	return shared
}

// mention is the page that a title stands for. A section that headings made is on its own document's
// subject, whatever its title, so it has that source in within, and only that document's text leads to it.
type mention struct{ page, within string }

// mentions maps the key of each title that names one page to that page, and the key's beginnings to nothing.
type mentions map[string]mention

func (f *folding) newMentions(layouts []*layout) mentions {
	m, named := mentions{}, map[string][]mention{}
	for _, l := range layouts {
		for _, t := range l.topics {
			to := mention{page: t.path}
			if t.parent != nil || l.source.retired() {
				to.within = l.source.id
			}
			named[titleKey(t.heading)] = append(named[titleKey(t.heading)], to)
		}
	}
	for name := range f.linkable {
		page := f.Base.Page(name)
		if page == nil {
			continue
		}
		key := titleKey(cmp.Or(topHeading(page), page.Name()))
		if !wikistore.IsSection(page) && !slices.ContainsFunc(named[key], func(known mention) bool { return known.page == name }) {
			named[key] = append(named[key], mention{page: name})
		}
	}
	for key, pages := range named {
		// "For statements" is in many sentences that are not about them.
		if first, _, _ := strings.Cut(key, " "); len(slices.Compact(pages)) > 1 || f.shared[key] || text.IsStopWord(first) {
			continue
		}
		for end := range key {
			if _, known := m[key[:end+1]]; key[end] == ' ' && !known {
				m[key[:end+1]] = mention{}
			}
		}
		m[key] = pages[0]
	}
	return m
}

// in returns the pages that a topic's prose names, in order.
func (m mentions) in(l *layout, t *topic) (found []string) {
	for _, i := range t.blocks {
		b := l.doc.split()[i]
		if b.Kind != blocks.Paragraph && b.Kind != blocks.Other {
			continue
		}
		prose := linkTargets().ReplaceAllString(b.Text, "]")
		words := titleWord().FindAllStringIndex(prose, -1)
		for first := range words {
			key := ""
			for n, word := range words[first:] {
				key += strings.TrimSuffix(strings.ToLower(prose[word[0]:word[1]]), "s") + " "
				to, begins := m[key]
				if !begins {
					break
				}
				// One word is a title only where it is written as a name.
				if to.page != "" && (to.within == "" || to.within == l.source.id) && (n > 0 || isName(prose, word[0])) && !slices.Contains(found, to.page) {
					found = append(found, to.page)
				}
			}
		}
	}
	return found
}

// isName reports whether the word at this offset has a capital that no sentence's start explains.
func isName(s string, at int) bool {
	first, _ := utf8.DecodeRuneInString(s[at:])
	before, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(s[:at], " "))
	return unicode.IsUpper(first) && (unicode.IsLower(before) || before == ',')
}
