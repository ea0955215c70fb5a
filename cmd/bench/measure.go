package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const mostRuns, mostCalls = 5, 100

// A sample is what a command took. Through the API and MCP, wall is one call's
// and there is no cpu; mb is always the process's peak.
type sample struct {
	wall, cpu time.Duration
	mb        int64
}

// measure returns the median sample. A warm job runs again and again in one trial, and a cold one in a new trial each time.
func (b *bench) measure(j job, c command, in string) (took sample, err error) {
	if !j.warm {
		return b.median(mostRuns, 0, func(int) (took sample, err error) {
			err = b.try(j, c, in, func(t *trial) { took = t.run(c) })
			return took, err
		})
	}
	err = b.try(j, c, in, func(t *trial) {
		if c.via == viaMCP {
			took, t.err = t.call(c)
			return
		}
		took, t.err = b.median(mostRuns, 1, func(turn int) (sample, error) {
			t.begin(turn)
			took := t.run(c)
			return took, t.err
		})
	})
	return took, err
}

// median takes samples until there are enough, or the budget is spent. The first few only warm up.
func (b *bench) median(most, warmUps int, take func(turn int) (sample, error)) (sample, error) {
	var samples []sample
	for turn, began := 0, time.Now(); len(samples) == 0 || len(samples) < most && time.Since(began) < b.budget; turn++ {
		switch s, err := take(turn); {
		case err != nil:
			return s, err
		case turn < warmUps:
			began = time.Now()
		default:
			samples = append(samples, s)
		}
	}
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.wall, b.wall) })
	return samples[len(samples)/2], nil
}

// begin readies one turn of a warm job.
func (t *trial) begin(turn int) {
	if t.turn, t.runs = turn, t.runs+1; t.job.before != nil {
		t.job.before(t)
	}
}

// inJSON is [trial.variable] for the inside of a JSON string.
func (t *trial) inJSON(name string) string { return strings.ReplaceAll(t.variable(name), `\`, `\\`) }

func textOf(reply *sdk.CallToolResult, err error) (string, error) {
	if err != nil {
		return "", err
	}
	text := reply.Content[0].(*sdk.TextContent).Text
	if reply.IsError {
		err = errors.New(text)
	}
	return text, err
}

// call starts an MCP server and times calls to one tool, each until the run that it starts has ended.
// The server loads its index on the first call, and starts to watch the files on the second.
func (t *trial) call(c command) (sample, error) {
	server := t.command(t.ctx, cli("mcp "+cmp.Or(t.job.serve, ownBundle+" --profile offline"), ""))
	server.Dir = t.dir
	session, err := sdk.NewClient(&sdk.Implementation{Name: "bench", Version: "1"}, nil).Connect(t.ctx, &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		return sample{}, errors.Join(t.err, err)
	}
	tool, arguments, _ := strings.Cut(c.line, " ")
	took, err := t.median(mostCalls, 2, func(turn int) (sample, error) {
		t.begin(turn)
		params := &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(os.Expand(arguments, t.inJSON))}
		began := time.Now()
		text, err := textOf(session.CallTool(t.ctx, params))
		for err == nil && strings.Contains(text, `"state":"working"`) {
			time.Sleep(max(20*ms, time.Since(began)/20)) // asking costs time too
			text, err = textOf(session.CallTool(t.ctx, &sdk.CallToolParams{Name: "research_status"}))
		}
		return sample{wall: time.Since(began)}, cmp.Or(t.err, err, c.check(text))
	})
	if err = errors.Join(err, session.Close()); err == nil {
		took.mb = peakMB(server.ProcessState)
	}
	return took, err
}
