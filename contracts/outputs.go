package contracts

// Research is a researcher's accepted reply and what the call could have read.
type Research[Brief any] struct {
	Brief Brief `json:"brief"`
	Trail Trail `json:"trail"`
	// NearCap reports a round that was not bought, so that the run could finish.
	NearCap bool `json:"near_cap,omitempty"`
}

// Trail is what search returned or opened during one call.
type Trail struct {
	Consulted []string `json:"consulted,omitempty"`
	// Unlisted reports a completed search that did not say what it returned.
	Unlisted bool `json:"unlisted,omitempty"`
	// Queries are what code searched for, and Sent marks the stretches of text that it gave.
	Queries []string `json:"queries,omitempty"`
	Sent    []string `json:"sent,omitempty"`
	Looked  []Looked `json:"looked,omitempty"`
}

// Gaps is what a further pass researches.
type Gaps struct {
	// Sections have the critic's questions as their guiding questions. Some may be new.
	Sections []PlannedSection `json:"sections,omitempty"`
	// NearCap reports that some were left out, so that the run could finish.
	NearCap bool `json:"near_cap,omitempty"`
}

// Dossier is a section's findings and their evidence at one stage. Grounding
// opens it, and each later stage saves an amended copy.
type Dossier struct {
	Findings    []Candidate `json:"findings,omitempty"`
	Unconfirmed []Candidate `json:"unconfirmed,omitempty"`
	Dropped     []Candidate `json:"dropped,omitempty"`
	Passages    []Passage   `json:"passages,omitempty"`
	// Sources have no id yet.
	Sources       []Source `json:"sources,omitempty"`
	KeyTerms      []string `json:"key_terms,omitempty"`
	OpenQuestions []string `json:"open_questions,omitempty"`
	// Searched is what code has searched for. It is empty if the researchers searched by themselves.
	Searched []string `json:"searched,omitempty"`
	// Words is the most words of passages that the verifier was shown for a claim.
	Words int `json:"words,omitempty"`
	// Fooled reports that this verification passed its planted claim.
	Fooled bool `json:"fooled,omitempty"`
	// Report is the verifier's latest reply, without what it said of the planted claim.
	Report *VerificationReport `json:"report,omitempty"`
	// Resolution is the report's, unless code rejected a finding that the report accepted.
	Resolution Resolution `json:"resolution,omitempty"`
}

// Candidate is a finding on its way through verification.
type Candidate struct {
	ID           string `json:"id"`
	Title        string `json:"title"`
	Claim        string `json:"claim"`
	Implications string `json:"implications,omitempty"`
	// Kind and Formula are set for a sentence of a short answer.
	Kind    SentenceKind `json:"kind,omitempty"`
	Formula string       `json:"formula,omitempty"`
	// Passages are the ids of the passages that the verifier is shown.
	Passages []string `json:"passages,omitempty"`
	// Cited are those of them that a sentence quotes, without their neighbours.
	Cited []string `json:"cited,omitempty"`
	// Support are the passages that the verifier named. Only a finding that passed has any.
	Support []string `json:"support,omitempty"`
	// Unread are the URLs that an unconfirmed finding rests on.
	Unread []string `json:"unread,omitempty"`
	// Problem says why the finding failed, was dropped or is unconfirmed.
	Problem  string `json:"problem,omitempty"`
	Repaired bool   `json:"repaired,omitempty"`
	// Unverified reports that it passed a verifier that also passed a planted claim.
	Unverified bool `json:"unverified,omitempty"`
	// Private reports that it derives from the user's documents.
	Private bool `json:"private,omitempty"`
}

// Passed reports whether the latest verification accepted the finding.
func (c Candidate) Passed() bool { return len(c.Support) > 0 }

// Passage is a span that code cut from a source's saved text.
type Passage struct {
	ID      string `json:"id"`
	URL     string `json:"url"`
	Text    string `json:"text"`
	Heading string `json:"heading,omitempty"`
	Page    int    `json:"page,omitempty"`
	// Start is the span's offset in the saved text.
	Start int `json:"start"`
	Setting
}
