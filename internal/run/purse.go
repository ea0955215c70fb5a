package run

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
	total, left      decimal.Decimal
	waiting, running int64
	// mostSearchTokens is the most that a search has used in any topic.
	mostSearchTokens int
}

func newPurse(total pricing.Cap, jobs []job) *purse {
	usd, limited := total.USD()
	if total.IsZero() {
		usd = usd.Mul(decimal.NewFromInt(int64(len(jobs))))
	}
	p := &purse{changed: sync.NewCond(&sync.Mutex{}), unlimited: !limited, total: usd, left: usd}
	for _, j := range jobs {
		p.left = p.left.Sub(spentBy(j.earlier))
		p.learn(j.earlier)
		if !j.finished {
			p.waiting++
		}
	}
	return p
}

// draw takes a topic's share and returns it as a cap. It reports false if too little is left to finish a topic.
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
	return pricing.CapAt(spentBy(j.earlier).Add(share)), true
}

// handBack takes back what a run left of its cap. If its sidecars cannot be read,
// all of it is taken to be spent.
func (p *purse) handBack(drawn pricing.Cap, base journal.Base) {
	limit, limited := drawn.USD()
	if !limited {
		return
	}
	run, err := journal.Read(base)
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	if err == nil || !exists(base.State()) {
		p.left = p.left.Add(limit).Sub(spentBy(run))
		p.learn(run)
	}
	p.running--
	p.changed.Broadcast()
}

func (p *purse) learn(run journal.Run) {
	most, _ := run.SearchTokens()
	p.mostSearchTokens = max(p.mostSearchTokens, most)
}

func (p *purse) searchTokens() int {
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	return p.mostSearchTokens
}

// suggestion is a total that is above both the cap and what has been spent.
func (p *purse) suggestion() decimal.Decimal {
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	return higherCap(decimal.Max(p.total, p.total.Sub(p.left)))
}

func spentBy(run journal.Run) decimal.Decimal {
	spent, reserved := run.Spend()
	return spent.Add(reserved)
}
