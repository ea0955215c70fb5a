package mcpresearch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"compendium"
	"compendium/internal/mcp/mcpserver"
	"compendium/internal/model/agent"
)

// mostListed is how many tasks one reply names.
const mostListed = 50

// listedTask is a task without its text.
type listedTask struct {
	ID     string `json:"id"`
	Agent  string `json:"agent"`
	Search bool   `json:"search"`
	Bytes  int    `json:"bytes"`
	// Images are files. They also come with the first page of the task.
	Images []string `json:"images,omitempty"`
}

func listed(tasks []compendium.Task) []listedTask {
	list := []listedTask{}
	for _, task := range tasks[:min(len(tasks), mostListed)] {
		list = append(list, listedTask{ID: task.ID, Agent: task.Agent, Search: task.Search, Bytes: len(textOf(task)), Images: task.Images})
	}
	return list
}

// textOf is a task as a model reads it.
func textOf(task compendium.Task) string {
	var schema, input bytes.Buffer
	// Both were written as JSON, and so are JSON.
	_, _ = json.Compact(&schema, task.Schema), json.Compact(&input, task.Input)
	// Pages end at line ends, so no item is cut in two.
	return fmt.Sprintf("INSTRUCTIONS\n%s\nSCHEMA OF THE REPLY\n%s\n\nINPUT\n%s\n", task.Instructions, &schema, agent.InLines(input.String()))
}

type tasksInput struct {
	Run    string `json:"run,omitempty" jsonschema:"the run that start_research named; by default all in the project"`
	ID     string `json:"id,omitempty" jsonschema:"the task to read"`
	Offset int    `json:"offset,omitempty" jsonschema:"next_offset of the previous reply"`
}

type tasksOutput struct {
	Tasks []listedTask `json:"tasks"`
	// Page is a part of the one task that was asked for.
	Page    *mcpserver.Part `json:"page,omitempty"`
	Message string          `json:"message,omitempty"`
}

func (s *Server) nextTasks(ctx context.Context, _ *mcp.CallToolRequest, in tasksInput) (_ *mcp.CallToolResult, out tasksOutput, _ error) {
	where, err := s.run(in.Run)
	if err != nil {
		return nil, out, err
	}
	var found []compendium.Task
	ended, err := s.inBackground(ctx, nil, func() (err error) {
		found, err = compendium.Tasks(s.life, where, s.Runtime)
		return err
	})
	if !ended || err != nil {
		return nil, tasksOutput{Tasks: listed(nil), Message: "the run is being carried on; call again in a while"}, err
	}
	if in.ID == "" {
		return nil, tasksOutput{Tasks: listed(found)}, nil
	}
	i := slices.IndexFunc(found, func(task compendium.Task) bool { return task.ID == in.ID })
	if i < 0 {
		return nil, out, fmt.Errorf("no task %.80q is waiting; call next_tasks without id for those that are", in.ID)
	}
	page, err := mcpserver.PartOf(textOf(found[i]), in.Offset)
	out = tasksOutput{Tasks: listed(found[i : i+1]), Page: &page}
	if err != nil || in.Offset > 0 || found[i].Images == nil {
		return nil, out, err
	}
	images := make([][]byte, len(found[i].Images))
	for n, file := range found[i].Images {
		if images[n], err = os.ReadFile(file); err != nil {
			return nil, out, err
		}
	}
	text, err := json.Marshal(out)
	return mcpserver.WithImages(string(text), images...), out, err
}

type replyInput struct {
	ID    string          `json:"id"`
	Reply json.RawMessage `json:"reply"`
	Run   string          `json:"run,omitempty"`
}

func replySchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Required: []string{"id", "reply"}, Properties: map[string]*jsonschema.Schema{
		"id":    {Type: "string", Description: "the task's id"},
		"reply": {Description: "a JSON object that fits the task's schema, or its text", AnyOf: []*jsonschema.Schema{{Type: "object"}, {Type: "string"}}},
		"run":   {Type: "string", Description: "the task's run; by default it is looked for in the project"},
	}}
}

func (s *Server) submit(ctx context.Context, _ *mcp.CallToolRequest, in replyInput) (*mcp.CallToolResult, status, error) {
	where, err := s.run(in.Run)
	if err != nil {
		return nil, status{}, err
	}
	reply := string(in.Reply)
	_ = json.Unmarshal(in.Reply, &reply) // an object stays as it is
	var result *compendium.Result
	ended, err := s.inBackground(ctx, nil, func() (err error) {
		if result, err = compendium.Reply(s.life, where, in.ID, reply, s.Runtime); errors.As(err, new(*compendium.StoppedError)) && result.Sidecar != "" {
			return nil
		}
		return err
	})
	if !ended || err != nil {
		return nil, status{State: working, Message: "the reply is saved, and the run is being carried on; call next_tasks in a while"}, err
	}
	out, err := s.statusOf(result.Sidecar)
	return nil, out, err
}
