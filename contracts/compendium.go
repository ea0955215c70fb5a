package contracts

import (
	"strings"
	"time"
)

// Compendium is a finished report: what every output format holds.
//
// Titles, terms, list items and quotes are always plain text. The prose fields
// (Overview, Summary, Claim, Implications) are Markdown unless PlainText is set.
type Compendium struct {
	Title       string    `json:"title"`
	GeneratedAt time.Time `json:"generated_at"`
	Overview    string    `json:"overview"`
	Methodology []string  `json:"methodology,omitempty"`
	Sections    []Section `json:"sections,omitempty"`
	// OpenQuestions were searched for, and no answer was found.
	OpenQuestions []string `json:"open_questions,omitempty"`
	Sources       []Source `json:"sources,omitempty"`

	// Answer is the checked answer, whose prose is Overview. Without it, nothing has checked Overview.
	Answer Text `json:"answer,omitzero"`
	// Review is the table, if the report is a review.
	Review *Review `json:"review,omitempty"`
	// Statements are those of the draft that was checked, in its order.
	Statements []Statement `json:"statements,omitempty"`
	// Topic is the question as the user asked it.
	Topic string `json:"topic,omitempty"`
	// Language is a BCP 47 tag. Quotes stay in their source's language.
	Language string `json:"language,omitempty"`
	// GeneratedBy is an OKF actor, such as "compendium/0.1.0".
	GeneratedBy string `json:"generated_by,omitempty"`
	Status      Status `json:"status,omitempty"`
	// Gaps names what a draft lacks.
	Gaps []string `json:"gaps,omitempty"`
	// Caveat says why the answer is not called verified.
	Caveat string `json:"caveat,omitempty"`
	// Coverage is how much of the user's documents was looked at, and CoverageNote says so in the report's language.
	Coverage     Examined `json:"coverage,omitzero"`
	CoverageNote string   `json:"coverage_note,omitempty"`
	// Extractive reports that no model took part: every claim is a quote.
	Extractive bool `json:"extractive,omitempty"`
	// PlainText reports that prose came from sources or models, and so is shown
	// literally. A blank line separates paragraphs.
	PlainText  bool      `json:"plain_text,omitempty"`
	StaleAfter time.Time `json:"stale_after,omitzero"`
	// Scope is what the research was limited to, so that a refresh keeps to it.
	Scope Scope `json:"scope,omitzero"`
	HandEdits
}

// HandEdits is what a person has done to the OKF page that a value was read from.
type HandEdits struct {
	// Edited reports that the page's own text was changed. Its prose and list
	// items are then Markdown, whatever PlainText says.
	Edited bool `json:"edited,omitempty"`
	// Notes were added to the page under headings of the person's own.
	Notes []Note `json:"notes,omitempty"`
}

// Note is Markdown under a heading that the format does not define.
type Note struct {
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

// Status is an OKF lifecycle state.
type Status string

// The states that a run publishes.
const (
	StatusStable Status = "stable"
	StatusDraft  Status = "draft"
)

// Scope limits which sources may be cited.
type Scope struct {
	Domains        []string `json:"domains,omitempty" yaml:"domains,omitempty"`
	ExcludeDomains []string `json:"exclude_domains,omitempty" yaml:"exclude_domains,omitempty"`
	// Since is the earliest publication date, as YYYY-MM-DD.
	Since string `json:"since,omitempty" yaml:"since,omitempty"`
	// SourcesOnly reports that only the user's own documents were read. The plan
	// then derives from them, and must never reach an agent that can search.
	SourcesOnly bool `json:"sources_only,omitempty" yaml:"sources_only,omitempty"`
	// Scholar reports that the scholarly literature was searched, and NoWeb that the web was not.
	Scholar bool `json:"scholar,omitempty" yaml:"scholar,omitempty"`
	NoWeb   bool `json:"no_web,omitempty" yaml:"no_web,omitempty"`
}

// Section is one part of a compendium.
type Section struct {
	ID               string    `json:"id"`
	Title            string    `json:"title"`
	Focus            string    `json:"focus,omitempty"`
	Summary          string    `json:"summary"`
	KeyTerms         []string  `json:"key_terms,omitempty"`
	GuidingQuestions []string  `json:"guiding_questions,omitempty"`
	Findings         []Finding `json:"findings,omitempty"`
	// Text is the checked account of the findings, whose prose is Summary. Without it, nothing has checked Summary.
	Text Text `json:"text,omitzero"`
	// Unconfirmed findings rest only on sources that could not be read. They
	// have a Reason and no quote, and feed no summary.
	Unconfirmed []Finding `json:"unconfirmed,omitempty"`
	// Verified is set only when every one of Findings passed verification.
	Verified Stamp `json:"verified,omitzero"`
	// Caveat says why the findings or the text are not called verified.
	Caveat     string    `json:"caveat,omitempty"`
	StaleAfter time.Time `json:"stale_after,omitzero"`
	HandEdits
}

// Stamp records who did something, as an OKF actor, and when.
type Stamp struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
}

