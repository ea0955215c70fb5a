// Package ignore says which files git ignores. It reads the rules itself, so that
// they hold in a folder that is no repository and on a machine without git.
package ignore

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"compendium/internal/base/git"
	"compendium/internal/base/text"
)

// Folder holds the rules in force in one folder.
type Folder struct {
	path    string
	rules   []rule // the later wins
	ignored bool
	repo    *repository
}

type rule struct {
	base                string // the folder that the pattern is relative to
	pattern             *regexp.Regexp
	negated, onlyFolder bool
}

type repository struct {
	ignoresCase bool
	tracked     func() map[string]bool // by absolute path, with the folders that lead to each file
}

// At returns the rules for an absolute path, from the root of its repository down.
func At(path string) *Folder {
	for top := path; ; top = filepath.Dir(top) {
		if isRepository(top) {
			folder := (&Folder{}).enter(top)
			for name := range strings.FieldsFuncSeq(path[len(top):], func(r rune) bool { return r == filepath.Separator }) {
				folder = folder.Child(name)
			}
			return folder
		}
		if top == filepath.Dir(top) {
			return (&Folder{}).enter(path)
		}
	}
}

// IsIgnored reports whether the folder itself is ignored, and holds no tracked file.
func (f *Folder) IsIgnored() bool { return f.ignored && !f.isTracked(f.path) }

// Alone returns the folder with only the rules of its own .gitignore.
func (f *Folder) Alone() *Folder { return (&Folder{repo: f.repo}).enter(f.path) }

// Child returns the rules for a folder inside f.
func (f *Folder) Child(name string) *Folder {
	path := filepath.Join(f.path, name)
	child := *f
	child.ignored = f.ignored || f.matches(path, true)
	return child.enter(path)
}

// Ignores reports whether git ignores the file of that name in f. A tracked file is never ignored.
func (f *Folder) Ignores(name string) bool {
	path := filepath.Join(f.path, name)
	return (f.ignored || f.matches(path, false)) && !f.isTracked(path)
}

func (f *Folder) isTracked(path string) bool {
	return f.repo != nil && f.repo.tracked()[norm.NFC.String(path)]
}

func (f *Folder) enter(path string) *Folder {
	f.path = path
	// A repository inside an ignored folder is still ignored by the one around it.
	if isRepository(path) && !f.ignored {
		f.rules, f.repo = nil, openRepository(path)
		f.read(globalExcludes(path))
		f.read(filepath.Join(commonDir(path), "info", "exclude"))
	}
	f.read(filepath.Join(path, ".gitignore"))
	return f
}

func (f *Folder) matches(path string, isFolder bool) bool {
	for _, r := range slices.Backward(f.rules) {
		relative := strings.TrimPrefix(filepath.ToSlash(path[len(r.base):]), "/")
		if (isFolder || !r.onlyFolder) && r.pattern.MatchString(norm.NFC.String(relative)) {
			return !r.negated
		}
	}
	return false
}

func (f *Folder) read(file string) {
	f.rules = slices.Clip(f.rules) // sibling folders share what came before
	for line := range strings.Lines(readText(file)) {
		line = strings.TrimRight(line, "\r\n")
		for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
			line = line[:len(line)-1]
		}
		if line == "" || line[0] == '#' {
			continue
		}
		r := rule{base: f.path}
		line, r.negated = strings.CutPrefix(line, "!")
		line, r.onlyFolder = strings.CutSuffix(line, "/")
		expression := expressionOf(norm.NFC.String(line))
		if f.repo != nil && f.repo.ignoresCase {
			expression = "(?i)" + expression
		}
		if r.pattern, _ = regexp.Compile(expression); r.pattern != nil { // to git, a malformed pattern matches nothing
			f.rules = append(f.rules, r)
		}
	}
}

var globPiece = text.Pattern(`\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\*+|.`)

func expressionOf(glob string) string {
	expression := "(?s)^"
	if !strings.Contains(glob, "/") {
		expression += "(?:.*/)?"
	}
	segments := strings.Split(strings.TrimPrefix(glob, "/"), "/")
	for i, segment := range segments {
		switch isLast := i == len(segments)-1; {
		case segment == "**" && isLast:
			expression += ".+"
		case segment == "**":
			expression += "(?:.*/)?"
		case isLast:
			expression += globPiece().ReplaceAllStringFunc(segment, pieceExpression)
		default:
			expression += globPiece().ReplaceAllStringFunc(segment, pieceExpression) + "/"
		}
	}
	return expression + "$"
}

func pieceExpression(piece string) string {
	switch {
	case piece[0] == '*':
		return "[^/]*"
	case piece == "?":
		return "[^/]"
	case strings.HasPrefix(piece, "[!"):
		return "[^/" + piece[2:]
	case piece[0] == '[':
		return piece
	}
	return regexp.QuoteMeta(strings.TrimPrefix(piece, `\`))
}

// readText is empty for anything but a regular file, since a pipe could block for ever.
func readText(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > 4<<20 {
		return ""
	}
	data, _ := os.ReadFile(file) // git, too, goes on without a file that it cannot read
	s, _ := text.Decode(data)
	return s
}

func isRepository(path string) bool {
	_, err := os.Lstat(filepath.Join(path, ".git"))
	return err == nil
}

func openRepository(top string) *repository {
	return &repository{
		ignoresCase: askGit(top, "config", "--bool", "core.ignoreCase") == "true",
		tracked: sync.OnceValue(func() map[string]bool {
			tracked := map[string]bool{}
			for name := range strings.SplitSeq(askGit(top, "ls-files", "-z"), "\x00") {
				for path := filepath.Join(top, name); len(path) > len(top); path = filepath.Dir(path) {
					tracked[norm.NFC.String(path)] = true
				}
			}
			return tracked
		}),
	}
}

// commonDir finds the repository's own files, which a work tree or submodule keeps elsewhere.
func commonDir(top string) string {
	dir := cmp.Or(askGit(top, "rev-parse", "--git-common-dir"), ".git")
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(top, dir)
}

func globalExcludes(top string) string {
	home, _ := os.UserHomeDir() // without one there is no such file
	standard := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
	return cmp.Or(askGit(top, "config", "--path", "core.excludesFile"), standard)
}

// askGit is empty on any failure. No file then counts as tracked, which is the safe mistake.
func askGit(top string, args ...string) string {
	// A repository's settings could name a program to run as its file monitor.
	out, _ := git.Run(context.Background(), top, "", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	return strings.TrimRight(out, "\r\n")
}
