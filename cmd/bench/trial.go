package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"compendium/internal/testenv/fakeprovider"
	"compendium/okf"
	"compendium/render"
)

const peerLimit = 30 * time.Second

var errTooSlow = errors.New("too slow")

// A trial is a new folder and a stand-in provider of its own, in which commands run.
type trial struct {
	*bench
	job                    job
	via, in, work, cluster string
	provider               *fakeprovider.Server
	servers                []*exec.Cmd
	// turn chooses the query, so that every program is asked the same ones.
	turn int
	// err is the first failure, after which nothing more is run or saved.
	err error
}

// try prepares a trial for c, calls do in it, and clears it away.
func (b *bench) try(j job, c command, in string, do func(*trial)) error {
	provider, stop := fakeprovider.Start(fakeprovider.Script{Sections: 5, Latency: j.latency})
	defer stop()
	t := &trial{bench: b, job: j, via: c.via, in: in, work: filepath.Join(b.dir, "trial"), provider: provider}
	defer os.RemoveAll(t.work)
	if t.err = os.MkdirAll(t.variable("home"), 0o777); c.isPeer() && j.input == wikiPages { // a peer must not change our wiki
		t.in = filepath.Join(t.work, "copy")
		t.err = os.CopyFS(t.in, os.DirFS(in))
	}
	if j.prepare != nil {
		j.prepare(t)
	}
	if t.err == nil {
		do(t)
	}
	for _, server := range t.servers {
		_, _ = server.Process.Kill(), server.Wait() // either fails only if it has already ended
	}
	return t.err
}

// variable returns the value of $name in a command. $note and $report are files that it writes anew.
func (t *trial) variable(name string) string {
	n := strconv.Itoa(t.runs)
	switch name {
	case "note":
		w := newWriter(1 + t.runs)
		return t.save(filepath.Join(t.work, "note-"+n+".md"), w.document(w.title(), 7000, nil))
	case "report":
		return t.save(filepath.Join(t.work, "new.xml"), string(render.ToXML(newWriter(1+t.runs).report(7))))
	case "page":
		files, _, _ := okf.List(t.in) // with no page, the command that needs one fails
		if pages := okf.MarkdownFiles(files); len(pages) > 0 {
			return okf.ID(pages[len(pages)/2].Path)
		}
	}
	return map[string]string{
		"in": t.in, "home": filepath.Join(t.work, "home"), "host": t.provider.Host(), "cluster": t.cluster, "n": n,
		"query": queries[t.turn%len(queries)], "topic": cmp.Or(t.job.input.topic, topic),
	}[name]
}

func (t *trial) save(path, text string) string {
	if t.err == nil {
		t.err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666))
	}
	return path
}

// program returns the path of a program. Ours are built when first needed, unless one was named.
func (t *trial) program(name string) string {
	if pkg := packages[name]; pkg != "" && t.programs[name] == "" {
		t.programs[name] = filepath.Join(t.dir, name+".exe") // Windows needs the suffix, and no other system minds
		if output, err := exec.CommandContext(t.ctx, "go", "build", "-o", t.programs[name], pkg).CombinedOutput(); err != nil {
			t.err = fmt.Errorf("building %s: %w\n%s", pkg, err, output)
		}
	}
	return cmp.Or(t.programs[name], name)
}

func (t *trial) command(ctx context.Context, c command) *exec.Cmd {
	t.runs++
	cmd, home := exec.CommandContext(ctx, t.program(c.via)), t.variable("home")
	for arg := range strings.FieldsSeq(c.line) {
		cmd.Args = append(cmd.Args, os.Expand(arg, t.variable))
	}
	// Nothing of the user's is passed on: no key, setting or cache.
	cmd.Dir, cmd.WaitDelay, cmd.Env = t.work, time.Second, []string{
		"PATH=" + os.Getenv("PATH"), "SystemRoot=" + os.Getenv("SystemRoot"), "HOME=" + home, "LocalAppData=" + home, "AppData=" + home,
		"GIT_AUTHOR_NAME=bench", "GIT_AUTHOR_EMAIL=bench@example.com", "GIT_COMMITTER_NAME=bench", "GIT_COMMITTER_EMAIL=bench@example.com",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=gc.auto", "GIT_CONFIG_VALUE_0=0", // a detached git gc would slow whatever is timed next
		"TEMPORAL_VERSION_CHECK_DISABLED=1",
	}
	for name, value := range t.provider.Env() {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	forgetPeak()
	return cmd
}

// run runs a command to its end, and checks that it did its work.
func (t *trial) run(c command) sample {
	limit := time.Hour
	if c.isPeer() && c.want != "" {
		limit = peerLimit
	}
	ctx, cancel := context.WithTimeoutCause(t.ctx, limit, errTooSlow)
	defer cancel()
	cmd := t.command(ctx, c)
	if t.err != nil {
		return sample{}
	}
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	began := time.Now()
	err := cmd.Run()
	wall, state := time.Since(began), cmd.ProcessState
	if err != nil && (c.exit == 0 || state.ExitCode() != c.exit) {
		t.err = fmt.Errorf("%s: %w\n%.2000s", cmd, cmp.Or(context.Cause(ctx), err), &stderr)
		return sample{}
	}
	if c.via == viaAPI {
		wall, t.err = time.ParseDuration(strings.TrimSpace(stdout.String()))
		return sample{wall: wall, mb: peakMB(state)}
	}
	t.err = c.check(stdout.String() + stderr.String())
	return sample{wall, state.UserTime() + state.SystemTime(), peakMB(state)}
}

func (c command) check(output string) error {
	if !regexp.MustCompile(c.want).MatchString(output) {
		return fmt.Errorf("%s %s: the output lacks %q:\n%.2000s", c.via, c.line, c.want, output)
	}
	return nil
}

// start runs a server until the trial ends.
func (t *trial) start(c command) {
	if cmd := t.command(t.ctx, c); t.err == nil {
		if t.err = cmd.Start(); t.err == nil {
			t.servers = append(t.servers, cmd)
		}
	}
}

// startCluster starts Temporal's development server on a free port, and workers once it answers.
func (t *trial) startCluster(workers int) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if t.err = err; err != nil {
		return
	}
	t.cluster = listener.Addr().String()
	listener.Close()
	t.start(other(temporal, "server start-dev --headless --ip 127.0.0.1 --port "+strings.TrimPrefix(t.cluster, "127.0.0.1:"), ""))
	for try := 0; t.err == nil && try < 600 && t.command(t.ctx, other(temporal, "workflow count --address $cluster", "")).Run() != nil; try++ {
		time.Sleep(100 * ms)
	}
	for range workers {
		t.start(cli("worker --temporal-address $cluster", ""))
	}
}
