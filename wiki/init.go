package wiki

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"

	"compendium/internal/markdown"
	"compendium/internal/text"
	"compendium/okf"
)

// rawAttributes keeps git from changing the line ends of originals.
const rawAttributes = rawDir + "/.gitattributes"

// InitOptions adjusts [Init].
type InitOptions struct {
	Title string
	// Readme is a file to take the title and a description from.
	Readme string
	// NoGit neither makes a repository nor commits.
	NoGit bool
}

// Init makes a wiki in dir, or adds what a bundle there lacks. If dir is in no
// git repository, it becomes one.
func Init(ctx context.Context, dir string, options InitOptions) (Change, error) {
	w, err := Adopt(dir)
	if err != nil {
		return Change{}, err
	}
	w.NoCommit = options.NoGit
	title, description := text.Squeeze(options.Title), ""
	if options.Readme != "" {
		readme, err := readDocument(ctx, options.Readme)
		if err != nil {
			return Change{}, err
		}
		if readme.Title == readme.stem() { // it has no title of its own
			readme.Title = filepath.Base(filepath.Dir(realPath(options.Readme)))
		}
		title, description = cmp.Or(title, readme.Title), describe(readme.split())
	}
	return w.change(ctx, func(d *draft) error {
		if !options.NoGit {
			if _, err := w.git(ctx, nil, "rev-parse", "--git-dir"); errors.Is(err, errNoRepository) {
				_, _ = w.git(ctx, nil, "init", "--quiet") // committing reports a failure
			}
		}
		d.subject = "init"
		d.layOut(title, description, "concepts", "entities", "notes", sourcesDir)
		return nil
	})
}

var folderIndexes = map[string]string{
	"concepts": "# Concepts\n\nThe ideas of the domain, one to a page.\n",
	"entities": "# Entities\n\nPeople, teams, services and data sets.\n",
	"notes":    "# Notes\n\nDecisions, architecture and conventions.\n",
	sourcesDir: "# Sources\n\nA page for each original in raw/.\n",
}

// layOut drafts the root index and the folders, where they are missing.
func (d *draft) layOut(title, description string, folders ...string) {
	if !d.isTaken(okf.IndexName) {
		index := markdown.Fenced("okf_version: \"0.2\"\n", "\n"+titleLine(cmp.Or(title, "Wiki")))
		if description != "" {
			index += "\n" + escaped(description) + "\n"
		}
		d.put(okf.IndexName, []byte(index))
		d.log("Initialization", "Created the wiki.", "")
	}
	for _, folder := range folders {
		if name := path.Join(folder, okf.IndexName); !d.isTaken(name) {
			d.put(name, []byte(folderIndexes[folder]))
		}
	}
	if _, err := os.Lstat(filepath.Join(d.Dir, rawAttributes)); err != nil {
		d.put(rawAttributes, []byte("# Originals stay byte for byte.\n* -text\n"))
	}
}
