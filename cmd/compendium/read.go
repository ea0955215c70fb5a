package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"compendium/internal/base/disk"
	"compendium/okf"
	"compendium/search"
)

type readOptions struct {
	bundleFlags
	sources              []string
	page, section, image string
}

func newReadCommand() *cobra.Command {
	var opts readOptions
	cmd := &cobra.Command{
		Use:   "read ID|FILE",
		Short: "Print a page of a bundle, or of a document",
		Long: `Print the page with this id, path or title. A file that is no page of the bundle, or
an id that "search --sources" printed, is read as a document, with its tables.

` + bundleChoiceHelp,
		Args: cobra.ExactArgs(1),
		RunE: opts.run,
	}
	opts.add(cmd)
	cmd.Flags().StringVar(&opts.section, "section", "", "print only the section with this `HEADING` or anchor")
	cmd.Flags().StringVar(&opts.page, "page", "", "print only page or slide `N`, or pages N-M, of a document, counted from its first")
	cmd.Flags().StringVar(&opts.image, "image", "", "write the page or slide as a PNG `FILE`, to look at its charts")
	cmd.MarkFlagsMutuallyExclusive("image", "section")
	addSourcesFlag(cmd, &opts.sources, "bundle", "tier")
	return cmd
}

func (o *readOptions) run(cmd *cobra.Command, args []string) error {
	if o.sources != nil || o.page != "" || o.image != "" {
		return o.readDocument(cmd, args[0])
	}
	// A bundle's page comes before a file of the same name.
	mayBeFile := o.dir == "" && o.tier == "" && (fileAt(args[0]) != "" || filepath.Ext(args[0]) != "" && !okf.IsMarkdown(args[0]))
	bundles, err := o.locate(cmd)
	if err != nil && mayBeFile {
		return o.readDocument(cmd, args[0])
	} else if err != nil {
		return err
	}
	index, name := openIndex(bundles), pageName(bundles, args[0])
	page, err := index.Read(name)
	if errors.Is(err, search.ErrNotFound) && mayBeFile {
		return o.readDocument(cmd, args[0])
	} else if err != nil {
		return searchError(err)
	}
	warnOfNamesakes(cmd, index, name)
	doc := page.Document
	if err := doc.Err(); err != nil {
		warn(cmd, err.Error())
	}
	content, body := doc.Text, doc.Body
	if o.section != "" {
		section, ok := doc.Section(o.section)
		if !ok {
			return usageError(fmt.Errorf("%s has no section %q; leave out --section to see the whole page", page.ID, o.section))
		}
		content, body = section.Markdown, section.Markdown
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, struct {
			search.Card
			Version     string   `json:"version"`
			Frontmatter okf.Meta `json:"frontmatter"`
			Body        string   `json:"body"`
		}{page.Card, doc.Version(), doc.Meta, body})
	}
	if caution := page.Caution(); caution != "" {
		if page.Contradictions > 0 && !doc.Conflicted() {
			caution += "; to choose between the two versions, run: compendium wiki resolve"
		}
		warn(cmd, page.ID+" is "+caution)
	}
	if bundles[0].Tier != "" {
		// A wiki refuses an update that names a version other than the page's.
		fmt.Fprintln(cmd.ErrOrStderr(), "version", doc.Version())
	}
	return printText(cmd, content)
}

// fileAt returns the file that a path or an id names, or "". An id begins with the name of its folder, which may be the current one.
func fileAt(name string) string {
	here, _ := os.Getwd() // without it, only a path is found
	for _, file := range []string{name, strings.TrimPrefix(name, filepath.Base(here)+"/")} {
		if info, err := os.Stat(file); err == nil && !info.IsDir() {
			return file
		}
	}
	return ""
}

func (o *readOptions) readDocument(cmd *cobra.Command, id string) error {
	if file := fileAt(id); o.sources == nil && file == "" {
		return usageError(fmt.Errorf("there is no file %s; for an id that search printed, give the same --sources", id))
	} else if o.sources == nil {
		o.sources, id = []string{file}, filepath.Base(file)
	}
	showReading(cmd)
	if o.image != "" {
		return o.writeImage(cmd, id)
	}
	read, err := search.Sources(o.sources).Read(cmd.Context(), search.SourcePart{ID: id, Page: o.page, Section: o.section})
	if err != nil {
		return searchError(err)
	}
	return o.print(cmd, read)
}

func (o *readOptions) writeImage(cmd *cobra.Command, id string) error {
	number, err := strconv.Atoi(cmp.Or(o.page, "1"))
	if err != nil {
		return usageError(fmt.Errorf("an image is of one page, and --page is %q; give a number", o.page))
	} else if !strings.EqualFold(filepath.Ext(o.image), ".png") {
		return usageError(fmt.Errorf("--image names the file to write, and %s does not end in .png", o.image))
	}
	png, about, err := search.Sources(o.sources).Image(cmd.Context(), id, number)
	if err != nil {
		return searchError(err)
	}
	if old, _ := os.ReadFile(o.image); len(old) > 0 && !bytes.Contains(old, []byte(ownMark)) {
		return usageError(fmt.Errorf("%s exists, and is not a page that this command wrote; give --image another name", o.image))
	}
	if err := disk.WriteFile(o.image, withOwnMark(png)); err != nil {
		return err
	}
	about.Body = fmt.Sprintf("Wrote page %d of %s to %s\n", number, about.ID, o.image)
	return o.print(cmd, about)
}

// ownMark is a PNG text chunk, without its length and checksum. It tells a page that may be replaced from a person's picture.
const ownMark = "tEXtSoftware\x00compendium"

func withOwnMark(png []byte) []byte {
	const headerBytes = 33
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(ownMark)-len("tEXt"))), ownMark...)
	return slices.Insert(png, headerBytes, binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE([]byte(ownMark)))...)
}

func (o *readOptions) print(cmd *cobra.Command, read search.SourceText) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, read)
	}
	warn(cmd, read.Notes...)
	return printText(cmd, read.Body)
}
