package library

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/render"
	"compendium/render/okfreport"
)

// Publish adds c to the library in dir, which it creates if need be. An entry
// with the same title, whatever its case and spacing, is replaced.
func Publish(ctx context.Context, dir string, c *contracts.Compendium, opts Options) (Entry, error) {
	files, err := render.ToOKF(c)
	if err != nil {
		return Entry{}, err
	}
	entry, err := publish(ctx, dir, files, c, opts)
	if errors.Is(err, ErrEdited) {
		// The commands that publish research have no --force of their own to suggest.
		err = fmt.Errorf("%w: copy what you want to keep, then run: compendium library remove --force %s %s", err, text.ShellWord(dir), entry.ID)
	}
	return entry, err
}

// Import is [Publish] for an OKF folder or an XML file. A folder's files are
// kept as they are, but for the id of the root page.
func Import(ctx context.Context, dir, input string, opts Options) (entry Entry, warnings []string, err error) {
	var loaded *render.Loaded
	err = View(ctx, input, func() (err error) {
		loaded, err = render.Load(input)
		return err
	})
	if err != nil {
		return Entry{}, nil, err
	}
	if opts.EvidenceDir == "" {
		opts.EvidenceDir = EvidenceDir(input)
	}
	files, err := loaded.OKF()
	if err == nil {
		entry, err = publish(ctx, dir, files, loaded.Compendium, opts)
	}
	if err != nil {
		return Entry{}, nil, fmt.Errorf("cannot import %s: %w", input, adviseForce(err))
	}
	if !hasEvidence(EvidenceDir(entry.Path), loaded.Compendium) {
		loaded.Warnings = append(loaded.Warnings, fmt.Sprintf("%s lacks saved text of the sources, so only audit --live can check all of %s", opts.EvidenceDir, entry.ID))
	}
	return entry, loaded.Warnings, nil
}

func adviseForce(err error) error {
	if errors.Is(err, ErrEdited) {
		return fmt.Errorf("%w: copy what you want to keep, then add --force", err)
	}
	return err
}

func publish(ctx context.Context, dir string, files render.Files, c *contracts.Compendium, opts Options) (entry Entry, err error) {
	if err := strict(files); err != nil {
		return Entry{}, err
	}
	summary, err := okfreport.Summarize(files[okfreport.RootPage])
	if err != nil {
		return Entry{}, err
	}
	if err := checkFolder(dir); err != nil {
		return Entry{}, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Entry{}, err
	}
	err = write(ctx, dir, func(inv *inventory) error {
		id := inv.idFor(summary.Title, files)
		entry = Entry{id, summary.Title, summary.Description, entryDir(dir, id)}
		files, err := okfreport.WithID(files, id)
		if err != nil {
			return err
		}
		if err := checkUnedited(entry.Path, files, opts.Force); err != nil {
			return err
		}
		return inv.change(id, func() error {
			if err := addEvidence(dir, id, c, opts.EvidenceDir); err != nil {
				return err
			}
			if err := disk.ReplaceDir(entry.Path, files, okfreport.Hidden); err != nil {
				return err
			}
			return pruneEvidence(dir, id)
		})
	})
	return entry, err
}

func strict(files render.Files) error {
	const shown = 10
	problems := okfreport.Check(files)
	if len(problems) == 0 {
		return nil
	}
	errs := []error{fmt.Errorf("a library takes only strict bundles; problems to mend first: %d", len(problems))}
	for _, p := range problems[:min(len(problems), shown)] {
		errs = append(errs, p)
	}
	return errors.Join(errs...)
}

// idFor is the id of the entry with this title, or else the first free one.
func (inv *inventory) idFor(title string, files render.Files) string {
	key := titleKey(title)
	if at := slices.IndexFunc(inv.items, func(i item) bool { return titleKey(i.Title) == key }); at >= 0 {
		return inv.items[at].ID
	}
	slug := text.Slug(title)
	for n, id := 2, slug; ; n, id = n+1, fmt.Sprintf("%s-%d", slug, n) {
		_, err := os.Lstat(entryDir(inv.dir, id))
		if err != nil && files["sections/"+id+".md"] == nil && files["sources/"+id+".md"] == nil {
			return id
		}
	}
}

// checkUnedited refuses to lose a person's work by putting next in an entry's place.
func checkUnedited(entryPath string, next render.Files, force bool) error {
	if _, err := os.Lstat(entryPath); force || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	files, irregular, err := okfreport.ReadFiles(entryPath)
	if err != nil {
		return err
	}
	if !okfreport.Untouched(files) || len(irregular) > 0 {
		return fmt.Errorf("%s %w, or another program published it", entryPath, ErrEdited)
	}
	if !maps.EqualFunc(files, next, bytes.Equal) && render.HoldsEdits(files) {
		return fmt.Errorf("%s %w", entryPath, ErrEdited)
	}
	return nil
}

// Update is [render.Update] for an entry, under the library's lock. It also
// updates the index, and adds newly cited evidence from evidenceDir.
func Update(ctx context.Context, entryPath string, c *contracts.Compendium, evidenceDir string) error {
	dir, id, ok := Locate(entryPath)
	if !ok {
		return fmt.Errorf("%s is in a folder that is %w", entryPath, ErrNotLibrary)
	}
	return write(ctx, dir, func(inv *inventory) error {
		return inv.change(id, func() error {
			if err := addEvidence(dir, id, c, evidenceDir); err != nil {
				return err
			}
			if err := render.Update(entryDir(dir, id), c); err != nil {
				return err
			}
			return pruneEvidence(dir, id)
		})
	})
}
