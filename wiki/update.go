package wiki

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"compendium/internal/blocks"
	"compendium/internal/compile"
	"compendium/internal/text"
	"compendium/internal/wikistore"
	"compendium/okf"
)

// UpdateOptions says how [Wiki.Update] changes a page. What is empty stays as it is.
type UpdateOptions struct {
	// Body replaces the page's text, and makes the page if there is none. Keys
	// in frontmatter at its top are set on the page.
	Body []byte
	// Append adds Body to the end of the text instead.
	Append                   bool
	Title, Type, Description string
	// Tags and Sources are added. A source is a page in sources/, a file in raw/ or a URL.
	Tags, Sources []string
	// By is who wrote the content, such as "human:ana" or "my-agent/1.0".
	By string
	// Message goes in the log and the commit.
	Message string
}

// Update changes a page, or records that it was edited by hand. Beyond what the
// options name, only the time in "generated" changes.
func (w *Wiki) Update(ctx context.Context, page string, options UpdateOptions) (Change, error) {
	given := okf.Parse("the new text", options.Body)
	switch {
	case len(options.Body) > okf.MaxFileBytes:
		return Change{}, wikistore.Invalidf("the new text is %w", okf.ErrTooLarge)
	case options.Body != nil && strings.TrimSpace(given.Text) == "":
		return Change{}, wikistore.Invalidf("the new text is empty; to retire a page, run: compendium wiki archive %s", text.ShellWord(page))
	case given.Err() != nil:
		return Change{}, wikistore.Invalidf("%w", given.Err())
	case !utf8.ValidString(given.Text) || strings.ContainsRune(given.Text, 0):
		return Change{}, wikistore.Invalidf("the new text is not UTF-8")
	}
	return w.change(ctx, func(d *draft) (err error) {
		if d.Page, err = w.conceptPath(d.Base, page); err != nil {
			return err
		}
		action, kind := "update", "Update"
		if !d.Base.Has(d.Page) {
			action, kind = "add", "Creation"
			if err := d.create(given, options); err != nil {
				return err
			}
		}
		if err := d.Edit(d.Page, func(old []byte) ([]byte, error) { return d.revise(ctx, old, given, options) }); err != nil {
			return err
		}
		data, err := d.Get(d.Page)
		d.Record, d.Subject = true, wikistore.SubjectOf(action, d.Page, options.Message)
		d.Log(kind, wikistore.LinkTo(okf.Parse(d.Page, data).Name(), d.Page), options.Message)
		return err
	})
}

func (d *draft) create(given *okf.Document, options UpdateOptions) error {
	if options.Body == nil {
		return wikistore.Invalidf("%w\nor make it: compendium wiki update %s --stdin < text.md", noSuchPage(d.Base, d.Page), text.ShellWord(d.Page))
	}
	if d.IsTaken(d.Page) {
		return wikistore.Invalidf("%s differs only in case from a page that exists", d.Page)
	}
	page, err := wikistore.Header{
		Type: wikistore.TypeFor(d.Page), Title: okf.Parse(d.Page, options.Body).Name(), Description: blocks.Describe(blocks.Split(given.Body)),
		Generated: okf.Event{By: cmp.Or(options.By, wikistore.Producer()), At: d.Now},
	}.Page("")
	d.Put(d.Page, page)
	return err
}

