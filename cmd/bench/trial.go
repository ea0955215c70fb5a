package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	job           job
	via, in, work string
	provider      *fakeprovider.Server
	// turn chooses the query, so that every program is asked the same ones.
	turn int
	// printed is the standard output of the last command.
	printed string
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
	return t.err
}

// variable returns the value of $name in a command. $note, $report, $draft and $reply are files that it writes anew.
func (t *trial) variable(name string) string {
	n := strconv.Itoa(t.runs)
	switch name {
	case "note":
		w := newWriter(1 + t.runs)
		return t.save(filepath.Join(t.work, "note-"+n+".md"), w.document(w.title(), 7000, nil))
	case "report":
		return t.save(filepath.Join(t.work, "new.xml"), string(render.ToXML(newWriter(1+t.runs).report(7))))
	case "memo": // a new one each time, since verdicts are cached
		return strings.Join(several(30, newWriter(1+t.runs).sentence), " ")
	case "draft":
		return t.save(filepath.Join(t.work, "draft.md"), t.variable("memo"))
	case "reply":
		return t.save(filepath.Join(t.work, "reply.json"), moreSearch)
	case "task":
		return regexp.MustCompile(`(?m)^\w+-\S+`).FindString(t.printed)
	case "page":
		files, _, _ := okf.List(t.in) // with no page, the command that needs one fails
		if pages := okf.MarkdownFiles(files); len(pages) > 0 {
			return okf.ID(pages[len(pages)/4].Path) // before the sources that a wiki gains
		}
	}
	return map[string]string{
		"in": t.in, "home": filepath.Join(t.work, "home"), "host": t.provider.Host(), "n": n,
		"query": queries[t.turn%len(queries)], "topic": topic, "file": filepath.Base(t.in),
		"sql": "SELECT place, SUM(price) FROM rows GROUP BY place ORDER BY 2 DESC LIMIT 5", "column": "limit=What limit does it set on memory?",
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
	}
	if t.job.warm && !c.isPeer() { // so that an input is read once for all such jobs
		cmd.Env = append(cmd.Env, "XDG_CACHE_HOME="+filepath.Join(t.dir, "cache"))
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
	t.printed, t.err = stdout.String(), c.check(stdout.String()+stderr.String())
	return sample{wall, state.UserTime() + state.SystemTime(), peakMB(state)}
}

func (c command) check(output string) error {
	if !regexp.MustCompile(c.want).MatchString(output) {
		return fmt.Errorf("%s %s: the output lacks %q:\n%.2000s", c.via, c.line, c.want, output)
	}
	return nil
}
