package pdf

import (
	"math"
	"slices"
	"strings"

	"compendium/internal/collection/source/content"
)

// PDFium's numbers for the kinds of annotation.
const (
	noteAnnotation, linkAnnotation, freeTextAnnotation, squareAnnotation        = 1, 2, 3, 5
	highlightAnnotation, underlineAnnotation, strikeAnnotation, stampAnnotation = 9, 10, 12, 13
	caretAnnotation, inkAnnotation, fileAnnotation, widgetAnnotation            = 14, 15, 17, 20
)

// review is what people have put on a page since it was made.
type review struct {
	covers, struck []box
	fields         []box // of forms, and of text typed on the page
	carets, stamps []remark
	comments       []remark
	files          []content.Inner
	isFlattened    bool // so that the page's last object is all that was laid over it
}

// remark is an annotation that has words. A stamp's are those that it shows, and its name stands in for them.
type remark struct {
	box
	text, name string
}

// loadPage makes part of the page what was filled into its forms, typed on it, stamped on it or drawn over it.
func (d *document) loadPage(index int) (id handle, marks review) {
	id = d.call("FPDF_LoadPage", d.id, handle(index))
	d.fonts = map[handle]font{} // a font's address can be used again once its page is closed
	hasOverlay := false
	for i := range min(d.count("FPDFPage_GetAnnotCount", id), maxShapes) {
		annotation := d.call("FPDFPage_GetAnnot", id, handle(i))
		hasOverlay = d.annotation(annotation, &marks) || hasOverlay
		d.call("FPDFPage_CloseAnnot", annotation)
	}
	if marks.isFlattened = hasOverlay && d.call("FPDFPage_Flatten", id, 0) == 1; marks.isFlattened {
		d.call("FPDF_ClosePage", id)
		id = d.call("FPDF_LoadPage", d.id, handle(index))
	}
	return id, marks
}

// annotation adds to marks, and reports whether the annotation must be painted to be read.
func (d *document) annotation(id handle, marks *review) (isOverlay bool) {
	const hidden, notOnScreen = 2, 32
	const outline, interior = 0, 1
	if d.call("FPDFAnnot_GetFlags", id)&(hidden|notOnScreen) != 0 {
		return false
	}
	value := func(key string) string { return d.keyed("FPDFAnnot_GetStringValue", id, key) }
	kind := d.call("FPDFAnnot_GetSubtype", id)
	if slices.Contains([]handle{strikeAnnotation, caretAnnotation, fileAnnotation, noteAnnotation, highlightAnnotation, underlineAnnotation}, kind) {
		// These are read for what they mean, so they must not be painted into the page as well. Nor would PDFium tell their colour.
		d.call("FPDFAnnot_SetAP", id, 0, 0)
	}
	switch {
	case kind == freeTextAnnotation, kind == widgetAnnotation:
		marks.fields = append(marks.fields, d.rectangle(id))
		return true
	case kind == caretAnnotation:
		marks.carets = append(marks.carets, remark{box: d.rectangle(id), text: value("Contents")})
		return false
	case kind == highlightAnnotation && d.isBlack(id, outline):
		marks.covers = d.withMarkedLines(marks.covers, id)
		return false // its comment is not read, since some viewers copy the marked words there
	case kind == squareAnnotation && d.count("FPDFAnnot_GetAP", id, 0, 0, 0) <= 2 && d.isBlack(id, interior): // it is left to the viewer to paint
		marks.covers = append(marks.covers, d.rectangle(id))
	case kind == stampAnnotation:
		name, _, _ := strings.Cut(value("Name"), "#") // which starts the serial number of a home-made stamp
		marks.stamps = append(marks.stamps, remark{box: d.rectangle(id), name: name})
	case kind == strikeAnnotation:
		marks.struck = d.withMarkedLines(marks.struck, id)
	case kind == fileAnnotation:
		marks.files = append(marks.files, d.attachment(d.call("FPDFAnnot_GetFileAttachment", id)))
	}
	if s := value("Contents"); content.Ink(s) > 0 && kind != linkAnnotation && kind <= inkAnnotation {
		marks.comments = append(marks.comments, remark{text: s, name: value("T")})
	}
	return kind == squareAnnotation || kind == stampAnnotation
}

