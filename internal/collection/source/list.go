package source

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ignore"
	"compendium/internal/collection/source/placeholder"
	"compendium/ledger"
)

// listing gathers entries, each file or page once and under a name of its own.
type listing struct {
	includeIgnored bool
	entries        []*entry
	seen           map[string]*entry // by real paths and identities of pages
	names          map[string]bool
	roots          map[string]bool // real paths of the files and folders that the user named
}

func list(inputs []string, includeIgnored bool) (*listing, error) {
	l := &listing{includeIgnored: includeIgnored, seen: map[string]*entry{}, names: map[string]bool{}, roots: map[string]bool{}}
	for _, input := range inputs {
		if ledger.IsWeb(input) {
			l.add(ledger.Identity(input), &entry{name: ledger.Clean(input), address: input})
		} else if err := l.addPath(input); err != nil {
			return nil, fmt.Errorf("source %q: %w", input, fileError(err))
		}
	}
	return l, nil
}

func (l *listing) add(key string, e *entry) {
	if earlier := l.seen[key]; earlier != nil {
		if e.err == nil {
			earlier.err = nil // a file that its folder skips is still read if the user names it too
		}
		earlier.inFolder = earlier.inFolder && e.inFolder
		return
	}
	l.seen[key] = e
	if e.path != "" {
		// Names are composed, as macOS may not store them, and must survive JSON.
		wanted := norm.NFC.String(strings.ToValidUTF8(e.name, "\ufffd"))
		e.name = wanted
		for n := 2; l.names[e.name]; n++ {
			e.name = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(wanted, path.Ext(wanted)), n, path.Ext(wanted))
		}
		l.names[e.name] = true
	}
	l.entries = append(l.entries, e)
}

func (l *listing) addPath(input string) error {
	info, err := os.Stat(input)
	if err != nil {
		if _, stub := os.Stat(filepath.Join(filepath.Dir(input), "."+filepath.Base(input)+".icloud")); stub == nil {
			return placeholder.ErrInICloud
		}
		return err
	}
	absolute, err := filepath.Abs(input)
	if err != nil {
		return err
	}
	root, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return err
	}
	l.roots[root] = true
	name := strings.Trim(filepath.Base(absolute), `/\`)
	if !info.IsDir() {
		l.add(root, &entry{name: name, path: root, ignored: ignore.At(filepath.Dir(root)).Ignores(filepath.Base(root))})
		return nil
	}
	// Whoever names an ignored folder means it to be read, but for what it ignores itself.
	rules := map[string]*ignore.Folder{root: ignore.At(root)}
	allIgnored := rules[root].IsIgnored()
	if allIgnored {
		rules[root] = rules[root].Alone()
	}
	return filepath.WalkDir(root, func(file string, d fs.DirEntry, err error) error {
		if file == root {
			return err
		}
		own, inICloud := placeholder.InICloud(d.Name())
		if !inICloud {
			own = d.Name()
		}
		e := &entry{name: strings.TrimPrefix(path.Join(name, filepath.ToSlash(filepath.Dir(file)[len(root):]), own), "/"), path: file, inFolder: true}
		folder := rules[filepath.Dir(file)]
		switch {
		case d.IsDir() && content.IsBookkeeping(own+"/"):
			return fs.SkipDir
		case !d.IsDir() && (content.IsBookkeeping(own) || isRunsOutput(file)):
			return nil
		case d.IsDir() && err == nil:
			rules[file] = folder.Child(d.Name())
			return nil
		}
		ignored := folder.Ignores(own)
		switch e.ignored = ignored || allIgnored; {
		case ignored && !l.includeIgnored:
			e.err = unreadable(IgnoredByGit)
		case err != nil:
			e.err = fileError(err)
		case inICloud:
			e.err = placeholder.ErrInICloud
		case d.Type()&fs.ModeSymlink != 0:
			// A target inside the folder is read under its own name.
			if target, err := filepath.EvalSymlinks(file); err == nil && strings.HasPrefix(target, root+string(filepath.Separator)) {
				return nil
			}
			e.err = unreadable("link that leaves the folder")
		case formatOfName(d.Name()) == nil && !isRecognised(file, d):
			e.err = unreadable(UnsupportedFormat)
		}
		l.add(file, e)
		return nil
	})
}

// narrow keeps the entries that match one of some patterns. See [Loader.Paths].
func (l *listing) narrow(patterns []string) error {
	kept := map[*entry]bool{}
	for _, pattern := range patterns {
		onDisk, matches := disk.RealPath(pattern), 0
		for _, e := range l.entries {
			if matchesParts(pattern, e.name) || slices.Contains(slices.Collect(upFrom(e.path)), onDisk) {
				kept[e], matches = true, matches+1
			}
		}
		if matches == 0 {
			return fmt.Errorf("no file in the sources matches --path %s; for a part of a name, write %s", text.ShellWord(pattern), text.ShellWord("*"+strings.Trim(path.Base(pattern), "*")+"*"))
		}
	}
	l.entries = slices.DeleteFunc(l.entries, func(e *entry) bool { return len(patterns) > 0 && !kept[e] })
	return nil
}

// matchesParts reports whether a pattern matches some parts of a name that follow one another.
func matchesParts(pattern, name string) bool {
	pattern = strings.ToLower(norm.NFC.String(path.Clean(filepath.ToSlash(pattern))))
	parts, count := strings.Split(strings.ToLower(name), "/"), strings.Count(pattern, "/")+1
	for i := 0; i+count <= len(parts); i++ {
		some := strings.Join(parts[i:i+count], "/")
		for _, candidate := range []string{some, strings.TrimSuffix(some, path.Ext(some))} {
			if matched, _ := path.Match(pattern, candidate); matched || pattern == candidate { // a malformed pattern is a plain name
				return true
			}
		}
	}
	return false
}

// screen says why a file that is only in a named folder is not worth reading, or not safe to.
func (e *entry) screen() error {
	format := formatOfName(e.path)
	if !e.inFolder || format == nil || format.Screen == nil {
		return nil
	}
	file, err := os.Open(e.path)
	if err != nil {
		return fileError(err)
	}
	defer file.Close()
	data := bufio.NewReader(file)
	if opening, _ := data.Peek(512); formatOfBytes(opening) != nil { // Peek fails on a shorter file, but returns it
		return nil // it is not what its name says
	}
	return format.Screen(e.name, data)
}

// isRecognised looks into a file named .xml, which is a document only in some vocabularies.
func isRecognised(name string, d fs.DirEntry) bool {
	if !strings.EqualFold(filepath.Ext(name), ".xml") || !d.Type().IsRegular() {
		return false
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	opening, _ := io.ReadAll(io.LimitReader(file, 4<<10)) // what could be read is enough to go by
	return formatOfBytes(opening) != nil
}
