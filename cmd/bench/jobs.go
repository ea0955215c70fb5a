package main

import (
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
)

const (
	ms       = time.Millisecond
	offline  = "create $topic --sources $in --profile offline -o report"
	online   = "create $topic --sections 5 --allow-host $host -o report"
	vectors  = " --store $home/vectors.db --collection bench"
	made     = `report\.okf`
	waiting  = 3
	problems = 4
	// linear is about ten times as long, for ten times the input.
	linear = 11
)

var (
	once = []size{usual}
	// notLarge is for jobs that would write gigabytes.
	notLarge = []size{small, usual, given}
)

var groups = []struct {
	title string
	jobs  []job
}{
	{"Research", []job{
		{name: "start-up", sizes: once, do: map[route]command{cli: {line: "--version", want: "version"}, scribe: {line: "--help", want: "Usage"}}},
		{name: "create, with model latencies", sizes: once,
			latency: map[string]time.Duration{
				contracts.Planner.SchemaName: 1500 * ms, contracts.Manager.SchemaName: 3000 * ms, contracts.Researcher.SchemaName: 6000 * ms,
				contracts.Verifier.SchemaName: 3000 * ms, contracts.Synthesizer.SchemaName: 4500 * ms,
				contracts.Writer.SchemaName: 4500 * ms, contracts.Checker.SchemaName: 3000 * ms,
			},
			do:      map[route]command{cli: {line: online, want: made}},
			targets: map[size]target{usual: {wall: 22500 * ms, mb: 250}}},
		{name: "create, instant model", sizes: once,
			do: map[route]command{cli: {line: online, want: made}, api: {line: "create $topic $host"}}},
		{name: "plan", sizes: once, do: map[route]command{cli: {line: "plan $topic -o plan", want: `plan\.yaml`}, api: {line: "plan $topic"}}},
		{name: "create offline, Go's docs", input: goDocs, sizes: once,
			do:      map[route]command{cli: {line: strings.Replace(offline, "$topic", "$gotopic", 1), want: made}, api: {line: "offline $gotopic $in"}},
			targets: map[size]target{usual: {wall: 2000 * ms}}},
		{name: "create offline", input: documents,
			do:      map[route]command{cli: {line: offline, want: made}, api: {line: "offline $topic $in"}},
			targets: map[size]target{large: {wall: 10000 * ms, mb: 500, times: linear, of: usual}}},
		{name: "create for an agent, to its first task", input: documents,
			do: map[route]command{cli: {line: "create $topic --sources $in --profile agent -o report", want: "planner", exit: waiting}}},
		{name: "recover, stopped at the cap", sizes: once, prepare: after(command{line: online + " --max-cost 0.01", exit: waiting}),
			do: map[route]command{cli: {line: "recover --max-cost 5", want: made}, api: {line: "recover report.research.json"}}},
		{name: "refresh, one source changed", sizes: once, prepare: changeSource,
			do: map[route]command{cli: {line: "refresh report.okf --allow-host $host", want: made}, api: {line: "refresh report.okf $host"}}},
		{name: "audit", sizes: once, prepare: after(command{line: online}),
			do: map[route]command{cli: {line: "audit report.okf", want: "quote"}, api: {line: "audit report.okf"}}},
		{name: "audit --live", sizes: once, prepare: after(command{line: online}),
			do: map[route]command{cli: {line: "audit report.okf --live --allow-host $host", want: "quote"}, api: {line: "audit report.okf $host"}}},
		batch("embedded", 0), batch("one worker", 1), batch("three workers", 3),
		{name: "convert", input: webPage, do: map[route]command{cli: {line: "convert $in", want: "## "}}},
		converting("cold", false), converting("warm", true),
		{name: "convert", input: sheet, do: map[route]command{cli: {line: "convert $in", want: `\| Price`}}},
	}},
	{"Reports and libraries", []job{
		rendering("okf", 0), rendering("xml", 0), rendering("html", 1000*ms), rendering("pdf", 2500*ms),
		{name: "render a bundle as a site", input: bundle, sizes: notLarge,
			do: map[route]command{cli: {line: "render $in -o out", want: "out"}, api: {line: "render $in html"}}},
		{name: "library import", input: entries, prepare: newReport,
			do:      map[route]command{cli: {line: "library import $in new.xml", want: `\w`}, api: {line: "import $in new.xml"}},
			targets: map[size]target{large: {times: 2, of: small}}},
		{name: "library list", input: entries,
			do: map[route]command{cli: {line: "library list $in --json", want: `"id"`}, api: {line: "list $in"}}},
		{name: "library validate", input: entries,
			do: map[route]command{cli: {line: "library validate $in --json", want: `^\[\]`}, api: {line: "check $in"}}},
	}},
	{"Bundles", []job{
		{name: "validate", input: bundle,
			do: map[route]command{
				cli: {line: "validate $in", want: checked, exit: problems}, api: {line: "validate $in"},
				okfctl: {line: "validate $in", want: "OK|conformance", exit: 1},
			},
			targets: map[size]target{usual: {mb: 300, times: 0.5, peer: okfctl}}},
		linting("cold", false, 1300*ms), linting("warm", true, 650*ms),
		{name: "index --check", input: bundle, do: map[route]command{
			cli: {line: "index $in --check", want: "up to date|out of step", exit: problems}, api: {line: "index $in"},
			okfctl: {line: "index check $in", want: "index", exit: 1}, llmWiki: {line: "index $in --dry-run", want: "index"},
		}},
		{name: "hash", input: bundle, do: map[route]command{cli: {line: "hash $in", want: "[0-9a-f]{12}"}, api: {line: "hash $in"}}},
		{name: "inspect, warm", input: bundle, warm: true,
			do: map[route]command{cli: {line: "inspect $in", want: "words"}, api: {line: "inspect $in"}, mcp: {line: "read_index {}", want: `"text"`}}},
		{name: "search, cold", input: bundle,
			do:      map[route]command{cli: searching, api: {line: "search $in $query"}, qmd: {line: qmdIndex, want: "Indexed: [1-9]"}},
			targets: map[size]target{usual: {wall: 5000 * ms, mb: 300}}},
		{name: "search, warm", input: bundle, warm: true,
			do: map[route]command{
				cli: searching, api: {line: "search $in $query"}, mcp: {line: `search_concepts {"query":"$query"}`, want: `"score"`},
				qmd:    {first: qmdIndex, line: "search $query --json", want: `^\[`},
				okfctl: {line: "search $query $in --json", want: `^\[`}, llmWiki: {line: "search $query --bundle $in --json", want: `^[\[{]`},
			},
			targets: map[size]target{usual: {wall: 140 * ms, mb: 300}}, callTargets: perCall},
		{name: "embed", input: bundle, sizes: notLarge,
			do: map[route]command{cli: {line: "embed $in" + vectors, want: `[1-9]\d* chunks embedded`}, api: {line: "embed $in $home/vectors.db"}}},
		{name: "search by words and vectors, warm", input: bundle, sizes: notLarge, warm: true,
			do: map[route]command{
				cli: {first: "embed $in" + vectors, line: "search $query --bundle $in --route both --json" + vectors, want: `"score"`},
				api: {first: "embed $in" + vectors, line: "nearest $in $home/vectors.db $query"},
				mcp: {first: "embed $in" + vectors, line: `search_concepts {"query":"$query"}`, serve: vectors, want: `"score"`},
			}},
		{name: "ask offline, warm", input: bundle, warm: true,
			do: map[route]command{
				cli: {line: "ask $query --bundle $in --profile offline --json", want: `"answered"`}, api: {line: "ask $in $query"},
				mcp: {line: `ask {"question":"$query"}`, want: `"answered"`},
			}},
		{name: "read, warm", input: bundle, warm: true, callTargets: perCall,
			do: map[route]command{
				cli: {line: "read $page --bundle $in", want: "---"}, api: {line: "read $in $page"},
				mcp: {line: `read_concept {"id":"$page"}`, want: `"text"`},
			}},
		{name: "links, warm", input: bundle, warm: true, callTargets: perCall,
			do: map[route]command{
				cli: {line: "links $page --bundle $in --json", want: `"out"`}, api: {line: "links $in $page"},
				mcp: {line: `list_links {"id":"$page"}`, want: `"out"`},
			}},
	}},
	{"Wikis", []job{
		{name: "wiki ingest, with commit", input: wikiPages, warm: true, writes: true, prepare: newNote, targets: quickEdit,
			do: map[route]command{
				cli: {line: "wiki ingest $note --bundle $in", want: "sources/"}, api: {line: "ingest $in $note"},
				mcp:     {line: `ingest_source {"name":"note-$n.md","text":"Note $n on $query."}`, want: "sources/"},
				llmWiki: {line: "ingest $note --bundle $in --no-lint", want: "(?i)commit"},
			}},
		{name: "wiki update, with commit", input: wikiPages, warm: true, writes: true, targets: quickEdit,
			do: map[route]command{
				cli: {line: "wiki update $page --description Revision-$n --bundle $in", want: "concepts/"}, api: {line: "update $in $page Revision-$n"},
				mcp:     {line: `update_concept {"id":"$page","description":"Revision $n"}`, want: "concepts/"},
				llmWiki: {line: "update $page.md --bundle $in --no-lint", want: "(?i)commit"},
			}},
		{name: "wiki move, with commit", input: wikiPages, warm: true, writes: true, prepare: moveBackAfterwards,
			do: map[route]command{cli: {line: "wiki move $page $page-moved --bundle $in", want: "-moved"}, api: {line: "move $in $page $page-moved"}}},
		{name: "wiki status", input: wikiPages, warm: true,
			do: map[route]command{
				cli: {line: "wiki status --bundle $in", want: "(?i)pages"}, api: {line: "status $in"},
				llmWiki: {line: "status --bundle $in", want: "pages"},
			}},
		compiling(manuals, "pages"), compiling(notes, "documents in all"),
		{name: "wiki sync --check", input: notes, prepare: after(command{line: "wiki compile $in -o wiki --profile offline"}), sizes: []size{small, usual},
			do: map[route]command{cli: {line: "wiki sync --check --bundle wiki", want: `\w`}}},
	}},
}

