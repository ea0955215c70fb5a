package skill

import (
	"os"
	"os/exec"
	"path/filepath"

	"compendium/internal/base/markdown"
)

// Agent is a coding agent, and where it looks for skills.
type Agent struct {
	Name string
	Place
	// Former is where earlier releases put the skills, in files that every conversation loads.
	Former Place
	// signs are files and folders, in the project or the home folder, that show the agent to be in use.
	signs []string
}

// Place is where skills are kept.
type Place struct {
	// project is a skill's file in a project, and home the one under the home folder
	// that serves every project, if there is one. NAME stands for the skill's.
	project, home string
	// header opens a file that is made for one skill.
	header string
}

// Agents returns the agents that skills can be installed for.
func Agents() []Agent {
	under := func(project, home string) Place {
		return Place{project + "/skills/NAME/SKILL.md", home + "/skills/NAME/SKILL.md", "name: NAME\ndescription: DESCRIPTION\n"}
	}
	shared := under(".agents", ".agents")
	return []Agent{
		{"pi", under(".pi", ".pi/agent"), Place{}, []string{".pi"}},
		{"claude", under(".claude", ".claude"), Place{}, []string{".claude", "CLAUDE.md"}},
		{"codex", shared, Place{"AGENTS.md", ".codex/AGENTS.md", ""}, []string{".codex", "AGENTS.md", ".agents"}},
		{"cursor", shared, Place{".cursor/rules/NAME.mdc", "", "description: DESCRIPTION\nalwaysApply: true\n"}, []string{".cursor"}},
		{"copilot", shared, Place{".github/copilot-instructions.md", "", ""}, []string{".github", ".copilot"}},
		{"gemini", shared, Place{}, []string{".gemini", "GEMINI.md"}},
		{"windsurf", under(".windsurf", ".codeium/windsurf"), Place{".windsurf/rules/NAME.md", "", "trigger: always_on\n"}, []string{".windsurf", ".codeium/windsurf"}},
	}
}

// File is a skill's path from the project or, with global, from the home folder. It is "" if there is none.
func (p Place) File(s Skill, global bool) string {
	if global {
		return s.fill(p.home)
	}
	return s.fill(p.project)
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

func (p Place) headerFor(s Skill) string {
	if p.header == "" {
		return ""
	}
	return markdown.Fenced(s.fill(p.header), "")
}
