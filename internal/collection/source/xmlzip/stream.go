package xmlzip

import (
	"io"

	"compendium/internal/collection/source/content"
)

// MaxStreamedBytes bounds the parts of a file that are read an element at a time.
const MaxStreamedBytes = 2000 << 20

// Stream is [Archive.XML] for a part that may be too large to hold. It passes each element that has a name and
// a depth below the root to use, and returns the rest. That rest, and each element, is held to the usual limits.
func (a *Archive) Stream(part, name string, depth int, use func(*Node) error) *Node {
	file := a.open(part, MaxStreamedBytes, &a.streamed)
	if file == nil {
		return nil
	}
	defer file.Close()
	held := &meter{Reader: file, format: a.format}
	var kept meter // up to the end of the last element that was not inside a taken one
	root, err := parse(held, func(n *Node, at int) (bool, error) {
		switch {
		case at == depth && n.Name == name:
			held.size, held.items = kept.size, kept.items
			return true, use(n)
		case at <= depth:
			kept = *held
		}
		return false, nil
	})
	a.Fail(err)
	return root
}

// meter counts the markup that is read through it, and fails past the limits.
type meter struct {
	io.Reader
	format      string
	size, items int
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if m.size, m.items = m.size+n, m.items+countItems(p[:n]); m.size > MaxUnpackedBytes {
		return 0, unpacksPast(m.format, MaxUnpackedBytes)
	} else if m.items > MaxItems {
		return 0, content.TooMany(MaxItems, "tags and attributes")
	}
	return n, err
}
