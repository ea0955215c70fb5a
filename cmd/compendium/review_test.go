package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/internal/testenv/fakeprovider"
)

// newLeaseShell has ten lots of leases, each of which takes two calls.
func newLeaseShell(t *testing.T) shell {
	const latency = 60 * time.Millisecond
	s := newShell(t, fakeprovider.Script{Latency: map[string]time.Duration{contracts.Reviewer.SchemaName: latency, contracts.Checker.SchemaName: latency}})
	if err := os.Mkdir(filepath.Join(s.dir, "leases"), 0o777); err != nil {
		t.Fatal(err)
	}
	for i := range 300 {
		lease := fmt.Sprintf("The rent is $%d.\n\nThe law is %s.\n", 500+7*i, []string{"Ohio", "Utah"}[i%2])
		if err := os.WriteFile(filepath.Join(s.dir, "leases", fmt.Sprint(i, ".md")), []byte(lease), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func (s shell) review() *exec.Cmd {
	return s.command("review", "--sources", "leases", "-o", "report", "--json", "--column", "Law=Which law?", "--column", "Rent:money=How much?")
}

func rowsOf(t *testing.T, cmd *exec.Cmd) []contracts.QuotedRow {
	t.Helper()
	var result struct{ Rows []contracts.QuotedRow }
	output, err := cmd.Output()
	if err != nil || json.Unmarshal(output, &result) != nil || len(result.Rows) != 300 {
		t.Fatalf("%v\n%.2000s", err, output)
	}
	return result.Rows
}

func TestAKilledReviewBuysNothingTwice(t *testing.T) {
	undisturbed := newLeaseShell(t)
	want, calls, kills := rowsOf(t, undisturbed.review()), len(undisturbed.Billed()), 3
	if *long {
		kills = 30
	}
	random := rand.New(rand.NewPCG(3, 3))
	for range kills {
		s, after := newLeaseShell(t), 1+random.IntN(calls)
		kill := testenv.Start(t, s.review())
		testenv.WaitFor(t, "the calls", func() bool { return len(s.Billed()) >= after })
		kill()
		got := rowsOf(t, s.review())
		if collected, _ := s.account(); collected != calls || !reflect.DeepEqual(got, want) {
			t.Errorf("killed after %d calls: %d of %d were collected, or the rows differ", after, collected, calls)
		}
	}
}

func TestAClustersWorkersShareAReviewAndMayBeKilled(t *testing.T) {
	address, s := startCluster(t), newLeaseShell(t)
	onCluster := func(cmd *exec.Cmd) *exec.Cmd {
		cmd.Args, cmd.Env = append(cmd.Args, "--temporal-address", address), append(cmd.Env, "TEMPORAL_NAMESPACE=research")
		return cmd
	}
	killFirst := testenv.Start(t, onCluster(s.command("worker")))
	review := onCluster(s.review())
	testenv.Start(t, review)
	testenv.WaitFor(t, "some calls", func() bool { return len(s.Billed()) >= 8 })
	killFirst()
	testenv.Start(t, onCluster(s.command("worker")))
	testenv.Start(t, onCluster(s.command("worker")))
	if err := review.Wait(); err != nil {
		t.Fatal(err)
	}
	rows := rowsOf(t, s.command("recover", "--input", "report", "--json"))
	if collected, _ := s.account(); collected != 20 || rows[299].Cells[0].State != contracts.CellVerified {
		t.Errorf("%d calls were collected, and the last row is %+v", collected, rows[299])
	}
}

func TestAnMCPClientReviewsItsProjectAndTheTableIsNoSource(t *testing.T) {
	s := inProject(newShell(t, fakeprovider.Script{}))
	call := s.researchClient()
	const order = `{"sources":["."],"columns":["Law=Which law?"],"formats":["xlsx","csv","html"]}`
	status, problem := call("start_review", order)
	for problem == "" && status.State == "awaiting_replies" {
		task, text := status.Tasks[0], ""
		for offset := -1; offset != 0; {
			read, _ := call("next_tasks", fmt.Sprintf(`{"id":%q,"offset":%d}`, task.ID, max(offset, 0)))
			text, offset = text+read.Page.Text, read.Page.Next
		}
		_, input, _ := strings.Cut(text, "\nINPUT\n")
		status, problem = call("submit_reply", fmt.Sprintf(`{"id":%q,"reply":%s}`, task.ID, s.AnswerTask(task.Agent, input, false)))
	}
	if again, _ := call("start_review", order); !strings.HasPrefix(status.Answer, "Law: not stated") || again.Answer != status.Answer {
		t.Errorf("%+v, %s; and again %+v", status, problem, again)
	}
}
