package source

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// typedCells lists the type and value of each cell below a header, after the document has been saved and loaded.
func typedCells(t *testing.T, d Document) string {
	t.Helper()
	var loaded Document
	must(t, json.Unmarshal(get(json.Marshal(d))(t), &loaded))
	var cells []string
	for block := range loaded.Blocks() {
		for _, cell := range block.Cells {
			if !block.Header {
				cells = append(cells, string(cell.Type)+cell.Value)
			}
		}
	}
	return strings.Join(cells, " ")
}

func TestACellsTextGivesItsValueOnlyWhereThereIsNoDoubt(t *testing.T) {
	for row, want := range map[string]string{
		"$(1,200.50) | 12.5% | 1,234 | −3 | 00501 | | TRUE":  "m-1200.5 p0.125 n1234 n-3 t00501 - btrue",
		"1.234 | 5,5 € | 1 200 | 1.2.3 | 3-4 | 5 kg":         "n1234 m5.5 n1200 t1.2.3 t3-4 t5 kg",
		"1.234 | 01/02/2024 | 03/03/2024":                    "t1.234 t01/02/2024 d2024-03-03",
		"01/02/2024 | 25/02/2024 | 2024-03-04 | May 4, 2026": "d2024-02-01 d2024-02-25 d2024-03-04 d2026-05-04",
		"12,34,567 | .5 | 0.125":                             "n1234567 n0.5 n0.125",
	} {
		page := "<table><tr><th>A<th>B<tr><td>" + strings.ReplaceAll(row, "|", "<td>") + "</table>"
		wantText(t, typedCells(t, get(Read(t.Context(), "a.html", []byte(page)))(t)), want)
	}
}

func TestPicturesStandInTheText(t *testing.T) {
	d := wantBody(t, "a.html", `<img src=a.png alt="Tides [m]"><h1>Port</h1><p>It rose. <img src=b.png> It fell.<p><a href=/><img src=logo.png></a><img src=i.png width=16>`,
		"[picture: Tides (m)]\n# Port\nIt rose. It fell.\n[picture]")
	if d.Title != "Port" || len(d.Pictures) != 2 {
		t.Errorf("got %+v", d)
	}
	_, err := Read(t.Context(), "a.html", []byte("<img src=a.png>"))
	wantUnreadable(t, err, "no text")

	c, box := &content.Content{Root: content.NewRoot()}, content.Box{Left: 0.1, Top: 0.25, Right: 0.9, Bottom: 0.5}
	picture := content.AddPicture(c.Root, "")
	content.SetPage(picture, 3)
	content.SetBox(picture, box)
	if blocks := c.Blocks(); !slices.Equal(blocks, []text.Block{{Page: 3, Text: "[picture]"}}) || c.Structure.Pictures[0] != (content.Picture{Page: 3, Box: box}) {
		t.Errorf("got %+v, %+v", blocks, c.Structure)
	}
	wantText(t, get(content.ToMarkdown(c.Root, nil))(t), "[picture]\n")
}

func TestOrdinalEndingsAreNoPowers(t *testing.T) {
	wantBody(t, "a.html", "<p>72<sup>ND</sup> Avenue, 3 <sup>rd</sup> floor, the __<sup>th</sup> day, the n<sup>th</sup> time, e<sup>st</sup>",
		"72ND Avenue, 3 rd floor, the __th day, the nth time, e^st")
}
