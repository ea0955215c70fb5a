package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A row is one job at one size through one interface, with the peers' results.
type row struct {
	job  job
	size size
	result
	peers []result
}

func writeTable(w io.Writer, title string, rows []row) {
	if len(rows) > 0 {
		fmt.Fprintf(w, "\n### %s\n\n| Job | Input | Via | Wall | CPU | Peak | Target | Peers: wall, peak, times ours |\n|---|---|---|--:|--:|--:|---|---|\n", title)
	}
	for _, r := range rows {
		fmt.Fprint(w, r.format(rows))
	}
}

func (r row) failure() (err error) {
	for _, result := range append([]result{r.result}, r.peers...) {
		if result.err != nil && !errors.Is(result.err, errTooSlow) {
			err = errors.Join(err, fmt.Errorf("%s (%s, %s): %w", r.job.name, sizeNames[r.size], result.route, result.err))
		}
	}
	return err
}

// format returns the row's line. Some targets refer to others among the rows.
func (r row) format(rows []row) string {
	cells := []string{r.job.name, r.job.input.label(r.size), strings.ToUpper(string(r.route)), "failed", "", "", "", ""}
	if r.err == nil {
		copy(cells[3:], []string{seconds(r.wall), seconds(r.cpu), megabytes(r.mb), r.verdict(rows), r.comparison()})
	}
	if r.err == nil && r.job.input == topics {
		// The work is in other processes too, so the client's CPU time and memory would mislead.
		copy(cells[3:], []string{fmt.Sprintf("%s, %.0f runs a minute", cells[3], float64(topics.counts[r.size])/r.wall.Minutes()), "", ""})
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func (j job) target(s size, via route) target {
	if s == given {
		s = usual
	}
	return map[route]map[size]target{cli: j.targets, mcp: j.callTargets}[via][s]
}

func (r row) verdict(rows []row) string {
	t := r.job.target(r.size, r.route)
	var parts []string
	judge := func(limit string, met bool) {
		parts = append(parts, limit+map[bool]string{true: ": met", false: ": **missed**"}[met])
	}
	if t.wall > 0 {
		judge(seconds(t.wall), r.wall <= t.wall)
	}
	if t.mb > 0 && r.mb > 0 {
		judge(megabytes(t.mb), r.mb <= t.mb)
	}
	relative := func(name string, other result) {
		if times := r.wall.Seconds() / other.wall.Seconds(); other.err == nil {
			judge(fmt.Sprintf("%g× %s (is %.2f×)", t.times, name, times), times <= t.times)
		}
	}
	if i := slices.IndexFunc(r.peers, func(p result) bool { return p.route == t.peer }); i >= 0 {
		relative(string(t.peer), r.peers[i])
	}
	for _, other := range rows {
		if t.times > 0 && t.peer == "" && other.job.name == r.job.name && other.route == r.route && other.size == t.of {
			relative(r.job.input.label(t.of), other.result)
		}
	}
	return strings.Join(parts, "; ")
}

func (r row) comparison() string {
	var parts []string
	for _, p := range r.peers {
		switch times := p.wall.Seconds() / r.wall.Seconds(); {
		case errors.Is(p.err, errTooSlow):
			parts = append(parts, fmt.Sprintf("%s over %s, over %.0f×", p.route, seconds(p.wall), times))
		case p.err != nil:
			parts = append(parts, fmt.Sprintf("%s failed", p.route))
		default:
			parts = append(parts, fmt.Sprintf("%s %s, %s, %.2f×", p.route, seconds(p.wall), megabytes(p.mb), times))
		}
	}
	return strings.Join(parts, "; ")
}

func seconds(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d < 10*ms:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func megabytes(mb int64) string {
	if mb == 0 {
		return ""
	}
	return fmt.Sprintf("%d MB", mb)
}

func (b *bench) machine() string {
	text := fmt.Sprintf("Measured with %s on %s/%s, on %d cores", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	cpus, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(cpus); model != nil {
		text += fmt.Sprintf(" (%s)", model[1])
	}
	if info, err := os.Stat(b.programs[cli]); err == nil {
		text += ". The program weighs " + megabytes(info.Size()/1e6)
	}
	return text + ".\n"
}
