// Package agent is the back end whose model is an agent outside the program. A
// call is a file in the run's mailbox, and ends when a reply is put beside it.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"compendium/internal/base/disk"
	"compendium/internal/model"
)

// Service lets the agent search by itself, though we cannot see what it finds.
var Service = model.Service{
	Traits: model.Traits{Searches: true},
	Open:   func(connection model.Connection) model.Backend { return Mailbox(connection.Mailbox) },
}

// Task is a call as the agent reads it.
type Task struct {
	Agent        string `json:"agent"`
	Instructions string `json:"instructions"`
	// Search reports whether the agent may search the web for it.
	Search bool            `json:"search"`
	Schema json.RawMessage `json:"schema"`
	Input  json.RawMessage `json:"input"`
	// Images are PNG files, which the input refers to by number, from 1.
	Images []string `json:"images,omitempty"`
}

// Mailbox is a folder of tasks and replies.
type Mailbox string

// ErrAnswered reports a call that has a reply already.
var ErrAnswered = errors.New("the task has been answered")

// Path is the file that holds a call's task.
func (m Mailbox) Path(id string) string { return filepath.Join(string(m), id+".json") }

func (m Mailbox) replyPath(id string) string { return filepath.Join(string(m), id+".reply") }

func (m Mailbox) imagePath(id string, index int) string {
	return filepath.Join(string(m), fmt.Sprintf("%s.%d.png", id, index+1))
}

// InLines gives each part and each item of a task's compact JSON a line, since agents' tools cut
// long lines, and indenting would cost tokens. No string can hold what it looks for, as its quotes are escaped.
func InLines(compact string) string {
	return strings.NewReplacer(
		`,"instructions":`, ",\n"+`"instructions":`, `,"search":`, ",\n"+`"search":`, `,"input":`, ",\n"+`"input":`, `,"images":`, ",\n"+`"images":`,
		`{"id":"`, "\n"+`{"id":"`, `{"url":"`, "\n"+`{"url":"`, `{"number":`, "\n"+`{"number":`,
	).Replace(compact)
}

// Submit implements [model.Backend].
func (m Mailbox) Submit(_ context.Context, request model.Request) (model.Reply, error) {
	if err := m.save(request); err != nil {
		return model.Reply{}, &model.Error{Kind: model.Invalid, Message: "the task cannot be saved: " + err.Error()}
	}
	return model.Reply{ID: request.Name, Status: model.Pending}, nil
}

// save writes the task last, so that whoever finds it finds its images too.
func (m Mailbox) save(request model.Request) error {
	agent := request.Agent
	task := Task{Agent: agent.Name, Instructions: request.Instructions(), Search: agent.Search, Schema: agent.Schema(), Input: json.RawMessage(request.Input)}
	if err := os.MkdirAll(string(m), 0o770); err != nil {
		return err
	}
	for i, image := range request.Images {
		task.Images = append(task.Images, m.imagePath(request.Name, i))
		if err := writePrivately(task.Images[i], image); err != nil {
			return err
		}
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(task); err != nil {
		return err
	}
	return writePrivately(m.Path(request.Name), []byte(InLines(encoded.String())))
}

// Task reads a call's task.
func (m Mailbox) Task(id string) (Task, error) {
	var task Task
	data, err := os.ReadFile(m.Path(id))
	if err == nil {
		err = json.Unmarshal(data, &task)
	}
	// The run may have been moved, and a path in a file must not lead out of it.
	for i := range task.Images {
		task.Images[i] = m.imagePath(id, i)
	}
	return task, err
}

// Answered reports whether a call has a reply that has not been collected.
func (m Mailbox) Answered(id string) bool {
	_, err := os.Stat(m.replyPath(id))
	return err == nil
}

// Answer saves the reply to a call. The caller keeps others from answering at the same moment.
func (m Mailbox) Answer(id, reply string) error {
	if m.Answered(id) {
		return ErrAnswered
	}
	return writePrivately(m.replyPath(id), []byte(reply))
}

// Poll implements [model.Backend].
func (m Mailbox) Poll(_ context.Context, id string) (model.Reply, error) {
	task, err := m.Task(id)
	if err != nil {
		return model.Reply{}, &model.Error{Kind: model.NotFound, Message: "the task cannot be read: " + err.Error()}
	}
	text, err := os.ReadFile(m.replyPath(id))
	if errors.Is(err, fs.ErrNotExist) {
		return model.Reply{ID: id, Status: model.Awaited}, nil
	} else if err != nil {
		return model.Reply{}, &model.Error{Kind: model.Unreachable, Message: "the reply cannot be read: " + err.Error()}
	}
	reply := model.Reply{ID: id, Status: model.Completed, Text: string(text)}
	if task.Search {
		reply.HostedCalls, reply.SourcesUnlisted = []string{model.WebSearchCall}, true
	}
	return reply, nil
}

// Cancel implements [model.Backend]. A task costs nothing while it waits.
func (Mailbox) Cancel(context.Context, string) error { return nil }

// Forget implements [model.Backend].
func (m Mailbox) Forget(_ context.Context, id string) error {
	task, _ := m.Task(id) // one that is gone has no images left
	for _, image := range task.Images {
		if err := os.RemoveAll(image); err != nil {
			return err
		}
	}
	return errors.Join(os.RemoveAll(m.Path(id)), os.RemoveAll(m.replyPath(id)))
}

// writePrivately leaves a file to its owner, and to the group only where the run's own folder does.
func writePrivately(path string, data []byte) error {
	run, err := os.Stat(filepath.Dir(filepath.Dir(path)))
	if err == nil {
		err = disk.WriteFile(path, data)
	}
	if err == nil {
		_ = os.Chmod(path, run.Mode().Perm()&0o660) // some file systems have no permissions
	}
	return err
}
