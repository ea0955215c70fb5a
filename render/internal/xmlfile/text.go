package xmlfile

import (
	"strconv"

	"compendium/contracts"
	"compendium/render/internal/model"
)

// text writes a fingerprint that tells, after an edit, whether the sentences were changed or the prose that repeats them.
func (w *writer) text(name string, t contracts.Text) {
	if t.IsEmpty() {
		return
	}
	w.open(name, "prose_hash", model.Fingerprint(t.Prose()))
	for _, p := range t.Paragraphs {
		group(w, "paragraph", p.Sentences, w.sentence)
	}
	for _, table := range t.Tables {
		w.open("table", "title", table.Title)
		w.cells("header", table.Columns)
		for _, row := range table.Rows {
			group(w, "row", row.Cells, w.sentence)
		}
		w.close("table")
	}
	group(w, "disagreements", t.Disagreements, w.sentence)
	w.value("checked_by", t.Checked.By)
	w.value("checked_at", model.Timestamp(t.Checked.At))
	w.close(name)
}

func (w *writer) sentence(s *contracts.Sentence) {
	w.open("sentence", "id", s.ID, "kind", string(s.Kind))
	w.prose("says", s.Text)
	for _, id := range s.Findings {
		w.value("finding", id)
	}
	w.value("formula", s.Formula)
	w.close("sentence")
}

func (w *writer) cells(name string, cells []string) {
	w.list(name, "cell", cells, w.prose)
}

// quotes writes a finding's quotes. A quote's element holds its text alone, so
// its table stands beside it.
func (w *writer) quotes(quotes []contracts.Quote) {
	group(w, "quotes", quotes, func(q *contracts.Quote) {
		page, flag := "", map[bool]string{true: "true"}
		if q.Page > 0 {
			page = strconv.Itoa(q.Page)
		}
		w.leaf("quote", cdata(q.Text), "after", q.After, "before", q.Before, "code", flag[q.Code], "heading", q.Heading, "ocr", flag[q.OCR], "page", page, "picture", q.Picture.String(), "place", q.Place, "ref", q.SourceID)
		if t := q.Table; t != nil {
			w.open("table", "title", t.Caption)
			w.cells("header", t.Header)
			for _, row := range t.Rows {
				w.cells("row", row)
			}
			w.close("table")
		}
	})
}

// text reads sentences, and returns them with the prose that repeats them. Of
// the two it keeps whichever was edited; if both were, the sentences become a note.
func (d *decoder) text(e *element, prose string, edits *contracts.HandEdits) (contracts.Text, string) {
	t := contracts.Text{
		Paragraphs: all(e, "paragraph", func(p *element) contracts.Paragraph {
			return contracts.Paragraph{Sentences: all(p, "sentence", sentence)}
		}),
		Tables: all(e, "table", func(table *element) contracts.Table {
			return contracts.Table{
				Title: table.attribute("title"), Columns: table.texts("header", "cell"),
				Rows: all(table, "row", func(row *element) contracts.Row { return contracts.Row{Cells: all(row, "sentence", sentence)} }),
			}
		}),
		Disagreements: each(e, "disagreements", "sentence", sentence),
		Checked:       d.stamp(e, "checked"),
	}
	switch written := e.attribute("prose_hash"); {
	case t.IsEmpty() || model.SameWords(prose, t.Prose()):
	case model.Fingerprint(prose) == written:
		prose = ""
	case model.Fingerprint(t.Prose()) != written:
		edits.Notes = append(edits.Notes, contracts.Note{Text: t.Prose()})
	}
	return t, prose
}

func sentence(e *element) contracts.Sentence {
	return contracts.Sentence{
		ID: e.attribute("id"), Kind: contracts.SentenceKind(e.attribute("kind")),
		Text: e.text("says"), Findings: all(e, "finding", content), Formula: e.text("formula"),
	}
}

func quotes(e *element) (list []contracts.Quote) {
	for _, child := range e.children {
		switch {
		case child.name == "quote":
			page, _ := strconv.Atoi(child.attribute("page")) // 0 stands for no page
			list = append(list, contracts.Quote{
				SourceID: child.attribute("ref"), Text: content(child), Heading: child.attribute("heading"), Page: page,
				Setting: contracts.Setting{
					Place: child.attribute("place"), OCR: child.attribute("ocr") == "true", Code: child.attribute("code") == "true",
					Before: child.attribute("before"), After: child.attribute("after"), Picture: contracts.ParsePicture(child.attribute("picture")),
				},
			})
		case child.name == "table" && len(list) > 0:
			list[len(list)-1].Table = &contracts.QuotedTable{
				Caption: child.attribute("title"), Header: child.texts("header", "cell"),
				Rows: all(child, "row", func(row *element) []string { return all(row, "cell", content) }),
			}
		}
	}
	return list
}
