package render

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"compendium/internal/base/disk"
	"compendium/render/internal/bibliography"
	"compendium/render/internal/pdf"
	"compendium/render/internal/seal"
	"compendium/render/internal/sheets"
	"compendium/render/internal/site"
	"compendium/render/okfreport"
)

// ErrNotOurs marks a refusal to replace what a person may have written.
var ErrNotOurs = errors.New("choose another --output, move it away, or replace it with --force")

// CheckTargets reports whether [Write] would refuse any of the formats: because
// what is in its place was not written by us, or was edited or added to since.
// It also tries the font. It writes nothing.
func CheckTargets(base string, formats []Format, opts Options) error {
	var errs []error
	for _, format := range formats {
		errs = append(errs, checkTarget(base, format, opts))
		if format == PDF {
			errs = append(errs, pdf.CheckFont(opts.Font))
		}
	}
	return errors.Join(errs...)
}

func checkTarget(base string, format Format, opts Options) error {
	base = filepath.Clean(base)
	if name := filepath.Base(base); name == "." || name == ".." || name == string(filepath.Separator) {
		return fmt.Errorf("the output %q has no name of its own: try --output %s", base, filepath.Join(base, "report"))
	}
	path := format.Path(base)
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir() && !format.isFolder():
		return fmt.Errorf("%s is a folder: choose another --output, or move it away", path)
	case info.IsDir() && isInside(disk.RealPath(".")+string(filepath.Separator), disk.RealPath(path)):
		return fmt.Errorf("%s holds the current folder: %w", path, ErrOverlap)
	case opts.Force:
		return nil
	}
	switch ours, err := isOurs(path, format, info); {
	case err != nil:
		return fmt.Errorf("%w; %w", err, ErrNotOurs)
	case !ours:
		return fmt.Errorf("%s was not written by compendium, or has been changed since: %w", path, ErrNotOurs)
	}
	return nil
}

func isUntouched(format Format, file []byte) bool {
	switch format {
	case PDF, DOCX, XLSX, BibTeX:
		return seal.PercentSigned(file)
	case CSV:
		return sheets.UntouchedCSV(file)
	case CSLJSON:
		return bibliography.UntouchedCSLJSON(file)
	}
	return seal.Signed("", file)
}

func isOurs(path string, format Format, info fs.FileInfo) (bool, error) {
	if !format.isFolder() {
		if !info.Mode().IsRegular() || info.Size() > okfreport.MaxBytes {
			return false, nil
		}
		data, err := os.ReadFile(path)
		return len(data) == 0 || isUntouched(format, data), err
	}
	if !info.IsDir() {
		return false, nil
	}
	files, irregular, err := okfreport.ReadFiles(path)
	if err != nil || len(irregular) > 0 {
		return false, err
	}
	if format == HTML {
		return len(files) == 0 || site.Untouched(files), nil
	}
	return okfreport.Untouched(files), nil
}
