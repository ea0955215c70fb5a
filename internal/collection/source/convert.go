package source

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/ledger"
)

// Converted is a document as Markdown.
type Converted struct {
	// Title is empty if the document has none.
	Title string `json:"title"`
	// Markdown is the document's body. It has no frontmatter, and holds the title only if the body does.
	Markdown    string   `json:"markdown"`
	URL         string   `json:"url,omitempty"`
	Publisher   string   `json:"publisher,omitempty"`
	PublishedAt string   `json:"published_at,omitempty"`
	Authors     []string `json:"authors,omitempty"`
	DOI         string   `json:"doi,omitempty"`
	// Status is what the document declares of itself, such as "Rejected" or "Superseded by 703".
	Status string `json:"status,omitempty"`
	// Blocks are the same text with its pages, which Markdown lacks.
	Blocks []text.Block `json:"-"`
}

// Convert reads a file or URL as Markdown. A web page loses its menus and
// advertisements; a document with no site around it loses nothing.
// Fetcher is needed only for a URL.
func Convert(ctx context.Context, fetcher *Fetcher, input string) (converted Converted, err error) {
	var file content.File
	switch {
	case !ledger.IsWeb(input):
		file, err = readLocal(input)
		file.ReadBeside = besideReader(input, "", nil)
	case fetcher == nil:
		err = errNoNetwork
	default:
		file, err = fetcher.download(ctx, ledger.Fetchable(input), fetcher.obeyRobots)
	}
	if err == nil {
		converted, err = convertFile(ctx, file)
	}
	if err != nil {
		return Converted{}, fmt.Errorf("%s: %w", ledger.Clean(input), err)
	}
	return converted, nil
}

func convertFile(ctx context.Context, file content.File) (Converted, error) {
	return withContent(ctx, file, func(c *content.Content) (Converted, error) { return convert(c, file.Address) })
}

// convert changes c as it goes. Address is nil for a local file.
func convert(c *content.Content, address *url.URL) (converted Converted, err error) {
	blocks := blocksOf(c)
	converted = Converted{Title: c.Title, Publisher: c.Publisher, PublishedAt: c.PublishedAt, Authors: c.Authors, DOI: c.DOI, Status: c.Status(), Blocks: blocks}
	if address != nil {
		if converted.URL, err = address.String(), checkServed(c, blocks); err != nil {
			return Converted{}, err
		}
	}
	switch {
	case c.Partial && c.Unread != nil && !slices.ContainsFunc(content.WithoutPictures(blocks), func(b text.Block) bool { return b.Text != text.Gap }):
		return Converted{}, unreadable("no text; %s", c.Unread[0].Reason)
	case c.Markdown != "":
		converted.Markdown = strings.Trim(c.Markdown, "\n") + "\n"
	case c.Page != nil:
		converted.Markdown, err = content.ToMarkdown(c.Page.Subject, c.Page.Base)
	default:
		converted.Markdown, err = content.ToMarkdown(c.Root, address)
	}
	if err == nil && content.Ink(converted.Markdown) == 0 {
		err = errEmpty
	}
	return converted, err
}