const (
	checked  = `\d+ (concept|page|file)s`
	qmdIndex = "collection add $in --name bench"
)

var (
	searching = command{line: "search $query --bundle $in --json", want: `"score"`}
	perCall   = map[size]target{usual: {wall: 20 * ms, mb: 300}}
	quickEdit = map[size]target{usual: {wall: 500 * ms}}
)

func batch(where string, workers int) job {
	j := job{name: "batch, " + where, input: topics, sizes: once, workers: workers}
	c := command{line: "batch $in --concurrency 8 --max-cost none --allow-host $host", want: `\.okf`}
	if workers > 0 {
		j.prepare, c.line = startCluster, c.line+" --temporal-address $cluster"
	}
	j.do = map[route]command{cli: c}
	return j
}

// converting is cold when it must first compile the PDF reader. No text is cached.
func converting(state string, warm bool) job {
	const prose = `(\pL+ ){8}`
	return job{
		name: "convert, " + state, input: paper, warm: warm,
		do: map[route]command{
			cli:          {line: "convert $in", want: prose, eachFile: true},
			liteParse:    {line: "parse $in --no-ocr --format markdown --quiet", want: prose, eachFile: true},
			pdfInspector: {line: "$in", want: prose, eachFile: true},
		},
	}
}

func rendering(format string, hundredfold time.Duration) job {
	convert := command{line: "render $in --format " + format + " --output out", want: "out"}
	j := job{
		name: "render to " + format, input: report,
		do:      map[route]command{cli: convert, api: {line: "render $in " + format}},
		targets: map[size]target{usual: {wall: 170 * ms}, large: {wall: hundredfold}},
	}
	if format == "xml" || format == "html" { // it has no OKF, and its PDF fails on these reports
		j.do[scribe] = convert
	}
	return j
}

