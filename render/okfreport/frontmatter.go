package okfreport

import (
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/okf"
	"compendium/render/internal/model"
	"compendium/render/internal/seal"
)

// frontmatter holds the keys of all three kinds of page, in written order.
// Those that we add avoid the names that people may have given to keys of their own.
type frontmatter struct {
	Type           string `yaml:"type"`
	ID             string `yaml:"id"`
	Title          string `yaml:"title"`
	Description    string `yaml:"description"`
	Resource       string `yaml:"resource,omitempty"`
	Tags           *words `yaml:"tags,omitempty"`
	Timestamp      string `yaml:"timestamp"`
	Profile        string `yaml:"profile,omitempty"`
	ProfileVersion string `yaml:"profile_version,omitempty"`
	Publisher      string `yaml:"publisher,omitempty"`
	PublishedAt    string `yaml:"published_at,omitempty"`
	Revision       string `yaml:"revision,omitempty"`
	Query          string `yaml:"query,omitempty"`
	AccessedAt     string `yaml:"accessed_at,omitempty"`

	DeclaredStatus string                `yaml:"declared_status,omitempty"`
	Scholarly      scholarly             `yaml:"scholarly_record,omitempty"`
	TextHash       string                `yaml:"text_hash,omitempty"`
	Topic          string                `yaml:"topic,omitempty"`
	Focus          string                `yaml:"focus,omitempty"`
	Language       string                `yaml:"language,omitempty"`
	Extractive     bool                  `yaml:"extractive,omitempty"`
	PlainText      bool                  `yaml:"plain_text,omitempty"`
	Edited         bool                  `yaml:"edited,omitempty"`
	Domains        []string              `yaml:"domains,omitempty"`
	ExcludeDomains []string              `yaml:"exclude_domains,omitempty"`
	Since          string                `yaml:"since,omitempty"`
	SourcesOnly    bool                  `yaml:"sources_only,omitempty"`
	Scholar        bool                  `yaml:"scholar_searched,omitempty"`
	NoWeb          bool                  `yaml:"no_web,omitempty"`
	Coverage       contracts.Examined    `yaml:"documents_looked_at,omitempty,flow"`
	Status         string                `yaml:"status,omitempty"`
	Generated      stamp                 `yaml:"generated,omitempty,flow"`
	Verified       stamp                 `yaml:"verified,omitempty,flow"`
	VerifiedExcept string                `yaml:"verified_except,omitempty"`
	TextChecked    stamp                 `yaml:"text_checked,omitempty,flow"`
	SentenceIDs    string                `yaml:"sentence_ids,omitempty"`
	StaleAfter     string                `yaml:"stale_after,omitempty"`
	Statements     []contracts.Statement `yaml:"draft_statements,omitempty"`
	Sources        citations             `yaml:"sources,omitempty"`
}

type stamp struct {
	By string `yaml:"by"`
	At string `yaml:"at,omitempty"`
}

func stampOf(s contracts.Stamp) stamp { return stamp{s.By, model.Timestamp(s.At)} }

type scholarly struct {
	Authors    []string `yaml:"authors,omitempty"`
	Venue      string   `yaml:"venue,omitempty"`
	DOI        string   `yaml:"doi,omitempty"`
	Preprint   bool     `yaml:"preprint,omitempty"`
	Version    string   `yaml:"version,omitempty"`
	Correction string   `yaml:"correction,omitempty"`
}

type citation struct {
	ID       string `yaml:"id"`
	Resource string `yaml:"resource"`
	Title    string `yaml:"title"`
	// label is the text of its footnote.
	label string
}

// UnmarshalYAML takes the last of a list of stamps, and ignores other shapes.
func (s *stamp) UnmarshalYAML(node *yaml.Node) error {
	if n := len(node.Content); node.Kind == yaml.SequenceNode && n > 0 {
		node = node.Content[n-1]
	}
	if node.Kind != yaml.MappingNode {
		return nil
	}
	type fields stamp
	return node.Decode((*fields)(s))
}

type citations []citation

// UnmarshalYAML reads nothing: the list is derived from the body.
func (*citations) UnmarshalYAML(*yaml.Node) error { return nil }

type words []string

// UnmarshalYAML also takes a string with commas.
func (w *words) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*w = strings.Split(node.Value, ",")
		return nil
	}
	return node.Decode((*[]string)(w))
}

var knownKeys = sync.OnceValue(func() map[string]bool {
	keys := map[string]bool{seal.Content: true, seal.Bundle: true}
	for field := range reflect.TypeFor[frontmatter]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		keys[key] = true
	}
	return keys
})

// A document is a page cut at its "---" lines.
type document struct {
	name, front, body string
	mapping           *yaml.Node
}

func parseDocument(name string, data []byte) (document, *Problem) {
	doc := okf.Parse(name, seal.Normal(data))
	for _, p := range doc.Problems {
		switch p.Code {
		case okf.InvalidUTF8:
			return document{}, &Problem{name, p.Line, "invalid_utf8", p.Message}
		case okf.Unreadable, okf.MissingFrontmatter, okf.InvalidFrontmatter, okf.DuplicateKey:
			return document{}, &Problem{name, p.Line, "invalid_frontmatter", p.Message}
		}
	}
	fences := markdown.FindFences(doc.Text)
	d := document{name, doc.Text[fences.Start:fences.End], doc.Body, doc.Frontmatter}
	if d.mapping == nil && isConcept(name) {
		return d, &Problem{name, 1, "invalid_frontmatter", "the frontmatter is not a list of keys and values"}
	}
	return d, nil
}

func (d document) bytes() []byte { return []byte(markdown.Fenced(d.front, d.body)) }

// parsePage is [parseDocument] for a page that is no index, with its keys decoded.
func parsePage(name string, data []byte) (d document, front frontmatter, problem *Problem) {
	if d, problem = parseDocument(name, data); problem != nil {
		return d, front, problem
	}
	err := d.mapping.Decode(&front)
	if err == nil {
		return d, front, nil
	}
	problem = &Problem{d.name, 2, "invalid_frontmatter", err.Error()}
	if match := regexp.MustCompile(`line (\d+): `).FindStringSubmatch(err.Error()); match != nil {
		problem.Line, _ = strconv.Atoi(match[1]) // digits, by the pattern
		problem.Message = "this value is of the wrong kind for its key"
	}
	return d, front, problem
}

// An entry is a top-level key of the frontmatter with all of its lines.
type entry struct{ key, lines string }

func (d document) entries() []entry {
	var entries []entry
	start, offset := 0, 0
	for line := range strings.Lines(d.front) {
		key, _, isKey := strings.Cut(line, ":")
		if len(entries) == 0 || isKey && !strings.ContainsAny(line[:1], " \t-#") {
			entries, start = append(entries, entry{key: strings.Trim(key, `"' `)}), offset
		}
		offset += len(line)
		entries[len(entries)-1].lines = d.front[start:offset]
	}
	return entries
}
