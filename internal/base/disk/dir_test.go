package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func folderWith(t *testing.T, dir, content string) {
	t.Helper()
	if err := ReplaceDir(dir, map[string][]byte{"sub/file": []byte(content)}, nil); err != nil {
		t.Fatal(err)
	}
}

func TestTwoStepSwapRecoversFromEachFailure(t *testing.T) {
	for failAt, want := range map[int]string{1: "old", 2: "old", 3: "new"} {
		parent := t.TempDir()
		dir := filepath.Join(parent, "out")
		stage := tempName(dir)
		folderWith(t, dir, "old")
		folderWith(t, stage, "new")
		step := 0
		restore := Intercept(parent, func(Op, string) error {
			if step++; step >= failAt {
				return errors.New("killed")
			}
			return nil
		})
		swapErr := swapInTwoSteps(stage, dir)
		restore()
		if err := RecoverDir(dir); err != nil {
			t.Fatal(err)
		}
		got, _ := os.ReadFile(filepath.Join(dir, "sub", "file"))
		left, _ := os.ReadDir(parent)
		if string(got) != want || len(left) != 1 {
			t.Errorf("step %d (%v): content %q, %d names", failAt, swapErr, got, len(left))
		}
	}
}

func TestReplaceDirRefusesPathsThatLeave(t *testing.T) {
	parent := t.TempDir()
	err := ReplaceDir(filepath.Join(parent, "out"), map[string][]byte{"../escaped": nil}, nil)
	if left, _ := os.ReadDir(parent); err == nil || len(left) > 0 {
		t.Errorf("error %v, left %v", err, left)
	}
}

func TestAPrivateFileIsNeverOpenToOthersWhileItIsReplaced(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "private")
	if err := os.WriteFile(file, nil, 0o600); err != nil || runtime.GOOS == "windows" {
		t.Skip(err)
	}
	defer Intercept(dir, func(op Op, path string) error {
		if info, err := os.Stat(path); op == OpWrite && (err != nil || info.Mode().Perm() != 0o600) {
			return fs.ErrPermission
		}
		return nil
	})()
	if err := WriteFile(file, []byte("text")); err != nil {
		t.Error(err)
	}
}
