package contracts

// Subject opens every agent's input.
type Subject struct {
	Topic string `json:"topic"`
	// Today lets a model tell what is recent.
	Today    string `json:"today"`
	Language string `json:"language,omitempty"`
}

// PlannerInput is what the planner is given.
type PlannerInput struct {
	Subject
	SectionCount int `json:"section_count,omitempty"`
	// Outline lists the user's documents, when they are the only sources.
	Outline []string `json:"outline,omitempty"`
}

// ManagerInput is what the research manager is given.
type ManagerInput struct {
	Subject
	Scope Scope        `json:"scope,omitzero"`
	Plan  ResearchPlan `json:"plan"`
}

// ResearcherInput is what a section researcher is given.
type ResearcherInput struct {
	Subject
	Scope          Scope          `json:"scope,omitzero"`
	Section        PlannedSection `json:"section"`
	OtherSections  []string       `json:"other_sections,omitempty"`
	SourceStrategy []string       `json:"source_strategy,omitempty"`
	Excerpts       []Excerpt      `json:"excerpts,omitempty"`
}

// Excerpt is text that we retrieved for a researcher without hosted search.
type Excerpt struct {
	URL     string `json:"url"`
	Title   string `json:"title,omitempty"`
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text"`
}

// TargetedInput is what the targeted researcher is given.
type TargetedInput struct {
	Subject
	Scope    Scope             `json:"scope,omitzero"`
	Sections []TargetedSection `json:"sections"`
	Excerpts []Excerpt         `json:"excerpts,omitempty"`
}

// TargetedSection is a section that needs more evidence.
type TargetedSection struct {
	PlannedSection
	Issues []string `json:"issues,omitempty"`
}

// ReviewInput is what the verifier and the repairer are given.
type ReviewInput struct {
	Subject
	Section           PlannedSection `json:"section"`
	VerificationFocus []string       `json:"verification_focus,omitempty"`
	Findings          []ShownFinding `json:"findings"`
	// Issues are the verifier's, for the repairer.
	Issues []string `json:"issues,omitempty"`
}

// ShownFinding is a claim beside its passages.
type ShownFinding struct {
	ID           string        `json:"id"`
	Title        string        `json:"title"`
	Claim        string        `json:"claim"`
	Implications string        `json:"implications,omitempty"`
	Problem      string        `json:"problem,omitempty"`
	Sources      []ShownSource `json:"sources,omitempty"`
}

// ShownSource is one source's passages for a claim.
type ShownSource struct {
	URL         string         `json:"url"`
	Title       string         `json:"title,omitempty"`
	PublishedAt string         `json:"published_at,omitempty"`
	Passages    []ShownPassage `json:"passages"`
}

// ShownPassage is a passage that the verifier may name.
type ShownPassage struct {
	ID      string `json:"id"`
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text"`
}

// SynthesizerInput is what the synthesizer is given: verified findings only.
type SynthesizerInput struct {
	Subject
	Title         string         `json:"title"`
	Sections      []ShownSection `json:"sections"`
	OpenQuestions []string       `json:"open_questions,omitempty"`
}

// ShownSection is a section's verified findings.
type ShownSection struct {
	ID       string         `json:"id"`
	Title    string         `json:"title"`
	Findings []ShownFinding `json:"findings"`
}
