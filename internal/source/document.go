// Package source reads documents: it is the one fetcher of web pages, and the
// one extractor of text from HTML, Markdown, plain text, PDF and DOCX.
package source

import (
	"errors"
	"fmt"

	"compendium/internal/disk"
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
	// Ignored reports that git ignores the file, so its text must not be committed unasked.
	Ignored bool `json:"ignored,omitempty"`
	// Text is all the visible text, in the form that text.Blocks reads.
	Text string `json:"text"`
}

// Hash is the hex SHA-256 of Text, which names its saved copy.
func (d Document) Hash() string { return disk.Digest([]byte(d.Text)) }

// UnreadableError says why a source gave no text.
type UnreadableError struct {
	// Reason is short, stable and fit to publish: it names no local path or address.
	Reason string
	// Gone reports that the server says there is no such page (404 or 410).
	Gone bool
	// Served reports that the server has the file, though it holds no text that we can read.
	Served bool
	// Passing reports a failure that may pass, such as a busy server or a dropped
	// connection. It has been retried already, and must not be saved as final.
	Passing bool
}

func (e *UnreadableError) Error() string { return e.Reason }

func unreadable(format string, args ...any) error {
	return &UnreadableError{Reason: fmt.Sprintf(format, args...)}
}

func isUnreadable(err error) bool {
	_, ok := errors.AsType[*UnreadableError](err)
	return ok
}

func isPassing(err error) bool {
	reason, ok := errors.AsType[*UnreadableError](err)
	return ok && reason.Passing
}

// asServed marks an [UnreadableError] about the content of a successful reply.
func asServed(err error) error {
	if reason, ok := errors.AsType[*UnreadableError](err); ok {
		return &UnreadableError{Reason: reason.Reason, Served: true}
	}
	return err
}
