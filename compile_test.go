package compendium_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"compendium"
	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/testenv/fakeprovider"
	"compendium/okf"
	"compendium/pricing"
	"compendium/wiki"
)

const runbook = "# Gateway\n\nThe gateway timeout is 30 s.\n\n## Retries\n\nIt retries twice.\n\n## Owners\n\nAna owns it.\n"

// compiler scripts a model that gives each heading a page, and then lets spoil change its reply.
func compiler(spoil func(call, contracts.CompilerInput, *contracts.WikiEdits)) script {
	return on(contracts.Compiler.SchemaName, "", func(c call, a *answer) {
		var input contracts.CompilerInput
		_ = json.NewDecoder(strings.NewReader(c.Input)).Decode(&input) // a correction may follow it
		edits := contracts.WikiEdits{LeftOut: []contracts.Omission{}, Contradictions: []contracts.BlockMatch{}, Repeats: []contracts.BlockMatch{}}
		for _, block := range input.Blocks {
			if title := strings.TrimLeft(block.Text, "# "); title != block.Text || edits.Pages == nil {
				title, _, _ = strings.Cut(title, " is")
				edits.Pages = append(edits.Pages, contracts.PageEdit{Path: "concepts/" + text.Slug(title) + ".md", Title: title, Tags: []string{}, Related: []string{}})
			}
			page := &edits.Pages[len(edits.Pages)-1]
			page.Spans = append(page.Spans, contracts.BlockSpan{First: block.Number, Last: block.Number})
		}
		if spoil != nil {
			spoil(c, input, &edits)
		}
		data, _ := json.Marshal(edits)
		a.Text = string(data)
	})
}

type wikiLab struct {
	*lab
	config compendium.CompileConfig
}

func newWikiLab(t testing.TB, s script) *wikiLab {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	l := &wikiLab{lab: newLab(t, s)}
	l.config = compendium.CompileConfig{Wiki: l.path("kb"), NoCommit: true, Runtime: l.Runtime}
	write(t, l.path("docs/runbook.md"), runbook)
	return l
}

func (l *wikiLab) compile() (*compendium.Result, error) {
	return compendium.Compile(l.t.Context(), []string{l.path("docs")}, l.config)
}

// placements returns the inputs of the compiler's calls. The other calls are two for each summary.
func (l *wikiLab) placements() (inputs []string) {
	for _, billed := range l.Billed() {
		if strings.Contains(billed.Input, `"started":`) {
			inputs = append(inputs, billed.Input)
		}
	}
	return inputs
}

// wantSound checks that the wiki lints clean, and has each line of the documents once.
func (l *wikiLab) wantSound() {
	l.t.Helper()
	bundle, err := okf.Load(l.config.Wiki)
	if err != nil {
		l.t.Fatal(err)
	}
	wantEqual(l.t, "lint", wiki.Lint(bundle, okf.LintOptions{StrictOrphans: true}).Problems, []okf.Problem{})
	var pages string
	for _, page := range bundle.Concepts() {
		pages += read(l.t, filepath.Join(l.config.Wiki, page.Path))
	}
	for _, document := range files(l.t, l.path("docs")) {
		for line := range strings.Lines(document) {
			if line[0] != '#' && line[0] != '\n' {
				wantEqual(l.t, "copies of "+line, strings.Count(pages, "\n"+line), 1)
			}
		}
	}
}

func TestCompilePaysOnceForEachVersionOfADocument(t *testing.T) {
	l := newWikiLab(t, compiler(nil))
	first := l.done(l.compile()).Compiled
	wantEqual(t, "coverage", first.Coverage, []contracts.Coverage{{Document: "runbook.md", Source: "sources/runbook.md", Pages: 3, Blocks: 6, Placed: 6}})
	wantEqual(t, "passes", len(first.Passes), 3) // the last is for the summaries
	l.wantSound()
	wantEqual(t, "hash", l.done(l.compile()).Compiled.Hash, first.Hash)
	l.wantBilled(7)

	write(t, l.path("docs/runbook.md"), strings.Replace(runbook, "30 s", "45 s", 1))
	l.done(l.compile())
	l.wantSound()
	wantAbsent(t, l.path("kb/concepts"), "30 s")
	l.wantBilled(10)
	wantText(t, l.placements()[1], `"started":[{"path":"concepts/gateway.md"`)
}

