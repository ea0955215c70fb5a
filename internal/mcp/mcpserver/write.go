package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"compendium/internal/base/text"
	"compendium/okf"
	"compendium/wiki"
)

type writer struct {
	wiki *wiki.Wiki
	// project is the one folder whose files may be ingested.
	project string
	seen    *versions
}

// AddWriteTools lets agents change a wiki. They may ingest text of their own,
// and files under the folder project that are not hidden.
func AddWriteTools(server *mcp.Server, w *wiki.Wiki, project string) {
	t := writer{w, project, &versions{of: map[string]string{}}}
	server.AddReceivingMiddleware(t.seen.noteReads)
	mcp.AddTool(server, &mcp.Tool{
		Name:        "ingest_source",
		Description: "Keep a document unchanged as a source, with a searchable page in sources/, and commit it to git. Give either path, or name and text. A corrected document under the same path or name replaces the earlier text.",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)},
	}, t.ingest)
	mcp.AddTool(server, &mcp.Tool{
		Name:        "update_concept",
		Description: "Write a page, add to it, or replace its text or one section, and commit that to git. Search first, so that a topic has one page. A change that breaks a link is refused, and so is new text for a page that has changed since you read it.",
		Annotations: &mcp.ToolAnnotations{OpenWorldHint: new(false)},
	}, t.update)
	mcp.AddTool(server, &mcp.Tool{
		Name:        "move_concept",
		Description: "Move or rename a page or a folder, and commit that to git. Links to it follow.",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)},
	}, t.move)
	mcp.AddTool(server, &mcp.Tool{
		Name:        "archive_concept",
		Description: "Mark a page, a folder or a source with its pages as deprecated, and commit that to git. Nothing is removed.",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)},
	}, t.archive)
}

type ingestInput struct {
	Path  string `json:"path,omitempty" jsonschema:"a document in the project that git does not ignore"`
	Name  string `json:"name,omitempty" jsonschema:"a file name for text, such as meeting.md"`
	Text  string `json:"text,omitempty" jsonschema:"the document itself"`
	Title string `json:"title,omitempty"`
	Slug  string `json:"slug,omitempty" jsonschema:"the page's name in sources/, in kebab-case"`
}

func (t writer) ingest(ctx context.Context, _ *mcp.CallToolRequest, in ingestInput) (_ *mcp.CallToolResult, change wiki.Change, err error) {
	options := wiki.IngestOptions{Title: in.Title, Slug: in.Slug}
	switch {
	case in.Path == "" && in.Name != "" && in.Text != "":
		change, err = t.wiki.IngestBytes(ctx, in.Name, []byte(in.Text), options)
	case in.Path == "" || in.Text != "":
		err = errors.New("give either path, or name and text")
	default:
		if in.Path, err = InProject(t.project, in.Path); err == nil {
			change, err = t.wiki.Ingest(ctx, in.Path, options)
		}
		if errors.Is(err, wiki.ErrIgnored) { // that is for a person to allow
			err = fmt.Errorf("git ignores that file, so its text is not committed; if it should be, ask the user to run: compendium wiki ingest --include-ignored %s", text.ShellWord(in.Path))
		}
	}
	return nil, change, err
}

// InProject returns the real path of a visible file or folder of the project. It
// keeps a misled agent from reading or committing keys and other private files.
func InProject(project, name string) (string, error) {
	refusal := fmt.Errorf("%.200q is not a visible file under %s", name, project)
	root, err := filepath.EvalSymlinks(project)
	if err != nil || filepath.Dir(root) == root {
		return "", refusal
	}
	if home, err := os.UserHomeDir(); err == nil && filepath.Clean(home) == filepath.Clean(project) {
		return "", fmt.Errorf("the server was started in the home folder, not in a project, so it does not read %.200q or any other file", name)
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(root, name)
	}
	if name, err = filepath.EvalSymlinks(name); err != nil {
		return "", refusal
	}
	inside, err := filepath.Rel(root, name)
	if err != nil || inside != "." && strings.Contains("/"+filepath.ToSlash(inside), "/.") {
		return "", refusal
	}
	return name, nil
}

