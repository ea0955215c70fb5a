package render

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/delimited"
	"compendium/internal/collection/source/xlsx"
	"compendium/okf"
	"compendium/render/internal/seal"
	"compendium/render/internal/sheets"
	"compendium/render/internal/xmlfile"
	"compendium/render/okfreport"
)

// ErrNotCompendium marks a folder that is some other OKF bundle, or none, and a
// file of another kind.
var ErrNotCompendium = errors.New("not a compendium")

// Loaded is a compendium that was read from a file or folder.
type Loaded struct {
	// Compendium has Edited set on itself, and on each section and source,
	// if a person changed that page's text. [Update] leaves those pages alone.
	Compendium *contracts.Compendium
	// Warnings say what could not be read as it was meant.
	Warnings []string

	files     Files // nil for XML
	editedXML bool
}

// Load reads an OKF folder or an XML file, ours or Compendium Scribe's.
func Load(path string) (*Loaded, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	load := loadXML
	if info.IsDir() {
		load = loadOKF
	}
	loaded, err := load(path, info)
	if err == nil && loaded.Compendium.GeneratedAt.IsZero() {
		loaded.Compendium.GeneratedAt = info.ModTime().UTC().Truncate(time.Second)
		loaded.Warnings = append(loaded.Warnings, path+" does not say when it was generated, so it is dated by its last change")
	}
	return loaded, err
}

func loadXML(path string, info fs.FileInfo) (*Loaded, error) {
	switch {
	case okf.IsMarkdown(path):
		return nil, fmt.Errorf("%s is one page: give the folder of its bundle", path)
	case slices.Contains(otherKinds, strings.ToLower(filepath.Ext(path))):
		return nil, fmt.Errorf("%s is %w: name an OKF folder or an XML file%s", path, ErrNotCompendium, Suggest(path, OKF, XML))
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > okfreport.MaxBytes:
		return nil, fmt.Errorf("%s is over %d MB, the limit for one compendium", path, okfreport.MaxBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c, unverified, err := xmlfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	_, sum := seal.CutComment(data)
	loaded := &Loaded{Compendium: c, editedXML: sum != "" && !seal.Signed("", data)}
	if unverified {
		loaded.Warnings = []string{path + " has changed since it was verified, and is no longer shown as verified"}
	}
	return loaded, nil
}

// Correct puts into a review the cells that a person changed in its XLSX or CSV file, and counts those that it took and those that it left.
func Correct(ctx context.Context, review *contracts.Review, path string) (taken, left int, _ error) {
	isCSV, format := strings.HasSuffix(path, CSV.Path("")), xlsx.Format()
	if isCSV {
		format = delimited.Format()
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return 0, 0, err
	}
	file, err := format.Read(ctx, content.File{Name: filepath.Base(path), Data: data, AsGrid: true})
	if err != nil {
		return 0, 0, fmt.Errorf("%s: %w", path, err)
	}
	taken, left = sheets.Correct(review, file, isCSV)
	return taken, left, nil
}

// otherKinds are those of the files that lie beside a compendium, or that people take for one.
var otherKinds = []string{".pdf", ".html", ".htm", ".json", ".jsonl", ".yaml", ".yml", ".docx", ".xlsx", ".csv", ".zip", ".bib"}

// Suggest ends a message about a wrong path with the compendium that was written
// together with it, if that is there in one of the formats.
func Suggest(path string, formats ...Format) string {
	base := Base(path)
	if filepath.Base(path) == "index.html" {
		base = filepath.Dir(path)
	}
	for _, suffix := range []string{".research.json", ".costs.json", ".evidence"} {
		base = strings.TrimSuffix(base, suffix)
	}
	for _, format := range formats {
		if _, err := os.Stat(format.Path(base)); err == nil && format.Path(base) != filepath.Clean(path) {
			return text.DidYouMean(format.Path(base))
		}
	}
	return ""
}

func loadOKF(dir string, _ fs.FileInfo) (*Loaded, error) {
	root, err := okf.ReadFile(dir, okfreport.RootName(dir))
	if errors.Is(err, fs.ErrNotExist) || err == nil && !bytes.Contains(seal.Normal(root), []byte(okfreport.Name)) {
		return nil, fmt.Errorf("%s is %w: it has no %s of the profile %s%s", dir, ErrNotCompendium, okfreport.RootPage, okfreport.Name, Suggest(dir, OKF, XML))
	}
	files, irregular, err := okfreport.ReadFiles(dir)
	if err != nil {
		return nil, err
	}
	if len(irregular) > 0 {
		return nil, within(dir, okfreport.Irregular(irregular[0]))
	}
	bundle, err := okfreport.Decode(files)
	if err != nil {
		return nil, within(dir, err)
	}
	for i, warning := range bundle.Warnings {
		bundle.Warnings[i] = filepath.Clean(dir) + string(filepath.Separator) + warning // each starts with its page
	}
	return &Loaded{Compendium: bundle.Compendium, Warnings: bundle.Warnings, files: files}, nil
}

// within gives a problem in a bundle the path that the user would open.
func within(dir string, err error) error {
	if problem, ok := errors.AsType[*okfreport.Problem](err); ok {
		problem.Path = filepath.Join(dir, problem.Path)
		return problem
	}
	return fmt.Errorf("%s: %w", dir, err)
}

// OKF returns the compendium as a bundle. If it was read from one, that is the
// bundle's own files, unknown keys and headings included.
func (l *Loaded) OKF() (Files, error) {
	if l.files == nil {
		files, err := ToOKF(l.Compendium)
		if err != nil || !l.editedXML {
			return files, err
		}
		files[okfreport.RootPage] = seal.AddKey(files[okfreport.RootPage], editedXMLKey, "true")
		return okfreport.Seal(files), nil
	}
	files := make(Files, len(l.files))
	for name, data := range l.files {
		if files[name] = data; okf.IsMarkdown(name) {
			files[name] = append(bytes.Clone(bytes.TrimRight(seal.Normal(data), "\n")), '\n')
		}
	}
	return okfreport.Seal(files), nil
}

// Base is a path without the extension of a format: the base that wrote it.
func Base(path string) string {
	path = filepath.Clean(path)
	for _, extension := range []string{OKF.Path(""), XML.Path(""), ".html", PDF.Path(""), DOCX.Path(""), XLSX.Path(""), CSV.Path(""), BibTeX.Path(""), CSLJSON.Path("")} {
		if name := filepath.Base(path); len(name) > len(extension) && strings.EqualFold(name[len(name)-len(extension):], extension) {
			return path[:len(path)-len(extension)]
		}
	}
	return path
}

// Update brings the OKF bundle in dir up to date with c, in one step.
//
// Pages whose text was edited stay byte for byte. Pages that only gained keys or
// headings are rewritten, keep them, and still count as added to. Other files
// stay. A second call with the same c changes nothing.
func Update(dir string, c *contracts.Compendium) error {
	dir = disk.RealPath(dir)
	if err := disk.RecoverDir(dir); err != nil {
		return err
	}
	old, _, err := okfreport.ReadFiles(dir)
	if err != nil {
		return err
	}
	merged, err := okfreport.Merge(old, c)
	if err != nil {
		return within(dir, err)
	}
	changed := Files{}
	for name, data := range merged {
		if !bytes.Equal(data, old[name]) {
			changed[name] = data
		}
	}
	if len(changed) == 0 && len(merged) == len(old) {
		return nil
	}
	return disk.ReplaceDir(dir, changed, func(name string) bool {
		_, stays := merged[name]
		_, wasRead := old[name]
		return stays || !wasRead
	})
}
