package contracts

import (
	"fmt"
	"slices"
	"strings"
)

// StopReason is why a run, or one of its sections, could not go on.
type StopReason string

// The reasons.
const (
	StopApproval StopReason = "approval_needed"
	// StopAwaiting is a task that an agent outside the program has yet to answer.
	StopAwaiting StopReason = "awaiting_replies"
	// StopMoved is a run that needs the user's documents, which are no longer where they were.
	StopMoved StopReason = "sources_moved"
	// StopUnreachable is sources that cannot be fetched for now.
	StopUnreachable StopReason = "sources_unreachable"
	StopCap         StopReason = "cap_reached"
	StopUnavailable StopReason = "provider_unavailable"
	StopDenied      StopReason = "key_or_quota"
	StopExhausted   StopReason = "attempts_exhausted"
	StopInterrupted StopReason = "interrupted"
	// StopByUser is an agent's run that a person has stopped. Unlike an interrupted one, asking for tasks does not carry it on.
	StopByUser StopReason = "stopped_by_user"
	// StopMissing is a call in flight whose response the provider does not know.
	StopMissing StopReason = "response_missing"
	// StopUnresolved is a section that its last verification did not accept.
	StopUnresolved StopReason = "unresolved"
	// StopUngranted is a hosted call outside an agent's grant.
	StopUngranted  StopReason = "ungranted_call"
	StopNoEvidence StopReason = "no_evidence"
	// StopFailed is any other error, such as a full disk.
	StopFailed StopReason = "failed"
)

// Stop is one cause of a run's stopping.
type Stop struct {
	Reason  StopReason `json:"reason"`
	Section string     `json:"section,omitempty"`
	Message string     `json:"message"`
	// Issues are the verifier's, exactly as it gave them.
	Issues []string `json:"issues,omitempty"`
	// Stalled reports a call that does not end, and that only a retry would replace.
	Stalled bool `json:"stalled,omitempty"`
}

// Stops is every cause of one stop. Sections stop independently.
type Stops []Stop

// Stopf returns a stop with one cause.
func Stopf(reason StopReason, format string, args ...any) Stops {
	return Stops{{Reason: reason, Message: fmt.Sprintf(format, args...)}}
}

func (s Stops) Error() string {
	var lines []string
	for _, stop := range s {
		line := stop.Message
		if stop.Section != "" {
			line = stop.Section + ": " + line
		}
		lines = append(lines, line)
		for _, issue := range stop.Issues {
			lines = append(lines, "  - "+issue)
		}
	}
	return strings.Join(lines, "\n")
}

// Has reports whether any cause has one of the reasons.
func (s Stops) Has(reasons ...StopReason) bool {
	return slices.ContainsFunc(s, func(stop Stop) bool { return slices.Contains(reasons, stop.Reason) })
}

// Mendable reports whether a later session could take the run further.
func (s Stops) Mendable() bool {
	return !s.Has(StopUngranted) && slices.ContainsFunc(s, func(stop Stop) bool {
		return stop.Reason != StopUnresolved && stop.Reason != StopNoEvidence && stop.Reason != StopUnsettled
	})
}

// Join adds the causes that s lacks.
func (s Stops) Join(more Stops) (joined Stops) {
	alike := map[[2]string]Stops{}
	for _, stop := range slices.Concat(s, more) {
		if kind := [2]string{stop.Section, stop.Message}; !slices.ContainsFunc(alike[kind], stop.Equal) {
			joined, alike[kind] = append(joined, stop), append(alike[kind], stop)
		}
	}
	return joined
}

// Equal reports whether two causes are the same in every field.
func (s Stop) Equal(t Stop) bool {
	return s.Reason == t.Reason && s.Section == t.Section && s.Message == t.Message && slices.Equal(s.Issues, t.Issues)
}
