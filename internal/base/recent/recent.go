// Package recent keeps what was lately made from some text, within a bound on memory.
package recent

import "sync"

// mostBytes of text make one generation. What is made from a text is several times its size.
const mostBytes = 16 << 20

// Cache holds two generations of values, and forgets the older when the newer is full. It is safe for concurrent use.
type Cache[Key comparable, Value any] struct {
	mu          sync.Mutex
	bytes       int
	now, before map[Key]func() Value
}

// Get returns the value of a key, and calls build if it has none. Bytes is the size of its text.
func (c *Cache[Key, Value]) Get(key Key, bytes int, build func() Value) Value {
	c.mu.Lock()
	value := c.now[key]
	if value == nil {
		if value = c.before[key]; value == nil {
			value = sync.OnceValue(build)
		}
		if c.now == nil || c.bytes > mostBytes {
			c.bytes, c.now, c.before = 0, map[Key]func() Value{}, c.now
		}
		c.now[key], c.bytes = value, c.bytes+bytes
	}
	c.mu.Unlock()
	return value()
}
