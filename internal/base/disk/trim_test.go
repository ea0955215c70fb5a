package disk

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTrimKeepsWhatIsInUseWhateverItsSize(t *testing.T) {
	dir := t.TempDir()
	// add makes a sparse file that was last used so many days ago.
	add := func(name string, size int64, days int) {
		name, used := filepath.Join(dir, name), time.Now().AddDate(0, 0, -days)
		if err := errors.Join(os.WriteFile(name, nil, 0o600), os.Truncate(name, size), os.Chtimes(name, used, used)); err != nil {
			t.Fatal(err)
		}
	}
	wantLeft := func(want string) {
		Trim(dir)
		if left, _ := os.ReadDir(dir); len(left) != 1 || left[0].Name() != want {
			t.Errorf("left %v, want %s", left, want)
		}
	}
	add("idle", 1, 10)
	add("forgotten", 1, 31)
	wantLeft("idle")
	add("large", 600<<20, 10)
	Touch(filepath.Join(dir, "large"))
	wantLeft("large")
}
