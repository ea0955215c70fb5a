// Package content is the one document model. Every file format is read into a
// [Content], whose body is a tree of plain HTML elements that holds what a reader
// of the original sees. Evidence text and Markdown are both written from that tree.
package content

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"

	"golang.org/x/net/html"
)

// The limits that all formats share.
const (
	MaxFileBytes = 100 << 20 // for the binary formats, which are mostly pictures
	MaxTextBytes = 32 << 20
	// MaxItems bounds the elements, paragraphs or cells of a document. Each
	// takes up to a kilobyte of memory, and can be written in two bytes.
	MaxItems = 1_000_000
	// MaxDepth is the HTML parser's own limit, and holds for every other format too.
	MaxDepth = 512
)

// Format is one kind of file. It is registered by a line in package source.
type Format struct {
	// Name is what people call it.
	Name       string
	Extensions []string
	MediaTypes []string
	// Binary formats may be MaxFileBytes long, and what is read from them is cached.
	Binary bool
	// LocalOnly formats are read by another program, which is given nothing from the web.
	LocalOnly bool
	// Incidental files often lie in a folder without being its documents. A wiki, which commits them, takes only those that are named.
	Incidental bool
	// Screen, if set, says why a file that the user did not name is not worth reading, or not safe to.
	Screen func(name string, data io.Reader) error
	// MaxBytes, if set, is how long a local file may be.
	MaxBytes int
	// Sniff, if set, recognises the format by its bytes, whatever the file is called.
	Sniff func(data []byte) bool
	// Read fails with an [*UnreadableError] for whatever is wrong with the file.
	Read func(ctx context.Context, file File) (*Content, error)
	// OpenPages, if set, opens a file to be looked at.
	OpenPages func(ctx context.Context, file File) (Pages, error)
	// PrintFilters has, by extension, LibreOffice's name for a format whose pages it can lay out.
	PrintFilters map[string]string
}

// File is a source's bytes, from a disk or a server.
type File struct {
	Name        string   // a slash-separated path
	Address     *url.URL // where it was served from, if it was
	ContentType string
	Data        []byte
	// ToPublish asks for the text without what [Withhold] takes out.
	ToPublish bool
	// IsDraft asks for the text as [AsDraft] leaves it, with the marks of its footnotes.
	IsDraft bool
	// AsGrid asks for each sheet as one table, with no header and with its hidden cells, for a caller that knows its layout.
	AsGrid bool
	// ReadBeside, if set, returns a local file that this one links to by a slash-separated path, or nil.
	// It reads nothing outside the folder that the user gave. What depends on it cannot be cached by Data.
	ReadBeside func(link string) []byte
	// ReadInner reads a part of this document that is in another format.
	ReadInner func(File) (*Content, error)
	// AddInner appends a file that this one holds, such as an attachment, in a section of its own.
	// One that cannot be read is named there with the cause, and is no error.
	AddInner func(parent *html.Node, inner Inner) (wasRead bool, err error)
}

// Content is what a file holds, whatever its format.
type Content struct {
	Meta
	// Root holds all that is visible.
	Root *html.Node
	// Structure is filled in by [Content.Blocks].
	Structure Structure
	// Page is set for a web page, which may have menus around its subject.
	Page *Page
	// Markdown is the body as its author wrote it, if that was Markdown and hides nothing.
	Markdown string
	// Markup is the source of a format whose quotes, in older reports, kept their markup.
	Markup string
	// IsOKF marks Markdown whose frontmatter has a type, and IsReport a file that this program wrote.
	IsOKF, IsReport bool
	// Partial reports that a later reading may give more, as when a scan awaits tesseract.
	Partial bool
	// ShowsLabels reports that no title, date or status is to be guessed from the text, which may open with another's.
	ShowsLabels bool
	// LabelsByLayout reports that the reader has looked for the title and the date in the layout, which tells more than the text.
	LabelsByLayout bool
	// Unread are the files and scans inside this one that gave no text.
	Unread []Unread
}

// Page is what a web page has beyond its text.
type Page struct {
	// Subject is the part of the page that is not its site: Root, a part of it, or a copy of a part.
	Subject *html.Node
	// Links are the targets of all links, hidden menus included, and Base what they are relative to.
	Links      []string
	Base       *url.URL
	HasScripts bool
}

// ReportCreator is what a report says of itself, as HTML's generator and as the creator of a PDF or an office file.
const ReportCreator = "compendium"

// ReportColumn starts the last heading of a report's CSV.
const ReportColumn = "compendium hash "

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
	// Unreached reports that no server answered at all.
	Unreached bool
	// NeedsProgram reports that installing a program would mend it.
	NeedsProgram bool
}

func (e *UnreadableError) Error() string { return e.Reason }

// Unreadable returns an [*UnreadableError].
func Unreadable(format string, args ...any) error {
	return &UnreadableError{Reason: fmt.Sprintf(format, args...)}
}

// IsUnreadable reports whether err is a source's own fault.
func IsUnreadable(err error) bool {
	_, ok := errors.AsType[*UnreadableError](err)
	return ok
}

// TooLarge refuses a file of more than limit bytes.
func TooLarge(limit int) error { return Unreadable("larger than %d MB", limit>>20) }

// TooMany refuses a file with more than limit things, which is some millions.
func TooMany(limit int, things string) error {
	return Unreadable("more than %d million %s", limit/1_000_000, things)
}

// OCRLanguages is the environment variable that names tesseract's languages, as in "deu+eng".
const OCRLanguages = "COMPENDIUM_OCR_LANGUAGES"
