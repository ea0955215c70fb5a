package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"compendium/wiki"
)

type writer struct {
	wiki *wiki.Wiki
	// project is the one folder whose files may be ingested.
	project string
}

// AddWriteTools lets agents change a wiki. They may ingest text of their own,
// and files under the folder project that are not hidden.
func AddWriteTools(server *mcp.Server, w *wiki.Wiki, project string) {
	t := writer{w, project}
	mcp.AddTool(server, &mcp.Tool{
		Name:        "ingest_source",
		Description: "Keep a document unchanged as a source, with a searchable page in sources/. Give either path, or name and text.",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)},
	}, t.ingest)
	mcp.AddTool(server, &mcp.Tool{
		Name:        "update_concept",
		Description: "Write a page, add to it or replace its text. Search first, so that a topic has one page. A change that breaks a link is refused.",
		Annotations: &mcp.ToolAnnotations{OpenWorldHint: new(false)},
	}, t.update)
}

type ingestInput struct {
	Path  string `json:"path,omitempty" jsonschema:"a Markdown, HTML, text, PDF or DOCX file in the project"`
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
	ID          string   `json:"id" jsonschema:"the page's id; a new one goes in notes/, entities/ or concepts/"`
	Body        string   `json:"body,omitempty" jsonschema:"Markdown that replaces the page's text; link as [Title](/concepts/page.md)"`
	Append      bool     `json:"append,omitempty" jsonschema:"add body to the end instead"`
	Title       string   `json:"title,omitempty"`
	Type        string   `json:"type,omitempty"`
	Description string   `json:"description,omitempty" jsonschema:"one sentence, for the index"`
	Tags        []string `json:"tags,omitempty" jsonschema:"tags to add"`
	Sources     []string `json:"sources,omitempty" jsonschema:"sources to add: ids of pages in sources/, or URLs"`
	Message     string   `json:"message,omitempty" jsonschema:"why, for the log"`
}

func (t writer) update(ctx context.Context, request *mcp.CallToolRequest, in updateInput) (*mcp.CallToolResult, wiki.Change, error) {
	options := wiki.UpdateOptions{
		Append: in.Append, Title: in.Title, Type: in.Type, Description: in.Description, Tags: in.Tags, Sources: in.Sources, Message: in.Message,
	}
	if in.Body != "" {
		options.Body, options.By = []byte(in.Body), "mcp/unknown"
		if params := request.Session.InitializeParams(); params != nil && params.ClientInfo != nil {
			options.By = params.ClientInfo.Name + "/" + params.ClientInfo.Version
		}
	}
	change, err := t.wiki.Update(ctx, in.ID, options)
	return nil, change, err
}
