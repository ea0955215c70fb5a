package source

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// whereIs returns the page and place of the block that holds some words.
func whereIs(t *testing.T, d Document, words string) string {
	t.Helper()
	for block := range text.Blocks(d.Text) {
		if block.Kind != text.Label && strings.Contains(block.Text, words) {
			return strings.TrimPrefix(fmt.Sprintf("page %d: %s", block.Page, block.Place), "page 0: ")
		}
	}
	t.Fatalf("%q is not in:\n%s", words, d.Text)
	return ""
}

// loadTree loads files as the folder "d", and says what was skipped and why.
func loadTree(t *testing.T, files map[string]string, more ...string) (corpus Corpus, skipped string) {
	t.Helper()
	inFolder := map[string]string{}
	for name, data := range files {
		inFolder["d/"+name] = data
	}
	t.Chdir(writeTree(t, inFolder))
	corpus = get(Loader{}.Load(t.Context(), append([]string{"d"}, more...)))(t)
	for _, s := range corpus.Skipped {
		reason, _, _ := strings.Cut(s.Reason, ";")
		skipped += s.Name + ": " + reason + "\n"
	}
	return corpus, skipped
}

func TestArchive(t *testing.T) {
	corpus, skipped := loadTree(t, map[string]string{"all.zip": zipped(t, map[string]string{
		"a.md": "---\ntitle: Old rules\nstatus: Superseded\n---\n# Fees\n\nDate: 2020-03-12\n\nTugs pay five.", "b.pdf": string(samplePDF(t)), `c\caf` + "\x82.txt": "Ferries pay six.",
		"d.zip": zipped(t, map[string]string{"e.csv": "Ship,Fee\nBarge,7\n", "f.exe": "MZ"}), "g.docx": "x", "sub/": "",
		".env": "KEY=hush", ".git/notes.md": "hush", "__MACOSX/a.md": "hush", "r.research.json": `[{"a":"hush"}]`, "app.json": `[{"password":"hush"}]`,
	})})
	d := corpus.Documents[0]
	for words, want := range map[string]string{
		"File: a.md – Old rules": "file a.md", "Tugs pay": "file a.md", "Status: Superseded": "file a.md", "2 Tugs": "page 3: file b.pdf", "Ferries": "file c/café.txt",
		"Barge": "file d.zip, file e.csv, row 2", "not read: broken DOCX": "file g.docx",
	} {
		wantText(t, whereIs(t, d, words), want)
	}
	wantText(t, d.Title+d.PublishedAt+d.Status, "all.zip")
	wantText(t, skipped, "d/all.zip (file app.json): data or code that may hold a secret\nd/all.zip (file d.zip, file f.exe): not a supported format\nd/all.zip (file g.docx): broken DOCX\n")
	if strings.Contains(d.Text, "hush") || !strings.Contains(d.Text, "\n### Fees\n") {
		t.Errorf("got:\n%s", d.Text)
	}
}

func TestLimitsOfFilesInsideFiles(t *testing.T) {
	nested := zipped(t, map[string]string{"deepest.txt": "Bottom."})
	for range maxNesting {
		nested = zipped(t, map[string]string{"a.txt": "Level.", "b.zip": nested})
	}
	if d, _ := readBoth(t, "a.zip", nested); strings.Contains(d.Text, "Bottom") || !strings.Contains(d.Text, "inside more than 5 other files") {
		t.Errorf("got:\n%s", d.Text)
	}
	many := map[string]string{}
	for i := range content.MaxInnerFiles + 1 {
		many[fmt.Sprint(i, ".txt")] = ""
	}
	for _, c := range [][3]string{
		{"a.zip", zipped(t, many), "more than 20000 files"},
		{"a.mbox", strings.Repeat("From - 10:00\nTo: a\n\n", content.MaxInnerFiles+1), "more than 20000 files or messages"},
		{"a.zip", zipped(t, map[string]string{"a.exe": "MZ"}), "such as file a.exe (not read: not a supported format)"},
		{"a.zip", "PK", "broken ZIP"}, {"a.mbox", "Dear Ada", "not a mailbox"}, {"a.mht", "Subject: a\n\nb", "broken MHTML"},
	} {
		_, err := Read(t.Context(), c[0], []byte(c[1]))
		wantUnreadable(t, err, c[2])
	}
	full := unpacking{bytes: maxUnpackedBytes + 1}
	_, err := full.read(t.Context(), content.File{Name: "a.zip", Data: []byte(nested)}, "", 0)
	wantUnreadable(t, err, "file a.txt (not read: past what one file may hold")
}

