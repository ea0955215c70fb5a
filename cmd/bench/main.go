// Command bench times each feature of compendium through the command line, the
// Go API and MCP, beside any peer programs that it is given, and prints Markdown
// tables. Run it in the checkout:
//
//	go run ./cmd/bench -sizes small,usual -only 'lint|search'
//
// It imports little, since on Linux a child's peak memory is never reported as
// less than its parent's. The Go API is called by the program in ./api.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// bench is one run of the benchmarks.
type bench struct {
	only          *regexp.Regexp
	sizes, routes string
	page          string
	budget, limit time.Duration
	// programs are the paths of ours and the peers', by route; given are real inputs, by kind.
	programs map[route]string
	given    map[*input]string

	dir      string
	made     map[string]error
	pages    map[string]string
	trials   int
	progress io.Writer
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (err error) {
	b := &bench{only: regexp.MustCompile(""), programs: map[route]string{git: "git"}, given: map[*input]string{}, made: map[string]error{}, pages: map[string]string{}, progress: stderr}
	if err := b.parse(args); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)

	var tables strings.Builder
	var all []row
	for _, group := range groups {
		var rows []row
		for _, job := range group.jobs {
			if b.only.MatchString(job.name) {
				rows = append(rows, b.timeJob(ctx, job)...)
			}
		}
		writeTable(&tables, group.title, rows)
		all = append(all, rows...)
		for _, row := range rows {
			err = errors.Join(err, row.failure())
		}
	}
	if tables.Len() == 0 {
		return errors.New("no benchmark matches -only, -sizes and -via")
	}
	text := b.machine() + tables.String()
	fmt.Fprint(stdout, text)
	if err = errors.Join(err, ctx.Err()); err == nil && b.page != "" {
		err = updatePages(b.page, headline(all), text)
	}
	return err
}

func (b *bench) parse(args []string) error {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(b.progress)
	flags.Func("only", "time only the jobs whose name matches this `regexp`", func(s string) (err error) { b.only, err = regexp.Compile(s); return err })
	flags.StringVar(&b.sizes, "sizes", strings.Join(sizeNames[:], ","), "the sizes of input to use")
	flags.StringVar(&b.routes, "via", "cli,api,mcp", "the interfaces to time")
	flags.StringVar(&b.page, "write", "", "if nothing failed, replace the first table of this Markdown `file`, and those of "+timingsPage+" beside it")
	flags.DurationVar(&b.budget, "budget", 1500*time.Millisecond, "stop repeating a measurement once it has taken this long")
	flags.DurationVar(&b.limit, "peer-limit", 30*time.Second, "stop a peer after this long")
	path := func(name, usage string, set func(string)) {
		flags.Func(name, usage, func(s string) error {
			abs, err := filepath.Abs(s)
			if err == nil {
				_, err = os.Stat(abs)
			}
			set(abs)
			return err
		})
	}
	program := func(name string, r route, usage string) { path(name, usage, func(s string) { b.programs[r] = s }) }
	program("compendium", cli, "the `program` to time (default: build ./cmd/compendium)")
	program("api", api, "the `program` that calls the Go API (default: build ./cmd/bench/api)")
	program("temporal", temporal, "Temporal's command-line `program`, for the cluster jobs")
	for _, peer := range peers {
		program(string(peer), peer, "the `program` of the peer "+string(peer))
	}
	path("bundle", "a real OKF bundle's `folder`", func(s string) { b.given[bundle] = s })
	path("pdfs", "a `folder` of real PDFs", func(s string) { b.given[paper] = s })
	path("scribe-xml", "a real report's XML `file`", func(s string) { b.given[report] = s })
	return flags.Parse(args)
}

func listed(list, name string) bool { return slices.Contains(strings.Split(list, ","), name) }

// program returns the path of a route's program. Ours are built when first needed.
func (b *bench) program(ctx context.Context, r route) (string, error) {
	if r == mcp {
		r = cli
	}
	if b.programs[r] == "" {
		pkg := map[route]string{cli: "compendium/cmd/compendium", api: "compendium/cmd/bench/api"}[r]
		path := filepath.Join(b.dir, filepath.Base(pkg)+".exe") // Windows needs the suffix, and no other system minds
		if output, err := exec.CommandContext(ctx, "go", "build", "-o", path, pkg).CombinedOutput(); err != nil {
			return "", fmt.Errorf("building %s: %w\n%s", pkg, err, output)
		}
		b.programs[r] = path
	}
	return b.programs[r], nil
}
