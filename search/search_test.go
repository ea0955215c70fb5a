package search

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"compendium/internal/base/text"
	"compendium/internal/collection/retrieval"
	"compendium/okf"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T any](tb testing.TB, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func isolateCache(tb testing.TB) {
	dir := tb.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		tb.Setenv(name, dir)
	}
}

func write(tb testing.TB, dir string, files map[string]string) {
	tb.Helper()
	for name, content := range files {
		must(tb, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(tb, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
}

func openBundle(tb testing.TB, files map[string]string) (*Index, string) {
	tb.Helper()
	isolateCache(tb)
	dir := tb.TempDir()
	write(tb, dir, files)
	x := Open(dir)
	tb.Cleanup(x.Close)
	return x, dir
}

// settle waits until new files are old enough to be cached.
func settle() { time.Sleep(60 * time.Millisecond) }

func ids(hits []Hit) string {
	var list []string
	for _, hit := range hits {
		list = append(list, hit.ID)
	}
	return strings.Join(list, " ")
}

func found(tb testing.TB, x *Index, q Query) string {
	tb.Helper()
	hits, err := x.Search(q)
	must(tb, err)
	return ids(hits)
}

var shop = map[string]string{
	"index.md": "# Shop\n\n* [Orders](tables/orders.md) - Orders and refunds.\n",
	"tables/orders.md": "---\ntype: Table\ntitle: Orders\ntags: sales, core\nverified: {by: 'human:ana'}\n---\n" +
		"The customer_id column joins [customers](customers.md). See [nothing](gone.md) and <https://example.com>.\n",
	"tables/customers.md": "---\ntype: Table\ntitle: Customers\ntags: [core]\n---\nPeople who place orders, by [region](/regions.md).\n",
	"regions.md":          "---\ntype: Note\ntitle: Regions\nstale_after: 2020-01-01\n---\n北京是中国的首都。\n\nกรุงเทพมหานครเป็นเมืองหลวง\n",
	"refunds.md":          "---\ntype: Policy\nstatus: draft\n---\n# Refunds\n\nA credit **note** is issued within 14 days.\n\nCafé\n",
	"broken.md":           "---\n: [\n---\nNote the credit limit.\n",
}

func TestSearch(t *testing.T) {
	x, _ := openBundle(t, shop)
	for query, want := range map[string]string{
		"ordering":               "tables/orders tables/customers",
		"customerId":             "tables/orders",
		`"id column"`:            "tables/orders",
		`"credit note"`:          "refunds",
		`“note the credit” days`: "broken",
		`"days café"`:            "",
		`cafe"`:                  "refunds",
		"首都":                     "regions",
		"เมืองหลวง":              "regions",
		"gone":                   "",
		"* OR (NEAR -":           "",
	} {
		if got := found(t, x, Query{Text: query}); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	for want, filter := range map[string]Filter{
		"tables/orders":    {Tags: []string{"Core", "sales"}, Trust: []string{"human-reviewed"}},
		"tables/customers": {Paths: []string{"/tables/c*"}},
		"refunds":          {Types: []string{"policy", "x"}, Statuses: []string{"draft"}},
		"":                 {Paths: []string{"table"}},
	} {
		equal(t, found(t, x, Query{Text: "orders credit", Filter: filter}), want)
	}
	hits, err := x.Search(Query{Text: "issued"})
	must(t, err)
	equal(t, fmt.Sprint(hits[0].Title, ":", hits[0].Line, " ", hits[0].Snippet), "Refunds:7 A credit note is issued within 14 days.")
	_, err = x.Search(Query{Text: " "})
	equal(t, errors.Is(err, ErrInvalid), true)
}

func TestOnlyTheNamedFoldersAreSearched(t *testing.T) {
	_, dir := openBundle(t, shop)
	x := OpenAll(Source{Dir: dir, Folders: []string{"tables/", "refund"}})
	defer x.Close()
	equal(t, found(t, x, Query{Text: "people credit"}), "tables/customers")
}

func TestLanguagesWithSignsAreToldApart(t *testing.T) {
	x, _ := openBundle(t, map[string]string{"one.md": "We write C.", "two.md": "We write C++20 in Notepad++.", "three.md": "We write C#."})
	for query, want := range map[string]string{"c": "one", "C++": "two", "c#": "three", `"write C#"`: "three", "notepad": "two", "F#": ""} {
		equal(t, found(t, x, Query{Text: query}), want)
	}
}

func TestProseAndHeadingsComeBeforePassingMentions(t *testing.T) {
	x, _ := openBundle(t, map[string]string{"a.md": "Memory leaks · Read a file\n\n# Tools\n\nIt reports memory leaks.\n\n" +
		"# Options\n\nRead it, read it, and read it. A file, a file and a file.\n\n# Reading a file\n\nOpen the file to read it.\n"})
	hits, err := x.Search(Query{Text: "memory leaks"})
	must(t, err)
	equal(t, hits[0].Snippet, "It reports memory leaks.")
	answer, err := x.Ask(t.Context(), "How do I read a file?", AskOptions{})
	must(t, err)
	equal(t, answer.Citations[0].Heading, "Reading a file")
}

func TestNamesakes(t *testing.T) {
	x, _ := openBundle(t, map[string]string{"a/s01.md": "# Tides", "b/s01.md": "# Mills", "c/d.md": "# tides", "mills.md": "x"})
	for name, want := range map[string][]string{"s01": {"b/s01"}, "Tides": {"c/d"}, "b/s01.md": nil, "mills": nil, "d": nil, "none": nil} {
		equal(t, x.Namesakes(name), want)
	}
}

func TestResultsNeverLagTheFiles(t *testing.T) {
	long, dir := openBundle(t, shop)
	for round := range 2 * mostSmall {
		name, word := fmt.Sprintf("new/%d/page", round%15), fmt.Sprintf("word%02d", round)
		write(t, dir, map[string]string{name + ".md": "draft0", "broken.md": word + " orders"})
		found(t, long, Query{Text: "orders"})
		write(t, dir, map[string]string{name + ".md": word})
		equal(t, found(t, long, Query{Text: "draft0"}), "")
		settle()
		equal(t, found(t, Open(dir), Query{Text: word}), name+" broken")
		equal(t, found(t, long, Query{Text: word}), name+" broken")
	}
	must(t, os.RemoveAll(filepath.Join(dir, "tables")))
	cached, err := long.Search(Query{Text: "orders word23 credit"})
	must(t, err)
	isolateCache(t)
	fresh, err := Open(dir).Search(Query{Text: "orders word23 credit"})
	must(t, err)
	equal(t, cached, fresh)
}

func TestDamagedCacheIsRebuiltByRacingReaders(t *testing.T) {
	x, dir := openBundle(t, shop)
	settle()
	want := found(t, x, Query{Text: "orders"})
	cache, err := okf.CacheDir(dir)
	must(t, err)
	segments := func() []string { files, _ := filepath.Glob(filepath.Join(cache, "*"+segmentSuffix)); return files }
	data, err := os.ReadFile(segments()[0])
	must(t, err)
	data[bytes.Index(data, []byte("orders"))] ^= 1 // in the dictionary, which opening does not read
	must(t, os.WriteFile(segments()[0], data, 0o666))
	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() { equal(t, found(t, Open(dir), Query{Text: "orders"}), want) })
	}
	readers.Wait()
	equal(t, found(t, Open(dir), Query{Text: "orders"}), want)
	equal(t, len(segments()), 1)
}

func TestReadAndLinks(t *testing.T) {
	_, local := openBundle(t, shop)
	global := t.TempDir()
	write(t, global, map[string]string{"refunds.md": "Global refunds.", "own.md": "Mine.", ".secret.md": "No."})
	x := OpenAll(Source{Dir: local}, Source{Dir: global, Name: "global"})
	defer x.Close()
	for id, want := range map[string]string{
		"/tables/orders.md": "tables/orders", "Customers": "tables/customers", "refunds": "refunds",
		"global:refunds": "global:refunds", "own": "global:own",
		"global:.secret": "", "../" + filepath.Base(global) + "/own": "", "": "",
	} {
		page, err := x.Read(id)
		equal(t, page.ID, want)
		equal(t, errors.Is(err, ErrNotFound), want == "")
	}
	links, err := x.Links("tables/orders")
	must(t, err)
	var got []string
	for _, link := range links.Out {
		got = append(got, fmt.Sprint(link.Target, " ", link.Resolved))
	}
	equal(t, got, []string{"tables/customers true", "tables/gone false", "https://example.com false"})
	equal(t, links.In[0].Source, "index")
	index, err := x.ReadIndex("tables/")
	must(t, err)
	equal(t, index, "# tables\n\n* [Customers](/tables/customers.md)\n* [Orders](/tables/orders.md)\n")
	_, err = x.ReadIndex("../..")
	equal(t, errors.Is(err, ErrNotFound), true)
}

func TestRetrieveWidensAlongLinks(t *testing.T) {
	x, _ := openBundle(t, shop)
	for want, options := range map[string]Retrieval{
		"tables/customers":                       {},
		"tables/customers regions":               {Hops: 5},
		"tables/customers tables/orders":         {Hops: 1, Direction: In},
		"tables/customers regions tables/orders": {Hops: 1, Direction: Either},
	} {
		got, err := x.Retrieve(t.Context(), Query{Text: "people"}, options)
		must(t, err)
		equal(t, ids(got.Hits), want)
	}
	got, err := x.Retrieve(t.Context(), Query{Text: "column"}, Retrieval{Hops: 2, MaxPages: 2})
	must(t, err)
	equal(t, ids(got.Hits), "tables/orders tables/customers")
	equal(t, got.Hits[1].Via, "tables/orders")
}

func FuzzPassagesAndSnippets(f *testing.F) {
	f.Add(shop["regions.md"]+strings.Repeat("首都1", 900), `首都 "a b`)
	f.Add(strings.Repeat("A sentence. ", 300)+"order_id", "orderId")
	f.Fuzz(func(t *testing.T, content, query string) {
		doc := okf.Parse("a.md", []byte(content))
		for _, p := range passages(doc) {
			if text.EstimateTokens(p.Text) > passageTokens+passageTokens/4 || !utf8.ValidString(p.Text) {
				t.Errorf("passage %q", p.Text)
			}
		}
		data := retrieval.Build([]retrieval.Analyzed{analyze(doc)}, nil)
		words, _, err := retrieval.Open(bytes.NewReader(data), int64(len(data)))
		must(t, err)
		q := retrieval.NewCollection([]retrieval.View{{Segment: words}}).Parse(query)
		equal(t, len(q.Documents()), 1)
		if s, _ := snippet(doc, text.English, q.Weights(text.English)); len(s) > snippetBytes+len("…") || !utf8.ValidString(s) {
			t.Errorf("snippet %q", s)
		}
	})
}
