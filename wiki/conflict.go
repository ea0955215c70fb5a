package wiki

import (
	"context"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"compendium/contracts"
	"compendium/internal/wiki/compile"
	"compendium/internal/wiki/wikistore"
)

// Conflict is a passage of a page, and the text from a later source that contradicts it.
type Conflict struct {
	Page string `json:"page"`
	// Source is the later source's page.
	Source string `json:"source"`
	// Old or New is empty if it has since been changed or removed.
	Old string `json:"old"`
	New string `json:"new"`

	flag wikistore.Flag
}

// Diff shows the two as a unified diff.
func (c Conflict) Diff() string {
	return udiff.Unified(c.Page, c.Source, c.Old+"\n", c.New+"\n")
}

// Conflicts returns the contradictions that are flagged.
func (w *Wiki) Conflicts() ([]Conflict, error) {
	bundle, err := w.store().Load()
	if err != nil {
		return nil, err
	}
	conflicts, flagged := []Conflict{}, compile.Conflicts(bundle)
	for _, problem := range wikistore.FlaggedPages(bundle) {
		doc, err := bundle.Read(problem.Path)
		if err != nil {
			return nil, err
		}
		for _, c := range flagged(doc) {
			if c.Open {
				conflicts = append(conflicts, Conflict{doc.Path, c.SourcePage, c.Old.Text, c.New.Text, c.Flag})
			}
		}
	}
	return conflicts, nil
}

// Keep is the side of a conflict that stays.
type Keep string

// The choices.
const (
	KeepOld  Keep = "old"
	KeepNew  Keep = "new"
	KeepBoth Keep = "both"
)

// Resolve settles a conflict from [Wiki.Conflicts], and with it those that repeat it. It removes
// each sentence of the page that makes the losing claim, and the log quotes them.
// If one side has gone already, the other stays whatever is chosen.
func (w *Wiki) Resolve(ctx context.Context, c Conflict, keep Keep) (Change, error) {
	if keep != KeepOld && keep != KeepNew && keep != KeepBoth {
		return Change{}, wikistore.Invalidf("keep old, new or both, not %q", keep)
	}
	return w.change(ctx, func(d *draft) (err error) {
		if d.Page, err = w.existingConcept(d.Base, c.Page); err != nil {
			return err
		}
		d.Subject = wikistore.SubjectOf("resolve", d.Page, "keep "+string(keep))
		return compile.Resolve(d.Draft, c.flag, string(keep))
	})
}

// ConflictsOf returns those of [Wiki.Conflicts] that the documents of a compile brought.
func (w *Wiki) ConflictsOf(compiled []contracts.Coverage) ([]Conflict, error) {
	if !slices.ContainsFunc(compiled, func(c contracts.Coverage) bool { return c.Flagged > 0 }) {
		return []Conflict{}, nil // which spares reading the pages that were just written
	}
	conflicts, err := w.Conflicts()
	return slices.DeleteFunc(conflicts, func(c Conflict) bool {
		return !slices.ContainsFunc(compiled, func(of contracts.Coverage) bool { return of.Source == c.Source })
	}), err
}
