// Package source reads documents: it is the one fetcher of web pages, and the one
// way from files and folders to text. Each file format is a package beneath it.
package source

import (
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"

	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/plain"
)

// Document is a source as it was read. All but URL and Text may be empty.
type Document struct {
	// URL is a web address or, for a local file, its slash-separated path from
	// the folder that the user named, that folder's own name included.
	URL string `json:"url"`
	// FinalURL is where a web address led, after redirects.
	FinalURL string `json:"final_url,omitempty"`
	// Title falls back to the file's name or the address.
	Title     string `json:"title"`
	Publisher string `json:"publisher,omitempty"`
	// PublishedAt is YYYY-MM-DD.
	PublishedAt string   `json:"published_at,omitempty"`
	Revision    string   `json:"revision,omitempty"`
	Language    string   `json:"language,omitempty"`
	Authors     []string `json:"authors,omitempty"`
	DOI         string   `json:"doi,omitempty"`
	// Status is what the document declares of itself, such as "Rejected" or "Superseded by 703".
	Status string `json:"status,omitempty"`
	// Path is where a local file was read from. It is never saved with the text.
	Path string `json:"-"`
	// Ignored reports that git ignores the file, so its text must not be committed unasked.
	Ignored bool `json:"ignored,omitempty"`
	// Text is all the visible text, in the form that text.Blocks reads.
	Text string `json:"text"`
	// Structure is what Text cannot say of its cells and pictures.
	content.Structure

	markup string
}

// Blocks yields the document's blocks, each with its page or place, and each row with its typed cells.
func (d Document) Blocks() iter.Seq[content.Block] { return d.BlocksOf(d.Text) }

// Hash is the hex SHA-256 of Text, which names its saved copy.
func (d Document) Hash() string { return disk.Digest([]byte(d.Text)) }

// UnreadableError says why a source gave no text.
type UnreadableError = content.UnreadableError

func unreadable(format string, args ...any) error { return content.Unreadable(format, args...) }

// AsPlainText is Text as the first release read this document, markup and all, so that the
// quotes in its reports can be checked. It is empty for a format that was not read that way.
func (d Document) AsPlainText() string {
	blocks, _ := plain.Blocks(d.markup) // a file that it refuses was never quoted
	if title := titleAmong(blocks); title != "" {
		blocks = slices.Insert(blocks, 0, text.Block{Kind: text.Label, Text: title})
	}
	return text.Compose(blocks)
}

// WithoutPictureMarks is Text in the two ways that earlier releases wrote a picture, as nothing
// and as a gap, and with its labels as paragraphs, so that the quotes in their reports can be checked.
func (d Document) WithoutPictureMarks() []string {
	if len(d.Pictures) == 0 {
		return nil
	}
	s := looseLine().ReplaceAllStringFunc(d.Text, func(line string) string { return strings.ReplaceAll(line[len(text.LooseMark):], " • ", "\n\n") })
	return []string{text.PictureMark().ReplaceAllString(s, ""), text.PictureMark().ReplaceAllString(s, text.Gap)}
}

var looseLine = text.Pattern(`(?m)^` + regexp.QuoteMeta(text.LooseMark) + `.*`)

func isPassing(err error) bool {
	reason, ok := errors.AsType[*UnreadableError](err)
	return ok && reason.Passing
}

// asServed marks an [UnreadableError] about the content of a successful reply.
func asServed(err error) error {
	if reason, ok := errors.AsType[*UnreadableError](err); ok && !errors.Is(err, errChallenge) && !errors.Is(err, errNoText) {
		return &UnreadableError{Reason: reason.Reason, Served: true}
	}
	return err
}
