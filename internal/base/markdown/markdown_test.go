package markdown

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

const everyLink = "# Links\n\n" +
	"[a](/abs.md) [b](../rel.md \"title\") [c][ref] [d](<my page.md>) [e](caf%C3%A9.md#top)\n" +
	"[f](a_(b).md) [g](a\\)b.md) ![h](pic.png) <https://example.com> [[1]](cited.md)\n" +
	"[[Wiki Page]] [[other#part|label]] `[no](code.md) [[no]]` note[^n] and[^missing]\n\n" +
	"```\n[no](fenced.md)\n```\n\n    [no](indented.md)\n\n" +
	"| a |\n|---|\n| [[cell\\|shown]] |\n\n" +
	"[ref]: ./ref.md\n\n[^n]: A note.\n[^unused]: See [i](unused.md).\n"

func TestScanFindsEveryLinkForm(t *testing.T) {
	want := []string{
		"3 /abs.md", "3 ../rel.md", "3 ./ref.md", "3 my page.md", "3 caf%C3%A9.md#top",
		"4 a_(b).md", "4 a)b.md", "4 pic.png", "4 https://example.com", "4 cited.md",
		"5 Wiki Page", "5 other#part", "15 cell", "17 ./ref.md", "20 unused.md",
	}
	for _, src := range []string{everyLink, strings.ReplaceAll(everyLink, "\n", "\r\n")} {
		outline := Scan([]byte(src))
		var got []string
		for _, link := range outline.Links {
			got = append(got, fmt.Sprint(link.Line, " ", link.Target))
			if written := src[link.Start:link.End]; string(Unescape([]byte(written))) != link.Target {
				t.Errorf("offsets of %q enclose %q", link.Target, written)
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("links = %q\nwant    %q", got, want)
		}
		if want := []Footnote{{"n", 5}, {"missing", 5}}; !reflect.DeepEqual(outline.Footnotes, want) {
			t.Errorf("footnotes = %v", outline.Footnotes)
		}
	}
}

func TestHeadingsHaveGitHubAnchors(t *testing.T) {
	outline := Scan([]byte("# What's *new*?\n\nCafé `x_y`\n---\n\n## A\n## A\n## A-1\n<a id=\"own\"></a>\n"))
	var got []string
	for _, h := range outline.Headings {
		got = append(got, fmt.Sprint(h.Line, " ", h.Level, " ", h.Anchor))
	}
	if want := []string{"1 1 whats-new", "3 2 café-x_y", "6 2 a", "7 2 a-1", "8 2 a-1-1"}; !reflect.DeepEqual(got, want) {
		t.Errorf("headings = %q", got)
	}
	if !reflect.DeepEqual(outline.IDs, []string{"own"}) {
		t.Errorf("ids = %q", outline.IDs)
	}
}

func TestBlocksAreWhatAReaderSees(t *testing.T) {
	got := Blocks([]byte("# A *b*\n\n* [x](x.md) &amp; [[y|z]]\n\n| c | d |\n|-|-|\n\n```go\nf()\n```\n\n<p>e</p>\n"))
	want := []Block{{"A b", true, 1}, {"x & z", false, 3}, {"c | d", false, 5}, {"f()", false, 8}, {"e", false, 12}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("blocks = %v", got)
	}
}

func TestWikiLinksRenderAsWritten(t *testing.T) {
	var out bytes.Buffer
	if err := Dialect().Convert([]byte("x[[1|<b>]] ~~y~~"), &out); err != nil {
		t.Fatal(err)
	}
	if want := "<p>x[[1|&lt;b&gt;]] <del>y</del></p>\n"; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}

// hostile holds inputs that take goldmark quadratic time or memory, n units long.
func hostile(n int) map[string]string {
	r := strings.Repeat
	numbered := func(format string) string {
		var b strings.Builder
		for i := range n / 4 {
			fmt.Fprintf(&b, format, i)
		}
		return b.String()
	}
	return map[string]string{
		"quotes":       r(">", n) + "a",
		"lists":        r("- ", n) + "a",
		"blank lines":  r("- ", 30) + "a" + r("\n", n),
		"open links":   r("[a](", n),
		"angled links": r("[a](<b", n),
		"emphasis":     r("*a_ ", n),
		"stars":        r("*", n) + "a" + r("*", n),
		"comments":     "a " + r("<!--", n),
		"table":        r("|a", n/10) + "\n" + r("|-", n/10) + "\n" + r("b\n", n/10),
		"pipes":        "a|b\n-|-\n" + r("`\\|`|b\n", n/4),
		"definitions":  numbered("[a%d]: b\n"),
	}
}

func TestHostileMarkupBecomesText(t *testing.T) {
	for name, src := range hostile(100_000) {
		t.Run(name, func(t *testing.T) {
			outline := Scan([]byte(src + "\n\n[after](page.md)\n"))
			if outline.TooComplex == 0 {
				t.Error("no limit was reached")
			}
			if n := len(outline.Links); n == 0 || outline.Links[n-1].Target != "page.md" {
				t.Error("the link in the next paragraph was lost")
			}
		})
	}
}

func TestLargeOrdinaryMarkupIsWithinLimits(t *testing.T) {
	for _, unit := range []string{"[a page](page.md) and [1]\n", "* [a](b.md) - *c* `d`\n\n", "| a | [b](c.md) |\n|---|---|\n"} {
		outline := Scan([]byte(strings.Repeat(unit, 5000)))
		if outline.TooComplex != 0 || len(outline.Links) != 5000 {
			t.Errorf("%q: limit at line %d, %d links", unit, outline.TooComplex, len(outline.Links))
		}
	}
}

func TestScanAgreesWithAWholeParse(t *testing.T) {
	pieces := []string{
		"plain words ", "a", " ", "\n", "\n\n", "\n  ", "\n> ", "\n- ", "\n\t", "\n---\n", "\n-|-\n", "|", "*", "_", "~~", "`", "\\", "!",
		"[", "]", "(", ")", "<", ">", "\"", ":", "[x]", "[ ]", "[a](b)", "[[w]]", "[^n]", "<a id=i>", "<http://h>", "\n[^n]: ",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		src := []byte("# Top\n\n[x]: y\n[a]: z\n\n")
		for range 1 + random.IntN(14) {
			src = append(src, pieces[random.IntN(len(pieces))]...)
		}
		if _, want := ParseOutline(src); !reflect.DeepEqual(Scan(src), want) {
			t.Fatalf("%q: Scan gives %+v, and a whole parse %+v", src, Scan(src), want)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add([]byte(everyLink))
	f.Add([]byte(">\t[a]:\tb\n-\t\t[a] [[x]]\n#\n"))
	f.Fuzz(func(t *testing.T, src []byte) {
		tree, outline := ParseOutline(src)
		if quick := Scan(src); outline.TooComplex == 0 && !reflect.DeepEqual(quick, outline) {
			t.Errorf("Scan gives %+v, and a whole parse %+v", quick, outline)
		}
		for _, link := range outline.Links {
			if written := src[link.Start:link.End]; string(written) != link.Target && string(Unescape(written)) != link.Target {
				t.Errorf("offsets of %q enclose %q", link.Target, written)
			}
		}
		if err := Dialect().Renderer().Render(io.Discard, src, tree); err != nil {
			t.Error(err)
		}
	})
}

func TestUnescapeResolvesOnce(t *testing.T) {
	const src, want = `\&lt; &amp;lt; &#38;lt; &#92;* \\&lt; \a & \`, `&lt; &lt; &lt; \* \< \a & \`
	if got := string(Unescape([]byte(src))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFootnotesAreAsInGoldmark(t *testing.T) {
	for _, src := range []string{
		"b[^b] a![^a] b[^b] none[^c]\n\n[^a]: A, and[^d].\n[^unused]: U.\n[^b]: B.\n\n    > Quoted.\n[^a]: Again.\n[^d]: D.\n\nAfter.",
		"> [^a]: Unused.\n\nText.", "[^a]:\n\n[^a] [^] [^a", "[^a]: A.\n\n[^b]: [^b]: Twice.[^b]",
	} {
		var got, want bytes.Buffer
		if err := errors.Join(Dialect().Convert([]byte(src), &got), goldmark.New(goldmark.WithExtensions(extension.Footnote)).Convert([]byte(src), &want)); err != nil {
			t.Fatal(err)
		}
		if got.String() != want.String() {
			t.Errorf("%q gives\n%s\nwant\n%s", src, &got, &want)
		}
	}
}

func TestManyFootnotesAreAllRead(t *testing.T) {
	const n = 30_000
	var src []byte
	for i := range n {
		src = fmt.Appendf(src, "Text[^%d]\n\n[^%[1]d]: Note.\n\n", i)
	}
	if tree, outline := ParseOutline(src); tree.LastChild().ChildCount() != n || outline.TooComplex != 0 {
		t.Errorf("%d notes, too complex from line %d", tree.LastChild().ChildCount(), outline.TooComplex)
	}
}

func TestNestedFootnoteKeepsItsText(t *testing.T) {
	got := Blocks([]byte("Text[^a][^b][^c]\n\n[^a]: A.\n\n    [^b]: B.\n\n[^c]: C."))
	if want := []Block{{"Text", false, 1}, {"A.", false, 3}, {"B.", false, 5}, {"C.", false, 7}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}
