package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"compendium/internal/testenv/fakeprovider"
)

// A trial is one run of a job, in a new folder and with a stand-in provider of its own.
type trial struct {
	*bench
	ctx            context.Context
	job            job
	in, work, home string
	cluster        string
	// turn chooses the query, so that every route is asked the same ones.
	turn     int
	provider *fakeprovider.Server
	env      []string
	cleanups []func()
}

// A sample is what one trial took. Through the API and MCP, wall is one call's
// and there is no cpu; mb is always the process's peak.
type sample struct {
	wall, cpu time.Duration
	mb        int64
}

func (b *bench) newTrial(ctx context.Context, j job, in, home string) (*trial, error) {
	b.trials++
	t := &trial{bench: b, ctx: ctx, job: j, in: in, work: filepath.Join(b.dir, "trial"+strconv.Itoa(b.trials)), home: home}
	if home == "" {
		t.home = filepath.Join(t.work, "home")
	}
	var stop func()
	t.provider, stop = fakeprovider.Start(fakeprovider.Script{Sections: 5, Latency: j.latency})
	t.cleanups = []func(){func() { os.RemoveAll(t.work) }, stop}
	// Nothing of the user's is passed on: no key, setting or cache.
	t.env = []string{
		"PATH=" + os.Getenv("PATH"), "SystemRoot=" + os.Getenv("SystemRoot"), "HOME=" + t.home, "LocalAppData=" + t.home, "AppData=" + t.home,
		"GIT_AUTHOR_NAME=bench", "GIT_AUTHOR_EMAIL=bench@example.com", "GIT_COMMITTER_NAME=bench", "GIT_COMMITTER_EMAIL=bench@example.com",
		// A detached git gc would slow whatever is timed next.
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=gc.auto", "GIT_CONFIG_VALUE_0=0",
	}
	for name, value := range t.provider.Env() {
		t.env = append(t.env, name+"="+value)
	}
	if err := os.MkdirAll(t.home, 0o777); err != nil {
		return t, err
	}
	return t, os.MkdirAll(t.work, 0o777)
}

func (t *trial) close() {
	for _, cleanup := range slices.Backward(t.cleanups) {
		cleanup()
	}
}

// expand replaces the variables in one argument.
func (t *trial) expand(arg string) string {
	return os.Expand(arg, func(name string) string {
		if name == "page" {
			return t.middlePage(t.in)
		}
		n := fmt.Sprintf("%d-%d", t.trials, t.turn)
		return map[string]string{
			"in": t.in, "home": t.home, "host": t.provider.Host(), "query": queries[t.turn%len(queries)], "n": n, "note": "note-" + n + ".md",
			"cluster": t.cluster, "topic": topic, "gotopic": "Goroutines, channels and the Go memory model",
		}[name]
	})
}

func (t *trial) command(r route, line string) (*exec.Cmd, error) {
	program, err := t.program(t.ctx, r)
	args := strings.Fields(line)
	for i := range args {
		args[i] = t.expand(args[i])
	}
	cmd := exec.CommandContext(t.ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = t.work, t.env, time.Second
	forgetPeak()
	return cmd, err
}

// run runs a command to its end, and checks that it did its work.
func (t *trial) run(r route, c command) (sample, error) {
	if r == mcp {
		return t.call(c)
	}
	if files, err := os.ReadDir(t.in); c.eachFile && err == nil {
		return t.runEach(r, c, files)
	}
	cmd, err := t.command(r, c.line)
	if err != nil {
		return sample{}, err
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	began := time.Now()
	err = cmd.Run()
	s, state := sample{wall: time.Since(began)}, cmd.ProcessState
	if err != nil && (c.exit == 0 || state.ExitCode() != c.exit) {
		return s, fmt.Errorf("%s: %w\n%.2000s", c.line, err, &stderr)
	}
	s.mb = peakMB(state)
	if r == api {
		s.wall, err = time.ParseDuration(strings.TrimSpace(stdout.String()))
		return s, err
	}
	s.cpu = state.UserTime() + state.SystemTime()
	return s, c.check(append(stdout.Bytes(), stderr.Bytes()...))
}

// runEach adds up the times, and keeps the highest peak.
func (t *trial) runEach(r route, c command, files []os.DirEntry) (total sample, err error) {
	c.eachFile = false
	for _, file := range files {
		one := *t
		one.in = filepath.Join(t.in, file.Name())
		s, err := one.run(r, c)
		if err != nil {
			return total, fmt.Errorf("%s: %w", file.Name(), err)
		}
		total = sample{total.wall + s.wall, total.cpu + s.cpu, max(total.mb, s.mb)}
	}
	return total, nil
}

func (c command) check(output []byte) error {
	if !regexp.MustCompile(c.want).Match(output) {
		return fmt.Errorf("%s: the output lacks %q:\n%.2000s", c.line, c.want, output)
	}
	return nil
}