func linting(state string, warm bool, limit time.Duration) job {
	j := job{
		name: "lint, " + state, input: bundle, warm: warm,
		do:      map[route]command{cli: {line: "lint $in", want: checked, exit: problems}, api: {line: "lint $in"}},
		targets: map[size]target{usual: {wall: limit, mb: 300}},
	}
	if !warm { // neither peer keeps a cache
		j.do[okfctl], j.do[llmWiki] = command{line: "lint $in", want: "OK|finding"}, command{line: "lint $in --json", want: "^{", exit: 1}
	}
	return j
}

func compiling(in *input, want string) job {
	return job{
		name: "wiki compile offline, " + in.name, input: in,
		do:      map[route]command{cli: {line: "wiki compile $in -o wiki --profile offline", want: want}, api: {line: "compile $in wiki"}},
		targets: map[size]target{large: {wall: 10000 * ms, times: linear, of: usual}},
	}
}

func after(c command) func(*trial) error {
	return func(t *trial) error {
		_, err := t.run(cli, c)
		return err
	}
}

func changeSource(t *trial) error {
	err := after(command{line: online})(t)
	page, _ := fakeprovider.StockPage("collection")
	page.Facts[0] = "Battery collection handled 19,900 tonnes of spent cells in 2026."
	t.provider.SetPage("collection", page)
	return err
}

func moveBackAfterwards(t *trial) error {
	t.cleanups = append(t.cleanups, func() {
		_, _ = t.run(cli, command{line: "wiki move $page-moved $page --bundle $in"}) // if it fails, so does the next trial
	})
	return nil
}
