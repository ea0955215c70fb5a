package source

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
)

// savedByLibreOffice returns a file as LibreOffice saves it in another format.
func savedByLibreOffice(t *testing.T, name, data, format string) string {
	if _, err := exec.LookPath("soffice"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs LibreOffice")
	}
	dir := writeTree(t, map[string]string{name: data})
	command := exec.Command("soffice", "-env:UserInstallation=file://"+dir+"/profile", "--headless", "--convert-to", format, name)
	command.Dir = dir
	must(t, command.Run())
	return string(get(os.ReadFile(filepath.Join(dir, "a."+format)))(t))
}

func flatODF(kind, body string) string {
	const ns = "urn:oasis:names:tc:opendocument:xmlns:"
	return `<?xml version="1.0"?><office:document xmlns:office="` + ns + `office:1.0" xmlns:text="` + ns + `text:1.0" xmlns:draw="` + ns + `drawing:1.0" xmlns:svg="` + ns +
		`svg-compatible:1.0" office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.` + kind + `"><office:body><office:` + kind + `>` + body + `</office:` + kind + `></office:body></office:document>`
}

func TestOldOfficeFormats(t *testing.T) {
	for _, c := range [][5]string{
		{"a.rtf", `{\rtf1\ansi Tugs pay {\strike 40} \'a325.\par}`, "doc", "Tugs pay £25.", ""},
		{"a.csv", "Ship,Fee\nTug,5\n", "xls", "Tug | 5", "sheet a, row 2"},
		{"a.fodp", flatODF("presentation", `<draw:page><draw:frame svg:x="2cm" svg:y="2cm" svg:width="9cm" svg:height="3cm"><draw:text-box><text:p>Tugs pay five.</text:p></draw:text-box></draw:frame></draw:page>`), "ppt", "Tugs pay five.", "slide 1"},
	} {
		d := get(Read(t.Context(), "a."+c[2], []byte(savedByLibreOffice(t, c[0], c[1], c[2]))))(t)
		if place := whereIs(t, d, c[3]); !strings.HasSuffix(place, c[4]) || d.PublishedAt != "" {
			t.Errorf("%s: at %q, dated %q", c[2], place, d.PublishedAt)
		}
	}
	_, err := Read(t.Context(), "a.doc", []byte("\xd0\xcf\x11\xe0 broken"))
	wantUnreadable(t, err, "not opened by LibreOffice")
}

func TestLibreOfficeLoadsNothingThatIsLinked(t *testing.T) {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked.Add(1) }))
	defer server.Close()
	other := filepath.Join(writeTree(t, map[string]string{"other.txt": "Another file."}), "other.txt")
	rtf := `{\rtf1\ansi Tugs pay five.\par{\field{\*\fldinst INCLUDEPICTURE "` + server.URL + `/a.png" \\d}{\fldrslt }}{\field{\*\fldinst INCLUDETEXT "` + other + `"}{\fldrslt }}\par}`
	linked := flatODF("text", `<text:p>Tugs pay five.</text:p><text:p><draw:frame text:anchor-type="as-char" svg:width="3cm" svg:height="3cm">`+
		`<draw:image xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="`+server.URL+`/a.png" xlink:type="simple"/></draw:frame></text:p>`)
	files := map[string]string{"a.rtf": rtf, "a.doc": savedByLibreOffice(t, "a.fodt", linked, "doc")}
	asked.Store(0)
	for name, data := range files {
		if d := get(Read(t.Context(), name, []byte(data)))(t); !strings.Contains(d.Text, "Tugs pay five.") || strings.Contains(d.Text, "Another") || asked.Load() > 0 {
			t.Errorf("%s: %d requests, and:\n%s", name, asked.Load(), d.Text)
		}
	}
}

func TestLibreOfficeGetsNoKeysAndIsStopped(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the stand-in is a shell script, and the real one is found outside PATH")
	}
	dir, scratch := t.TempDir(), t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv("TMPDIR", scratch)
	t.Setenv("OPENAI_API_KEY", "hush")
	_, err := Read(t.Context(), "a.rtf", []byte(`{\rtf1 a}`))
	wantUnreadable(t, err, "install LibreOffice")

	must(t, os.WriteFile(filepath.Join(dir, "soffice"), []byte("#!/bin/sh\nexit 1\n"), 0o777)) // as it does without sockets
	for _, temporary := range []string{filepath.Join(scratch, "missing"), scratch} {
		t.Setenv("TMPDIR", temporary)
		_, err = Read(t.Context(), "a.rtf", []byte(`{\rtf1 a}`))
		wantUnreadable(t, err, "LibreOffice could not run")
	}

	told := filepath.Join(dir, "told")
	must(t, exec.Command("/usr/bin/mkfifo", told).Run())
	must(t, os.WriteFile(filepath.Join(dir, "soffice"), []byte("#!/bin/sh\nexport -p > "+told+"\n/bin/sleep 600\n"), 0o777))
	ctx, cancel := context.WithCancel(t.Context())
	environment := make(chan []byte, 1)
	go func() {
		data, _ := os.ReadFile(told)
		environment <- data
		cancel()
	}()
	_, err = Read(ctx, "a.rtf", []byte(`{\rtf1 a}`))
	if got := string(<-environment); !errors.Is(err, context.Canceled) || strings.Contains(got, "hush") || !strings.Contains(got, scratch) || len(get(os.ReadDir(scratch))(t)) > 0 {
		t.Errorf("got %v, with the environment:\n%s", err, got)
	}
}

func TestExportsUnderAnOldOfficeNameNeedNoProgram(t *testing.T) {
	t.Setenv("PATH", "")
	wantBody(t, "a.xls", "Ship\tFee\nTug\t5\n", "Ship | Fee (header) @row 1\nTug | 5 @row 2")
	wantBody(t, "a.xls", "<table><tr><th>Ship<th>Fee<tr><td>Tug<td>5</table>", "Ship | Fee (header)\nTug | 5")
	wantBody(t, "a.doc", zipped(t, map[string]string{"word/document.xml": wordBody("<p><r><t>Text.</t></r></p>")}), "Text.")
}
