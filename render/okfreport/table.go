package okfreport

import (
	"strings"

	"compendium/internal/base/markdown"
)

// pipeTable writes rows of equal length, whose cells are Markdown, under a header.
func pipeTable(header []string, rows [][]string) string {
	line := func(cells []string) string {
		var b strings.Builder
		for _, cell := range cells {
			b.WriteString("| " + escapeAlso(cell, "|") + " ")
		}
		return b.String() + "|"
	}
	lines := []string{line(header), strings.Repeat("|---", len(header)) + "|"}
	for _, row := range rows {
		lines = append(lines, line(row))
	}
	return strings.Join(lines, "\n")
}

// readPipeTable undoes [pipeTable]. The cells are still Markdown.
func readPipeTable(block string) (header []string, rows [][]string, ok bool) {
	lines := strings.Split(block, "\n")
	if len(lines) < 3 || !strings.Contains(lines[1], "-") || strings.Trim(lines[1], "|-: ") != "" {
		return nil, nil, false
	}
	for _, line := range append(lines[:1], lines[2:]...) {
		cells := splitUnescaped(strings.TrimSpace(line), '|')
		if len(cells) < 3 || cells[0] != "" || cells[len(cells)-1] != "" {
			return nil, nil, false
		}
		rows = append(rows, mapped(cells[1:len(cells)-1], strings.TrimSpace))
	}
	return rows[0], rows[1:], true
}

func mapped[T, U any](list []T, change func(T) U) []U {
	changed := make([]U, len(list))
	for i, item := range list {
		changed[i] = change(item)
	}
	return changed
}

func escapeCells(cells []string) []string   { return mapped(cells, markdown.EscapeLine) }
func unescapeCells(cells []string) []string { return mapped(cells, unescapeLine) }
