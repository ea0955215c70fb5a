//go:build !unix

package pdf

func (m *memory) grow(size int) bool {
	m.bytes = append(m.bytes, make([]byte, size-len(m.bytes))...)
	return true
}

func (m *memory) release() {}
