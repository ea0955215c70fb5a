package content

import (
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// MaxInnerFiles bounds the files and messages inside one file, at all depths together.
const MaxInnerFiles = 20_000

// Inner is a file inside another, such as an attachment or a message of a mailbox.
type Inner struct {
	// Place is what a quote from it says, as in "attachment fees.csv". Heading stands over its text.
	Place, Heading string
	// Name and ContentType tell its format.
	Name, ContentType string
	// Open is called only for a file that is worth reading.
	Open func() (io.Reader, error)
}

// Unread is an [Inner], or a scan, that gave no text.
type Unread struct{ Place, Reason string }

const innerKey = "in file"

// AddInnerSection appends the section of a file or message inside a document. Pages and places count afresh in it.
func AddInnerSection(parent *html.Node, place, heading string) *html.Node {
	section := Add(parent, "section", innerKey, place)
	AddText(AddHeading(section, 2), heading)
	return section
}

// MoveInto ends a section of [AddInnerSection] with all that root holds, whose headings go below the section's own.
func MoveInto(section, root *html.Node) {
	if body := First(root, atom.Body); body != nil {
		root = body
	}
	levels := []atom.Atom{atom.H3, atom.H3, atom.H4, atom.H5, atom.H6, atom.H6}
	for n := range root.Descendants() {
		if HeadingLevel(n) == 1 {
			levels = []atom.Atom{atom.H3, atom.H4, atom.H5, atom.H6, atom.H6, atom.H6}
		}
	}
	for n := range root.Descendants() {
		if level := HeadingLevel(n); level > 0 {
			rename(n, levels[level-1])
		}
	}
	MoveChildren(root, section)
}

// inner writes a section of [AddInnerSection], and puts its place before the places inside it.
func (w *blockWriter) inner(section *html.Node) {
	w.flush()
	outer, blocks, pictures := w.open, len(w.blocks), len(w.pictures)
	w.open.Page, w.open.Place = 0, ""
	w.block(section)
	within := func(place *string) { *place = strings.TrimSuffix(Attr(section, innerKey)+", "+*place, ", ") }
	for i := range w.blocks[blocks:] {
		within(&w.blocks[blocks+i].Place)
	}
	for i := range w.pictures[pictures:] {
		within(&w.pictures[pictures+i].Place)
	}
	w.open = outer
}

// IsBookkeeping matches hidden files, Office's lock files, installed packages and a research run's records.
// Name is a slash-separated path, which ends in a slash if it is a folder's.
func IsBookkeeping(name string) bool {
	dir, file := path.Split(name)
	isHidden := func(s string) bool { return strings.HasPrefix(s, ".") && s != "." && s != ".." }
	return isHidden(file) || strings.HasPrefix(file, "~$") || strings.Contains(file, ".research.trace") ||
		slices.ContainsFunc([]string{".research.json", ".research.lock", ".costs.json"}, func(end string) bool { return strings.HasSuffix(file, end) }) ||
		slices.ContainsFunc(strings.Split(dir, "/"), func(folder string) bool {
			return isHidden(folder) || folder == "node_modules" || folder == "__MACOSX" || strings.HasSuffix(folder, ".evidence")
		})
}

// ReadAll reads a file that is nothing but the files inside it. It fails unless one of them can be read.
func (f File) ReadAll(inners []Inner) (*Content, error) {
	if len(inners) > MaxInnerFiles {
		return nil, Unreadable("more than %d files or messages in it; unpack or split it", MaxInnerFiles)
	}
	c, anyRead := &Content{Root: NewRoot(), ShowsLabels: true}, false
	for _, inner := range inners {
		wasRead, err := f.AddInner(c.Root, inner)
		if err != nil {
			return nil, err
		}
		anyRead = anyRead || wasRead
	}
	switch {
	case len(inners) == 0:
		return nil, Unreadable("no document in it")
	case !anyRead:
		return nil, Unreadable("no readable document in it, such as %s %s", inners[0].Place, TextOf(c.Root.FirstChild.LastChild))
	}
	return c, nil
}
