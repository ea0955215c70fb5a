package mcpserver

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"compendium/internal/testenv"
	"compendium/search"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func connect(tb testing.TB, dir string) *mcp.ClientSession {
	tb.Setenv("HOME", tb.TempDir())
	tb.Setenv("XDG_CACHE_HOME", tb.TempDir())
	index := search.Open(dir)
	tb.Cleanup(index.Close)
	near, far := mcp.NewInMemoryTransports()
	_, err := readServer(index).Connect(tb.Context(), far, nil)
	must(tb, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(tb.Context(), near, nil)
	must(tb, err)
	tb.Cleanup(func() { _ = session.Close() })
	return session
}

func call[Out, In any](tb testing.TB, session *mcp.ClientSession, tool string, in In) (out Out) {
	tb.Helper()
	reply, err := session.CallTool(tb.Context(), &mcp.CallToolParams{Name: tool, Arguments: in})
	must(tb, err)
	content := reply.Content[0].(*mcp.TextContent).Text
	if reply.IsError || len(content) > 2*textBytes {
		tb.Fatalf("%d bytes: %.200s", len(content), content)
	}
	must(tb, json.Unmarshal([]byte(content), &out))
	return out
}

func TestPagingReturnsEverythingOnce(t *testing.T) {
	const pages = 70
	dir, hub := t.TempDir(), strings.Repeat("长", textBytes)+"\n"
	for i := range pages {
		hub += fmt.Sprintf("[spoke](s%d.md)\n", i)
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("s%d.md", i)), []byte("Back to [it](hub.md)."), 0o666))
	}
	must(t, os.WriteFile(filepath.Join(dir, "hub.md"), []byte(hub), 0o666))
	session := connect(t, dir)

	var content string
	seen := map[string]int{}
	for _, next := range []func(offset int) int{
		func(offset int) int {
			out := call[readOutput](t, session, "read_concept", readInput{ID: "hub", Offset: offset})
			content += out.Text
			return out.NextOffset
		},
		func(offset int) int {
			out := call[searchOutput](t, session, "search_concepts", searchInput{Query: "back", Limit: 1000, Offset: offset})
			for _, hit := range out.Hits {
				seen["hit "+hit.ID]++
			}
			return out.NextOffset
		},
		func(offset int) int {
			out := call[linksOutput](t, session, "list_links", linksInput{"hub", offset})
			for _, link := range out.Out {
				seen["out "+link.Target]++
			}
			for _, link := range out.In {
				seen["in "+link.Source]++
			}
			return out.NextOffset
		},
	} {
		for offset := next(0); offset > 0; {
			offset = next(offset)
		}
	}
	if content != hub || len(seen) != 3*pages {
		t.Errorf("read %d of %d bytes, and saw %d of %d things", len(content), len(hub), len(seen), 3*pages)
	}
	for thing, times := range seen {
		if times != 1 {
			t.Errorf("%s came %d times", thing, times)
		}
	}
}

func TestNothingComesFromOutsideTheBundle(t *testing.T) {
	outside := t.TempDir()
	dir := filepath.Join(outside, "bundle")
	must(t, os.MkdirAll(filepath.Join(dir, ".git"), 0o777))
	for _, name := range []string{"secret.md", "index.md", "bundle/.git/secret.md"} {
		must(t, os.WriteFile(filepath.Join(outside, name), []byte("password"), 0o666))
	}
	if err := os.Symlink(outside, filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	session := connect(t, dir)
	for _, folder := range []string{"..", "link", ".git", outside, "x/../.."} {
		for tool, in := range map[string]map[string]string{
			"read_concept": {"id": folder + "/secret"}, "list_links": {"id": folder + "/secret"}, "read_index": {"folder": folder},
		} {
			if reply, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: in}); err != nil || !reply.IsError {
				t.Errorf("%s %v was not refused: %v", tool, in, err)
			}
		}
	}
	if out := call[searchOutput](t, session, "search_concepts", searchInput{Query: "password"}); len(out.Hits) > 0 {
		t.Errorf("found %v", out.Hits)
	}
}

func BenchmarkSearchLargeBundle(b *testing.B) {
	session := connect(b, testenv.Data(b, "databricks-okf"))
	in := searchInput{Query: "how do I serve a model with low latency"}
	for range 2 { // the first builds the index, and the second starts the watch
		call[searchOutput](b, session, "search_concepts", in)
	}
	for b.Loop() {
		call[searchOutput](b, session, "search_concepts", in)
	}
}

func readServer(index *search.Index) *mcp.Server {
	server := NewEmpty(ReadInstructions)
	AddReadTools(server, index, search.AskOptions{})
	return server
}
