package wiki_test

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/wiki/wikistore"
	"compendium/wiki"
)

// stoppedIn leaves git in the middle of an operation, with a conflict.
func (p project) stoppedIn(operation ...string) {
	p.git("config", "user.name", "t")
	p.git("config", "user.email", "t@example.com")
	commit := func(content string) {
		p.write("code.go", content)
		p.git("add", "code.go")
		p.git("commit", "--quiet", "-m", content)
	}
	commit("first")
	p.git("checkout", "--quiet", "-b", "other")
	commit("theirs")
	p.git("checkout", "--quiet", "-")
	commit("ours")
	if exec.Command("git", append([]string{"-C", p.root}, operation...)...).Run() == nil {
		p.Fatalf("git %v met no conflict", operation)
	}
}

func TestAChangeIsRefusedDuringARebase(t *testing.T) {
	p := newProject(t).inGit()
	p.stoppedIn("rebase", "other")
	_, err := p.Update(t.Context(), "notes/a", wiki.UpdateOptions{Body: []byte("Text.")})
	equal(t, errors.Is(err, wiki.ErrInvalid), true)
	equal(t, p.git("status", "--porcelain"), "UU code.go")
	equal(t, errors.Is((&wikistore.Store{Dir: filepath.Join(p.root, "new", "kb")}).Ready(t.Context()), wiki.ErrInvalid), true)
}

func TestTheNextCommitTakesAlongWhatHadToWait(t *testing.T) {
	for _, operation := range []string{"merge", "revert"} {
		p := newProject(t).inGit()
		p.stoppedIn(operation, "other")
		p.add("notes/a", "# A\n\nText.")
		p.add("concepts/b", "# B\n\nText.")
		equal(t, p.git("log", "-1", "--format=%s"), "ours")
		p.git(operation, "--abort")
		p.editPage("concepts/b.md", "\nText.", "\nMine.")
		p.add("notes/c", "# C\n\nText.")
		equal(t, p.git("show", "--name-only", "--format="), "kb/log.md\nkb/notes/a.md\nkb/notes/c.md\nkb/notes/index.md")
	}
}

func TestACommitLeavesOutWhatAPersonPutInAnIndexOrLog(t *testing.T) {
	p := newProject(t).inGit()
	p.editPage("log.md", "# Log\n", "# Log\n\nHalf a thought.\n")
	p.write("kb/notes/draft.md", "---\ntype: Note\ntitle: Private\n---\n\nText.\n")
	p.add("notes/a", "# A\n\nText.")
	equal(t, p.git("show", "--name-only", "--format="), "kb/notes/a.md")

	p.ok(p.Update(t.Context(), "notes/draft", wiki.UpdateOptions{}))
	equal(t, p.git("status", "--porcelain"), "M kb/log.md")
}

func TestAnOriginalThatGitIgnoresIsNamed(t *testing.T) {
	p := newProject(t)
	p.write(".gitignore", "*.txt\n")
	p = p.inGit()
	change := p.ok(p.Ingest(t.Context(), p.write("a.md", "# A\n\nText.\n"), wiki.IngestOptions{}))
	equal(t, change.Commit != "" && strings.Contains(strings.Join(change.Notes, "\n"), ".md.txt, so a clone will be incomplete"), true)
}
