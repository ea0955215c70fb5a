package mcpserver

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"compendium/internal/testenv"
	"compendium/search"
	"compendium/wiki"
)

func TestWriteToolsChangeTheWikiAndReadOnlyTheProject(t *testing.T) {
	session, _, index := connectWriter(t)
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

func connectWriter(t *testing.T) (*mcp.ClientSession, string, *search.Index) {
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
	t.Cleanup(index.Close)
	server := readServer(index)
	AddWriteTools(server, &wiki.Wiki{Dir: dir, NoCommit: true}, project)
	near, far := mcp.NewInMemoryTransports()
	_, err = server.Connect(t.Context(), far, nil)
	must(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), near, nil)
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return session, project, index
}

func refusalOf[In any](t *testing.T, session *mcp.ClientSession, tool string, in In) string {
	t.Helper()
	reply, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: in})
	if must(t, err); !reply.IsError {
		t.Errorf("%+v was not refused", in)
	}
	return reply.Content[0].(*mcp.TextContent).Text
}

func TestAnAgentCannotWriteOverWhatItHasNotRead(t *testing.T) {
	session, project, index := connectWriter(t)
	call[wiki.Change](t, session, "update_concept", updateInput{ID: "notes/db", Body: "# Database\n\n## Size\n\nSmall.\n\n## Owner\n\nAna."})
	read := call[readOutput](t, session, "read_concept", readInput{ID: "Database"})
	person := &wiki.Wiki{Dir: filepath.Join(project, wiki.DirName), NoCommit: true}
	_, err := person.Update(t.Context(), "notes/db", wiki.UpdateOptions{Body: []byte("Ask her first."), Append: true})
	must(t, err)
	call[wiki.Change](t, session, "update_concept", updateInput{ID: "notes/db", Tags: []string{"storage"}})
	for _, version := range []string{read.Version, ""} {
		if message := refusalOf(t, session, "update_concept", updateInput{ID: "Database", Body: "Gone.", Version: version}); !strings.Contains(message, "read it again") {
			t.Errorf("refused with %q", message)
		}
	}
	call[readOutput](t, session, "read_concept", readInput{ID: "notes/db"})
	call[wiki.Change](t, session, "update_concept", updateInput{ID: "notes/db", Section: "Size", Body: "Large."})
	call[wiki.Change](t, session, "update_concept", updateInput{ID: "notes/db", Section: "Size", Body: "And growing.", Append: true})
	call[wiki.Change](t, session, "move_concept", moveInput{ID: "Database", To: "entities/"})
	call[wiki.Change](t, session, "archive_concept", archiveInput{ID: "entities"})
	page, err := index.Read("entities/db")
	if must(t, err); page.Status != "deprecated" || !strings.HasSuffix(page.Document.Body, "## Size\n\nLarge.\n\nAnd growing.\n\n## Owner\n\nAna.\n\nAsk her first.\n") {
		t.Errorf("wrote %s", page.Document.Text)
	}
}

func TestAnAgentCannotCommitAFileThatGitIgnores(t *testing.T) {
	session, project, _ := connectWriter(t)
	must(t, exec.Command(testenv.Program(t, "git"), "init", "--quiet", project).Run())
	must(t, os.WriteFile(filepath.Join(project, ".gitignore"), []byte("adr.md\n"), 0o666))
	if message := refusalOf(t, session, "ingest_source", ingestInput{Path: "adr.md"}); !strings.Contains(message, "git ignores") {
		t.Errorf("refused with %q", message)
	}
}
