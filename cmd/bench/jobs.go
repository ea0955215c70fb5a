package main

import (
	"slices"
	"time"

	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
)

// A job is one feature, and the commands with which each of our interfaces and each peer does it.
type job struct {
	name  string
	input *input
	// A warm job keeps its caches, and is run before it is timed. notLarge is for one that would write gigabytes, or take minutes.
	warm, notLarge bool
	// serve is the flags of its MCP server, which otherwise serves a bundle offline.
	serve string
	// latency is the stand-in's, by schema name.
	latency map[string]time.Duration
	// prepare runs at the start of each trial, and before runs ahead of each command that is timed. Neither is timed itself.
	prepare, before func(*trial)
	commands        []command
}

// A command is a program's arguments, with the variables of [trial.variable]. For MCP it is a tool's name and its JSON.
// It must exit with 0 or with exit, and its output must match the regexp want.
type command struct {
	via, line, want string
	exit            int
}

func cli(line, want string) command            { return other(viaCLI, line, want) }
func api(line string) command                  { return other(viaAPI, line, "") }
func mcp(line, want string) command            { return other(viaMCP, line, want) }
func other(program, line, want string) command { return command{program, line, want, 0} }
func (c command) or(exit int) command          { return command{c.via, c.line, c.want, exit} }
func (c command) isPeer() bool                 { return !slices.Contains(ours, c.via) }

const (
	viaCLI, viaAPI, viaMCP       = "cli", "api", "mcp"
	okfctl, qmd, llmWiki, scribe = "okfctl", "qmd", "llm-wiki", "scribe"

	ms                = time.Millisecond
	waiting, problems = 3, 4
	online            = "create $topic --sections 5 --allow-host $host -o report"
	vectors           = " --store $home/vectors.db --collection bench"
	ownBundle         = "--bundle $in"
	ownSources        = "--sources $in"
	researching       = "--research --profile economy --max-cost none"
	moreSearch        = `{"sentences":[],"searches":["memory","permission"]}`
	made              = `report\.okf`
	checked           = `\d+ (concept|page|file)s`
	prose             = `(\pL+ ){8}`
)

var (
	ours     = []string{viaCLI, viaAPI, viaMCP}
	packages = map[string]string{viaCLI: "compendium/cmd/compendium", viaAPI: "compendium/cmd/bench/api"}

	latencies = map[string]time.Duration{
		contracts.Planner.SchemaName: 1500 * ms, contracts.Manager.SchemaName: 3000 * ms, contracts.Researcher.SchemaName: 6000 * ms,
		contracts.Verifier.SchemaName: 3000 * ms, contracts.Synthesizer.SchemaName: 4500 * ms,
		contracts.Writer.SchemaName: 4500 * ms, contracts.Checker.SchemaName: 3000 * ms,
	}
	offline  = []command{cli("create $topic --sources $in --profile offline -o report", made), api("offline $topic $in")}
	compile  = cli("wiki compile $in -o wiki --profile offline", "pages|documents in all")
	embed    = cli("embed $in"+vectors, `[1-9]\d* chunks embedded`)
	lint     = cli("lint $in", checked).or(problems)
	find     = cli("search $query --bundle $in --json", `"score"`)
	findTool = mcp(`search_concepts {"query":"$query"}`, `"score"`)
	findIn   = []command{cli("search $query --sources $in --json", `"score"`), api("find $in $query")}
	readPDF  = []command{cli("convert $in", prose), other("liteparse", "parse $in --no-ocr --format markdown --quiet", prose), other("pdf-inspector", "$in", prose)}
)

