package okf

import (
	"cmp"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

// Meta is the frontmatter that the specification defines. A missing, empty or
// unreadable value is the zero value.
type Meta struct {
	Type        string   `json:"type"`
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Resource    string   `json:"resource,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	// Aliases are other names that a wikilink may use.
	Aliases []string `json:"aliases,omitempty"`
	// Status is in lower case; see [Meta.Lifecycle].
	Status     string    `json:"status,omitempty"`
	StaleAfter time.Time `json:"stale_after,omitzero"`
	// Generated falls back on v0.1's "timestamp" for its time.
	Generated Event `json:"generated,omitzero"`
	// Verified leaves out the reviews that are known to be about another text; see [Reviews].
	Verified []Event  `json:"verified,omitempty"`
	Sources  []Source `json:"sources,omitempty"`
}

// Event is something that an actor did to a page.
type Event struct {
	By string    `json:"by,omitempty" yaml:"by"`
	At time.Time `json:"at,omitzero" yaml:"at,omitempty"`
}

// Source is an entry of "sources". A bare string is read as its resource.
type Source struct {
	ID           string    `json:"id,omitempty" yaml:"id,omitempty"`
	Resource     string    `json:"resource" yaml:"resource"`
	Title        string    `json:"title,omitempty" yaml:"title,omitempty"`
	Author       string    `json:"author,omitempty" yaml:"author,omitempty"`
	LastModified time.Time `json:"last_modified,omitzero" yaml:"last_modified,omitempty"`
	Line         int       `json:"-" yaml:"-"`
}

// Trust is a page's trust tier.
type Trust string

// The tiers, lowest first.
const (
	Unverified       Trust = "unverified"
	MachineConfirmed Trust = "machine-confirmed"
	HumanReviewed    Trust = "human-reviewed"
)

// The statuses that the specification names.
const (
	Draft      = "draft"
	Stable     = "stable"
	Deprecated = "deprecated"
)

// Trust derives the tier from who verified the page.
func (m *Meta) Trust() Trust {
	tier := Unverified
	for _, event := range m.Verified {
		if strings.HasPrefix(event.By, "human:") {
			return HumanReviewed
		}
		tier = MachineConfirmed
	}
	return tier
}

// Lifecycle is the page's status, which is [Stable] unless it says otherwise.
func (m *Meta) Lifecycle() string { return cmp.Or(m.Status, Stable) }

// Stale reports whether the page is past its "stale_after".
func (m *Meta) Stale(now time.Time) bool {
	return !m.StaleAfter.IsZero() && !now.Before(m.StaleAfter)
}

var timeLayouts = []string{
	time.RFC3339, time.DateOnly, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07",
	"2006-01-02T15:04Z07:00", "2006-01-02T15:04", "20060102T150405Z0700",
}

// ParseTime reads an ISO 8601 date, with or without time and zone. A time
// without a zone is in UTC.
func ParseTime(s string) (time.Time, bool) {
	// YAML allows a space before the time and another before the zone.
	s = strings.ReplaceAll(strings.Replace(strings.ToUpper(s), " ", "T", 1), " ", "")
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, s); err == nil {
			return t.UTC(), true
		}
	}
	return time.Time{}, false
}

func (d *Document) readMeta() {
	d.reportDuplicateKeys()
	d.Meta = Meta{
		Type:        d.text("type"),
		Title:       d.text("title"),
		Description: d.text("description"),
		Resource:    d.String("resource"),
		Tags:        names(d.Value("tags")),
		Aliases:     names(d.Value("aliases")),
		Status:      strings.ToLower(d.text("status")),
		StaleAfter:  d.time(d.Frontmatter, "stale_after"),
		Generated:   d.event(d.Value("generated")),
	}
	if legacy := d.time(d.Frontmatter, "timestamp"); d.Generated.At.IsZero() {
		d.Generated.At = legacy
	}
	d.readReviews()
	for _, item := range items(d.Value("sources")) {
		d.Sources = append(d.Sources, d.source(item))
	}
}

func (d *Document) reportDuplicateKeys() {
	seen := map[string]bool{}
	for at := 0; at < len(d.Frontmatter.Content); at += 2 {
		key := d.Frontmatter.Content[at]
		if seen[key.Value] {
			d.report(key.Line, Warning, DuplicateKey, "%q is set twice; the last value counts", key.Value)
		}
		seen[key.Value] = true
	}
}

func (d *Document) text(key string) string {
	node := d.Value(key)
	if node != nil && len(node.Content) > 0 {
		d.report(node.Line, Warning, BadField, "%q should be text; put its value in quotes", key)
	}
	return scalar(node)
}

func (d *Document) time(mapping *yaml.Node, key string) time.Time {
	node := Lookup(mapping, key)
	if isEmpty(node) {
		return time.Time{}
	}
	t, ok := ParseTime(scalar(node))
	if !ok {
		d.report(node.Line, Error, BadTimestamp, "%s: %.60q is not a time such as 2026-06-30T14:00:00Z", key, node.Value)
	}
	return t
}

func (d *Document) event(node *yaml.Node) Event {
	return Event{By: scalar(Lookup(node, "by")), At: d.time(node, "at")}
}

func (d *Document) source(node *yaml.Node) Source {
	if node.Kind == yaml.ScalarNode {
		return Source{Resource: scalar(node), Line: node.Line}
	}
	field := func(key string) string { return scalar(Lookup(node, key)) }
	return Source{field("id"), field("resource"), field("title"), field("author"), d.time(node, "last_modified"), node.Line}
}

// names reads a list of strings, or one string with commas.
func names(node *yaml.Node) []string {
	var list []string
	for name := range strings.SplitSeq(scalar(node), ",") {
		if name = strings.TrimSpace(name); name != "" {
			list = append(list, name)
		}
	}
	if node != nil && node.Kind == yaml.SequenceNode {
		for _, item := range items(node) {
			if name := scalar(item); name != "" {
				list = append(list, name)
			}
		}
	}
	return list
}
