package comments_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/draft"
	"compendium/render/internal/comments"
	"compendium/render/internal/seal"
)

const (
	w    = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"`
	body = `<w:document ` + w + `><w:body><w:p><w:r><w:t>It is old. It han</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>dled 45 ships &amp; boats. It is old.</w:t></w:r></w:p>` +
		`<w:tbl><w:tr><w:tc><w:p><w:del><w:r><w:delText>18</w:delText></w:r></w:del><w:ins><w:r><w:t>Déjà 19</w:t></w:r></w:ins></w:p></w:tc></w:tr></w:tbl></w:body></w:document>`
)

func TestACopyHasItsCommentsAndNothingElse(t *testing.T) {
	for name, parts := range map[string]map[string][]byte{
		"with no comments": {},
		"with one": {
			"word/comments.xml":            []byte(`<w:comments ` + w + `><w:comment w:id="4" w:author="Reviewer"><w:p><w:r><w:t>Sure?</w:t></w:r></w:p></w:comment></w:comments>`),
			"word/_rels/document.xml.rels": []byte(`<Relationships><Relationship Id="a" Type="x/comments" Target="comments.xml"/></Relationships>`),
		},
	} {
		hadComment := len(parts) > 0
		parts["word/document.xml"], parts["[Content_Types].xml"], parts["word/media/a.png"] = []byte(body), []byte("<Types/>"), []byte("picture")
		original, _ := seal.Zip("", parts, time.Time{})
		before, err := source.ReadDraft(t.Context(), "a.docx", original)
		if err != nil {
			t.Fatal(err)
		}
		c := &contracts.Compendium{Sections: []contracts.Section{{Findings: []contracts.Finding{{ID: "F", Reason: "<no> & no"}}}}}
		for i, s := range draft.Divide(before) {
			if i%2 == 1 {
				s.Verdict, s.Finding = contracts.Contradicted, "F"
			}
			c.Statements = append(c.Statements, s.Statement)
		}
		copied, err := comments.Add(original, c)
		if err != nil {
			t.Fatal(err)
		}
		if after, err := source.ReadDraft(t.Context(), "a.docx", copied); err != nil || after != before {
			t.Errorf("%s, the text became %q (%v)", name, after, err)
		}
		document, _ := source.Read(t.Context(), "a.docx", copied)
		for _, about := range []string{"It handled 45 ships & boats.", "Déjà 19"} {
			if !strings.Contains(document.Text, "Comment by compendium on “"+about+"”: Contradicted: <no> & no") || strings.Contains(document.Text, "Sure?") != hadComment {
				t.Errorf("%s, the copy reads:\n%s", name, document.Text)
			}
		}
		archive, _ := zip.NewReader(bytes.NewReader(copied), int64(len(copied)))
		markup, _ := fs.ReadFile(archive, "word/document.xml")
		if picture, _ := fs.ReadFile(archive, "word/media/a.png"); string(picture) != "picture" || !bytes.Contains(markup, []byte(`<w:b/></w:rPr><w:t xml:space="preserve"> It is old.`)) {
			t.Errorf("%s, a picture or a run's look was lost:\n%s", name, markup)
		}
	}
}

func TestACommentIsOnAsMuchOfItsStatementAsIsThere(t *testing.T) {
	run := func(s string) string { return `<w:r><w:t xml:space="preserve">` + s + `</w:t></w:r>` }
	markup := `<w:document ` + w + ` xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"><w:body><w:p>` +
		run("The area is ") + `<m:oMath><m:r><m:t>x=77</m:t></m:r></m:oMath>` + run(" in all.") + `</w:p><w:p>` +
		run("Before it are 51.") + `<w:r><w:pict><w:txbxContent><w:p>` + run("The box has 45.") + `</w:p></w:txbxContent></w:pict></w:r>` + run(" After it are 52.") +
		`</w:p><w:p><w:r><w:t>A non</w:t><w:noBreakHyphen/><w:t>refundable fee applies.</w:t></w:r></w:p></w:body></w:document>`
	original, _ := seal.Zip("", map[string][]byte{"word/document.xml": []byte(markup), "[Content_Types].xml": []byte("<Types/>")}, time.Time{})
	written, _ := source.ReadDraft(t.Context(), "a.docx", original)
	c := &contracts.Compendium{}
	for _, s := range draft.Divide(written) {
		s.Verdict = contracts.Unsupported
		c.Statements = append(c.Statements, s.Statement)
	}
	copied, err := comments.Add(original, c)
	if err != nil {
		t.Fatal(err)
	}
	archive, _ := zip.NewReader(bytes.NewReader(copied), int64(len(copied)))
	marked, _ := fs.ReadFile(archive, "word/document.xml")
	got := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(strings.NewReplacer("<w:commentRangeStart", "{<", "<w:commentRangeEnd", "}<").Replace(string(marked)), "")
	if got != "{The area is x=77 in all.}{Before it are 51.}{The box has 45.} {After it are 52.}{A nonrefundable fee applies.}" {
		t.Errorf("the comments are on %s", got)
	}
}
