package contracts

// Request is what the user asked for. It is saved when a run starts, and every
// recovery follows it. Approval of a paid follow-up is never part of it.
type Request struct {
	Task    Task     `json:"task"`
	Topic   string   `json:"topic"`
	Formats []string `json:"formats,omitempty"`
	// Font and Library are absolute, or relative to the folder of the sidecars.
	Font    string `json:"font,omitempty"`
	Library string `json:"library,omitempty"`
	// Sources are absolute paths, and URLs without their secrets. SourcesHash is
	// the SHA-256 of one copy of all their text, if the run works from that.
	Sources     []string `json:"sources,omitempty"`
	SourcesHash string   `json:"sources_hash,omitempty"`
	// Supplied reports documents that came with the order, such as an earlier report's sources.
	Supplied bool `json:"supplied,omitempty"`
	// Documents and Skipped count the files of Sources that could and could not be read.
	Documents int `json:"documents,omitempty"`
	Skipped   int `json:"skipped,omitempty"`
	// SkippedKinds says, for each cause, how many files were skipped and which. The first UnreadKinds are
	// of the files that could not be read, and the rest of those that a rule left out.
	SkippedKinds   []string `json:"skipped_kinds,omitempty"`
	UnreadKinds    int      `json:"unread_kinds,omitempty"`
	IncludeIgnored bool     `json:"include_ignored,omitempty"`
	Depth          Depth    `json:"depth,omitempty"`
	// Sections is how many to plan; 0 leaves it to the planner.
	Sections   int      `json:"sections,omitempty"`
	Language   string   `json:"language,omitempty"`
	Scope      Scope    `json:"scope,omitzero"`
	AllowHosts []string `json:"allow_hosts,omitempty"`
	// Draft is the evidence text that a check is about, with the target of each link.
	Draft string `json:"draft,omitempty"`
	// Replaces reports that the run takes the place of an earlier review or check with the same output.
	Replaces bool `json:"replaces,omitempty"`
	// Plan takes the planner's place.
	Plan *ResearchPlan `json:"plan,omitempty"`
	// Follow is the report that the topic follows up.
	Follow  *Earlier    `json:"follow,omitempty"`
	Bundle  *Bundle     `json:"bundle,omitempty"`
	Review  ReviewOrder `json:"review,omitzero"`
	Refresh *Refresh    `json:"refresh,omitempty"`
	Compile *Compile    `json:"compile,omitempty"`
}

// HasDocuments reports whether the run works from the user's own documents.
func (r Request) HasDocuments() bool { return len(r.Sources) > 0 || r.Supplied }

// Public reports whether the run sends queries to anybody but its model.
func (r Request) Public() bool { return !r.Scope.SourcesOnly }

// Web reports whether the run searches the web.
func (r Request) Web() bool { return r.Public() && !r.Scope.NoWeb }

// Channels are the stages in which each section is researched, the public ones first.
func (r Request) Channels() []Stage {
	var channels []Stage
	if r.Web() {
		channels = append(channels, StageResearch)
	}
	if r.Scope.Scholar {
		channels = append(channels, StageScholar)
	}
	if r.HasDocuments() {
		channels = append(channels, StageRead)
	}
	return channels
}

// Refresh is the compendium that a refresh amends. The request's plan holds
// the sections to research again.
type Refresh struct {
	// Bundle is the OKF folder's path from the folder of the sidecars.
	Bundle string     `json:"bundle"`
	Before Compendium `json:"before"`
	// Outdated are the ids of the findings whose quotes no longer stand.
	Outdated []string `json:"outdated,omitempty"`
	// Retracted are the cited works that have since been retracted.
	Retracted []Source `json:"retracted,omitempty"`
}

// Published is what a run wrote.
type Published struct {
	Draft bool  `json:"draft,omitempty"`
	Tally Tally `json:"findings"`
	// LibraryEntry is the entry's folder, if the run has a library. It is relative if the library is.
	LibraryEntry string   `json:"library_entry,omitempty"`
	Warnings     []string `json:"warnings,omitempty"`
}

// Tally counts findings by their fate. Repaired ones are among the published.
type Tally struct {
	Verified int `json:"verified"`
	// Quoted are the passages of an offline report, which nothing has judged.
	Quoted int `json:"quoted,omitempty"`
	// Unverified are published, but their verifier failed its own test.
	Unverified  int `json:"unverified,omitempty"`
	Repaired    int `json:"repaired"`
	Unconfirmed int `json:"unconfirmed"`
	Dropped     int `json:"dropped"`
}
