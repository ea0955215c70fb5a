package render

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"compendium/internal/base/disk"
	"compendium/okf"
	"compendium/render/internal/display"
	"compendium/render/internal/site"
	"compendium/render/okfreport"
)

// ErrOverlap marks an output that would replace its own input or the current
// folder, or land inside the input.
var ErrOverlap = errors.New("choose another --output")

// Convert reads the OKF folder or XML file at input and saves it as [Write]
// does. A library, or any other OKF bundle, can be converted to HTML only. To
// read a library while others may write to it, call this inside library.View.
func Convert(input, base string, formats []Format, opts Options) (Written, error) {
	loaded, err := Load(input)
	if info, _ := os.Stat(input); err != nil && (!errors.Is(err, ErrNotCompendium) || info == nil || !info.IsDir()) {
		return Written{Paths: []string{}}, err
	}
	written, err := write(base, formats, opts, input, func(format Format) (out output, _ error) {
		switch {
		case loaded == nil && format == HTML:
			return buildSite(input, opts)
		case loaded == nil:
			return out, fmt.Errorf("a library or another bundle renders only as html, and %w", err)
		}
		return loaded.build(format, opts)
	})
	if loaded != nil {
		written.Warnings = append(loaded.Warnings, written.Warnings...)
	}
	return written, err
}

// build makes one format. Unlike the function build, it keeps the pictures and unknown keys of the folder that was read.
func (l *Loaded) build(format Format, opts Options) (out output, err error) {
	switch format {
	case OKF:
		out.folder, err = l.OKF()
	case HTML:
		out.folder, err = site.Report(display.New(l.Compendium, l.files).WithPages(opts.Evidence))
	default:
		return build(l.Compendium, format, opts)
	}
	return out, err
}

// DefaultBase is the base for outputs beside input.
func DefaultBase(input string) string {
	if name := filepath.Base(input); name == "." || name == ".." {
		if absolute, err := filepath.Abs(input); err == nil {
			input = absolute
		}
	}
	if base := Base(input); base != filepath.Clean(input) {
		return base
	}
	return filepath.Clean(input) + "-site" // the site's folder cannot have the input's name
}

// checkApart refuses an output that overlaps its input, even under Force, which nobody gives in order to lose the input.
func checkApart(input, target string) error {
	if input == "" {
		return nil
	}
	switch from, to := disk.RealPath(input), disk.RealPath(target); {
	case from == to:
		return fmt.Errorf("%s is the input itself: %w", target, ErrOverlap)
	case isInside(from, to):
		return fmt.Errorf("%s holds the input: %w", target, ErrOverlap)
	case isInside(to, from) && !okfreport.Hidden(filepath.ToSlash(to[len(from):])):
		return fmt.Errorf("%s is inside the input: %w", target, ErrOverlap)
	}
	return nil
}

func isInside(path, dir string) bool { return strings.HasPrefix(path, dir+string(filepath.Separator)) }

// buildSite renders a folder that is not one compendium.
func buildSite(dir string, opts Options) (out output, err error) {
	if index, err := okf.ReadFile(dir, "compendiums/index.md"); err == nil && strings.Contains(string(index), "# Compendiums") {
		return buildLibrary(filepath.Join(dir, "compendiums"))
	}
	bundle, err := okf.Load(dir)
	if err != nil {
		return out, err
	}
	if len(bundle.Pages) == 0 {
		return out, fmt.Errorf("%s holds no Markdown page%s", dir, Suggest(dir, OKF, XML))
	}
	for _, p := range bundle.Problems() {
		if p.Code == okf.Unreadable || p.Code == okf.InvalidFrontmatter || p.Code == okf.InvalidUTF8 || p.Code == okf.Symlink {
			p.Path = filepath.Join(dir, p.Path)
			out.warnings = append(out.warnings, p.Error())
		}
	}
	out.folder, err = site.Bundle(bundle, filepath.Base(disk.RealPath(dir)), opts.Originals)
	return out, err
}

func buildLibrary(entries string) (out output, err error) {
	children, err := os.ReadDir(entries)
	if err != nil {
		return out, err
	}
	reports := map[string]*display.Report{}
	for _, child := range children {
		if !child.IsDir() || okfreport.Hidden(child.Name()) {
			continue
		}
		loaded, err := Load(filepath.Join(entries, child.Name()))
		if err != nil {
			out.warnings = append(out.warnings, "left out: "+err.Error())
			continue
		}
		reports[child.Name()], out.warnings = display.New(loaded.Compendium, loaded.files), append(out.warnings, loaded.Warnings...)
	}
	out.folder, err = site.Library(reports)
	return out, err
}
