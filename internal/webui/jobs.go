package webui

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"

	"compendium"
	"compendium/contracts"
	"compendium/internal/base/disk"
)

// jobs are the calls of the Go API that this server has made, by the name of their run.
type jobs struct {
	ctx context.Context
	// turn is held from the check that no job is running until the new one has started,
	// so that of two clicks the second always sees the first.
	turn sync.Mutex

	mu       sync.Mutex
	byName   map[string]*job
	byTicket map[string]*job
}

// job is one call, at work or ended.
type job struct {
	name, topic string
	// refreshes is the name of the report that it brings up to date, if it does.
	refreshes string
	// columns are those that it was given, if it brings a table up to date.
	columns []contracts.Column
	// back shows the form that started the job again, if no run came of it.
	back   func(w http.ResponseWriter, r *http.Request, ended outcome) error
	cancel context.CancelFunc
	done   chan struct{}

	mu sync.Mutex
	outcome
}

// outcome is the progress and result of a job, which its run's files do not record.
type outcome struct {
	Notices          []string
	FilesRead, Files int
	result           *compendium.Result
	err              error
}

func (j *job) running() bool {
	if j == nil {
		return false
	}
	select {
	case <-j.done:
		return false
	default:
		return true
	}
}

func (j *job) told() outcome {
	if j == nil {
		return outcome{}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.outcome
}

func (j *job) note(progress compendium.Progress) {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch {
	case progress.Files > 0:
		j.FilesRead, j.Files = progress.FilesRead, progress.Files
	case progress.Notice != "" && !isWaiting(progress.Notice) && !slices.Contains(j.Notices, progress.Notice):
		j.Notices = append(slices.Clip(j.Notices), progress.Notice)
	}
}

func (all *jobs) named(name string) *job {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.byName[name]
}

func (all *jobs) isTaken(name string) bool { return all.named(name).running() }

// ticketOf is the same for two clicks on one form. Each form has a random field, so asking again on purpose makes another.
func ticketOf(r *http.Request) string {
	return disk.Digest([]byte(r.URL.Path + "?" + r.PostForm.Encode()))
}

// begunBy returns the job that a form has started already, unless that was refused and so may be tried again.
func (all *jobs) begunBy(r *http.Request) *job {
	all.mu.Lock()
	defer all.mu.Unlock()
	if j := all.byTicket[ticketOf(r)]; j.running() || j.told().result != nil {
		return j
	}
	return nil
}

// start runs work apart from the request, so that it goes on when the tab is closed. The caller holds the turn.
func (all *jobs) start(r *http.Request, j *job, config compendium.Config, work func(ctx context.Context, topic string, config compendium.Config) (*compendium.Result, error)) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byName == nil {
		all.byName, all.byTicket = map[string]*job{}, map[string]*job{}
	}
	ctx, cancel := context.WithCancel(all.ctx)
	j.cancel, j.done, config.Progress = cancel, make(chan struct{}), j.note
	all.byName[j.name], all.byTicket[ticketOf(r)] = j, j
	go func() {
		defer close(j.done)
		defer cancel()
		result, err := work(ctx, j.topic, config)
		if errors.Is(err, context.Canceled) {
			err = errors.New("it was stopped before anything was bought")
		}
		if result != nil {
			result = &compendium.Result{Warnings: result.Warnings} // the rest is large, and is in the run's files
		}
		j.mu.Lock()
		defer j.mu.Unlock()
		j.result, j.err = result, err
	}()
}

// underWay returns the jobs that are at work.
func (all *jobs) underWay() (running []*job) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, j := range all.byName {
		if j.running() {
			running = append(running, j)
		}
	}
	return running
}

func (all *jobs) wait() {
	for _, j := range all.underWay() {
		<-j.done
	}
}

// isWaiting reports whether a notice is about a wait. Those are not kept, since the page shows a wait only while it lasts.
func isWaiting(notice string) bool { return strings.HasPrefix(notice, "waiting for ") }
