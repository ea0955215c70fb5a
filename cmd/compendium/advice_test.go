package main

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/internal/testenv/fakeprovider"
)

// suggested matches a command on a line of its own, as errors give them.
var suggested = regexp.MustCompile(`(?m)^  ((?:compendium|mv) .*)$`)

// advice runs a command that must not succeed, and returns the commands that it suggests.
func (s shell) advice(cmd *exec.Cmd) (commands []string) {
	s.t.Helper()
	output, err := cmd.CombinedOutput()
	for _, match := range suggested.FindAllStringSubmatch(string(output), -1) {
		commands = append(commands, match[1])
	}
	if err == nil || len(commands) == 0 {
		s.t.Fatalf("%v: %v\n%s", cmd.Args, err, output)
	}
	return commands
}

func (s shell) bash(line string) *exec.Cmd {
	cmd := exec.Command(testenv.Program(s.t, "bash"), "-c", line)
	cmd.Dir, cmd.Env = s.dir, s.command().Env
	return cmd
}

// spoils changes the answers of one agent in the first section.
func spoils(agent contracts.Agent, tries int, spoil func(*fakeprovider.Answer)) fakeprovider.Script {
	return fakeprovider.Script{Answer: func(call fakeprovider.Call, answer *fakeprovider.Answer) {
		if call.Schema == agent.SchemaName && call.Section == "S01" && call.Try <= tries {
			spoil(answer)
		}
	}}
}

func wantsResearch() fakeprovider.Script {
	return spoils(contracts.Verifier, 1, func(answer *fakeprovider.Answer) {
		fakeprovider.Edit(answer, func(r *contracts.VerificationReport) {
			r.Resolution, r.Issues = contracts.NeedsResearch, []string{"Who audits?"}
		})
	})
}

func TestEverySuggestedCommandWorks(t *testing.T) {
	for name, tc := range map[string]struct {
		script fakeprovider.Script
		flags  []string
	}{
		"approval":  {script: wantsResearch()},
		"cap":       {flags: []string{"--max-cost", "0.3"}},
		"attempts":  {script: spoils(contracts.Researcher, 2, func(a *fakeprovider.Answer) { a.Refusal = "No." })},
		"no credit": {script: spoils(contracts.Writer, 1, func(a *fakeprovider.Answer) { a.Fault = &fakeprovider.Fault{Status: http.StatusPaymentRequired} })},
		"agent":     {flags: []string{"--profile", "agent"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShell(t, tc.script)
			commands := s.advice(s.command(append([]string{"create", "Battery recycling", "-o", "my report's", "--allow-host", s.Host()}, tc.flags...)...))
			for i := len(commands) - 1; i >= 0; i-- { // the draft first, since the other ends the run
				s.run(s.bash(commands[i]))
			}
		})
	}
}

func TestAnEditedDraftIsKeptAndTheAdviceWorks(t *testing.T) {
	s := newShell(t, wantsResearch())
	commands := s.advice(s.command("create", "Battery recycling", "--allow-host", s.Host()))
	if again := s.advice(s.command("create", "Battery recycling")); !strings.HasPrefix(commands[0], again[0]) {
		t.Errorf("the same create again suggests %q", again)
	}
	s.run(s.bash(commands[1]))
	s.run(s.bash("for f in *.okf/compendium.md; do echo 'My own note.' >> $f; done"))
	for _, command := range s.advice(s.bash(commands[0])) {
		s.run(s.bash(command))
	}
	s.run(s.bash("grep -q 'My own note' *-edited.okf/compendium.md && grep -q 'status: stable' *Z.okf/compendium.md"))
}

func TestAClosedTerminalLosesNoCall(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no hang-up signal")
	}
	processes := make(chan *os.Process, 1)
	s := newShell(t, fakeprovider.Script{Sections: 5, Answer: func(call fakeprovider.Call, _ *fakeprovider.Answer) {
		if call.Schema != contracts.Researcher.SchemaName {
			return
		}
		// The request has been billed, and its id has not been sent back.
		select {
		case process := <-processes:
			for range 2 {
				_ = process.Signal(syscall.SIGHUP)
				time.Sleep(150 * time.Millisecond)
			}
		default:
		}
	}})
	var stderr bytes.Buffer
	cmd := s.create()
	cmd.Stderr = &stderr
	// Under nohup the program would inherit the order to ignore the signal, unless this process handles it.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)
	testenv.Start(t, cmd)
	processes <- cmd.Process
	if err := cmd.Wait(); !errors.As(err, new(*exec.ExitError)) || cmd.ProcessState.ExitCode() != exitStopped {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	s.run(s.command("recover"))
	if collected, lost := s.account(); lost > 0 || len(s.Billed(contracts.Researcher.SchemaName)) != 5 {
		t.Errorf("%d calls were collected, and %d lost", collected, lost)
	}
}

func TestAClientSaysWhatItWaitsForAndAWorkerLogs(t *testing.T) {
	address, s := startCluster(t), newShell(t, fakeprovider.Script{Sections: 1})
	says := func(name, words string, args ...string) *exec.Cmd {
		log, err := os.Create(filepath.Join(s.dir, name))
		if err != nil {
			t.Fatal(err)
		}
		defer log.Close()
		cmd := s.command(append(args, "--temporal-address", address)...)
		cmd.Env, cmd.Stderr = append(cmd.Env, "TEMPORAL_NAMESPACE=research"), log
		testenv.Start(t, cmd)
		testenv.WaitFor(t, words, func() bool {
			said, _ := os.ReadFile(log.Name())
			return strings.Contains(string(said), words)
		})
		return cmd
	}
	client := says("client.log", "waiting for a worker; start one with: compendium worker", "create", "Battery recycling", "--allow-host", s.Host())
	says("worker.log", "ActivityType=Publish", "worker")
	if err := client.Wait(); err != nil {
		t.Error(err)
	}
}
