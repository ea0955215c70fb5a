package bibliography

import (
	"bytes"
	"encoding/json"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/render/internal/seal"
)

type cslItem struct {
	ID        string  `json:"id"`
	Type      string  `json:"type"`
	Title     string  `json:"title"`
	Author    []name  `json:"author,omitempty"`
	Container string  `json:"container-title,omitempty"`
	Publisher string  `json:"publisher,omitempty"`
	Issued    cslDate `json:"issued,omitzero"`
	Accessed  cslDate `json:"accessed,omitzero"`
	Version   string  `json:"version,omitempty"`
	DOI       string  `json:"DOI,omitempty"`
	URL       string  `json:"URL,omitempty"`
	Note      string  `json:"note,omitempty"`
	// Custom, on the last item, carries the file's hash, since JSON has no comments.
	Custom cslCustom `json:"custom,omitzero"`
}

type cslCustom struct {
	Seal string `json:"written_by"`
}

type cslDate struct {
	Parts [][]int `json:"date-parts"`
}

const cslSeal = "compendium " + seal.Content + " "

// CSLJSON returns the sources of c in the JSON of the Citation Style Language.
func CSLJSON(c *contracts.Compendium) ([]byte, error) {
	items := []cslItem{}
	for _, w := range works(c) {
		item := cslItem{
			ID: w.key, Type: w.kind.csl, Title: text.OneLine(w.Title), Author: w.authors, Container: w.Venue, Publisher: w.Publisher,
			Version: w.Revision, DOI: w.DOI, URL: w.URL, Note: w.note,
		}
		if w.issued != nil {
			item.Issued.Parts = [][]int{w.issued}
		}
		if at := w.AccessedAt; !at.IsZero() && w.URL != "" {
			item.Accessed.Parts = [][]int{{at.Year(), int(at.Month()), at.Day()}}
		}
		items = append(items, item)
	}
	if len(items) > 0 {
		items[len(items)-1].Custom.Seal = cslSeal
	}
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(items); err != nil || len(items) == 0 {
		return b.Bytes(), err
	}
	return slices.Insert(b.Bytes(), bytes.LastIndex(b.Bytes(), []byte(cslSeal))+len(cslSeal), []byte(seal.Sum("", b.Bytes()))...), nil
}

// UntouchedCSLJSON reports whether data is just as [CSLJSON] wrote it.
func UntouchedCSLJSON(data []byte) bool {
	at := bytes.LastIndex(data, []byte(cslSeal))
	if at < 0 {
		return string(bytes.TrimSpace(data)) == "[]"
	}
	at += len(cslSeal)
	sum, _, _ := bytes.Cut(data[at:], []byte(`"`))
	return string(sum) == seal.Sum("", slices.Concat(data[:at], data[at+len(sum):]))
}
