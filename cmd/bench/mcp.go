package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A server loads its index on the first call, and starts to watch the files on the second.
const warmUpCalls, mostCalls = 2, 100

// call starts a server and times calls to one tool, once it is warm.
func (t *trial) call(c command) (sample, error) {
	line := "mcp --bundle $in " + cmp.Or(c.serve, "--profile offline")
	if t.job.writes {
		line += " --write"
	}
	cmd, err := t.command(mcp, line)
	if err != nil {
		return sample{}, err
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "bench", Version: "1"}, nil).Connect(t.ctx, &sdk.CommandTransport{Command: cmd}, nil)
	if err != nil {
		return sample{}, err
	}
	defer session.Close()

	tool, arguments, _ := strings.Cut(c.line, " ")
	var samples []sample
	for spent := time.Duration(0); len(samples) < 3 || len(samples) < mostCalls && spent < t.budget/3; t.turn++ {
		params := &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(t.expand(arguments))}
		began := time.Now()
		reply, err := session.CallTool(t.ctx, params)
		if err != nil {
			return sample{}, err
		}
		if wall := time.Since(began); t.turn >= warmUpCalls {
			samples, spent = append(samples, sample{wall: wall}), spent+wall
		}
		text := reply.Content[0].(*sdk.TextContent).Text
		if reply.IsError {
			return sample{}, fmt.Errorf("%s: %s", tool, text)
		}
		if err := c.check([]byte(text)); err != nil {
			return sample{}, err
		}
	}
	if err := session.Close(); err != nil {
		return sample{}, err
	}
	return sample{wall: median(samples).wall, mb: peakMB(cmd.ProcessState)}, nil
}
