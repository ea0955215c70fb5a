package markdown

import (
	"errors"
	"strings"

	"gopkg.in/yaml.v3"
)

const fence = "---"

// Fences locates a file's frontmatter: the YAML is [Start:End], and the body [Body:].
type Fences struct {
	Start, End, Body int
	// Unclosed reports an opening line that has no closing one.
	Unclosed bool
}

// Found reports whether the file has frontmatter.
func (f Fences) Found() bool { return f.Start > 0 }

// FindFences looks for the two "---" lines at the top of a file.
func FindFences(content string) Fences {
	offset, start := 0, 0
	for line := range strings.Lines(content) {
		next := offset + len(line)
		isFence := strings.TrimRight(line, " \t\r\n") == fence
		switch {
		case offset == 0 && !isFence:
			return Fences{}
		case offset == 0:
			start = next
		case isFence:
			return Fences{Start: start, End: offset, Body: next}
		}
		offset = next
	}
	return Fences{Unclosed: start > 0}
}

// Fenced puts lines of YAML above a body.
func Fenced(front, body string) string { return fence + "\n" + front + fence + "\n" + body }

// YAML writes a value as frontmatter is written.
func YAML[T any](value T) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(value), encoder.Close())
	return out.String(), err
}
