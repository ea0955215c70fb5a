package disk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// useHome points every system's cache folder into home.
func useHome(t *testing.T, home string) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
}

func cacheIn(t *testing.T, dir string) string {
	t.Helper()
	t.Chdir(dir)
	cache, err := CacheDir("text")
	if err != nil {
		t.Fatal(err)
	}
	return cache
}

func TestTheCacheLiesInTheWorkingFolderOnlyIfTheUsersCannotBeWritten(t *testing.T) {
	home, project := t.TempDir(), t.TempDir()
	useHome(t, home)
	if cache := cacheIn(t, project); !strings.HasPrefix(cache, home) {
		t.Errorf("the cache is %s", cache)
	}
	if entries, _ := os.ReadDir(project); len(entries) > 0 {
		t.Errorf("the working folder gained %v", entries)
	}

	useHome(t, os.DevNull)
	cache := cacheIn(t, project)
	rules, _ := os.ReadFile(filepath.Join(LocalCache, ".gitignore"))
	info, err := os.Stat(filepath.Dir(cache))
	if err != nil || !strings.Contains(cache, LocalCache) || cacheIn(t, project) != cache || string(rules) != "*\n" || info.Mode().Perm()&0o077 != 0 {
		t.Fatalf("the cache is %s, with %q: %v", cache, rules, err)
	}
}

func TestRunsDoNotLieInTheWorkingFoldersCache(t *testing.T) {
	useHome(t, os.DevNull)
	t.Setenv("XDG_STATE_HOME", "")
	t.Chdir(t.TempDir())
	runs, err := CacheDir(UnnamedRuns)
	if err != nil || !strings.Contains(runs, LocalRuns) || strings.Contains(runs, LocalCache) {
		t.Errorf("the runs are in %s: %v", runs, err)
	}
}

func TestACacheThatCameWithTheFolderIsNotUsed(t *testing.T) {
	useHome(t, os.DevNull)
	project := t.TempDir()
	theirs := cacheIn(t, project)
	// The same path, as when two people clone into /workspace.
	if err := os.Rename(LocalCache, "theirs"); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(LocalCache, os.DirFS("theirs")); err != nil {
		t.Fatal(err)
	}
	if ours := cacheIn(t, project); ours == theirs {
		t.Errorf("%s is used", ours)
	}

	t.Chdir(t.TempDir())
	if err := os.Symlink(project, LocalCache); err != nil {
		t.Skip(err)
	}
	if cache, err := CacheDir("text"); err == nil {
		t.Errorf("a link led the cache to %s", cache)
	}
}
