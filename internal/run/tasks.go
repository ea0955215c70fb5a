package run

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/retry"
	"compendium/internal/base/text"
	"compendium/internal/evidence/checker"
	"compendium/internal/journal"
	"compendium/internal/model/agent"
	"compendium/internal/paid"
)

// Task is a call that waits for an outside agent.
type Task struct {
	ID   string
	Base journal.Base
	// File holds the task as JSON.
	File string
	agent.Task
}

// RefusedError is a reply that was not taken. It says what to change.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return e.Reason }

func refusef(format string, args ...any) error { return &RefusedError{fmt.Sprintf(format, args...)} }

// Discover returns the run that input names or, for a folder, the runs in it and a few levels below.
func Discover(input string) ([]journal.Listing, error) {
	const deepest, mostFolders = 4, 5_000
	if base, ok := named(input); ok {
		return []journal.Listing{journal.Describe(base)}, nil
	}
	root := filepath.Clean(input)
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return nil, usageErrorf("there is no run at %s; pass its BASE%s file, or its folder", input, journal.StateSuffix)
	}
	var runs []journal.Listing
	// Level by level, so that a large tree cannot hide the runs at its top.
	for level, depth, visited := []string{root}, 0, 0; len(level) > 0 && depth <= deepest; depth++ {
		var below []string
		for _, dir := range level[:min(len(level), mostFolders-visited)] {
			entries, _ := os.ReadDir(dir) // a folder that cannot be read holds no run of ours
			for _, entry := range entries {
				path := filepath.Join(dir, entry.Name())
				if strings.HasSuffix(path, journal.StateSuffix) {
					runs = append(runs, journal.Describe(journal.BaseOf(path)))
				} else if mayHoldRuns(entry) {
					below = append(below, path)
				}
			}
			visited++
		}
		level = below
	}
	return runs, nil
}

// discoverAll is [Discover], and for a folder also the unnamed runs that were begun there.
func discoverAll(input string) ([]journal.Listing, error) {
	runs, err := Discover(input)
	return append(runs, unnamedRuns(filepath.Clean(input))...), err
}

// BinName is the folder of what a person has removed in the browser.
const BinName = ".removed"

func mayHoldRuns(entry fs.DirEntry) bool {
	name := entry.Name()
	return entry.IsDir() && name != ".git" && name != "node_modules" && name != disk.LocalCache && name != disk.LocalRuns && name != BinName && filepath.Ext(name) != ".okf" && filepath.Ext(name) != ".evidence"
}

// Tasks returns what waits for an agent in the runs that input names. It first
// carries on any of them whose last command was killed, since that costs nothing.
// If nothing waits yet but another command is working on a run, it waits for that command.
func Tasks(ctx context.Context, input string, options Options) ([]Task, error) {
	runs, err := discoverAll(input)
	if err != nil {
		return nil, err
	}
	several := len(runs) > 1
	runs = slices.DeleteFunc(runs, func(listed journal.Listing) bool {
		return listed.Status != "" && (listed.Profile.API != contracts.AgentAPI || !listed.Resumable) || listed.Status == "" && several
	})
	for {
		var tasks []Task
		working := false
		for _, listed := range runs {
			waiting, more, err := tasksOf(ctx, listed.Base, options)
			if err != nil {
				return nil, err
			}
			tasks, working = append(tasks, waiting...), working || more
		}
		if len(tasks) > 0 || !working {
			return tasks, nil
		}
		if retry.Sleep(ctx, lookAgain) != nil {
			return nil, ctx.Err()
		}
	}
}

// lookAgain is how often a run that is being worked on is asked for new tasks.
const lookAgain = 50 * time.Millisecond

// tasksOf returns what waits in one run, and whether work on it may bring more.
func tasksOf(ctx context.Context, base journal.Base, options Options) (tasks []Task, working bool, err error) {
	run, err := journal.Read(base)
	if err == nil && isBehind(base, run) && !base.Busy() {
		var outcome *Outcome
		if outcome, err = resume(ctx, base, Recovery{}, options, true); err == nil {
			run = outcome.Run
		}
	}
	if err != nil {
		return nil, false, err
	}
	tasks = Waiting(base, run)
	// A run that stopped only for replies, and has no task left, has just been given its last one.
	justAnswered := len(run.Stops) > 0 && !slices.ContainsFunc(run.Stops, func(stop contracts.Stop) bool { return stop.Reason != contracts.StopAwaiting })
	return tasks, !run.Finished() && (base.Busy() || justAnswered && isBehind(base, run)), nil
}

