package compendium_test

import (
	"testing"

	"compendium"
	"compendium/contracts"
	"compendium/pricing"
)

func TestBatchSharesOneCapAndIsSafeToRunAgain(t *testing.T) {
	l := newLab(t, script{Sections: 1})
	write(t, l.path("topics.txt"), "\uFEFF# Wanted by March\r\nC++ batteries\r\n\r\n  C# batteries \r\nC++  batteries\r\nLead cells")
	topics, err := compendium.ReadTopics(l.path("topics.txt"))
	if err != nil {
		t.Fatal(err)
	}
	batch := func(limit float64) []compendium.BatchItem {
		config := compendium.BatchConfig{Config: l.Config, Concurrency: 2}
		config.Output, config.MaxCost = l.path("out"), pricing.Dollars(limit)
		items, err := compendium.Batch(t.Context(), topics, config)
		if err != nil || len(items) != 3 || !config.MaxCost.Allows(l.billedUSD()) {
			t.Fatalf("batch = %+v, %v, billed %v", items, err, l.billedUSD())
		}
		return items
	}
	// A third of this could not reserve one researcher, but it pays for two topics in turn.
	items := batch(1.05)
	l.done(items[1].Result, items[1].Err)
	l.stopsFor(contracts.StopCap)(items[2].Result, items[2].Err)
	l.wantBilled(2 * 6)

	for range 2 {
		for i, item := range batch(3) {
			want := []string{"c-batteries.okf", "c-batteries-2.okf", "lead-cells.okf"}[i]
			wantEqual(t, item.Topic, l.done(item.Result, item.Err).Paths, []string{l.path("out/" + want)})
		}
		l.wantBilled(3 * 6)
	}
}
