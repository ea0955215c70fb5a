// Package pricing knows what model calls cost: an embedded price catalog, the
// exact cost of a call, its worst case, and spending caps. It does no I/O.
package pricing

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
)

// Catalog is a dated price list.
type Catalog struct {
	Date            string                     `json:"date"`
	WebSearchPer1k  decimal.Decimal            `json:"web_search_per_1k"`
	FileSearchPer1k decimal.Decimal            `json:"file_search_per_1k"`
	Tiers           map[string]decimal.Decimal `json:"tiers"`
	Aliases         map[string]string          `json:"aliases"`
	Models          map[string]Model           `json:"models"`
	// StepwiseAPIs hold each step of a searching call to the output limit, and not the whole call.
	StepwiseAPIs []contracts.API `json:"stepwise_apis"`
}

// Model is one model's prices on the standard tier.
type Model struct {
	contracts.Rates
	// Priority multiplies the rates on the priority tier.
	Priority    *decimal.Decimal `json:"priority"`
	LongContext *LongContext     `json:"long_context"`
}

// LongContext rates apply to the whole of a request with more input than Above.
type LongContext struct {
	Above int64 `json:"above"`
	contracts.Rates
}

//go:embed catalog.json
var catalogJSON []byte

var embedded = sync.OnceValue(func() Catalog {
	var catalog Catalog
	if err := json.Unmarshal(catalogJSON, &catalog); err != nil {
		panic(err) // embedded, and read by the tests
	}
	return catalog
})

// Embedded returns the catalog built into this release.
func Embedded() Catalog { return embedded() }

// With returns the catalog with a profile's own prices laid over it.
func (c Catalog) With(prices map[string]contracts.Rates) Catalog {
	models := make(map[string]Model, len(c.Models)+len(prices))
	maps.Copy(models, c.Models)
	for name, rates := range prices {
		models[name] = Model{Rates: rates}
	}
	c.Models = models
	return c
}

// Lookup finds a model by its name, an alias, or a name with a release date.
func (c Catalog) Lookup(name string) (Model, bool) {
	for _, candidate := range []string{name, c.Aliases[name], undated(name)} {
		if model, ok := c.Models[candidate]; ok {
			return model, true
		}
	}
	return Model{}, false
}

func undated(name string) string {
	for _, suffix := range []string{"-" + time.DateOnly, "-20060102"} {
		if cut := len(name) - len(suffix); cut > 0 {
			if _, err := time.Parse(suffix, name[cut:]); err == nil {
				return name[:cut]
			}
		}
	}
	return name
}

const maxAgeDays = 90

// Warning says why the catalog's prices may be wrong at now, or is empty.
func (c Catalog) Warning(now time.Time) string {
	const advice = "; costs may be wrong, so upgrade or set prices in a profile"
	date, err := time.Parse(time.DateOnly, c.Date)
	switch {
	case c.Date == "":
		return "the price catalog has no date" + advice
	case err != nil:
		return fmt.Sprintf("the price catalog's date %q is invalid", c.Date) + advice
	case !now.Before(date.AddDate(0, 0, maxAgeDays+1)):
		return fmt.Sprintf("the price catalog of %s is over %d days old", c.Date, maxAgeDays) + advice
	}
	return ""
}