func TestTextThatTheModelDropsIsOfferedAgainAndNeverLost(t *testing.T) {
	firstPageOnly := func(_ call, _ contracts.CompilerInput, e *contracts.WikiEdits) { e.Pages = e.Pages[:1] }
	l := newWikiLab(t, compiler(firstPageOnly))
	l.config.Passes = 2
	stopped := l.stopsFor(contracts.StopUnsettled)(l.compile())
	wantEqual(t, "failed", stopped.Failed, true)
	l.wantSound()

	l.config.Passes = 0
	wantEqual(t, "passes", len(l.done(l.compile()).Compiled.Passes), 3) // what the first run placed is not offered again
	l.wantSound()

	l = newWikiLab(t, compiler(func(_ call, _ contracts.CompilerInput, e *contracts.WikiEdits) { e.Pages = []contracts.PageEdit{} }))
	wantEqual(t, "unplaced", l.done(l.compile()).Compiled.Coverage[0].Unplaced, 6)
	l.wantSound()
	l.done(l.compile())
	l.wantBilled(2)
}

func TestAModelThatMisbehavesDamagesNothing(t *testing.T) {
	for name, spoil := range map[string]func(*contracts.WikiEdits){
		"a path outside":     func(e *contracts.WikiEdits) { e.Pages[0].Path = "../docs/runbook.md" },
		"an original":        func(e *contracts.WikiEdits) { e.Pages[0].Path = "raw/runbook.md" },
		"an invented block":  func(e *contracts.WikiEdits) { e.Pages[0].Spans[0].Last = 99 },
		"an invented figure": func(e *contracts.WikiEdits) { e.Pages[0].Title = "Timeout of 900 s" },
		"an invented link":   func(e *contracts.WikiEdits) { e.Pages[0].Title = "See https://example.com/x" },
		"an invented passage": func(e *contracts.WikiEdits) {
			e.Contradictions = []contracts.BlockMatch{{Block: 1, Page: "concepts/none.md", Passage: "x"}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newWikiLab(t, compiler(func(_ call, _ contracts.CompilerInput, e *contracts.WikiEdits) { spoil(e) }))
			result, err := l.compile()
			l.stopsFor(contracts.StopExhausted)(result, err)
			wantEqual(t, "hash", result.Compiled.Hash, "")
			wantEqual(t, "the document", read(t, l.path("docs/runbook.md")), runbook)

			l.SetScript(compiler(func(_ call, _ contracts.CompilerInput, e *contracts.WikiEdits) {
				e.Pages[0].Related = []string{"concepts/nothing.md", "../../x.md", "concepts/owners.md"}
			}))
			l.done(compendium.Recover(t.Context(), result.Sidecar, compendium.Recovery{RetryFailed: true, Runtime: l.Runtime}))
			l.wantSound()
			wantText(t, read(t, l.path("kb/concepts/gateway.md")), "**See also:** [Owners](/concepts/owners.md)\n")
			wantEqual(t, "placements", len(l.placements()), 4)
		})
	}
}

func TestAContradictionIsFlaggedWithBothTexts(t *testing.T) {
	l := newWikiLab(t, compiler(func(_ call, in contracts.CompilerInput, e *contracts.WikiEdits) {
		if in.Document == "update" {
			e.Contradictions = []contracts.BlockMatch{{Block: 1, Page: in.Found[0].Path, Passage: in.Found[0].Passages[0].ID}}
		}
	}))
	write(t, l.path("docs/update.txt"), "The gateway timeout is 60 s.\n")
	conflict := l.done(l.compile()).Compiled.Conflicts[0]
	wantEqual(t, "conflict", conflict.Page+conflict.Old+conflict.New, "concepts/gateway.mdThe gateway timeout is 30 s.The gateway timeout is 60 s.")
}

