package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"compendium/internal/skill"
	"compendium/wiki"
)

type skillOptions struct {
	global, json bool
}

type skillResult struct {
	Agent   string `json:"agent"`
	File    string `json:"file"`
	Changed bool   `json:"changed"`
}

func newSkillCommand() *cobra.Command {
	cmd := newParentCommand("skill", "Teach a coding agent to read and keep the wiki")
	cmd.AddCommand(
		newSkillEditCommand("install", "Add the skill to an agent's instructions", skill.Agent.Install),
		newSkillEditCommand("uninstall", "Take the skill out of an agent's instructions", skill.Agent.Uninstall),
		&cobra.Command{
			Use: "show", Short: "Print the skill", Args: cobra.NoArgs,
			Run: func(cmd *cobra.Command, _ []string) { fmt.Fprint(cmd.OutOrStdout(), skill.Text) },
		},
	)
	return cmd
}

func newSkillEditCommand(name, short string, edit func(skill.Agent, string) (bool, error)) *cobra.Command {
	var opts skillOptions
	cmd := &cobra.Command{
		Use:   name + " pi|claude|codex|cursor|copilot|windsurf|all",
		Short: short,
		Long: short + `. Only the skill's own marked block
is touched. The project is the folder that holds .llm-wiki, or else this one.`,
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

func (o *skillOptions) run(cmd *cobra.Command, names []string, edit func(skill.Agent, string) (bool, error)) (err error) {
	root := projectDir()
	if o.global {
		if root, err = os.UserHomeDir(); err != nil {
			return err
		}
	}
	agents := slices.DeleteFunc(skill.Agents(), func(a skill.Agent) bool {
		return !slices.Contains(names, a.Name) && (!slices.Contains(names, "all") || o.global && a.Home == "")
	})
	if i := slices.IndexFunc(agents, func(a skill.Agent) bool { return a.Home == "" }); o.global && i >= 0 {
		return usageError(fmt.Errorf("%s takes the skill for one project at a time; leave out --global", agents[i].Name))
	}
	results := []skillResult{}
	for _, agent := range agents {
		file := filepath.Join(root, agent.Project)
		if o.global {
			file = filepath.Join(root, agent.Home)
		}
		changed, failure := edit(agent, file)
		if err = errors.Join(err, failure); failure != nil {
			continue
		}
		if results = append(results, skillResult{agent.Name, file, changed}); !o.json {
			fmt.Fprintf(cmd.OutOrStdout(), "%-9s %-12s %s\n", agent.Name, map[bool]string{true: cmd.Name() + "ed", false: "unchanged"}[changed], printable(file))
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
