package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/shopspring/decimal"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"compendium"
	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/pricing"
)

// progressView redraws a table in place on a terminal, and elsewhere prints a
// line whenever something changes stage.
type progressView struct {
	out  io.Writer
	warn func(string)
	// size is the terminal's, and nil if out is not one.
	size func() (width, height int, err error)
	done chan struct{}

	mu     sync.Mutex
	latest compendium.Progress
	began  time.Time
	// counted is when the sources were last counted.
	counted time.Time
	drawn   int
	said    map[string]string
}

func newProgressView(cmd *cobra.Command) *progressView {
	v := &progressView{out: cmd.ErrOrStderr(), warn: newWarner(cmd), done: make(chan struct{}), said: map[string]string{}, counted: time.Now()}
	if f, ok := v.out.(*os.File); ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" {
		v.size = func() (int, int, error) { return term.GetSize(int(f.Fd())) }
		go v.tick()
	}
	return v
}

// showReading has a command that starts no run tell how many of its sources have been read.
func showReading(cmd *cobra.Command) {
	view := newProgressView(cmd)
	cmd.SetContext(source.WithProgress(cmd.Context(), func(done, total int) { view.show(compendium.Progress{FilesRead: done, Files: total}) }))
}

// newWarner returns a function that prints each warning once.
func newWarner(cmd *cobra.Command) func(string) {
	warned := map[string]bool{"": true}
	return func(message string) {
		if !warned[message] {
			warned[message] = true
			warn(cmd, message)
		}
	}
}

func (v *progressView) show(p compendium.Progress) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if p.Notice != "" {
		v.erase()
		v.warn(p.Notice)
		return
	}
	if p.Files > 0 {
		v.showReading(p)
		return
	}
	v.latest, v.began = p, time.Now().Add(-p.Elapsed)
	if v.size != nil {
		v.draw()
		return
	}
	v.say("limit", v.limited())
	for _, section := range p.Sections {
		v.say(section.ID, fmt.Sprintf("%s %s: %s", section.ID, section.Title, sectionState(section)))
	}
	v.say("run", runState(p))
}

// showReading prints how many sources have been read, if the reading takes long enough for that to help.
func (v *progressView) showReading(p compendium.Progress) {
	every := 5 * time.Second
	if v.size != nil {
		every = time.Second / 4
	}
	if p.FilesRead == p.Files {
		v.erase()
		return
	} else if time.Since(v.counted) < every {
		return
	}
	v.erase()
	fmt.Fprintf(v.out, "reading sources: %d of %d\n", p.FilesRead, p.Files)
	if v.counted = time.Now(); v.size != nil {
		v.drawn = 1
	}
}

func (v *progressView) say(about, state string) {
	if state != "" && v.said[about] != state {
		fmt.Fprintf(v.out, "%s  %s%s\n", clock(v.latest.Elapsed), spent(v.latest, "  "), printable(state))
	}
	v.said[about] = state
}

// tick keeps the clock moving while nothing else does.
func (v *progressView) tick() {
	for {
		select {
		case <-v.done:
			return
		case <-time.After(time.Second):
			v.mu.Lock()
			v.draw()
			v.mu.Unlock()
		}
	}
}

func (v *progressView) draw() {
	if v.began.IsZero() {
		return
	}
	p := v.latest
	var lines []string
	for _, section := range p.Sections {
		lines = append(lines, fmt.Sprintf("%s  %-18s %s", section.ID, sectionState(section), section.Title))
	}
	lines = append(lines, fmt.Sprintf("%s  %s%s", clock(time.Since(v.began)), spent(p, " spent  "), cmp.Or(v.limited(), runState(p))))
	if _, height, err := v.size(); err == nil && height > 1 {
		lines = lines[max(0, len(lines)-height+1):]
	}
	v.erase()
	// With wrapping off, each line takes one row however wide its characters are.
	fmt.Fprintf(v.out, "\x1b[?7l%s\x1b[?7h\n", printable(strings.Join(lines, "\n")))
	v.drawn = len(lines)
}

func (v *progressView) erase() {
	if v.drawn > 0 {
		fmt.Fprintf(v.out, "\r\x1b[%dA\x1b[J", v.drawn)
	}
	v.drawn = 0
}

func (v *progressView) close() {
	v.mu.Lock()
	defer v.mu.Unlock()
	close(v.done)
	v.erase()
	v.began = time.Time{}
}

func (v *progressView) limited() string {
	if time.Now().Before(v.latest.NotBefore) {
		return "waiting for the provider"
	}
	return ""
}

func runState(p compendium.Progress) string {
	if p.Reviewed < p.ToReview {
		state := fmt.Sprintf("reviewed %d of %s", p.Reviewed, text.Count(p.ToReview, "document"))
		if cost := pricing.Format(p.Expected); cost != pricing.Format(decimal.Zero) {
			state += "; expected cost " + cost
		}
		return state
	}
	if p.Stage == contracts.StageFold {
		return fmt.Sprintf("compiling (passes done: %d)", p.Passes)
	}
	if p.Stage == contracts.StageWrite || p.Stage == contracts.StageCheck {
		return p.Stage.Doing() + " the answer"
	}
	return p.Stage.Doing()
}

func sectionState(section compendium.SectionProgress) string {
	return cmp.Or(section.Stage.Doing(), text.Count(section.Verified, "finding"))
}

// spent is the cost so far, and empty while that is zero: a run whose cost is not known must not look free.
func spent(p compendium.Progress, after string) string {
	if p.Spent.IsZero() {
		return ""
	}
	return pricing.Format(p.Spent) + after
}

func clock(elapsed time.Duration) string {
	return fmt.Sprintf("%d:%02d", int(elapsed.Minutes()), int(elapsed.Seconds())%60)
}