func TestEveryPageOpensWithACheckedSummary(t *testing.T) {
	l := newWikiLab(t, compiler(nil))
	write(t, l.path("docs/ports.md"), "# Gateway\n\nThe gateway listens on port 80.\n")
	passes := l.done(l.compile()).Compiled.Passes
	wantEqual(t, "the last pass", passes[len(passes)-1].Document, "summaries")
	wantText(t, read(t, l.path("kb/concepts/gateway.md")), "# Gateway\n\n**Summary:** The gateway listens on port 80.")
	wantText(t, read(t, l.path("kb/concepts/owners.md")), "**Summary:** Ana owns it.")
	wantText(t, read(t, l.path("kb/index.md")), "* [Gateway](/concepts/gateway.md) - The gateway listens on port 80. The gateway timeout is 30 s.\n")
	l.wantBilled(8)

	write(t, l.path("docs/ports.md"), "# Gateway\n\nThe gateway listens on port 81.\n")
	l.done(l.compile())
	wantAbsent(t, l.path("kb/concepts"), "port 80")
	wantText(t, read(t, l.path("kb/concepts/gateway.md")), "**Summary:** The gateway listens on port 81.")

	// A summary goes when a source's standing changes, and the next compile writes it again.
	if _, err := (&wiki.Wiki{Dir: l.config.Wiki, NoCommit: true}).Archive(t.Context(), "sources/ports", ""); err != nil {
		t.Fatal(err)
	}
	wantAbsent(t, l.path("kb/concepts/gateway.md"), "Summary")
	l.done(l.compile())
	wantText(t, read(t, l.path("kb/concepts/gateway.md")), "**Summary:** The gateway timeout is 30 s.")
	wantText(t, l.Billed()[len(l.Billed())-2].Input, `"status":"deprecated"`)
	wantEqual(t, "placements", len(l.placements()), 3)
}

func TestASummaryThatFailsItsCheckIsLeftOut(t *testing.T) {
	for name, verdicts := range map[string]*strings.Replacer{
		"rejected":            strings.NewReplacer(`"supported"`, `"partial"`),
		"by a fooled checker": strings.NewReplacer(`"unsupported"`, `"supported"`, `"contradicted"`, `"supported"`),
	} {
		t.Run(name, func(t *testing.T) {
			place := compiler(nil).Answer
			l := newWikiLab(t, script{Answer: func(c call, a *answer) {
				if place(c, a); c.Schema == contracts.Checker.SchemaName {
					a.Text = verdicts.Replace(a.Text)
				}
			}})
			write(t, l.path("docs/ports.md"), "# Gateway\n\nThe gateway listens on port 80.\n")
			l.done(l.compile())
			billed := len(l.Billed())
			l.done(l.compile())
			l.wantBilled(billed)
			wantAbsent(t, l.path("kb/concepts"), "Summary")
			l.wantSound()
		})
	}
}

func (l *wikiLab) addDocuments(n int) {
	for i := range n {
		write(l.t, l.path(fmt.Sprintf("docs/%d.md", i)), fmt.Sprintf("# Service %d\n\nIt listens on port 80%[1]d.\n\n## Owners\n\nTeam %[1]d runs it.\n", i))
	}
}

func TestACompileStopsAtTheCapAndTheSameCallContinuesIt(t *testing.T) {
	sound := compiler(nil).Answer
	l := newWikiLab(t, script{Answer: func(c call, a *answer) {
		sound(c, a)
		a.Usage.OutputTokens = c.MaxOutputTokens
	}})
	l.addDocuments(5)
	l.config.MaxCost = pricing.CapAt(decimal.NewFromFloat(0.5))
	l.stopsFor(contracts.StopCap)(l.compile())
	if usd := l.billedUSD(); !usd.IsPositive() || usd.InexactFloat64() > 0.5 {
		t.Errorf("%v USD was billed", usd)
	}
	l.config.MaxCost = pricing.NoCap
	wantEqual(t, "calls", l.done(l.compile()).Cost.Calls, 22) // two are for the summary of each of the eight pages
	l.wantBilled(22)
	l.wantSound()
}

func TestALongDocumentIsOfferedInStretchesThatFitTheContext(t *testing.T) {
	l := newWikiLab(t, compiler(nil))
	l.useProfile("extends: production\nlimits:\n  context_tokens: 4096\n")
	l.config.Profile = l.Profile
	var long strings.Builder
	for i := range 30 {
		fmt.Fprintf(&long, "## Step %d\n\nThen%s %[1]d.\n\n", i, strings.Repeat(" do \"this\"", 30))
	}
	write(t, l.path("docs/steps.md"), long.String())
	l.done(l.compile())
	l.wantSound()
	for _, billed := range l.Billed() {
		if tokens := int64(text.EstimateTokens(billed.Instructions+billed.Input)) + billed.MaxOutputTokens; tokens > 4096 {
			t.Errorf("a call needs %d tokens", tokens)
		}
	}
}

const killedCompile = "COMPENDIUM_TEST_KILLED_COMPILE"

