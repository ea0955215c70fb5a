package compendium

import (
	"fmt"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/report"
	"compendium/internal/text"
)

// ErrBusy reports that another call or process is working on the same run.
var ErrBusy = journal.ErrBusy

// ConfigError is a wrong request or setting. Nothing was spent or written.
type ConfigError struct{ Err error }

func (e *ConfigError) Error() string { return e.Err.Error() }
func (e *ConfigError) Unwrap() error { return e.Err }

func configErrorf(format string, args ...any) error { return &ConfigError{fmt.Errorf(format, args...)} }

// StoppedError is a run that ended early, with its work saved.
type StoppedError struct {
	Stops contracts.Stops `json:"stops"`
	// Continue is the command that takes the run further, if any can.
	Continue string `json:"continue,omitempty"`
	// Draft is the command that publishes what is verified, if anything is.
	Draft string `json:"draft,omitempty"`
}

// Failed reports a fault, as opposed to a pause for money, approval or the provider.
func (e *StoppedError) Failed() bool {
	return e.Stops.Has(contracts.StopFailed, contracts.StopUngranted, contracts.StopNoEvidence, contracts.StopUnsettled)
}

func (e *StoppedError) Error() string {
	message := e.Stops.Error()
	if e.Continue != "" {
		message += "\nThe work is saved. To continue:\n  " + e.Continue
	}
	if e.Draft != "" {
		message += "\nTo publish what is verified as a draft, at no cost:\n  " + e.Draft
	}
	return message
}

func (s *session) stopped(run journal.Run, stops contracts.Stops) *StoppedError {
	stopped := &StoppedError{Stops: stops}
	command := recoverCommand(s.base)
	if s.TemporalAddress != "" {
		command += " --temporal-address " + text.ShellWord(s.TemporalAddress)
	}
	if report.HasDraft(run) && !run.Done(contracts.StageSynthesis.Key()) {
		stopped.Draft = command + " --partial"
	}
	if stops.Has(contracts.StopMissing) || run.Stuck() {
		command += " --retry-failed"
	}
	if targeted := contracts.StageTargeted.Key(); stops.Has(contracts.StopApproval) || stops.Has(contracts.StopExhausted) && run.Used(targeted) > 0 && !run.Done(targeted) {
		command += " --allow-paid-follow-up"
	}
	if limit, _ := run.Cap.USD(); stops.Has(contracts.StopCap) {
		command += " --max-cost " + decimal.Max(limit.Add(limit), limit.Add(decimal.NewFromInt(2))).Ceil().String()
	}
	if stops.Mendable() {
		stopped.Continue = command
	}
	return stopped
}

func recoverCommand(base journal.Base) string {
	return "compendium recover --input " + text.ShellWord(base.State())
}
