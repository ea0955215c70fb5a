package wiki_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"compendium/okf"
	"compendium/wiki"
)

var seeds = flag.Int("seeds", 3, "how many more random histories to try")

// history is a team at random work on its documents and its wiki. Every value and
// every person's sentence has a word of its own, such as v12 or p13.
type history struct {
	project
	random *rand.Rand
	words  int
	// written are the words that people put on pages.
	written []string
	log     []string
}

var (
	valueWord = regexp.MustCompile(`\bv\d+\b`)
	factLine  = regexp.MustCompile(`(?m)^The setting (s\d+) is (v\d+)\.$`)
)

func (h *history) word(kind string) string {
	h.words++
	return fmt.Sprint(kind, h.words)
}

func (h *history) fact() string { return "The setting " + h.word("s") + " is " + h.word("v") + "." }

func (h *history) section() string {
	return "## Topic " + h.word("t") + "\n\n" + h.fact() + "\n\n" + h.fact() + "\n\n" + strings.Repeat(h.word("filler")+" ", 250) + "end.\n\n"
}

func (h *history) document() string {
	return "# Manual " + h.word("m") + "\n\n" + h.fact() + "\n\n" + h.section() + h.section()
}

func (h *history) personal() string {
	h.written = append(h.written, h.word("p"))
	return h.written[len(h.written)-1]
}

func (h *history) pick(from []string) string {
	if len(from) == 0 {
		return ""
	}
	return from[h.random.IntN(len(from))]
}

func (h *history) documents() (names []string) {
	entries, _ := os.ReadDir(filepath.Join(h.root, "docs"))
	for _, entry := range entries {
		names = append(names, "../docs/"+entry.Name())
	}
	return names
}

func (h *history) step() {
	var pages []string
	for _, page := range h.bundle().Concepts() {
		if page.Type != "Source" {
			pages = append(pages, page.Path)
		}
	}
	doc, page := h.pick(h.documents()), h.pick(pages)
	inDoc, onPage := h.pick(factLine.FindAllString(h.page(doc), -1)), h.pick(factLine.FindAllString(h.page(page), -1))
	did := "nothing"
	switch n := h.random.IntN(16); {
	case n < 4 && inDoc != "":
		did = "correct " + inDoc
		h.editPage(doc, inDoc, valueWord.ReplaceAllString(inDoc, h.word("v")))
	case n == 4:
		did = "add a document"
		h.write("docs/"+h.word("d")+".md", h.document())
	case n == 5:
		did = "rename"
		h.must(os.Rename(filepath.Join(h.Dir, doc), filepath.Join(h.root, "docs", h.word("d")+".md")))
	case n == 6 && len(h.documents()) > 2:
		did = "delete"
		h.must(os.Remove(filepath.Join(h.Dir, doc)))
	case n == 7 && strings.Contains(h.page(doc), "## "):
		did = "replace the last section"
		h.write("kb/"+doc, h.page(doc)[:strings.LastIndex(h.page(doc), "## ")]+h.section())
	case n == 8:
		did = "append"
		h.ok(h.Update(h.Context(), page, wiki.UpdateOptions{Body: []byte("A note " + h.personal() + "."), Append: true}))
	case n == 9 && onPage != "":
		did = "reword " + onPage
		h.editPage(page, "\n"+onPage, "\n"+factLine.ReplaceAllString(onPage, "We keep $1 at $2, says "+h.personal()+"."))
	case n == 10 && onPage != "":
		did = "comment on " + onPage
		h.editPage(page, "\n"+onPage, "\n"+onPage+"\n\nMind this, says "+h.personal()+".")
	case n == 11:
		did = "drop the markers"
		h.write("kb/"+page, regexp.MustCompile(`<!-- .* -->\n\n?`).ReplaceAllString(h.page(page), ""))
	case n == 12:
		did = "move"
		h.ok(h.Move(h.Context(), page, "notes/"+h.word("moved")))
	case n == 13:
		did = "link"
		h.add("notes/"+h.word("n"), "See [this](/"+page+"), says "+h.personal()+".")
	case n > 13:
		did = "sync"
		h.log = append(h.log, did)
		h.check()
	}
	h.log = append(h.log, fmt.Sprintf("%s (%s, %s)", did, doc, page))
}

func (h *history) work() {
	for range 1 + h.random.IntN(4) {
		h.step()
	}
	if h.random.IntN(4) > 0 {
		h.log = append(h.log, "sync")
		h.sync()
	}
	h.log = append(h.log, "end of branch")
}

// merge settles what git cannot as a person would: for a document one side, and for a file that one side deleted the other.
func (h *history) merge() {
	// One branch does not have what people write on the other until the merge.
	before, theirs := slices.Clone(h.written), []string{}
	for _, name := range h.diverge(h.work, func() { h.work(); theirs, h.written = h.written[len(before):], before }) {
		if h.log = append(h.log, "conflict in "+name); strings.HasPrefix(name, "docs/") {
			_ = exec.Command("git", "-C", h.root, "checkout", "--theirs", "--", name).Run() // it may have been deleted there
		}
	}
	h.written = append(h.written, theirs...)
	h.check()
	h.commit()
}

// check syncs, and holds the wiki to its promises.
func (h *history) check() {
	h.sync()
	current := ""
	for _, doc := range h.documents() {
		current += h.page(doc)
	}
	all, live := "", ""
	for _, page := range h.bundle().Concepts() {
		content := h.page(page.Path)
		if all += content; page.Status == okf.Deprecated {
			continue
		}
		live += content
		var replaced []string
		for _, value := range valueWord.FindAllString(content, -1) {
			if !strings.Contains(current, " "+value+".") {
				replaced = append(replaced, value)
			}
		}
		for _, value := range replaced {
			if !regexp.MustCompile(`Contradiction:.*\b`+value+`\b`).MatchString(content) || strings.Contains(page.Description, value+".") && page.Description != page.Title && !strings.Contains(content, "has since been removed") {
				h.Fatalf("%s serves %s as current:\n%s", page.Path, value, regexp.MustCompile(`(filler\d+ )+`).ReplaceAllString(content, "… "))
			}
		}
	}
	for _, value := range valueWord.FindAllString(current, -1) {
		if !regexp.MustCompile(`\b` + value + `\b`).MatchString(live) {
			h.Fatalf("no current page has %s", value)
		}
	}
	for _, word := range h.written {
		if !strings.Contains(all, " "+word+".") {
			h.Fatalf("a person's %s is lost", word)
		}
	}
	for _, p := range wiki.Lint(h.bundle(), okf.LintOptions{}).Problems {
		if p.Code != wiki.Contradicted && p.Code != okf.DeprecatedLink && p.Code != okf.DuplicateTitle {
			h.Fatalf("lint found %v:\n%s", p, h.page(p.Path))
		}
	}
}

func TestRandomHistoriesServeNoReplacedFactAndLoseNoText(t *testing.T) {
	// The first few once found a fault.
	for _, seed := range append([]int{14, 49, 59, 64, 101, 117}, rand.New(rand.NewPCG(1, 1)).Perm(1000)[:*seeds]...) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := &history{random: rand.New(rand.NewPCG(uint64(seed), 18))}
			h.project = team(t, map[string]string{"a.md": h.document(), "b.md": h.document(), "c.md": "# Small\n\n" + h.fact() + "\n\n" + h.fact() + "\n\n" + h.fact() + "\n"})
			h.NoCommit = true // each branch commits its work as a whole
			defer func() { t.Log(strings.Join(h.log, "\n")) }()
			for range 3 {
				h.merge()
			}
		})
	}
}