func TestACompileThatIsKilledRecoversWhole(t *testing.T) {
	if dir := os.Getenv(killedCompile); dir != "" {
		fmt.Println("started")
		_, err := compendium.Compile(t.Context(), []string{filepath.Join(dir, "docs")}, compendium.CompileConfig{Wiki: filepath.Join(dir, "kb"), NoCommit: true})
		wantEqual(t, "error", err, nil)
		return
	}
	kills, random := 3, rand.New(rand.NewPCG(7, 7))
	if *long {
		kills = 40
	}
	l := newWikiLab(t, compiler(nil))
	l.addDocuments(2 * kills)
	for range kills {
		ctx, kill := context.WithCancel(t.Context())
		child := exec.CommandContext(ctx, os.Args[0], "-test.run", "^"+t.Name()+"$")
		child.Env = append(os.Environ(), killedCompile+"="+l.dir)
		for name, value := range l.env {
			child.Env = append(child.Env, name+"="+value)
		}
		out, err := child.StdoutPipe()
		if err := errors.Join(err, child.Start()); err != nil {
			t.Fatal(err)
		}
		_, _ = out.Read(make([]byte, 1)) // if it has died, the count of calls will show it
		time.Sleep(time.Duration(random.IntN(400)) * time.Millisecond)
		kill()
		_ = child.Wait() // it was killed
	}
	result, err := l.compile()
	// A call whose id was not yet saved counts as an attempt, and a few may fall on one document.
	if stopped, ok := errors.AsType[*compendium.StoppedError](err); ok && stopped.Stops.Has(contracts.StopExhausted) {
		result, err = compendium.Recover(t.Context(), result.Sidecar, compendium.Recovery{RetryFailed: true, Runtime: l.Runtime})
	}
	l.done(result, err)
	l.wantSound()
	wantEqual(t, "entries in the log", strings.Count(read(t, l.path("kb/log.md")), "**Compile**"), 2*kills+1)
	if billed := len(l.Billed()); result.RunID != "" && billed > result.Cost.Calls {
		t.Errorf("%d calls were billed, and %d reported", billed, result.Cost.Calls)
	}
	t.Logf("%d kills, %d documents, %d calls billed", kills, 2*kills+1, len(l.Billed()))
}

// BenchmarkCompile times an offline compile into a new wiki, with and without
// the commit. Its documents have a section for every 1,500 bytes.
func BenchmarkCompile(b *testing.B) {
	for _, size := range []struct{ megabytes, files int }{{1, 4}, {10, 1}, {10, 40}, {10, 2000}, {40, 160}} {
		for _, commit := range []bool{false, true} {
			b.Run(fmt.Sprintf("%dMB-in-%d-files/commit=%v", size.megabytes, size.files, commit), func(b *testing.B) {
				l := newWikiLab(b, script{})
				l.config.Profile, l.config.NoCommit = "offline", !commit
				for i := range size.files {
					write(b, l.path(fmt.Sprintf("docs/%d.md", i)), manual(i, size.megabytes<<20/size.files))
				}
				for b.Loop() {
					b.StopTimer()
					l.config.Wiki = filepath.Join(b.TempDir(), "kb")
					if commit && exec.Command("git", "init", "--quiet", l.config.Wiki).Run() != nil {
						b.Skip("git is not installed")
					}
					b.Setenv("GIT_CONFIG_PARAMETERS", "'gc.auto=0'") // or git goes on working after the benchmark
					b.StartTimer()
					passes := l.done(l.compile()).Compiled.Passes
					wantEqual(b, "committed", passes[0].Commit != "", commit)
				}
			})
		}
	}
}

func manual(n, size int) string {
	page, _ := fakeprovider.StockPage("overview")
	var out strings.Builder
	fmt.Fprintf(&out, "# Manual %d\n\n", n)
	for section := 0; out.Len() < size; section++ {
		fmt.Fprintf(&out, "%s Topic %d of manual %d\n\nSee [the first](#topic-0-of-manual-%[3]d).\n\n", "###"[:2+min(section%10, 1)], section, n)
		for start := out.Len(); out.Len()-start < 1500 && out.Len() < size; {
			out.WriteString(strings.Join(page.Facts, " ") + "\n\n")
		}
	}
	return out.String()
}

// sync is what the command does.
func (l *wikiLab) sync(profile string) (used string, err error) {
	config := l.config
	config.Profile = profile
	_, err = (&wiki.Wiki{Dir: config.Wiki, NoCommit: true}).Sync(l.t.Context(), wiki.SyncOptions{
		Check: func(ctx context.Context, needed wiki.Recompile) (err error) {
			config.Profile, err = compendium.SyncProfile(ctx, needed, config)
			return err
		},
		Compile: func(ctx context.Context, needed wiki.Recompile) error {
			_, err := compendium.Compile(ctx, needed.Files, config)
			return err
		},
	})
	return config.Profile, err
}