var jobs = []job{
	{name: "start-up", input: nothing, commands: []command{cli("--version", "version"), other(scribe, "--help", "Usage")}},
	{name: "create, with model latencies", input: nothing, latency: latencies, commands: []command{cli(online, made)}},
	{name: "create, instant model", input: nothing, commands: []command{cli(online, made), api("create $topic $host")}},
	{name: "plan", input: nothing, commands: []command{cli("plan $topic -o plan", `plan\.yaml`), api("plan $topic")}},
	{name: "create offline", input: documents, commands: offline},
	{name: "create for an agent, to its first task", input: documents,
		commands: []command{cli("create $topic --sources $in --profile agent -o report", "planner").or(waiting)}},
	{name: "recover, stopped at the cap", input: nothing, prepare: after(cli(online+" --max-cost 0.01", "").or(waiting)),
		commands: []command{cli("recover --max-cost 5", made), api("recover report.research.json")}},
	{name: "refresh, one source changed", input: nothing, prepare: changeSource,
		commands: []command{cli("refresh report.okf --allow-host $host", made), api("refresh report.okf $host")}},
	{name: "audit", input: nothing, prepare: after(cli(online, made)), commands: []command{cli("audit report.okf", "quote"), api("audit report.okf")}},
	{name: "audit --live", input: nothing, prepare: after(cli(online, made)),
		commands: []command{cli("audit report.okf --live --allow-host $host", "quote"), api("audit report.okf $host")}},
	{name: "batch", input: topics, commands: []command{cli("batch $in --concurrency 8 --max-cost none --allow-host $host", `\.okf`)}},

	{name: "search --sources, cold", input: documents, commands: findIn},
	{name: "search --sources, warm", input: documents, warm: true, serve: ownSources, commands: append(findIn, mcp(`search_sources {"query":"$query"}`, `"score"`))},
	{name: "read --page", input: pdfs, warm: true, serve: ownSources,
		commands: []command{cli("read $in --page 2", `\pL+ \pL+`), api("page $in"), mcp(`read_source {"id":"$file","page":"2"}`, `"body":"`)}},
	{name: "read --image", input: pdfs, warm: true, serve: ownSources,
		commands: []command{cli("read $in --page 2 --image out.png", "Wrote"), api("image $in"), mcp(`view_page {"id":"$file","page":2}`, "page 2")}},
	{name: "query", input: sheet, warm: true, serve: ownSources,
		commands: []command{cli("query $sql --sources $in --json", `"rows"`), api("query $in $sql"), mcp(`query {"sql":"$sql"}`, `"rows"`)}},
	{name: "ask", input: documents, warm: true, serve: researching, commands: []command{
		cli("ask $query --sources $in --profile economy --json", `"coverage"`), api("answer $in $query"), mcp(`start_ask {"question":"$query","sources":["$in"]}`, "finished"),
	}},
	{name: "reply, with a search", input: documents, warm: true, serve: "--research", before: after(cli("ask $query --sources $in --profile agent -o ask-$n", "TASK").or(waiting)),
		commands: []command{cli("reply $task $reply", "TASK").or(waiting), api("reply $task " + moreSearch), mcp(`submit_reply {"id":"$task","run":"trial","reply":`+moreSearch+`}`, "awaiting")}},
	{name: "review, one column", input: documents, warm: true, notLarge: true, serve: researching, commands: []command{
		cli("review --column $column --sources $in --profile economy --max-cost none -o review-$n", `\.okf`), api("review $in $column review-$n"),
		mcp(`start_review {"columns":["$column"],"sources":["$in"],"output":"trial/review-$n","formats":["okf"]}`, "finished"),
	}},
	{name: "check, 30 statements", input: documents, warm: true, serve: researching, commands: []command{
		cli("check $draft --sources $in --profile economy -o check-$n", "statements").or(problems), api("draft $in $memo check-$n"),
		mcp(`start_check {"draft":"$memo","sources":["$in"]}`, "finished"),
	}},
	{name: "render to html, citing a PDF", input: pdfs, warm: true, prepare: after(offline[0]),
		commands: []command{cli("render report.okf --format html --output out", "out"), api("render report.okf html")}},

	{name: "convert", input: webPage, commands: []command{cli("convert $in", "## ")}},
	{name: "convert, cold", input: pdfs, commands: readPDF},
	{name: "convert, warm", input: pdfs, warm: true, commands: readPDF},
	{name: "convert", input: sheet, commands: []command{cli("convert $in", `\| Price`)}},

	// Scribe has no OKF, and its PDF fails on these reports.
	rendering("okf"), rendering("xml", scribe), rendering("html", scribe), rendering("pdf"),
	{name: "render a bundle as a site", input: bundle, notLarge: true, commands: []command{cli("render $in -o out", "out"), api("render $in html")}},
	{name: "library import", input: entries, commands: []command{cli("library import $in $report", `\w`), api("import $in $report")}},
	{name: "library list", input: entries, commands: []command{cli("library list $in --json", `"id"`), api("list $in")}},
	{name: "library validate", input: entries, commands: []command{cli("library validate $in --json", `^\[\]`), api("check $in")}},

	{name: "validate", input: bundle,
		commands: []command{cli("validate $in", checked).or(problems), api("validate $in"), other(okfctl, "validate $in", "OK|conformance").or(1)}},
	{name: "lint, cold", input: bundle,
		commands: []command{lint, api("lint $in"), other(okfctl, "lint $in", "OK|finding"), other(llmWiki, "lint $in --json", "^{").or(1)}},
	{name: "lint, warm", input: bundle, warm: true, commands: []command{lint, api("lint $in")}},
	{name: "index --check", input: bundle, commands: []command{
		cli("index $in --check", "up to date|out of step").or(problems), api("index $in"),
		other(okfctl, "index check $in", "index").or(1), other(llmWiki, "index $in --dry-run", "index"),
	}},
	{name: "hash", input: bundle, commands: []command{cli("hash $in", "[0-9a-f]{12}"), api("hash $in")}},
	{name: "inspect, warm", input: bundle, warm: true, commands: []command{cli("inspect $in", "words"), api("inspect $in"), mcp("read_index {}", `"text"`)}},
	{name: "search, cold", input: bundle, commands: []command{find, api("search $in $query"), other(qmd, qmdIndex, "Indexed: [1-9]")}},
	{name: "search, warm", input: bundle, warm: true, prepare: indexForQmd, commands: []command{
		find, api("search $in $query"), findTool, other(okfctl, "search $query $in --json", `^\[`),
		other(qmd, "search $query --json", `^\[`), other(llmWiki, "search $query --bundle $in --json", `^[\[{]`),
	}},
	{name: "embed", input: bundle, notLarge: true, commands: []command{embed}},
	{name: "search by words and vectors, warm", input: bundle, warm: true, notLarge: true, prepare: after(embed), serve: ownBundle + vectors,
		commands: []command{cli(find.line+" --route both"+vectors, find.want), findTool}},
	{name: "ask offline, warm", input: bundle, warm: true, commands: []command{
		cli("ask $query --bundle $in --profile offline --json", `"answered"`), api("ask $in $query"), mcp(`ask {"question":"$query"}`, `"answered"`),
	}},
	{name: "read, warm", input: bundle, warm: true,
		commands: []command{cli("read $page --bundle $in", "---"), api("read $in $page"), mcp(`read_concept {"id":"$page"}`, `"text"`)}},
	{name: "links, warm", input: bundle, warm: true,
		commands: []command{cli("links $page --bundle $in --json", `"out"`), api("links $in $page"), mcp(`list_links {"id":"$page"}`, `"out"`)}},

	{name: "wiki ingest, with commit", input: wikiPages, warm: true, serve: ownBundle + " --profile offline --write", commands: []command{
		cli("wiki ingest $note --bundle $in", "sources/"), api("ingest $in $note"),
		mcp(`ingest_source {"name":"note-$n.md","text":"Note $n on $query."}`, "sources/"), other(llmWiki, "ingest $note --bundle $in --no-lint", "(?i)commit"),
	}},
	{name: "wiki update, with commit", input: wikiPages, warm: true, serve: ownBundle + " --profile offline --write", commands: []command{
		cli("wiki update $page --description Revision-$n --bundle $in", "concepts/"), api("update $in $page Revision-$n"),
		mcp(`update_concept {"id":"$page","description":"Revision $n"}`, "concepts/"), other(llmWiki, "update $page.md --bundle $in --no-lint", "(?i)commit"),
	}},
	{name: "wiki move, with commit", input: wikiPages, warm: true,
		commands: []command{cli("wiki move $page $page-$n --bundle $in", "concepts/"), api("move $in $page $page-$n")}},
	{name: "wiki status", input: wikiPages, warm: true,
		commands: []command{cli("wiki status --bundle $in", "(?i)pages"), api("status $in"), other(llmWiki, "status --bundle $in", "pages")}},
	{name: "wiki compile offline, manuals", input: manuals, commands: []command{compile, api("compile $in wiki")}},
	{name: "wiki compile offline, notes", input: notes, commands: []command{compile, api("compile $in wiki")}},
	{name: "wiki sync --check", input: notes, notLarge: true, prepare: after(compile), commands: []command{cli("wiki sync --check --bundle wiki", `\w`)}},
}

func rendering(format string, peers ...string) job {
	j := job{name: "render to " + format, input: report, commands: []command{cli("render $in --format "+format+" --output out", "out"), api("render $in " + format)}}
	for _, peer := range peers {
		j.commands = append(j.commands, other(peer, j.commands[0].line, "out"))
	}
	return j
}

func after(c command) func(*trial) { return func(t *trial) { t.run(c) } }

func changeSource(t *trial) {
	t.run(cli(online, made))
	page, _ := fakeprovider.StockPage("collection")
	page.Facts[0] = "Battery collection handled 19,900 tonnes of spent cells in 2026."
	t.provider.SetPage("collection", page)
}

const qmdIndex = "collection add $in --name bench"

func indexForQmd(t *trial) {
	if t.via == qmd {
		t.run(other(qmd, qmdIndex, ""))
	}
}
