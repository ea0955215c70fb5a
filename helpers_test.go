package compendium_test

import (
	"errors"
	"flag"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"compendium"
	"compendium/contracts"
	"compendium/internal/engine"
	"compendium/internal/journal"
	"compendium/internal/testenv/fakeprovider"
	"compendium/pricing"
	"compendium/render"
)

var (
	update = flag.Bool("update", false, "record the workflow histories again, and write the manual's example")
	long   = flag.Bool("long", false, "try every crash point and many more random caps")
)

type (
	call   = fakeprovider.Call
	answer = fakeprovider.Answer
	script = fakeprovider.Script
)

const (
	topic = "Battery recycling"
	// usualCalls is what a run of two sections buys when nothing needs mending.
	usualCalls = 12

	planner     = "research_plan"
	manager     = "research_agenda"
	researcher  = "section_brief"
	targeted    = "targeted_brief"
	verifier    = "verification_report"
	repairer    = "section_repair"
	critic      = "research_gaps"
	writer      = "section_text"
	synthesizer = "synthesis"
	checker     = "text_check"
)

// TestMain keeps one embedded server up for all the tests.
func TestMain(m *testing.M) {
	compendium.NameBuild()
	// Runs without an output must not mix with those of whoever runs the tests.
	state, err := os.MkdirTemp("", "state")
	if err = errors.Join(err, os.Setenv("XDG_STATE_HOME", state)); err != nil {
		log.Fatal(err)
	}
	e, err := engine.Embedded()
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(state)
	defer e.Close()
	m.Run()
}

// lab is a stand-in provider, a folder to write in, and a Config for both.
type lab struct {
	*fakeprovider.Server
	compendium.Config
	t   testing.TB
	dir string
	env map[string]string
	// job, if set, is what create starts in place of a report.
	job func() (*compendium.Result, error)
}

func newLab(t testing.TB, s script) *lab {
	l := &lab{Server: fakeprovider.New(t, s), t: t, dir: t.TempDir()}
	l.env = l.Env()
	l.env["XDG_CONFIG_HOME"] = t.TempDir()
	l.Config = compendium.Config{Output: l.path("report"), AllowHosts: []string{l.Host()}}
	l.Getenv = func(name string) string { return l.env[name] }
	return l
}

// on scripts the answers of one schema, in one section or, for "", in all.
func on(schema, section string, change func(call, *answer)) script {
	return script{Answer: func(c call, a *answer) {
		if c.Schema == schema && (section == "" || c.Section == section) {
			change(c, a)
		}
	}}
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }
func (l *lab) base() journal.Base      { return journal.Base(l.Output) }

// useProfile makes the lab's runs use a profile of the user's own.
func (l *lab) useProfile(yaml string) {
	write(l.t, filepath.Join(l.env["XDG_CONFIG_HOME"], "compendium", "profiles", "mine.yaml"), yaml)
	l.Profile = "mine"
}

func (l *lab) create() (*compendium.Result, error) {
	if l.job != nil {
		return l.job()
	}
	return compendium.Create(l.t.Context(), topic, l.Config)
}

func (l *lab) recover(recovery compendium.Recovery) (*compendium.Result, error) {
	recovery.Getenv = l.Getenv
	return compendium.Recover(l.t.Context(), l.base().State(), recovery)
}

func (l *lab) done(result *compendium.Result, err error) *compendium.Result {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
	return result
}

// stop is what a StoppedError tells the user.
type stop struct {
	Message, Continue, Draft string
	Failed                   bool
}

// stopsFor returns a function that checks a run's error, as in l.stopsFor(reason)(l.create()).
func (l *lab) stopsFor(reason contracts.StopReason) func(*compendium.Result, error) stop {
	return func(_ *compendium.Result, err error) stop {
		l.t.Helper()
		stopped, ok := errors.AsType[*compendium.StoppedError](err)
		if !ok || !stopped.Stops.Has(reason) {
			l.t.Fatalf("error = %v, want a stop for %s", err, reason)
		}
		return stop{Message: stopped.Error(), Continue: stopped.Continue, Draft: stopped.Draft, Failed: stopped.Failed()}
	}
}

// published reads back the OKF that the run wrote.
func (l *lab) published() *contracts.Compendium {
	l.t.Helper()
	loaded, err := render.Load(l.Output + ".okf")
	if err != nil {
		l.t.Fatal(err)
	}
	return loaded.Compendium
}

func (l *lab) run() journal.Run {
	l.t.Helper()
	run, err := journal.Read(l.base())
	if err != nil {
		l.t.Fatal(err)
	}
	return run
}

func (l *lab) wantBilled(n int, schemas ...string) {
	l.t.Helper()
	if got := len(l.Billed(schemas...)); got != n {
		l.t.Errorf("%d calls of %v were billed, want %d", got, schemas, n)
	}
}

// billedUSD is the stand-in's own account of what it charged.
func (l *lab) billedUSD() decimal.Decimal {
	total := decimal.Zero
	for _, billed := range l.Billed() {
		usd, _ := pricing.Embedded().Cost(billed.Model, "", billed.Usage)
		total = total.Add(usd)
	}
	return total
}

func claims(c *contracts.Compendium) []string {
	var all []string
	for _, section := range c.Sections {
		for _, finding := range section.Findings {
			all = append(all, finding.Claim)
		}
	}
	return all
}

// timeless is a compendium as XML, without the times and the port that differ between runs.
func (l *lab) timeless() string {
	c := l.published()
	c.GeneratedAt, c.StaleAfter, c.Answer.Checked.At = time.Time{}, time.Time{}, time.Time{}
	for i := range c.Sections {
		c.Sections[i].Verified.At, c.Sections[i].Text.Checked.At, c.Sections[i].StaleAfter = time.Time{}, time.Time{}, time.Time{}
	}
	for i := range c.Sources {
		c.Sources[i].AccessedAt, c.Sources[i].URL = time.Time{}, strings.TrimPrefix(c.Sources[i].URL, l.URL)
	}
	return string(render.ToXML(c))
}

func write(t testing.TB, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// files returns the contents of every file under dir, by path.
func files(t testing.TB, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[path] = read(t, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func wantAbsent(t testing.TB, dir string, texts ...string) {
	t.Helper()
	for path, content := range files(t, dir) {
		if i := slices.IndexFunc(texts, func(text string) bool { return strings.Contains(content, text) }); i >= 0 {
			t.Errorf("%s holds %q", path, texts[i])
		}
	}
}

func wantEqual[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func wantText(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from: %s", part, got)
		}
	}
}

func wantConfigError(t testing.TB, err error, parts ...string) {
	t.Helper()
	if !errors.As(err, new(*compendium.ConfigError)) {
		t.Fatalf("error = %v, want a ConfigError", err)
	}
	wantText(t, err.Error(), parts...)
}
