package vectordb

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"compendium/okf"
	"compendium/search"
)

// shapes are kinds of embedding. Noise is the hardest, since no vector is much nearer than the rest.
var shapes = map[string]struct{ common, topic, outliers float64 }{
	"noise": {}, "topics": {0.5, 1, 1}, "narrow cone with outliers": {3, 0.5, 20},
}

func vectorsOf(shape string, count, dimensions int) [][]float32 {
	random, s := rand.New(rand.NewPCG(1, 2)), shapes[shape]
	draw := func() []float64 {
		vector := make([]float64, dimensions)
		for d := range vector {
			if vector[d] = random.NormFloat64(); d%100 == 0 {
				vector[d] *= 1 + s.outliers
			}
		}
		return vector
	}
	common, topics, vectors := draw(), make([][]float64, 50), make([][]float32, count)
	for i := range topics {
		topics[i] = draw()
	}
	for i := range vectors {
		for d, value := range draw() {
			vectors[i] = append(vectors[i], float32(value+s.common*common[d]+s.topic*topics[i%len(topics)][d]))
		}
	}
	return vectors
}

type sketched struct {
	testing.TB
	*Store
	file string
}

func newSketched(tb testing.TB, vectors [][]float32) sketched {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		tb.Setenv(name, tb.TempDir())
	}
	s := sketched{TB: tb, file: filepath.Join(tb.TempDir(), "vectors.db")}
	var err error
	s.Store, err = Create(tb.Context(), Config{Store: s.file, Collection: "c", Model: "m"})
	s.must(err)
	tb.Cleanup(func() { s.must(s.Close()) })
	rows := make([]search.Embedded, len(vectors))
	for i, vector := range vectors {
		rows[i] = search.Embedded{Chunk: search.Chunk{Path: fmt.Sprint(i), Hash: "h"}, Vector: vector}
	}
	s.put(rows...)
	return s
}

func (s sketched) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// put waits until the file is old enough to be sketched.
func (s sketched) put(rows ...search.Embedded) {
	s.must(s.Put(s.Context(), rows))
	time.Sleep(60 * time.Millisecond)
}

func (s sketched) nearest(query []float32) []search.Neighbour {
	near, err := s.Nearest(s.Context(), query, 200)
	s.must(err)
	return near
}

// recall is the share of each query's exact best ten that the store puts in its best ten.
func (s sketched) recall(vectors, queries [][]float32) (share float64) {
	for _, query := range queries {
		exact := make([]float64, len(vectors))
		for i, vector := range vectors {
			exact[i] = cosine(query, vector)
		}
		slices.SortFunc(exact, func(a, b float64) int { return cmp.Compare(b, a) })
		for _, n := range s.nearest(query)[:10] {
			if n.Similarity >= exact[9] {
				share += 0.1 / float64(len(queries))
			}
		}
	}
	return share
}

func TestSketchesKeepTheBestTen(t *testing.T) {
	for shape := range shapes {
		vectors := vectorsOf(shape, 6_020, 250)
		if recall := newSketched(t, vectors[20:]).recall(vectors[20:], vectors[:20]); recall < 0.99 {
			t.Errorf("%s: recall %.3f", shape, recall)
		}
	}
}

func TestSketchesFollowTheStoreAndSurviveDamage(t *testing.T) {
	vectors := vectorsOf("noise", leastSketched+1, 64)
	s := newSketched(t, vectors[1:])
	s.nearest(vectors[0])
	s.put(search.Embedded{Chunk: search.Chunk{Path: "new", Hash: "h"}, Vector: vectors[0]})
	want := s.nearest(vectors[0])
	if want[0].Path != "new" {
		t.Errorf("the nearest is %+v", want[0])
	}
	cache, err := okf.CacheDir(filepath.Dir(s.file))
	s.must(err)
	files, err := filepath.Glob(filepath.Join(cache, "*"))
	if s.must(err); len(files) != 1 {
		t.Skipf("the file system's clock is too coarse for sketches to be saved yet: %v", files)
	}
	data, err := os.ReadFile(files[0])
	s.must(err)
	for _, damaged := range [][]byte{nil, data[:len(data)/2], slices.Concat(data[:len(data)-900], make([]byte, 900)), slices.Concat(data[:20], data[21:])} {
		s.must(os.WriteFile(files[0], damaged, 0o600))
		if !slices.Equal(s.nearest(vectors[0]), want) {
			t.Errorf("%d damaged bytes changed the result", len(damaged))
		}
	}
}

func BenchmarkNearest(b *testing.B) {
	for shape := range shapes {
		b.Run(shape, func(b *testing.B) {
			vectors := vectorsOf(shape, 57_030, 1536)
			s := newSketched(b, vectors[30:])
			recall := s.recall(vectors[30:], vectors[:30])
			for b.Loop() {
				s.nearest(vectors[0])
			}
			b.ReportMetric(recall, "recall")
		})
	}
}
