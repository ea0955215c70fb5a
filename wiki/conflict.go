package wiki

import (
	"cmp"
	"context"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"compendium/okf"
	"compendium/wiki/internal/blocks"
)

const flagsKey = "contradictions"

// flag is an entry of a page's "contradictions". It names blocks by their prints.
type flag struct {
	Source  string `yaml:"source"`
	Passage string `yaml:"passage"`
	// Notice follows the source's block.
	Notice string `yaml:"notice"`
}

func flagsOf(doc *okf.Document) []flag {
	var flags []flag
	if node := doc.Value(flagsKey); node != nil && node.Decode(&flags) != nil {
		return nil // the key is someone else's
	}
	return slices.DeleteFunc(flags, func(f flag) bool { return f.Notice == "" })
}

// setFlags replaces a source's flags on a page, and drops any whose notice has gone.
func setFlags(page []byte, source string, flags []flag) ([]byte, error) {
	doc := okf.Parse("page.md", page)
	old := flagsOf(doc)
	if len(old)+len(flags) == 0 {
		return page, nil
	}
	if len(old) == 0 && doc.Value(flagsKey) != nil {
		return nil, invalidf("%q is needed to flag a contradiction; rename that key", flagsKey)
	}
	all := blocks.Split(doc.Body)
	flags = append(slices.DeleteFunc(old, func(f flag) bool { return f.Source == source }), flags...)
	if flags = slices.DeleteFunc(flags, func(f flag) bool { return indexOfPrint(all, f.Notice) < 0 }); len(flags) == 0 {
		return okf.DeleteKey(page, flagsKey)
	}
	return okf.SetKey(page, flagsKey, flags)
}

func indexOfPrint(all []blocks.Block, id string) int {
	return slices.IndexFunc(all, func(b blocks.Block) bool { return b.Print() == id })
}

// Conflict is a passage of a page, and the text from a later source that contradicts it.
type Conflict struct {
	Page string `json:"page"`
	// Source is the later source's page.
	Source string `json:"source"`
	// Old or New is empty if a person has since changed it.
	Old string `json:"old"`
	New string `json:"new"`

	flag flag
}

// Diff shows the two as a unified diff.
func (c Conflict) Diff() string {
	return udiff.Unified(c.Page, c.Source, c.Old+"\n", c.New+"\n")
}

// locate returns the blocks of a flag. One that is gone has no text.
func (f flag) locate(body string) (old, added, notice blocks.Block) {
	all := blocks.Split(body)
	if at := indexOfPrint(all, f.Passage); at >= 0 {
		old = all[at]
	}
	at := indexOfPrint(all, f.Notice)
	if at < 0 {
		return old, added, notice
	}
	if at > 0 && blocks.PartOf(body, f.Source).Gave(all[at-1]) {
		added = all[at-1]
	}
	return old, added, all[at]
}

// Conflicts returns the contradictions that are flagged.
func (w *Wiki) Conflicts() ([]Conflict, error) {
	bundle, err := w.load()
	if err != nil {
		return nil, err
	}
	conflicts, sources := []Conflict{}, newRegister(bundle)
	for _, problem := range flaggedPages(bundle) {
		doc, err := bundle.Read(problem.Path)
		if err != nil {
			return nil, err
		}
		for _, f := range flagsOf(doc) {
			old, added, _ := f.locate(doc.Body)
			source := cmp.Or(sources.ids[f.Source], &record{page: f.Source})
			conflicts = append(conflicts, Conflict{doc.Path, source.page, old.Text, added.Text, f})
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
func (w *Wiki) Resolve(ctx context.Context, c Conflict, keep Keep) (Change, error) {
	if keep != KeepOld && keep != KeepNew && keep != KeepBoth {
		return Change{}, invalidf("keep old, new or both, not %q", keep)
	}
	return w.change(ctx, func(d *draft) (err error) {
		if d.page, err = w.existingConcept(d.base, c.Page); err != nil {
			return err
		}
		d.subject = subjectOf("resolve", d.page, "keep "+string(keep))
		return d.edit(d.page, func(page []byte) ([]byte, error) {
			doc := okf.Parse(d.page, page)
			old, added, notice := c.flag.locate(doc.Body)
			loser := map[Keep]blocks.Block{KeepOld: added, KeepNew: old}[keep]
			body, message := doc.Body, "kept both"
			gone := []blocks.Block{notice, loser}
			slices.SortFunc(gone, func(a, b blocks.Block) int { return b.Start - a.Start })
			for _, b := range gone {
				if b.Text != "" {
					body = blocks.Remove(body, b)
				}
			}
			if loser.Text != "" {
				message = "kept the " + string(keep) + " text, and removed “" + loser.Text + "”"
			}
			d.log("Resolution", linkTo(doc.Name(), d.page), message)
			e := pageEditor{data: page}
			if loser.Text != "" && doc.Description == describe([]blocks.Block{loser}) {
				setKey(&e, "description", describe(passagesOf(body, "")))
			}
			e.do(func(data []byte) ([]byte, error) { return okf.SetBody(data, body) })
			e.do(func(data []byte) ([]byte, error) { return setFlags(data, "", nil) })
			e.do(func(data []byte) ([]byte, error) { return stamp(data, d.now, "") })
			return e.data, e.err
		})
	})
}
