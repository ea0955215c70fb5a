package pdf

import (
	"cmp"

	"compendium/contracts"
	"compendium/render/internal/model"
)

// review sets the counts and the table, if there is one, a few columns at a time so that each has room.
func (l *reportLayout) review(review *contracts.Review) {
	const abreast = 4
	for first := 0; review != nil && first < len(review.Columns); first += abreast {
		header, rows := []string{l.r.L.Document}, make([][]cell, len(review.Rows))
		for n, row := range review.Rows {
			rows[n] = plainCells([]string{model.Join(row.Source, row.Skipped)}, tableStyle)
		}
		for i, column := range review.Columns[first:min(first+abreast, len(review.Columns))] {
			header = append(header, column.Name)
			l.skip(paragraphGap)
			l.paragraph(span{column.Name + "  ", findingStyle}, span{column.Question + "\n", captionStyle}, span{review.Counts(first + i).String(), tableStyle})
			for n, row := range review.Rows {
				shown := l.r.Cell(row, first+i)
				note := span{" " + l.r.L.States[shown.State], captionStyle}
				if shown.State == contracts.CellVerified && shown.Findings != nil {
					note = span{" [" + shown.Findings[0].Number + "]", captionStyle.in(accent).to("#" + shown.Findings[0].Anchor)}
				}
				rows[n] = append(rows[n], cell{spans: []span{{cmp.Or(shown.Text(), "–"), tableStyle}, note}})
			}
		}
		l.skip(12)
		l.table(plainCells(header, headerStyle), rows)
	}
}
