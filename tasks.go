package compendium

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"compendium/contracts"
	"compendium/internal/run"
)

// Task is a model call that waits for an outside agent, in a run of the "agent" profile.
type Task struct {
	ID string `json:"id"`
	// Agent is the role to play, such as "researcher".
	Agent        string `json:"agent"`
	Instructions string `json:"instructions"`
	// Search reports whether the web may be searched for this task.
	Search bool `json:"search"`
	// Schema is the JSON Schema of the reply.
	Schema json.RawMessage `json:"schema"`
	Input  json.RawMessage `json:"input"`
	// Images are PNG files to look at. The input refers to each by its number, from 1.
	Images []string `json:"images,omitempty"`
	// Run is the run's sidecar, and File holds the task as JSON.
	Run  string `json:"run"`
	File string `json:"file"`
}

// RefusedError is a reply that was not taken. It says what to change, and nothing is lost.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return e.Reason }

// Tasks returns what waits for a reply in the run that input names. If input is a
// folder, or empty for the working directory, it covers the runs in and below it. If
// there is none yet while another call works on a run, it waits for that call.
func Tasks(ctx context.Context, input string, runtime Runtime) ([]Task, error) {
	options, err := runtime.options(new(sync.Mutex))
	if err != nil {
		return nil, err
	}
	waiting, err := run.Tasks(ctx, input, options)
	return tasksOf(waiting), public(err)
}

func tasksOf(waiting []run.Task) []Task {
	tasks := []Task{}
	for _, t := range waiting {
		tasks = append(tasks, Task{
			ID: t.ID, Agent: t.Agent, Instructions: t.Instructions, Search: t.Search, Schema: t.Schema, Input: t.Input, Images: t.Images, Run: t.Base.State(), File: t.File,
		})
	}
	return tasks
}

// Reply checks and saves the answer to a task, and carries its run on. Input is as
// for [Tasks]. Any number of replies may be sent at once, from any number of processes.
//
// With more to do, the error is a [*StoppedError]. A reply that is not taken is a [*RefusedError].
func Reply(ctx context.Context, input, id, reply string, runtime Runtime) (*Result, error) {
	result, err := runtime.direct(func(options run.Options) (*run.Outcome, error) { return run.Reply(ctx, input, id, reply, options) })
	// A report that names its gaps is all that the run can give.
	if stopped, ok := errors.AsType[*StoppedError](err); ok && len(result.Paths) > 0 && !stopped.Stops.Mendable() && stopped.Stops.Has(contracts.StopUnresolved) {
		result.Warnings, err = append(result.Warnings, stopped.Stops.Error()), nil
	}
	return result, err
}
