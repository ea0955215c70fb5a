package paid_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/model/profile"
	"compendium/internal/paid"
	"compendium/internal/testenv/fakeprovider"
	"compendium/pricing"
)

type note struct {
	Text string `json:"text"`
}

var noter = contracts.NewAgent[note]("noter", "note", "Write a note.", 1_000)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// buy makes so many calls of 2 KB, each followed by a checkpoint of code's own, through several journals on one run.
func buy(tb testing.TB, calls, journals int) (*fakeprovider.Server, []*paid.Caller) {
	reply := fmt.Sprintf(`{"text":%q}`, strings.Repeat("word ", 400))
	server := fakeprovider.New(tb, fakeprovider.Script{Answer: func(_ fakeprovider.Call, a *fakeprovider.Answer) { a.Text = reply }})
	variables := server.Env()
	env := must(profile.LoadEnvironment(func(name string) string { return variables[name] }, ""))
	base := journal.Base(filepath.Join(tb.TempDir(), "report"))
	must(journal.Create(base, contracts.Request{Task: contracts.TaskResearch}, must(env.Resolve("economy")), pricing.Dollars(10_000)))
	callers := make([]*paid.Caller, journals)
	for i := range callers {
		callers[i] = &paid.Caller{Journal: must(journal.Open(base)), Env: env}
	}
	var lanes errgroup.Group
	lanes.SetLimit(8)
	for i := range calls {
		lanes.Go(func() error {
			caller, section := callers[i%journals], fmt.Sprint("D", i)
			_, err := paid.Attempt(tb.Context(), caller, paid.Call[note, note]{
				Key: contracts.StageRead.In(section), Agent: noter,
				Prepare: func(context.Context) (paid.Input, error) { return paid.NewInput(note{section}, journal.Shown{}) },
				Accept:  func(reply note, _ journal.Attempt) (note, error) { return reply, nil },
			})
			if err != nil {
				return err
			}
			return journal.Accept(caller.Journal, contracts.StageGround.In(section), i)
		})
	}
	must(0, lanes.Wait())
	must(0, callers[0].Journal.Record(journal.Event{Type: journal.Stopped, Stops: contracts.Stopf(contracts.StopInterrupted, "interrupted")}))
	return server, callers
}

func TestALargeRunOnSeveralJournalsAddsUpAndLeavesNoLocks(t *testing.T) {
	const calls = 100
	server, callers := buy(t, calls, 3)
	base := callers[0].Journal.Base
	run := must(journal.Read(base))
	spent, reserved := run.Spend()
	total := run.Costs(run.CreatedAt).Total
	if len(server.Billed()) != calls || total.Calls != calls || !spent.IsPositive() || !spent.Equal(total.USD.Decimal) || !reserved.IsZero() {
		t.Errorf("%d calls billed, %v spent and %v reserved; the report has %+v", len(server.Billed()), spent, reserved, total)
	}
	for path, each := range map[string]string{base.Costs(): `"attempt":`, base.State(): `"text":`} {
		if n := strings.Count(string(must(os.ReadFile(path))), each); n != calls {
			t.Errorf("%s has %d of the calls", path, n)
		}
	}
	if locks := must(filepath.Glob(filepath.Join(base.Evidence(), ".locks", "call-*"))); len(locks) > 0 {
		t.Errorf("%d locks were left", len(locks))
	}
	if kept, ok := run.FirstAttempt(func(a journal.Attempt) bool { return a.Reply.Text != "" }); ok {
		t.Errorf("%s keeps its reply beside its output", kept.ID)
	}
}

// The time and the memory for each call should not grow with the number of calls.
func BenchmarkAttempt(b *testing.B) {
	for _, journals := range []int{1, 3} {
		for _, calls := range []int{1_000, 10_000, 20_000} {
			b.Run(fmt.Sprintf("journals=%d/calls=%d", journals, calls), func(b *testing.B) {
				var callers []*paid.Caller
				for b.Loop() {
					_, callers = buy(b, calls, journals)
				}
				b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*calls), "ms/call")
				with := heapMB()
				runtime.KeepAlive(callers)
				b.ReportMetric((with-heapMB())/float64(journals), "MB/journal")
			})
		}
	}
}

func heapMB() float64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc) / (1 << 20)
}
