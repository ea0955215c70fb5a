package contracts

// Subject opens every agent's input.
type Subject struct {
	Topic string `json:"topic"`
	// Today lets a model tell what is recent.
	Today    string `json:"today"`
	Language string `json:"language,omitempty"`
	// Follows is the report that the topic follows up.
	Follows *Earlier `json:"follows,omitempty"`
	// Coverage is how much of the user's documents has been looked at so far, and NotRead names some of the files that it counts as skipped.
	Coverage Examined `json:"coverage,omitzero"`
	NotRead  []string `json:"not_read,omitempty"`
}

// ShownSource is what an agent is told of a source.
type ShownSource struct {
	URL         string `json:"url"`
	Title       string `json:"title,omitempty"`
	PublishedAt string `json:"published_at,omitempty"`
	Status      string `json:"status,omitempty"`
	Preprint    bool   `json:"preprint,omitempty"`
	Version     string `json:"version,omitempty"`
	Query       string `json:"query,omitempty"`
	Pages       int    `json:"pages,omitempty"`
	// UnseenPictures are the pages with pictures that the agent has not been shown, as in "1-4 9".
	UnseenPictures string `json:"unseen_pictures,omitempty"`
	// Headings are for an agent that chooses what to read, and Passages for one that judges.
	Headings []string       `json:"headings,omitempty"`
	Passages []ShownPassage `json:"passages,omitempty"`
}

// Shown returns what every agent is told of the source.
func (s Source) Shown() ShownSource {
	return ShownSource{URL: s.URL, Title: s.Title, PublishedAt: s.PublishedAt, Status: s.Status, Preprint: s.Preprint, Version: s.Version, Query: s.Query}
}

// ShownPassage is a passage that a judge may rely on.
type ShownPassage struct {
	ID      string `json:"id"`
	Heading string `json:"heading,omitempty"`
	Place   string `json:"place,omitempty"`
	Text    string `json:"text"`
	OCR     bool   `json:"ocr,omitempty"`
	// Image is the number of the task's image that the passage is, from 1.
	Image int `json:"image,omitempty"`
}

// ShownFinding is a claim, and where its evidence is in the same input.
type ShownFinding struct {
	ID           string   `json:"id"`
	Title        string   `json:"title,omitempty"`
	Claim        string   `json:"claim"`
	Implications string   `json:"implications,omitempty"`
	Problem      string   `json:"problem,omitempty"`
	PassageIDs   []string `json:"passage_ids,omitempty"`
	SourceURLs   []string `json:"source_urls,omitempty"`
	// Examples are those of its quotes that may be code.
	Examples []string `json:"examples,omitempty"`
}

// ShownSection is a section, with its verified findings where the agent needs them.
type ShownSection struct {
	ID               string         `json:"id"`
	Title            string         `json:"title"`
	Focus            string         `json:"focus,omitempty"`
	GuidingQuestions []string       `json:"guiding_questions,omitempty"`
	Findings         []ShownFinding `json:"findings,omitempty"`
}

// PlannerInput is what the planner is given.
type PlannerInput struct {
	Subject
	SectionCount int `json:"section_count,omitempty"`
	// Documents are the most relevant of the user's, when those are the only sources.
	Documents []ShownSource `json:"documents,omitempty"`
}

// ManagerInput is what the research manager is given.
type ManagerInput struct {
	Subject
	Scope Scope        `json:"scope,omitzero"`
	Plan  ResearchPlan `json:"plan"`
}

// ResearcherInput is what a section researcher is given in one round.
type ResearcherInput struct {
	Subject
	Scope          Scope          `json:"scope,omitzero"`
	Section        PlannedSection `json:"section"`
	OtherSections  []ShownSection `json:"other_sections,omitempty"`
	SourceStrategy []string       `json:"source_strategy,omitempty"`
	// RoundsLeft is how many more times the researcher may ask for text.
	RoundsLeft int `json:"rounds_left"`
	// Found are the claims of earlier rounds, and OpenQuestions what the last one left.
	Found         []string `json:"already_found,omitempty"`
	OpenQuestions []string `json:"open_questions,omitempty"`
	Searched      []string `json:"searched,omitempty"`
	Retrieved
}

