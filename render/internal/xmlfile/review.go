package xmlfile

import (
	"strconv"

	"compendium/contracts"
	"compendium/render/internal/model"
)

func (w *writer) review(r *contracts.Review) {
	if r == nil {
		return
	}
	w.open("review")
	for _, column := range r.Columns {
		w.open("column", "id", column.ID, "name", column.Name, "question", column.Question, "type", string(column.Type))
		w.list("choices", "choice", column.Choices, w.value)
		w.close("column")
	}
	for _, row := range r.Rows {
		w.open("document", "skipped", row.Skipped, "source", row.Source, "text_hash", row.TextHash, "title", row.Title, "whole", strconv.FormatBool(row.Whole))
		for _, cell := range row.Cells {
			state := string(cell.State)
			if cell.Corrected {
				state = "corrected"
			}
			w.open("entry", "column", cell.Column, "fingerprint", model.Fingerprint(model.Shown(cell)), "reason", cell.Reason, "state", state)
			for _, value := range cell.Values {
				w.leaf("value", textEscaper.Replace(value.Text), "finding", value.Finding)
			}
			w.close("entry")
		}
		w.close("document")
	}
	w.close("review")
}

func review(e *element) *contracts.Review {
	if e.name == "" {
		return nil
	}
	return &contracts.Review{
		Columns: all(e, "column", func(c *element) contracts.Column {
			return contracts.Column{
				ID: c.attribute("id"), Name: c.attribute("name"), Question: c.attribute("question"),
				Type: contracts.ColumnType(c.attribute("type")), Choices: c.texts("choices", "choice"),
			}
		}),
		Rows: all(e, "document", func(row *element) contracts.ReviewRow {
			return contracts.ReviewRow{
				Source: row.attribute("source"), Title: row.attribute("title"), TextHash: row.attribute("text_hash"),
				Skipped: row.attribute("skipped"), Whole: row.attribute("whole") == "true", Cells: all(row, "entry", entry),
			}
		}),
	}
}

func entry(e *element) contracts.Cell {
	cell := contracts.Cell{State: contracts.CellState(e.attribute("state")), Reason: e.attribute("reason")}
	cell.Values = all(e, "value", func(v *element) contracts.Value {
		return contracts.Value{Text: content(v), Finding: v.attribute("finding")}
	})
	if cell.State == "corrected" || cell.State == contracts.CellVerified && cell.Text() == "" {
		model.Correct(&cell, cell.Text(), "")
	} else {
		model.Correct(&cell, model.Shown(cell), e.attribute("fingerprint"))
	}
	return cell
}
