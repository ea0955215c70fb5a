// Package okfreport reads, writes and checks a compendium as a strict OKF bundle:
// version 1 of the profile "compendiumscribe", with OKF v0.2 provenance in the
// extra keys and headings that the profile allows.
package okfreport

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

// TablePage has the table of a review.
const TablePage = "table.md"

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
	headCaveat      = "Caveat on Checking"
	headCoverage    = "Documents Looked At"
	headGaps        = "Gaps"
	headUnconfirmed = "Unconfirmed"
	headSources     = "Sources"
	headClaim       = "Claim"
	headQuotes      = "Quotes"
	headReason      = "Reason"
)

const (
	findingPrefix = "Finding "
	// doubtPrefix starts the line that names a finding's superseded or draft sources.
	doubtPrefix = "**Source status:** "
	// openQuestionsLead and notSeenLead say what the profile's heading cannot.
	openQuestionsLead = "Not found in the sources that were read:"
	notSeenLead       = "Not found in the passages seen; the rest of the documents may have an answer:"
	preprint          = "Preprint"
	// localScheme keeps the path of a local source from being read as a path in the bundle.
	localScheme = "file:"
)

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

func sectionPage(id string) string { return "sections/" + slug(id) + ".md" }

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
