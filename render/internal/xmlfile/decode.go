package xmlfile

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html/charset"

	"compendium/contracts"
	"compendium/render/internal/model"
	"compendium/render/internal/seal"
)

const (
	maxDepth    = 64
	maxElements = 4_000_000
)

// errorAt starts with the line, so that the caller can put the file's name before it.
func errorAt(line int, cause string) error { return fmt.Errorf("%d: %s", line, cause) }

// Decode reads our XML or Compendium Scribe's.
// Verification is believed only if the file is just as we wrote it; unverified
// reports that some was dropped.
func Decode(data []byte) (c *contracts.Compendium, unverified bool, err error) {
	root, err := parse(data)
	if err != nil {
		return nil, false, err
	}
	switch v := root.attribute("format_version"); {
	case root.name == "domain":
		return nil, false, errorAt(root.line, "this is the <domain> format of 2024, which holds no sources and cannot be read: research the topic again")
	case root.name != "compendium":
		return nil, false, errorAt(root.line, fmt.Sprintf("the root element is <%s>, not <compendium>", root.name))
	case v != "" && v != version:
		return nil, false, errorAt(root.line, fmt.Sprintf("format_version is %q, and this program reads %q: upgrade it", v, version))
	}
	d := &decoder{trusted: seal.Signed("", withoutDeclaration(data))}
	c = &contracts.Compendium{
		Title:         root.attribute("topic"),
		GeneratedAt:   d.time(root.line, "generated_at", root.attribute("generated_at")),
		Caveat:        root.text("caveat"),
		Coverage:      coverage(root.child("coverage")),
		CoverageNote:  root.text("coverage"),
		Methodology:   root.texts("methodology", "step"),
		Sections:      each(root, "sections", "section", d.section),
		OpenQuestions: root.texts("open_questions", "question"),
		Sources:       each(root, "citations", "citation", d.source),
		Statements:    each(root, "statements", "statement", statement),
		Gaps:          root.texts("gaps", "gap"),
		Topic:         root.text("asked"),
		Language:      root.text("language"),
		GeneratedBy:   root.text("generated_by"),
		Status:        contracts.Status(root.text("status")),
		StaleAfter:    d.childTime(root, "stale_after"),
		Extractive:    root.text("extractive") == "true",
		PlainText:     root.text("plain_text") == "true",
		Scope: contracts.Scope{
			Domains: root.texts("domains", "domain"), ExcludeDomains: root.texts("exclude_domains", "domain"),
			Since: root.text("since"), SourcesOnly: root.text("sources_only") == "true",
			Scholar: root.text("scholar") == "true", NoWeb: root.text("no_web") == "true",
		},
		HandEdits: edits(root),
	}
	c.Answer, c.Overview = d.text(root.child("answer"), root.text("overview"), &c.HandEdits)
	if e := root.child("review"); e.name != "" {
		var stored struct{ Review model.StoredReview }
		if err := newDecoder(data).Decode(&stored); err != nil {
			return nil, false, syntaxError(e.line, err)
		}
		c.Review = stored.Review.Review()
	}
	if d.err != nil {
		return nil, false, d.err
	}
	return model.Tidy(c), d.unverified, nil
}

func statement(e *element) contracts.Statement {
	return contracts.Statement{Text: content(e), Cell: e.attribute("cell"), Finding: e.attribute("finding"), Opens: e.attribute("opens"), Verdict: contracts.Verdict(e.attribute("verdict"))}
}

func coverage(e *element) contracts.Examined {
	count := func(name string) int {
		n, _ := strconv.Atoi(e.attribute(name)) // a count that is absent is 0
		return n
	}
	return contracts.Examined{Documents: count("documents"), Shown: count("shown"), Whole: count("whole"), Skipped: count("skipped"), Unseen: e.attribute("pictures_not_seen")}
}

func withoutDeclaration(data []byte) []byte {
	if data = seal.Normal(data); bytes.HasPrefix(data, []byte("<?xml")) {
		_, data, _ = bytes.Cut(data, []byte("?>"))
	}
	return bytes.TrimLeft(data, "\n")
}

type decoder struct {
	trusted, unverified bool
	err                 error // the first
}

func (d *decoder) section(e *element) contracts.Section {
	s := contracts.Section{
		ID: e.attribute("id"), Title: e.text("title"), Focus: e.text("focus"), Caveat: e.text("caveat"),
		KeyTerms: e.texts("key_terms", "term"), GuidingQuestions: e.texts("guiding_questions", "question"),
		Findings: each(e, "insights", "insight", finding), Unconfirmed: each(e, "unconfirmed", "insight", finding),
		StaleAfter: d.childTime(e, "stale_after"), Verified: d.stamp(e, "verified"), HandEdits: edits(e),
	}
	s.Text, s.Summary = d.text(e.child("text"), e.text("summary"), &s.HandEdits)
	return s
}

