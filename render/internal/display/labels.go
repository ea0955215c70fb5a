package display

import (
	"embed"
	"strings"
	"time"

	"golang.org/x/text/language"
	"gopkg.in/yaml.v3"

	"compendium/contracts"
)

//go:embed labels/*.yaml
var labelFiles embed.FS

// Labels are the fixed words of a report in one language. A field with no tag has its name, in lower case, as its key.
type Labels struct {
	// Lang is the report's BCP 47 tag, and Dir is "ltr" or "rtl".
	Lang, Dir string `yaml:"-"`
	// States name each state of a review's cell but the verified one.
	States map[contracts.CellState]string `yaml:"states"`
	// The page's controls.
	Contents, Search, Filter, Close, Theme, Loading, More string
	// The kinds of report, and their parts.
	Report, Extractive, Answer, Overview, Findings, Quotes, Sources, Map, Methodology, Document string
	// How far something was checked, and what kind of statement it is.
	Verified, Quoted, Unchecked, Unconfirmed, Draft, Edited, Interpretation, Judgement, Calculation, Disagreement string
	// What is said of a source. Page has a %d for its number.
	Page, Accessed, Status, Preprint, Version, Correction, OCR string

	NoResults        string `yaml:"no_results"`
	GuidingQuestions string `yaml:"guiding_questions"`
	KeyTerms         string `yaml:"key_terms"`
	CitedIn          string `yaml:"cited_in"`
	OpenPassage      string `yaml:"open_passage"`
	ReviewAfter      string `yaml:"review_after"`
	NotFound         string `yaml:"not_found"`
	NotSeen          string `yaml:"not_seen"`
	FromPicture      string `yaml:"from_picture"`
	WorkingNotes     string `yaml:"working_notes"`
	NotFoundNote     string `yaml:"not_found_note"`
	NotSeenNote      string `yaml:"not_seen_note"`
	ExtractiveNote   string `yaml:"extractive_note"`
	VerifiedNote     string `yaml:"verified_note"`
	UnconfirmedNote  string `yaml:"unconfirmed_note"`
	TraceNote        string `yaml:"trace_note"`
	UncheckedNote    string `yaml:"unchecked_note"`
}

// LabelsFor returns the labels of a language, or English ones if there are none.
func LabelsFor(tag string) *Labels {
	parsed, err := language.Parse(tag)
	if err != nil || parsed == language.Und {
		parsed = language.English
	}
	base, _ := parsed.Base()
	data, err := labelFiles.ReadFile("labels/" + base.String() + ".yaml")
	if err != nil {
		data, _ = labelFiles.ReadFile("labels/en.yaml") // embedded
	}
	labels := &Labels{}
	if err := yaml.Unmarshal(data, labels); err != nil {
		panic(err) // a test reads every file
	}
	labels.Lang, labels.Dir = parsed.String(), "ltr"
	switch script, _ := parsed.Script(); script.String() {
	case "Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm":
		labels.Dir = "rtl"
	}
	return labels
}

// Missing says why a cell has no text.
func (l *Labels) Missing(cell Sentence) string {
	switch cell.Kind {
	case contracts.Failed:
		return l.States[contracts.CellFailed]
	case contracts.NotExamined:
		return l.NotSeen
	}
	return l.NotFound
}

func (l *Labels) isEnglish() bool { return l.Lang == "en" || strings.HasPrefix(l.Lang, "en-") }

// Date is in words in English, and otherwise ISO 8601, which needs no translation.
func (l *Labels) Date(t time.Time) string {
	switch {
	case t.IsZero():
		return ""
	case l.isEnglish():
		return t.Format("2 January 2006")
	case l.Dir == "rtl":
		return "\u200e" + t.Format(time.DateOnly) // after Arabic letters its parts would swap
	}
	return t.Format(time.DateOnly)
}
