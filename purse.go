package compendium

import (
	"sync"

	"github.com/shopspring/decimal"

	"compendium/pricing"
)

// purse shares a total cap among topics. Each draws an equal part of what is
// left when it starts, and hands back what it did not spend.
type purse struct {
	mu        sync.Mutex
	unlimited bool
	left      decimal.Decimal
	waiting   int64
}

func newPurse(total pricing.Cap, jobs []job) *purse {
	usd, limited := total.USD()
	if total.IsZero() {
		usd = usd.Mul(decimal.NewFromInt(int64(len(jobs))))
	}
	p := &purse{unlimited: !limited, left: usd}
	for _, j := range jobs {
		p.left = p.left.Sub(j.spent)
		if !j.finished {
			p.waiting++
		}
	}
	return p
}

func (p *purse) draw(j job) pricing.Cap {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case j.finished:
		return pricing.Cap{}
	case p.unlimited:
		return pricing.NoCap
	}
	share := decimal.Max(p.left, decimal.Zero).Div(decimal.NewFromInt(p.waiting)).RoundDown(4)
	p.left, p.waiting = p.left.Sub(share), p.waiting-1
	return pricing.CapAt(j.spent.Add(share))
}

func (p *purse) settle(drawn pricing.Cap, spent decimal.Decimal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if limit, limited := drawn.USD(); limited {
		p.left = p.left.Add(limit).Sub(spent)
	}
}
