package wikistore

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"

	"compendium/internal/markdown"
	"compendium/okf"
)

// rawAttributes keeps git from changing the line ends of originals.
const rawAttributes = RawDir + "/.gitattributes"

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

func TypeFor(name string) string {
	folder, _, _ := strings.Cut(name, "/")
	return cmp.Or(typesByFolder[folder], "Note")
}