type updateInput struct {
	ID          string   `json:"id" jsonschema:"the page's id, path or title; a new one goes in notes/, entities/ or concepts/"`
	Body        string   `json:"body,omitempty" jsonschema:"Markdown that replaces the page's text; link as [Title](/concepts/page.md)"`
	Append      bool     `json:"append,omitempty" jsonschema:"add body to the end instead"`
	Section     string   `json:"section,omitempty" jsonschema:"change only the section with this heading"`
	Version     string   `json:"version,omitempty" jsonschema:"the version that read_concept gave"`
	Title       string   `json:"title,omitempty"`
	Type        string   `json:"type,omitempty"`
	Description string   `json:"description,omitempty" jsonschema:"one sentence, for the index"`
	Tags        []string `json:"tags,omitempty" jsonschema:"tags to add"`
	Sources     []string `json:"sources,omitempty" jsonschema:"sources to add: ids of pages in sources/, or URLs"`
	Message     string   `json:"message,omitempty" jsonschema:"why, for the log"`
}

func (t writer) update(ctx context.Context, request *mcp.CallToolRequest, in updateInput) (*mcp.CallToolResult, wiki.Change, error) {
	options := wiki.UpdateOptions{
		Section: in.Section, IfVersion: in.Version,
		Append: in.Append, Title: in.Title, Type: in.Type, Description: in.Description, Tags: in.Tags, Sources: in.Sources, Message: in.Message,
	}
	if in.Body != "" {
		options.Body, options.By = []byte(in.Body), "mcp/unknown"
		if params := request.Session.InitializeParams(); params != nil && params.ClientInfo != nil {
			options.By = params.ClientInfo.Name + "/" + params.ClientInfo.Version
		}
	}
	page, _ := t.wiki.PagePath(in.ID) // it may be new
	known := t.seen.get(page)
	if in.Body != "" && !in.Append && page != "" {
		options.IfVersion = cmp.Or(in.Version, known)
	}
	before := t.versionOf(page)
	change, err := t.wiki.Update(ctx, in.ID, options)
	// The agent knows the new text only if it knew the old, or has replaced all of it.
	if err == nil && (page == "" || before == cmp.Or(in.Version, known) || in.Body != "" && !in.Append && in.Section == "") {
		t.seen.set(change.Page, change.Version)
	} else {
		change.Version = ""
	}
	return nil, change, err
}

func (t writer) versionOf(page string) string {
	data, _ := okf.ReadFile(t.wiki.Dir, page) // it may be new
	return okf.Parse(page, data).Version()
}

type moveInput struct {
	ID string `json:"id" jsonschema:"the page's id, path or title, or a folder"`
	To string `json:"to" jsonschema:"the new id, or a folder to move it into, ending in a slash"`
}

func (t writer) move(ctx context.Context, _ *mcp.CallToolRequest, in moveInput) (*mcp.CallToolResult, wiki.Change, error) {
	return withoutVersion(t.wiki.Move(ctx, in.ID, in.To))
}

// withoutVersion answers a change that did not show the agent the page's text. With the
// version, the agent could replace that text unread.
func withoutVersion(change wiki.Change, err error) (*mcp.CallToolResult, wiki.Change, error) {
	change.Version = ""
	return nil, change, err
}

type archiveInput struct {
	ID      string `json:"id" jsonschema:"the page's id, path or title, or a folder"`
	Message string `json:"message,omitempty" jsonschema:"why, for the log"`
}

func (t writer) archive(ctx context.Context, _ *mcp.CallToolRequest, in archiveInput) (*mcp.CallToolResult, wiki.Change, error) {
	return withoutVersion(t.wiki.Archive(ctx, in.ID, in.Message))
}
