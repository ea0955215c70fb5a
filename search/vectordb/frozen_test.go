package vectordb_test

import (
	"os"
	"path/filepath"
	"testing"

	"compendium/search"
	"compendium/search/vectordb"
)

// The sample was written by the first release, for the wiki beside it. Its vectors count words in 16 dimensions.
func TestTheFrozenStoreNeedsNothingEmbeddedAgain(t *testing.T) {
	const samples = "../../testdata/formats/"
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	f := &fixture{T: t, Config: vectordb.Config{Bundle: t.TempDir(), Model: "e"}}
	must(t, os.CopyFS(f.Bundle, os.DirFS(samples+"wiki-1/kb")))
	must(t, os.CopyFS(filepath.Join(f.Bundle, vectordb.FolderName), os.DirFS(samples+"vectors-1")))
	store, err := vectordb.Open(t.Context(), f.Config)
	must(t, err)
	defer store.Close()
	chunks, err := store.Chunks(t.Context())
	must(t, err)
	result, err := f.sync(search.EmbedOptions{})
	must(t, err)
	if result.Unchanged != len(chunks) || f.embedder.sent+result.Deleted > 0 {
		t.Errorf("of %d chunks: %+v", len(chunks), result)
	}
	for _, chunk := range chunks {
		vector, err := store.Vector(t.Context(), chunk.Hash)
		must(t, err)
		nearest, err := store.Nearest(t.Context(), vector, 1)
		if err != nil || nearest[0].Hash != chunk.Hash {
			t.Errorf("nearest to %v is %v, %v", chunk, nearest, err)
		}
	}
}
