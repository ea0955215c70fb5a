package vectordb_test

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/search"
	"compendium/search/vectordb"
)

// words embeds a text as its bag of terms, in which "automobile" is "car".
type words struct {
	sent, failAfter int
}

func (w *words) Embed(_ context.Context, texts []string) ([][]float32, error) {
	if w.failAfter > 0 && w.sent >= w.failAfter {
		return nil, errors.New("endpoint down")
	}
	w.sent += len(texts)
	vectors := make([][]float32, len(texts))
	for i, s := range texts {
		vectors[i] = make([]float32, 512)
		for _, term := range text.Keywords(strings.ReplaceAll(s, "automobile", "car")) {
			sum := fnv.New32a()
			_, _ = sum.Write([]byte(term))
			vectors[i][sum.Sum32()%512]++
		}
	}
	return vectors, nil
}

type router string

func (r router) Complete(context.Context, contracts.Agent, string) (string, error) {
	return `{"route": "` + string(r) + `"}`, nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture is a bundle and the place of its vectors.
type fixture struct {
	*testing.T
	vectordb.Config
	embedder words
}

// eachStore runs a test on SQLite, and on the database that
// COMPENDIUM_TEST_POSTGRES names, which needs pgvector.
func eachStore(t *testing.T, test func(f *fixture)) {
	for name, store := range map[string]string{"sqlite": "", "file": filepath.Join(t.TempDir(), "a #b?.db"), "pgvector": os.Getenv("COMPENDIUM_TEST_POSTGRES")} {
		t.Run(name, func(t *testing.T) {
			if name == "pgvector" && store == "" {
				t.Skip("COMPENDIUM_TEST_POSTGRES is not set")
			}
			t.Setenv("HOME", t.TempDir())
			t.Setenv("XDG_CACHE_HOME", t.TempDir())
			dir := t.TempDir()
			f := &fixture{T: t, Config: vectordb.Config{Bundle: dir, Store: store, Model: dir}}
			f.write("cars", "A car needs fuel.")
			f.write("boats", "A boat needs water and fuel.")
			test(f)
		})
	}
}

func (f *fixture) write(id, body string) {
	must(f.T, os.WriteFile(filepath.Join(f.Bundle, id+".md"), []byte("---\ntype: Note\ntitle: Note\n---\n"+body), 0o666))
}

func (f *fixture) sync(options search.EmbedOptions) (search.EmbedResult, error) {
	store, err := vectordb.Create(f.Context(), f.Config)
	must(f.T, err)
	defer store.Close()
	return search.Embed(f.Context(), f.Bundle, &f.embedder, store, options)
}

func (f *fixture) expectSync(options search.EmbedOptions, want string) {
	f.Helper()
	before := f.embedder.sent
	r, err := f.sync(options)
	must(f.T, err)
	if got := fmt.Sprintf("sent %d, reused %d, kept %d, deleted %d", f.embedder.sent-before, r.Reused, r.Unchanged, r.Deleted); got != want {
		f.Errorf("%s; want %s", got, want)
	}
}

func (f *fixture) expectHits(query string, options search.Retrieval, want string) {
	f.Helper()
	store, err := vectordb.Open(f.Context(), f.Config)
	must(f.T, err)
	defer store.Close()
	options.Vectors = &search.Vectors{Embedder: &f.embedder, Stores: map[string]search.VectorStore{f.Bundle: store}}
	found, err := search.Open(f.Bundle).Retrieve(f.Context(), search.Query{Text: query}, options)
	must(f.T, err)
	got := string(found.Route) + ":"
	for _, hit := range found.Hits {
		got += " " + hit.ID
	}
	if got != want {
		f.Errorf("%s: %q, want %q", query, got, want)
	}
}

func TestSyncSendsEachTextOnce(t *testing.T) {
	eachStore(t, func(f *fixture) {
		if _, err := vectordb.Open(f.Context(), f.Config); !errors.Is(err, vectordb.ErrEmpty) {
			f.Errorf("before any sync: %v", err)
		}
		if _, err := f.sync(search.EmbedOptions{MaxTokens: 3}); !errors.Is(err, search.ErrInvalid) || f.embedder.sent > 0 {
			f.Errorf("past the limit: %v, %d sent", err, f.embedder.sent)
		}
		f.expectSync(search.EmbedOptions{}, "sent 2, reused 0, kept 0, deleted 0")
		moved := filepath.Join(f.TempDir(), "elsewhere")
		must(f.T, os.Rename(f.Bundle, moved))
		f.Bundle = moved
		f.expectSync(search.EmbedOptions{}, "sent 0, reused 0, kept 2, deleted 0")
		must(f.T, os.Rename(filepath.Join(moved, "cars.md"), filepath.Join(moved, "autos.md")))
		f.write("boats", "Boats float.")
		f.expectSync(search.EmbedOptions{}, "sent 1, reused 1, kept 0, deleted 2")
		f.expectSync(search.EmbedOptions{Rebuild: true}, "sent 2, reused 0, kept 0, deleted 2")
		f.expectHits("automobile", search.Retrieval{}, "vector: autos")
	})
}

func TestInterruptedSyncGoesOn(t *testing.T) {
	eachStore(t, func(f *fixture) {
		for i := range 70 {
			f.write(fmt.Sprint("n", i), fmt.Sprint("Number ", i))
		}
		f.embedder.failAfter = 1
		if _, err := f.sync(search.EmbedOptions{}); !errors.Is(err, search.ErrInterrupted) {
			f.Fatal(err)
		}
		f.embedder.failAfter = 0
		f.expectSync(search.EmbedOptions{}, "sent 8, reused 0, kept 64, deleted 0")
	})
}

func TestNearestComparesEveryVector(t *testing.T) {
	eachStore(t, func(f *fixture) {
		store, err := vectordb.Create(f.Context(), f.Config)
		must(f.T, err)
		defer store.Close()
		rows := make([]search.Embedded, 600)
		for i := range rows {
			rows[i] = search.Embedded{Chunk: search.Chunk{Path: fmt.Sprint(i), Hash: "h"}, Vector: []float32{600, float32(i + 60)}}
		}
		must(f.T, store.Put(f.Context(), rows))
		near, err := store.Nearest(f.Context(), []float32{1, 0}, len(rows)+1)
		must(f.T, err)
		if !slices.EqualFunc(near, rows, func(n search.Neighbour, row search.Embedded) bool { return n.Chunk == row.Chunk }) {
			f.Errorf("%d neighbours, want all %d in order", len(near), len(rows))
		}
	})
}

func TestRouting(t *testing.T) {
	eachStore(t, func(f *fixture) {
		f.expectSync(search.EmbedOptions{}, "sent 2, reused 0, kept 0, deleted 0")
		f.expectHits("water", search.Retrieval{}, "bundle: boats")
		f.expectHits("is an automobile on water", search.Retrieval{}, "both: boats cars")
		f.expectHits("automobile", search.Retrieval{Route: search.ByModel, Router: router("bundle")}, "bundle:")
		f.expectHits("water", search.Retrieval{Route: search.ByModel, Router: router("vector")}, "vector: boats")
		f.expectHits("water", search.Retrieval{Route: search.ByModel, Router: router("nonsense")}, "bundle: boats")

		f.write("cars", "Rewritten since the sync.")
		f.expectHits("automobile", search.Retrieval{}, "vector:")
		f.embedder.failAfter = 1
		f.expectHits("is an automobile on water", search.Retrieval{}, "bundle: boats")
	})
}

func TestStoreDoesNotFollowALinkOutOfTheBundle(t *testing.T) {
	bundle := t.TempDir()
	if err := os.Symlink(t.TempDir(), filepath.Join(bundle, vectordb.FolderName)); err != nil {
		t.Skip(err)
	}
	if _, err := vectordb.Create(t.Context(), vectordb.Config{Bundle: bundle}); err == nil {
		t.Error("created a store through a symbolic link")
	}
}

func TestDamagedFileIsNamed(t *testing.T) {
	config := vectordb.Config{Bundle: t.TempDir()}
	file := filepath.Join(config.Bundle, vectordb.FolderName, "vectors.db")
	must(t, os.Mkdir(filepath.Dir(file), 0o777))
	must(t, os.WriteFile(file, []byte("not a database"), 0o666))
	for _, open := range []func(context.Context, vectordb.Config) (*vectordb.Store, error){vectordb.Create, vectordb.Open} {
		if _, err := open(t.Context(), config); err == nil || !strings.Contains(err.Error(), file) || !strings.Contains(err.Error(), "delete it") {
			t.Errorf("got %v", err)
		}
	}
}
