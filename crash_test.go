package compendium_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/shopspring/decimal"

	"compendium"
	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/journal"
	"compendium/internal/testenv/fakeprovider"
	"compendium/pricing"
)

// needsRepair gives section S02 a wrong figure, so that a run passes through repair.
func needsRepair() script {
	return on(researcher, "S02", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(b *contracts.SectionBrief) { b.Findings[0].Claim += " That is 7 times as much." })
	})
}

// digsAndMends has a researcher ask for a second round, a critic ask for a new section, and
// the answer fail its check once. It goes by each call's input, since a call that is lost is made again.
func digsAndMends(t testing.TB) script {
	return scripts(
		on(researcher, "S01", func(c call, a *answer) {
			if inputOf[contracts.ResearcherInput](t, c.Input).RoundsLeft == 2 {
				fakeprovider.Edit(a, func(b *contracts.SectionBrief) { b.Searches = []string{"warranty"} })
			}
		}),
		on(critic, "", func(c call, a *answer) {
			if !strings.Contains(c.Input, "Safety") {
				fakeprovider.Edit(a, func(g *contracts.ResearchGaps) {
					g.Gaps = []contracts.Gap{{Title: "Safety", Question: "How many staff are at the gate?"}}
				})
			}
		}),
		on(synthesizer, "", func(c call, a *answer) {
			if inputOf[contracts.WriterInput](t, c.Input).Failed == nil {
				fakeprovider.Edit(a, func(s *contracts.Synthesis) { s.Paragraphs[0].Sentences[0].Text += " It is so everywhere." })
			}
		}),
		doubts(t, "everywhere"),
	)
}

func newRepairLab(t *testing.T) *lab {
	l := newLab(t, needsRepair())
	l.Formats, l.Library = []string{"okf", "xml"}, l.path("library")
	return l
}

func newDeepLab(t *testing.T) *lab {
	l := newArchiveLab(t, digsAndMends(t))
	l.Depth = contracts.Deep
	return l
}

// failAt fails the nth step on the lab's disk. A failed write leaves part of its
// data. After a crash every later step fails too; a full disk refuses only writes.
func (l *lab) failAt(n int, crash bool) (restore func() (steps int)) {
	var mu sync.Mutex
	steps, torn := 0, false
	stop := disk.Intercept(l.dir, func(op disk.Op, path string) error {
		mu.Lock()
		defer mu.Unlock()
		if steps++; steps < n || steps > n && !crash && op != disk.OpWrite {
			return nil
		}
		if f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0); err == nil && op == disk.OpWrite {
			if !torn {
				_, err = f.WriteString(`{"seq":99,"run_id":"run-`)
			}
			torn = errors.Join(err, f.Close()) == nil
		}
		return syscall.ENOSPC
	})
	return func() int { stop(); return steps }
}

func TestEveryFailedWriteSyncAndRenameRecovers(t *testing.T) {
	t.Run("the web, with a repair", func(t *testing.T) { failEveryStep(t, newRepairLab, "S02/repair", "S02/check") })
	t.Run("documents, deep", func(t *testing.T) {
		failEveryStep(t, newDeepLab, "S01/read.1.2", "gaps.3.1", "S02/verify.2.1", "A/write.1.2", "A/check.1.2")
	})
	t.Run("judges with little room", func(t *testing.T) { failEveryStep(t, newCrampedLab, "S01/verify_part") })
}

// failEveryStep compares runs that fail at one step each with one that does not, which must make the named calls.
func failEveryStep(t *testing.T, newCrashLab func(*testing.T) *lab, calls ...string) {
	undisturbed := newCrashLab(t)
	restore := undisturbed.failAt(1<<30, false)
	undisturbed.done(undisturbed.create())
	for _, name := range calls {
		if !slices.ContainsFunc(undisturbed.run().Attempts(), func(a journal.Attempt) bool { return a.Invocation.String() == name }) {
			t.Fatalf("the run makes no call for %s", name)
		}
	}
	points := rand.New(rand.NewPCG(1, 1)).Perm(restore())
	t.Logf("a run has %d steps", len(points))
	if !*long {
		points = points[:12]
	}
	want := undisturbed.timeless()
	for _, point := range points {
		for _, crash := range []bool{true, false} {
			t.Run(fmt.Sprintf("step %d, crash %t", point+1, crash), func(t *testing.T) {
				t.Parallel()
				l := newCrashLab(t)
				restore := l.failAt(point+1, crash)
				_, _ = l.create()
				restore()
				if exists(l.base().State()) {
					l.done(l.recover(compendium.Recovery{}))
				} else {
					l.done(l.create())
				}
				wantEqual(t, "the report", l.timeless(), want)
				l.wantNothingBoughtTwice(len(undisturbed.Billed()))
				for path := range files(t, l.dir) {
					if strings.Contains(path, ".tmp-") {
						t.Errorf("%s was left behind", path)
					}
				}
			})
		}
	}
}

