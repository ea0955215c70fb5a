package wikistore

import (
	"slices"
	"strings"
	"time"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/okf"
)

// Log drafts an entry of the log.
func (d *Draft) Log(kind, entry, message string) {
	if message = text.Squeeze(message); message != "" {
		entry += ": " + Escaped(message)
	}
	d.entries = append(d.entries, "* **"+kind+"**: "+entry+"\n")
}

// LinkTo links to a page from anywhere in the wiki.
func LinkTo(title, name string) string {
	return markdown.LinkTo(text.OneLine(title), PageTarget(name))
}

// Escaped is plain text as one line of Markdown.
func Escaped(s string) string { return markdown.EscapeLine(text.OneLine(s)) }

// SubjectOf is the first line of a commit about a page.
func SubjectOf(action, name, message string) string {
	if message = text.Squeeze(message); message != "" {
		message = ": " + message
	}
	return action + " " + okf.ID(name) + message
}

// addToLog puts entries first under the day's heading, above all older ones.
func addToLog(log []byte, now time.Time, entries []string) ([]byte, error) {
	if len(entries) == 0 {
		return log, nil
	}
	if len(log) == 0 {
		log = []byte("# Log\n")
	}
	body, today := okf.Parse(okf.LogName, log).Body, "## "+now.Format(time.DateOnly)
	at := 0
	for line := range strings.Lines(body) {
		// A log that another tool began may have dated entries and no headings.
		if strings.HasPrefix(line, "## ") || strings.HasPrefix(line, "- 20") {
			break
		}
		at += len(line)
	}
	above, below := strings.TrimRight(body[:at], "\n"), body[at:]
	if above != "" {
		above += "\n\n"
	}
	heading, rest, _ := strings.Cut(below, "\n")
	// A writer in a time zone further east may have begun tomorrow.
	if _, err := time.Parse("## "+time.DateOnly, strings.TrimSpace(heading)); err == nil && heading >= today {
		today, below = heading, strings.TrimLeft(rest, "\n")
	}
	if below != "" && !strings.HasPrefix(below, "* ") {
		below = "\n" + below
	}
	newestFirst := slices.Clone(entries)
	slices.Reverse(newestFirst)
	return okf.SetBody(log, above+today+"\n\n"+strings.Join(newestFirst, "")+below)
}

// PageTarget is the target of a link to a page, from anywhere in the wiki.
func PageTarget(name string) string { return "/" + okf.EscapePath(name) }

// TidyLog puts the days of a log newest first and gives each one heading, after a merge has mixed two logs.
func TidyLog(log []byte) ([]byte, error) {
	var days []string
	entries, day := map[string]string{}, ""
	for line := range strings.Lines(okf.Parse(okf.LogName, log).Body) {
		if _, err := time.Parse("## "+time.DateOnly, strings.TrimSpace(line)); err != nil {
			entries[day] += line
			continue
		}
		day = strings.TrimSpace(line)
		days, entries[day] = append(days, day), strings.TrimRight(entries[day], "\n")
	}
	ordered := slices.Compact(slices.SortedFunc(slices.Values(days), func(a, b string) int { return strings.Compare(b, a) }))
	if slices.Equal(days, ordered) {
		return log, nil
	}
	sections := []string{strings.TrimRight(entries[""], "\n")}
	for _, day := range ordered {
		sections = append(sections, day, strings.Trim(entries[day], "\n"))
	}
	return okf.SetBody(log, strings.Join(sections, "\n\n")+"\n")
}
