package source

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
)

const (
	// maxPartBytes bounds one unpacked part of a DOCX file, which is mostly markup.
	maxPartBytes = 64 << 20
	// maxWordItems bounds the elements and attributes of all the parts together.
	maxWordItems = 4_000_000
)

// element is any element of a Word document.
type element struct {
	XMLName  xml.Name
	Attr     []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Children []element  `xml:",any"`
}

// child follows names down the tree, and is empty where they lead nowhere.
func (e element) child(names ...string) element {
	if len(names) == 0 {
		return e
	}
	for _, child := range e.Children {
		if child.XMLName.Local == names[0] {
			return child.child(names[1:]...)
		}
	}
	return element{}
}

func (e element) attribute(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// isOn reads a switch such as bold, which is on when present unless it says otherwise.
func (e element) isOn() bool {
	value := e.attribute("val")
	return e.XMLName.Local != "" && value != "0" && value != "false"
}

// wordParts reads the XML files in a DOCX. After an error it reads no more.
type wordParts struct {
	archive *zip.Reader
	items   int
	err     error
}

// read returns an empty element for a part that the file does not have.
func (p *wordParts) read(name string) (root element) {
	if p.err != nil {
		return root
	}
	data, err := p.unpack(name)
	if err == nil {
		err = xml.Unmarshal(data, &root)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		p.err = err
	}
	return root
}

func (p *wordParts) unpack(name string) ([]byte, error) {
	f, err := p.archive.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	data, err := io.ReadAll(io.LimitReader(f, maxPartBytes+1))
	if len(data) > maxPartBytes {
		return nil, unreadable("DOCX that unpacks to more than %d MB", maxPartBytes>>20)
	}
	count := func(s string) int { return bytes.Count(data, []byte(s)) }
	if p.items += count("<") - count("</") + count("="); p.items > maxWordItems {
		return nil, tooMany(maxWordItems, "elements and attributes")
	}
	return data, err
}
