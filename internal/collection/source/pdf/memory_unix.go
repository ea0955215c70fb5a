//go:build unix

package pdf

import "syscall"

// grow reserves all that the memory may come to at once, outside Go's heap. The system
// gives pages only as they are used, so growing copies nothing, and freeing is immediate.
func (m *memory) grow(size int) bool {
	if m.bytes == nil {
		m.bytes, _ = syscall.Mmap(-1, 0, maxMemory, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE) // nil on failure
	}
	if size > cap(m.bytes) {
		return false
	}
	m.bytes = m.bytes[:size]
	return true
}

func (m *memory) release() {
	if m.bytes != nil {
		_ = syscall.Munmap(m.bytes[:cap(m.bytes)]) // it fails only for a range that was never mapped
	}
}
