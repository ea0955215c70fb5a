// Package skill teaches coding agents to use this program. It writes one marked
// block for each skill into the file that an agent reads, and touches nothing else.
package skill

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"compendium/internal/base/disk"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/okf"
)

// Each folder is a skill: a SKILL.md with a description in its frontmatter.
//
//go:embed skills
var folders embed.FS

// Skill is one set of instructions.
type Skill struct{ Name, Description, Text string }

// All returns the skills, by name.
func All() (skills []Skill) {
	entries, _ := folders.ReadDir("skills") // they are embedded
	for _, entry := range entries {
		data, _ := folders.ReadFile("skills/" + entry.Name() + "/SKILL.md")
		doc := okf.Parse(entry.Name(), data)
		skills = append(skills, Skill{entry.Name(), doc.Description, strings.TrimLeft(doc.Body, "\n")})
	}
	return skills
}

func (s Skill) begin() string {
	return "<!-- compendium " + s.Name + " skill: begin (reinstalling replaces this block) -->"
}

func (s Skill) end() string { return "<!-- compendium " + s.Name + " skill: end -->" }

func (s Skill) fill(pattern string) string {
	description, _ := markdown.YAML(s.Description) // a string always encodes
	return strings.NewReplacer("NAME", "compendium-"+s.Name, "DESCRIPTION", strings.TrimSpace(description)).Replace(pattern)
}

// Install puts the skill in file, or brings it up to date, and reports whether
// the file changed.
func (p Place) Install(s Skill, file string) (bool, error) {
	f, err := read(s, file)
	if err != nil {
		return false, err
	}
	block := f.native(s.begin() + "\n" + s.Text + s.end())
	switch {
	case strings.ContainsRune(f.content, 0):
		return false, fmt.Errorf("%s is not UTF-8, which agents expect; save it as UTF-8 and try again", file)
	case f.start >= 0:
		return f.write(f.content[:f.start] + block + f.content[f.end:])
	case f.content == "":
		return f.write(p.headerFor(s) + "\n" + block + "\n")
	case strings.HasSuffix(f.content, "\n"):
		return f.write(f.content + f.newline + block + f.newline)
	}
	return f.write(f.content + f.newline + f.newline + block) // it had no final line end, and gains none
}

// Uninstall undoes [Place.Install], and reports whether the file changed. A file
// that then holds nothing of anyone's is removed, with the folders that leaves empty.
func (p Place) Uninstall(s Skill, file string) (bool, error) {
	f, err := read(s, file)
	if err != nil || f.start < 0 {
		return false, err
	}
	before, after := f.content[:f.start], f.content[f.end:]
	// The blank line above the block goes with it, if a person has left it there.
	if above, blank := strings.CutSuffix(before, f.newline+f.newline); blank && after == "" {
		before = above
	} else if blank {
		before = above + f.newline
	} else if before == "" {
		after = strings.TrimPrefix(after, f.newline) // at the top of the file, the blank line is below it
	}
	rest := before + strings.TrimPrefix(after, f.newline)
	// Each release may describe a skill in other words.
	if description().ReplaceAllString(rest, "") != description().ReplaceAllString(f.native(p.headerFor(s)), "") || f.path != file {
		return f.write(rest)
	}
	if err := os.Remove(file); err != nil {
		return false, err
	}
	p.removeEmptyFolders(s, file)
	return true, nil
}

var description = text.Pattern(`(?m)^description: .*`)

// removeEmptyFolders removes those between file and the project or home folder.
func (p Place) removeEmptyFolders(s Skill, file string) {
	for _, own := range []string{p.File(s, true), p.File(s, false)} {
		if own == "" || !strings.HasSuffix("/"+filepath.ToSlash(file), "/"+own) {
			continue
		}
		for range strings.Count(own, "/") {
			file = filepath.Dir(file)
			// Remove refuses a folder that holds anything, but would take a link to one.
			if info, err := os.Lstat(file); err != nil || !info.IsDir() || os.Remove(file) != nil {
				break
			}
		}
		return
	}
}

// instructions is a file, with the skill's block from start to end, or -1.
type instructions struct {
	path, content, newline string
	start, end             int
}

func read(s Skill, file string) (instructions, error) {
	f := instructions{path: file, newline: "\n"}
	// AGENTS.md is often a link to CLAUDE.md, and must stay one.
	if info, err := os.Lstat(file); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if f.path, err = filepath.EvalSymlinks(file); err != nil {
			return f, err
		}
	}
	data, err := os.ReadFile(f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return f, err
	}
	if f.content = string(data); strings.Contains(f.content, "\r\n") {
		f.newline = "\r\n"
	}
	begin, end := s.begin(), s.end()
	f.start, f.end = strings.Index(f.content, begin), strings.Index(f.content, end)
	if begins, ends := strings.Count(f.content, begin), strings.Count(f.content, end); begins != ends || begins > 1 || f.end < f.start {
		return f, fmt.Errorf("%s does not have one begin and one end marker of the skill, in order; mend or delete them by hand", file)
	}
	f.end += len(end)
	return f, nil
}

func (f instructions) native(s string) string { return strings.ReplaceAll(s, "\n", f.newline) }

func (f instructions) write(content string) (bool, error) {
	if content == f.content {
		return false, nil
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
		return false, err
	}
	return true, disk.WriteFile(f.path, []byte(content))
}
