package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/testenv"
	"compendium/internal/testenv/fakeprovider"
)

var long = flag.Bool("long", false, "kill 100 runs, and run 100 topics on a cluster")

// shell runs the real program in a folder, against a stand-in provider.
type shell struct {
	*fakeprovider.Server
	t   *testing.T
	dir string
	// home is the home folder, if that is not dir.
	home string
}

func newShell(t *testing.T, script fakeprovider.Script) shell {
	return shell{Server: fakeprovider.New(t, script), t: t, dir: t.TempDir()}
}

func (s shell) command(args ...string) *exec.Cmd {
	cmd := exec.Command("compendium", args...)
	cmd.Dir, cmd.Env = s.dir, []string{"HOME=" + cmp.Or(s.home, s.dir), "PATH=" + os.Getenv("PATH")}
	for name, value := range s.Env() {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

func (s shell) create() *exec.Cmd {
	return s.command("create", "Battery recycling", "-o", "report", "-f", "okf", "-f", "xml", "--library", "library", "--allow-host", s.Host())
}

func (s shell) run(cmd *exec.Cmd) {
	s.t.Helper()
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%v: %v\n%s", cmd.Args, err, output)
	}
}

// report is the XML without what differs from one run to the next.
func (s shell) report() string {
	data, err := os.ReadFile(filepath.Join(s.dir, "report.xml"))
	if err != nil {
		s.t.Fatal(err)
	}
	return regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+|127\.0\.0\.1:\d+|sha256:\w+`).ReplaceAllString(string(data), "")
}

// account compares the stand-in's bills with the runs' cost reports. It returns
// how many billed calls were collected, and how many never had their id saved.
func (s shell) account() (collected, lost int) {
	s.t.Helper()
	listed, err := journal.List(s.dir)
	if err != nil {
		s.t.Fatal(err)
	}
	var calls []journal.CallCost
	marked := 0
	for _, listing := range listed {
		run, err := journal.Read(listing.Base)
		if err != nil {
			s.t.Fatal(err)
		}
		costs := run.Costs(time.Now())
		calls, marked = append(calls, costs.Calls...), marked+costs.Total.Unknown
	}
	for _, billed := range s.Billed() {
		if slices.ContainsFunc(calls, func(c journal.CallCost) bool { return c.ResponseID == billed.ID && c.Outcome == "completed" }) {
			collected++
		} else if lost++; slices.ContainsFunc(calls, func(c journal.CallCost) bool { return c.ResponseID == billed.ID }) {
			s.t.Errorf("%s was journaled and never collected", billed.ID)
		}
	}
	if lost > marked {
		s.t.Errorf("%d billed calls are in no report, and only %d are marked as unknown", lost, marked)
	}
	return collected, lost
}

func everyCallTakes(latency time.Duration) fakeprovider.Script {
	return fakeprovider.Script{Answer: func(_ fakeprovider.Call, answer *fakeprovider.Answer) { answer.Latency = latency }}
}

func TestAKilledRunRecoversToTheSameReport(t *testing.T) {
	script := everyCallTakes(30 * time.Millisecond)
	undisturbed := newShell(t, script)
	began := time.Now()
	undisturbed.run(undisturbed.create())
	lasts, kills := time.Since(began), 8
	if *long {
		kills = 100
	}
	random, lost := rand.New(rand.NewPCG(3, 3)), 0
	for range kills {
		s := newShell(t, script)
		kill := testenv.Start(t, s.create())
		after := time.Duration(random.Float64() * float64(lasts))
		time.Sleep(after)
		kill()
		if _, err := os.Stat(filepath.Join(s.dir, "report.research.json")); err == nil {
			s.run(s.command("recover", "--input", "report.research.json"))
		} else {
			s.run(s.create())
		}
		s.run(s.command("library", "validate", "library"))
		collected, unsaved := s.account()
		if lost += unsaved; s.report() != undisturbed.report() || collected != len(undisturbed.Billed()) {
			t.Errorf("killed after %v: %d calls collected, and the report is:\n%s", after, collected, s.report())
		}
	}
	t.Logf("%d kills within %v lost %d calls whose id was not yet saved", kills, lasts, lost)
}

func TestCtrlCSavesAndSaysHowToContinue(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a test cannot send Ctrl-C on Windows")
	}
	s := newShell(t, fakeprovider.Script{Latency: map[string]time.Duration{contracts.Researcher.SchemaName: time.Hour}})
	var stdout, stderr bytes.Buffer
	cmd := s.create()
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	testenv.Start(t, cmd)
	testenv.WaitFor(t, "the researchers", func() bool { return len(s.Billed()) == 4 })

	second, err := s.command("recover").CombinedOutput()
	if err == nil || !strings.Contains(string(second), "another process is working on this run") {
		t.Errorf("a second process: %v\n%s", err, second)
	}
	err = errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait())
	if cmd.ProcessState.ExitCode() != exitStopped || !strings.Contains(stderr.String(), "compendium recover --input report.research.json") {
		t.Errorf("%v\n%s", err, &stderr)
	}
	costs, _ := os.ReadFile(filepath.Join(s.dir, "report.costs.json"))
	if got := bytes.Count(costs, []byte(`"in_flight"`)); got != 2 {
		t.Errorf("%d calls are saved as in flight, want 2", got)
	}
	if !strings.Contains(stdout.String(), "the worst case for 2 calls") {
		t.Errorf("the cost is given as if it were known:\n%s", &stdout)
	}
}

func TestResearchCommands(t *testing.T) {
	server := fakeprovider.New(t, fakeprovider.Script{})
	variables := server.Env()
	variables["STAND_IN"] = server.Host()
	runServedScript(t, "research", variables)
}

func startCluster(t *testing.T) (address string) {
	program, port := testenv.Program(t, "temporal"), testenv.FreePort(t)
	server := exec.Command(program, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, "--namespace", "research")
	server.Env = append(os.Environ(), "TEMPORAL_VERSION_CHECK_DISABLED=1")
	testenv.Start(t, server)
	address = "127.0.0.1:" + port
	testenv.WaitFor(t, "Temporal", func() bool {
		return exec.Command(program, "workflow", "count", "--namespace", "research", "--address", address).Run() == nil
	})
	return address
}

func TestABatchOnAClusterOutlivesItsWorkers(t *testing.T) {
	address, s, topics := startCluster(t), newShell(t, everyCallTakes(200*time.Millisecond)), 8
	if *long {
		topics = 100
	}
	onCluster := func(args ...string) *exec.Cmd {
		cmd := s.command(append(args, "--temporal-address", address)...)
		cmd.Env = append(cmd.Env, "TEMPORAL_NAMESPACE=research")
		return cmd
	}
	var list strings.Builder
	for i := range topics {
		fmt.Fprintf(&list, "Battery recycling %c%c\n", 'a'+i/26, 'a'+i%26)
	}
	if err := os.WriteFile(filepath.Join(s.dir, "topics.txt"), []byte(list.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	killFirst := testenv.Start(t, onCluster("worker"))
	testenv.Start(t, onCluster("worker"))
	testenv.Start(t, onCluster("worker"))

	var output bytes.Buffer
	batch := onCluster("batch", "topics.txt", "--concurrency", "8", "--allow-host", s.Host())
	batch.Env = slices.DeleteFunc(batch.Env, func(v string) bool { return strings.HasPrefix(v, "OPENAI_") })
	batch.Stdout, batch.Stderr = &output, &output
	testenv.Start(t, batch)
	const callsPerTopic = 12
	testenv.WaitFor(t, "half the calls", func() bool { return len(s.Billed()) >= topics*callsPerTopic/2 })
	killFirst()
	testenv.Start(t, onCluster("worker"))
	if err := batch.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, &output)
	}

	reports, _ := filepath.Glob(filepath.Join(s.dir, "*.okf"))
	collected, lost := s.account()
	if len(reports) != topics || collected != topics*callsPerTopic {
		t.Errorf("%d reports from %d calls\n%s", len(reports), collected, &output)
	}
	t.Logf("%d topics, %d calls, and %d lost before their id was saved", topics, collected, lost)
}

func TestAClustersWorkersNeedNotSeeTheSources(t *testing.T) {
	address, s := startCluster(t), newShell(t, fakeprovider.Script{})
	notes := filepath.Join(t.TempDir(), "notes.md")
	if err := os.WriteFile(notes, []byte("# Battery recycling\n\nBattery recycling costs 12 euros a tonne.\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	onCluster := func(args ...string) *exec.Cmd {
		cmd := s.command(append(args, "--temporal-address", address)...)
		cmd.Env = append(cmd.Env, "TEMPORAL_NAMESPACE=research")
		return cmd
	}
	var output bytes.Buffer
	client := onCluster("create", "Battery recycling", "--profile", "offline", "--sources", notes, "--output", "report")
	client.Stdout, client.Stderr = &output, &output
	testenv.Start(t, client)
	testenv.WaitFor(t, "the run", func() bool { return exists(filepath.Join(s.dir, "report.research.json")) })
	if err := os.Remove(notes); err != nil {
		t.Fatal(err)
	}
	testenv.Start(t, onCluster("worker"))
	if err := client.Wait(); err != nil || !strings.Contains(output.String(), "12 euros") {
		t.Fatalf("%v\n%s", err, &output)
	}
}