func TestMailbox(t *testing.T) {
	mailbox := "From ada@example.org Mon May  4 10:00:00 2026\nFrom: Ada <ada@example.org>\nDate: Mon, 4 May 2026 10:00:00 +0000\nSubject: Tugs\n\n" +
		"Status: Draft\n\n>From June, tugs pay five.\n\nFrom then on, more.\n\nFrom 10:30 we are closed.\n" +
		"From - Tue May 05 10:00:00 2026\nX-Mozilla-Status: 0009\n\nThrown away.\n\n" +
		"From - Tue May 05 11:00:00 2026\n" + strings.ReplaceAll(letter, "\r\n", "\n")
	for _, data := range []string{mailbox, strings.ReplaceAll(mailbox, "\n", "\r\n"), strings.ReplaceAll(mailbox, "\n", "\r")} {
		d, converted := readBoth(t, "a.mbox", data)
		for words, want := range map[string]string{
			"From 10:30": "message 1 (Ada, 2026-05-04)", "not read: deleted": "message 2", "Tug | 5": "message 3 (René, 2026-05-04), attachment a.csv, row 2",
		} {
			wantText(t, whereIs(t, d, words), want)
		}
		if d.Title+d.PublishedAt+d.Status != "a.mbox" || strings.Contains(d.Text, "Thrown") || !strings.Contains(converted.Markdown, "\nFrom June, tugs") {
			t.Errorf("got:\n%s", d.Text)
		}
	}
}

func TestMailboxFromAppleMail(t *testing.T) {
	corpus, _ := loadTree(t, map[string]string{"Orders.mbox/mbox": "From - 10:00\nFrom: Ada <a@example.org>\n\nTugs pay five.\n", "Orders.mbox/table_of_contents": "\x00"})
	wantText(t, whereIs(t, corpus.Documents[0], "Tugs pay"), "message 1 (Ada)")
}

func TestAnAttachmentWithoutAnExtensionGoesByItsType(t *testing.T) {
	const start = "Content-Type: multipart/related; boundary=a\n\n--a\n\nSee below.\n--a\nContent-Type: image/png\n\nx\n--a\n"
	d, _ := readBoth(t, "a.eml", start+"Content-Type: message/rfc822; name=\"Fees for Sept.\"\n\nSubject: Fees\n\nTugs pay five.\n--a\nContent-Type: text/plain; name=id_rsa\n\nhush\n--a--\n")
	wantText(t, whereIs(t, d, "Tugs pay")+", "+whereIs(t, d, "(not read"), "attachment Fees for Sept., attachment id_rsa")
}

func TestTheCopyOfAWorkingFolderIsReadOnlyIfNamed(t *testing.T) {
	backup := zipped(t, map[string]string{"p/.gitignore": "pay.md", "p/pay.md": "hush", "p/README": "Text."})
	corpus, skipped := loadTree(t, map[string]string{"a.zip": backup, "b.zip": zipped(t, map[string]string{"a.md": "Text.", "c.zip": backup}), "named.zip": backup}, "d/named.zip")
	const reason = ": an archive that may hold files which git ignores\n"
	wantText(t, names(corpus)+"\n"+skipped, "d/b.zip, d/named.zip\nd/a.zip"+reason+"d/b.zip (file c.zip)"+reason)
	wantText(t, whereIs(t, corpus.Documents[1], "Text."), "file p/README")
}

func TestFilesThatAreTooLargeLeaveRoomForTheRest(t *testing.T) {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	get(w.CreateRaw(&zip.FileHeader{Name: "a.txt", UncompressedSize64: content.MaxFileBytes + 1}))(t)
	get(get(w.Create("b.txt"))(t).Write([]byte("Text.")))(t)
	must(t, w.Close())
	d, _ := readBoth(t, "a.zip", data.String())
	wantText(t, whereIs(t, d, "larger than 100 MB")+", "+whereIs(t, d, "Text."), "file a.txt, file b.txt")
}

