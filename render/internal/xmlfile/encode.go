// Package xmlfile reads and writes Compendium Scribe's XML. What that format
// lacks goes into extra elements and attributes, which its reader ignores.
package xmlfile

import (
	"bytes"
	"encoding/xml"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/render/internal/model"
	"compendium/render/internal/seal"
)

// version marks files that have our extra elements.
const version = "1"

// Encode returns c as XML.
func Encode(c *contracts.Compendium) []byte {
	c = model.Tidy(c)
	var w writer
	w.open("compendium", "format_version", version, "generated_at", model.Timestamp(c.GeneratedAt), "topic", c.Title)
	w.prose("overview", c.Overview)
	w.list("methodology", "step", c.Methodology, w.prose)
	group(&w, "sections", c.Sections, w.section)
	w.list("open_questions", "question", c.OpenQuestions, w.prose)
	group(&w, "citations", c.Sources, w.source)
	w.text("answer", c.Answer)
	if c.Review != nil {
		data, _ := xml.MarshalIndent(model.Store(c.Review), "  ", "  ") // it holds only strings and flags
		w.Write(append(data, '\n'))
	}
	group(&w, "statements", c.Statements, func(s *contracts.Statement) {
		w.leaf("statement", cdata(s.Text), "cell", s.Cell, "finding", s.Finding, "opens", s.Opens, "verdict", string(s.Verdict))
	})
	w.value("caveat", c.Caveat)
	if n := c.Coverage; n != (contracts.Examined{}) || c.CoverageNote != "" {
		w.leaf("coverage", cdata(c.CoverageNote),
			"documents", strconv.Itoa(n.Documents), "pictures_not_seen", n.Unseen, "shown", strconv.Itoa(n.Shown), "skipped", strconv.Itoa(n.Skipped), "whole", strconv.Itoa(n.Whole))
	}
	w.list("gaps", "gap", c.Gaps, w.prose)
	w.value("asked", c.Topic)
	w.value("language", c.Language)
	w.value("generated_by", c.GeneratedBy)
	w.value("status", string(c.Status))
	w.value("stale_after", model.Timestamp(c.StaleAfter))
	w.flag("extractive", c.Extractive)
	w.flag("plain_text", c.PlainText)
	w.list("domains", "domain", c.Scope.Domains, w.value)
	w.list("exclude_domains", "domain", c.Scope.ExcludeDomains, w.value)
	w.value("since", c.Scope.Since)
	w.flag("sources_only", c.Scope.SourcesOnly)
	w.flag("scholar", c.Scope.Scholar)
	w.flag("no_web", c.Scope.NoWeb)
	w.edits(c.HandEdits)
	w.close("compendium")
	return seal.Sign("", w.Bytes())
}

type writer struct {
	bytes.Buffer
	depth int
}

func (w *writer) section(s *contracts.Section) {
	w.open("section", "id", s.ID)
	w.prose("title", s.Title)
	w.prose("summary", s.Summary)
	w.list("key_terms", "term", s.KeyTerms, w.value)
	w.list("guiding_questions", "question", s.GuidingQuestions, w.prose)
	group(w, "insights", s.Findings, w.finding)
	group(w, "unconfirmed", s.Unconfirmed, w.finding)
	w.text("text", s.Text)
	w.value("caveat", s.Caveat)
	w.value("focus", s.Focus)
	w.value("verified_by", s.Verified.By)
	w.value("verified_at", model.Timestamp(s.Verified.At))
	w.value("stale_after", model.Timestamp(s.StaleAfter))
	w.edits(s.HandEdits)
	w.close("section")
}

func (w *writer) finding(f *contracts.Finding) {
	w.open("insight", "id", f.ID)
	w.prose("title", f.Title)
	w.prose("evidence", f.Claim)
	if f.Implications != "" {
		w.prose("implications", f.Implications)
	}
	w.list("citations", "ref", f.Citations, w.value)
	w.quotes(f.Quotes)
	w.value("reason", f.Reason)
	w.close("insight")
}

func (w *writer) source(s *contracts.Source) {
	w.open("citation", "id", s.ID)
	w.prose("title", s.Title)
	w.leaf("url", textEscaper.Replace(s.URL))
	w.value("publisher", s.Publisher)
	w.value("published_at", s.PublishedAt)
	w.value("revision", s.Revision)
	w.value("accessed_at", model.Timestamp(s.AccessedAt))
	if s.Summary != "" {
		w.prose("summary", s.Summary)
	}
	w.list("authors", "author", s.Authors, w.value)
	w.value("venue", s.Venue)
	w.value("doi", s.DOI)
	w.flag("preprint", s.Preprint)
	w.value("version", s.Version)
	w.value("correction", s.Correction)
	w.value("status", s.Status)
	w.value("query", s.Query)
	w.value("text_hash", s.TextHash)
	w.edits(s.HandEdits)
	w.close("citation")
}

func (w *writer) edits(e contracts.HandEdits) {
	w.flag("edited", e.Edited)
	group(w, "notes", e.Notes, func(n *contracts.Note) { w.leaf("note", cdata(n.Text), "heading", n.Heading) })
}

func group[T any](w *writer, name string, items []T, write func(*T)) {
	if len(items) == 0 {
		return
	}
	w.open(name)
	for i := range items {
		write(&items[i])
	}
	w.close(name)
}

func (w *writer) list(name, itemName string, items []string, write func(name, text string)) {
	group(w, name, items, func(item *string) { write(itemName, *item) })
}

// prose is always written, as CDATA.
func (w *writer) prose(name, text string) { w.leaf(name, cdata(text)) }

// value is left out when empty.
func (w *writer) value(name, text string) {
	if text != "" {
		w.leaf(name, textEscaper.Replace(text))
	}
}

func (w *writer) flag(name string, set bool) {
	if set {
		w.leaf(name, "true")
	}
}

func (w *writer) leaf(name, markup string, attributes ...string) {
	w.tag(name, attributes)
	w.WriteString(markup)
	w.WriteString("</" + name + ">\n")
}

func (w *writer) open(name string, attributes ...string) {
	w.tag(name, attributes)
	w.WriteByte('\n')
	w.depth++
}

func (w *writer) close(name string) {
	w.depth--
	w.WriteString(strings.Repeat("  ", w.depth) + "</" + name + ">\n")
}

// tag writes a start tag. Attributes are name and value in turn; empty ones are left out.
func (w *writer) tag(name string, attributes []string) {
	w.WriteString(strings.Repeat("  ", w.depth) + "<" + name)
	for i := 0; i < len(attributes); i += 2 {
		if value := attributes[i+1]; value != "" {
			w.WriteString(" " + attributes[i] + `="` + attributeEscaper.Replace(value) + `"`)
		}
	}
	w.WriteByte('>')
}

var (
	textEscaper      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	attributeEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\n", "&#10;", "\t", "&#9;")
)

func cdata(text string) string {
	if text == "" {
		return ""
	}
	return "<![CDATA[" + strings.ReplaceAll(text, "]]>", "]]]]><![CDATA[>") + "]]>"
}
