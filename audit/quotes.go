package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/ledger"
	"compendium/library"
)

func mark(results []*Result, s contracts.Source, status Status, reason string) {
	for _, r := range results {
		r.URL, r.Status, r.Reason = s.URL, status, reason
	}
}

// isIn holds a table to its source cell for cell.
func (r *Result) isIn(evidence *ledger.Evidence) bool {
	has := func(s string) bool {
		_, found := evidence.Locate(s)
		return found
	}
	return has(r.Quote) && (r.table == nil || evidence.HasTable(*r.table) && (r.table.Caption == "" || has(r.table.Caption)))
}

// checkSaved returns a problem if the saved copy itself is at fault.
func (k *checker) checkSaved(s contracts.Source, results []*Result) (problem string) {
	saved, err := library.ReadEvidence(k.EvidenceDir, s.TextHash)
	switch {
	case err == nil:
		mark(results, s, Intact, "")
	case errors.Is(err, fs.ErrNotExist):
		mark(results, s, NotChecked, "no saved copy of the source is at hand; --live reads the source itself")
		return ""
	case errors.Is(err, library.ErrAltered):
		// Finding a quote in a copy that someone changed proves nothing.
		mark(results, s, NotChecked, "the saved copy was altered")
		problem = err.Error()
	default:
		mark(results, s, Unreachable, err.Error())
		return ""
	}
	evidence := ledger.NewEvidence(string(saved))
	for _, r := range results {
		if r.picture.Hash != "" {
			k.checkSavedPage(r)
		} else if !r.isIn(evidence) {
			r.Status, r.Reason = Changed, "the saved copy does not have this quote"
		}
	}
	return problem
}

func (k *checker) checkLive(ctx context.Context, s contracts.Source, covered map[string]bool, results []*Result) error {
	doc, status, reason := k.read(ctx, s, covered, results[0].Quote == "")
	if mark(results, s, status, reason); doc == nil || results[0].Quote == "" {
		return ctx.Err()
	}
	current := doc.Text
	if raw := doc.AsPlainText(); disk.Digest([]byte(raw)) == s.TextHash {
		current = raw
	}
	var then *ledger.Evidence
	if disk.Digest([]byte(current)) != s.TextHash {
		if saved, err := library.ReadEvidence(k.EvidenceDir, s.TextHash); err == nil {
			then = ledger.NewEvidence(string(saved))
		}
	}
	readings := []*ledger.Evidence{ledger.NewEvidence(current)}
	for _, earlier := range doc.WithoutPictureMarks() {
		readings = append(readings, ledger.NewEvidence(earlier))
	}
	for _, r := range results {
		isAsBefore := func(now *ledger.Evidence) bool { return r.isIn(now) && sameSentences(r.Quote, then, now) }
		switch {
		case r.table != nil && isInPicture(*r.table, current):
		case r.picture.Hash != "":
			checkLivePage(ctx, r, doc)
		case !slices.ContainsFunc(readings, r.isIn) && (r.table == nil || then == nil || !r.isIn(then) || !isRegrouped(*r.table, then, current)):
			r.Status, r.Reason = Changed, "the source no longer has this quote"
		case then != nil && r.table == nil && !slices.ContainsFunc(readings, isAsBefore):
			r.Status, r.Reason = Changed, "the sentence around this quote has changed"
		case k.hasNewStatus(s, doc, then):
			r.Status = Changed
			r.Reason = fmt.Sprintf("the source's status was %q, and is now %q", cmp.Or(s.Status, "none"), cmp.Or(doc.Status, "none"))
		}
	}
	return nil
}

// recordsStatus goes by the fields that came with a source's status, none of which the first release wrote.
func recordsStatus(c *contracts.Compendium) bool {
	return slices.ContainsFunc(c.Sections, func(s contracts.Section) bool {
		return slices.ContainsFunc(s.Findings, func(f contracts.Finding) bool {
			return slices.ContainsFunc(f.Quotes, func(q contracts.Quote) bool { return q.Setting != contracts.Setting{} })
		})
	})
}

func (k *checker) hasNewStatus(s contracts.Source, doc *source.Document, then *ledger.Evidence) bool {
	switch {
	case strings.EqualFold(s.Status, doc.Status), doc.Hash() == s.TextHash:
		return false
	case s.Status == "" && then != nil:
		word, _, _ := strings.Cut(doc.Status, " ")
		_, wasDeclared := then.Locate("Status: " + word)
		return k.recordsStatus && !wasDeclared
	case s.Status == "":
		return k.recordsStatus
	}
	return doc.Status != "" || s.DOI == "" // a scholarly service gives a paper's status, which its page may not
}

// sameSentences catches words added around a quote, such as "It is not true that".
func sameSentences(quote string, then, now *ledger.Evidence) bool {
	wasThere := func(s string) bool {
		_, found := then.Locate(s)
		return found || !strings.ContainsFunc(s, isAlphanumeric)
	}
	found, _ := now.Locate(quote)
	for _, p := range now.Passages(quote, quote, 1) {
		var parts []string
		switch {
		case !p.Quoted || wasThere(p.Text) || wasThere(numbering().ReplaceAllString(p.Text, "")):
		case p.Table != nil:
			parts = slices.Concat(p.Table.Rows...)
		case p.Page > 0 && p.Start < found.End && found.Start < p.End:
			// An older reading of a PDF had other text between the parts of a sentence that a page or column divides.
			parts = []string{p.Text[:max(found.Start-p.Start, 0)], p.Text[min(found.End-p.Start, len(p.Text)):]}
		default:
			return false
		}
		if slices.ContainsFunc(parts, func(part string) bool { return !wasThere(part) }) {
			return false
		}
	}
	return true
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// numbering matches a paragraph's automatic number and the marks of footnotes, which older readings lack.
var numbering = text.Pattern(`^(?:(?:\p{Lu}\pL+ |§ ?)?[\d.]+|\(?\w{1,4}[.)]) |\[(?:\d{1,3}|[ivx]{1,5})\]|` + regexp.QuoteMeta(text.Gap))
