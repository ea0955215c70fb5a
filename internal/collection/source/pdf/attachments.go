package pdf

import (
	"bytes"
	"io"
	"path"
	"strings"

	"compendium/internal/collection/source/content"
)

// attachments returns the files that the whole document holds, as a portfolio does.
func (d *document) attachments() (files []content.Inner) {
	for i := range min(d.count("FPDFDoc_GetAttachmentCount", d.id), content.MaxInnerFiles+1) {
		files = append(files, d.attachment(d.call("FPDFDoc_GetAttachment", d.id, handle(i))))
	}
	return files
}

// attachment copies a file out at once, since it may be a PDF that needs this one's reader.
func (d *document) attachment(id handle) content.Inner {
	name := path.Base(strings.ReplaceAll(d.text("FPDFAttachment_GetName", id), `\`, "/"))
	data, err := d.attachedBytes(id)
	return content.Inner{
		Place: "attachment " + name, Heading: "Attachment: " + name, Name: name,
		Open: func() (io.Reader, error) { return bytes.NewReader(data), err },
	}
}

func (d *document) attachedBytes(id handle) ([]byte, error) {
	errTooMuch := content.Unreadable("past the %d MB of attachments that a PDF may hold", content.MaxFileBytes>>20)
	switch {
	case d.attached.Load() > content.MaxFileBytes:
		return nil, errTooMuch
	case d.call("FPDFAttachment_GetFile", id, 0, 0, d.out) == 0:
		return nil, content.Unreadable("broken")
	}
	size := d.results().word(0)
	if d.attached.Add(int64(size)) > content.MaxFileBytes {
		return nil, errTooMuch
	}
	buffer := d.allocate(int(size) + 1)
	defer d.call("free", buffer)
	d.call("FPDFAttachment_GetFile", id, buffer, size, d.out)
	return bytes.Clone(d.bytes(buffer, int(size))), d.err
}
