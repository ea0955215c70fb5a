package content

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"compendium/internal/base/text"
)

// Meta is what a document declares of itself. Any of it may be empty.
type Meta struct {
	Title, Publisher string
	// PublishedAt is YYYY-MM-DD.
	PublishedAt                string
	Revision, Language         string
	Authors                    []string
	DOI                        string
	status, successor, updated string
}

const maxAuthors = 100

var (
	doi          = text.Pattern(`\b10\.\d{4,9}/[^\s"<>]*[^\s"<>.,;)\]]`)
	mailAddress  = text.Pattern(`\s*(?:<[^<>]*>|\([^()]*@[^()]*\))`)
	betweenNames = text.Pattern(`\s*(?:[,;]\s*and\s|[,;&]|\sand\s)\s*`)
)

// Declare takes a named field of frontmatter, a field list or a file's
// properties, and reports whether it knows the name. The first value stands.
func (m *Meta) Declare(name, value string) bool {
	value = text.Squeeze(value)
	switch strings.NewReplacer("-", " ", "_", " ").Replace(strings.ToLower(name)) {
	case "title":
		m.Title = cmp.Or(m.Title, value)
	case "publisher":
		m.Publisher = cmp.Or(m.Publisher, value)
	case "published", "date", "created":
		m.PublishedAt = cmp.Or(m.PublishedAt, Date(value))
	case "revision", "version":
		m.Revision = cmp.Or(m.Revision, value)
	case "last updated", "last update", "updated", "last modified", "modified", "last revised", "revised":
		m.updated = cmp.Or(m.updated, value)
	case "language", "lang":
		m.Language = cmp.Or(m.Language, value)
	case "doi":
		m.DOI = cmp.Or(m.DOI, doi().FindString(value))
	case "status", "content status":
		m.status = cmp.Or(m.status, value)
	case "superseded by", "obsoleted by", "replaced by":
		m.successor = cmp.Or(m.successor, value)
	case "author", "authors", "author(s)":
		if m.Authors == nil {
			m.addAuthors(value)
		}
	default:
		return false
	}
	return true
}

func (m *Meta) addAuthors(list string) {
	list = mailAddress().ReplaceAllString(list, "")
	names := betweenNames().Split(list, -1)
	switch {
	case strings.Contains(list, ";"):
		names = strings.Split(list, ";")
	case len(names) == 2 && strings.Contains(list, ",") && !strings.Contains(names[0], " "):
		names = []string{list} // Curie, Marie
	}
	for _, name := range names {
		m.AddAuthor(name)
	}
}

// AddAuthor adds one person, whose name may hold a comma.
func (m *Meta) AddAuthor(name string) {
	name = text.Squeeze(name)
	if name != "" && len(name) < 200 && !strings.Contains(name, "://") && len(m.Authors) < maxAuthors && !slices.Contains(m.Authors, name) {
		m.Authors = append(m.Authors, name)
	}
}

// Status is such as "Rejected" or "Superseded by 703".
func (m *Meta) Status() string {
	switch {
	case m.successor == "":
		return m.status
	case m.status == "" || strings.EqualFold(m.status, "superseded"):
		return "Superseded by " + m.successor
	}
	return m.status + ", superseded by " + m.successor
}

// openingBlocks is how far into a document a line such as "Status: Draft" is taken to be about the document.
const openingBlocks = 12

var openingField = text.Pattern(`(?i)^(status|superseded[- ]by|obsoleted by|authors?|author\(s\)|doi|date|created|published|(?:last[- ])?(?:updated?|modified|revised))\s*(?::|\|)\s*(.{0,200})$`)

// DeclareOpening takes the fields that a document prints before its first paragraph of prose.
// A document that says only when it was last updated is dated by that.
func (c *Content) DeclareOpening(blocks []text.Block) {
	m := &c.Meta
	m.readOpening(blocks, c.Page == nil && !c.LabelsByLayout)
	m.PublishedAt = cmp.Or(m.PublishedAt, Date(m.updated))
	if updated := cmp.Or(Date(m.updated), m.updated); updated != m.PublishedAt && len(updated) <= 40 && strings.ContainsAny(updated, "0123456789") {
		m.Revision = cmp.Or(m.Revision, updated)
	}
}

// loneDate matches a line that is nothing but a date, as under the title of a memo.
var loneDate = text.Pattern(`^(?:Dated:? (?:as of )?)?(?:\d{4}-\d\d-\d\d|(?:\d\d? )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*,? (?:\d\d?(?:st|nd|rd|th)?,? )?\d{4})\\?$`)

// readOpening takes a lone date only if asked, since at the top of a web page it may be today's.
func (m *Meta) readOpening(blocks []text.Block, takesLoneDate bool) {
	seen, headings := 0, 0
	for i, block := range blocks {
		if block.Kind == text.Aside {
			continue
		}
		if seen++; block.Kind == text.Heading {
			headings++
		}
		if seen > openingBlocks || headings > 1 || block.Kind == text.Code || len(block.Text) > 1000 {
			return
		}
		if block.Header && strings.Count(block.Text, "|") > 0 && i+1 < len(blocks) && !openingField().MatchString(blocks[i+1].Text) {
			return // the names of columns, as in "Status | Count"
		}
		for line := range strings.Lines(block.Text) {
			match := openingField().FindStringSubmatch(strings.TrimSpace(line))
			switch {
			case match == nil && len(line) > 150:
				return
			case match == nil && takesLoneDate && block.Kind == text.Paragraph && (block.Place == "" || block.Place == "slide 1") && loneDate().MatchString(strings.TrimSpace(line)):
				m.updated = cmp.Or(m.updated, strings.Trim(line, " \n\\"))
			case match == nil || strings.Contains(match[2], "|"):
			case match[2] == "" && i+1 < len(blocks) && len(blocks[i+1].Text) <= 200:
				m.declareShort(match[1], blocks[i+1].Text) // a term and its definition
			default:
				m.declareShort(match[1], match[2])
			}
		}
	}
}

func (m *Meta) declareShort(name, value string) {
	if !strings.EqualFold(name, "status") || text.CountWords(value) <= 6 {
		m.Declare(name, value)
	}
}

var datePattern = text.Pattern(`\d{4}[-/]\d\d?[-/]\d\d?|[A-Z][a-z]{2,8} \d\d?(?:st|nd|rd|th)?,? \d{4}|\d\d?[ -][A-Z][a-z]{2,8}[ -]\d{4}|\d{8}`)

var ordinal = text.Pattern(`(\d)(?:st|nd|rd|th)`)

// Date returns, as YYYY-MM-DD, the date in the first candidate that has an unambiguous one.
func Date(candidates ...string) string {
	for _, candidate := range candidates {
		if candidate == "" {
			continue
		}
		found := strings.NewReplacer("-", " ", "/", " ", ",", "").Replace(datePattern().FindString(candidate))
		found = ordinal().ReplaceAllString(found, "$1")
		for _, layout := range []string{"2006 1 2", "January 2 2006", "Jan 2 2006", "2 January 2006", "2 Jan 2006", "20060102"} {
			if date, err := time.Parse(layout, found); err == nil && date.Year() >= 1000 { // programs write the year 1 or 101 for none
				return date.Format(time.DateOnly)
			}
		}
	}
	return ""
}
