package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"compendium/internal/base/text"
	"compendium/okf"
	"compendium/search/vectordb"
	"compendium/wiki"
)

func newWikiInitCommand() *cobra.Command {
	var options wiki.InitOptions
	var where bundleFlags
	var readmePath string
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Make a wiki",
		Long: `Make a wiki in DIR, which is .llm-wiki unless named. Commands find that one from
any folder of the project, and ~/.llm-wiki from anywhere. If DIR is in no git
repository, it becomes one.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := where.newWikiDir(args)
			if err != nil {
				return err
			}
			if options.Readme != "" {
				options.Readme = cmp.Or(readmePath, options.Readme)
			}
			change, err := wiki.Init(cmd.Context(), dir, options)
			if err != nil {
				return err
			}
			return printChange(cmd, "Made", dir, change)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Title, "title", "", "the wiki's `TITLE`")
	flags.StringVar(&options.Readme, "from-readme", "", "take the title and a description from this `FILE`")
	flags.Lookup("from-readme").NoOptDefVal = "README.md"
	flags.StringVar(&readmePath, "readme-path", "", "with --from-readme, read this `FILE`")
	addIncludeIgnoredFlag(cmd, &options.IncludeIgnored)
	where.add(cmd)
	flags.BoolVar(&options.NoGit, "no-git", false, "make no repository and no commit")
	return cmd
}

// newWikiDir returns the folder that is named for a wiki which may not exist yet.
func (f *bundleFlags) newWikiDir(args []string) (string, error) {
	switch {
	case len(args) > 0 && f.dir+f.tier != "":
		return "", usageError(errors.New("name the wiki once: as DIR, with --bundle or with --tier"))
	case f.tier == string(wiki.Global):
		return wiki.GlobalDir()
	case f.tier != "" && f.tier != string(wiki.Local):
		return "", usageError(errors.New("use --tier local or --tier global"))
	}
	return append(args, cmp.Or(f.dir, wiki.DirName))[0], nil
}

func newWikiIngestCommand() *cobra.Command {
	var flags changeFlags
	var options wiki.IngestOptions
	cmd := &cobra.Command{
		Use:   "ingest FILE",
		Short: "Keep a document as a source",
		Long: `Keep a document byte for byte in raw/, make a page in sources/ that holds its
text, and commit both. A file that the wiki has already changes nothing, and a
corrected one replaces its earlier text. To make topic pages of it, see
"compendium wiki compile".`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, "Ingested", func(w *wiki.Wiki) (wiki.Change, error) { return w.Ingest(cmd.Context(), args[0], options) })
		},
	}
	cmd.Flags().StringVar(&options.Title, "title", "", "the page's `TITLE` (default the document's own)")
	cmd.Flags().StringVar(&options.Slug, "slug", "", "the page's `NAME` in sources/ (default from the title)")
	addIncludeIgnoredFlag(cmd, &options.IncludeIgnored)
	flags.add(cmd)
	return cmd
}

func newWikiUpdateCommand() *cobra.Command {
	var change changeFlags
	var update wiki.UpdateOptions
	var stdin bool
	cmd := &cobra.Command{
		Use:   "update PAGE [-]",
		Short: "Write a page, or record that you edited one",
		Long: `Change a page, or record your own edits to it, and commit it. PAGE is an id,
a title or a path. Beyond what you ask for, only the
time in "generated" changes. With --stdin or "-", standard input replaces the
page's text, or makes the page; keys in frontmatter at its top are set too.`,
		Example: `  compendium wiki update notes/database -m "Moved to Postgres 17"
  compendium wiki update notes/database --stdin --source sources/adr-12 < text.md`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) == 2 && args[1] != "-" {
				return usageError(errors.New("update takes one page; to give it the text of a file, add: --stdin < FILE"))
			}
			// Reading it unasked would, in a shell loop, put the list of pages on the first page.
			if stdin || update.Append || len(args) == 2 {
				if update.Body, err = io.ReadAll(io.LimitReader(cmd.InOrStdin(), okf.MaxFileBytes+1)); err != nil {
					return err
				}
			} else if info, err := os.Stdin.Stat(); err == nil && (info.Mode()&os.ModeNamedPipe != 0 || info.Mode().IsRegular() && info.Size() > 0) {
				warn(cmd, "standard input is not read; to make it the page's text, add --stdin")
			}
			return change.run(cmd, "Updated", func(w *wiki.Wiki) (wiki.Change, error) { return w.Update(cmd.Context(), args[0], update) })
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&stdin, "stdin", false, "replace the text with standard input")
	flags.BoolVar(&update.Append, "append", false, "add standard input to the end of the text")
	flags.StringVar(&update.Section, "section", "", "change only the section with this `HEADING` or anchor")
	flags.StringVar(&update.IfVersion, "if-version", "", "refuse unless the page still has the `VERSION` that \"read --json\" gave")
	flags.StringVarP(&update.Message, "message", "m", "", "say `WHY` in the log and the commit")
	flags.StringVar(&update.Title, "title", "", "set the `TITLE`")
	flags.StringVar(&update.Type, "type", "", "set the `TYPE` (default for a new page: by its folder)")
	flags.StringVar(&update.Description, "description", "", "set the `SENTENCE` that indexes show")
	flags.StringArrayVar(&update.Tags, "tag", nil, "add a `TAG` (repeatable)")
	flags.StringArrayVar(&update.Sources, "source", nil, "add a `SOURCE`: a page in sources/ or a URL (repeatable)")
	flags.StringVar(&update.By, "by", "", "name the `AUTHOR`, as human:NAME or AGENT/VERSION")
	flags.BoolVar(&update.KeepTime, "no-timestamp", false, "leave the page's time and author as they are")
	flags.StringVar(&update.Message, "summary", "", "llm-wiki-okf's name for --message")
	flags.Lookup("summary").Hidden = true
	change.add(cmd)
	return cmd
}

