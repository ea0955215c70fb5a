package okf_test

import (
	"slices"
	"strings"
	"testing"

	"compendium/okf"
)

func TestLinksResolveAsInObsidian(t *testing.T) {
	const page = "---\ntype: Note\nrelated: [\"[[parts/gate|it]]\", \"[[lost]]\"]\nup: \"[Gate](../mill/parts/gate.md)\"\n---\n" +
		"![[Pic.png]] [[plan.pdf#page=3]] [[parts/gate]] [[arts/gate]]\n\n<p><a href=\"../mill/parts/gate.md\">g</a>\n<img src='gone.png'></p>\n"
	b := (&okf.Bundle{}).With(okf.Changes{
		"notes/a.md": []byte(page), "mill/parts/gate.md": []byte("---\ntype: Note\n---\n"), "files/pic.png": {}, "files/old/pic.png": {}, "files/plan.pdf": {},
	})
	var got []string
	for _, link := range b.Page("notes/a").Links {
		if target := b.Resolve("notes/a.md", link); target.Found() {
			got = append(got, target.Path)
		} else {
			got = append(got, "!"+link.Target)
		}
	}
	const gate = "mill/parts/gate.md"
	if want := []string{gate, "!lost", gate, "files/pic.png", "files/plan.pdf", gate, "!arts/gate", gate, "!gone.png"}; !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	moved, err := okf.RewriteLinks([]byte(page), func(link okf.Link) string { return strings.Replace(link.Target, "parts/", "x/", 1) })
	if want := strings.ReplaceAll(page, "parts/", "x/"); string(moved) != want {
		t.Errorf("got %s, %v", moved, err)
	}
}

func TestConflictMarkersCountOutsideCode(t *testing.T) {
	const conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n"
	for content, want := range map[string]bool{
		conflict: true, "---\n" + conflict + "---\n": true, "a\r\n>>>>>>> other\r\n": true, "```\n" + conflict + "```\n": false, "Title\n=======\n": false,
	} {
		if okf.Parse("index.md", []byte(content)).Conflicted() != want {
			t.Errorf("%q: want %v", content, want)
		}
	}
}
