package wiki

import (
	"cmp"
	"context"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"compendium/contracts"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/compile"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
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
			conflicts = append(conflicts, Conflict{doc.Path, c.SourcePage, c.Old.Text, c.New.Text, c.Flag})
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

// Resolve settles a conflict from [Wiki.Conflicts]. The log quotes what it removes.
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
		return d.Edit(d.Page, func(page []byte) ([]byte, error) {
			doc := okf.Parse(d.Page, page)
			flagged := compile.Conflicts(d.Base)(doc)
			at := slices.IndexFunc(flagged, func(now compile.Conflict) bool { return now.Flag == c.flag })
			if at < 0 {
				return page, nil // it has been settled meanwhile
			}
			notice, loser := flagged[at].Notice, map[Keep]blocks.Block{KeepOld: flagged[at].New, KeepNew: flagged[at].Old}[keep]
			if !flagged[at].HasBothSides() {
				loser = blocks.Block{}
				d.Notes = append(d.Notes, "one of the two texts had been changed or removed already, so only the notice was taken off "+d.Page)
			}
			body, message := doc.Body, "kept both"
			gone := []blocks.Block{notice, loser}
			slices.SortFunc(gone, func(a, b blocks.Block) int { return b.Start - a.Start })
			for _, b := range gone {
				if b.Text != "" {
					body = blocks.Remove(body, b)
				}
			}
			if loser.Text != "" {
				message = "kept the " + string(keep) + " text" + compile.RemovedQuote + loser.Text + "”"
			}
			d.Log("Resolution", wikistore.LinkTo(doc.Name(), d.Page), message)
			e := wikistore.PageEditor{Data: page}
			if opensParagraph(loser.Text, doc.Description) {
				wikistore.SetKey(&e, "description", cmp.Or(blocks.Describe(blocks.Passages(body)), doc.Name()))
			}
			e.Do(func(data []byte) ([]byte, error) { return wikistore.SetText(data, body) })
			e.Do(func(data []byte) ([]byte, error) {
				return wikistore.SetList(data, okf.ContradictionsKey, slices.Delete(wikistore.FlagsOf(doc), at, at+1))
			})
			e.Do(compile.SettleFlags(d.Base))
			e.Do(func(data []byte) ([]byte, error) { return wikistore.Stamp(data, d.Now, "") })
			return e.Data, e.Err
		})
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
