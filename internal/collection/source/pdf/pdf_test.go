package pdf

import (
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"compendium/internal/collection/source/content"
)

// file is a PDF with a page for each of contents. Object 3 is the form X, which does nothing for the given number of bytes.
func file(formBytes int, contents ...string) content.File {
	stream := func(number int, keys, data string) string {
		var packed bytes.Buffer
		packer, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed) // the level is valid, and a buffer takes everything
		_, _ = packer.Write([]byte(data))
		_ = packer.Close()
		return fmt.Sprintf("%d 0 obj<<%s/Filter/FlateDecode/Length %d>>stream\n%s\nendstream endobj\n", number, keys, packed.Len(), &packed)
	}
	kids, objects := "", stream(3, "/Subtype/Form/BBox[0 0 9 9]", strings.Repeat("1 w ", formBytes/4))
	for i, data := range contents {
		page, streams := 4+2*i, data
		if !strings.HasPrefix(data, "[") {
			streams, objects = fmt.Sprint(page+1, " 0 R"), objects+stream(page+1, "", data)
		}
		kids, objects = kids+fmt.Sprint(page, " 0 R "), objects+fmt.Sprintf("%d 0 obj<</Type/Page/Parent 2 0 R/Contents %s>>endobj\n", page, streams)
	}
	return content.File{Data: fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[%s]/Count %d/MediaBox[0 0 600 800]"+
		"/Resources<</XObject<</X 3 0 R>>/Font<</R<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n%strailer<</Root 1 0 R>>", kids, len(contents), objects)}
}

func sentences(pages int) (contents []string) {
	for i := range pages {
		contents = append(contents, fmt.Sprintf("BT/R 10 Tf 72 400 Td(Gate %d is shut.)Tj ET", i))
	}
	return contents
}

const heavyForm = 32 << 20

// endless keeps PDFium in one call for hours, on a page that comes after some ordinary ones.
func endless() content.File {
	return file(heavyForm, append(sentences(20), strings.Repeat("/X Do ", 100_000))...)
}

func wantSentences(t *testing.T, pages int) {
	t.Helper()
	c, err := read(t.Context(), file(0, sentences(pages)...))
	if err != nil {
		t.Fatal(err)
	}
	blocks := content.Blocks(c.Root)
	for i, b := range blocks {
		if want := fmt.Sprintf("Gate %d is shut.", i); b.Text != want || b.Page != i+1 {
			t.Errorf("got %q on page %d, want %q", b.Text, b.Page, want)
		}
	}
	if len(blocks) != pages {
		t.Errorf("got %d paragraphs, want %d", len(blocks), pages)
	}
}

func wantRefusal(t *testing.T, err error, reason string) {
	t.Helper()
	if !content.IsUnreadable(err) || !strings.Contains(err.Error(), reason) {
		t.Errorf("got %v, want %q", err, reason)
	}
	wantAllReturned(t)
	wantSentences(t, 1)
}

func wantAllReturned(t *testing.T) {
	t.Helper()
	if held := memoryInUse.Load(); held != 0 || !readers().TryAcquire(maxAtOnce) {
		t.Fatalf("%d bytes or a reader is still held", held)
	}
	readers().Release(maxAtOnce)
}

func TestPagesKeepTheirOrderOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{2, 1, 2 * maxAtOnce} {
		runtime.GOMAXPROCS(cores)
		wantSentences(t, 200)
		wantAllReturned(t)
	}
}

func TestAFileIsStoppedAtItsLimitOfTime(t *testing.T) {
	wantSentences(t, 1) // or compiling could use up the time
	_, _, err := readWithin(t.Context(), endless(), time.Second/2)
	wantRefusal(t, err, "PDF not read within 500ms")
}

func TestAFileIsStoppedAtItsLimitOfMemory(t *testing.T) {
	_, err := read(t.Context(), file(heavyForm, append(sentences(20), "["+strings.Repeat("3 0 R ", 2*maxMemory/heavyForm)+"]")...))
	wantRefusal(t, err, "more than 640 MB of memory")
}

func TestALimitCountsThePagesOfAllReaders(t *testing.T) {
	var r reading
	words := func(n int) []*frame { return []*frame{{runs: []*run{{words: make([]word, n)}}}} }
	if err := errors.Join(r.tally(words(maxWords/2)), r.tally(words(maxWords/2))); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, r.tally(words(1)), "more than 2 million words")
}

func TestAWordThatIsReadSignBySignCountsOnce(t *testing.T) {
	const pages, lines, digits = 42, 200, 240
	page := "BT/R 2 Tf 3 TL 72 750 Td" + strings.Repeat("("+strings.Repeat("12345678", digits/8)+")'", lines) + "ET"
	if _, err := read(t.Context(), file(0, slices.Repeat([]string{page}, pages)...)); err != nil || pages*lines*digits <= maxWords {
		t.Error(err)
	}
}

// A collection stops every goroutine, so one that PDFium did not give way to would hang this test.
func TestAnEndlessFileStallsNothingElse(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	wantSentences(t, 1)
	runtime.GOMAXPROCS(1)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		_, err := read(ctx, endless())
		ended <- err
	}()
	for memoryInUse.Load() < heavyForm && len(ended) == 0 { // until it has unpacked the form
		runtime.Gosched()
	}
	for range 3 {
		runtime.GC()
		wantSentences(t, 1)
	}
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantAllReturned(t)
}

func TestDamagedMachineCodeIsCompiledAgain(t *testing.T) {
	dir := t.TempDir()
	start := func() (cached []string) {
		engine, _, err := compile(dir)
		if err != nil {
			t.Fatal(err)
		}
		defer engine.Close()
		cached, _ = filepath.Glob(filepath.Join(dir, "*", "*")) // the pattern is valid
		return cached
	}
	cached := start()
	if len(cached) != 1 {
		t.Fatalf("the cache holds %q", cached)
	}
	const stump = 1000
	if err := os.Truncate(cached[0], stump); err != nil {
		t.Fatal(err)
	}
	start()
	if info, err := os.Stat(cached[0]); err == nil && info.Size() == stump {
		t.Error("it stays damaged, so every run would compile")
	}
}
