package xmlzip

import (
	"archive/zip"
	"bytes"
	"io"
	"net/url"
	"path"
	"strings"

	"compendium/internal/collection/source/content"
)

// MaxUnpackedBytes bounds the parts of a file that are read, which are mostly markup.
const MaxUnpackedBytes = 64 << 20

// Archive reads the parts of one file. After an error it reads no more, and [Archive.Err] says why.
type Archive struct {
	format                string
	files                 map[string]*zip.File
	size, streamed, items int
	err                   error
}

// Open names the format in its errors.
func Open(format string, data []byte) (*Archive, error) {
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		if bytes.Contains(data, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00")) {
			return nil, content.Unreadable("encrypted %s", format)
		}
		return nil, content.Unreadable("an old Office format under the name of %s; save it as %s", format, format)
	}
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, content.Unreadable("broken %s", format)
	}
	a := &Archive{format: format, files: map[string]*zip.File{}}
	for _, file := range reader.File {
		a.files[partKey(file.Name)] = file
	}
	return a, nil
}

func partKey(name string) string { return strings.ToLower(strings.ReplaceAll(name, `\`, "/")) }

// UnpackedSize is how much markup data holds if it is a zip archive, and otherwise 0.
func UnpackedSize(data []byte) (size int) {
	if !bytes.HasPrefix(data, []byte("PK")) {
		return 0
	}
	if reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
		for _, file := range reader.File {
			if file.UncompressedSize64 > 2*file.CompressedSize64 { // pictures are packed already
				size = min(size+int(min(file.UncompressedSize64, MaxUnpackedBytes)), MaxUnpackedBytes)
			}
		}
	}
	return size
}

// Err is an [*content.UnreadableError] or nil.
func (a *Archive) Err() error { return a.err }

// Fail records why the file cannot be read, unless there is a reason already.
func (a *Archive) Fail(err error) {
	switch {
	case a.err != nil || err == nil:
	case content.IsUnreadable(err):
		a.err = err
	default:
		a.err = content.Unreadable("broken %s", a.format)
	}
}

func unpacksPast(format string, limit int) error {
	return content.Unreadable("%s that unpacks to more than %d MB", format, limit>>20)
}

// open adds the size of a part to used, unless that would pass limit. It is nil for a part that is missing or cannot be read.
func (a *Archive) open(name string, limit int, used *int) io.ReadCloser {
	switch file := a.files[partKey(name)]; {
	case file == nil || a.err != nil:
	case file.Flags&1 != 0:
		a.Fail(content.Unreadable("encrypted %s", a.format))
	case file.UncompressedSize64 > uint64(limit-*used):
		a.Fail(unpacksPast(a.format, limit))
	default:
		*used += int(file.UncompressedSize64)
		reader, err := file.Open() // it verifies the checksum, and that the size was true
		a.Fail(err)
		return reader
	}
	return nil
}

// Bytes is nil for a part that the file does not have.
func (a *Archive) Bytes(name string) []byte {
	before := a.size
	reader := a.open(name, MaxUnpackedBytes, &a.size)
	if reader == nil {
		return nil
	}
	data := make([]byte, a.size-before)
	_, err := io.ReadFull(reader, data)
	if err == nil {
		_, err = io.Copy(io.Discard, reader)
	}
	a.Fail(err)
	if a.items += countItems(data); a.items > MaxItems {
		a.Fail(content.TooMany(MaxItems, "tags and attributes"))
	}
	if a.err != nil {
		return nil
	}
	return data
}

// Files returns every part by its name.
func (a *Archive) Files() map[string][]byte {
	files := map[string][]byte{}
	for _, file := range a.files {
		files[file.Name] = a.Bytes(file.Name)
	}
	return files
}

// XML is nil for a part that the file does not have.
func (a *Archive) XML(name string) *Node {
	data := a.Bytes(name)
	if len(data) == 0 {
		return nil
	}
	root, err := Parse(data)
	a.Fail(err)
	return root
}

// Require is [Archive.XML] for a part without which the file is broken.
func (a *Archive) Require(name string) *Node {
	root := a.XML(name)
	if root == nil {
		a.Fail(errMalformed)
	}
	return root
}

// Resolve returns the name of the part that a link in another part leads to.
func Resolve(from, target string) string {
	if plain, err := url.PathUnescape(target); err == nil {
		target = plain
	}
	if strings.HasPrefix(target, "/") {
		return target[1:]
	}
	return path.Join(path.Dir(from), target)
}
