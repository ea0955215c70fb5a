package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"compendium/internal/base/disk"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
	"compendium/wiki"
)

type indexOptions struct {
	bundleFlags
	rules         okf.IndexOptions
	check, dryRun bool
}

type indexResult struct {
	Changed []string `json:"changed"`
	Written bool     `json:"written"`
	// Dead are hand-written entries that lead nowhere.
	Dead []okf.Problem `json:"dead"`
}

func newIndexCommand() *cobra.Command {
	var opts indexOptions
	cmd := &cobra.Command{
		Use:   "index [DIR]",
		Short: "Bring every folder's index.md up to date",
		Long: `List each page and folder in its folder's index.md. New entries go in a marked
block and from then on follow their page's title and description. Prose, and
entries outside that block, stay as they are.

` + bundleChoiceHelp,
		Args: cobra.MaximumNArgs(1),
		RunE: opts.run,
	}
	opts.add(cmd)
	cmd.Flags().BoolVar(&opts.check, "check", false, "write nothing, and exit 4 if an index is out of step")
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "write nothing, and print the changes")
	cmd.Flags().BoolVar(&opts.rules.Rewrite, "rewrite", false, "also reword or remove entries outside the marked block")
	cmd.Flags().BoolVar(&opts.rules.Absolute, "absolute", false, "link from the bundle's root")
	return cmd
}

func (o *indexOptions) run(cmd *cobra.Command, args []string) error {
	bundles, err := o.locate(cmd, args...)
	if err != nil {
		return err
	}
	result := indexResult{Changed: []string{}, Dead: []okf.Problem{}, Written: !o.check && !o.dryRun}
	for _, bundle := range bundles {
		if err := o.reindex(cmd, bundle.Dir, &result); err != nil {
			return err
		}
	}
	outOfStep := len(result.Changed)+len(result.Dead) > 0
	if wantsJSON(cmd) {
		err = printJSON(cmd, result)
	} else if !outOfStep {
		fmt.Fprintln(cmd.OutOrStdout(), "Every index is up to date.")
	}
	if err == nil && o.check && outOfStep {
		return errProblems
	}
	return err
}

func (o *indexOptions) reindex(cmd *cobra.Command, dir string, result *indexResult) error {
	bundle, err := okf.LoadHeaders(dir)
	if err != nil {
		return err
	}
	if err := wikistore.RefuseConflicts(bundle); err != nil {
		return err
	}
	o.rules.Skip = wiki.Originals(bundle)
	o.rules.AllowUnmarked = o.check
	changes, err := bundle.Reindex(o.rules)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		file := filepath.Join(dir, name)
		result.Changed = append(result.Changed, file)
		line := "out of step: " + file + "\n"
		if o.dryRun {
			old, _ := bundle.ReadFile(name) // a new index has none
			line = udiff.Unified(file, file, okf.Parse(name, old).Text, okf.Parse(name, changes[name]).Text)
		} else if !o.check {
			if err := disk.WriteFile(file, changes[name]); err != nil {
				return err
			}
			line = "wrote " + file + "\n"
		}
		if !wantsJSON(cmd) {
			fmt.Fprint(cmd.OutOrStdout(), printable(line))
		}
	}
	for _, dead := range bundle.With(changes).DeadEntries() {
		dead.Path = filepath.Join(dir, dead.Path)
		result.Dead = append(result.Dead, dead)
		warn(cmd, dead.Place()+": "+dead.Message+"; the entry may be hand-written, so only --rewrite removes it")
	}
	return nil
}
