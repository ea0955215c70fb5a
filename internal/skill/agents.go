package skill

import (
	"os"
	"os/exec"
	"path/filepath"

	"compendium/internal/base/markdown"
)

// Agent is a coding agent, and where it looks for instructions.
type Agent struct {
	Name string
	// project is a skill's file in a project, and home the one under the home folder
	// that serves every project, if the agent has one. NAME stands for the skill's.
	project, home string
	// header opens a file that is made for one skill.
	header string
	// signs are files and folders, in the project or the home folder, that show the agent to be in use.
	signs []string
}

// Agents returns the agents that skills can be installed for.
func Agents() []Agent {
	const standard = "name: NAME\ndescription: DESCRIPTION\n"
	return []Agent{
		{"pi", ".pi/skills/NAME/SKILL.md", ".pi/agent/skills/NAME/SKILL.md", standard, []string{".pi"}},
		{"claude", ".claude/skills/NAME/SKILL.md", ".claude/skills/NAME/SKILL.md", standard, []string{".claude", "CLAUDE.md"}},
		{"codex", "AGENTS.md", ".codex/AGENTS.md", "", []string{".codex", "AGENTS.md"}},
		{"cursor", ".cursor/rules/NAME.mdc", "", "description: DESCRIPTION\nalwaysApply: true\n", []string{".cursor"}},
		{"copilot", ".github/copilot-instructions.md", "", "", []string{".github", ".copilot"}},
		{"windsurf", ".windsurf/rules/NAME.md", "", "trigger: always_on\n", []string{".windsurf", ".codeium/windsurf"}},
	}
}

// File is where the agent reads a skill, from the project or with global from the
// home folder. It is "" if the agent has no such place.
func (a Agent) File(s Skill, global bool) string {
	if global {
		return s.fill(a.home)
	}
	return s.fill(a.project)
}

// Detected reports whether the agent's program is installed, or one of the folders has its files.
func (a Agent) Detected(folders ...string) bool {
	for _, folder := range folders {
		for _, sign := range a.signs {
			if _, err := os.Stat(filepath.Join(folder, sign)); err == nil {
				return true
			}
		}
	}
	_, err := exec.LookPath(a.Name)
	return err == nil
}

func (a Agent) headerFor(s Skill) string {
	if a.header == "" {
		return ""
	}
	return markdown.Fenced(s.fill(a.header), "")
}
