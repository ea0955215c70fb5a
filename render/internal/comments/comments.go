// Package comments copies a Word file, and puts a comment on each of its statements that failed
// a check. It edits the file's own markup, so that all else stays as its author left it.
package comments

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"html"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/ooxml"
	"compendium/render/internal/model"
	"compendium/render/internal/seal"
)

const (
	// mostHidden is how far apart two statements may be in the file, which has hidden text that the check never saw.
	mostHidden = 2_000
	namespace  = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"`
	noLinks    = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>`
	link       = `<Relationship Id="checkComments" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments" Target="comments.xml"/>`
	mediaType  = `<Override PartName="/%s" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"/>`
)

var (
	// runText matches the words of a run, and runStart the start of a run with its settings.
	runText   = text.Pattern(`<w:t(?: [^>]*[^/])?>([^<]*)`)
	runStart  = text.Pattern(`(?s)<w:r(?: [^>]*)?>\s*(?:<w:rPr>(?:.*?</w:rPrChange>)?.*?</w:rPr>)?`)
	notWords  = text.Pattern(`&#?\w+;|\[\w{1,5}\]`)
	emptyRoot = text.Pattern(`<([\w:]+)([^<>]*)/>\s*$`)
)

// Add returns the draft with the comments of its check.
func Add(draft []byte, c *contracts.Compendium) ([]byte, error) {
	a, _, main, err := ooxml.Open("DOCX", draft, "word/document.xml")
	if err != nil {
		return nil, err
	}
	part, id := ooxml.RelationsOf(a, main).Part("comments", ""), 0
	for existing := range a.XML(part).All("comment") {
		id = max(id, existing.Int("r:id")+1)
	}
	files := a.Files()
	// add puts children at the end of a part's root.
	add := func(name, orNew, children string) {
		markup := emptyRoot().ReplaceAllString(cmp.Or(string(files[name]), orNew), "<$1$2></$1>")
		end := max(strings.LastIndex(markup, "</"), 0)
		files[name] = []byte(markup[:end] + children + markup[end:])
	}
	if dir, name := path.Split(main); part == "" {
		part = dir + "comments.xml"
		add(dir+"_rels/"+name+".rels", noLinks, link)
		add("[Content_Types].xml", "", fmt.Sprintf(mediaType, html.EscapeString(part)))
	}
	body, comments, marks := string(files[main]), "", map[int]string{}
	spans := place(body, c.Statements)
	if spans == nil {
		return nil, cmp.Or(a.Err(), errors.New("the draft has no text that a comment can be put on; save it again from Word"))
	}
	for i, s := range c.Checked() {
		if !s.Verdict.Fails() {
			continue
		}
		marks[spans[i].Start] += fmt.Sprintf(`<w:commentRangeStart w:id="%d"/>`, id)
		marks[spans[i].End] += fmt.Sprintf(`<w:commentRangeEnd w:id="%d"/><w:r><w:commentReference w:id="%[1]d"/></w:r>`, id)
		note := s.Note()
		if spans[i].Start == spans[i].End {
			note = "On “" + s.Text + "”\n" + note
		}
		note = strings.ReplaceAll(html.EscapeString(model.Clean(note)), "\n", "</w:t></w:r></w:p><w:p><w:r><w:t>")
		comments += fmt.Sprintf(`<w:comment %s w:id="%d" w:author="compendium"><w:p><w:r><w:t>%s</w:t></w:r></w:p></w:comment>`, namespace, id, note)
		id++
	}
	add(part, "<w:comments "+namespace+"/>", comments)
	// Each mark cuts its run in two, and both halves keep its settings and its spaces.
	const keepSpaces = `<w:t xml:space="preserve">`
	offsets := slices.Sorted(maps.Keys(marks))
	for i, at := range slices.Backward(offsets) {
		run, tag := max(strings.LastIndex(body[:at], "<w:r>"), strings.LastIndex(body[:at], "<w:r "), 0), strings.LastIndex(body[:at], "<w:t")
		before := body[:at]
		if _, words, _ := strings.Cut(body[tag:at], ">"); i == 0 || offsets[i-1] < tag { // this shifts the offsets in the run, so it waits for the run's first mark
			before = body[:tag] + keepSpaces + words
		}
		body = before + "</w:t></w:r>" + marks[at] + runStart().FindString(body[run:tag]) + keepSpaces + body[at:]
	}
	files[main] = []byte(body)
	copied, err := seal.Zip("", files, c.GeneratedAt)
	return copied, cmp.Or(a.Err(), err)
}

// place returns where each statement is in the markup. One that is not there, such as a footnote, gets no width, at the end of the one before.
func place(body string, statements []contracts.Statement) (spans []text.Span) {
	var offsets []int
	var all []byte
	for _, at := range runText().FindAllStringSubmatchIndex(body, -1) {
		kept, from := skeleton(body[at[2]:at[3]], at[2])
		all, offsets = append(all, kept...), append(offsets, from...)
	}
	for i, from := 0, 0; i < len(statements) && offsets != nil; i++ {
		end := offsets[max(from-1, 0)] + min(from, 1)
		spans = append(spans, text.Span{Start: end, End: end})
		if at := locate(all, from, statements[i].Text); at.End > 0 {
			spans[i], from = text.Span{Start: offsets[at.Start], End: offsets[at.End-1] + 1}, max(from, at.End)
		}
	}
	return spans
}

// locate finds a statement in a skeleton, and blanks it there so that it is not found twice. It looks after from, and then
// before it, since a text box is stored ahead of where it is read. Failing that, it matches as many of the first and last
// words as it can, since a list's number or an equation is in the statement but not in the file's text.
func locate(all []byte, from int, statement string) (at text.Span) {
	const leastOfPart = 5 // fewer bytes are found anywhere
	words := strings.Fields(html.EscapeString(statement))
	find := func(part []string, start, slack int) text.Span {
		key, _ := skeleton(strings.Join(part, " "), 0)
		n := bytes.Index(all[start:min(start+len(key)+slack, len(all))], key)
		if n < 0 || key == nil || len(key) < leastOfPart && len(part) < len(words)-1 {
			return text.Span{}
		}
		clear(all[start+n : start+n+len(key)])
		return text.Span{Start: start + n, End: start + n + len(key)}
	}
	if at = find(words, from, mostHidden); at.End > 0 || strings.HasPrefix(statement, "[") {
		return at
	}
	n := len(words)
	for at = find(words, max(from-mostHidden, 0), mostHidden); n > 0 && at.End == 0; n-- {
		at = find(words[:n], from, len(statement))
	}
	for end := (text.Span{}); n < len(words) && end.End == 0; n++ {
		end = find(words[n:], max(from, at.End), len(statement))
		at = text.Span{Start: cmp.Or(at, end).Start, End: max(at.End, end.End)}
	}
	return at
}

// skeleton returns some markup without white space, quotation marks, hyphens, entities and the marks of notes, and the offset of each byte.
func skeleton(markup string, start int) (kept []byte, offsets []int) {
	markup = notWords().ReplaceAllStringFunc(markup, func(s string) string { return strings.Repeat(" ", len(s)) })
	for i, r := range markup {
		for n := 0; n < len(string(r)) && !unicode.IsSpace(r) && !strings.ContainsRune(`"'>-‑`, r); n++ {
			kept, offsets = append(kept, string(r)[n]), append(offsets, start+i+n)
		}
	}
	return kept, offsets
}
