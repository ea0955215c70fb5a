package contracts

// Offline reports whether the profile has no model, so that its research is a search by words.
func (p Profile) Offline() bool { return p.API == NoAPI }

// Matches is what a search by words found. No model has judged whether any of it answers the question.
type Matches struct {
	// Passages are all that the report quotes, each section's best first.
	Passages []Match `json:"passages"`
	// Lacks are the words of the question that none of the passages has.
	Lacks []string `json:"lacks,omitempty"`
}

// Match is a passage that has words of a question.
type Match struct {
	// Finding is its id in the report.
	Finding string `json:"finding"`
	Text    string `json:"text"`
	URL     string `json:"url"`
	Page    int    `json:"page,omitempty"`
	// Lacks are the words of its section's question that are not in it, its headings, or its source's name and date.
	Lacks []string `json:"lacks,omitempty"`
}
