package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/journal"
	"compendium/internal/report"
	"compendium/internal/review"
	"compendium/render"
)

// Review begins a review or, if its output holds one already, continues that or brings it up to date.
func Review(ctx context.Context, order Order, options Options) (*Outcome, error) {
	l, err := prepareReview(ctx, order, options)
	if err != nil {
		return nil, &UsageError{err}
	}
	earlier, request := journal.Describe(l.base), &l.Request
	for _, name := range request.Formats {
		// Only the review's own files may be set aside, and its bundle is updated in place.
		if format := render.Format(name); format != render.OKF && !slices.Contains(earlier.Request.Formats, name) &&
			errors.Is(render.CheckTargets(string(l.base), []render.Format{format}, render.Options{}), render.ErrNotOurs) {
			return nil, usageErrorf("%s already exists, and is not replaced; choose another --output, or move it away", format.Path(string(l.base)))
		}
	}
	if earlier.Request.Task == contracts.TaskReview {
		was, is := earlier.Request.Review, request.Review
		if earlier.Resumable && earlier.Request.Topic == request.Topic && earlier.Profile.Name == l.Profile &&
			was.Texts == is.Texts && was.Propose == is.Propose && slices.EqualFunc(was.Columns, is.Columns, review.AsksTheSame) {
			return resume(ctx, l.base, Recovery{}, options, false)
		}
		if is.Propose && !was.Propose && (is.Columns != nil || earlier.Request.Topic != request.Topic) {
			return nil, usageErrorf("%s holds a table, which a proposal would replace; choose another --output", l.base.State())
		}
		// The new run starts from the table in the bundle, so every cell that was paid for is first published there.
		if run, err := journal.Read(l.base); err != nil {
			return nil, err
		} else if report.HasDraft(run) {
			if outcome, err := resume(ctx, l.base, Recovery{Partial: true}, options, false); err != nil || !outcome.Published() {
				return outcome, err
			}
		}
		// The earlier formats are written again, or their files would go on showing the old table.
		request.Formats = slices.Compact(slices.Sorted(slices.Values(slices.Concat(request.Formats, earlier.Request.Formats))))
	}
	request.Replaces = earlier.Request.Task == contracts.TaskReview
	if earlier.RunID == "" {
		loaded, err := render.Load(render.OKF.Path(string(l.base)))
		request.Replaces = err == nil && loaded.Compendium.Review != nil && loaded.Compendium.Answer.IsEmpty()
	}
	return l.start(ctx, options)
}

func prepareReview(ctx context.Context, order Order, options Options) (l launch, err error) {
	asked, name := &order.Request.Review, order.Request.Topic
	if asked.Columns != nil {
		if asked.Columns, err = review.Number(asked.Columns, "S"); err != nil {
			return l, err
		}
	}
	var names []string
	for _, column := range asked.Columns {
		names = append(names, column.Name)
	}
	order.Request.Topic = cmp.Or(name, strings.Join(names, ", "))
	if order.Web || order.Request.Scope.Scholar || len(order.Request.Sources) == 0 && order.Follow == "" {
		return l, errors.New("a review is of your own documents; name them with --sources or --follow, without --web or --scholar")
	}
	if l.Order, err = order.following(options); err != nil {
		return l, err
	}
	if l.Request, err = l.request(); err != nil {
		return l, err
	}
	chosen, err := options.chooseProfile(l.Profile, l.Request)
	if l.Profile = chosen.Name; err != nil || chosen.Offline() {
		return l, cmp.Or(err, fmt.Errorf("profile %s has no model to read the documents; with no key, pass --profile agent", chosen.Name))
	}
	// The bundle is the table's store, and the default name has no time in it, so that the same command finds both again.
	if !slices.Contains(l.Request.Formats, string(render.OKF)) {
		l.Request.Formats = append(l.Request.Formats, string(render.OKF))
	}
	if isFolder(l.Output) {
		of := filepath.Base(append(l.Request.Sources, render.Base(l.Follow))[0])
		l.Output = filepath.Join(l.Output, text.Slug(of+" "+name)+"-review")
	}
	l.base = baseFor(l.Output, "")
	if l.corpus, err = options.readSources(ctx, l.Request, l.Documents...); err != nil {
		return l, err
	}
	if follow := l.Request.Follow; follow != nil && !slices.ContainsFunc(l.corpus.Entries, func(e source.Entry) bool { return slices.Contains(follow.Named, e.URL) }) {
		return l, fmt.Errorf("--follow: %s names none of these documents, so there is nothing to review; pass --sources without --follow", l.Follow)
	}
	for _, file := range l.corpus.Skipped {
		if !file.ByRule && l.Request.Follow == nil {
			l.Request.Review.Skipped = append(l.Request.Review.Skipped, contracts.ReviewRow{Source: file.Name, Skipped: file.Reason})
		}
	}
	var texts []byte
	for _, document := range l.corpus.Entries {
		texts = fmt.Appendln(texts, document.URL, document.Hash())
	}
	l.Request.Review.Texts = disk.Digest(texts)
	return l, nil
}

// reviewAgain repeats the order that made the review in a bundle.
func reviewAgain(ctx context.Context, bundle string, before *contracts.Compendium, o Order, options Options) (*Outcome, error) {
	if bundle != render.OKF.Path(render.Base(bundle)) {
		return nil, usageErrorf("%s is a copy of a review; refresh the BASE.okf that the review wrote, or repeat its command", bundle)
	}
	earlier := journal.Describe(baseFor(bundle, "")).Request
	o.Output, o.Request.Task, o.Request.Topic, o.Request.Language = bundle, contracts.TaskReview, before.Topic, earlier.Language
	o.Request.Review.Columns, o.Request.Follow = earlier.Review.Columns, earlier.Follow
	return Review(ctx, o, options)
}
