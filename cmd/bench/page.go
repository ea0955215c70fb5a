package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"compendium/internal/base/disk"
)

const timingsPage = "timings.md"

// headline is a table of each job that has a peer, beside the fastest of them. A real input stands for the generated ones.
func headline(rows []row) string {
	var lines []string
	for i, r := range rows {
		hasRealInput := slices.ContainsFunc(rows[i+1:], func(later row) bool { return later.job.name == r.job.name && later.size == given && later.peers != nil })
		if len(r.peers) == 0 || r.size == small || hasRealInput {
			continue
		}
		best := slices.MinFunc(r.peers, func(a, b result) int { return cmp.Compare(a.wall, b.wall) })
		over := ""
		if errors.Is(best.err, errTooSlow) {
			over = "over "
		}
		lines = append(lines, fmt.Sprintf("| %s | %s | %s | %s, %s%s | %s%.1f× |\n",
			r.job.name, r.job.input.label(r.size), seconds(r.wall), best.route, over, seconds(best.wall), over, best.wall.Seconds()/r.wall.Seconds()))
	}
	if lines == nil {
		return ""
	}
	return "| Job | Input | compendium | Fastest peer | Times as fast |\n|---|---|--:|---|--:|\n" + strings.Join(lines, "")
}

// updatePages puts the headline, if there is one, in place of the page's first table, and the tables under the last heading of the timings.
func updatePages(page, headline, tables string) error {
	err := replaceFirst(filepath.Join(filepath.Dir(page), timingsPage), `(?s)\n## Results\n.*`, "\n## Results\n\n"+tables)
	if err != nil || headline == "" {
		return err
	}
	return replaceFirst(page, `(?m)(^\|.*\n)+`, headline)
}

func replaceFirst(path, pattern, text string) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	at := regexp.MustCompile(pattern).FindIndex(old)
	if at == nil {
		return fmt.Errorf("%s has nothing that matches %s, to put the figures in", path, pattern)
	}
	return disk.WriteFile(path, slices.Concat(old[:at[0]], []byte(text), old[at[1]:]))
}
