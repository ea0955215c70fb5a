package okf

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"compendium/internal/testenv"
)

func concept(title, description string) string {
	return "---\ntype: Note\ntitle: " + title + "\ndescription: " + description + "\n---\n"
}

func block(entries ...string) string {
	return beginGenerated + "\n" + strings.Join(entries, "\n") + "\n" + endGenerated + "\n"
}

func reindex(t *testing.T, b *Bundle, options IndexOptions) map[string]string {
	t.Helper()
	changes, err := b.Reindex(options)
	equal(t, err, nil)
	again, err := b.With(changes).Reindex(options)
	equal(t, err, nil)
	equal(t, again, Changes{})
	texts := map[string]string{}
	for name, data := range changes {
		texts[name] = string(data)
	}
	return texts
}

func TestReindexCreatesMissingIndexes(t *testing.T) {
	b := loadBundle(t, map[string]string{"x.md": note, "my notes/b (1).md": concept("B", "Bee."), "other/c.md": note, "img/a.png": ""})
	equal(t, reindex(t, b, IndexOptions{Folders: []string{"my notes"}}), map[string]string{
		"index.md":          "# Contents\n\n" + block("* [my notes](my%20notes/index.md)", "* [other](other/)", "* [x](x.md)"),
		"my notes/index.md": "# my notes\n\n" + block("* [B](b%20%281%29.md) - Bee."),
	})
}

func TestReindexKeepsWhatAPersonWrote(t *testing.T) {
	own := "# Mine\n\nRead [this](a.md) first.\n\n* [Bee](b.md) - my own words\n* [Planned](later.md) - to write\n\n"
	index := own + block("* [Old](c.md) - Old.", "A remark.", "* [Gone](gone.md)", "* [E](e.md) - E.") + "\nThe end."
	want := savedAs(t, own+block("* [C](c.md) - New.", "A remark.", "* [D](d.md) - D.", "* [E](e.md) - E.")+"\nThe end.")
	for form, data := range savedAs(t, index) {
		b := loadBundle(t, map[string]string{
			"index.md": string(data), "a.md": note, "b.md": concept("B", "B."), "c.md": concept("C", "New."),
			"d.md": concept("D", "D."), "e.md": concept("E", "E."),
		})
		equal(t, reindex(t, b, IndexOptions{})["index.md"], string(want[form]))
		rewritten := Parse("index.md", []byte(reindex(t, b, IndexOptions{Rewrite: true})["index.md"])).Text
		equal(t, strings.HasPrefix(rewritten, "# Mine\n\nRead [this](a.md) first.\n\n* [B](b.md) - B.\n\n"), true)
	}
}

func TestReindexFollowsPendingChangesToCopiedEntries(t *testing.T) {
	b := loadBundle(t, map[string]string{
		"index.md": "# All\n\n- [A](/a.md) - A.\n- [B](/b.md) - mine\n- [C](/c.md) - C.\n",
		"a.md":     concept("A", "A."), "b.md": concept("B", "B."), "c.md": concept("C", "C."),
	}).With(Changes{"a.md": []byte(concept("A", "New.")), "b.md": []byte(concept("B", "New.")), "c.md": nil})
	equal(t, reindex(t, b, IndexOptions{})["index.md"], "# All\n\n- [A](/a.md) - New.\n- [B](/b.md) - mine\n")
}

func TestAnyTitleAndNameMakeOneWorkingEntry(t *testing.T) {
	empty := loadBundle(t, map[string]string{"index.md": "# All\n"})
	awkward := rapid.StringOf(rapid.RuneFrom([]rune("x é[]()<>\\`*_!^#%&;:|-\n")))
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		page, _ := SetKey([]byte(note), "title", awkward.Draw(t, "title"))
		page, _ = SetKey(page, "description", awkward.Draw(t, "description"))
		b := empty.With(Changes{awkward.Draw(t, "name") + "a.md": page})
		changes, err := b.Reindex(IndexOptions{})
		b = b.With(changes)
		if problems := b.Lint(LintOptions{}).Problems; err != nil || len(problems) > 0 || len(b.Page("index").Links) != 1 {
			t.Fatalf("%v %v\n%s", err, problems, changes["index.md"])
		}
	})
}

func TestHeadersAreEnoughToReindex(t *testing.T) {
	whole := loadBundle(t, map[string]string{
		"index.md": "# Contents\n\n* [[Bee]]\n* [Gone](gone.md)\n",
		"b.md":     concept("Bee", "Buzzes.") + "# Other\n",
		"c.md":     concept("Cat", "Purrs."),
		"d/e.md":   "---\ntype: Note\n---\n# From the heading\n",
	})
	headers, err := LoadHeaders(whole.Dir)
	equal(t, err, nil)
	equal(t, reindex(t, headers, IndexOptions{}), reindex(t, whole, IndexOptions{}))
	equal(t, headers.DeadEntries(), whole.DeadEntries())
}
