package display

import (
	"context"
	"encoding/base64"
	"html/template"
	"net/http"

	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/base/disk"
	pages "compendium/internal/collection/page"
	"compendium/internal/journal"
	"compendium/okf"
)

// mostExcerpts keeps the table of a long review small, and quick to write.
const mostExcerpts = 200

// WithPages gives r's quotes their pictures, from what an evidence folder has. A report stands without them, so nothing here is an error.
func (r *Report) WithPages(evidence string) *Report {
	onPages, count := map[*Source][]*Quote{}, 0
	for _, section := range r.Sections {
		for _, f := range section.Findings {
			for i := range f.Quotes {
				if q := &f.Quotes[i]; evidence != "" && q.IsPicture() {
					q.Image = dataURL(cutOf(evidence, q.Picture))
				} else if evidence != "" && q.Page > 0 && count < mostExcerpts {
					q.statement, onPages[q.Source], count = f.Finding.Claim, append(onPages[q.Source], q), count+1
				}
			}
		}
	}
	cores.Each(len(r.Sources), func(i int) {
		if quotes := onPages[r.Sources[i]]; quotes != nil {
			addExcerpts(evidence, *r.Sources[i].Source, quotes)
		}
	})
	return r
}

func addExcerpts(evidence string, source contracts.Source, quotes []*Quote) {
	data, _ := journal.ReadOriginal(evidence, source) // with none, there is nothing to open
	file, err := pages.Open(context.Background(), source.URL, data)
	if err != nil {
		return
	}
	defer file.Close()
	for _, q := range quotes {
		if spots := file.Find(q.Quote, q.statement); spots != nil {
			q.Image = dataURL(file.Excerpt(spots))
		}
	}
}

// cutOf returns nothing if the saved page has been changed.
func cutOf(evidence string, picture contracts.Picture) ([]byte, error) {
	name := picture.Hash + ".png"
	data, err := okf.ReadFile(evidence, name)
	if err != nil || disk.Digest(data) != picture.Hash {
		return nil, err
	}
	return pages.Thumbnail(context.Background(), name, data, pages.Box(picture.Box))
}

func dataURL(picture []byte, err error) template.URL {
	if err != nil || picture == nil {
		return ""
	}
	return template.URL("data:" + http.DetectContentType(picture) + ";base64," + base64.StdEncoding.EncodeToString(picture))
}

// Caution says that a quote was not read from text, or is empty.
func (l *Labels) Caution(q Quote) string {
	switch {
	case q.IsPicture():
		return l.FromPicture
	case q.OCR:
		return l.OCR
	}
	return ""
}
