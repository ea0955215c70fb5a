package text

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

type settings struct {
	Name  string
	Size  int
	Wait  time.Duration
	Parts []struct{ Title string }
}

func TestHandWrittenYAML(t *testing.T) {
	t.Chdir(t.TempDir())
	for content, want := range map[string]string{
		"```yaml\nname: a\n```\n":              "a",
		"\uFEFF\r\n~~~\r\nname: a\r\n~~~":      "a",
		"name: |-\n  ```\n  a\n  ```\n":        "```\na\n```",
		"```yml\nname: a\nlabel: b\n```":       `f:3: unknown key "label"`,
		"Here it is:\n```yaml\nname: a\n```\n": "f:2: this is a Markdown fence; keep only the YAML inside it",
		"name: a\n```\n":                       "f:2: this is a Markdown fence; keep only the YAML inside it",
		"name: a: b\n":                         "f:1: mapping values are not allowed in this context",
		"# Mine\rname: a\rlabel: b\r":          `f:3: unknown key "label"`,
		"name: a\nparts:\n\t- name: b":         "f:3: YAML needs plain spaces here, not a tab or a no-break space",
		"size: 1\nname:\u00a0a\nwait: 1s":      "f:2: YAML needs plain spaces here, not a tab or a no-break space",
		`size: "12"`:                           "f:1: expected a whole number, but found `12` in quotes",
		"size: many":                           "f:1: expected a whole number, but found `many`",
		"wait: soon":                           "f:1: expected a time such as 90s or 5m, but found `soon`",
		"name: [a]":                            "f:1: expected text (put it in quotes if it has a colon), but found a list",
		"parts: a":                             "f:1: expected a list, each item after \"- \", but found `a`",
		"parts:\n- a":                          "f:2: expected keys and values, but found `a`",
	} {
		if err := os.WriteFile("f", []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		var s settings
		read, err := ReadFile("f")
		if err == nil {
			err = DecodeYAML("f", read, &s)
		}
		if err == nil && s.Name != want || err != nil && err.Error() != want {
			t.Errorf("%q: got %q, %v; want %s", content, s.Name, err, want)
		}
	}
	if _, err := ReadFile("."); !strings.Contains(fmt.Sprint(err), "is a folder") {
		t.Error(err)
	}
}

func FuzzUnfence(f *testing.F) {
	f.Add("\n```yaml\na: b\n```\n")
	f.Fuzz(func(t *testing.T, content string) {
		lines := strings.Split(content, "\n")
		for i, line := range strings.Split(unfence(content), "\n") {
			if strings.TrimSpace(line) != "" && line != lines[i] {
				t.Errorf("line %d became %q", i+1, line)
			}
		}
	})
}
