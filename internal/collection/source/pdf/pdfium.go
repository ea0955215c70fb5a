package pdf

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/samyfodil/wazy/api"
)

const scratchBytes, maxStringBytes = 1024, 32 << 10

// handle is a number, or an address in PDFium's memory.
type handle = uint32

type function interface {
	CallWithStack(ctx context.Context, stack []uint64) error
}

// library calls PDFium's C functions directly. go-pdfium's own methods allocate
// for each result, which would take several times as long for the words of a page.
// After an error, every call returns zero.
type library struct {
	ctx       context.Context
	engine    pdfium.Pool
	instance  pdfium.Pdfium
	module    reflect.Value // its type has no public name
	memory    api.Memory
	functions map[string]function
	stack     [8]uint64
	out       handle // where functions put their results
	err       error
}

func openLibrary(ctx context.Context) (*library, error) {
	engine, err := takeEngine()
	if err != nil {
		return nil, fmt.Errorf("starting the PDF reader: %w", err)
	}
	instance, err := engine.GetInstanceWithContext(ctx)
	if err != nil {
		idleEngines <- engine
		return nil, errors.Join(ctx.Err(), fmt.Errorf("starting the PDF reader: %w", err))
	}
	module := reflect.ValueOf(instance.GetImplementation()).Elem().FieldByName("Module")
	l := &library{ctx: ctx, engine: engine, instance: instance, module: module, functions: map[string]function{}}
	l.memory = module.MethodByName("Memory").Call(nil)[0].Interface().(api.Memory)
	l.out = l.call("malloc", scratchBytes)
	return l, nil
}

func (l *library) close() {
	_ = l.instance.Close() // it holds nothing but memory
	idleEngines <- l.engine
}

func (l *library) function(name string) function {
	f := l.functions[name]
	if f == nil {
		f = l.module.MethodByName("ExportedFunction").Call([]reflect.Value{reflect.ValueOf(name)})[0].Interface().(function)
		l.functions[name] = f
	}
	return f
}

func (l *library) call(name string, arguments ...handle) handle {
	return l.run(l.function(name), arguments...)
}

func (l *library) run(f function, arguments ...handle) handle {
	if l.err == nil {
		l.err = l.ctx.Err() // the runtime looks at it only during a long call
	}
	if l.err != nil {
		return 0
	}
	for i, argument := range arguments {
		l.stack[i] = uint64(argument)
	}
	if l.err = f.CallWithStack(l.ctx, l.stack[:]); l.err != nil {
		return 0
	}
	return handle(l.stack[0])
}

// count is for the functions that return a number of things, or -1.
func (l *library) count(name string, arguments ...handle) int {
	return max(int(int32(l.call(name, arguments...))), 0)
}

// bytes is valid until the next call.
func (l *library) bytes(at handle, size int) []byte {
	if l.err == nil { // after an error, the memory may be gone
		if data, ok := l.memory.Read(at, uint32(size)); ok {
			return data
		}
		l.err = errors.New("address out of range")
	}
	return make([]byte, min(size, scratchBytes))
}

func (l *library) allocate(size int) handle {
	at := l.call("malloc", handle(size))
	if at == 0 && l.err == nil {
		l.err = errors.New("out of memory")
	}
	return at
}

// results are what a call wrote to library.out. They are valid until the next call.
type results []byte

func (l *library) results() results { return l.bytes(l.out, scratchBytes) }

func (r results) word(i int) uint32 { return binary.LittleEndian.Uint32(r[4*i:]) }

func (r results) single(i int) float64 { return finite(float64(math.Float32frombits(r.word(i)))) }

func (r results) double(i int) float64 {
	return finite(math.Float64frombits(binary.LittleEndian.Uint64(r[8*i:])))
}

func (r results) box() box { return boxOf(r.single(0), r.single(1), r.single(2), r.single(3)) }

func (r results) matrix() matrix {
	return matrix{r.single(0), r.single(1), r.single(2), r.single(3), r.single(4), r.single(5)}
}

func finite(x float64) float64 {
	const far = 1e6
	switch {
	case x < -far:
		return -far
	case x < far:
		return x
	}
	return far // as is what is not a number
}

func (l *library) units(at handle, count int) []uint16 {
	data := l.bytes(at, 2*count)
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return units
}

// key is valid until the next result is written.
func (l *library) key(name string) handle {
	copy(l.bytes(l.out, len(name)+1), name+"\x00")
	return l.out
}

// keyed is [library.text] for the value that a dictionary has under a name.
func (l *library) keyed(function string, owner handle, name string) string {
	return l.text(function, owner, l.key(name))
}

// text calls a function whose last arguments are a buffer for UTF-16 and its size. A text past maxStringBytes is a gap.
func (l *library) text(function string, arguments ...handle) string {
	size := l.count(function, append(arguments, 0, 0)...)
	switch {
	case size <= 2:
		return ""
	case size > maxStringBytes:
		return unknown
	}
	buffer := l.allocate(size)
	defer l.call("free", buffer)
	l.call(function, append(arguments, buffer, handle(size))...)
	return string(utf16.Decode(l.units(buffer, size/2-1)))
}
