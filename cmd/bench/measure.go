package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const mostTrials = 5

// errTooSlow marks a peer that was stopped at the limit.
var errTooSlow = errors.New("too slow")

// A result is a route's median sample, or why it has none.
type result struct {
	sample
	route route
	err   error
}

// timeJob returns a row for each chosen size and interface that a job has.
func (b *bench) timeJob(ctx context.Context, j job) (rows []row) {
	if j.workers > 0 && b.programs[temporal] == "" {
		return nil
	}
	for size := range given + 1 {
		has := (j.sizes == nil || slices.Contains(j.sizes, size)) && (size != given || b.given[j.input] != "")
		if !has || !listed(b.sizes, sizeNames[size]) {
			continue
		}
		for _, via := range []route{cli, api, mcp} {
			if _, ok := j.do[via]; !ok || !listed(b.routes, string(via)) || ctx.Err() != nil {
				continue
			}
			r := row{job: j, size: size, result: b.measure(ctx, j, size, via)}
			for _, peer := range peers {
				// Peers would take many minutes on the largest inputs.
				if _, ok := j.do[peer]; ok && via == cli && size != large && b.programs[peer] != "" {
					r.peers = append(r.peers, b.measure(ctx, j, size, peer))
				}
			}
			rows = append(rows, r)
			fmt.Fprint(b.progress, r.format(rows))
		}
	}
	return rows
}

func (b *bench) measure(ctx context.Context, j job, size size, via route) result {
	samples, err := b.repeat(ctx, j, size, via)
	if err != nil {
		return result{route: via, sample: sample{wall: b.limit}, err: err}
	}
	return result{route: via, sample: median(samples)}
}

func median(samples []sample) sample {
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.wall, b.wall) })
	return samples[len(samples)/2]
}

// repeat runs trials until there are enough, or the budget of time is spent.
func (b *bench) repeat(ctx context.Context, j job, size size, via route) (samples []sample, err error) {
	in, err := b.input(ctx, j.input, size)
	if err != nil {
		return nil, err
	}
	if j.writes && slices.Contains(peers, via) {
		original := in
		in = filepath.Join(b.dir, "copy")
		defer os.RemoveAll(in)
		if err := os.CopyFS(in, os.DirFS(original)); err != nil {
			return nil, err
		}
	}
	c, home := j.do[via], ""
	if j.warm {
		home = filepath.Join(b.dir, "home-"+sizeNames[size])
		if err := b.warmUp(ctx, j, via, in, home); err != nil {
			return nil, err
		}
	}
	budget := b.budget
	if via == cli && j.target(size, via) != (target{}) {
		budget *= 2 // a verdict deserves more than one sample
	}
	for began := time.Now(); len(samples) == 0 || via != mcp && len(samples) < mostTrials && time.Since(began) < budget; {
		s, err := b.try(ctx, j, via, c, in, home, len(samples))
		if err != nil {
			return nil, err
		}
		samples = append(samples, s)
	}
	return samples, nil
}

func (b *bench) warmUp(ctx context.Context, j job, via route, in, home string) (err error) {
	c := j.do[via]
	if c.first != "" {
		by := cli
		if slices.Contains(peers, via) {
			by = via
		}
		_, err = b.try(ctx, j, by, command{line: c.first}, in, home, 0)
	}
	if err == nil && via != mcp { // a session has its own
		_, err = b.try(ctx, j, via, c, in, home, 0)
	}
	return err
}

func (b *bench) try(ctx context.Context, j job, via route, c command, in, home string, turn int) (sample, error) {
	if slices.Contains(peers, via) && c.want != "" {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, b.limit, errTooSlow)
		defer cancel()
	}
	t, err := b.newTrial(ctx, j, in, home)
	defer t.close()
	if t.turn = turn; err == nil && j.prepare != nil {
		err = j.prepare(t)
	}
	if err != nil {
		return sample{}, err
	}
	s, err := t.run(via, c)
	return s, cmp.Or(context.Cause(ctx), err)
}
