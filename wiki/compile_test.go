package wiki_test

import (
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/internal/wiki/compile"
	"compendium/okf"
	"compendium/wiki"
)

func (p project) survey(force bool, paths ...string) []*compile.Document {
	p.Helper()
	survey, err := compile.Take(p.Context(), p.store(), paths, compile.Options{Force: force})
	p.must(err)
	return survey.Documents
}

func (p project) fold(jobs ...compile.Job) contracts.PassResult {
	p.Helper()
	pass, err := compile.Fold(p.Context(), p.store(), jobs)
	p.must(err)
	again, err := compile.Fold(p.Context(), p.store(), jobs)
	p.must(err)
	equal(p, again.After, again.Before)
	return pass
}

func (p project) compile(paths ...string) contracts.PassResult {
	p.Helper()
	var jobs []compile.Job
	for _, doc := range p.survey(false, paths...) {
		jobs = append(jobs, compile.Job{Document: doc, ByStructure: true})
	}
	return p.fold(jobs...)
}

// covers checks, without compile's own accounting, that a reader finds every
// paragraph, heading, row and listing of the documents in the wiki.
func (p project) covers(documents ...*compile.Document) {
	p.Helper()
	found, bundle := map[string]int{}, p.bundle()
	for _, page := range bundle.Concepts() {
		doc, err := bundle.Read(page.Path)
		p.must(err)
		for _, block := range markdown.Blocks([]byte(doc.Body)) {
			found[block.Text]++
		}
	}
	for _, doc := range documents {
		for _, block := range markdown.Blocks([]byte(doc.Markdown)) {
			if found[block.Text]--; found[block.Text] < 0 {
				p.Errorf("the wiki lacks line %d of %s: %q", block.Line, doc.Name(), block.Text)
			}
		}
	}
}

func TestGoSpecificationCompilesWhole(t *testing.T) {
	dir := filepath.Join(build.Default.GOROOT, "doc")
	files := []string{filepath.Join(dir, "go_spec.html"), filepath.Join(dir, "go_mem.html")}
	if _, err := os.Stat(files[0]); err != nil {
		t.Skip(err)
	}
	p := newProject(t)
	p.compile(files...)
	equal(t, len(p.survey(false, files...)), 0)
	p.covers(p.survey(true, files...)...)
	p.has("concepts/go-spec/map-types.md", "[comparison operators](/concepts/go-spec/comparison-operators.md)")
	equal(t, len(wiki.Lint(p.bundle(), okf.LintOptions{StrictOrphans: true, StrictFrontmatter: true}).Problems), 0)
}

// filler makes a section long enough to get a page.
var filler = strings.Repeat("Words that fill the section. ", 80)

func handbook(sections ...string) string {
	return "# Handbook\n\nHow we work.\n\n## " + strings.Join(sections, "\n\n"+filler+"\n\n## ") + "\n\n" + filler + "\n"
}

func TestLinksFollowTheirTextOntoPages(t *testing.T) {
	p := newProject(t)
	p.write("docs/handbook.md", handbook("Leave\n\nSee [when](#When), [pay](#pay-days), [tools][t] and the rate limits.[^n]", "Pay days\n\n<a name=\"When\"></a>Monthly.[^n]")+"\n[t]: tools.md#setup\n[^n]: Since 2020.\n")
	p.write("docs/tools.md", "# Rate limits\n\nRead [[Handbook]].\n\n### Setup\n\nRun it.\n")
	pass := p.compile(p.root) // which holds the wiki too
	equal(t, pass.Coverage[0], contracts.Coverage{Document: "handbook.md", Source: "sources/handbook.md", Pages: 3, Blocks: 10, Placed: 9, LeftOut: 1})
	p.has("concepts/handbook/leave.md", "[when](/concepts/handbook/pay-days.md#When), [pay](/concepts/handbook/pay-days.md), [tools](/concepts/tools.md#setup)", "[^n]: Since 2020.")
	p.has("concepts/handbook/pay-days.md", "[^n]: Since 2020.")
	p.has("concepts/tools.md", "Read [Handbook](/concepts/handbook.md).\n\n## Setup")
	p.has("sources/handbook.md", "a link definition")

	p.compile(p.write("docs/api.txt", "Each key has a rate limit."))
	p.has("concepts/api.md", "**See also:** [Rate limits](/concepts/tools.md)")
}

