// Package profile reads, writes and checks a compendium as a strict OKF bundle:
// version 1 of the profile "compendiumscribe", with OKF v0.2 provenance in the
// extra keys and headings that the profile allows.
package profile

import (
	"strings"
)

// Files is a bundle in memory, keyed by slash-separated path.
type Files = map[string][]byte

// The profile's name and version.
const (
	Name    = "compendiumscribe"
	Version = "1"
)

// RootPage is the page that makes a folder a compendium.
const RootPage = "compendium.md"

const (
	rootIndex     = "index.md"
	sectionsIndex = "sections/index.md"
	sourcesIndex  = "sources/index.md"

	typeRoot    = "Compendium"
	typeSection = "Compendium Section"
	typeSource  = "Source"
)

// The profile's headings, which are English in every language.
const (
	headOverview      = "Overview"
	headMethodology   = "Methodology"
	headOpenQuestions = "Open Questions"
	headSummary       = "Summary"
	headQuestions     = "Guiding Questions"
	headInsights      = "Insights"
	headEvidence      = "Evidence"
	headImplications  = "Implications"
	headCitations     = "Citations"
	headCitation      = "Citation"
)

// The headings that we add.
const (
	headGaps        = "Gaps"
	headUnconfirmed = "Unconfirmed"
	headSources     = "Sources"
	headClaim       = "Claim"
	headQuotes      = "Quotes"
	headReason      = "Reason"
)

const (
	findingPrefix = "Finding "
	// localScheme keeps the path of a local source from being read as a path in the bundle.
	localScheme = "file:"
)

// frontmatter holds the keys of all three kinds of page, in written order.
type frontmatter struct {
	Type           string    `yaml:"type"`
	ID             string    `yaml:"id"`
	Title          string    `yaml:"title"`
	Description    string    `yaml:"description"`
	Resource       string    `yaml:"resource,omitempty"`
	Tags           *[]string `yaml:"tags,omitempty"`
	Timestamp      string    `yaml:"timestamp"`
	Profile        string    `yaml:"profile,omitempty"`
	ProfileVersion string    `yaml:"profile_version,omitempty"`
	Publisher      string    `yaml:"publisher,omitempty"`
	PublishedAt    string    `yaml:"published_at,omitempty"`
	Revision       string    `yaml:"revision,omitempty"`
	AccessedAt     string    `yaml:"accessed_at,omitempty"`

	TextHash       string     `yaml:"text_hash,omitempty"`
	Topic          string     `yaml:"topic,omitempty"`
	Focus          string     `yaml:"focus,omitempty"`
	Language       string     `yaml:"language,omitempty"`
	Extractive     bool       `yaml:"extractive,omitempty"`
	PlainText      bool       `yaml:"plain_text,omitempty"`
	Edited         bool       `yaml:"edited,omitempty"`
	Domains        []string   `yaml:"domains,omitempty"`
	ExcludeDomains []string   `yaml:"exclude_domains,omitempty"`
	Since          string     `yaml:"since,omitempty"`
	Status         string     `yaml:"status,omitempty"`
	Generated      stamp      `yaml:"generated,omitempty,flow"`
	Verified       stamp      `yaml:"verified,omitempty,flow"`
	StaleAfter     string     `yaml:"stale_after,omitempty"`
	Sources        []citation `yaml:"sources,omitempty"`
}

type stamp struct {
	By string `yaml:"by"`
	At string `yaml:"at,omitempty"`
}

type citation struct {
	ID       string `yaml:"id"`
	Resource string `yaml:"resource"`
	Title    string `yaml:"title"`
}

// slug is the profile's file name for an id. Unlike our other slugs it is
// ASCII, because Compendium Scribe checks file names against it.
func slug(id string) string {
	s := strings.Join(strings.FieldsFunc(strings.ToLower(id), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
	if s = strings.TrimRight(s[:min(len(s), 100)], "-"); s == "" {
		return "page"
	}
	return s
}

// SectionPage is the path of the page that is written for a section.
func SectionPage(id string) string { return "sections/" + slug(id) + ".md" }

func sourcePage(id string) string { return "sources/" + slug(id) + ".md" }

// footnoteLabel is the id itself where Markdown allows that.
func footnoteLabel(id string) string {
	if strings.ToLower(id) == slug(id) {
		return id
	}
	return slug(id)
}

// hasScheme reports whether address starts like "https:" or "urn:".
func hasScheme(address string) bool {
	scheme, _, found := strings.Cut(address, ":")
	return found && len(scheme) > 1 && strings.Trim(strings.ToLower(scheme), "abcdefghijklmnopqrstuvwxyz0123456789+.-") == ""
}
