package wikistore

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"compendium/internal/base/markdown"
	"compendium/okf"
)

const (
	attributes    = ".gitattributes"
	rawAttributes = RawDir + "/" + attributes
	// FollowedName lists the folders that a wiki follows, and after a "!" the files in them that it has forgotten.
	FollowedName = ".sources"
)

// hiddenFiles are the only dot-files that a change writes.
var hiddenFiles = []string{attributes, rawAttributes, FollowedName}

// mergeRules use a driver that git has built in, so that a fresh clone needs no setting up.
var mergeRules = []string{"log.md merge=union", "index.md merge=union", SourcesDir + "/*.md merge=union", FollowedName + " merge=union"}

func (d *Draft) allowMerges() error {
	if lines := d.Lines(attributes); slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "log.md ") }) {
		return nil // whatever rules a person has made of them
	}
	return d.AddLines(attributes, append([]string{`# A merge keeps both sides of these, and "compendium wiki sync" tidies them.`}, mergeRules...)...)
}

// Lines returns the lines of one of the wiki's dot-files.
func (w *Store) Lines(name string) []string {
	if hash, _ := w.OnDisk(name, map[string]bool{}); hash == "" {
		return nil
	}
	data, _ := os.ReadFile(filepath.Join(w.Dir, name)) // it was just read
	return strings.FieldsFunc(strings.TrimPrefix(string(data), "\uFEFF"), func(r rune) bool { return r == '\n' || r == '\r' })
}

// AddLines drafts one of the wiki's dot-files with those of the lines that it lacks.
func (d *Draft) AddLines(name string, lines ...string) (err error) {
	data, drafted := d.Changes[name]
	if !drafted {
		if d.read[name], err = d.OnDisk(name, map[string]bool{}); d.read[name] != "" {
			data, err = os.ReadFile(filepath.Join(d.Dir, name))
		}
	}
	for _, line := range lines {
		if err == nil && !strings.Contains("\n"+strings.ReplaceAll(string(data), "\r", "")+"\n", "\n"+line+"\n") {
			if len(data) > 0 && data[len(data)-1] != '\n' {
				data = append(data, '\n')
			}
			data = append(data, line+"\n"...)
			d.Put(name, data)
		}
	}
	return err
}

var folderIndexes = map[string]string{
	"concepts": "# Concepts\n\nThe ideas of the domain, one to a page.\n",
	"entities": "# Entities\n\nPeople, teams, services and data sets.\n",
	"notes":    "# Notes\n\nDecisions, architecture and conventions.\n",
	SourcesDir: "# Sources\n\nA page for each original in raw/.\n",
}

// LayOut drafts the root index and the folders, where they are missing.
func (d *Draft) LayOut(title, description string, folders ...string) {
	if !d.IsTaken(okf.IndexName) {
		index := markdown.Fenced("okf_version: \"0.2\"\n", "\n"+TitleLine(cmp.Or(title, "Wiki")))
		if description != "" {
			index += "\n" + Escaped(description) + "\n"
		}
		d.Put(okf.IndexName, []byte(index))
		d.Log("Initialization", "Created the wiki.", "")
	}
	for _, folder := range folders {
		if name := path.Join(folder, okf.IndexName); !d.IsTaken(name) {
			d.Put(name, []byte(folderIndexes[folder]))
		}
	}
	if _, err := os.Lstat(filepath.Join(d.Dir, rawAttributes)); err != nil {
		d.Put(rawAttributes, []byte("# Originals stay byte for byte.\n* -text\n"))
	}
}

var typesByFolder = map[string]string{"concepts": "Concept", "entities": "Entity", SourcesDir: SourceType}

// TypeFor is the type of a new page, which follows its folder.
func TypeFor(name string) string {
	folder, _, _ := strings.Cut(name, "/")
	return cmp.Or(typesByFolder[folder], "Note")
}
