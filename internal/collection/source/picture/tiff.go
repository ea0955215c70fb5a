package picture

import (
	"bytes"
	"encoding/binary"
	"slices"

	"compendium/internal/collection/source/ocr"
)

// directory is where a TIFF describes one page, and link is where it says which page is next.
type directory struct{ start, link int }

func byteOrder(data []byte) binary.ByteOrder {
	if bytes.HasPrefix(data, []byte("MM")) {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// directories lists the pages of a TIFF, up to one past ocr.MaxPages. Any other picture has none.
func directories(data []byte) (all []directory) {
	const entryBytes = 12
	if !bytes.HasPrefix(data, []byte("II*\x00")) && !bytes.HasPrefix(data, []byte("MM\x00*")) {
		return nil
	}
	for order, link := byteOrder(data), 4; link+4 <= len(data) && len(all) <= ocr.MaxPages; {
		start := int(order.Uint32(data[link:]))
		if start == 0 || start+2 > len(data) || slices.ContainsFunc(all, func(d directory) bool { return d.start == start }) {
			break
		}
		link = start + 2 + entryBytes*int(order.Uint16(data[start:]))
		all = append(all, directory{start, link})
	}
	return all
}

// alone returns a TIFF whose only page is this one, since Go decodes just the first.
func (d directory) alone(data []byte) []byte {
	data = slices.Clone(data)
	byteOrder(data).PutUint32(data[4:], uint32(d.start))
	clear(data[min(d.link, len(data)):min(d.link+4, len(data))])
	return data
}
