// Package render turns a compendium into files, and files back into a compendium.
//
// OKF and XML hold the whole [contracts.Compendium] and can be read again with
// [Load]; HTML, PDF, DOCX, XLSX and CSV are for people, and BibTeX and CSL-JSON list its sources.
// The same compendium always gives the same bytes.
//
// Each output carries a hash of itself, so [Write] can tell its own
// earlier work, which it replaces, from a person's, which it does not.
package render

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Format is a kind of output.
type Format string

// The formats.
const (
	OKF     Format = "okf"
	XML     Format = "xml"
	HTML    Format = "html"
	PDF     Format = "pdf"
	BibTeX  Format = "bibtex"
	CSLJSON Format = "csl-json"
	DOCX    Format = "docx"
	XLSX    Format = "xlsx"
	CSV     Format = "csv"
)

const formatChoices = "okf, xml, html, pdf, docx, xlsx, csv, bibtex or csl-json"

// ParseFormats reads format names in any case, and drops repeats.
func ParseFormats(names []string) ([]Format, error) {
	if len(names) == 0 {
		return nil, errors.New("no format given: use " + formatChoices)
	}
	var formats []Format
	for _, name := range names {
		switch format := Format(strings.ToLower(strings.TrimSpace(name))); format {
		case OKF, XML, HTML, PDF, DOCX, XLSX, CSV, BibTeX, CSLJSON:
			if !slices.Contains(formats, format) {
				formats = append(formats, format)
			}
		case "":
			return nil, errors.New("the format is empty: use " + formatChoices)
		case "md", "markdown":
			return nil, fmt.Errorf("there is no %q format: use okf, which is a folder of Markdown files", name)
		default:
			return nil, fmt.Errorf("unknown format %q: use %s", name, formatChoices)
		}
	}
	return formats, nil
}

// Path is where the format goes: the folders base.okf and base, or the files
// base.xml, base.pdf, base.docx, base.xlsx, base.csv, base.bib and base.csl.json.
func (f Format) Path(base string) string {
	switch f {
	case HTML:
		return base
	case BibTeX:
		return base + ".bib"
	case CSLJSON:
		return base + ".csl.json"
	}
	return base + "." + string(f)
}

func (f Format) isFolder() bool { return f == OKF || f == HTML }