// Finding is one claim and its evidence. The OKF and XML formats call it an
// insight, and call its claim the evidence.
type Finding struct {
	ID    string `json:"id,omitempty"`
	Title string `json:"title"`
	Claim string `json:"claim"`
	// Implications are interpretation, and are shown as such.
	Implications string `json:"implications,omitempty"`
	// Citations are ids in Compendium.Sources.
	Citations []string `json:"citations,omitempty"`
	Quotes    []Quote  `json:"quotes,omitempty"`
	// Reason says why an unconfirmed finding could not be checked.
	Reason string `json:"reason,omitempty"`
}

// Quote is a span that code cut from the saved text of a source.
type Quote struct {
	SourceID string `json:"source_id"`
	Text     string `json:"text"`
	// Heading is the headings above the span, outermost first, joined by " > ".
	Heading string `json:"heading,omitempty"`
	// Page counts from 1 in paged sources, and is 0 otherwise.
	Page int `json:"page,omitempty"`
	Setting
}

// Setting is how a quote stands in its source.
type Setting struct {
	// Place locates a quote in a source that has no pages, as in "sheet Sales, row 12" or "slide 4".
	Place string `json:"place,omitempty"`
	// OCR reports that the text was recognised from a picture.
	OCR bool `json:"ocr,omitempty"`
	// Code reports a quote from a listing, in which ^ and _ raise and lower nothing.
	Code bool `json:"code,omitempty"`
	// Table is set when the quote is rows of a table. The quote's text then has a line for each row.
	Table *QuotedTable `json:"table,omitempty"`
	// Picture is set when the evidence is a part of the page as it looks, and not its words.
	Picture Picture `json:"picture,omitzero"`
	// Before and After are the source's sentences on either side of the quote.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// QuotedTable is some rows of a source's table, under the table's own header.
type QuotedTable struct {
	Caption string     `json:"caption,omitempty"`
	Header  []string   `json:"header,omitempty"`
	Rows    [][]string `json:"rows"`
}

// InWords puts each cell after its column's name, since on one line nothing else shows which belongs to which.
func (t QuotedTable) InWords() string {
	var rows []string
	for _, row := range t.Rows {
		var cells []string
		for i, cell := range row {
			if cell != "" && i < len(t.Header) && t.Header[i] != "" {
				cell = t.Header[i] + ": " + cell
			}
			if cell != "" {
				cells = append(cells, cell)
			}
		}
		rows = append(rows, strings.TrimSuffix(strings.Join(cells, "; "), ".")+".")
	}
	return strings.Join(strings.Fields(strings.Join(rows, " ")), " ")
}

// Source is a cited document.
type Source struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// URL is a web address or, for a local file, its slash-separated path from
	// the folder that the user named, that folder's own name included.
	URL       string `json:"url"`
	Publisher string `json:"publisher,omitempty"`
	// PublishedAt is free text; YYYY-MM-DD where the source gives a date.
	PublishedAt string    `json:"published_at,omitempty"`
	Revision    string    `json:"revision,omitempty"`
	AccessedAt  time.Time `json:"accessed_at,omitzero"`
	Summary     string    `json:"summary,omitempty"`
	Authors     []string  `json:"authors,omitempty"`
	DOI         string    `json:"doi,omitempty"`
	// Venue is the journal or repository of a scholarly work.
	Venue    string `json:"venue,omitempty"`
	Preprint bool   `json:"preprint,omitempty"`
	// Version names the text that was quoted where a work has several, as in "abstract" or "open copy at Europe PMC".
	Version string `json:"version,omitempty"`
	// Correction is the DOI of a notice that corrects the work.
	Correction string `json:"correction,omitempty"`
	// Status is what the source declares of itself, such as "Rejected" or "Superseded by 703".
	Status string `json:"status,omitempty"`
	// Query is the SQL of which the source is the result. Its URL is then a file's, [QueryMark] and an id.
	Query string `json:"query,omitempty"`
	// TextHash is the hex SHA-256 of the saved text, which is kept in the
	// evidence folder as <TextHash>.txt. It is empty if the source was unreadable.
	TextHash string `json:"text_hash,omitempty"`
	HandEdits
}
