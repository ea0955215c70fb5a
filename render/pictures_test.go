package render_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/render"
)

func TestPicturesThatAPersonAddsAreInThePage(t *testing.T) {
	shelf := t.TempDir()
	dir := must(render.Write(sample(), filepath.Join(shelf, "compendiums", "a"), []render.Format{render.OKF}, render.Options{})).Paths[0]
	files := map[string]string{
		"../index.md": "# Compendiums\n", "../outside.png": "outside", "notes.txt": "text",
		"a.png": "root", "sections/a.png": "section", "my café.JPG": "spaced", "sources/b.svg": "drawing", "c.gif": "claim",
		"compendium.md":   read(dir+"/compendium.md") + "\n# Mine\n\n![](a.png) ![no](../outside.png) ![no](notes.txt) ![no](gone.png)\n",
		"sections/s01.md": strings.Replace(read(dir+"/sections/s01.md"), "### Evidence\n", "### Evidence\n\n![](../c.gif)\n", 1) + "\n# Mine\n\n![](a.png) ![](/my%20café.JPG)\n",
		"sources/c01.md":  read(dir+"/sources/c01.md") + "\n# Mine\n\n![](./b.svg)\n",
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for input, name := range map[string]string{dir: "index.html", shelf: "compendiums/a.okf/index.html"} {
		site := must(render.Convert(input, filepath.Join(t.TempDir(), "site"), []render.Format{render.HTML}, render.Options{})).Paths[0]
		page := read(filepath.Join(site, name))
		for content, kind := range map[string]string{"root": "png", "section": "png", "spaced": "jpeg", "drawing": "svg+xml", "claim": "gif"} {
			if !strings.Contains(page, `<img src="data:image/`+kind+";base64,"+base64.StdEncoding.EncodeToString([]byte(content))+`"`) {
				t.Errorf("%s lacks the picture %q", name, content)
			}
		}
		if strings.Count(page, "<img ") != 5 || strings.Count(page, ">no</span>") != 3 {
			t.Errorf("%s shows something that is no picture of the compendium", name)
		}
	}
}
