package contracts

// Task is what a run does.
type Task string

// The tasks.
const (
	TaskResearch Task = "research"
	TaskPlan     Task = "plan"
	TaskRefresh  Task = "refresh"
)

// Request is what the user asked for. It is saved when a run starts, and every
// recovery follows it. Approval of a paid follow-up is never part of it.
type Request struct {
	Task    Task     `json:"task"`
	Topic   string   `json:"topic"`
	Formats []string `json:"formats,omitempty"`
	Font    string   `json:"font,omitempty"`
	Library string   `json:"library,omitempty"`
	// Sources are absolute paths and URLs. SourcesHash is the SHA-256 of the
	// copy of their text that the run works from.
	Sources     []string `json:"sources,omitempty"`
	SourcesHash string   `json:"sources_hash,omitempty"`
	// Documents and Skipped count the files of Sources that were and were not read.
	Documents int `json:"documents,omitempty"`
	Skipped   int `json:"skipped,omitempty"`
	// Sections is how many to plan; 0 leaves it to the planner.
	Sections   int      `json:"sections,omitempty"`
	Language   string   `json:"language,omitempty"`
	Scope      Scope    `json:"scope,omitzero"`
	AllowHosts []string `json:"allow_hosts,omitempty"`
	// Plan takes the planner's place.
	Plan    *ResearchPlan `json:"plan,omitempty"`
	Refresh *Refresh      `json:"refresh,omitempty"`
	Compile *Compile      `json:"compile,omitempty"`
}

// Web reports whether any agent of the run may search.
func (r Request) Web() bool { return !r.Scope.SourcesOnly }

// Refresh is the compendium that a refresh amends. The request's plan holds
// the sections to research again.
type Refresh struct {
	// Bundle is the OKF folder's path from the folder of the sidecars.
	Bundle string     `json:"bundle"`
	Before Compendium `json:"before"`
	// Outdated are the ids of the findings whose quotes no longer stand.
	Outdated []string `json:"outdated,omitempty"`
}

// Published is what a run wrote.
type Published struct {
	Draft bool  `json:"draft,omitempty"`
	Tally Tally `json:"findings"`
	// LibraryEntry is the entry's folder, if the run has a library.
	LibraryEntry string   `json:"library_entry,omitempty"`
	Warnings     []string `json:"warnings,omitempty"`
}

// Tally counts findings by their fate. Repaired ones are among the verified.
type Tally struct {
	Verified    int `json:"verified"`
	Repaired    int `json:"repaired"`
	Unconfirmed int `json:"unconfirmed"`
	Dropped     int `json:"dropped"`
}

// Researches reports whether the task draws on the web or on --sources.
func (t Task) Researches() bool { return t == TaskResearch || t == TaskPlan || t == TaskRefresh }

// MakesReport reports whether the task ends in a compendium.
func (t Task) MakesReport() bool { return t == TaskResearch || t == TaskRefresh }