func TestACorrectionReplacesOnlyWhatItsSourceGave(t *testing.T) {
	p := newProject(t)
	file := p.write("handbook.md", handbook("Leave\n\nLeave is 25 days. See [pay](#pay).", "Pay\n\nMonthly.", "Cars\n\nNone.", "Dogs\n\nNo.", "Cats\n\nNo."))
	p.compile(file)
	p.editPage("concepts/handbook/leave.md", filler, "Ask Ana first.\n\n"+filler)
	p.editPage("concepts/handbook/dogs.md", "\nNo.\n", "\nNo, except guide dogs.\n")
	p.add("notes/pets", "See [cats](/concepts/handbook/cats.md).")
	p.ok(p.Move(t.Context(), "concepts/handbook/pay", "notes/pay"))

	p.write("handbook.md", handbook("Leave\n\nLeave is 30 days. See [pay](#pay).", "Pay\n\nWeekly."))
	p.compile(file)
	p.has("concepts/handbook/leave.md", "30 days. See [pay](/notes/pay.md).\n\nAsk Ana first.", "!25 days", "description: Leave is 30 days.")
	p.has("notes/pay.md", "Weekly.", "!Monthly")
	p.has("concepts/handbook/dogs.md", "except guide dogs", "!Words that fill")
	p.has("concepts/handbook/cats.md", "status: deprecated", "!No.")
	equal(t, p.page("concepts/handbook/cars.md")+p.page("concepts/handbook/pay.md"), "")
	equal(t, len(okf.Errors(wiki.Lint(p.bundle(), okf.LintOptions{}).Problems)), 0)
	status, err := p.Status(t.Context())
	p.must(err)
	equal(t, status.Originals, 2)
}

func TestACorrectionKeepsAPageThatAPersonDescribed(t *testing.T) {
	p := newProject(t)
	p.compile(p.write("handbook.md", handbook("Leave", "Pay", "Cars")))
	p.ok(p.Update(t.Context(), "concepts/handbook/cars", wiki.UpdateOptions{Description: "Ana has the keys."}))
	p.compile(p.write("handbook.md", handbook("Leave", "Pay")))
	p.has("concepts/handbook/cars.md", "Ana has the keys.", "!Words that fill")
}

func TestASourceThatShrinksLeavesNoEmptyFolder(t *testing.T) {
	p := newProject(t)
	p.compile(p.write("handbook.md", handbook("Leave", "Pay")))
	p.compile(p.write("handbook.md", "# Handbook\n\nAsk."), p.write("old.md", "Unrelated."))
	_, err := os.Stat(filepath.Join(p.Dir, "concepts", "handbook"))
	equal(t, os.IsNotExist(err), true)
	p.has("concepts/index.md", "!handbook/")
}

func TestAnIngestedSourceIsCompiledInPlace(t *testing.T) {
	p := newProject(t)
	file := p.write("plan.md", "# Plan\n\nShip in May.")
	p.ok(p.Ingest(t.Context(), file, wiki.IngestOptions{}))
	p.ok(p.Update(t.Context(), "sources/plan", wiki.UpdateOptions{Body: []byte("My summary."), Append: true}))
	p.compile(file)
	p.has("sources/plan.md", "My summary.", "(/concepts/plan.md)", "!\nShip in May")
	p.has("concepts/plan.md", "Ship in May.")
	p.lints()
}

func TestAContradictionKeepsBothUntilItIsResolved(t *testing.T) {
	for keep, want := range map[wiki.Keep][]string{
		wiki.KeepOld: {"is 30 s", "!is 60 s"}, wiki.KeepNew: {"!is 30 s", "is 60 s"}, wiki.KeepBoth: {"is 30 s", "is 60 s"},
	} {
		p := newProject(t)
		p.add("notes/timeouts", "# Timeouts\n\nThe gateway timeout is 30 s.")
		doc := p.survey(false, p.write("memo.md", "The gateway timeout is 60 s."))[0]
		stretch := doc.Stretch(nil, 0, 10_000)
		input, err := compile.Offer(p.store(), doc, nil, stretch, 10_000)
		p.must(err)
		edits := contracts.WikiEdits{Contradictions: []contracts.BlockMatch{{Block: 1, Page: input.Found[0].Path, Passage: input.Found[0].Passages[0].ID}}}
		p.must(compile.Check(p.store(), doc, stretch, edits))
		job := compile.Job{Document: doc, Edits: []contracts.WikiEdits{edits}}
		p.fold(job)
		p.lints(wiki.Contradicted)

		conflicts, err := p.Conflicts()
		p.must(err)
		equal(t, strings.HasSuffix(conflicts[0].Diff(), "-The gateway timeout is 30 s.\n+The gateway timeout is 60 s.\n"), true)
		p.ok(p.Resolve(t.Context(), conflicts[0], keep))
		p.fold(job) // the choice outlasts another compile
		p.has("notes/timeouts.md", append(want, "!ontradiction")...)
		p.lints()
	}
}

func TestWhatTheModelSeesDoesNotGrowWithTheWiki(t *testing.T) {
	p := newProject(t)
	for i := range 300 {
		p.write(fmt.Sprintf("kb/notes/n%d.md", i), fmt.Sprintf("---\ntype: Note\n---\n%s\n\nLeave rule %d.\n", filler, i))
	}
	doc := p.survey(false, p.write("handbook.md", handbook("Leave", "Pay", "Cars", "Dogs")))[0]
	const tokens = 3_000
	stretch := doc.Stretch(nil, 0, tokens)
	input, err := compile.Offer(p.store(), doc, nil, stretch, tokens)
	p.must(err)
	if size := len(fmt.Sprint(input)); len(input.Found) != 8 || size > 4*tokens || len(stretch) == doc.Unnamed(nil) {
		t.Errorf("%d blocks and %d pages, in %d bytes", len(stretch), len(input.Found), size)
	}
}

