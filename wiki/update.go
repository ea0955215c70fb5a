package wiki

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/compile"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// UpdateOptions says how [Wiki.Update] changes a page. What is empty stays as it is.
type UpdateOptions struct {
	// Body replaces the page's text, and makes the page if there is none. Keys
	// in frontmatter at its top are set on the page.
	Body []byte
	// Append adds Body to the end of the text instead.
	Append bool
	// Section confines Body to the section with this heading or anchor.
	Section string
	// IfVersion refuses the change unless the page still has this [okf.Document.Version].
	IfVersion string
	// KeepTime leaves "generated" as it is.
	KeepTime                 bool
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
	case options.Section != "" && options.Body == nil:
		return Change{}, wikistore.Invalidf("a section needs its new text; give it with --stdin or --append")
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
		if err := d.Edit(d.Page, func(old []byte) ([]byte, error) { return d.revise(old, given, options) }); err != nil {
			return err
		}
		data, err := d.Get(d.Page)
		d.Record, d.Subject = true, wikistore.SubjectOf(action, d.Page, options.Message)
		d.Log(kind, wikistore.LinkTo(okf.Parse(d.Page, data).Name(), d.Page), options.Message)
		return err
	})
}

func (d *draft) create(given *okf.Document, options UpdateOptions) error {
	if options.Body == nil || options.Append || options.Section != "" || options.IfVersion != "" {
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

func (d *draft) revise(page []byte, given *okf.Document, options UpdateOptions) ([]byte, error) {
	old := okf.Parse(d.Page, page)
	if err := old.Err(); err != nil {
		return nil, wikistore.Invalidf("%w", err)
	}
	if options.IfVersion != "" && options.IfVersion != old.Version() {
		return nil, wikistore.Invalidf("%w since version %.20s was read; read it again, and make your change to the new text", ErrChanged, options.IfVersion)
	}
	e := wikistore.PageEditor{Data: page}
	if strings.TrimSpace(given.Body) != "" {
		e.Do(func(data []byte) ([]byte, error) { return d.setText(data, old, given.Body, options) })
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
	by := text.Squeeze(options.By)
	if !options.KeepTime {
		e.Do(func(data []byte) ([]byte, error) { return wikistore.Stamp(data, d.Now, by) })
	}
	followText := func(data []byte) ([]byte, error) {
		if options.Description != "" {
			return data, nil
		}
		return d.followText(data, old)
	}
	e.Do(func(data []byte) ([]byte, error) { return d.checkReviews(data, old, by) })
	e.Do(func(data []byte) ([]byte, error) {
		return d.Tidy(d.Page, data, wikistore.DropOutdatedSummary, compile.SettleFlags(d.Base), followText)
	})
	return e.Data, e.Err
}

// ErrChanged marks an update that was refused because of [UpdateOptions.IfVersion].
var ErrChanged = errors.New("the page has changed")

func (d *draft) setText(page []byte, old *okf.Document, given string, options UpdateOptions) (_ []byte, err error) {
	body := "\n" + strings.Trim(given, "\n") + "\n"
	switch {
	case options.Section != "":
		body, err = withSection(old, options.Section, given, options.Append)
	case options.Append && strings.TrimSpace(old.Body) != "":
		body = blocks.HeadNotes(blocks.Append(old.Body, given))
	}
	if err == nil && !options.Append && strings.TrimSpace(old.Body) != "" && body != old.Body {
		err = d.keepUncommitted(page)
	}
	if err != nil {
		return nil, err
	}
	return okf.SetBody(page, body)
}

// followText replaces a description that was a sentence of the page, once that sentence is gone.
func (d *draft) followText(page []byte, old *okf.Document) ([]byte, error) {
	doc := okf.Parse(d.Page, page)
	if doc.Description == "" || doc.Description != old.Description || blocks.OpensParagraph(doc.Body, doc.Description) {
		return page, nil
	}
	repeated := blocks.OpensParagraph(old.Body, doc.Description)
	if !repeated { // the text may have been edited by hand
		committed, _ := d.Committed(d.Context, d.Page)
		repeated = blocks.OpensParagraph(okf.Parse(d.Page, committed).Body, doc.Description)
	}
	if now := blocks.Describe(blocks.Split(doc.Body)); repeated && now != "" {
		return okf.SetKey(page, "description", now)
	}
	return page, nil
}

// withSection returns a page's body with one section replaced or added to. The section keeps
// its heading unless the text begins with one of its level, and the markers and links that end a source's part.
func withSection(page *okf.Document, name, given string, add bool) (string, error) {
	section, ok := page.Section(name)
	if !ok {
		var headings []string
		for _, s := range page.Sections() {
			headings = append(headings, s.Text)
		}
		return "", wikistore.Invalidf("there is no section %.200q%s", name, cmp.Or(text.DidYouMean(text.Near(name, headings)...), "; list them with: compendium inspect "+text.ShellWord(okf.ID(page.Path))))
	}
	lines := strings.SplitAfter(page.Body, "\n")
	above, below := strings.Join(lines[:section.Line-page.BodyLine], ""), strings.Join(lines[section.EndLine-page.BodyLine+1:], "")
	all, first := blocks.Split(section.Markdown), blocks.Split(given)[0]
	isOurs := func(b blocks.Block) bool {
		return b.Kind == blocks.Marker || b.IsGenerated() && !b.IsNotice() && !b.IsCaption()
	}
	var opening, closing []string
	for i, b := range all {
		switch isTail := !slices.ContainsFunc(all[i:], func(b blocks.Block) bool { return !isOurs(b) }); {
		case add && !isTail, i == 0 && (first.Kind != blocks.Heading || first.Level > section.Level):
			opening = append(opening, b.Text)
		case isOurs(b) && (add || !strings.Contains(given, b.Text)):
			closing = append(closing, b.Text)
		}
	}
	return blocks.Append(blocks.Append(above, strings.Join(slices.Concat(opening, []string{strings.Trim(given, "\n")}, closing), "\n\n")), below), nil
}

// checkReviews keeps an agent from claiming that a person reviewed its text, and gives each new review the page's fingerprint.
func (d *draft) checkReviews(page []byte, old *okf.Document, by string) ([]byte, error) {
	const person = "human:"
	now, known := okf.Parse(d.Page, page), old.Reviews
	for _, review := range now.Reviews.All {
		if _, had := known.Find(review.Event); !had && strings.HasPrefix(review.By, person) && by != "" && !strings.HasPrefix(by, person) {
			return nil, wikistore.Invalidf(`%s cannot record a review by %s; leave "verified" for that person to add`, by, review.By)
		}
	}
	if len(known.All) > 0 && now.Fingerprint() == old.Fingerprint() { // a review that was typed in since the last commit is new too
		if committed, versioned := d.Committed(d.Context, d.Page); versioned {
			known = okf.Parse(d.Page, committed).Reviews
		}
	}
	return wikistore.SealReviews(page, func(r okf.Review) bool {
		_, had := known.Find(r.Event)
		return !had && !r.Sealed
	})
}

// keepUncommitted saves text that is about to be replaced, unless git has it.
func (d *draft) keepUncommitted(page []byte) error {
	if committed, _ := d.Committed(d.Context, d.Page); bytes.Equal(committed, page) {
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
	isOriginal := func(s okf.Source) bool { return wikistore.InRaw(strings.TrimPrefix(s.Resource, "/")) }
	if slices.ContainsFunc(okf.Parse(d.Page, page).Sources, func(s okf.Source) bool {
		return s.Resource == entry.Resource || entry.ID != "" && s.ID == entry.ID && !isOriginal(s)
	}) {
		return page, nil
	}
	return wikistore.SetSource(page, &entry, func(s okf.Source) bool { return entry.ID != "" && s.ID == entry.ID && isOriginal(s) })
}
