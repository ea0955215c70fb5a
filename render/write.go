package render

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/render/internal/bibliography"
	"compendium/render/internal/comments"
	"compendium/render/internal/display"
	"compendium/render/internal/pdf"
	"compendium/render/internal/sheets"
	"compendium/render/internal/site"
	"compendium/render/internal/word"
	"compendium/render/internal/xmlfile"
	"compendium/render/okfreport"
)

// Files is a folder in memory, keyed by slash-separated path.
type Files = map[string][]byte

// Options adjust what is written.
type Options struct {
	// Force replaces files that we did not write, or that were edited since.
	Force bool
	// Font is a TrueType or OpenType file for the scripts that the PDF's own fonts lack.
	Font string
	// Draft is the Word file that a check was about. DOCX is then a copy of it, with a comment on each statement that failed.
	Draft []byte
	// Originals puts a bundle's documents into its site as they are, hidden parts included, in place of the text that we read.
	Originals bool
	// Evidence is the report's evidence folder. With it, HTML shows the lines of each quote as its page prints them, and each picture that is evidence.
	Evidence string
}

// Written is what a call to [Write] did.
type Written struct {
	Paths    []string `json:"paths"`
	Warnings []string `json:"warnings,omitempty"`
}

// ToOKF returns c as a strict OKF bundle.
func ToOKF(c *contracts.Compendium) (Files, error) { return okfreport.Encode(c) }

// ToXML returns c as XML, which is well-formed whatever c holds.
func ToXML(c *contracts.Compendium) []byte { return xmlfile.Encode(c) }

// ToHTML returns c as a static site: one page, index.html, that needs no other file.
func ToHTML(c *contracts.Compendium) (Files, error) { return site.Report(display.New(c, nil)) }

// ToPDF returns c as a PDF. A few characters that no font has become a visible
// mark and a warning; a report in a script that cannot be set is an error.
func ToPDF(c *contracts.Compendium, opts Options) (data []byte, warnings []string, err error) {
	return pdf.Encode(c, opts.Font)
}

// Write saves c in each format, at that format's [Format.Path]. Each is
// replaced whole or not at all. If some fail the others are still written, and
// the result lists them.
func Write(c *contracts.Compendium, base string, formats []Format, opts Options) (Written, error) {
	return write(base, formats, opts, "", func(format Format) (output, error) { return build(c, format, opts) })
}

// output is one format in memory: a file or a folder.
type output struct {
	file     []byte
	folder   Files
	warnings []string
}

func build(c *contracts.Compendium, format Format, opts Options) (out output, err error) {
	switch format {
	case OKF:
		out.folder, err = ToOKF(c)
	case XML:
		out.file = ToXML(c)
	case HTML:
		out.folder, err = site.Report(display.New(c, nil).WithPages(opts.Evidence))
	case PDF:
		out.file, out.warnings, err = ToPDF(c, opts)
	case DOCX:
		if opts.Draft != nil {
			out.file, err = comments.Add(opts.Draft, c)
		} else {
			out.file, err = word.Write(display.New(c, nil))
		}
	case XLSX:
		out.file, err = sheets.XLSX(display.New(c, nil))
	case CSV:
		out.file, err = sheets.CSV(display.New(c, nil))
	case BibTeX:
		out.file = bibliography.BibTeX(c)
	case CSLJSON:
		out.file, err = bibliography.CSLJSON(c)
	default:
		err = fmt.Errorf("unknown format %q: use %s", format, formatChoices)
	}
	return out, err
}

func write(base string, formats []Format, opts Options, input string, build func(Format) (output, error)) (Written, error) {
	written := Written{Paths: []string{}}
	var errs []error
	for _, format := range formats {
		path := format.Path(filepath.Clean(base))
		if err := cmp.Or(checkApart(input, path), checkTarget(base, format, opts)); err != nil {
			errs = append(errs, err)
			continue
		}
		out, err := build(format)
		if err == nil {
			err = save(path, format, out)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("cannot write %s: %w", path, err))
			continue
		}
		written.Paths = append(written.Paths, path)
		written.Warnings = append(written.Warnings, out.warnings...)
	}
	return written, errors.Join(errs...)
}

func save(path string, format Format, out output) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if format.isFolder() {
		return disk.ReplaceDir(path, out.folder, okfreport.Hidden)
	}
	if err := disk.RemoveLeftovers(path); err != nil {
		return err
	}
	return disk.WriteFile(path, out.file)
}
