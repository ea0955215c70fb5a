package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"compendium/okf"
	"compendium/render"
	"compendium/wiki"
)

const bundleChoiceHelp = `With no bundle named, this uses the bundle that the current folder is in, or
else the project's .llm-wiki, or else ~/.llm-wiki.`

// bundleFlags chooses the bundles that a command works on.
type bundleFlags struct {
	dir, tier string
}

func (f *bundleFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.dir, "bundle", "", "use the bundle in `DIR`")
	cmd.Flags().StringVar(&f.tier, "tier", "", "use the wiki of this `TIER`: local (the project's), global (~/.llm-wiki) or all")
	cmd.MarkFlagsMutuallyExclusive("bundle", "tier")
}

// locate returns at least one bundle. args may hold a folder, in place of --bundle.
// The tier is empty for a bundle that was not found as a wiki.
func (f *bundleFlags) locate(cmd *cobra.Command, args ...string) ([]wiki.Location, error) {
	dir := f.dir
	if len(args) > 0 {
		if f.dir != "" || f.tier != "" {
			return nil, usageError(errors.New("name the bundle once: as DIR, with --bundle or with --tier"))
		}
		dir = args[0]
	}
	if dir != "" || len(args) > 0 || cmd.Flags().Changed("bundle") {
		if info, err := os.Stat(dir); err != nil {
			return nil, usageError(fmt.Errorf("no bundle at %q: %w%s", dir, errors.Unwrap(err), render.Suggest(dir, render.OKF)))
		} else if !info.IsDir() {
			return nil, usageError(fmt.Errorf("%s is a file; name the bundle's folder%s", dir, render.Suggest(dir, render.OKF)))
		} else if !hasPage(dir) {
			warn(cmd, dir+" holds no Markdown page"+render.Suggest(dir, render.OKF))
		}
		return []wiki.Location{{Dir: dir}}, nil
	}
	if f.tier != "" {
		found, err := wiki.Find(wiki.Tier(f.tier), ".")
		if err != nil {
			return nil, usageError(err)
		}
		return found, nil
	}
	if dir, ok := enclosingBundle(); ok {
		return []wiki.Location{{Dir: dir}}, nil
	}
	found, err := wiki.Find(wiki.All, ".")
	if err != nil {
		return nil, usageError(fmt.Errorf("no index.md or wiki here; name a bundle: %s --bundle DIR", cmd.CommandPath()))
	}
	if found[0].Tier == wiki.Global {
		fmt.Fprintf(cmd.ErrOrStderr(), "Using %s\n", printable(found[0].Dir))
	}
	return found[:1], nil
}

// hasPage reports whether a folder holds any Markdown. Without that check, a mistyped folder would pass lint and find nothing.
func hasPage(dir string) (found bool) {
	if exists(filepath.Join(dir, okf.IndexName)) {
		return true
	}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error { // the visitor never fails
		if found = okf.IsMarkdown(name); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// locateOne is locate for a command whose result is about a single bundle.
func (f *bundleFlags) locateOne(cmd *cobra.Command, args ...string) (string, error) {
	found, err := f.locate(cmd, args...)
	if err != nil {
		return "", err
	}
	if len(found) > 1 {
		return "", usageError(fmt.Errorf("%s works on one bundle: use --tier local or --tier global", cmd.Name()))
	}
	return found[0].Dir, nil
}

// enclosingBundle climbs from the current folder for as long as there are
// indexes. A folder with a wiki of its own is a project, whatever else it has.
func enclosingBundle() (root string, ok bool) {
	dir := "."
	for range okf.MaxDepth {
		if !exists(filepath.Join(dir, okf.IndexName)) || exists(filepath.Join(dir, wiki.DirName)) {
			break
		}
		root, ok, dir = dir, true, filepath.Join(dir, "..")
	}
	return root, ok
}