func newWikiMoveCommand() *cobra.Command {
	var flags changeFlags
	cmd := &cobra.Command{
		Use:   "move OLD NEW",
		Short: "Move or rename a page or folder; its links follow",
		Long: `Move a page, a picture or a folder, and commit that. Links follow: absolute,
relative, by reference, wikilinks, and those in frontmatter and raw HTML. NEW is
a folder if the wiki has one of that name, or if it ends in a slash. Where a page
and a folder share a name, end OLD in a slash to mean the folder.`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, "Moved to", func(w *wiki.Wiki) (wiki.Change, error) { return w.Move(cmd.Context(), args[0], args[1]) })
		},
	}
	flags.add(cmd)
	return cmd
}

func newWikiArchiveCommand() *cobra.Command {
	var flags changeFlags
	var message string
	cmd := &cobra.Command{
		Use:   "archive PAGE|FOLDER",
		Short: "Mark a page, folder or source as deprecated",
		Long: `Set the status of a page, or of each page in a folder, to deprecated, and commit
that. They stay where they are, so links hold. A source takes its pages along.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, "Archived", func(w *wiki.Wiki) (wiki.Change, error) { return w.Archive(cmd.Context(), args[0], message) })
		},
	}
	cmd.Flags().StringVarP(&message, "message", "m", "", "say `WHY` in the log and the commit")
	cmd.Flags().StringVar(&message, "reversal-summary", "", "llm-wiki-okf's name for --message")
	cmd.Flags().Lookup("reversal-summary").Hidden = true
	flags.add(cmd)
	return cmd
}

func newWikiForgetCommand() *cobra.Command {
	var flags changeFlags
	var vectors modelFlags
	cmd := &cobra.Command{
		Use:   "forget SOURCE",
		Short: "Remove a source's text and all its originals",
		Long: `Remove a source, named by its page, title or file, and commit that: its text on
every page, each version of it in raw/, the vectors of those pages, and the working
files that hold it. What people wrote stays. Git's history still has the text.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, "Forgot", func(w *wiki.Wiki) (wiki.Change, error) {
				change, err := w.Forget(cmd.Context(), args[0])
				if err != nil || w.DryRun {
					return change, err
				}
				if err := vectordb.Forget(cmd.Context(), vectors.storeOf(wiki.Location{Dir: w.Dir}, false), change.Files); err != nil {
					return change, fmt.Errorf("the source is forgotten, but not its vectors: %w; to drop them, run: compendium embed %s", err, text.ShellWord(w.Dir))
				}
				return change, nil
			})
		},
	}
	flags.add(cmd)
	cmd.Flags().StringVar(&vectors.store, "store", "", "also clear the vectors at this postgres:// `URL` or SQLite file (default $COMPENDIUM_VECTOR_STORE)")
	cmd.Flags().StringVar(&vectors.collection, "collection", "", "the wiki's `NAME` in that store, if embed was given one")
	return cmd
}
