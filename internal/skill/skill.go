// Package skill teaches coding agents to use a project's wiki. It writes one
// marked block into the file that an agent reads, and touches nothing else.
package skill

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"compendium/internal/disk"
)

// Text is the skill.
//
//go:embed skill.md
var Text string

const (
	begin = "<!-- compendium wiki skill: begin (reinstalling replaces this block) -->"
	end   = "<!-- compendium wiki skill: end -->"

	description = "Read and keep the project's wiki. Use for questions about decisions, architecture, people or conventions, and when asked to remember something."
	skillHeader = "---\nname: compendium-wiki\ndescription: " + description + "\n---\n"
)

// Agent is a coding agent, and where it looks for instructions.
type Agent struct {
	Name string
	// Project is the file in a project. Home is the one under the home folder
	// that serves every project, if the agent has one.
	Project, Home string
	// header opens a file that is made for the skill.
	header string
}

// Agents returns the agents that the skill can be installed for.
func Agents() []Agent {
	return []Agent{
		{"pi", ".pi/skills/compendium-wiki/SKILL.md", ".pi/agent/skills/compendium-wiki/SKILL.md", skillHeader},
		{"claude", ".claude/skills/compendium-wiki/SKILL.md", ".claude/skills/compendium-wiki/SKILL.md", skillHeader},
		{"codex", "AGENTS.md", ".codex/AGENTS.md", ""},
		{"cursor", ".cursor/rules/compendium-wiki.mdc", "", "---\ndescription: " + description + "\nalwaysApply: true\n---\n"},
		{"copilot", ".github/copilot-instructions.md", "", ""},
		{"windsurf", ".windsurf/rules/compendium-wiki.md", "", "---\ntrigger: always_on\n---\n"},
	}
}

// Install puts the skill in file, or brings it up to date, and reports whether
// the file changed.
func (a Agent) Install(file string) (bool, error) {
	f, err := read(file)
	if err != nil {
		return false, err
	}
	block := f.native(begin + "\n" + strings.ReplaceAll(Text, "\r\n", "\n") + end)
	switch {
	case f.start >= 0:
		return f.write(f.content[:f.start] + block + f.content[f.end:])
	case f.content == "" && a.header == "":
		return f.write(block + "\n")
	case f.content == "":
		return f.write(a.header + "\n" + block + "\n")
	case strings.HasSuffix(f.content, "\n"):
		return f.write(f.content + f.newline + block + f.newline)
	}
	return f.write(f.content + f.newline + f.newline + block) // it had no final line end, and gains none
}

// Uninstall undoes [Agent.Install], and reports whether the file changed. A file
// that then holds nothing of anyone's is removed, with the folders that leaves empty.
func (a Agent) Uninstall(file string) (bool, error) {
	f, err := read(file)
	if err != nil || f.start < 0 {
		return false, err
	}
	before, after := f.content[:f.start], f.content[f.end:]
	// The blank line above the block goes with it, if a person has left it there.
	if above, blank := strings.CutSuffix(before, f.newline+f.newline); blank && after == "" {
		before = above
	} else if blank {
		before = above + f.newline
	}
	rest := before + strings.TrimPrefix(after, f.newline)
	if rest != f.native(a.header) || f.path != file {
		return f.write(rest)
	}
	if err := os.Remove(file); err != nil {
		return false, err
	}
	a.removeEmptyFolders(file)
	return true, nil
}

// removeEmptyFolders removes those between file and the project or home folder.
func (a Agent) removeEmptyFolders(file string) {
	for _, own := range []string{a.Home, a.Project} {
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

func read(file string) (instructions, error) {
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
	if slices.Contains(data, 0) {
		return f, fmt.Errorf("%s is not UTF-8, which agents expect; save it as UTF-8 and try again", file)
	}
	if f.content = string(data); strings.Contains(f.content, "\r\n") {
		f.newline = "\r\n"
	}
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
