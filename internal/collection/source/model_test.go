package source

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// typedCells lists the type and value of each cell below a header ("?" and its text if it declares none), after the document has been saved and loaded.
func typedCells(t *testing.T, d Document) string {
	t.Helper()
	var loaded Document
	must(t, json.Unmarshal(get(json.Marshal(d))(t), &loaded))
	var cells []string
	for block := range loaded.Blocks() {
		for _, cell := range block.Cells {
			if cell.Type == content.Undeclared && !block.Header {
				cells = append(cells, "?"+cell.Text)
			} else if !block.Header {
				cells = append(cells, string(cell.Type)+cell.Value)
			}
		}
	}
	return strings.Join(cells, " ")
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
