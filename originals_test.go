package compendium_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"compendium"
	"compendium/contracts"
	"compendium/internal/journal"
)

func TestOnlyTheOriginalsThatAreCitedAreKeptAndNoneIsPublished(t *testing.T) {
	const unseen = "<!-- WOMBAT -->"
	l := newLab(t, script{})
	l.Sources, l.Library = []string{privateNotes(t)}, l.path("library")
	for path, content := range files(t, l.Sources[0]) {
		write(t, path, content+"\n\n"+unseen+"\n")
	}
	write(t, l.Sources[0]+"/safe.md", "QUOKKA")
	git(t, l.dir, "init")
	cited := l.done(l.create()).Compendium.Sources

	evidence, kept := l.base().Evidence(), map[string]bool{}
	for _, s := range cited {
		path := journal.OriginalPath(evidence, s)
		wantEqual(t, s.URL, read(t, path), read(t, filepath.Join(filepath.Dir(l.Sources[0]), s.URL)))
		if info, _ := os.Stat(path); info.Mode()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s is %v", path, info.Mode())
		}
		kept[path] = true
	}
	for path, content := range files(t, l.dir) {
		if strings.Contains(path, "safe.md") || strings.Contains(content, "WOMBAT") && !kept[path] {
			t.Errorf("%s holds an original", path)
		}
	}
	// This is how a user chooses to commit the saved texts.
	if err := os.Remove(filepath.Join(evidence, ".gitignore")); err != nil || len(kept) == 0 || exists(l.base().Documents()) {
		t.Fatal(err, kept)
	}
	git(t, l.dir, "add", "-A")
	if staged := git(t, l.dir, "diff", "--cached"); strings.Contains(staged, "WOMBAT") {
		t.Errorf("staged:\n%s", git(t, l.dir, "status", "--short"))
	}
}

func TestAFileThatChangedDuringARunIsNotKeptAsItsOriginal(t *testing.T) {
	l := newLab(t, resolves(contracts.NeedsResearch))
	l.Sources = []string{privateNotes(t)}
	l.stopsFor(contracts.StopApproval)(l.create())
	for path := range files(t, l.Sources[0]) {
		write(t, path, "WOMBAT")
	}
	result, _ := l.recover(compendium.Recovery{AllowPaidFollowUp: true}) // a draft, since the section stays open
	wantAbsent(t, l.dir, "WOMBAT")
	if got := strings.Join(result.Warnings, "\n"); !strings.Contains(got, "but not the file: it has changed") {
		t.Errorf("got %q", got)
	}
}
