package contracts

// Fate is what has become of a finding or a sentence so far.
type Fate string

// The fates.
const (
	// FatePending waits for its judge.
	FatePending Fate = "pending"
	FatePassed  Fate = "passed"
	// FateUnverified passed a judge that also passed a planted false claim.
	FateUnverified Fate = "unverified"
	// FateFailed may yet be mended, and is not published as it is.
	FateFailed Fate = "failed"
	// FateUnconfirmed rests only on sources that could not be read.
	FateUnconfirmed Fate = "unconfirmed"
	FateDropped     Fate = "dropped"
)

// Judged is a finding or a sentence, with its fate.
type Judged struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	Fate Fate   `json:"fate"`
	// Reason says why it has not passed.
	Reason string `json:"reason,omitempty"`
}