func TestOneBadAttachmentLeavesTheMailReadable(t *testing.T) {
	const start, good = "Content-Type: multipart/mixed; boundary=a\n\n--a\n\nSee below.\n--a\n", "\n--a\nContent-Disposition: attachment; filename=b.txt\n\nGood one.\n--a--\n"
	for part, want := range map[string]string{
		"Content-Disposition: attachment; filename=a.pdf\nContent-Transfer-Encoding: base64\n\n!!!" + good: "attachment a.pdf",
		"Content-Disposition: attachment; filename=a.csv\n\n\xec\xe8\xf0" + good:                           "attachment a.csv",
		"Content-Type: application/pkcs7-mime; name=a.p7m\n\nx" + good:                                     "attachment a.p7m",
		"Content-Type: image/png; name=a.png\nContent-Id: <a>\nContent-Disposition: inline\n\nx" + good:    "attachment a.png",
		"Content-Type: text/calendar\n\nBEGIN" + good:                                                      "attachment without a name",
		"Content-Type: message/rfc822\n\nno header" + good:                                                 "attachment without a name",
		"Content-Disposition: attachment; filename=a.txt\n\nCut sho":                                       "attachment a.txt",
		"no header" + good: "attachment without a name",
	} {
		d, _ := readBoth(t, "a.eml", start+part)
		wantText(t, whereIs(t, d, "See below.")+whereIs(t, d, "(not read: "), want)
		if strings.HasPrefix(part, "Content") && strings.HasSuffix(part, good) {
			wantText(t, whereIs(t, d, "Good one."), "attachment b.txt")
		}
	}
}

func TestEarlierMessagesAreUnderTheirOwnSender(t *testing.T) {
	const (
		fields   = "earlier message (Grower, 2026-09-01)"
		onDate   = "earlier message (On Tue, 1 Sep 2026 at 08:00, Grower wrote)"
		wrote    = "On Tue, 1 Sep 2026 at 08:00, Grower &lt;<a href='mailto:g@example.org'>g@example.org</a>&gt; wrote:"
		isHTML   = "Content-Type: text/html; charset=utf-8\n\n"
		sentence = "Apples on\nMonday."
	)
	for _, c := range [][2]string{
		{"\nOff.\n\n-----Original Message-----\nFrom: Grower <g@example.org>\nSent: 1 September 2026 08:00\nSubject: Collection\n\n" + sentence, fields},
		{"\nOff.\n________________________________\nVon: Grower [mailto:g@example.org]\nGesendet: 01.09.2026 08:00\nAn: Press\nBetreff: x\n\n" + sentence, "earlier message (Grower, 01.09.2026 08:00)"},
		{"\nOff.\n\n---------- Forwarded message ---------\nFrom: Grower <g@example.org>\nDate: Tue, Sep 1, 2026 at 8:00 AM\nSubject: x\nTo: <p@example.org>\n\n\n" + sentence, fields},
		{"\nOff.\n\nOn Tue, 1 Sep 2026 at 08:00, Grower <g@example.org>\nwrote:\n\n> Apples on\n> Monday.", onDate},
		{"\nOff.\n\n> On Tue, 1 Sep 2026 at 08:00, Grower <g@example.org> wrote:\n>\n> Apples on Monday.", onDate},
		{"\nOn Tue, 1 Sep 2026 at 08:00, Grower wrote:\n> Pears?\n\nOff.\n\n> Apples on Monday.\n\nNo.", onDate},
		{"\nOff.\n\nAm 01.09.26 um 08:00 schrieb Grower:\n> Apples on Monday.\n>\n> Press wrote:\n>> Pears?", "earlier message (Am 01.09.26 um 08:00 schrieb Grower)"},
		{"\nOff.\n\nPress wrote:\n> Pears?\n>\n> Grower wrote:\n> > Apples on Monday.", "earlier message (Grower wrote)"},
		{"\n> Apples on Monday.\n\nOff.", "quoted text"},
		{isHTML + "<div>Off.</div><br><div class=gmail_quote><div class=gmail_attr>" + wrote + "<br></div><blockquote class=gmail_quote><div>" + sentence, onDate},
		{isHTML + "<body>Off.<br><div><br><blockquote type=cite>" + wrote + "<br><br></blockquote></div><blockquote type=cite><div>" + sentence, onDate},
		{isHTML + "<div>Off.</div><div class=yahoo_quoted><div>" + wrote + "</div><div><br></div><div>" + sentence, onDate},
		{isHTML + "<p>Off.</p><hr><div id=divRplyFwdMsg><font><b>From:</b> Grower &lt;g@example.org&gt;<br><b>Sent:</b> Tuesday, September 1, 2026 8:00 AM<br>" +
			"<b>To:</b> Press<br><b>Subject:</b> x</font><div>&nbsp;</div></div><div>" + sentence, fields},
		{isHTML + "<p>Off.<div style='border-top:solid'><p><b><span>From:</span></b><span> Grower\n<br><b>Sent:</b> 01 September 2026 08:00<br><b>Subject:</b> x<o:p></o:p></span></p></div><p>" + sentence, fields},
		{isHTML + "<p>Off.</p><div>-------- Forwarded Message --------<table><tr><th>Subject: <td>x<tr><th>Date: <td>Tue, 1 Sep 2026 08:00:00 +0000<tr><th>From: <td>Grower</table><br>" + sentence, fields},
		{"\nOff.\n\nFrom: London\nTo: Paris\nDate: 1 September 2026\n\n" + sentence, ""},
		{"\nOff. Ring at 10:30\nGrower wrote:\n> Apples on Monday.", "earlier message (Grower wrote)"},
		{"\n> From: Grower\n> Date: 1 September 2026\n> Subject: Apples on Monday.\n\nAnswer: Off.", fields},
		{isHTML + "Off.<blockquote style='margin:0 0 0 40px;border:none'>" + sentence, ""},
		{"\nOff. In 2019 Ada wrote:\n\n" + sentence, ""},
	} {
		d, _ := readBoth(t, "a.eml", "From: Press <p@example.org>\nDate: Tue, 15 Sep 2026 09:00:00 +0000\n"+c[0])
		wantText(t, d.PublishedAt+whereIs(t, d, "Off.")+": "+whereIs(t, d, "Apples on Monday."), "2026-09-15: "+c[1])
	}
	_, converted := readBoth(t, "a.eml", "From: Press <p@example.org>\n\nGrower wrote:\n> Apples?\n\nOff.")
	wantText(t, converted.Markdown, "- From: Press &lt;p@example.org&gt;\n\n## Earlier message (Grower wrote)\n\nGrower wrote:\n\nApples?\n\n## Reply (Press)\n\nOff.\n")
}