// Retrieved is the text that code found for a researcher that cannot search.
type Retrieved struct {
	Sources  []ShownSource `json:"sources,omitempty"`
	Excerpts []Excerpt     `json:"excerpts,omitempty"`
	Pages    []ShownPage   `json:"pages,omitempty"`
	// Notes say where a read gave less than was asked for, or something else, and why a query failed.
	Notes []string `json:"notes,omitempty"`
	// Tables can be queried. A query's result is among the excerpts.
	Tables []DataTable `json:"tables,omitempty"`
}

// Excerpt is a stretch of one source.
type Excerpt struct {
	URL  string `json:"url"`
	Page int    `json:"page,omitempty"`
	// Status is repeated here if the source is a draft or outdated.
	Status  string `json:"status,omitempty"`
	Heading string `json:"heading,omitempty"`
	// Caption has the scale and period of a table's rows.
	Caption string `json:"caption,omitempty"`
	Text    string `json:"text"`
	// Place is such as "printed page 13", if the page goes by another number than its place in the file.
	Place string `json:"place,omitempty"`
	// OCR reports that text on its page was recognised from a picture, and HasPicture that the page shows what its text does not say.
	OCR        bool `json:"ocr,omitempty"`
	HasPicture bool `json:"has_picture,omitempty"`
}

// TargetedInput is what the targeted researcher is given.
type TargetedInput struct {
	Subject
	Scope    Scope             `json:"scope,omitzero"`
	Sections []TargetedSection `json:"sections"`
	Retrieved
}

// TargetedSection is a section that needs more evidence.
type TargetedSection struct {
	PlannedSection
	Issues []string `json:"issues,omitempty"`
}

// ReviewInput is what the verifier and the repairer are given: only the findings
// that have not passed, and each of their passages once.
type ReviewInput struct {
	Subject
	Section           PlannedSection `json:"section"`
	VerificationFocus []string       `json:"verification_focus,omitempty"`
	// Verified counts the section's other findings, which have passed.
	Verified int            `json:"already_verified,omitempty"`
	Findings []ShownFinding `json:"findings"`
	Sources  []ShownSource  `json:"sources"`
}

// CriticInput is what the critic is given.
type CriticInput struct {
	Subject
	Sections []ShownSection `json:"sections"`
	Sources  []ShownSource  `json:"sources,omitempty"`
	// Asked are the questions that have been researched.
	Asked []string `json:"already_asked,omitempty"`
}

// WriterInput is what a section's writer and the synthesizer are given: verified findings only.
type WriterInput struct {
	Subject
	Title string `json:"title"`
	// Section is the one to write. The synthesizer has none.
	Section  PlannedSection `json:"section,omitzero"`
	Sections []ShownSection `json:"sections"`
	Sources  []ShownSource  `json:"sources"`
	// OpenQuestions were searched for, and not answered.
	OpenQuestions []string `json:"open_questions,omitempty"`
	// Alone reports that the text will be the only prose, since there is one section.
	Alone bool `json:"alone,omitempty"`
	// Answer is what the report's answer says from the section's findings, if it has been drafted.
	Answer []string `json:"answer,omitempty"`
	// Failed are the writer's own sentences that it is to mend.
	Failed []ShownSentence `json:"failed,omitempty"`
}

// CheckerInput is what the checker is given.
type CheckerInput struct {
	Subject
	Section   ShownSection    `json:"section,omitzero"`
	Sentences []ShownSentence `json:"sentences"`
	Findings  []ShownFinding  `json:"findings"`
	Sources   []ShownSource   `json:"sources"`
}

// ShownSentence is a sentence or a cell, with what it needs to be read alone.
type ShownSentence struct {
	Sentence
	Table  string `json:"table,omitempty"`
	Row    string `json:"row,omitempty"`
	Column string `json:"column,omitempty"`
	// Context says what a draft's statement is about, and is no evidence.
	Context string `json:"context,omitempty"`
	// PassageIDs are its evidence, for the checker.
	PassageIDs []string `json:"passage_ids,omitempty"`
	Problem    string   `json:"problem,omitempty"`
}
