package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/ledger"
)

type convertOptions struct {
	site       bool
	maxPages   int
	delay      time.Duration
	noCache    bool
	allowHosts []string
}

func newConvertCommand() *cobra.Command {
	var options convertOptions
	cmd := &cobra.Command{
		Use:   "convert FILE|URL",
		Short: "Print a web page, PDF, office file or book as clean Markdown",
		Long: `Print a document as Markdown, with its headings, lists, tables, code and links. It reads
HTML, PDF, Word, Excel, PowerPoint, OpenDocument, CSV, EPUB, mail, ZIP, JSON, notebooks,
JATS XML, reStructuredText, Markdown and plain text. With tesseract it reads scans and
pictures of text too, and with LibreOffice the old Office formats and RTF.
Hidden and struck-out text is left out. A web page loses its menus and advertisements.

With --site, follow links from URL to the other pages under it, and print them
as one document. Pages are cached for a day, and robots.txt is honoured.`,
		Example: `  compendium convert paper.pdf > paper.md
  compendium convert --site https://go.dev/doc/tutorial/ > tutorials.md`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return options.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.site, "site", false, "convert every page under URL")
	flags.IntVar(&options.maxPages, "max-pages", 200, "with --site, read at most `N` pages")
	flags.DurationVar(&options.delay, "delay", 250*time.Millisecond, "with --site, leave at least this `TIME` between requests")
	flags.BoolVar(&options.noCache, "no-cache", false, "with --site, neither read nor write the page cache")
	flags.StringArrayVar(&options.allowHosts, "allow-host", nil, allowHostHelp)
	return cmd
}

func (o convertOptions) run(cmd *cobra.Command, input string) error {
	fetcher, err := source.NewFetcher(source.FetchOptions{AllowHosts: o.allowHosts})
	if err = errors.Join(err, o.check(input)); err != nil {
		return usageError(err)
	}
	if o.site {
		return o.runSite(cmd, fetcher, input)
	}
	converted, err := source.Convert(cmd.Context(), fetcher, input)
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, converted)
	}
	return printText(cmd, converted.WithTitle())
}

func (o convertOptions) check(input string) error {
	switch {
	case o.maxPages < 1 || o.delay < 0:
		return errors.New("--max-pages must be at least 1, and --delay not negative")
	case ledger.IsWeb(input):
		return nil
	case o.site:
		return fmt.Errorf("--site needs an http or https address, not %q", input)
	}
	info, err := os.Stat(input)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s does not exist: name a file, or an address that starts with http:// or https://", input)
	case err == nil && info.IsDir():
		return fmt.Errorf("%s is a folder; name one file in it", input)
	}
	return err
}

func (o convertOptions) runSite(cmd *cobra.Command, fetcher *source.Fetcher, start string) error {
	options := source.SiteOptions{
		MaxPages: o.maxPages,
		Delay:    o.delay,
		Progress: func(address string) { fmt.Fprintln(cmd.ErrOrStderr(), "reading", printable(address)) },
	}
	if dir, err := disk.CacheDir("pages"); err == nil && !o.noCache {
		options.CacheDir = dir
	}
	site, err := source.ConvertSite(cmd.Context(), fetcher, start, options)
	if err != nil {
		return err
	}
	for _, skipped := range site.Skipped {
		warn(cmd, fmt.Sprintf("skipped %s: %s", skipped.Name, skipped.Reason))
	}
	if site.Unread > 0 {
		warn(cmd, fmt.Sprintf("stopped at the page limit with at least %s unread; raise --max-pages", text.Count(site.Unread, "page")))
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, site)
	}
	return printText(cmd, site.Markdown())
}
