package wikistore

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"gopkg.in/yaml.v3"

	"compendium/okf"
)

// settleReviews moves out of "verified", on each page that the change writes or records, the reviews of an earlier text.
func (d *Draft) settleReviews() error {
	names, movedFrom := slices.Sorted(maps.Keys(d.Changes)), map[string]string{}
	if _, written := d.Changes[d.Page]; d.Record && !written {
		names = append(names, d.Page)
	}
	for from, to := range d.Moves {
		movedFrom[to] = from
	}
	for _, name := range names {
		was := cmp.Or(movedFrom[name], name)
		if data, _ := d.Get(name); !okf.IsMarkdown(name) || d.tidied[name] || Originals(d.Base)(name) || !bytes.Contains(data, []byte("verified")) {
			continue
		}
		if err := d.Edit(name, func(page []byte) ([]byte, error) { return d.withoutOutdatedReviews(name, was, page) }); err != nil {
			return err
		}
	}
	return nil
}

// Tidy makes the last edits of a change to a page: those by which its description, summary and
// notices follow its text. They say nothing new, so the reviews that held before them still do.
func (d *Draft) Tidy(name string, page []byte, edits ...func([]byte) ([]byte, error)) ([]byte, error) {
	e := PageEditor{Data: page}
	e.Do(func(data []byte) ([]byte, error) { return d.withoutOutdatedReviews(name, name, data) })
	before := okf.Parse(name, e.Data).Reviews.Text
	for _, edit := range edits {
		e.Do(edit)
	}
	if d.tidied[name] = true; okf.Parse(name, e.Data).Reviews.Text != before {
		e.Do(func(data []byte) ([]byte, error) {
			return SealReviews(data, func(r okf.Review) bool { return !r.Sealed || r.Of != "" })
		})
	}
	return e.Data, e.Err
}

// withoutOutdatedReviews retires the reviews that are not about a page's drafted text. Before the change, the page had the path from.
func (d *Draft) withoutOutdatedReviews(name, from string, page []byte) ([]byte, error) {
	doc := d.Base.History().Parse(from, page)
	// Git cannot tell what an uncommitted review was about, so that is taken to be the text before this change.
	if old, err := d.Base.Read(from); err == nil && !old.Conflicted() {
		for i, review := range doc.Reviews.All {
			if earlier, had := old.Reviews.Find(review.Event); had {
				doc.Reviews.Text, doc.Reviews.All[i].Of = doc.Fingerprint(), cmp.Or(earlier.Of, old.Fingerprint())
			}
		}
	}
	if len(doc.Reviews.Outdated()) > 0 {
		d.Notes = append(d.Notes, name+` has lost a review, which was about its earlier text`)
	}
	return retireReviews(page, doc.Reviews.Outdated())
}

// retireReviews moves reviews out of a page's "verified". They lose their fingerprints, so that a person can put one back.
func retireReviews(page []byte, outdated []okf.Event) ([]byte, error) {
	if len(outdated) == 0 {
		return page, nil
	}
	doc := okf.Parse("page.md", page)
	earlier := Items(doc.Value(okf.EarlierReviewsKey))
	current := slices.DeleteFunc(Items(doc.Value("verified")), func(entry *yaml.Node) bool {
		if !slices.Contains(outdated, okf.EventOf(entry)) {
			return false
		}
		deleteField(entry, okf.SealKey)
		earlier = append(earlier, entry)
		return true
	})
	e := PageEditor{Data: page}
	e.Do(func(data []byte) ([]byte, error) { return SetList(data, "verified", current) })
	e.Do(func(data []byte) ([]byte, error) { return SetList(data, okf.EarlierReviewsKey, earlier) })
	return e.Data, e.Err
}

// SealReviews ties the selected reviews to the page's present text.
// They then hold also where git's history is missing or has been rewritten.
func SealReviews(page []byte, selects func(okf.Review) bool) ([]byte, error) {
	doc, changed := okf.Parse("page.md", page), false
	list := doc.Value("verified")
	for _, entry := range Items(list) {
		review, valid := doc.Reviews.Find(okf.EventOf(entry))
		if valid && selects(review) {
			setField(entry, okf.SealKey, "!!str", review.Seal(doc.Reviews.Text))
			changed = true
		}
	}
	if !changed {
		return page, nil
	}
	return okf.SetKey(page, "verified", list)
}
