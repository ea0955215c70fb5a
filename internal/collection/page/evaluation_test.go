package page

import (
	"flag"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/ledger"
)

var (
	pdfs    = flag.String("pdfs", "", "a pattern of PDFs from which TestShareOfQuotesFound draws quotes")
	files   = flag.Int("files", 20, "how many of those files to take")
	perFile = flag.Int("quotes", 10, "how many sentences, and how many rows, to draw from each")
	seed    = flag.Uint64("seed", 1, "chooses the files and the quotes")
	sheet   = flag.String("sheet", "", "a folder for a contact sheet, index.html, of each quote on its page")
)

// drawQuotes returns random sentences and rows as a run would quote them. The statement of a row is one of its cells.
func drawQuotes(saved string, random *rand.Rand) (quotes []contracts.Quote, statements []string) {
	type candidate struct {
		text string
		end  int
	}
	var sentences, rows []candidate
	for b := range text.Blocks(saved) {
		if b.Kind == text.Row && !b.Header && strings.Contains(b.Text, "|") && strings.ContainsAny(b.Text, "0123456789") {
			rows = append(rows, candidate{b.Text, b.Start})
		} else if (b.Kind == text.Paragraph || b.Kind == text.Item) && !text.IsPicture(b.Text) {
			for _, s := range text.Sentences(b.Text) {
				if text.CountWords(s.In(b.Text)) >= 5 {
					sentences = append(sentences, candidate{s.In(b.Text), b.Start + s.End - 1})
				}
			}
		}
	}
	evidence := ledger.NewEvidence(saved)
	for _, all := range [][]candidate{sentences, rows} {
		for _, i := range random.Perm(len(all))[:min(len(all), *perFile)] {
			p, ok := evidence.Preferring(func(offset, _ int) int { return -max(offset-all[i].end, all[i].end-offset) }).Locate(all[i].text)
			if !ok || p.Page == 0 {
				continue
			}
			statement := ""
			if p.Table != nil {
				cells := slices.DeleteFunc(slices.Clone(p.Table.Rows[len(p.Table.Rows)-1][1:]), func(cell string) bool { return !strings.ContainsAny(cell, "0123456789") })
				if len(cells) > 0 {
					statement = "It was " + cells[random.IntN(len(cells))] + "."
				}
			}
			quotes, statements = append(quotes, contracts.Quote{Text: p.Text, Page: p.Page, Setting: p.Setting}), append(statements, statement)
		}
	}
	return quotes, statements
}

// onPage returns the part of a page around the lit spots, with those in yellow and labels in blue.
func onPage(t *testing.T, f *File, n int, spots []Spot) []byte {
	whole := get(f.draw(n, Box{}, longSide))(t)
	var around image.Rectangle
	for _, s := range spots {
		if at := inPixels(s.Box, whole.Rect.Size()); s.Page == n {
			tint := map[Role]color.NRGBA{Lit: {255, 200, 0, 100}, Header: {0, 100, 255, 50}}[s.Role]
			draw.Draw(whole, at, image.NewUniform(tint), image.Point{}, draw.Over)
			around = around.Union(at.Inset(-40))
		}
	}
	return get(encode(whole.SubImage(around), png.DefaultCompression))(t)
}

func TestShareOfQuotesFound(t *testing.T) {
	names := get(filepath.Glob(*pdfs))(t)
	if names == nil {
		t.Skip("needs -pdfs")
	}
	random, counts, index, took := rand.New(rand.NewPCG(*seed, 0)), map[string]int{}, "", time.Duration(0)
	save := func(data []byte) string {
		counts["pictures"]++
		name := fmt.Sprint(counts["pictures"], ".png")
		get(0, os.WriteFile(filepath.Join(*sheet, name), data, 0o600))(t)
		return `<img src="` + name + `">`
	}
	for _, i := range random.Perm(len(names))[:min(len(names), *files)] {
		data := get(os.ReadFile(names[i]))(t)
		document, err := source.Read(t.Context(), names[i], data)
		if err != nil {
			t.Log(names[i], err)
			continue
		}
		quotes, statements := drawQuotes(document.Text, random)
		f := get(Open(t.Context(), names[i], data))(t)
		for q, quote := range quotes {
			kind, start := map[bool]string{true: "sentences", false: "rows"}[quote.Table == nil], time.Now()
			spots := f.Find(quote, statements[q])
			counts[kind], took = counts[kind]+1, took+time.Since(start)
			about := fmt.Sprintf("%s, page %d: %s %s", filepath.Base(names[i]), quote.Page, quote.Text, statements[q])
			if spots == nil {
				t.Log("not found:", about)
				continue
			}
			counts[kind+" found"]++
			if quote.Table != nil && quote.Table.Header != nil {
				counts["rows found that have a header"]++
				if slices.ContainsFunc(spots, func(s Spot) bool { return s.Role == Header }) {
					counts["those with their header found"]++
				}
			}
			if *sheet != "" {
				index += "<tr><td>" + html.EscapeString(about) + "<td>"
				for _, n := range Pages(spots) {
					index += save(onPage(t, f, n, spots))
				}
				excerpt := get(f.Excerpt(spots))(t)
				index, counts["bytes of excerpts"] = index+"<td>"+save(excerpt), counts["bytes of excerpts"]+len(excerpt)
			}
		}
		f.Close()
	}
	t.Log(counts, "in", took)
	if *sheet != "" {
		const head = `<meta charset="utf-8"><style>td{border-top:1px solid;vertical-align:top;font:12px sans-serif;white-space:pre-wrap}img{max-width:680px;max-height:330px;display:block}</style><table>`
		get(0, os.WriteFile(filepath.Join(*sheet, "index.html"), []byte(head+index), 0o600))(t)
	}
	if found, all := counts["sentences found"]+counts["rows found"], counts["sentences"]+counts["rows"]; found*10 < all*9 {
		t.Errorf("%d of %d quotes are found, which is under nine in ten", found, all)
	}
}