func (d *draft) revise(ctx context.Context, page []byte, given *okf.Document, options UpdateOptions) ([]byte, error) {
	old := okf.Parse(d.Page, page)
	if err := old.Err(); err != nil {
		return nil, wikistore.Invalidf("%w", err)
	}
	e := wikistore.PageEditor{Data: page}
	if strings.TrimSpace(given.Body) != "" {
		body := "\n" + strings.Trim(given.Body, "\n") + "\n"
		if options.Append && strings.TrimSpace(old.Body) != "" {
			body = blocks.Append(old.Body, given.Body)
		} else if strings.TrimSpace(old.Body) != "" && body != old.Body {
			e.Err = d.keepUncommitted(ctx, page)
		}
		e.Do(func(data []byte) ([]byte, error) { return okf.SetBody(data, body) })
		// A description that only repeats the first sentence must not outlive it.
		if now := blocks.Describe(blocks.Split(body)); now != "" && old.Description != "" && old.Description == blocks.Describe(blocks.Split(old.Body)) {
			wikistore.SetKey(&e, "description", now)
		}
	}
	if given.Frontmatter != nil {
		for pair := range slices.Chunk(given.Frontmatter.Content, 2) {
			wikistore.SetKey(&e, pair[0].Value, pair[1])
		}
	}
	for _, field := range [][2]string{{"type", options.Type}, {"title", options.Title}, {"description", options.Description}} {
		if value := text.Squeeze(field[1]); value != "" {
			wikistore.SetKey(&e, field[0], value)
		}
	}
	for _, tag := range options.Tags {
		if tags := okf.Parse(d.Page, e.Data).Tags; !slices.Contains(tags, tag) {
			wikistore.SetKey(&e, "tags", append(tags, tag))
		}
	}
	for _, name := range options.Sources {
		e.Do(func(data []byte) ([]byte, error) { return d.cite(data, name) })
	}
	e.Do(func(data []byte) ([]byte, error) { return wikistore.Stamp(data, d.Now, text.Squeeze(options.By)) })
	if e.Err != nil {
		return nil, e.Err
	}
	return e.Data, d.checkReviews(old, okf.Parse(d.Page, e.Data), text.Squeeze(options.By))
}

// checkReviews keeps an agent from claiming that a person reviewed its text, and
// points out a review that the text has outlived.
func (d *draft) checkReviews(old, now *okf.Document, by string) error {
	const person = "human:"
	for _, review := range now.Verified {
		known := slices.ContainsFunc(old.Verified, func(e okf.Event) bool { return e.By == review.By && e.At.Equal(review.At) })
		if !known && strings.HasPrefix(review.By, person) && by != "" && !strings.HasPrefix(by, person) {
			return wikistore.Invalidf(`%s cannot record a review by %s; leave "verified" for that person to add`, by, review.By)
		}
	}
	if len(old.Verified) > 0 && len(now.Verified) == len(old.Verified) && now.Body != old.Body {
		d.Notes = append(d.Notes, d.Page+` still says "verified", which was about its earlier text; have it reviewed again`)
	}
	return nil
}

// keepUncommitted saves text that is about to be replaced, unless git has it.
func (d *draft) keepUncommitted(ctx context.Context, page []byte) error {
	if committed, _ := d.Committed(ctx, d.Page); bytes.Equal(committed, page) {
		return nil
	}
	kept, err := d.KeepCopy(d.Page, page)
	d.Notes = append(d.Notes, "the replaced text was in no commit, so it is kept in "+kept)
	return err
}

// cite adds a source to a page. A source's page stands for its original.
func (d *draft) cite(page []byte, name string) ([]byte, error) {
	entry := okf.Source{Resource: name}
	if !strings.Contains(name, "://") {
		target := d.Base.Resolve(okf.IndexName, okf.Link{Target: name, Kind: okf.WikiLink})
		if !target.Found() {
			return nil, wikistore.Invalidf("the wiki has no source %q; add it with: compendium wiki ingest FILE", name)
		}
		entry = okf.Source{ID: text.Slug(path.Base(okf.ID(target.Path))), Resource: "/" + target.Path}
		entry = cmp.Or(compile.Citation(d.Base, target.Path), entry)
	}
	if slices.ContainsFunc(okf.Parse(d.Page, page).Sources, func(s okf.Source) bool { return s.Resource == entry.Resource }) {
		return page, nil
	}
	return wikistore.SetSource(page, &entry, func(s okf.Source) bool { return compile.IsEntryOf(entry.ID, s) })
}

// Archive marks a page as deprecated. It stays where it is, so links to it hold.
func (w *Wiki) Archive(ctx context.Context, page, message string) (Change, error) {
	return w.change(ctx, func(d *draft) (err error) {
		if d.Page, err = w.existingConcept(d.Base, page); err != nil {
			return err
		}
		d.Subject = wikistore.SubjectOf("archive", d.Page, message)
		d.Log("Deprecation", wikistore.LinkTo(d.Base.Page(d.Page).Name(), d.Page), message)
		return d.Edit(d.Page, func(data []byte) ([]byte, error) { return okf.SetKey(data, "status", okf.Deprecated) })
	})
}