func (d *document) rectangle(annotation handle) box {
	d.call("FPDFAnnot_GetRect", annotation, d.out)
	return d.results().box()
}

func (d *document) withMarkedLines(lines []box, annotation handle) []box {
	if d.call("FPDFAnnot_CountAttachmentPoints", annotation) == 0 {
		return append(lines, d.rectangle(annotation))
	}
	for i := handle(0); len(lines) < maxShapes && d.call("FPDFAnnot_GetAttachmentPoints", annotation, i, d.out) != 0; i++ {
		corners := d.results()
		lines = append(lines, corners.box().union(corners[16:].box()))
	}
	return lines
}

// isBlack is true of a colour through which nobody can read.
func (d *document) isBlack(annotation, part handle) bool {
	const darkest, leastAlpha = 64, 230
	if d.call("FPDFAnnot_HasKey", annotation, d.key([]string{"C", "IC"}[part])) == 0 {
		return false
	}
	ok := d.call("FPDFAnnot_GetColor", annotation, part, d.out, d.out+4, d.out+8, d.out+12) != 0
	r := d.results()
	return ok && max(r.word(0), r.word(1), r.word(2)) < darkest && r.word(3) > leastAlpha
}

// withProposals marks the words that a reviewer has struck out or would put in, as a tracked change is marked.
func (r *review) withProposals(pieces []piece, toPublish bool) []piece {
	if r.struck == nil && r.carets == nil || len(pieces) == 0 {
		return pieces
	}
	var joined []piece
	var isStruck []bool
	for _, p := range pieces {
		struck := slices.ContainsFunc(r.struck, func(b box) bool { return p.turn.box(b).holdsMiddleOf(p.box()) })
		last := len(joined) - 1
		if !struck || last < 0 || !isStruck[last] || !near(p.base, joined[last].base, p.size/2) {
			joined, isStruck = append(joined, p), append(isStruck, struck)
			continue
		}
		if p.spaced {
			joined[last].text += " "
		}
		joined[last].text, joined[last].x1 = joined[last].text+p.text, p.x1
	}
	added := make([]string, len(joined))
	for _, caret := range r.carets {
		nearest, least, isBefore := 0, math.Inf(1), false
		for i, p := range joined {
			at, b := p.turn.box(caret.box), p.box()
			// A caret sits on the baseline, and one beside struck words replaces them.
			distance := max(b.x0-at.middleX(), at.middleX()-b.x1, 0) + 4*math.Abs(at.middleY()-p.base)
			if isStruck[i] {
				distance -= p.size
			}
			if distance < least {
				nearest, least, isBefore = i, distance, at.middleX() < b.middleX()
			}
		}
		switch mark := strings.TrimSpace(content.Proposal(caret.text, "")); {
		case mark == "":
		case isStruck[nearest]:
			added[nearest] += " " + caret.text
		case isBefore:
			joined[nearest].text = mark + " " + joined[nearest].text
		default:
			joined[nearest].text += " " + mark
		}
	}
	for i := range joined {
		if isStruck[i] && toPublish {
			joined[i].text = content.Withheld
		}
		if isStruck[i] {
			joined[i].text = content.Proposal(strings.TrimSpace(added[i]), joined[i].text)
		}
	}
	return joined
}

// takeStamped reports whether p, which was laid over the page, is a stamp's, and then adds it to that.
func (r *review) takeStamped(p piece) bool {
	fits := func(field box) bool {
		return p.turn != slanted && p.turn.box(field).holdsMiddleOf(p.box()) && p.size <= p.turn.box(field).height()
	}
	if slices.ContainsFunc(r.fields, fits) {
		return false // it was filled in under the stamp
	}
	i := slices.IndexFunc(r.stamps, func(stamp remark) bool { return p.turn.box(stamp.box).holdsMiddleOf(p.box()) })
	if i >= 0 && p.spaced {
		r.stamps[i].text += " "
	}
	if i >= 0 {
		r.stamps[i].text += p.text
	}
	return i >= 0
}
