package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"github.com/spf13/cobra"

	"compendium"
	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/pricing"
	"compendium/wiki"
)

// followRun shows a run's progress, and then its result, also when it stops early.
func followRun(cmd *cobra.Command, runtime *compendium.Runtime, run func() (*compendium.Result, error)) error {
	view := newProgressView(cmd)
	runtime.Progress = view.show
	result, err := run()
	view.close()
	return showResult(cmd, result, err, view.warn)
}

func showResult(cmd *cobra.Command, result *compendium.Result, err error, warn func(string)) error {
	if result == nil {
		return err
	}
	for _, warning := range result.Warnings {
		warn(warning)
	}
	if len(result.Tasks) > 0 && !wantsJSON(cmd) {
		return errors.Join(err, printTasks(cmd.OutOrStdout(), result.Tasks))
	}
	if !wantsJSON(cmd) {
		printSummary(cmd.OutOrStdout(), result)
	}
	if c := result.Compiled; c != nil && err == nil && result.RunID != "" {
		err = settleConflicts(cmd, &wiki.Wiki{Dir: c.Wiki, NoCommit: c.NoCommit}, c.Conflicts, "")
	}
	if wantsJSON(cmd) {
		err = errors.Join(err, printJSON(cmd, newRunReport("", result, err)))
	}
	if err == nil && result.HasProblems() {
		return errProblems
	}
	return err
}

// runReport is a run's result as JSON.
type runReport struct {
	Topic  string `json:"topic,omitempty"`
	Status string `json:"status"`
	*compendium.Result
	Stopped *compendium.StoppedError `json:"stopped,omitempty"`
	Error   string                   `json:"error,omitempty"`
}

func newRunReport(topic string, result *compendium.Result, err error) runReport {
	report := runReport{Topic: topic, Status: status(err), Result: result}
	if !errors.As(err, &report.Stopped) && err != nil {
		report.Error = err.Error()
	}
	return report
}

func status(err error) string {
	switch {
	case err == nil:
		return "done"
	case exitCode(err) == exitStopped:
		return "stopped"
	case errors.As(err, new(*compendium.RefusedError)):
		return "refused"
	}
	return "failed"
}

func printSummary(out io.Writer, result *compendium.Result) {
	line := func(label, format string, args ...any) {
		fmt.Fprintf(out, "%-9s %s\n", label, printable(fmt.Sprintf(format, args...)))
	}
	if result.Compiled != nil {
		printCompiled(out, result.Compiled, result.RunID != "")
	}
	if result.RunID == "" && result.Compiled != nil {
		fmt.Fprintln(out, "Nothing was compiled or spent.")
		return
	}
	if result.RunID == "" {
		fmt.Fprintln(out, "Nothing to do, and nothing was spent.")
		return
	}
	if result.Compendium != nil && len(result.Changes) == 0 {
		printAnswer(out, result.Compendium)
	}
	if result.Answer != nil {
		printEvidence(out, result.Answer)
	}
	for _, change := range result.Changes {
		line(change.SectionID, "%s: %d added, %d removed, %d unchanged", change.Title, len(change.Added), len(change.Removed), change.Unchanged)
		for _, claim := range change.Removed {
			line("", "- %s", claim)
		}
		for _, claim := range change.Added {
			line("", "+ %s", claim)
		}
	}
	if c := result.Compendium; c != nil && c.CoverageNote != "" && len(result.Changes) > 0 {
		line("Coverage", "%s", c.CoverageNote)
	} else if c == nil && result.Coverage.Shown > 0 {
		line("Coverage", "so far, %s", result.Coverage.Where())
	}
	switch n := result.Findings; {
	case result.Compendium != nil && result.Compendium.Extractive:
		line("Passages", "%d quoted", n.Quoted)
	case n.Unverified > 0:
		line("Findings", "%d verified, %d not verified (%d repaired), %d unconfirmed, %d dropped", n.Verified, n.Unverified, n.Repaired, n.Unconfirmed, n.Dropped)
	case n.Verified+n.Unconfirmed+n.Dropped > 0:
		line("Findings", "%d verified (%d repaired), %d unconfirmed, %d dropped", n.Verified, n.Repaired, n.Unconfirmed, n.Dropped)
	}
	switch cost := result.Cost; {
	case cost.Calls == 0:
		line("Cost", "nothing")
	case cost.NotMetered:
		line("Cost", "not metered: an agent answered %s", text.Count(cost.Calls, "task"))
	default:
		line("Cost", "%s for %s and %d tokens (%s)", usd(cost.USD), text.Count(cost.Calls, "call"), cost.Usage.InputTokens+cost.Usage.OutputTokens, cost.Report)
		if cost.Unknown > 0 && cost.USD.Decimal.IsPositive() {
			line("", "That takes the worst case for %s whose cost is not known.", text.Count(cost.Unknown, "call"))
		}
	}
	if e := result.Estimate; e != nil && e.WorstCase.IsPositive() {
		line("Estimate", "%s to run the plan; %s", pricing.Format(e.Expected), costBound(*e))
	} else if e != nil && e.Expected.IsPositive() {
		line("Estimate", "%s to fill the table", pricing.Format(e.Expected))
	}
	label := "Wrote"
	if result.Draft {
		label = "Draft"
	}
	for _, path := range result.Paths {
		if page := filepath.Join(path, "index.html"); exists(page) {
			path = page
		}
		line(label, "%s", nearby(path))
		label = ""
	}
}

