package wikistore

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"compendium/internal/base/markdown"
	"compendium/internal/wiki/blocks"
	"compendium/okf"
)

// Header is the frontmatter of a new page.
type Header struct {
	Type        string       `yaml:"type"`
	Title       string       `yaml:"title"`
	Description string       `yaml:"description,omitempty"`
	Tags        []string     `yaml:"tags,flow"`
	Generated   okf.Event    `yaml:"generated"`
	Sources     []okf.Source `yaml:"sources,omitempty"`
	// Origin and Compiled are for a source's own page. Adding each key later would parse the page again.
	Origin   string `yaml:"origin,omitempty"`
	Compiled *bool  `yaml:"compiled,omitempty"`
}

// Page returns the file of a new page.
func (h Header) Page(body string) ([]byte, error) {
	front, err := markdown.YAML(h)
	return []byte(markdown.Fenced(front, "\n"+strings.TrimLeft(body, "\n"))), err
}

// TitleLine is the heading that opens a page.
func TitleLine(title string) string { return "# " + Escaped(title) + "\n" }

// Stamp records that a page's content changed at now. An empty by leaves the
// author as it is. A v0.1 page keeps to its own "timestamp".
func Stamp(page []byte, now time.Time, by string) ([]byte, error) {
	doc := okf.Parse("page.md", page)
	if err := doc.Err(); err != nil {
		return nil, err
	}
	generated, timestamp := doc.Value("generated"), doc.Value("timestamp")
	if timestamp != nil && generated == nil && by == "" {
		if edited, ok := setInPlace(page, timestamp, now.Format(time.RFC3339)); ok {
			return edited, nil
		}
		return okf.SetKey(page, "timestamp", now)
	}
	if generated == nil || generated.Kind != yaml.MappingNode {
		return okf.SetKey(page, "generated", okf.Event{By: cmp.Or(by, doc.Generated.By, Producer()), At: now})
	}
	if by == "" || by == doc.Generated.By {
		if edited, ok := setInPlace(page, okf.Lookup(generated, "at"), now.Format(time.RFC3339)); ok {
			return edited, nil
		}
	}
	setField(generated, "by", "!!str", cmp.Or(by, doc.Generated.By, Producer()))
	setField(generated, "at", "!!timestamp", now.Format(time.RFC3339))
	return okf.SetKey(page, "generated", generated)
}

// setInPlace replaces a time and nothing else on its line, not even a space.
func setInPlace(page []byte, node *yaml.Node, value string) ([]byte, bool) {
	lines := bytes.SplitAfter(page, []byte("\n"))
	if node == nil || node.Value == "" || node.Anchor != "" || node.Line > len(lines) || bytes.Count(lines[node.Line-1], []byte(node.Value)) != 1 {
		return nil, false
	}
	lines[node.Line-1] = bytes.Replace(lines[node.Line-1], []byte(node.Value), []byte(value), 1)
	edited := bytes.Join(lines, nil)
	return edited, okf.Parse("page.md", edited).Generated.At.Format(time.RFC3339) == value
}

func setField(mapping *yaml.Node, key, tag, value string) {
	if okf.Lookup(mapping, key) == nil {
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, &yaml.Node{})
	}
	node := okf.Lookup(mapping, key)
	node.Kind, node.Tag, node.Value = yaml.ScalarNode, tag, value
}

// SetSource puts entry in place of the entries of "sources" that replaces
// selects, or last. A nil entry only removes. All others stay as they are written.
func SetSource(page []byte, entry *okf.Source, replaces func(okf.Source) bool) ([]byte, error) {
	list := okf.Parse("page.md", page).Value("sources")
	if list == nil || list.Tag == "!!null" {
		list = &yaml.Node{Kind: yaml.SequenceNode}
	} else if list.Kind != yaml.SequenceNode {
		list = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{list}}
	}
	at := slices.IndexFunc(list.Content, func(node *yaml.Node) bool {
		listed := okf.Source{Resource: node.Value}
		if node.Kind == yaml.MappingNode {
			field := func(key string) string { return cmp.Or(okf.Lookup(node, key), &yaml.Node{}).Value }
			listed = okf.Source{ID: field("id"), Resource: field("resource")}
		}
		return replaces(listed)
	})
	switch {
	case entry == nil && at < 0:
		return page, nil
	case entry == nil:
		if list.Content = slices.Delete(list.Content, at, at+1); len(list.Content) == 0 {
			return okf.DeleteKey(page, "sources")
		}
	case at >= 0 && list.Content[at].Kind == yaml.MappingNode:
		setField(list.Content[at], "resource", "!!str", entry.Resource)
	default:
		node := &yaml.Node{}
		if err := node.Encode(entry); err != nil {
			return nil, fmt.Errorf("encode a source: %w", err)
		}
		if at >= 0 {
			list.Content[at] = node
		} else {
			list.Content = append(list.Content, node)
		}
	}
	return okf.SetKey(page, "sources", list)
}