// Fold does not rely on Check: edits may come from a sidecar.
func TestNoEditsCanDamageTheWiki(t *testing.T) {
	p := newProject(t)
	p.add("notes/mine", "# Mine\n\nMy own words.")
	doc := p.survey(false, p.write("doc.md", "# Doc\n\nOne [two](#two).\n\n- a\n\n## Two\n\n- b\n\n| x |\n|---|\n| y |\n\n## Two\n\n```\nopen"))[0]
	path := rapid.SampledFrom([]string{
		"concepts/a.md", "concepts/deep/b.md", "notes/mine.md", "../out.md", "/tmp/out.md", "index.md", "notes/log.md", "raw/x.md", "sources/doc.md", ".git/x.md", "concepts/A b.md", "",
	})
	prose := rapid.SampledFrom([]string{"Topic", "[x](/gone.md)", "a\n---\nb: c", "[[gone]]", "<script>", "#"})
	span := rapid.Custom(func(t *rapid.T) contracts.BlockSpan {
		return contracts.BlockSpan{First: rapid.IntRange(-1, 10).Draw(t, "first"), Last: rapid.IntRange(-1, 10).Draw(t, "last")}
	})
	page := rapid.Custom(func(t *rapid.T) contracts.PageEdit {
		return contracts.PageEdit{
			Path: path.Draw(t, "path"), Title: prose.Draw(t, "title"), Tags: []string{prose.Draw(t, "tag")},
			Spans: rapid.SliceOfN(span, 1, 3).Draw(t, "spans"), Related: []string{path.Draw(t, "related")},
		}
	})
	for seed := range 40 {
		edits := contracts.WikiEdits{Pages: rapid.SliceOfN(page, 0, 4).Example(seed)}
		p.fold(compile.Job{Document: doc, Edits: []contracts.WikiEdits{edits}})
		p.covers(doc)
		p.has("notes/mine.md", "# Mine\n\nMy own words.")
		if report := wiki.Lint(p.bundle(), okf.LintOptions{StrictOrphans: true}); report.Errors > 0 || t.Failed() {
			t.Fatalf("%+v: %v", edits, report.Problems)
		}
	}
	left, _ := os.ReadDir(p.root)
	equal(t, len(left), 2)
}

func TestTheFrozenWikiStillOpens(t *testing.T) {
	p := project{TB: t, root: t.TempDir()}
	p.must(os.CopyFS(p.root, os.DirFS("../testdata/formats/wiki-1")))
	w, err := wiki.Open(filepath.Join(p.root, "kb"))
	p.must(err)
	p.Wiki, w.NoCommit = w, true
	p.lints(wiki.Contradicted)
	equal(t, len(p.survey(false, filepath.Join(p.root, "docs"))), 0)

	conflicts, err := p.Conflicts()
	p.must(err)
	p.ok(p.Resolve(t.Context(), conflicts[0], wiki.KeepOld))
	p.compile(p.write("docs/gateway.md", "# Gateway\n\nThe gateway timeout is 45 s.\n"))
	p.has("concepts/gateway.md", "45 s", "A note that a person added.", "!30 s", "!60 s")
	p.lints()
}

func TestALargeCompileCommitsOnlyItsOwnFiles(t *testing.T) {
	p := newProject(t)
	p.add("notes/a", "Text.")
	p = p.inGit()
	p.editPage("notes/a.md", "\nText.", "\nHalf a thought.")
	p.write("kb/notes/[b].md", "---\ntype: Note\n---\n")
	p.git("add", ":(literal)kb/notes/[b].md")
	for i := range 200 {
		p.write(fmt.Sprintf("docs/%d.txt", i), fmt.Sprint("Fact ", i))
	}
	equal(t, p.compile(filepath.Join(p.root, "docs")).Commit != "", true)
	equal(t, p.git("status", "--porcelain", "kb"), "A  kb/notes/[b].md\n M kb/notes/a.md")
}

func TestCopiesAreOneSourceAndARenamedVersionIsAnother(t *testing.T) {
	p := newProject(t)
	p.write("docs/a.txt", "First.")
	p.write("docs/b.txt", "First.")
	docs := filepath.Join(p.root, "docs")
	equal(t, len(p.compile(docs).Coverage), 1)
	equal(t, len(p.survey(true, docs)), 1)

	p.write("docs/a.txt", "Second.")
	p.compile(docs)
	p.has("concepts/a.md", "Second.", "!First.")
	p.has("concepts/b.md", "First.")
}

func TestSectionsOfOneNameKeepTheirOwnPages(t *testing.T) {
	p := newProject(t)
	sections := slices.Repeat([]string{"Handbook", "Example"}, 12)
	for i := range sections {
		sections[i] += fmt.Sprint("\n\nNumber ", i)
	}
	p.compile(p.write("handbook.md", handbook(sections...))) // which checks that a second fold changes nothing
	p.has("concepts/handbook.md", "How we work.")
	p.has("concepts/handbook/example.md", "Number 1\n")
}
