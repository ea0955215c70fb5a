package extractive

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"compendium/internal/base/disk"
	"compendium/internal/collection/source"
)

func TestAnEditOrANewFileLeavesMostOfTheIndex(t *testing.T) {
	isolateCache(t)
	t.Setenv("COMPENDIUM_NO_CACHE", "")
	dir := t.TempDir()
	t.Chdir(dir)
	put := func(name, news string) {
		if err := os.WriteFile(name, []byte(news+"\n\n"+strings.Repeat("Sand fills the hold of the ship.\n\n", 8000)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var inputs []string
	for i := range 48 {
		inputs = append(inputs, fmt.Sprintf("log-%02d.txt", i))
		put(inputs[i], "Nothing happened.")
	}
	cache, _ := disk.CacheDir("sources")
	search := func(query, want string) (segments int) {
		x, err := Open(t.Context(), inputs, source.Loader{})
		if err != nil {
			t.Fatal(err)
		}
		if got := x.Search(query, nil, 1000, nil); len(got) == 0 || want != "" && got[0].URL != want {
			t.Fatalf("%s: got %+v", query, got)
		}
		files, _ := filepath.Glob(filepath.Join(cache, "*"))
		return len(files)
	}
	before := search("happened", "")
	put(inputs[1], "A walrus boarded.")
	put("a.txt", "A puffin landed.")
	inputs = slices.Insert(inputs, 0, "a.txt")
	if after := search("walrus", "log-01.txt"); before < 4 || after > before+2 || search("puffin", "a.txt") != after {
		t.Errorf("%d segments became %d", before, after)
	}
}
