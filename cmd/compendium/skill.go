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

type skillOptions struct {
	global, json bool
}

type skillEdit func(agent skill.Agent, s skill.Skill, file string) (changed bool, err error)

type skillResult struct {
	Agent   string `json:"agent"`
	Skill   string `json:"skill"`
	File    string `json:"file"`
	Changed bool   `json:"changed"`
}

func newSkillCommand() *cobra.Command {
	cmd := newParentCommand("skill", "Teach a coding agent to use compendium")
	cmd.AddCommand(
		newSkillEditCommand("install", "Add the skills to an agent's instructions", skill.Agent.Install),
		newSkillEditCommand("uninstall", "Take the skills out of an agent's instructions", skill.Agent.Uninstall),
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
	var opts skillOptions
	cmd := &cobra.Command{
		Use:   name + " pi|claude|codex|cursor|copilot|windsurf|all",
		Short: short,
		Long: short + `. Only their own marked blocks
are touched. The project is the folder that holds .llm-wiki, or else this one.
"install all" takes the agents that are installed, or have files here or at home.`,
		Args:      cobra.MatchAll(cobra.MinimumNArgs(1), cobra.OnlyValidArgs),
		ValidArgs: []string{"all"},
		RunE:      func(cmd *cobra.Command, args []string) error { return opts.run(cmd, args, edit) },
	}
	for _, agent := range skill.Agents() {
		cmd.ValidArgs = append(cmd.ValidArgs, agent.Name)
	}
	cmd.Flags().BoolVar(&opts.global, "global", false, "for all your projects (pi, claude and codex)")
	addJSONFlag(cmd, &opts.json)
	return cmd
}

// agents returns those that the names choose.
func (o *skillOptions) agents(cmd *cobra.Command, names []string, root string) (chosen []skill.Agent, err error) {
	home, _ := os.UserHomeDir() // without one, only the project is looked at
	for _, agent := range skill.Agents() {
		fits := agent.File(skill.Skill{}, o.global) != ""
		switch named := slices.Contains(names, agent.Name); {
		case named && !fits:
			return nil, usageError(fmt.Errorf("%s takes skills for one project at a time; leave out --global", agent.Name))
		case named, fits && slices.Contains(names, "all") && (cmd.Name() == "uninstall" || agent.Detected(root, home)):
			chosen = append(chosen, agent)
		}
	}
	if chosen == nil {
		warn(cmd, "no coding agent was detected; name yours, as in: compendium skill install claude")
	}
	return chosen, nil
}

func (o *skillOptions) run(cmd *cobra.Command, names []string, edit skillEdit) (err error) {
	root := projectDir()
	if o.global {
		if root, err = os.UserHomeDir(); err != nil {
			return err
		}
	}
	agents, err := o.agents(cmd, names, root)
	if err != nil {
		return err
	}
	results := []skillResult{}
	for _, agent := range agents {
		for _, s := range skill.All() {
			file := filepath.Join(root, agent.File(s, o.global))
			changed, failure := edit(agent, s, file)
			if err = errors.Join(err, failure); failure != nil {
				break
			}
			if results = append(results, skillResult{agent.Name, s.Name, file, changed}); !o.json {
				fmt.Fprintf(cmd.OutOrStdout(), "%-9s %-9s %-12s %s\n", agent.Name, s.Name, map[bool]string{true: cmd.Name() + "ed", false: "unchanged"}[changed], printable(file))
			}
		}
	}
	if o.json {
		err = errors.Join(err, printJSON(cmd, results))
	}
	return err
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
