package okfreport

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"compendium/okf"
)

// Problem is one way in which a bundle breaks the profile.
type Problem struct {
	Path    string `json:"path"`
	Line    int    `json:"line,omitempty"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Error is "path:line: [code] message".
func (p *Problem) Error() string {
	if p.Line == 0 {
		return fmt.Sprintf("%s: [%s] %s", p.Path, p.Code, p.Message)
	}
	return fmt.Sprintf("%s:%d: [%s] %s", p.Path, p.Line, p.Code, p.Message)
}

// SortProblems orders problems by path, line and code.
func SortProblems(problems []*Problem) {
	slices.SortStableFunc(problems, func(a, b *Problem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Code, b.Code))
	})
}

// CheckDir is [Check] for a folder.
func CheckDir(dir string) ([]*Problem, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return []*Problem{{".", 0, "bundle_missing", "there is no such folder"}}, nil
	case err != nil:
		return nil, err
	case !info.IsDir():
		return []*Problem{{".", 0, "bundle_not_directory", "this is a file, not a folder"}}, nil
	}
	files, irregular, err := ReadFiles(dir)
	if err != nil {
		return nil, err
	}
	problems := Check(files)
	for _, name := range irregular {
		problems = append(problems, Irregular(name))
	}
	SortProblems(problems)
	return problems, nil
}

// Irregular is the problem with a symbolic link or another special file.
func Irregular(name string) *Problem {
	return &Problem{name, 0, "symlink_forbidden", "a bundle holds only regular files: replace this link with a copy"}
}

// Check returns every way in which files break the profile, in order.
func Check(files Files) []*Problem {
	c := &checker{files: files, folders: map[string]bool{".": true}, ids: map[string]string{}}
	for name := range files {
		for dir := path.Dir(name); !c.folders[dir]; dir = path.Dir(dir) {
			c.folders[dir] = true
		}
	}
	for _, name := range []string{rootIndex, RootPage, sectionsIndex, sourcesIndex} {
		if _, found := files[name]; !found {
			c.problems = append(c.problems, missing(files, name))
		}
	}
	for _, name := range sortedNames(files) {
		c.file(name, files[name])
	}
	SortProblems(c.problems)
	return c.problems
}

type checker struct {
	files    Files
	folders  map[string]bool
	ids      map[string]string // pages by the slug of their id
	problems []*Problem
}

func (c *checker) report(name string, line int, code, message string) {
	c.problems = append(c.problems, &Problem{name, line, code, message})
}

func missing(files Files, name string) *Problem {
	return &Problem{name, 0, "required_file_missing", "every compendium has this file" + spellingsOf(files).hint(name)}
}

func isConcept(name string) bool { return okf.IsMarkdown(name) && !okf.IsReserved(name) }

func (c *checker) file(name string, data []byte) {
	switch {
	case !okf.IsMarkdown(name):
		c.report(name, 0, "non_markdown_file", "a compendium holds only .md files")
	case okf.IsLog(name):
		c.report(name, 0, "log_forbidden", "a compendium has no log")
	default:
		if doc, problem := parseDocument(name, data); problem != nil {
			c.problems = append(c.problems, problem)
		} else if okf.IsIndex(name) {
			c.index(doc, data)
		} else {
			c.concept(doc)
		}
	}
}

func (c *checker) index(doc document, data []byte) {
	if doc.front != "" {
		c.report(doc.name, 1, "index_frontmatter", "an index has no frontmatter")
	}
	if !strings.Contains("\n"+doc.body, "\n#") {
		c.report(doc.name, 1, "index_heading_missing", "an index has a heading")
	}
	c.links(doc.name, localLinks(doc.name, data), "broken_index_link")
}

func (c *checker) links(name string, links []link, code string) {
	for _, l := range links {
		if _, found := c.files[l.target]; l.escapes {
			c.problems = append(c.problems, l.traversal(name))
		} else if !found && !c.folders[l.target] {
			c.report(name, l.line, code, l.target+" does not exist")
		}
	}
}

func (c *checker) concept(doc document) {
	name, keys := doc.name, map[string]*yaml.Node{}
	for key := range knownKeys() {
		keys[key] = okf.Lookup(doc.mapping, key)
	}
	c.required(name, keys)
	c.values(name, keys)

	line := strings.Count(doc.front, "\n") + 2
	present := map[string]bool{}
	for _, b := range doc.blocks() {
		present[b.heading] = true
		if b.known && b.heading == headInsights {
			links := localLinks(name, []byte(b.raw))
			for i := range links {
				links[i].line += line
			}
			c.links(name, links, "broken_source_link")
		}
		line += strings.Count(b.raw, "\n")
	}
	for _, heading := range requiredHeadings[pageType(name)] {
		if !present[heading] {
			c.report(name, 0, "profile_heading_missing", `there is no "# `+heading+`" heading`)
		}
	}
}

func isString(node *yaml.Node) bool { return node.ShortTag() == "!!str" }

func isBlank(node *yaml.Node) bool {
	return node == nil || node.ShortTag() == "!!null" || node.Kind == yaml.ScalarNode && strings.TrimSpace(node.Value) == ""
}

func (c *checker) required(name string, keys map[string]*yaml.Node) {
	kind := pageType(name)
	required, fixed := []string{"type"}, map[string]string{"type": kind}
	if kind != "" {
		required = append(required, "id", "title", "timestamp")
	}
	switch kind {
	case typeSource:
		required = append(required, "resource")
	case typeRoot:
		fixed["profile"], fixed["profile_version"] = Name, Version
	}
	for _, key := range required {
		if isBlank(keys[key]) {
			c.report(name, 1, "required_field_missing", key+" is missing or empty")
		}
	}
	for _, key := range []string{"type", "profile", "profile_version"} {
		node, want := cmp.Or(keys[key], &yaml.Node{Line: 1}), fixed[key]
		if want != "" && (key != "type" || !isBlank(keys[key])) && (!isString(node) || node.Value != want) {
			c.report(name, node.Line, "profile_field_invalid", fmt.Sprintf("%s must be the string %q", key, want))
		}
	}
}

func (c *checker) values(name string, keys map[string]*yaml.Node) {
	if tags := keys["tags"]; tags != nil && (tags.Kind != yaml.SequenceNode || slices.ContainsFunc(tags.Content, func(tag *yaml.Node) bool { return !isString(tag) })) {
		c.report(name, tags.Line, "invalid_tags", "tags must be a list of strings")
	}
	if at := keys["timestamp"]; !isBlank(at) {
		if _, ok := okf.ParseTime(at.Value); !ok {
			c.report(name, at.Line, "invalid_timestamp", "timestamp must be an ISO 8601 time")
		}
	}
	if revision := keys["revision"]; revision != nil && (isBlank(revision) || !isString(revision)) {
		c.report(name, revision.Line, "invalid_revision", "revision must be a string that is not empty: put it in quotes")
	}
	if at := keys["accessed_at"]; at != nil {
		if _, err := time.Parse(time.RFC3339, strings.Replace(at.Value, " ", "T", 1)); err != nil || !isString(at) {
			c.report(name, at.Line, "invalid_accessed_at", "accessed_at must be a time with a zone, in quotes")
		}
	}
	id := keys["id"]
	if isBlank(id) {
		return
	}
	if other, found := c.ids[slug(id.Value)]; found {
		c.report(name, id.Line, "duplicate_normalized_id", fmt.Sprintf("the id %q is too like that of %s", id.Value, other))
	}
	c.ids[slug(id.Value)] = name
	if want := sourcePage(id.Value); pageType(name) == typeSource && name != want {
		c.report(name, id.Line, "id_filename_mismatch", fmt.Sprintf("the source %q belongs in %s", id.Value, want))
	}
}
