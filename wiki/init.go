package wiki

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"strings"

	"compendium/internal/base/disk"
	"compendium/internal/base/git"
	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/compile"
	"compendium/internal/wiki/wikistore"
)

// InitOptions adjusts [Init].
type InitOptions struct {
	Title string
	// Readme is a file to take the title and a description from.
	Readme string
	// IncludeIgnored allows a Readme that git ignores.
	IncludeIgnored bool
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
		readme, err := compile.ReadDocument(ctx, dir, options.Readme, options.IncludeIgnored)
		if err != nil {
			return Change{}, err
		}
		if readme.Title == strings.TrimSuffix(readme.Name(), path.Ext(readme.Name())) { // it has no title of its own
			readme.Title = filepath.Base(filepath.Dir(disk.RealPath(options.Readme)))
		}
		title, description = cmp.Or(title, readme.Title), blocks.Describe(blocks.Split(readme.Markdown))
	}
	return w.change(ctx, func(d *draft) error {
		if !options.NoGit {
			if _, err := w.store().Git(ctx, nil, "rev-parse", "--git-dir"); errors.Is(err, git.ErrNoRepository) {
				_, _ = w.store().Git(ctx, nil, "init", "--quiet") // committing reports a failure
			}
		}
		d.Subject = "init"
		d.LayOut(title, description, "concepts", "entities", "notes", wikistore.SourcesDir)
		return nil
	})
}
