package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
			err = b.try(j, c, in, func(t *trial) { took = t.runOnInput(c) })
			return took, err
		})
	}
	err = b.try(j, c, in, func(t *trial) {
		if c.via == viaMCP {
			took, t.err = t.call(c)
			return
		}
		took, t.err = b.median(mostRuns, 1, func(turn int) (sample, error) {
			t.turn = turn
			took := t.runOnInput(c)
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

// runOnInput takes a folder of PDFs one file at a time, adding up the times and keeping the highest peak.
func (t *trial) runOnInput(c command) (total sample) {
	folder := t.in
	if folder != t.real[pdfs.name] || folder == "" {
		return t.run(c)
	}
	var files []os.DirEntry
	files, t.err = os.ReadDir(folder)
	for _, file := range files {
		t.in = filepath.Join(folder, file.Name())
		s := t.run(c)
		total = sample{total.wall + s.wall, total.cpu + s.cpu, max(total.mb, s.mb)}
	}
	t.in = folder
	return total
}

// call starts an MCP server and times calls to one tool. The server loads its
// index on the first call, and starts to watch the files on the second.
func (t *trial) call(c command) (sample, error) {
	server := t.command(t.ctx, cli("mcp --bundle $in "+cmp.Or(t.job.serve, "--profile offline"), ""))
	session, err := sdk.NewClient(&sdk.Implementation{Name: "bench", Version: "1"}, nil).Connect(t.ctx, &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		return sample{}, errors.Join(t.err, err)
	}
	tool, arguments, _ := strings.Cut(c.line, " ")
	took, err := t.median(mostCalls, 2, func(turn int) (sample, error) {
		t.turn, t.runs = turn, t.runs+1
		params := &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(os.Expand(arguments, t.variable))}
		began := time.Now()
		reply, err := session.CallTool(t.ctx, params)
		took := sample{wall: time.Since(began)}
		if err != nil {
			return took, err
		}
		text := reply.Content[0].(*sdk.TextContent).Text
		if reply.IsError {
			return took, fmt.Errorf("%s: %s", tool, text)
		}
		return took, c.check(text)
	})
	if err = errors.Join(err, session.Close()); err == nil {
		took.mb = peakMB(server.ProcessState)
	}
	return took, err
}
