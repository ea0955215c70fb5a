package wiki

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"compendium/internal/text"
	"compendium/okf"
	"compendium/wiki/internal/blocks"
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
		return Change{}, invalidf("the new text is %w", okf.ErrTooLarge)
	case options.Body != nil && strings.TrimSpace(given.Text) == "":
		return Change{}, invalidf("the new text is empty; to retire a page, run: compendium wiki archive %s", text.ShellWord(page))
	case given.Err() != nil:
		return Change{}, invalidError{given.Err()}
	case !utf8.ValidString(given.Text) || strings.ContainsRune(given.Text, 0):
		return Change{}, invalidf("the new text is not UTF-8")
	}
	return w.change(ctx, func(d *draft) (err error) {
		if d.page, err = w.conceptPath(d.base, page); err != nil {
			return err
		}
		action, kind := "update", "Update"
		if !d.base.Has(d.page) {
			action, kind = "add", "Creation"
			if err := d.create(given, options); err != nil {
				return err
			}
		}
		if err := d.edit(d.page, func(old []byte) ([]byte, error) { return d.revise(ctx, old, given, options) }); err != nil {
			return err
		}
		data, err := d.get(d.page)
		d.record, d.subject = true, subjectOf(action, d.page, options.Message)
		d.log(kind, linkTo(okf.Parse(d.page, data).Name(), d.page), options.Message)
		return err
	})
}

var typesByFolder = map[string]string{"concepts": "Concept", "entities": "Entity", sourcesDir: sourceType}

func typeFor(name string) string {
	folder, _, _ := strings.Cut(name, "/")
	return cmp.Or(typesByFolder[folder], "Note")
}

func (d *draft) create(given *okf.Document, options UpdateOptions) error {
	if options.Body == nil {
		return invalidf("%w\nor make it: compendium wiki update %s --stdin < text.md", noSuchPage(d.base, d.page), text.ShellWord(d.page))
	}
	if d.isTaken(d.page) {
		return invalidf("%s differs only in case from a page that exists", d.page)
	}
	page, err := header{
		Type: typeFor(d.page), Title: okf.Parse(d.page, options.Body).Name(), Description: describe(blocks.Split(given.Body)),
		Generated: okf.Event{By: cmp.Or(options.By, producer()), At: d.now},
	}.page("")
	d.put(d.page, page)
	return err
}

func (d *draft) revise(ctx context.Context, page []byte, given *okf.Document, options UpdateOptions) ([]byte, error) {
	old := okf.Parse(d.page, page)
	if err := old.Err(); err != nil {
		return nil, invalidError{err}
	}
	e := pageEditor{data: page}
	if strings.TrimSpace(given.Body) != "" {
		body := "\n" + strings.Trim(given.Body, "\n") + "\n"
		if options.Append && strings.TrimSpace(old.Body) != "" {
			body = blocks.Append(old.Body, given.Body)
		} else if strings.TrimSpace(old.Body) != "" && body != old.Body {
			e.err = d.keepUncommitted(ctx, page)
		}
		e.do(func(data []byte) ([]byte, error) { return okf.SetBody(data, body) })
		// A description that only repeats the first sentence must not outlive it.
		if now := describe(blocks.Split(body)); now != "" && old.Description != "" && old.Description == describe(blocks.Split(old.Body)) {
			setKey(&e, "description", now)
		}
	}
	if given.Frontmatter != nil {
		for pair := range slices.Chunk(given.Frontmatter.Content, 2) {
			setKey(&e, pair[0].Value, pair[1])
		}
	}
	for _, field := range [][2]string{{"type", options.Type}, {"title", options.Title}, {"description", options.Description}} {
		if value := text.Squeeze(field[1]); value != "" {
			setKey(&e, field[0], value)
		}
	}
	for _, tag := range options.Tags {
		if tags := okf.Parse(d.page, e.data).Tags; !slices.Contains(tags, tag) {
			setKey(&e, "tags", append(tags, tag))
		}
	}
	for _, name := range options.Sources {
		e.do(func(data []byte) ([]byte, error) { return d.cite(data, name) })
	}
	e.do(func(data []byte) ([]byte, error) { return stamp(data, d.now, text.Squeeze(options.By)) })
	if e.err != nil {
		return nil, e.err
	}
	return e.data, d.checkReviews(old, okf.Parse(d.page, e.data), text.Squeeze(options.By))
}

