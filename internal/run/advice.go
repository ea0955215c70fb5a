package run

import (
	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/journal"
	"compendium/internal/report"
	"compendium/pricing"
)

// Next is what can be done about a stop, as commands and as the choices behind them.
type Next struct {
	// Continue takes the run further, and Draft publishes what is verified. Either may be empty.
	Continue, Draft string
	// Recovery and MaxCost are what Continue passes.
	Recovery Recovery
	MaxCost  pricing.Cap
}

// Next returns what can be done about the outcome's stops.
func (o Outcome) Next(temporalAddress string) (next Next) {
	if o.Base == "" {
		return next
	}
	run, stops, command := o.Run, o.Stops, RecoverCommand(o.Base)
	if temporalAddress != "" {
		command += " --temporal-address " + text.ShellWord(temporalAddress)
	}
	if !o.Published() && !report.IsWritten(run) && report.HasDraft(run) && !stops.Has(contracts.StopAwaiting) {
		next.Draft = command + " --partial"
	}
	for _, stop := range stops {
		next.Recovery.RetryFailed = next.Recovery.RetryFailed || stop.Stalled
	}
	if next.Recovery.RetryFailed = next.Recovery.RetryFailed || stops.Has(contracts.StopMissing) || run.Stuck(); next.Recovery.RetryFailed {
		command += " --retry-failed"
	}
	targeted := contracts.StageTargeted.Key()
	if next.Recovery.Approved = stops.Has(contracts.StopApproval) || next.Recovery.RetryFailed && run.Used(targeted) > 0 && !run.Done(targeted); next.Recovery.Approved {
		command += " --allow-paid-follow-up"
	}
	if limit, _ := run.Cap.USD(); stops.Has(contracts.StopCap) {
		next.MaxCost = pricing.CapAt(higherCap(decimal.Max(limit, spentBy(run))))
		command += " --max-cost " + next.MaxCost.String()
	}
	if stops.Has(contracts.StopMoved) {
		command += " --sources PATH"
	}
	switch {
	case len(stops) == 1 && stops.Has(contracts.StopAwaiting):
		next.Continue = "compendium tasks " + text.ShellWord(o.Base.State())
	case stops.Mendable():
		next.Continue = command
	}
	return next
}

// Published reports whether the run's outputs hold all that it has.
func (o Outcome) Published() bool {
	return o.Run.Finished() || o.Run.Published != nil && o.Run.PublishedIn == o.Run.Session
}

func higherCap(usd decimal.Decimal) decimal.Decimal {
	return decimal.Max(usd.Add(usd), usd.Add(decimal.NewFromInt(2))).Ceil()
}

// RecoverCommand is the command that continues a run as it is.
func RecoverCommand(base journal.Base) string {
	return "compendium recover --input " + text.ShellWord(base.State())
}