func TestSavedWebPage(t *testing.T) {
	d, converted := readBoth(t, "a.mht", "From: <Saved by Blink>\r\nDate: Mon, 4 May 2026 10:00:00 +0000\r\nContent-Type: multipart/related; boundary=a\r\n\r\n"+
		"--a\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n<title>Fees</title><link rel=3Dstylesheet href=3D\"cid:a@b\">"+
		"<p>Tugs <i>never </i>pay =C2=A35 a d=\r\nay.\r\n--a\r\nContent-Type: text/css\r\nContent-Location: cid:a@b\r\n\r\ni{display:none}\r\n"+
		"--a\r\nContent-Type: image/png\r\n\r\nx\r\n--a\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n"+base64.StdEncoding.EncodeToString([]byte("<p>Ferries pay six."))+"\r\n--a--\r\n")
	wantText(t, d.Title+d.PublishedAt+whereIs(t, d, "Tugs pay £5 a day.")+", "+whereIs(t, d, "Ferries"), "Fees, frame 1")
	if !strings.HasPrefix(converted.Markdown, "Tugs pay £5 a day.") {
		t.Errorf("got %q", converted.Markdown)
	}
}

func TestPlaceholdersAreNamed(t *testing.T) {
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
	corpus, skipped := loadTree(t, map[string]string{
		"prices.txt": "Old prices.", ".New prices.xlsx.icloud": "bplist00", "..env.icloud": "bplist00", "plan.gdoc": `{"email":"ada@example.org"}`,
		"big.csv": pointer, "big.json": pointer, "big.pdf": pointer, "note.msg": "\xd0\xcf\x11\xe0",
	})
	wantText(t, names(corpus)+"\n"+skipped, "d/prices.txt\nd/New prices.xlsx: not downloaded from iCloud\nd/big.csv: only a Git LFS pointer\nd/big.json: only a Git LFS pointer\n"+
		"d/big.pdf: only a Git LFS pointer\nd/note.msg: Outlook's .msg is not read\nd/plan.gdoc: only a link to a document in Google Drive or Dropbox\n")
	_, err := Loader{}.Load(t.Context(), []string{filepath.Join("d", "New prices.xlsx")})
	wantUnreadable(t, err, "not downloaded from iCloud")
}

func TestAWikiCommitsNoDataOrHiddenFileUnasked(t *testing.T) {
	t.Chdir(writeTree(t, map[string]string{
		"d/a.md": "Text.", "d/a.ipynb": "{}", "d/a.mbox": "", "d/b.json": `[{"a":1}]`, "d/c.zip": zipped(t, map[string]string{"a.md": "Text.", ".DS_Store": ""}), "e.zip": zipped(t, map[string]string{"a.md": "Text.", "p/.env": "hush"}),
	}))
	originals, skipped, err := Loader{}.Originals([]string{"d", "d/c.zip", "e.zip"}, nil)
	must(t, err)
	wantText(t, fmt.Sprint(len(originals), skipped), "2 [{d/a.ipynb "+OnlyIfNamed+" false false} {d/a.mbox "+OnlyIfNamed+" false false} {d/b.json "+OnlyIfNamed+" false false} "+
		"{e.zip an archive with a hidden file, p/.env, which the wiki would commit; unpack it, and name the folder false false}]")
}
