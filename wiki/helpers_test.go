package wiki_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/testenv"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
	"compendium/wiki"
)

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for name, value := range map[string]string{
		"HOME": home, "XDG_CACHE_HOME": home, "XDG_CONFIG_HOME": home, "XDG_STATE_HOME": home, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": os.TempDir(),
	} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// project is a folder with a wiki in it.
type project struct {
	testing.TB
	*wiki.Wiki
	root string
}

func newProject(tb testing.TB) project {
	root := tb.TempDir()
	p := project{tb, &wiki.Wiki{Dir: filepath.Join(root, "kb"), NoCommit: true}, root}
	p.ok(wiki.Init(tb.Context(), p.Dir, wiki.InitOptions{NoGit: true}))
	return p
}

// inGit makes the project a repository, with all that it has committed.
func (p project) inGit() project {
	testenv.Program(p, "git")
	p.NoCommit = false
	p.git("init", "--quiet")
	p.git("config", "gc.auto", "0")
	p.git("add", ".")
	p.git("-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "--quiet", "-m", "start")
	return p
}

func (p project) git(args ...string) string {
	p.Helper()
	out, err := exec.Command("git", append([]string{"-C", p.root}, args...)...).CombinedOutput()
	if err != nil {
		p.Fatalf("git %v: %s", args, out)
	}
	return strings.TrimSpace(string(out))
}

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) ok(change wiki.Change, err error) wiki.Change {
	p.Helper()
	p.must(err)
	return change
}

// write saves a file of the project, and returns its path.
func (p project) write(name, content string) string {
	file := filepath.Join(p.root, name)
	p.must(os.MkdirAll(filepath.Dir(file), 0o777))
	p.must(os.WriteFile(file, []byte(content), 0o666))
	return file
}

// page returns a file of the wiki, or "" if there is none.
func (p project) page(name string) string {
	data, _ := os.ReadFile(filepath.Join(p.Dir, name))
	return string(data)
}

func (p project) editPage(name, old, replacement string) {
	p.Helper()
	p.has(name, old)
	p.write("kb/"+name, strings.Replace(p.page(name), old, replacement, 1))
}

// has checks a page for each text, or for its absence if it begins with "!".
func (p project) has(name string, texts ...string) {
	p.Helper()
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(p.page(name), text) == absent {
			p.Errorf("%s, checked for %q, is:\n%s", name, text, p.page(name))
		}
	}
}

func (p project) add(name, body string) {
	p.Helper()
	p.ok(p.Update(p.Context(), name, wiki.UpdateOptions{Body: []byte(body)}))
}

func (p project) bundle() *okf.Bundle {
	bundle, err := okf.Load(p.Dir)
	p.must(err)
	return bundle
}

func (p project) hash() string {
	tree, err := okf.Hash(p.Dir, okf.HashOptions{})
	p.must(err)
	return tree.Hash
}

// lints checks that lint finds just these codes, in order.
func (p project) lints(want ...okf.Code) {
	p.Helper()
	problems := wiki.Lint(p.bundle(), okf.LintOptions{StrictFrontmatter: true}).Problems
	for i, problem := range problems {
		if i >= len(want) || problem.Code != want[i] {
			p.Fatalf("lint found %v, want %v", problems, want)
		}
	}
	if len(problems) < len(want) {
		p.Fatalf("lint found %v, want %v", problems, want)
	}
}

func equal[T comparable](tb testing.TB, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("got  %v\nwant %v", got, want)
	}
}

func (p project) store() *wikistore.Store { return &wikistore.Store{Dir: p.Dir, NoCommit: p.NoCommit} }

// inOrder checks that the shared page's body has each text, after the one before it.
func (p project) inOrder(texts ...string) {
	const name = shared
	p.Helper()
	rest := okf.Parse(name, []byte(p.page(name))).Body
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			p.Fatalf("%s lacks %q in its place:\n%s", name, text, p.page(name))
		}
	}
}
