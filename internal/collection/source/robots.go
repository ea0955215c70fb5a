package source

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	robotName      = "compendium"
	maxRobotsBytes = 500 << 10 // what RFC 9309 asks a crawler to read
	maxCrawlDelay  = time.Hour
)

// robotRules are what a site's robots.txt asks of us. The zero value allows everything.
type robotRules struct {
	rules []robotRule
	delay time.Duration
}

type robotRule struct {
	pattern string
	allows  bool
}

// robotRules follows RFC 9309: a missing file allows everything, and a failing server nothing.
func (f *Fetcher) robotRules(ctx context.Context, u *url.URL) (robotRules, error) {
	address := u.Scheme + "://" + u.Host + "/robots.txt"
	return f.robots.get(ctx, address, func() (robotRules, error) {
		r, err := f.follow(ctx, address, func(context.Context, *url.URL) error { return nil })
		if err != nil && mayPass(r.status) {
			return robotRules{}, &UnreadableError{Reason: "robots.txt unavailable: " + err.Error(), Passing: true}
		}
		return parseRobots(r.Data), err
	})
}

func (f *Fetcher) obeyRobots(ctx context.Context, u *url.URL) error {
	rules, err := f.robotRules(ctx, u)
	if err == nil && !rules.allow(u) {
		return unreadable("disallowed by robots.txt")
	}
	return err
}

// parseRobots merges the groups that name us or, if none does, those for every robot.
func parseRobots(data []byte) robotRules {
	if len(data) > maxRobotsBytes {
		data = data[:bytes.LastIndexByte(data[:maxRobotsBytes], '\n')+1] // half a rule could say more than the whole
	}
	var ours, general robotRules
	var forUs, forAll, named, inRules bool
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(string(data), "\ufeff"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		switch key {
		case "user-agent":
			if inRules {
				forUs, forAll, inRules = false, false, false
			}
			product, _, _ := strings.Cut(value, "/")
			forUs, forAll = forUs || strings.EqualFold(product, robotName), forAll || value == "*"
			named = named || forUs
		case "allow", "disallow", "crawl-delay":
			if inRules = true; forUs {
				ours.add(key, value)
			} else if forAll {
				general.add(key, value)
			}
		}
	}
	if named {
		return ours
	}
	return general
}

func (r *robotRules) add(key, value string) {
	if key != "crawl-delay" && value != "" {
		r.rules = append(r.rules, robotRule{sameEscapes(value), key == "allow"})
	} else if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		r.delay = time.Duration(min(seconds, maxCrawlDelay.Seconds()) * float64(time.Second))
	}
}

// allow obeys the longest rule that matches, and of two as long the one that allows.
func (r robotRules) allow(u *url.URL) bool {
	target, best := sameEscapes(u.RequestURI()), robotRule{allows: true}
	for _, rule := range r.rules {
		if longer := len(rule.pattern) - len(best.pattern); (longer > 0 || longer == 0 && rule.allows) && rule.matches(target) {
			best = rule
		}
	}
	return best.allows
}

// matches anchors the pattern at the start of target, and at its end if the pattern ends in $.
func (r robotRule) matches(target string) bool {
	pattern, toEnd := strings.CutSuffix(r.pattern, "$")
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(target, parts[0])
	for i := 1; ok && i < len(parts); i++ {
		if toEnd && i == len(parts)-1 {
			return strings.HasSuffix(rest, parts[i])
		}
		_, rest, ok = strings.Cut(rest, parts[i])
	}
	return ok && (!toEnd || rest == "")
}

// sameEscapes spells a path so that a rule and an address compare equal however each was escaped.
func sameEscapes(path string) string {
	var out strings.Builder
	for i := 0; i < len(path); i++ {
		c, escaped := path[i], false
		if c == '%' && i+2 < len(path) {
			if n, err := strconv.ParseUint(path[i+1:i+3], 16, 8); err == nil {
				c, escaped, i = byte(n), true, i+2
			}
		}
		if c <= ' ' || c > '~' || escaped && strings.IndexByte(":/?#[]@!$&'()*+,;=%", c) >= 0 {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}
