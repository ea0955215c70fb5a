package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"compendium"
	"compendium/internal/base/text"
)

func newTasksCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tasks [RUN]",
		Short: "List what a run of --profile agent is waiting for",
		Long: `List the tasks that wait for an agent's reply, in the run RUN or in all runs in
and below this folder. Each task's file holds its instructions, its input and the
JSON Schema of the reply; --json prints all of that. Answer with "compendium reply".
If there is none yet while another command works on the run, this waits for it.`,
		Example: `  compendium tasks
  compendium tasks report.research.json --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			tasks, err := compendium.Tasks(cmd.Context(), append(args, "")[0], compendium.Runtime{EnvFile: envFile})
			switch {
			case err != nil:
				return err
			case wantsJSON(cmd):
				return printJSON(cmd, tasks)
			case len(tasks) == 0:
				fmt.Fprintln(cmd.OutOrStdout(), `No task is waiting. "compendium recover RUN" shows how a run ended.`)
				return nil
			}
			return printTasks(cmd.OutOrStdout(), tasks)
		},
	}
	return cmd
}

func printTasks(out io.Writer, tasks []compendium.Task) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TASK\tAGENT\tSEARCH\tFILE")
	for _, task := range tasks {
		search := "no"
		if task.Search {
			search = "yes"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", task.ID, task.Agent, search, printable(nearby(task.File)))
		for i, image := range task.Images {
			fmt.Fprintf(table, "\timage %d\t\t%s\n", i+1, printable(nearby(image)))
		}
	}
	return table.Flush()
}

func newReplyCommand() *cobra.Command {
	var input string
	cmd := &cobra.Command{
		Use:   "reply ID [FILE]",
		Short: "Answer a task, and carry its run on",
		Long: `Check the JSON in FILE, or on standard input, as the reply to a task. Save it,
carry the run on as far as it goes, and list the tasks that then wait. Different
tasks can be answered at the same time.

Exit codes:
  0  the run has finished
  3  there is more to do
  4  the reply was refused; the message says what to change`,
		Example: `  compendium reply k3f9-plan plan.json`,
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			reply, err := readReply(cmd, append(args, "-")[1])
			if errors.Is(err, os.ErrNotExist) {
				return usageError(err)
			} else if err != nil {
				return exitError{exitProblems, err}
			}
			// Every reply would repeat the progress of the whole run, so only notices are shown.
			warnOnce := newWarner(cmd)
			runtime := compendium.Runtime{EnvFile: envFile, Progress: func(p compendium.Progress) { warnOnce(p.Notice) }}
			result, err := compendium.Reply(cmd.Context(), input, args[0], reply, runtime)
			if result == nil && wantsJSON(cmd) {
				return errors.Join(err, printJSON(cmd, newRunReport("", nil, err)))
			}
			// From this command, exit code 4 says that the reply was refused, and never that a check found problems.
			if err = showResult(cmd, result, err, warnOnce); !errors.Is(err, errProblems) {
				return err
			}
			return nil
		},
	}
	cmd.Flags().StringVarP(&input, "input", "i", "", "the task's `RUN`, if it is not in or below this folder")
	return cmd
}

func readReply(cmd *cobra.Command, file string) (string, error) {
	const longest = 1 << 20
	in := cmd.InOrStdin()
	if file != "-" {
		f, err := os.Open(file)
		if err != nil {
			return "", err
		}
		defer f.Close()
		in = f
	}
	data, err := io.ReadAll(io.LimitReader(in, longest+1))
	if err != nil {
		return "", err
	}
	if len(data) > longest {
		return "", errors.New("the reply is longer than 1 MiB; the task still waits")
	}
	return text.Decode(data)
}
