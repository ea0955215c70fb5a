package vectordb_test

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"compendium/search"
	"compendium/search/vectordb"
)

func TestForgetLeavesNothingOfAPageUnderAnyModel(t *testing.T) {
	eachStore(t, func(f *fixture) {
		must(f.T, vectordb.Forget(f.Context(), f.Config, []string{"cars.md"})) // there is no store yet
		models := []string{f.Model, f.Model + "2"}
		for _, f.Model = range models {
			f.expectSync(search.EmbedOptions{}, "sent 2, reused 0, kept 0, deleted 0")
		}
		must(f.T, vectordb.Forget(f.Context(), f.Config, []string{"cars.md", "log.md"}))
		if data, _ := os.ReadFile(cmp.Or(f.Store, filepath.Join(f.Bundle, vectordb.FolderName, "vectors.db"))); bytes.Contains(data, []byte("cars.md")) {
			f.Error("the file still has the page's rows")
		}
		for _, f.Model = range models {
			f.expectSync(search.EmbedOptions{}, "sent 1, reused 0, kept 1, deleted 0")
		}
	})
}
