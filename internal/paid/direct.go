package paid

import (
	"context"
	"fmt"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/pricing"
)

// Direct makes calls that are too small to journal, within the cap of an account.
type Direct struct {
	Profile contracts.Profile
	Backend model.Backend
	Account *pricing.Account
	// Patience is how long a rate limit is waited out, and Limit how long a call may run.
	Patience, Limit time.Duration
}

// Complete is [model.Complete], with the call's worst case reserved before it is sent.
// A call whose cost is not known keeps its whole reservation.
func (d Direct) Complete(ctx context.Context, request model.Request) (model.Reply, error) {
	catalog, name := Catalog(d.Profile), d.Profile.ModelFor(request.Agent)
	worst, priced := worstCase(catalog, d.Profile, request, pricing.SearchMargin*d.Profile.Limits.SearchTokens)
	if _, limited := d.Account.Cap.USD(); limited && !priced {
		return model.Reply{}, fmt.Errorf("%w: %w", pricing.ErrCap, unpriced(name, d.Profile))
	}
	settle, err := d.Account.Reserve(ctx, request.Agent.Name, worst)
	if err != nil {
		return model.Reply{}, err
	}
	cost := worst
	defer func() { settle(cost) }()
	return model.WhenFree(ctx, d.Patience, func() (model.Reply, error) {
		reply, err := model.Complete(ctx, d.Backend, request, d.Limit)
		switch kind := model.KindOf(err); {
		case reply.Usage != nil && reply.Status != model.Pending:
			cost, _ = catalog.Cost(name, reply.Tier, *reply.Usage)
		case kind != "" && kind != model.Uncertain:
			cost = decimal.Zero
		default:
			cost = worst
		}
		return reply, err
	})
}

// worstCase is the most that a request can cost, if each of its searches brings so much input.
func worstCase(catalog pricing.Catalog, p contracts.Profile, request model.Request, searchTokens int) (decimal.Decimal, bool) {
	p.Limits.OutputTokens, p.Limits.ToolCalls, p.Limits.SearchTokens = request.OutputTokens, request.ToolCalls, searchTokens
	return catalog.WorstCase(p, request.Agent, request.MostTokens())
}
