package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"compendium/library"
	"compendium/render"
)

type renderOptions struct {
	formats []string
	output  string
	render  render.Options
}

func newRenderCommand() *cobra.Command {
	var opts renderOptions
	cmd := &cobra.Command{
		Use:   "render INPUT",
		Short: "Turn a compendium into HTML, PDF, OKF, XML or a bibliography",
		Long: `Turn a compendium, an OKF folder or an XML file, into other formats, with no model.
A library, or any other OKF bundle, becomes an HTML site. It has the text that was
read in each of a wiki's sources, and the files themselves only with --originals.

The outputs are the folders BASE.okf and BASE (HTML), and the files BASE.xml,
BASE.pdf, BASE.bib and BASE.csl.json. Whatever is in their place is replaced only
if compendium wrote it and nobody has changed it since.`,
		Example: `  compendium render report.okf
  compendium render report.xml --format pdf --format okf
  compendium render report.okf --format bibtex
  compendium render research-library --output site`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return runRender(cmd, args[0], opts) },
	}
	flags := cmd.Flags()
	flags.StringSliceVarP(&opts.formats, "format", "f", []string{string(render.HTML)}, "write this `FORMAT`: html, pdf, docx, xlsx, csv, okf, xml, bibtex or csl-json (repeatable)")
	flags.Lookup("format").DefValue = string(render.HTML)
	flags.StringVarP(&opts.output, "output", "o", "", "write to `BASE` (default: beside the input)")
	flags.BoolVar(&opts.render.Force, "force", false, "replace outputs that were edited, or that another program wrote")
	flags.StringVar(&opts.render.Font, "font", "", fontHelp)
	flags.BoolVar(&opts.render.Originals, "originals", false, "put a wiki's original files in its site, with their hidden sheets, struck text and comments")
	return cmd
}

func runRender(cmd *cobra.Command, input string, opts renderOptions) error {
	formats, err := render.ParseFormats(opts.formats)
	if err != nil {
		return usageError(err)
	}
	if err := requireReport(input); err != nil {
		return err
	}
	base := render.DefaultBase(input)
	if opts.output != "" {
		base = opts.base(input, formats)
		warnOfExtension(cmd, opts.output, render.HTML)
	} else if dir, id, isEntry := library.Locate(input); isEntry {
		return usageError(fmt.Errorf("%s is in the library %s, which holds only entries: add --output %s", input, dir, id))
	}
	opts.render.Evidence = library.EvidenceDir(input)
	var written render.Written
	failure := library.View(cmd.Context(), input, func() (err error) {
		written, err = render.Convert(input, base, formats, opts.render)
		return err
	})
	warn(cmd, written.Warnings...)
	if wantsJSON(cmd) {
		failure = errors.Join(failure, printJSON(cmd, written))
	} else {
		for _, path := range written.Paths {
			fmt.Fprintln(cmd.OutOrStdout(), printable(path))
		}
	}
	if len(written.Paths) == 0 {
		return usageIf(failure, render.ErrNotOurs, render.ErrOverlap, render.ErrNotCompendium)
	}
	return failure
}

// base returns what the outputs are named after. With "." or DIR/ they go inside that folder, unless DIR is to be the HTML site itself.
func (o renderOptions) base(input string, formats []render.Format) string {
	last := filepath.Base(o.output)
	if last == "." || last == ".." || os.IsPathSeparator(o.output[len(o.output)-1]) && !slices.Contains(formats, render.HTML) {
		return filepath.Join(o.output, filepath.Base(render.DefaultBase(input)))
	}
	return render.Base(o.output)
}

// warnOfExtension warns when the extension of --output names another format than the default.
func warnOfExtension(cmd *cobra.Command, output string, byDefault render.Format) {
	extension := strings.TrimPrefix(strings.TrimPrefix(filepath.Clean(output), render.Base(output)), ".")
	named, err := render.ParseFormats([]string{strings.NewReplacer("bib", "bibtex", "csl.json", "csl-json").Replace(extension)})
	if err == nil && named[0] != byDefault && !cmd.Flags().Changed("format") {
		warn(cmd, fmt.Sprintf("the extension in --output does not choose the format, which is %s; add --format %s", byDefault, named[0]))
	}
}

// requireReport makes a mistyped path wrong usage.
func requireReport(path string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return usageError(fmt.Errorf("%s does not exist: name an OKF folder or an XML file%s", path, render.Suggest(path, render.OKF, render.XML)))
	}
	return nil
}
