package compile

import (
	"slices"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// revision is a page that exists, getting a new version of one source's part.
type revision struct {
	wikistore.PageEditor
	f *folding
	l *layout
	t *topic
	// doc and part are as they were.
	doc  *okf.Document
	part blocks.Part
	// hadSource reports that the page had the source's text, with or without the markers.
	hadSource bool
}

func (f *folding) newRevision(l *layout, t *topic, page []byte) *revision {
	r := &revision{PageEditor: wikistore.PageEditor{Data: page}, f: f, l: l, t: t}
	r.Do(func(data []byte) ([]byte, error) { return l.retitle(t.path, data) })
	r.doc = okf.Parse(t.path, r.Data)
	r.part = f.sources.partOf(r.doc.Body, l.source.id)
	r.hadSource = r.part.Found() || t.path == l.source.page || slices.ContainsFunc(l.pages, func(p *okf.Page) bool { return p.Path == t.path })
	if r.part.Uncertain() {
		r.part = r.part.Adopt(r.isFromSource())
	}
	return r
}

var linkTargets = text.Pattern(`\]\([^)]*\)|\]\[[^\]]*\]`)

// isFromSource returns a test for blocks whose every line the source has had. Git
// makes such blocks, which no list names, when it merges two corrections of one block.
func (r *revision) isFromSource() func(blocks.Block) bool {
	wordsOf := func(line string) string {
		return strings.Join(blocks.Terms(linkTargets().ReplaceAllString(line, " ")), " ")
	}
	known := map[string]bool{}
	for _, doc := range append(slices.Clip(r.l.versions()), r.l.doc) {
		for line := range strings.Lines(doc.Markdown) {
			known[wordsOf(line)] = true
		}
	}
	isOwn := r.t.path == r.l.source.page
	return func(b blocks.Block) bool {
		if b.IsGenerated() {
			return !b.IsNotice() && !b.IsCaption()
		}
		for line := range strings.Lines(b.Text) {
			line = strings.TrimSpace(line)
			isListing := strings.HasPrefix(line, "* [") && strings.HasSuffix(line, ".md)") ||
				isOwn && (strings.HasPrefix(line, "* Block ") || strings.HasPrefix(line, blocks.AccountLabel) || strings.HasPrefix(line, "## "))
			if !isListing && !known[wordsOf(line)] {
				return false
			}
		}
		return true
	}
}

// passagesBesides returns a page's passages without those that one source gave, and without a model's summary.
func passagesBesides(page *okf.Document, own blocks.Part) []blocks.Block {
	body, _ := wikistore.WithoutSummary(page)
	return slices.DeleteFunc(blocks.Passages(page.Body), func(b blocks.Block) bool { return own.Gave(b) || !strings.Contains(body, b.Text) })
}

// replace makes content, which is the copied blocks and their links to other pages, the source's part of the page. It returns
// how many blocks it left as a person had changed them.
func (r *revision) replace(c copied, content string) (withheld int) {
	next, part, conflicts := blocks.Split(content), r.part, r.f.sources.conflicts(r.doc)
	if len(next) == 0 {
		part = part.Adopt(part.IsCaption)
	}
	unmarked := r.hadSource && !part.Found()
	if unmarked {
		part = part.With(r.held(c, next))
	}
	replaced := part.Replace(r.doc.Body, next, r.t.path)
	if replaced.List != "" {
		r.l.gave[replaced.List], r.l.source.gave[replaced.List] = replaced.Prints, [][]string{replaced.Prints}
	}
	body := r.f.restoreRepeats(r.t.path, r.doc.Body, replaced.Body)
	conflicts = r.rewordings(append(conflicts, c.conflicts...), c, next, unmarked)
	if strings.Trim(body, "\n") != strings.Trim(r.doc.Body, "\n") {
		r.Do(func(data []byte) ([]byte, error) { return wikistore.SetText(data, body) })
		if r.hadSource {
			r.Do(wikistore.Unstamp)
		} else {
			r.Do(func(data []byte) ([]byte, error) { return wikistore.Stamp(data, r.f.Now, "") })
		}
	}
	r.describe(body, next, conflicts)
	corrected := func(c Conflict) []blocks.Block {
		return slices.DeleteFunc(blocks.Passages(content), func(b blocks.Block) bool {
			// A model that was asked about a block with new words has flagged it itself, if it still disagrees.
			isJudged := r.l.asked && c.Claim == "" && b.Words() != c.Old.Words() && b.Words() != c.New.Words()
			return isJudged || r.part.Gave(blocks.Find(r.part.Blocks, b.Print()))
		})
	}
	// A passage that a person wrote is in no dispute once the source says the same.
	conflicts = slices.DeleteFunc(conflicts, func(c Conflict) bool {
		return c.Claim != "" && c.Source == r.l.source.id && blocks.Find(next, c.Old.Print()).Text != ""
	})
	r.Do(func(data []byte) ([]byte, error) { return r.f.sources.flag(data, conflicts, corrected) })
	if len(conflicts) > 0 {
		flags := wikistore.FlagsOf(okf.Parse(r.t.path, r.Data), okf.ContradictionsKey)
		r.l.flagged += len(slices.DeleteFunc(flags, func(f wikistore.Flag) bool { return f.Source != r.l.source.id }))
	}
	return replaced.Withheld
}

// held returns the prints of those next blocks that the source has given before, to a page that has lost its markers.
// All of its text is a person's by now, so only what is new to it is added.
func (r *revision) held(c copied, next []blocks.Block) []string {
	had := map[string]bool{}
	for _, b := range blocks.Split(r.doc.Body) {
		had[b.Print()] = true
	}
	if r.l.corrected {
		fresh := r.l.freshBlocks()
		for i, content := range c.of {
			if !fresh[i] {
				had[blocks.Block{Text: content}.Print()] = true
			}
		}
	}
	held := []string{}
	for _, b := range next {
		if had[b.Print()] || b.IsGenerated() {
			held = append(held, b.Print())
		}
	}
	return held
}
