package wiki_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestDiffSinceWorksWithAGitBefore230(t *testing.T) {
	p := newProject(t).inGit()
	p.add("notes/a", "# A\n\nFirst.")
	p.add("notes/a", "# A\n\nSecond.")
	if runtime.GOOS != "windows" {
		git, err := exec.LookPath("git")
		p.must(err)
		old := p.write("bin/git", "#!/bin/sh\ncase \"$*\" in *rev-parse*--end-of-options*) exit 128;; esac\nexec '"+git+"' \"$@\"\n")
		p.must(os.Chmod(old, 0o777))
		t.Setenv("PATH", filepath.Dir(old)+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	if diff, err := p.DiffSince(t.Context(), "notes/a", "HEAD~1"); err != nil || !strings.Contains(diff.Unified, "-First.\n+Second.") {
		t.Errorf("%+v, %v", diff, err)
	}
	for _, revision := range []string{"nowhere", "--all", "--since=2020"} {
		if _, err := p.DiffSince(t.Context(), "notes/a", revision); err == nil || !strings.Contains(err.Error(), "git has no commit") {
			t.Errorf("%s: %v", revision, err)
		}
	}
}
