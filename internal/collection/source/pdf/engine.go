package pdf

import (
	"context"
	"io"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/klippa-app/go-pdfium"
	webassembly "github.com/klippa-app/go-pdfium/experimental/wazy"
	"github.com/samyfodil/wazy"
	"github.com/samyfodil/wazy/api"

	"compendium/internal/base/disk"
)

const (
	// maxMemory is for all the PDFs that the process reads at one time.
	maxMemory     = 640 << 20
	wasmPageBytes = 64 << 10
	maxAtOnce     = 4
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

// newEngine runs PDFium as WebAssembly, with no access to files. The runtime is wazy, whose code stops for
// a context and for the garbage collector at next to no cost. With wazero's checks, reading takes four times as long.
func newEngine(code wazy.CompilationCache) (pdfium.Pool, error) {
	ctx := api.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	return webassembly.Init(webassembly.Config{
		Context:  api.WithMemoryAllocator(ctx, api.MemoryAllocatorFunc(func(_, _ uint64) api.LinearMemory { return &memory{} })),
		MaxTotal: 1,
		FSConfig: wazy.NewFSConfig(),
		RuntimeConfig: wazy.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | api.CoreFeatureExceptionHandling).
			WithMemoryLimitPages(2 * maxMemory / wasmPageBytes).
			WithCompilationCache(code),
		Stdout: io.Discard,
		Stderr: io.Discard,
	})
}

// compile returns the first engine, and the machine code that later ones share. Compiling takes
// seconds, so the code is kept in dir. If that is missing, damaged, full or read-only, only speed is lost.
func compile(dir string) (pdfium.Pool, wazy.CompilationCache, error) {
	if dir != "" {
		if code, err := wazy.NewCompilationCacheWithDir(dir); err == nil {
			if engine, err := newEngine(code); err == nil {
				return engine, code, nil
			}
			_ = os.RemoveAll(dir) // so that the next run fills it again, if it can
		}
	}
	code := wazy.NewCompilationCache()
	engine, err := newEngine(code)
	return engine, code, err
}

var compiled = sync.OnceValues(func() (wazy.CompilationCache, error) {
	dir, _ := disk.CacheDir("pdfium") // empty if there is none
	engine, code, err := compile(dir)
	if err == nil {
		idleEngines <- engine
	}
	return code, err
})

// idleEngines wait for the next file. Each reader has an engine to itself, since every call writes to its engine's state.
var idleEngines = make(chan pdfium.Pool, maxAtOnce)

func takeEngine() (pdfium.Pool, error) {
	code, err := compiled()
	if err != nil {
		return nil, err
	}
	select {
	case engine := <-idleEngines:
		return engine, nil
	default:
		return newEngine(code)
	}
}
