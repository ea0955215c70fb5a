package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/shopspring/decimal"
	"github.com/spf13/cobra"

	"compendium"
	"compendium/internal/base/text"
	"compendium/pricing"
)

func newBatchCommand() *cobra.Command {
	var batch compendium.BatchConfig
	cmd := &cobra.Command{
		Use:   "batch FILE",
		Short: "Research every topic in a file",
		Long: `Research each line of FILE as a topic. Blank lines, and lines that start with
"# ", are skipped. It is safe to run again: finished topics cost nothing, and
unfinished ones are recovered.

` + exitCodeHelp,
		Example: `  compendium batch topics.txt --output reports --library library --max-cost 20`,
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return runBatch(cmd, args[0], batch) },
	}
	config := &batch.Config
	cmd.Flags().StringVarP(&config.Output, "output", "o", "", "write into `DIR` (default: this folder)")
	cmd.Flags().IntVar(&batch.Concurrency, "concurrency", 4, "research `N` topics at once")
	addReportFlags(cmd, config)
	addSourceFlags(cmd, config)
	addScopeFlags(cmd, config)
	addRuntimeFlags(cmd, &config.Runtime, `spend at most this on all topics together, or "none" (default 5 a topic)`)
	return cmd
}

func runBatch(cmd *cobra.Command, file string, config compendium.BatchConfig) error {
	topics, err := compendium.ReadTopics(file)
	if err == nil && len(topics) == 0 {
		err = fmt.Errorf("%s has no topics; write one on each line", file)
	}
	if err != nil {
		return usageError(err)
	}
	warnOnce := newWarner(cmd)
	config.Progress = func(p compendium.Progress) { warnOnce(p.Notice) }
	ended := 0
	config.Done = func(item compendium.BatchItem) {
		ended++
		fmt.Fprintf(cmd.ErrOrStderr(), "[%d/%d] %s: %s\n", ended, len(topics), status(item.Err), printable(item.Topic))
		if item.Result != nil {
			for _, warning := range item.Result.Warnings {
				warnOnce(warning)
			}
		}
	}
	items, err := compendium.Batch(cmd.Context(), topics, config)
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		var reports []runReport
		for _, item := range items {
			reports = append(reports, newRunReport(item.Topic, item.Result, item.Err))
		}
		err = printJSON(cmd, reports)
	} else {
		err = printBatchTable(cmd, items)
	}
	return errors.Join(err, batchError(items))
}

func printBatchTable(cmd *cobra.Command, items []compendium.BatchItem) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	passed := "VERIFIED"
	if slices.ContainsFunc(items, isQuoted) {
		passed = "QUOTED"
	}
	hasDocuments := slices.ContainsFunc(items, func(item compendium.BatchItem) bool { return item.Result != nil && item.Result.Coverage.Documents > 0 })
	if hasDocuments {
		passed += "\tDOCUMENTS"
	}
	// counts returns a row's cell for its findings and, if there is that column, the one for its documents.
	counts := func(findings int, documents string) string {
		if hasDocuments {
			return fmt.Sprintf("%d\t%s", findings, documents)
		}
		return strconv.Itoa(findings)
	}
	fmt.Fprintf(table, "STATUS\t%s\tCOST\tOUTPUT\tTOPIC\n", passed)
	// One topic whose cost is not known leaves the total unknown too.
	total, verified, unknown := decimal.Zero, 0, ""
	for _, item := range items {
		result := item.Result
		if result == nil {
			result = &compendium.Result{Cost: compendium.Cost{USD: decimal.NewNullDecimal(decimal.Zero)}}
		}
		cost := usd(result.Cost.USD)
		if result.Cost.NotMetered {
			cost = "not metered"
		}
		if !result.Cost.USD.Valid {
			unknown = cost
		}
		published := result.Findings.Verified + result.Findings.Quoted
		total, verified = total.Add(result.Cost.USD.Decimal), verified+published
		seen := fmt.Sprintf("%d of %d", result.Coverage.Shown, result.Coverage.Documents)
		output := append(result.Paths, "-")[0]
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", status(item.Err), counts(published, seen), cost, printable(output), printable(item.Topic))
	}
	fmt.Fprintf(table, "total\t%s\t%s\t\t%s\n", counts(verified, ""), cmp.Or(unknown, pricing.Format(total)), text.Count(len(items), "topic"))
	return table.Flush()
}

func isQuoted(item compendium.BatchItem) bool {
	return item.Result != nil && item.Result.Compendium != nil && item.Result.Compendium.Extractive
}

// batchError lists the topics that did not finish. Its exit code is that of a stop if all of them can be continued.
func batchError(items []compendium.BatchItem) error {
	var unfinished []string
	code := exitStopped
	for _, item := range items {
		if item.Err == nil {
			continue
		}
		unfinished = append(unfinished, item.Topic+"\n  "+strings.ReplaceAll(item.Err.Error(), "\n", "\n  "))
		if exitCode(item.Err) != exitStopped {
			code = exitFailed
		}
	}
	if len(unfinished) == 0 {
		return nil
	}
	return exitError{code, fmt.Errorf("%d of %s did not finish; continue each as it says, or run the batch again\n%s",
		len(unfinished), text.Count(len(items), "topic"), strings.Join(unfinished, "\n"))}
}
