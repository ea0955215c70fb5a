package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"path"

	"golang.org/x/net/html"

	"compendium/internal/collection/source/content"
)

// The limits on all that one file holds, at every depth together.
const (
	maxNesting       = 5
	maxUnpackedBytes = 256 << 20
	maxInnerElements = 2_000_000
	maxInnerText     = 64 << 20
)

// unpacking is the reading of one file and of the files inside it.
type unpacking struct {
	isServed, toPublish          bool
	files, bytes, elements, text int
	unread                       []content.Unread
	partial                      bool
}

func extract(ctx context.Context, file content.File) (*content.Content, error) {
	u := unpacking{isServed: file.Address != nil, toPublish: file.ToPublish}
	c, err := u.read(ctx, file, "", 0)
	if err == nil {
		c.Partial, c.Unread = u.partial, u.unread
	}
	return c, err
}

// read reads file and what it holds. Place says where file is, as in "file a.zip, ", and is empty for the outermost.
func (u *unpacking) read(ctx context.Context, file content.File, place string, depth int) (*content.Content, error) {
	format := formatOf(file)
	if format.LocalOnly && u.isServed {
		return nil, unreadable("of a format that is not read from the web; download it, and name the file")
	}
	file.ReadInner = func(inner content.File) (*content.Content, error) {
		return u.readInner(ctx, inner, place, depth+1)
	}
	file.AddInner = func(parent *html.Node, inner content.Inner) (bool, error) {
		return u.add(ctx, parent, inner, place+inner.Place, depth+1)
	}
	file.ToPublish = u.toPublish
	c, err := format.Read(ctx, file)
	if err != nil {
		return nil, err
	}
	if u.toPublish {
		content.Withhold(c.Root)
	}
	if file.IsDraft {
		content.AsDraft(c.Root)
	}
	content.SpellOut(c.Root)
	for _, part := range c.Unread {
		u.unread = append(u.unread, content.Unread{Place: place + part.Place, Reason: part.Reason})
	}
	u.partial = u.partial || c.Partial
	return c, nil
}

// readInner reads a file that is inside another, and counts it against the limits that they share.
func (u *unpacking) readInner(ctx context.Context, file content.File, place string, depth int) (*content.Content, error) {
	switch {
	case depth > maxNesting:
		return nil, unreadable("inside more than %d other files", maxNesting)
	case formatOfName(file.Name) == nil && formatOfType(file.ContentType) == nil:
		return nil, unreadable(UnsupportedFormat)
	}
	elements, text := u.elements, u.text
	c, err := u.read(ctx, file, place, depth)
	if err != nil {
		return nil, err
	}
	for n := range c.Root.Descendants() {
		if elements++; n.Type == html.TextNode || n.Type == html.RawNode {
			text += len(n.Data)
		}
	}
	u.elements, u.text = elements, text
	return c, u.checkRoom()
}

func (u *unpacking) checkRoom() error {
	if u.files > content.MaxInnerFiles || u.bytes > maxUnpackedBytes || u.elements > maxInnerElements || u.text > maxInnerText {
		return unreadable("past what one file may hold (%d files, %d MB unpacked, %d MB of text or %d million elements); unpack or split it",
			content.MaxInnerFiles, maxUnpackedBytes>>20, maxInnerText>>20, maxInnerElements/1_000_000)
	}
	return nil
}

// add is [content.File.AddInner].
func (u *unpacking) add(ctx context.Context, parent *html.Node, inner content.Inner, place string, depth int) (wasRead bool, _ error) {
	section := content.AddInnerSection(parent, inner.Place, inner.Heading)
	var c *content.Content
	file, err := u.open(inner)
	if err == nil {
		c, err = u.readInner(ctx, file, place+", ", depth)
	}
	if err == nil && c.IsReport {
		err = unreadable("an earlier report")
	}
	switch reason, isUnreadable := errors.AsType[*UnreadableError](err); {
	case ctx.Err() != nil || err != nil && !isUnreadable:
		return false, cmp.Or(ctx.Err(), err)
	case err != nil:
		u.unread, u.partial = append(u.unread, content.Unread{Place: place, Reason: reason.Reason}), u.partial || reason.NeedsProgram
		content.AddText(content.Add(section, "p"), "(not read: "+err.Error()+")")
		return false, nil
	}
	if title := trusted(c.Title); title != "" {
		content.AddText(section.FirstChild, " – "+title)
	}
	for _, label := range [][2]string{{"Date: ", c.PublishedAt}, {"Status: ", c.Status()}} {
		if label[1] != "" && !c.ShowsLabels {
			content.AddText(content.AddItem(section, 0), label[0]+label[1])
		}
	}
	content.MoveInto(section, c.Root)
	return true, nil
}

// open unpacks a file that would be read if it lay in a folder.
func (u *unpacking) open(inner content.Inner) (file content.File, _ error) {
	u.files++
	format := cmp.Or(formatOfName(inner.Name), formatOfType(inner.ContentType))
	switch err := u.checkRoom(); {
	case err != nil:
		return file, err
	case content.IsBookkeeping(path.Base(inner.Name)):
		return file, unreadable("a hidden or working file")
	case format == nil:
		return file, unreadable(UnsupportedFormat)
	}
	var data []byte
	packed, err := inner.Open()
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(packed, content.MaxFileBytes+1))
	}
	switch u.bytes += len(data); {
	case content.IsUnreadable(err):
		return file, err
	case err != nil:
		return file, unreadable("broken")
	case len(data) > content.MaxFileBytes:
		return file, content.TooLarge(content.MaxFileBytes)
	case format.Screen != nil:
		err = format.Screen(inner.Name, bytes.NewReader(data))
	}
	return content.File{Name: inner.Name, ContentType: inner.ContentType, Data: data}, err
}
