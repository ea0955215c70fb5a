package compendium

import (
	"sync"

	"github.com/shopspring/decimal"

	"compendium/internal/journal"
	"compendium/pricing"
)

// purse shares a total cap among topics. Each draws an equal part of what is
// left when it starts, and hands back what it did not spend. Where equal parts
// would be too small to finish anything, fewer topics run at once, on more.
type purse struct {
	changed          *sync.Cond
	unlimited        bool
	left             decimal.Decimal
	waiting, running int64
}

func newPurse(total pricing.Cap, jobs []job) *purse {
	usd, limited := total.USD()
	if total.IsZero() {
		usd = usd.Mul(decimal.NewFromInt(int64(len(jobs))))
	}
	p := &purse{changed: sync.NewCond(&sync.Mutex{}), unlimited: !limited, left: usd}
	for _, j := range jobs {
		p.left = p.left.Sub(j.spent)
		if !j.finished {
			p.waiting++
		}
	}
	return p
}

// draw returns a topic's cap, or false if what is left would be wasted on it.
func (p *purse) draw(j job) (pricing.Cap, bool) {
	switch {
	case j.finished:
		return pricing.Cap{}, true
	case p.unlimited:
		return pricing.NoCap, true
	}
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	for p.left.LessThan(j.needs.Enough) && p.running > 0 {
		p.changed.Wait()
	}
	equal := p.left.Div(decimal.NewFromInt(p.waiting)).RoundDown(4)
	share := decimal.Min(p.left, decimal.Max(equal, j.needs.Enough))
	if p.waiting--; share.LessThan(j.needs.Least) {
		return pricing.Cap{}, false
	}
	p.left, p.running = p.left.Sub(share), p.running+1
	return pricing.CapAt(j.spent.Add(share)), true
}

// settle takes back what a run left of its cap. If its sidecars cannot be read,
// all of it is taken to be spent.
func (p *purse) settle(drawn pricing.Cap, base journal.Base) {
	limit, limited := drawn.USD()
	if !limited {
		return
	}
	spent, err := spentBy(base)
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	if err == nil {
		p.left = p.left.Add(limit).Sub(spent)
	}
	p.running--
	p.changed.Broadcast()
}

func spentBy(base journal.Base) (decimal.Decimal, error) {
	if !exists(base.State()) {
		return decimal.Zero, nil
	}
	run, err := journal.Read(base)
	if run.Finished() {
		base.RemoveWorkingFiles() // reading took a lock
	}
	settled, reserved := run.Spend()
	return settled.Add(reserved), err
}
