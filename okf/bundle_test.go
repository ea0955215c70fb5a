package okf

import (
	"os"
	"path/filepath"
	"testing"
)

const note = "---\ntype: Note\n---\n"

func TestResolve(t *testing.T) {
	b := loadBundle(t, map[string]string{
		"a/from.md": note, "a/my page.md": note, "a/index.md": "# A\n", "cafe\u0301.md": note, "b/100%25.md": note,
		"b/UP.MD": note, "b/pic.png": "", "b/unit-economics.md": note,
		"b/t.md": "---\ntype: Note\ntitle: 'Go: a tour'\naliases: [Golang]\n---\n",
	})
	for link, want := range map[Link]Target{
		{Target: "my%20page.md#Top"}:                         {Reach: ToPage, Path: "a/my page.md", Fragment: "Top"},
		{Target: "./my page"}:                                {Reach: ToPage, Path: "a/my page.md"},
		{Target: "/caf%C3%A9.md?raw"}:                        {Reach: ToPage, Path: "cafe\u0301.md"},
		{Target: "../b/100%25.md"}:                           {Reach: ToPage, Path: "b/100%25.md"},
		{Target: "/b/UP.md"}:                                 {Reach: ToPage, Path: "b/UP.MD"},
		{Target: "#here"}:                                    {Reach: ToPage, Path: "a/from.md", Fragment: "here"},
		{Target: "./"}:                                       {Reach: ToPage, Path: "a/index.md"},
		{Target: "/b"}:                                       {Reach: ToFolder, Path: "b"},
		{Target: "/b/pic.png"}:                               {Reach: ToFile, Path: "b/pic.png"},
		{Target: "b/t.md"}:                                   {Reach: Broken, Path: "a/b/t.md"},
		{Target: "../../x.md"}:                               {Reach: Outside, Path: "../x.md"},
		{Target: "/%2e%2e/x.md"}:                             {Reach: Outside, Path: "../x.md"},
		{Target: "mailto:a@example.com"}:                     {Reach: External},
		{Target: "b/t.md", Kind: SourceLink}:                 {Reach: ToPage, Path: "b/t.md"},
		{Target: "all queries in 2026", Kind: SourceLink}:    {Reach: External},
		{Target: "raw/gone.pdf", Kind: SourceLink}:           {Reach: Broken, Path: "a/raw/gone.pdf"},
		{Target: "go: A tour", Kind: WikiLink}:               {Reach: ToPage, Path: "b/t.md"},
		{Target: "golang", Kind: WikiLink}:                   {Reach: ToPage, Path: "b/t.md"},
		{Target: "Unit Economics#Some part", Kind: WikiLink}: {Reach: ToPage, Path: "b/unit-economics.md", Fragment: "Some part"},
	} {
		got := b.Resolve("a/from.md", link)
		equal(t, got.Page != nil, want.Reach == ToPage)
		got.Page = nil
		equal(t, got, want)
	}
}

func TestLoadKeepsGoingAndStaysInside(t *testing.T) {
	dir := writeBundle(t, map[string]string{
		"good.md": note + "[bad](bad.md)", "bad.md": "---\n: [\n---\n[good](good.md)", "huge.md": "",
		".git/x.md": note, ".env": "KEY=1", "../secret.md": note,
	})
	for name, to := range map[string]string{"out.md": "../secret.md", "env.md": ".env", "up": ".."} {
		if err := os.Symlink(to, filepath.Join(dir, name)); err != nil {
			t.Skip(err)
		}
	}
	if err := os.Truncate(filepath.Join(dir, "huge.md"), MaxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	b, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, places(b.Problems()), []string{"bad.md:2 invalid_frontmatter", "env.md symlink", "huge.md unreadable", "out.md symlink", "up symlink"})
	equal(t, b.Backlinks("good.md")[0].From.Path, "bad.md")
	for _, name := range []string{"out.md", "env.md", "up/secret.md", "../secret.md", ".env", ".git/x.md", "/etc/passwd", "huge.md"} {
		if _, err := b.ReadFile(name); err == nil {
			t.Errorf("read %s", name)
		}
	}
}

func TestWithShowsChangesWithoutWriting(t *testing.T) {
	before := loadBundle(t, map[string]string{"a.md": note, "b.md": note})
	after := before.With(Changes{"a.md": nil, "new/c.md": []byte(note + "[b](/b.md)")})
	equal(t, after.Page("a"), nil)
	equal(t, after.Backlinks("b.md")[0].From.ID(), "new/c")
	doc, err := after.Read("/new/c")
	equal(t, err, nil)
	equal(t, doc.Body, "[b](/b.md)")
	equal(t, before.Has("new/c.md"), false)
}
