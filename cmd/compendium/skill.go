package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"compendium/internal/skill"
	"compendium/wiki"
)

type skillEdit func(place skill.Place, s skill.Skill, file string) (changed bool, err error)

type skillResult struct {
	Agent   string `json:"agent"`
	Skill   string `json:"skill"`
	File    string `json:"file"`
	Changed bool   `json:"changed"`
	// RemovedFrom is the file in which an earlier release had put the skill.
	RemovedFrom string `json:"removed_from,omitempty"`
}

func newSkillCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "skill", Short: "Teach a coding agent to use compendium"}
	cmd.AddCommand(
		newSkillEditCommand("install", "Put the skills where an agent looks for them", skill.Place.Install),
		newSkillEditCommand("uninstall", "Take the skills away from an agent", skill.Place.Uninstall),
		&cobra.Command{Use: "show [NAME]", Short: "Print the skills, or one of them", Args: cobra.MaximumNArgs(1), RunE: showSkills},
	)
	return cmd
}

func showSkills(cmd *cobra.Command, args []string) error {
	var names, texts []string
	for _, s := range skill.All() {
		if names = append(names, s.Name); len(args) == 0 || args[0] == s.Name {
			texts = append(texts, s.Text)
		}
	}
	if texts == nil {
		return usageError(fmt.Errorf("there is no skill %q; choose from %s", args[0], strings.Join(names, ", ")))
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), strings.Join(texts, "\n"))
	return err
}

func newSkillEditCommand(name, short string, edit skillEdit) *cobra.Command {
	var global bool
	cmd := &cobra.Command{
		Use:   name + " pi|claude|codex|cursor|copilot|gemini|windsurf|all",
		Short: short,
		Long: short + `. Only their own marked blocks
are touched. The project is the folder that holds .llm-wiki, or else this one.
"install all" takes the agents that are installed, or have files here or at home.
codex, cursor, copilot and gemini share one copy, in .agents/skills.`,
		Args:      cobra.MatchAll(cobra.MinimumNArgs(1), cobra.OnlyValidArgs),
		ValidArgs: []string{"all"},
		RunE:      func(cmd *cobra.Command, args []string) error { return editSkills(cmd, args, global, edit) },
	}
	for _, agent := range skill.Agents() {
		cmd.ValidArgs = append(cmd.ValidArgs, agent.Name)
	}
	cmd.Flags().BoolVar(&global, "global", false, "for all your projects")
	return cmd
}

// chosenAgents returns those that the names choose.
func chosenAgents(cmd *cobra.Command, names []string, root string) (chosen []skill.Agent) {
	home, _ := os.UserHomeDir() // without one, only the project is looked at
	for _, agent := range skill.Agents() {
		if slices.Contains(names, agent.Name) || slices.Contains(names, "all") && (cmd.Name() == "uninstall" || agent.Detected(root, home)) {
			chosen = append(chosen, agent)
		}
	}
	if chosen == nil {
		warn(cmd, "no coding agent was detected; name yours, as in: compendium skill install claude")
	}
	return chosen
}

func editSkills(cmd *cobra.Command, names []string, global bool, edit skillEdit) (err error) {
	root := projectDir()
	if global {
		if root, err = os.UserHomeDir(); err != nil {
			return err
		}
	}
	results := []skillResult{}
	for _, agent := range chosenAgents(cmd, names, root) {
		for _, s := range skill.All() {
			result, failure := edit.apply(agent, s, root, global)
			if err = errors.Join(err, failure); failure != nil {
				break
			}
			// Agents that share a file share the change to it.
			result.Changed = result.Changed || slices.ContainsFunc(results, func(r skillResult) bool { return r.File == result.File && r.Changed })
			if results = append(results, result); wantsJSON(cmd) {
				continue
			}
			const row = "%-9s %-9s %-12s %s\n"
			fmt.Fprintf(cmd.OutOrStdout(), row, agent.Name, s.Name, map[bool]string{true: cmd.Name() + "ed", false: "unchanged"}[result.Changed], printable(result.File))
			if result.RemovedFrom != "" {
				fmt.Fprintf(cmd.OutOrStdout(), row, agent.Name, s.Name, "removed from", printable(result.RemovedFrom))
			}
		}
	}
	if wantsJSON(cmd) {
		err = errors.Join(err, printJSON(cmd, results))
	}
	return err
}

// apply edits the agent's copy of a skill, and then takes away any that an earlier release left elsewhere.
func (edit skillEdit) apply(agent skill.Agent, s skill.Skill, root string, global bool) (result skillResult, err error) {
	result = skillResult{Agent: agent.Name, Skill: s.Name, File: filepath.Join(root, agent.File(s, global))}
	former := agent.Former.File(s, global)
	if result.Changed, err = edit(agent.Place, s, result.File); err != nil || former == "" {
		return result, err
	}
	former = filepath.Join(root, former)
	removed, err := agent.Former.Uninstall(s, former)
	if removed {
		result.RemovedFrom = former
	}
	return result, err
}

// projectDir is the folder that holds the project's wiki, or else the current one.
func projectDir() string {
	if found, err := wiki.Find(wiki.Local, "."); err == nil {
		return fromHere(filepath.Dir(found[0].Dir))
	}
	return "."
}

// isHome reports whether dir is the home folder, by whatever path.
func isHome(dir string) bool {
	home, _ := os.UserHomeDir() // without one, Stat fails
	a, errA := os.Stat(home)
	b, errB := os.Stat(dir)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// fromHere shortens an absolute path for showing.
func fromHere(path string) string {
	here, _ := os.Getwd() // without one, the path stays as it is
	if relative, err := filepath.Rel(here, path); err == nil && len(relative) < len(path) {
		return relative
	}
	return path
}