// costBound says what the plan can cost at most. That is nearly always the cap, since the worst case is far above it.
func costBound(estimate pricing.Estimate) string {
	if pricing.DefaultCap.Allows(estimate.WorstCase) {
		return "at worst " + pricing.Format(estimate.WorstCase)
	}
	limit, _ := pricing.DefaultCap.USD()
	return "spending stops at --max-cost, which is " + pricing.Format(limit) + " unless you set it"
}

// printAnswer prints what a report opens with, and what it lacks.
func printAnswer(out io.Writer, c *contracts.Compendium) {
	fmt.Fprintf(out, "\n%s\n\n", printable(c.MarkedAnswer()))
	var lines []string
	for _, question := range c.OpenQuestions {
		lines = append(lines, "Not found: "+question)
	}
	if where := c.Coverage.Where(); where != "" && len(lines) > 0 {
		lines = append(lines, "           (looked for in "+where+")")
	}
	for _, gap := range c.Gaps {
		lines = append(lines, "Gap:       "+gap)
	}
	if len(lines) > 0 {
		fmt.Fprintf(out, "%s\n\n", printable(strings.Join(lines, "\n")))
	}
}

// printEvidence prints the quotes of a short answer, and the sentences that failed their check.
func printEvidence(out io.Writer, answer *contracts.Answer) {
	var places []string
	lines := map[string][]string{}
	for _, sentence := range answer.Sentences {
		for _, quote := range sentence.Quotes {
			place := strings.TrimSuffix(fmt.Sprintf("%s, p. %d", quote.URL, quote.Page), ", p. 0")
			if quote.Picture.Hash != "" {
				place += ", " + contracts.FromPicture
			}
			if lines[place] == nil {
				places = append(places, place)
			}
			if quote.Caption != "" && !strings.Contains(quote.Text, quote.Caption) && !slices.Contains(lines[place], quote.Caption) {
				lines[place] = append(lines[place], quote.Caption)
			}
			// Rows that come under the same header as the quote before need it only once.
			own, last := strings.Split(quote.Text, "\n"), len(lines[place])-1
			if last >= 0 && len(own) > 1 && strings.HasPrefix(lines[place][last], own[0]+"\n") {
				rows := slices.DeleteFunc(own, func(row string) bool { return slices.Contains(strings.Split(lines[place][last], "\n"), row) })
				lines[place][last] = strings.Join(append(lines[place][last:], rows...), "\n")
			} else if !slices.Contains(lines[place], quote.Text) {
				lines[place] = append(lines[place], quote.Text)
			}
		}
	}
	for _, place := range places {
		fmt.Fprintln(out, printable(place))
		for _, quote := range lines[place] {
			fmt.Fprintln(out, "  >", strings.ReplaceAll(printable(quote), "\n", "\n    "))
		}
	}
	for _, failed := range answer.LeftOut {
		fmt.Fprintf(out, "Left out: %s\n", printable(fmt.Sprintf("%q (%s)", failed.Text, failed.Reason)))
	}
	if len(places)+len(answer.LeftOut) > 0 {
		fmt.Fprintln(out)
	}
}

// nearby shortens a path under the working directory.
func nearby(path string) string {
	dir, _ := os.Getwd() // without one, the path stays as it is
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func usd(amount decimal.NullDecimal) string {
	if !amount.Valid {
		return "USD unavailable"
	}
	return pricing.Format(amount.Decimal)
}
