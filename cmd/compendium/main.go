// Command compendium researches a topic, ties every finding to a checked quote,
// and keeps the results in Markdown libraries and wikis.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"compendium"
	"compendium/contracts"
	_ "compendium/internal/base/gcpace" // paces the garbage collector
)

func main() {
	compendium.NameBuild()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean stop; a second one ends the process.
	context.AfterFunc(ctx, stop)
	// A terminal that closes may hang up twice, and under nohup means nothing by it.
	if !signal.Ignored(syscall.SIGHUP) {
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP)
	}
	// Help lists each group in the order in which people need it.
	cobra.EnableCommandSorting = false
	os.Exit(execute(ctx, newRootCommand()))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "compendium",
		Short: "Research that shows its evidence",
		Long: `Research a topic or a pile of documents, tie every finding to a quote checked
against its source, and keep the result as Markdown that people and agents can use.

` + exitCodeHelp,
		Version:       contracts.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addGroup(root, "research", "Research:",
		newCreateCommand(), newReviewCommand(), newCheckCommand(), newServeCommand(), newRecoverCommand(), newPlanCommand(),
		newRefreshCommand(), newTasksCommand(), newReplyCommand(), newBatchCommand(), newWorkerCommand(), newProfileCommand())
	addGroup(root, "reports", "Reports and libraries:", newRenderCommand(), newLibraryCommand(), newAuditCommand(), newConvertCommand())
	addGroup(root, "bundles", "Any OKF bundle:",
		newValidateCommand(), newLintCommand(), newIndexCommand(), newHashCommand(), newInspectCommand(),
		newSearchCommand(), newAskCommand(), newQueryCommand(), newReadCommand(), newLinksCommand(), newEmbedCommand(), newMCPCommand())
	addGroup(root, "wiki", "Project wikis:", newWikiCommand(), newSkillCommand())
	offerJSON(root)
	explainUsage(root)
	explainHelp(root)
	return root
}

func addGroup(root *cobra.Command, id, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: id, Title: title})
	for _, command := range commands {
		command.GroupID = id
		root.AddCommand(command)
	}
}
