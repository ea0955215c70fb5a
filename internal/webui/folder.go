package webui

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"compendium/internal/journal"
	"compendium/ledger"
	"compendium/render"
	"compendium/render/okfreport"
	"compendium/wiki"
)

// runsName is where new runs go when the folder is itself a bundle, which their files would spoil.
const runsName = ".research"

// folder is all that the server may read. A name is a slash-separated path from its top.
type folder struct {
	// dir and sources are absolute, with their links followed.
	dir     string
	sources []string
}

func openFolder(dir string, sources []string) (f folder, err error) {
	if f.dir, err = realPath(dir); err != nil {
		return f, fmt.Errorf("there is no folder %s; make it, or name another", dir)
	}
	if !isFolder(f.dir) {
		return f, fmt.Errorf("%s is a file; name the folder that holds it", dir)
	}
	for _, typed := range sources {
		source := typed
		if !ledger.IsWeb(typed) {
			if source, err = realPath(typed); err != nil {
				return f, fmt.Errorf("--sources %q: %w", typed, errors.Unwrap(err))
			}
		}
		f.sources = append(f.sources, source)
	}
	return f, nil
}

func realPath(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func isFolder(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// within returns the name of a file under root, once its links are followed. The file need not exist.
func within(root, file string) (name string, ok bool) {
	target, err := filepath.EvalSymlinks(file)
	if err != nil && !exists(file) && filepath.Dir(file) != file {
		parent, ok := within(root, filepath.Dir(file))
		return path.Join(parent, filepath.Base(file)), ok
	}
	relative, failed := filepath.Rel(root, target)
	return filepath.ToSlash(relative), err == nil && failed == nil && filepath.IsLocal(relative)
}

// isHidden reports whether a name is or is in a dot-file, which may hold keys. Our own dot-folders do not count.
func isHidden(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") && part != "." && part != wiki.DirName && part != runsName
	})
}

func (f folder) join(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

func (f folder) holds(file string) bool {
	_, ok := within(f.dir, file)
	return ok
}

// locate returns the path of a name that a browser sent. It refuses one that
// leaves the folder, or beside which a file of the same run is a link that does.
func (f folder) locate(name string) (string, error) {
	file := f.join(name)
	if found, ok := within(f.dir, file); !fs.ValidPath(name) || !ok || isHidden(name) || isHidden(found) {
		return "", errNoPage
	}
	if name == "." {
		return file, nil
	}
	base := filepath.Base(render.Base(string(journal.BaseOf(file))))
	siblings, _ := os.ReadDir(filepath.Dir(file)) // a run that is starting may have no folder yet
	for _, sibling := range siblings {
		if sibling.Type()&fs.ModeSymlink == 0 || !strings.HasPrefix(sibling.Name(), base+".") {
			continue
		}
		if found, ok := within(f.dir, filepath.Join(filepath.Dir(file), sibling.Name())); !ok || isHidden(found) {
			return "", refusal{http.StatusForbidden, sibling.Name() + " is a link to a file that this server does not read."}
		}
	}
	return file, nil
}

// source checks a document, folder or web address that is to be researched.
func (f folder) source(typed string) (string, error) {
	if ledger.IsWeb(typed) {
		return typed, nil
	}
	file := filepath.Clean(typed)
	if !filepath.IsAbs(file) {
		file = f.join(typed)
	}
	for _, root := range append(slices.Clone(f.sources), f.dir) {
		switch name, ok := within(root, file); {
		case !ok || isHidden(name):
		case !exists(file):
			return "", fmt.Errorf("there is no file or folder %s", file)
		default:
			return file, nil
		}
	}
	return "", fmt.Errorf("%s is hidden, or outside this folder; to read it, start the server again and name it with --sources", typed)
}

func (f folder) checkSources(typed []string) (sources []string, _ error) {
	for _, one := range typed {
		source, err := f.source(one)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return sources, nil
}

// freeName returns a name for a new run, such that neither it nor its plan meets another's files.
func (f folder) freeName(slug string, taken func(name string) bool) string {
	if exists(f.join("index.md")) {
		slug = path.Join(runsName, slug)
	}
	for n, name := 2, slug; ; n, name = n+1, fmt.Sprint(slug, "-", n) {
		if !taken(name) && !exists(f.join(titleFile(name))) && !taken(name+planSuffix) && !slices.ContainsFunc(
			[]string{"", journal.StateSuffix, render.OKF.Path(""), ".evidence", planSuffix + journal.StateSuffix, planSuffix + ".yaml"},
			func(suffix string) bool { return exists(f.join(name+suffix)) || f.isRemoved(name+suffix) }) {
			return name
		}
	}
}

// contents are the names of what a folder holds. A run's name has no suffix.
type contents struct {
	runs, reports, wikis []string
}

// scan looks a few levels down, a level at a time, so that a large tree cannot hide what is at its top.
func (f folder) scan() (found contents) {
	const deepest, mostFolders = 4, 2_000
	for level, depth, visited := []string{"."}, 0, 0; len(level) > 0 && depth <= deepest; depth++ {
		var below []string
		for _, dir := range level[:min(len(level), mostFolders-visited)] {
			below, visited = append(below, found.add(f, dir)...), visited+1
		}
		level = below
	}
	return found
}

// add notes what one folder is or holds, and returns the folders in it that are worth a look.
func (c *contents) add(f folder, dir string) (below []string) {
	entries, _ := os.ReadDir(f.join(dir)) // a folder that cannot be read has nothing to show
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name && e.Type().IsRegular() })
	}
	isBundle := has("index.md")
	switch {
	case isBundle && has(okfreport.RootPage):
		c.reports = append(c.reports, dir)
	case isBundle && (has("log.md") || path.Base(dir) == wiki.DirName):
		c.wikis = append(c.wikis, dir)
	default:
		isBundle = false
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch run, isRun := strings.CutSuffix(name, journal.StateSuffix); {
		case isHidden(entry.Name()) || isBundle && entry.Name() != runsName:
		case isRun && entry.Type().IsRegular():
			c.runs = append(c.runs, run)
		case !entry.IsDir() || entry.Name() == "node_modules" || path.Ext(name) == ".evidence":
		case path.Ext(name) == render.OKF.Path("") && exists(f.join(path.Join(name, okfreport.RootPage))):
			c.reports = append(c.reports, name)
		default:
			below = append(below, name)
		}
	}
	return below
}