// Waiting returns a run's tasks that have no reply yet, unless its user has stopped it.
func Waiting(base journal.Base, run journal.Run) (tasks []Task) {
	if run.Stops.Has(contracts.StopByUser) {
		return nil
	}
	mailbox := agent.Mailbox(base.Mailbox())
	for _, attempt := range run.OpenAttempts() {
		if attempt.State != journal.AttemptSubmitted || !attempt.Unmetered || mailbox.Answered(attempt.ResponseID) {
			continue
		}
		// A task that cannot be read has just been answered by somebody else.
		if task, err := mailbox.Task(attempt.ResponseID); err == nil {
			tasks = append(tasks, Task{ID: attempt.Task, Base: base, File: mailbox.Path(attempt.ResponseID), Task: task})
		}
	}
	slices.SortFunc(tasks, func(a, b Task) int { return strings.Compare(a.ID, b.ID) })
	return tasks
}

// isBehind reports whether a run could go further with the replies that it has.
func isBehind(base journal.Base, run journal.Run) bool {
	open := slices.DeleteFunc(run.Attempts(), func(a journal.Attempt) bool { return !a.Live() || run.Done(a.Invocation) })
	return !run.Finished() && !run.Stops.Has(contracts.StopByUser) &&
		(len(run.Stops) == 0 || run.Stops.Has(contracts.StopInterrupted) || len(Waiting(base, run)) < len(open))
}

// Reply saves an agent's answer to a task, and carries the run on. A reply that is
// not taken is a [*RefusedError], which comes with the outcome if there is a run.
func Reply(ctx context.Context, input, id, reply string, options Options) (*Outcome, error) {
	if len(reply) > 1<<20 {
		return nil, refusef("the reply is longer than 1 MiB; the task still waits")
	}
	runs, err := discoverAll(input)
	if err != nil {
		return nil, err
	}
	for _, listed := range runs {
		if listed.Profile.API != contracts.AgentAPI || !strings.HasPrefix(id, paid.TaskPrefix(listed.RunID)) {
			continue
		}
		attempt, refusal := deliver(listed.Base, id, reply)
		switch {
		case attempt.ID == "" && refusal == nil:
			continue
		case refusal != nil && !errors.Is(refusal, agent.ErrAnswered):
			return nil, refusal
		}
		// A reply that is sent twice may be the second try after a kill, so the run goes on either way.
		outcome, err := resume(ctx, listed.Base, Recovery{}, options, true)
		if err != nil {
			return outcome, err
		}
		return outcome, verdict(outcome, attempt.ID, refusal != nil)
	}
	return nil, refusef("there is no task %.80q here; take an id from: compendium tasks %s", id, text.ShellWord(filepath.Clean(input)))
}

// deliver puts a reply in a run's mailbox. The attempt is empty if the run has no such task.
func deliver(base journal.Base, id, reply string) (attempt journal.Attempt, err error) {
	find := func(run journal.Run) error {
		for _, candidate := range run.Attempts() {
			if candidate.Task == id {
				attempt = candidate
			}
		}
		if attempt.ID != "" && attempt.State != journal.AttemptSubmitted {
			return agent.ErrAnswered
		}
		return nil
	}
	run, err := journal.Read(base)
	if err == nil {
		err = find(run)
	}
	if err != nil || attempt.ID == "" {
		return attempt, err
	}
	if err := contracts.CheckShape(attempt.Agent, reply); err != nil {
		return attempt, refusef("%v; the task still waits, so mend the reply and send it again", err)
	}
	j, err := journal.Open(base)
	if err != nil {
		return attempt, err
	}
	// Under the journal's lock, two agents cannot both answer one task.
	err = j.Commit(func(run journal.Run) ([]journal.Event, error) {
		if err := find(run); err != nil {
			return nil, err
		}
		return nil, agent.Mailbox(base.Mailbox()).Answer(attempt.ResponseID, reply)
	})
	return attempt, err
}

// verdict returns a [*RefusedError] if the run did not take the reply to an attempt, and otherwise nil.
func verdict(outcome *Outcome, id string, repeated bool) error {
	switch attempt, _ := outcome.Run.Attempt(id); {
	case attempt.Problem == checker.ErrFooled.Error():
		return refusef("%s. A new task has taken this one's place", attempt.Problem)
	case attempt.State == journal.AttemptReturned:
		return refusef("%s; the task still waits, so mend the reply and send it again", attempt.Problem)
	case repeated:
		return refusef("task %s has been answered already, and that reply is kept; go on to another task", attempt.Task)
	}
	return nil
}
