// Command bench times each feature of compendium through the command line, the
// Go API and MCP, beside any peer programs that it is given, and prints a Markdown
// table. Run it in the checkout:
//
//	go run ./cmd/bench --sizes small,usual --only 'lint|search'
//
// It imports little, since on Linux a child's peak memory is never reported as
// less than its parent's. The Go API is called by the program in ./api.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// bench is one run of the benchmarks, which keeps its files in dir.
type bench struct {
	ctx            context.Context
	dir            string
	sizes, routes  []string
	programs, real map[string]string
	budget         time.Duration
	// runs counts the commands so far, to give new files and pages new names.
	runs int
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	b := &bench{ctx: ctx}
	flags := pflag.NewFlagSet("bench", pflag.ExitOnError)
	pattern := flags.String("only", "", "time only the jobs whose name matches this `regexp`")
	flags.StringSliceVar(&b.sizes, "sizes", sizeNames, "the sizes of input to use")
	flags.StringSliceVar(&b.routes, "via", ours, "the interfaces to time")
	flags.StringToStringVar(&b.programs, "program", map[string]string{}, "`NAME=/PATH` of a peer, or of a build to time as cli or api")
	flags.StringToStringVar(&b.real, "real", nil, "`KIND=/PATH` of a real input: bundle, documents, report.xml or report.pdf")
	flags.DurationVar(&b.budget, "budget", 3*time.Second, "stop repeating a measurement once it has taken this long")
	_ = flags.Parse(args) // it exits on an error
	only, err := regexp.Compile(*pattern)
	if err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)

	fmt.Fprintf(out, "Measured with %s on %s/%s, on %d cores.\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Fprintln(out, "| Job | Input | Via | Wall | CPU | Peak | Peers: wall, peak, times ours |\n|---|---|---|--:|--:|--:|---|")
	for _, j := range jobs {
		for s, name := range sizeNames {
			if only.MatchString(j.name) && slices.Contains(b.sizes, name) && b.canTime(j, size(s)) && ctx.Err() == nil {
				err = errors.Join(err, b.timeJob(out, j, size(s)))
			}
		}
	}
	return cmp.Or(ctx.Err(), err)
}

func (b *bench) canTime(j job, s size) bool {
	if s == given {
		return b.real[j.input.name] != ""
	}
	return j.input.counts[s] > 0 && (s != large || !j.notLarge)
}

// timeJob prints a row for each of our interfaces. The peers stand beside the command line.
func (b *bench) timeJob(out io.Writer, j job, s size) error {
	in, label, err := b.input(j.input, s)
	if err != nil {
		return fmt.Errorf("making the input of %s: %w", j.name, err)
	}
	for _, c := range j.commands {
		if !slices.Contains(b.routes, c.via) {
			continue
		}
		took, err := b.measure(j, c, in)
		var peers []string
		for _, peer := range j.commands {
			// Peers would take many minutes on the largest inputs.
			if err == nil && c.via == viaCLI && peer.isPeer() && b.programs[peer.via] != "" && s != large {
				var theirs sample
				if theirs, err = b.measure(j, peer, in); errors.Is(err, errTooSlow) {
					peers, err = append(peers, peer.via+" over "+seconds(peerLimit)), nil
					continue
				}
				peers = append(peers, fmt.Sprintf("%s %s, %d MB, %.2f×", peer.via, seconds(theirs.wall), theirs.mb, theirs.wall.Seconds()/took.wall.Seconds()))
			}
		}
		if err != nil {
			return fmt.Errorf("%s (%s): %w", j.name, sizeNames[s], err)
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s | %d MB | %s |\n",
			j.name, label, strings.ToUpper(c.via), seconds(took.wall), seconds(took.cpu), took.mb, strings.Join(peers, "; "))
	}
	return nil
}

func seconds(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d < time.Second:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}
