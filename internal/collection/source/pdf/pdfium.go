package pdf

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/klippa-app/go-pdfium/webassembly/imports"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"compendium/internal/base/disk"
)

const (
	// maxMemory is for all the PDFs that the process reads at one time.
	maxMemory     = 640 << 20
	wasmPageBytes = 64 << 10
	maxAtOnce     = 4
	scratchBytes  = 1024
)

// memoryInUse is the sum over all readers, and refusals counts the times that one was denied more.
var memoryInUse, refusals atomic.Int64

// memory is one reader's share of maxMemory.
type memory struct{ bytes []byte }

func (m *memory) Reallocate(size uint64) []byte {
	more := int64(size) - int64(len(m.bytes))
	if total := memoryInUse.Add(more); total > maxMemory && m.bytes != nil || !m.grow(int(size)) {
		memoryInUse.Add(-more)
		refusals.Add(1)
		return nil
	}
	return m.bytes
}

func (m *memory) Free() {
	memoryInUse.Add(-int64(len(m.bytes)))
	m.release()
	m.bytes = nil
}

// pool runs PDFium as WebAssembly, with no access to files. Compiling it
// takes seconds, so that waits for the first PDF and is cached between runs.
var pool = sync.OnceValues(func() (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(2 * maxMemory / wasmPageBytes).
		WithCloseOnContextDone(true)
	// Without a cache folder, only speed is lost.
	if dir, err := disk.CacheDir("pdfium"); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	return webassembly.Init(webassembly.Config{
		Context: experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory {
			return &memory{}
		})),
		MaxTotal:      maxAtOnce,
		FSConfig:      wazero.NewFSConfig(),
		RuntimeConfig: config,
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
})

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
	instance  pdfium.Pdfium
	lookUp    func(name string) function
	view      func(offset, size uint32) ([]byte, bool)
	functions map[string]function
	stack     [8]uint64
	out       handle // where functions put their results
	err       error
}

// asResultOf converts value to the type that some function returns, which may have no public name.
func asResultOf[T any](_ func(api.Module) T, value reflect.Value) (T, bool) {
	return reflect.TypeAssert[T](value)
}

func openLibrary(ctx context.Context) (*library, error) {
	readers, err := pool()
	if err != nil {
		return nil, fmt.Errorf("starting the PDF reader: %w", err)
	}
	instance, err := readers.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, errors.Join(ctx.Err(), fmt.Errorf("starting the PDF reader: %w", err))
	}
	module, ok := asResultOf(imports.NewModule, reflect.ValueOf(instance.GetImplementation()).Elem().FieldByName("Module"))
	if !ok {
		return nil, errors.Join(errors.New("starting the PDF reader: go-pdfium has no module"), instance.Close())
	}
	l := &library{
		ctx: ctx, instance: instance, functions: map[string]function{}, view: module.Memory().Read,
		lookUp: func(name string) function { return module.ExportedFunction(name) },
	}
	l.out = l.call("malloc", scratchBytes)
	return l, nil
}

func (l *library) close() { _ = l.instance.Close() } // it holds nothing but memory

func (l *library) call(name string, arguments ...handle) handle {
	if l.err != nil {
		return 0
	}
	f := l.functions[name]
	if f == nil {
		f = l.lookUp(name)
		l.functions[name] = f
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
		if data, ok := l.view(at, uint32(size)); ok {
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

// word, single and double read result i of a call that wrote them to l.out.
func (l *library) word(i int) uint32 {
	return binary.LittleEndian.Uint32(l.bytes(l.out+handle(4*i), 4))
}

func (l *library) single(i int) float64 { return finite(float64(math.Float32frombits(l.word(i)))) }

func (l *library) double(i int) float64 {
	return finite(math.Float64frombits(binary.LittleEndian.Uint64(l.bytes(l.out+handle(8*i), 8))))
}

func finite(x float64) float64 {
	const far = 1e6
	if math.IsNaN(x) {
		return far
	}
	return min(max(x, -far), far)
}

func (l *library) units(at handle, count int) []uint16 {
	data := l.bytes(at, 2*count)
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return units
}

// property is empty if it is too long for a title or a list of names.
func (l *library) property(document handle, name string) string {
	const nameBytes = 32
	copy(l.bytes(l.out, nameBytes), name+"\x00")
	size := l.count("FPDF_GetMetaText", document, l.out, l.out+nameBytes, scratchBytes-nameBytes)
	if size < 2 || size > scratchBytes-nameBytes {
		return ""
	}
	return string(utf16.Decode(l.units(l.out+nameBytes, size/2-1)))
}
