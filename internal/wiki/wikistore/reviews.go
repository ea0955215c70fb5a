package wikistore

import (
	"context"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"compendium/internal/wiki/blocks"
	"compendium/okf"
)

// earlierReviewsKey keeps the entries of "verified" that were about another text, where no reader counts them.
const earlierReviewsKey = "verified_earlier"

// SameReview reports whether two entries of "verified" are one.
func SameReview(a, b okf.Event) bool { return a.By == b.By && a.At.Equal(b.At) }

// RetireReviews moves reviews out of a page's "verified".
func RetireReviews(page []byte, outdated []okf.Event) ([]byte, error) {
	doc := okf.Parse("page.md", page)
	earlier := Items(doc.Value(earlierReviewsKey))
	listed := Items(doc.Value("verified"))
	current := slices.DeleteFunc(slices.Clone(listed), func(node *yaml.Node) bool {
		if !slices.ContainsFunc(outdated, func(o okf.Event) bool { return SameReview(o, reviewOf(node)) }) {
			return false
		}
		earlier = append(earlier, node)
		return true
	})
	if len(current) == len(listed) {
		return page, nil
	}
	e := PageEditor{Data: page}
	e.Do(func(data []byte) ([]byte, error) { return SetList(data, "verified", current) })
	e.Do(func(data []byte) ([]byte, error) { return SetList(data, earlierReviewsKey, earlier) })
	return e.Data, e.Err
}

// OutdatedReviews returns the reviews of a page that said something else in the
// commit that added them. So it sees edits by hand, and merges, too.
func (w *Store) OutdatedReviews(ctx context.Context, doc *okf.Document) (outdated []okf.Event) {
	if len(doc.Verified) == 0 {
		return nil
	}
	const mostVersions = "50"
	commits, _ := w.Git(ctx, nil, "rev-list", "--ignore-missing", "--topo-order", "--max-count", mostVersions, "HEAD", "MERGE_HEAD", "--", literally(doc.Path)[0]) // there may be no history
	var versions []*okf.Document
	for _, commit := range strings.Fields(commits) {
		blob, _ := w.Git(ctx, nil, "cat-file", "blob", commit+":./"+doc.Path) // the commit may have removed it
		versions = append(versions, okf.Parse(doc.Path, []byte(blob)))
	}
	for _, review := range doc.Verified {
		reviewed := doc
		for _, version := range versions {
			if slices.ContainsFunc(version.Verified, func(o okf.Event) bool { return SameReview(o, review) }) {
				reviewed = version
			} else if slices.ContainsFunc(Items(version.Value(earlierReviewsKey)), func(node *yaml.Node) bool { return SameReview(reviewOf(node), review) }) {
				break // a person has put it back since
			}
		}
		if blocks.Reading(reviewed.Body) != blocks.Reading(doc.Body) {
			outdated = append(outdated, review)
		}
	}
	return outdated
}

func reviewOf(node *yaml.Node) okf.Event {
	at, _ := okf.ParseTime(scalar(okf.Lookup(node, "at"))) // it may have no time
	return okf.Event{By: strings.TrimSpace(scalar(okf.Lookup(node, "by"))), At: at}
}
