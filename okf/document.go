package okf

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"compendium/internal/base/disk"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
)

// The reserved file names.
const (
	IndexName = "index.md"
	LogName   = "log.md"
)

// Document is one Markdown file, split and with its frontmatter parsed.
type Document struct {
	Path string
	Meta
	Reviews Reviews
	// Frontmatter is the YAML mapping, with lines as in the file, or nil if
	// there is none. If the YAML is broken it holds the keys that could be saved.
	Frontmatter *yaml.Node
	// Text is the whole file as UTF-8 with LF line ends. Body is the part after
	// the frontmatter, and begins on line BodyLine.
	Text, Body string
	BodyLine   int
	Problems   []Problem
}

// Parse reads the bytes of the file at path. It never fails: whatever is wrong
// is in the document's Problems, and see [Document.Err]. Unlike [History.Parse], it does not ask git which reviews still count.
func Parse(path string, data []byte) *Document {
	d := &Document{Path: path, BodyLine: 1}
	content, err := decodePage(data)
	if err != nil {
		d.report(0, Error, Unreadable, "%v", err)
		return d
	}
	if !utf8.ValidString(content) {
		d.report(firstInvalidLine(content), Error, InvalidUTF8, "not UTF-8; save the file as UTF-8")
		content = strings.ToValidUTF8(content, "\uFFFD")
	}
	d.Text = strings.ReplaceAll(content, "\r\n", "\n")
	if line := markdown.ConflictLine(d.Text); line > 0 {
		d.report(line, Error, MergeConflict, "git left both sides of a merge here; edit the file, or in a wiki run: compendium wiki sync")
	}
	parts := markdown.FindFences(d.Text)
	d.Body = d.Text[parts.Body:]
	d.BodyLine += strings.Count(d.Text[:parts.Body], "\n")
	switch {
	case parts.Found():
		d.parseFrontmatter(d.Text[:parts.End], parts.Start)
	case IsReserved(path):
	case parts.Unclosed:
		d.report(1, Error, InvalidFrontmatter, `the frontmatter has no closing "---" line`)
	default:
		d.report(1, Error, MissingFrontmatter, `no frontmatter; begin the file with "---", a "type:" line and "---"`)
	}
	return d
}

// decodePage refuses the same files to readers and editors, so that no edit
// takes a page that could not be read for an empty one.
func decodePage(data []byte) (string, error) {
	if len(data) > MaxFileBytes {
		return "", ErrTooLarge
	}
	content, err := text.Decode(data)
	if err != nil {
		return "", err
	}
	return content, markdown.CheckSize(content)
}

// Err returns the first problem that kept part of the file from being read. A
// missing header or type is not one.
func (d *Document) Err() error {
	for _, p := range d.Problems {
		if p.Code == Unreadable || p.Code == InvalidUTF8 || p.Code == InvalidFrontmatter {
			return p
		}
	}
	return nil
}

// Conflicted reports whether git has left the markers of a merge in the file.
func (d *Document) Conflicted() bool {
	return slices.ContainsFunc(d.Problems, func(p Problem) bool { return p.Code == MergeConflict })
}

// Version identifies the file's text, whatever its encoding and line ends.
func (d *Document) Version() string { return disk.Digest([]byte(d.Text))[:12] }

// Value returns the value of a top-level frontmatter key, or nil.
func (d *Document) Value(key string) *yaml.Node { return Lookup(d.Frontmatter, key) }

// String returns the text of a top-level frontmatter key, or "" unless it is a scalar.
func (d *Document) String(key string) string { return scalar(d.Value(key)) }

func (d *Document) report(line int, severity Severity, code Code, format string, args ...any) {
	d.Problems = append(d.Problems, Problem{d.Path, line, severity, code, fmt.Sprintf(format, args...)})
}

func firstInvalidLine(s string) int {
	number := 0
	for line := range strings.Lines(s) {
		if number++; !utf8.ValidString(line) {
			break
		}
	}
	return number
}

// IsMarkdown reports whether name is that of a page.
func IsMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// IsIndex reports whether name is a folder's index.md.
func IsIndex(name string) bool { return hasStem(name, "index") }

// IsLog reports whether name is a folder's log.md.
func IsLog(name string) bool { return hasStem(name, "log") }

func hasStem(name, stem string) bool {
	folder, ok := strings.CutSuffix(name[:max(len(name)-len(".md"), 0)], stem)
	return ok && (folder == "" || strings.HasSuffix(folder, "/")) && IsMarkdown(name)
}

// IsReserved reports whether name is an index or a log, and so not a concept.
func IsReserved(name string) bool { return IsIndex(name) || IsLog(name) }

// ID is the concept id of the page at name: its path without ".md".
func ID(name string) string {
	if IsMarkdown(name) {
		return name[:len(name)-len(".md")]
	}
	return name
}
