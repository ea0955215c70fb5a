package skill

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	wikiSkill  = All()[slices.IndexFunc(All(), func(s Skill) bool { return s.Name == "wiki" })]
	begin, end = wikiSkill.begin(), wikiSkill.end()
)

func TestSkillsShareAFileAndLeaveItInAnyOrder(t *testing.T) {
	skills := append(All(), Skill{"other", "Another: one.", "Text.\n"})
	for _, theirs := range []string{"# Mine\n", "no line end"} {
		file := filepath.Join(t.TempDir(), "AGENTS.md")
		err := os.WriteFile(file, []byte(theirs), 0o666)
		for _, edit := range []func(Skill, string) (bool, error){Place{}.Install, Place{}.Uninstall} {
			for _, s := range skills {
				if changed, failure := edit(s, file); !changed || s.Description == "" {
					t.Errorf("%s, described as %q, changed nothing: %v", s.Name, s.Description, failure)
				}
			}
		}
		if data, _ := os.ReadFile(file); string(data) != theirs || err != nil {
			t.Errorf("left %q of %q: %v", data, theirs, err)
		}
	}
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	for _, agent := range Agents() {
		for _, theirs := range []string{"", "# Mine\n", "no line end", "\uFEFF# Mine\r\n\r\nText\r\n", "blank lines\n\n\n"} {
			file := filepath.Join(t.TempDir(), "rules.md")
			if theirs != "" {
				if err := os.WriteFile(file, []byte(theirs), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			for _, want := range []bool{true, false} {
				if changed, err := agent.Install(wikiSkill, file); changed != want || err != nil {
					t.Fatalf("%s on %q: changed %v, %v", agent.Name, theirs, changed, err)
				}
			}
			if data, _ := os.ReadFile(file); !strings.HasPrefix(string(data), theirs) || !strings.Contains(string(data), "compendium search") {
				t.Errorf("%s installed %q", agent.Name, data)
			}
			changed, err := agent.Uninstall(wikiSkill, file)
			if data, missing := os.ReadFile(file); !changed || err != nil || string(data) != theirs || (missing != nil) != (theirs == "") {
				t.Errorf("%s left %q of %q: %v", agent.Name, data, theirs, err)
			}
		}
	}
}

func TestInstallReplacesOnlyAWholeBlock(t *testing.T) {
	for content, want := range map[string]string{
		"a\n" + begin + "\nold\n" + end + "\nb\n": "a\n" + begin + "\n" + wikiSkill.Text + end + "\nb\n",
		begin + "\nmine\n":                        begin + "\nmine\n",
		"\xFF\xFEa\x00":                           "\xFF\xFEa\x00",
	} {
		file := filepath.Join(t.TempDir(), "AGENTS.md")
		if err := os.WriteFile(file, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		_, err := Place{}.Install(wikiSkill, file)
		if data, _ := os.ReadFile(file); string(data) != want || (err != nil) != (content == want) {
			t.Errorf("%q became %q: %v", content, data, err)
		}
	}
}

func TestUninstallKeepsTheLinesAroundTheBlockApart(t *testing.T) {
	file := filepath.Join(t.TempDir(), "AGENTS.md")
	if err := os.WriteFile(file, []byte("a\n"+begin+"\nold\n"+end+"\nb\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := Place{}.Uninstall(wikiSkill, file)
	if data, _ := os.ReadFile(file); string(data) != "a\nb\n" || err != nil {
		t.Errorf("left %q: %v", data, err)
	}
}

func TestUninstallLeavesNoEmptyFolder(t *testing.T) {
	cycle := func(agent Agent, root, own string) (left []os.DirEntry) {
		_, installErr := agent.Install(wikiSkill, filepath.Join(root, own))
		_, uninstallErr := agent.Uninstall(wikiSkill, filepath.Join(root, own))
		left, err := os.ReadDir(root)
		if err := errors.Join(installErr, uninstallErr, err); err != nil {
			t.Fatal(err)
		}
		return left
	}
	for _, agent := range Agents() {
		for _, own := range []string{agent.File(wikiSkill, false), agent.File(wikiSkill, true)} {
			if left := cycle(agent, t.TempDir(), own); len(left) > 0 {
				t.Errorf("%s left %v", own, left)
			}
		}
	}
	root, claude := t.TempDir(), Agents()[1]
	if err := os.Symlink(t.TempDir(), filepath.Join(root, ".claude")); err != nil {
		t.Skip(err)
	}
	if len(cycle(claude, root, claude.File(wikiSkill, false))) != 1 {
		t.Error("a person's link was removed")
	}
}
