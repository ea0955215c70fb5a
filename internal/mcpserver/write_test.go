package mcpserver

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"compendium/search"
	"compendium/wiki"
)

func TestWriteToolsChangeTheWikiAndReadOnlyTheProject(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	project := filepath.Join(t.TempDir(), "project")
	dir := filepath.Join(project, wiki.DirName)
	_, err := wiki.Init(t.Context(), dir, wiki.InitOptions{NoGit: true})
	must(t, err)
	for _, name := range []string{"adr.md", ".env", "../private.md"} {
		must(t, os.WriteFile(filepath.Join(project, name), []byte("Orders are kept in Postgres."), 0o666))
	}
	index := search.Open(dir)
	defer index.Close()
	server := New(index, search.AskOptions{})
	AddWriteTools(server, &wiki.Wiki{Dir: dir, NoCommit: true}, project)
	near, far := mcp.NewInMemoryTransports()
	_, err = server.Connect(t.Context(), far, nil)
	must(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), near, nil)
	must(t, err)
	defer session.Close()

	listed, err := session.ListTools(t.Context(), nil)
	must(t, err)
	if schemas, err := json.Marshal(listed); err != nil || strings.Contains(string(schemas), `"type":[`) || !strings.Contains(string(schemas), `"type":"array"`) {
		t.Errorf("a schema has a list of types, which Gemini refuses: %s", schemas)
	}

	source := call[wiki.Change](t, session, "ingest_source", ingestInput{Path: "adr.md"})
	call[wiki.Change](t, session, "ingest_source", ingestInput{Name: "call.txt", Text: "We spoke of sharding."})
	call[wiki.Change](t, session, "update_concept", updateInput{ID: "notes/db", Body: "# Database\n\nNo sharding yet.", Sources: []string{source.Page}})
	page, err := index.Read("notes/db")
	must(t, err)
	if doc := page.Document; doc.Generated.By != "test/1" || doc.Sources[0].ID != "adr" {
		t.Errorf("wrote %s", doc.Text)
	}
	if found := call[searchOutput](t, session, "search_concepts", searchInput{Query: "sharding"}); len(found.Hits) != 2 {
		t.Errorf("found %+v", found)
	}

	for _, refused := range []*mcp.CallToolParams{
		{Name: "ingest_source", Arguments: ingestInput{Path: ".env"}},
		{Name: "ingest_source", Arguments: ingestInput{Path: "../private.md"}},
		{Name: "update_concept", Arguments: updateInput{ID: "../../outside", Body: "Text."}},
		{Name: "update_concept", Arguments: updateInput{ID: "notes/db", Body: "[Dead](/nowhere.md)"}},
	} {
		if reply, err := session.CallTool(t.Context(), refused); err != nil || !reply.IsError {
			t.Errorf("%+v was not refused: %v", refused.Arguments, err)
		}
	}
}