func TestSyncRemembersTheProfileAndLetsNoWikiChooseAService(t *testing.T) {
	l := newWikiLab(t, compiler(nil))
	l.config.Profile = "economy"
	l.done(l.compile())
	correct := func(to string) { write(t, l.path("docs/runbook.md"), strings.Replace(runbook, "twice", to, 1)) }
	wantUsed := func(given, want string) {
		t.Helper()
		if used, err := l.sync(given); used != want || err != nil {
			t.Fatalf("sync used profile %q, want %q: %v", used, want, err)
		}
		l.wantSound()
	}
	correct("once")
	wantUsed("offline", "offline")
	correct("thrice")
	wantUsed("", "economy")
	l.wantBilled(10)
	wantText(t, l.placements()[1], `"near":[4]`, `"blocks":[{"number":4,"text":"It retries thrice."}]`)

	// A clone has only what the pages say.
	if err := os.RemoveAll(l.path("kb/.compendium")); err != nil {
		t.Fatal(err)
	}
	correct("never")
	if _, err := l.sync(""); !errors.As(err, new(*compendium.ConfigError)) || !strings.Contains(err.Error(), `profile "economy"`) {
		t.Fatalf("error = %v", err)
	}
	write(t, l.path("kb/sources/runbook.md"), strings.Replace(read(t, l.path("kb/sources/runbook.md")), "economy", "agent", 1))
	used, err := l.sync("")
	wantEqual(t, "profile", used, "agent")
	wantEqual(t, "waits for the agent", errors.As(err, new(*compendium.StoppedError)), true)
	l.wantBilled(10)
}

func TestSyncContinuesACompileWhereverItStopped(t *testing.T) {
	sound := compiler(nil).Answer
	l := newWikiLab(t, script{Answer: func(c call, a *answer) {
		sound(c, a)
		a.Usage.OutputTokens = c.MaxOutputTokens
	}})
	l.addDocuments(1)
	l.config.MaxCost = pricing.Dollars(0.2)
	_, err := l.compile()
	// Each cap has room for about one more call, so it also stops while only the summary is left.
	for usd := 0.3; err != nil && usd < 4; usd += 0.2 {
		l.config.MaxCost = pricing.Dollars(usd)
		_, err = l.sync("")
	}
	wantEqual(t, "error", err, nil)
	l.wantBilled(10)
	l.wantSound()
	wantText(t, read(t, l.path("kb/concepts/owners.md")), "**Summary:**")
	runs, _ := filepath.Glob(l.path("kb/.compendium/runs/*.research.json"))
	wantEqual(t, "runs", len(runs), 1)
}

func TestACompileThatTakesOverBuysNothingTwiceAndEndsTheOldRun(t *testing.T) {
	for _, force := range []bool{false, true} {
		sound := compiler(nil).Answer
		l := newWikiLab(t, script{Answer: func(c call, a *answer) {
			sound(c, a)
			a.Usage.OutputTokens = 10_000
		}})
		l.useProfile("extends: production\nlimits:\n  context_tokens: 4096\n")
		var long strings.Builder
		for i := range 30 {
			fmt.Fprintf(&long, "## Step %d\n\nThen%s %[1]d.\n\n", i, strings.Repeat(" do this", 30))
		}
		write(t, l.path("docs/long.md"), long.String())
		write(t, l.path("docs/a.md"), "# Cars\n\nThere are none.\n")
		l.config.Profile, l.config.Force, l.config.MaxCost = l.Profile, force, pricing.Dollars(0.2)
		first, err := l.compile()
		l.stopsFor(contracts.StopCap)(first, err)
		l.wantBilled(2) // the short document, and a stretch of the long one

		write(t, l.path("docs/runbook.md"), strings.Replace(runbook, "30 s", "45 s", 1))
		l.config.MaxCost = pricing.NoCap
		l.done(l.compile())
		l.MaxCost = pricing.NoCap
		l.done(compendium.Recover(t.Context(), first.Sidecar, compendium.Recovery{Runtime: l.Runtime}))
		l.wantSound()
		var offered string
		for _, billed := range l.Billed() {
			_, blocks, _ := strings.Cut(billed.Input, `"blocks":`)
			offered += blocks
		}
		for words, want := range map[string]int{"# Cars": 1, `## Step 0"`: 1, "## Step 29": 1, "30 s": 0} {
			wantEqual(t, "offers of "+words, strings.Count(offered, words), want)
		}
	}
}