// checkReviews keeps an agent from claiming that a person reviewed its text, and
// points out a review that the text has outlived.
func (d *draft) checkReviews(old, now *okf.Document, by string) error {
	const person = "human:"
	for _, review := range now.Verified {
		known := slices.ContainsFunc(old.Verified, func(e okf.Event) bool { return e.By == review.By && e.At.Equal(review.At) })
		if !known && strings.HasPrefix(review.By, person) && by != "" && !strings.HasPrefix(by, person) {
			return invalidf(`%s cannot record a review by %s; leave "verified" for that person to add`, by, review.By)
		}
	}
	if len(old.Verified) > 0 && len(now.Verified) == len(old.Verified) && now.Body != old.Body {
		d.notes = append(d.notes, d.page+` still says "verified", which was about its earlier text; have it reviewed again`)
	}
	return nil
}

// keepUncommitted saves text that is about to be replaced, unless git has it.
func (d *draft) keepUncommitted(ctx context.Context, page []byte) error {
	if committed, _ := d.committed(ctx, d.page); bytes.Equal(committed, page) {
		return nil
	}
	kept, err := d.keepCopy(d.page, page)
	d.notes = append(d.notes, "the replaced text was in no commit, so it is kept in "+kept)
	return err
}

// cite adds a source to a page. A source's page stands for its original.
func (d *draft) cite(page []byte, name string) ([]byte, error) {
	entry := okf.Source{Resource: name}
	if !strings.Contains(name, "://") {
		target := d.base.Resolve(okf.IndexName, okf.Link{Target: name, Kind: okf.WikiLink})
		if !target.Found() {
			return nil, invalidf("the wiki has no source %q; add it with: compendium wiki ingest FILE", name)
		}
		entry = okf.Source{ID: text.Slug(path.Base(okf.ID(target.Path))), Resource: "/" + target.Path}
		for _, rec := range newRegister(d.base).ids {
			if rec.page == target.Path || rec.raw == target.Path {
				entry = rec.entry(d.base.Page(rec.page).Name())
			}
		}
	}
	if slices.ContainsFunc(okf.Parse(d.page, page).Sources, func(s okf.Source) bool { return s.Resource == entry.Resource }) {
		return page, nil
	}
	return setSource(page, &entry, func(s okf.Source) bool { return isEntryOf(entry.ID, s) })
}

// Archive marks a page as deprecated. It stays where it is, so links to it hold.
func (w *Wiki) Archive(ctx context.Context, page, message string) (Change, error) {
	return w.change(ctx, func(d *draft) (err error) {
		if d.page, err = w.existingConcept(d.base, page); err != nil {
			return err
		}
		d.subject = subjectOf("archive", d.page, message)
		d.log("Deprecation", linkTo(d.base.Page(d.page).Name(), d.page), message)
		return d.edit(d.page, func(data []byte) ([]byte, error) { return okf.SetKey(data, "status", okf.Deprecated) })
	})
}

// pageEditor makes edits one after another, as far as the first that fails.
type pageEditor struct {
	data []byte
	err  error
}

func (e *pageEditor) do(edit func([]byte) ([]byte, error)) {
	if e.err == nil {
		e.data, e.err = edit(e.data)
	}
}

func setKey[T any](e *pageEditor, key string, value T) {
	e.do(func(data []byte) ([]byte, error) { return okf.SetKey(data, key, value) })
}
