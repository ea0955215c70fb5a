package mcpresearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"compendium"
	"compendium/contracts"
	"compendium/internal/mcp/mcpserver"
	"compendium/pricing"
)

// The states of a run.
const (
	working  = "working"
	awaiting = string(contracts.StopAwaiting)
	stopped  = "stopped"
	finished = "finished"
)

type status struct {
	Run     string       `json:"run,omitempty"`
	State   string       `json:"state" jsonschema:"working, awaiting_replies, stopped or finished"`
	Message string       `json:"message,omitempty"`
	Tasks   []listedTask `json:"tasks,omitempty"`
	// Sections has a line for each, while the run works by itself.
	Sections []string `json:"sections,omitempty"`
	Cost     string   `json:"cost,omitempty"`
	Answer   string   `json:"answer,omitempty"`
	// Passages stands in place of Answer when no model took part.
	Passages string             `json:"passages,omitempty" jsonschema:"with no model, the passages that match best and the words that they lack; they may not answer the question"`
	NotFound []string           `json:"not_found,omitempty" jsonschema:"questions with no answer in what was looked at; the rest of the documents may have one"`
	Coverage contracts.Examined `json:"coverage,omitzero" jsonschema:"of the user's documents, how many a model was shown passages from, how many whole, and how many more files could not be read"`
	Paths    []string           `json:"paths,omitempty"`
	Warnings []string           `json:"warnings,omitempty"`
}

type statusInput struct {
	Run string `json:"run,omitempty" jsonschema:"the run that start_research named; by default the last one started"`
}

func (s *Server) status(_ context.Context, _ *mcp.CallToolRequest, in statusInput) (*mcp.CallToolResult, status, error) {
	s.mu.Lock()
	latest := s.latest
	s.mu.Unlock()
	if in.Run == "" && latest != nil {
		out, err := s.statusOfLaunch(latest)
		return nil, out, err
	}
	where, err := s.run(in.Run)
	var runs []string
	if err == nil {
		runs, err = compendium.Runs(where)
	}
	if err == nil && len(runs) != 1 {
		if err = errors.New("no run has begun yet"); len(runs) > 1 {
			err = fmt.Errorf("name one of the %d runs, such as %s", len(runs), s.relative(runs[0]))
		}
	}
	if err != nil {
		return nil, status{}, err
	}
	out, err := s.statusOf(runs[0])
	return nil, out, err
}

func (s *Server) statusOfLaunch(started *launch) (status, error) {
	s.mu.Lock()
	now := *started
	s.mu.Unlock()
	if now.failure != nil || now.sidecar == "" {
		return status{State: working, Message: "the sources are still being read; call research_status in a while"}, now.failure
	}
	return s.statusOf(now.sidecar)
}

// holdsCap is true for a moment after a run's files say that it has ended, and until then no other can start.
func (s *Server) holdsCap(sidecar string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.latest != nil && s.latest.paying && s.relative(s.latest.sidecar) == s.relative(sidecar)
}

func (s *Server) statusOf(sidecar string) (status, error) {
	run, err := compendium.Inspect(sidecar)
	if err != nil {
		return status{}, err
	}
	result := run.Result
	out := status{Run: s.relative(sidecar), State: working, Tasks: listed(result.Tasks), Warnings: result.Warnings, Coverage: result.Coverage, Cost: "not metered"}
	if !result.Cost.NotMetered {
		out.Cost = fmt.Sprintf("%s of a cap of %s", pricing.Format(run.Spent), result.Cost.Cap)
	}
	for _, path := range result.Paths {
		if _, err := os.Stat(filepath.Join(path, "index.html")); err == nil {
			path = filepath.Join(path, "index.html")
		}
		out.Paths = append(out.Paths, s.relative(path))
	}
	switch {
	case len(result.Tasks) > 0:
		out.State = awaiting
	case run.Working, s.holdsCap(sidecar):
		for _, section := range run.Sections {
			out.Sections = append(out.Sections, fmt.Sprintf("%s: %s", section.Title, cmp.Or(section.Stage, "done")))
		}
	case result.Compendium != nil && (run.Stopped == nil || run.Stopped.Continue == ""):
		answer, _ := mcpserver.PartOf(result.Compendium.MarkedAnswer(), 0) // 0 is always an offset
		out.NotFound = result.Compendium.OpenQuestions
		out.State, out.Answer, out.Warnings = finished, answer.Text, append(out.Warnings, result.Compendium.Gaps...)
		if result.Compendium.Extractive {
			out.Answer, out.Passages = "", out.Answer
		} else if out.Answer == result.Compendium.CoverageNote {
			out.Answer = "Not found. " + out.Answer
		}
	case run.Stopped != nil:
		out.State, out.Message = stopped, run.Stopped.Error()+"\nTell the user; no tool here can raise a cap or approve a search."
	default:
		out.State = finished
	}
	return out, nil
}

func (s *Server) relative(path string) string {
	root, err := filepath.EvalSymlinks(s.Project)
	if relative, failed := filepath.Rel(root, path); err == nil && failed == nil {
		return filepath.ToSlash(relative)
	}
	return path
}