// stamp reads the elements name_by and name_at, which count only in an unchanged file.
func (d *decoder) stamp(e *element, name string) contracts.Stamp {
	by := e.text(name + "_by")
	if !d.trusted {
		d.unverified = d.unverified || by != ""
		return contracts.Stamp{}
	}
	return contracts.Stamp{By: by, At: d.childTime(e, name+"_at")}
}

func finding(e *element) contracts.Finding {
	return contracts.Finding{
		ID: e.attribute("id"), Title: e.text("title"), Claim: e.text("evidence"), Implications: e.text("implications"),
		Citations: e.texts("citations", "ref"), Reason: e.text("reason"),
		Quotes: quotes(e.child("quotes")),
	}
}

func (d *decoder) source(e *element) contracts.Source {
	return contracts.Source{
		ID: e.attribute("id"), Title: e.text("title"), URL: e.text("url"), Publisher: e.text("publisher"),
		PublishedAt: e.text("published_at"), Revision: e.text("revision"), Query: e.text("query"), AccessedAt: d.childTime(e, "accessed_at"),
		Summary: e.text("summary"), TextHash: e.text("text_hash"), HandEdits: edits(e),
		Authors: e.texts("authors", "author"), Venue: e.text("venue"), DOI: e.text("doi"), Preprint: e.text("preprint") == "true",
		Version: e.text("version"), Correction: e.text("correction"), Status: e.text("status"),
	}
}

func edits(e *element) contracts.HandEdits {
	return contracts.HandEdits{
		Edited: e.text("edited") == "true",
		Notes: each(e, "notes", "note", func(n *element) contracts.Note {
			return contracts.Note{Heading: n.attribute("heading"), Text: string(n.content)}
		}),
	}
}

func (d *decoder) childTime(e *element, name string) time.Time {
	return d.time(e.child(name).line, name, e.text(name))
}

func (d *decoder) time(line int, name, value string) time.Time {
	t, err := model.ParseTime(value)
	if err != nil {
		d.err = cmp.Or(d.err, errorAt(line, name+": "+err.Error()))
	}
	return t
}

type element struct {
	name       string
	line       int
	attributes []xml.Attr
	children   []*element
	content    []byte // with the text of any markup inside it
}

func (e *element) attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name == (xml.Name{Local: name}) {
			return a.Value
		}
	}
	return ""
}

// child is the first child of that name, or an empty element.
func (e *element) child(name string) *element {
	for _, child := range e.children {
		if child.name == name {
			return child
		}
	}
	return &element{}
}

func (e *element) text(name string) string { return strings.TrimSpace(string(e.child(name).content)) }

func content(e *element) string { return string(e.content) }

func (e *element) texts(list, item string) []string { return each(e, list, item, content) }

func each[T any](e *element, list, item string, read func(*element) T) []T {
	return all(e.child(list), item, read)
}

func all[T any](e *element, item string, read func(*element) T) []T {
	var values []T
	for _, child := range e.children {
		if child.name == item {
			values = append(values, read(child))
		}
	}
	return values
}

// newDecoder expands no entity that a DTD declares, so a file cannot grow as it is read or name another file.
func newDecoder(data []byte) *xml.Decoder {
	d, hadMark := xml.NewDecoder(bytes.NewReader(seal.Normal(data))), len(data) > 0 && data[0] >= 0xEF
	d.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if hadMark {
			return input, nil // already decoded
		}
		return charset.NewReaderLabel(label, input)
	}
	return d
}

func parse(data []byte) (*element, error) {
	d, open := newDecoder(data), []*element{{}}
	for count := 0; ; {
		token, err := d.Token()
		line, _ := d.InputPos()
		top := open[len(open)-1]
		if errors.Is(err, io.EOF) && len(top.children) == 1 {
			return top.children[0], nil
		}
		if err != nil {
			return nil, syntaxError(line, err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if count++; len(open) > maxDepth || count > maxElements {
				return nil, errorAt(line, fmt.Sprintf("over the limit of %d levels or %d elements", maxDepth, maxElements))
			}
			e := &element{name: token.Name.Local, line: line, attributes: token.Attr}
			top.children, open = append(top.children, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
			if parent := open[len(open)-1]; holdsText(parent.name) || len(parent.content) > 0 {
				parent.content = append(parent.content, top.content...)
			}
		case xml.CharData:
			if len(top.content) > 0 || len(bytes.TrimSpace(token)) > 0 {
				top.content = append(top.content, token...)
			}
		}
	}
}

func holdsText(name string) bool {
	switch name {
	case "overview", "step", "title", "summary", "term", "question", "evidence", "implications", "quote", "note", "says", "cell":
		return true
	}
	return false
}

func syntaxError(line int, err error) error {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return errorAt(syntax.Line, "not well-formed XML: "+syntax.Msg)
	}
	if errors.Is(err, io.EOF) {
		return errorAt(line, "not well-formed XML: there must be exactly one root element")
	}
	return errorAt(line, err.Error())
}