// PageEditor makes edits one after another, as far as the first that fails.
type PageEditor struct {
	Data []byte
	Err  error
}

// Do makes one more edit.
func (e *PageEditor) Do(edit func([]byte) ([]byte, error)) {
	if e.Err == nil {
		e.Data, e.Err = edit(e.Data)
	}
}

// SetKey is [okf.SetKey] as one more edit.
func SetKey[T any](e *PageEditor, key string, value T) {
	e.Do(func(data []byte) ([]byte, error) { return okf.SetKey(data, key, value) })
}

// DeleteKeys removes those of the keys that the page has.
func (e *PageEditor) DeleteKeys(keys ...string) {
	for _, key := range keys {
		e.Do(func(data []byte) ([]byte, error) { return okf.DeleteKey(data, key) })
	}
}

// Unstamp takes the time out of "generated". Two branches that each put in their
// own could not be merged, and the log and git both have it.
func Unstamp(page []byte) ([]byte, error) {
	generated := okf.Parse("page.md", page).Value("generated")
	if !deleteField(generated, "at") {
		return page, nil
	}
	return okf.SetKey(page, "generated", generated)
}

// deleteField reports whether the mapping had the key.
func deleteField(mapping *yaml.Node, key string) bool {
	at := slices.Index(cmp.Or(mapping, &yaml.Node{}).Content, okf.Lookup(mapping, key))
	if at > 0 {
		mapping.Content = slices.Delete(mapping.Content, at-1, at+1)
	}
	return at > 0
}

// SetText is [okf.SetBody], which also withdraws the summary of the earlier text.
func SetText(page []byte, body string) ([]byte, error) {
	if okf.Parse("page.md", page).Body == body {
		return page, nil
	}
	page, err := okf.SetBody(page, body)
	if err != nil {
		return nil, err
	}
	return DropOutdatedSummary(page)
}

// Redescribe gives a page the first sentence of its text as its description.
func Redescribe(page []byte) ([]byte, error) {
	doc := okf.Parse("page.md", page)
	return okf.SetKey(page, "description", cmp.Or(blocks.Describe(blocks.Passages(doc.Body)), doc.Name()))
}

// Items returns the items of a list, or any other value as a list of one.
func Items(node *yaml.Node) []*yaml.Node {
	switch {
	case node == nil || node.Tag == "!!null":
		return nil
	case node.Kind == yaml.SequenceNode:
		return slices.Clone(node.Content)
	}
	return []*yaml.Node{node}
}

// SetList sets a key to a list of items, or removes it if there are none.
func SetList[T any](page []byte, key string, items []T) ([]byte, error) {
	if len(items) == 0 {
		return okf.DeleteKey(page, key)
	}
	return okf.SetKey(page, key, items)
}

// Relink drafts a page with its links rewritten. A block whose link has changed
// is still its source's, and still flagged or summarized.
func (d *Draft) Relink(name string, rewrite func([]byte) ([]byte, error)) error {
	return d.Edit(name, func(old []byte) ([]byte, error) {
		data, err := rewrite(old)
		if pairs := blocks.Renamed(okf.Parse(name, old).Body, okf.Parse(name, data).Body); len(pairs) > 0 {
			data, d.renamed = []byte(strings.NewReplacer(pairs...).Replace(string(data))), append(d.renamed, pairs...)
		}
		return data, err
	})
}

// GaveKey is where a source's page keeps the lists of prints that its parts name.
const GaveKey = "gave"

func (d *Draft) renamePrints() error {
	if len(d.renamed) == 0 {
		return nil
	}
	replacer := strings.NewReplacer(d.renamed...)
	for _, page := range d.Base.Pages {
		if !slices.Contains(page.Keys, GaveKey) {
			continue
		}
		err := d.Edit(cmp.Or(d.Moves[page.Path], page.Path), func(data []byte) ([]byte, error) { return []byte(replacer.Replace(string(data))), nil })
		if err != nil {
			return err
		}
	}
	return nil
}
