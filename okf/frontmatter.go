package okf

import (
	"errors"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"
)

// MaxFrontmatterBytes is the most YAML that one page may have.
const MaxFrontmatterBytes = 1 << 20

var errNotMapping = errors.New("not a mapping of keys to values")

// parseFrontmatter reads head, which runs from the opening "---" so that YAML
// counts lines as the file does. The keys begin at offset start.
func (d *Document) parseFrontmatter(head string, start int) {
	if len(head) > MaxFrontmatterBytes {
		d.report(1, Error, InvalidFrontmatter, "the frontmatter is larger than %d MiB", MaxFrontmatterBytes>>20)
		return
	}
	mapping, err := parseMapping(head)
	if err != nil {
		line, cause := explain(err)
		var broken int
		if mapping, broken = salvage(head[start:]); broken > 0 {
			line = broken
		}
		d.report(line, Error, InvalidFrontmatter, "the frontmatter is not valid: %s", cause)
	}
	d.Frontmatter = mapping
	d.readMeta()
	if err == nil && d.Type == "" && !IsReserved(d.Path) {
		d.report(1, Error, MissingType, `the frontmatter has no "type"`)
	}
}

// parseMapping leaves aliases unexpanded, so no input can blow up.
func parseMapping(source string) (*yaml.Node, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(source), &root); err != nil {
		return nil, err
	}
	switch {
	case len(root.Content) == 0 || root.Content[0].Tag == "!!null":
		return &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map"}, nil
	case root.Content[0].Kind != yaml.MappingNode:
		return nil, errNotMapping
	}
	return root.Content[0], nil
}

// explain takes apart yaml's "yaml: line 3: cause".
func explain(err error) (line int, cause string) {
	cause = strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(cause, "line %d:", &line); err != nil {
		return 2, cause
	}
	_, cause, _ = strings.Cut(cause, ": ")
	return line, cause
}

// salvage parses each top-level key of broken YAML alone. The usual fault is an
// unquoted "title: This: that", so a one-line entry that fails is taken as text.
// It also returns the line of the first fault, if it can tell.
func salvage(source string) (mapping *yaml.Node, broken int) {
	mapping = &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map"}
	lines := strings.SplitAfter(source, "\n")
	for first := 0; first < len(lines); {
		next := first + 1
		for next < len(lines) && (lines[next] == "" || strings.ContainsAny(lines[next][:1], " \t\n-#]}")) {
			next++
		}
		entry, above := strings.Join(lines[first:next], ""), first+1
		first = next
		parsed, err := parseMapping(entry)
		if err == nil {
			shiftLines(parsed, above)
			mapping.Content = append(mapping.Content, parsed.Content...)
			continue
		}
		entry = strings.TrimSpace(entry)
		if strings.Contains(entry, "\n") {
			continue
		}
		if broken == 0 {
			broken = above + 1
		}
		if key, value, ok := strings.Cut(entry, ": "); ok {
			for _, s := range []string{key, value} {
				mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s, Line: above + 1})
			}
		}
	}
	return mapping, broken
}

func shiftLines(node *yaml.Node, by int) {
	node.Line += by
	for _, child := range node.Content {
		shiftLines(child, by)
	}
}

// Lookup returns the value of key in a YAML mapping, or nil. Of two equal keys
// the last wins, as in most YAML readers.
func Lookup(mapping *yaml.Node, key string) *yaml.Node {
	if at := indexOfKey(mapping, key); at >= 0 {
		return dealias(mapping.Content[at+1])
	}
	return nil
}

func indexOfKey(mapping *yaml.Node, key string) int {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return -1
	}
	for at := len(mapping.Content) - 2; at >= 0; at -= 2 {
		if mapping.Content[at].Value == key {
			return at
		}
	}
	return -1
}

func dealias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isEmpty(node *yaml.Node) bool {
	return node == nil || node.Kind == yaml.ScalarNode && scalar(node) == ""
}

func scalar(node *yaml.Node) string {
	if node == nil || node.Kind != yaml.ScalarNode || node.Tag == "!!null" {
		return ""
	}
	return strings.TrimSpace(node.Value)
}

// items reads a list, and anything else as a list of one. An alias counts once,
// however often it is repeated, which keeps the result no larger than the file.
func items(node *yaml.Node) []*yaml.Node {
	switch {
	case isEmpty(node):
		return nil
	case node.Kind != yaml.SequenceNode:
		return []*yaml.Node{node}
	}
	list := make([]*yaml.Node, 0, len(node.Content))
	seen := map[*yaml.Node]bool{}
	for _, item := range node.Content {
		if item.Kind == yaml.AliasNode {
			if item = item.Alias; seen[item] {
				continue
			}
			seen[item] = true
		}
		if !isEmpty(item) {
			list = append(list, item)
		}
	}
	return list
}
