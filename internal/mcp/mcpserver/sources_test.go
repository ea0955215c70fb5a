package mcpserver

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"compendium/search"
)

func TestSourcesAreSearchedAndReadAndNothingBesideThem(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CACHE_HOME", dir)
	pdf, err := os.ReadFile("../../collection/source/testdata/pdf-table-continued.pdf")
	must(t, err)
	long, beside := strings.Repeat("The gate is locked at dusk.\n\n", 1000), filepath.Join(dir, "diary.txt")
	must(t, os.Mkdir(filepath.Join(dir, "farm"), 0o700))
	for name, content := range map[string]string{"farm/orchard.pdf": string(pdf), "farm/gate.txt": long, "farm/orchards.pdf": "%PDF-1.4 cut off", "diary.txt": "The quokka is mine."} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	server := NewEmpty(SourceInstructions)
	AddSourceTools(server, search.Sources{filepath.Join(dir, "farm")})
	near, far := mcp.NewInMemoryTransports()
	_, err = server.Connect(t.Context(), far, nil)
	must(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	must(t, err)
	defer session.Close()

	hit := call[search.SourceHits](t, session, "search_sources", search.SourceQuery{Text: "G2"}).Hits[0]
	if hit.ID != "farm/orchard.pdf" || hit.Page != 2 || hit.Snippet != "Plot | Trees | Lost | Kilos | Pickers\nRow G2 | 57 | | 707 | 8" {
		t.Errorf("got %+v", hit)
	}
	page := call[sourceOutput](t, session, "read_source", search.SourcePart{ID: hit.ID, Page: "2"}).Body
	if !strings.HasPrefix(page, "| Plot | Trees | Lost | Kilos | Pickers\n| Row G1 |") || strings.Contains(page, "Row A1") {
		t.Errorf("page 2 is %q", page)
	}
	first := call[sourceOutput](t, session, "read_source", search.SourcePart{ID: "farm/gate.txt"})
	rest := call[sourceOutput](t, session, "read_source", sourceInput{search.SourcePart{ID: first.ID}, first.NextOffset})
	if got := strings.Count(first.Body+rest.Body, "dusk."); got != 1000 || first.NextOffset == 0 || rest.NextOffset != 0 {
		t.Errorf("read %d sentences, with offsets %d and %d", got, first.NextOffset, rest.NextOffset)
	}

	viewed, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "view_page", Arguments: pageInput{hit.ID, 2}})
	must(t, err)
	if size, err := png.DecodeConfig(bytes.NewReader(viewed.Content[1].(*mcp.ImageContent).Data)); err != nil || max(size.Width, size.Height) < 1400 || viewed.StructuredContent != nil {
		t.Errorf("the page is %+v, %v", size, err)
	}

	refuses := func(tool string, in any) {
		if reply, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: in}); err != nil || !reply.IsError {
			t.Errorf("%s took %+v: %v", tool, in, err)
		}
	}
	for _, name := range []string{beside, "../diary.txt", "farm/../diary.txt"} {
		refuses("read_source", search.SourcePart{ID: name})
		refuses("view_page", pageInput{name, 1})
		refuses("search_sources", search.SourceQuery{Text: "quokka", Paths: []string{name}})
	}
	refuses("read_source", search.SourcePart{ID: "farm/orchards.pdf"}) // and does not take it for a slip
	for _, in := range []pageInput{{hit.ID, 0}, {hit.ID, 99}, {"farm/gate.txt", 1}} {
		refuses("view_page", in)
	}
	for _, pages := range []string{"0", "99", "2-1", "two", "-1", "1-"} {
		refuses("read_source", search.SourcePart{ID: hit.ID, Page: pages})
	}
	refuses("read_source", search.SourcePart{ID: hit.ID, Page: "1", Section: "Plot"})
}
