package source

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/testenv"
)

type savedPage struct {
	content.File
	article string
}

func savedPages(tb testing.TB) (pages []savedPage) {
	dir := testenv.Data(tb, "pages")
	var truth map[string]struct{ ArticleBody, URL string }
	must(tb, json.Unmarshal(get(os.ReadFile(filepath.Join(dir, "ground-truth.json")))(tb), &truth))
	for _, id := range slices.Sorted(maps.Keys(truth)) {
		packed := get(os.ReadFile(filepath.Join(dir, id+".html.gz")))(tb)
		data := get(io.ReadAll(get(gzip.NewReader(strings.NewReader(string(packed))))(tb)))(tb)
		pages = append(pages, savedPage{content.File{Name: id + ".html", Address: get(url.Parse(truth[id].URL))(tb), Data: data}, truth[id].ArticleBody})
	}
	return pages
}

var word = regexp.MustCompile(`[\pL\pN_]+`)

func shingles(s string) map[string]int {
	words, counts := word.FindAllString(s, -1), map[string]int{}
	for i := range max(len(words)-3, 1) {
		counts[strings.Join(words[i:min(i+4, len(words))], " ")]++
	}
	return counts
}

// overlap is the precision and recall of got's 4-word shingles against want's.
func overlap(got, want string) (precision, recall float64) {
	wanted := shingles(want)
	var common, gotTotal, wantTotal float64
	for shingle, n := range shingles(got) {
		common += float64(min(n, wanted[shingle]))
		gotTotal += float64(n)
	}
	for _, n := range wanted {
		wantTotal += float64(n)
	}
	return common / gotTotal, common / wantTotal
}

// rendered is the text that a reader of some Markdown sees, to whom a picture is a picture and no mark.
func rendered(tb testing.TB, markdown string) string {
	return text.PictureMark().ReplaceAllStringFunc(text.Compose(allBlocks(tb, "a.md", markdown)), func(mark string) string {
		if strings.Contains(markdown, mark) {
			return mark
		}
		return ""
	})
}

// TestConvertOnSavedPages scores as the article extraction benchmark does: F1
// of the mean precision and the mean recall of 4-word shingles.
func TestConvertOnSavedPages(t *testing.T) {
	pages := savedPages(t)
	var body, printed, evidence [2]float64
	for _, page := range pages {
		add := func(sum *[2]float64, got string) {
			precision, recall := overlap(got, page.article)
			sum[0] += precision / float64(len(pages))
			sum[1] += recall / float64(len(pages))
		}
		add(&evidence, text.PictureMark().ReplaceAllString(get(read(t.Context(), page.File))(t).Document.Text, ""))
		converted := get(convertFile(t.Context(), page.File))(t)
		add(&body, rendered(t, converted.Markdown))
		add(&printed, rendered(t, converted.WithTitle()))
	}
	f1 := func(s [2]float64) float64 { return 2 * s[0] * s[1] / (s[0] + s[1]) }
	t.Logf("%d pages: body F1 %.3f (precision %.3f, recall %.3f); with the title %.3f; recall of the evidence text %.3f",
		len(pages), f1(body), body[0], body[1], f1(printed), evidence[1])
	if f1(printed) < 0.96 || evidence[1] < 0.98 {
		t.Error("want an F1 of 0.96, and evidence that holds 0.98 of each article")
	}
}

func BenchmarkConvertSavedPages(b *testing.B) {
	pages := savedPages(b)
	for b.Loop() {
		for _, page := range pages {
			get(convertFile(b.Context(), page.File))(b)
		}
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func get[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		must(tb, err)
		return value
	}
}