// wantNothingBoughtTwice allows one extra call for each whose id was never
// saved, and only if the cost report marks it.
func (l *lab) wantNothingBoughtTwice(needed int) {
	l.t.Helper()
	run := l.run()
	costs := run.Costs(run.CreatedAt)
	unnamed := 0
	for _, billed := range l.Billed() {
		i := slices.IndexFunc(costs.Calls, func(c journal.CallCost) bool { return c.ResponseID == billed.ID })
		if i < 0 {
			unnamed++
		} else if costs.Calls[i].Outcome != "completed" || !billed.Deleted {
			l.t.Errorf("%s was journaled, and not collected and deleted: %+v", billed.ID, costs.Calls[i])
		}
	}
	if len(l.Billed())-unnamed != needed || unnamed > costs.Total.Unknown || costs.Total.USD.Decimal.LessThan(l.billedUSD()) {
		l.t.Errorf("%d calls were billed, %d with no saved id, for %d needed; the report has %+v", len(l.Billed()), unnamed, needed, costs.Total)
	}
}

func TestBilledSpendNeverPassesTheCap(t *testing.T) {
	seeds := 24
	if *long {
		seeds = 200
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(2, uint64(seed)))
			// Usage is anywhere within the allowances, and often at their very edge.
			upTo := func(most int64) int64 { return min(most, random.Int64N(2*most+1)) }
			digs := digsAndMends(t)
			l := newLab(t, script{Sections: 1 + random.IntN(5), Answer: func(c call, a *answer) {
				digs.Answer(c, a)
				a.CutOff = random.IntN(8) == 0
				searches := upTo(c.MaxToolCalls)
				input := upTo(int64(len(c.Instructions)+len(c.Input)) + searches*12_000)
				a.Usage = contracts.Usage{InputTokens: input, CacheWriteTokens: upTo(input), OutputTokens: upTo(c.MaxOutputTokens), WebSearches: searches}
			}})
			l.Depth = []contracts.Depth{contracts.Quick, contracts.Standard, contracts.Deep}[seed%3]
			if seed%2 == 1 {
				l.Sources, l.Web = []string{archive(t)}, seed%4 == 1
			}
			limit := decimal.New(random.Int64N(800), -2)
			l.MaxCost = pricing.CapAt(limit)
			_, err := l.create()
			if stopped, ok := errors.AsType[*compendium.StoppedError](err); err != nil && (!ok || stopped.Failed()) {
				t.Fatal(err)
			}
			// Recovering must not find any new money.
			result, _ := l.recover(compendium.Recovery{RetryFailed: true})
			if l.billedUSD().GreaterThan(limit) || !result.Cost.USD.Decimal.Equal(l.billedUSD()) {
				t.Errorf("billed %v and reported %v under a cap of %v", l.billedUSD(), result.Cost.USD.Decimal, limit)
			}
		})
	}
}

func TestCallsQueueForReservationsAndStopAtTheCap(t *testing.T) {
	l := newLab(t, script{Sections: 5})
	l.MaxCost = pricing.Dollars(0.3)
	stopped := l.stopsFor(contracts.StopCap)(l.create())
	wantText(t, stopped.Message, "of the $0.30 cap is spent", "--max-cost 3")
	l.wantBilled(1)

	// One researcher's reservation is about $0.66, so five can only go one or two at a time.
	l.done(l.recover(compendium.Recovery{Runtime: compendium.Runtime{MaxCost: pricing.Dollars(1)}}))
	wantEqual(t, "saved cap", l.run().Cap.String(), "1")
}

func TestADefaultRunFitsTheDefaultCapWithAllSectionsAtOnce(t *testing.T) {
	l := newLab(t, script{Sections: 6})
	l.done(l.create())
	worst := decimal.Zero
	for _, attempt := range l.run().Attempts() {
		if attempt.Agent == "planner" || attempt.Search {
			worst = worst.Add(*attempt.Reserved)
		}
	}
	if !pricing.DefaultCap.Allows(worst) {
		t.Errorf("the calls up to and including six researchers reserve %v", worst)
	}
}
