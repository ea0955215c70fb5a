// Command api makes one call of the Go API for the benchmark, and prints how long it took.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"compendium"
	"compendium/audit"
	"compendium/library"
	"compendium/okf"
	"compendium/pricing"
	"compendium/render"
	"compendium/search"
	"compendium/search/remote"
	"compendium/search/vectordb"
	"compendium/wiki"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: api CALL INPUT [ARGUMENT...]")
	}
	compendium.NameBuild()
	began := time.Now()
	done, err := call(context.Background(), os.Args[1], os.Args[2], os.Args[3:])
	if err != nil || !done {
		log.Fatalf("%s gave no result: %v", os.Args[1], err)
	}
	fmt.Println(time.Since(began))
}

// call reports whether there was a result.
func call(ctx context.Context, name, in string, args []string) (bool, error) {
	switch name {
	case "create":
		return published(compendium.Create(ctx, in, compendium.Config{Output: "report", Sections: 5, AllowHosts: args}))
	case "plan":
		return published(compendium.Plan(ctx, in, compendium.Config{Output: "plan"}))
	case "offline":
		return published(compendium.Create(ctx, in, compendium.Config{Output: "report", Profile: "offline", Sources: args}))
	case "recover":
		return published(compendium.Recover(ctx, in, compendium.Recovery{Runtime: compendium.Runtime{MaxCost: pricing.Dollars(5)}}))
	case "refresh":
		return published(compendium.Refresh(ctx, in, compendium.Config{AllowHosts: args}))
	case "compile":
		result, err := compendium.Compile(ctx, []string{in}, compendium.CompileConfig{Wiki: args[0], Profile: "offline"})
		return err == nil && result.Compiled != nil, err
	case "audit":
		reports, err := audit.Run(ctx, in, audit.Options{Live: len(args) > 0, AllowHosts: args})
		return len(reports) > 0 && !reports[0].Failed(), err
	case "render":
		written, err := render.Convert(in, "out", []render.Format{render.Format(args[0])}, render.Options{})
		return len(written.Paths) > 0, err
	case "import":
		entry, _, err := library.Import(ctx, in, args[0], library.Options{})
		return entry.ID != "", err
	case "list":
		entries, err := library.List(ctx, in)
		return len(entries) > 0, err
	case "check":
		problems, err := library.Validate(ctx, in)
		return len(problems) == 0, err
	case "inspect":
		bundle, err := okf.LoadCached(in)
		return err == nil && bundle.Tree().Pages > 0, err
	case "validate":
		report, err := okf.Validate(in)
		return report.Concepts > 0, err
	case "hash":
		root, err := okf.Hash(in, okf.HashOptions{})
		return root != nil, err
	case "lint":
		bundle, err := okf.LoadCached(in)
		return err == nil && bundle.Lint(okf.LintOptions{}).Concepts > 0, err
	case "index":
		bundle, err := okf.LoadHeaders(in)
		if err == nil {
			_, err = bundle.Reindex(okf.IndexOptions{})
		}
		return err == nil && len(bundle.Concepts()) > 0, err
	case "search", "ask", "read", "links":
		return query(ctx, name, in, args[0])
	case "embed", "nearest":
		return withVectors(ctx, name, in, args)
	case "ingest", "update", "move", "status":
		return edit(ctx, name, in, args)
	}
	return false, errors.New("no such call")
}

func published(result *compendium.Result, err error) (bool, error) {
	return err == nil && len(result.Paths) > 0, err
}

func query(ctx context.Context, name, dir, text string) (bool, error) {
	index := search.Open(dir)
	defer index.Close()
	switch name {
	case "ask":
		_, err := index.Ask(ctx, text, search.AskOptions{})
		return true, err // that the pages do not say is an answer too
	case "read":
		page, err := index.Read(text)
		return page.ID != "", err
	case "links":
		links, err := index.Links(text)
		return len(links.Out)+len(links.In) > 0, err
	}
	hits, err := index.Search(search.Query{Text: text})
	return len(hits) > 0, err
}

func withVectors(ctx context.Context, name, dir string, args []string) (bool, error) {
	client, err := remote.Connect(remote.Config{})
	if err != nil {
		return false, err
	}
	store, err := vectordb.Create(ctx, vectordb.Config{Bundle: dir, Store: args[0], Collection: "bench", Model: client.EmbeddingModel})
	if err != nil {
		return false, err
	}
	defer store.Close()
	if name == "embed" {
		result, err := search.Embed(ctx, dir, client, store, search.EmbedOptions{})
		return result.Embedded > 0, err
	}
	index := search.Open(dir)
	defer index.Close()
	vectors := &search.Vectors{Embedder: client, Stores: map[string]search.VectorStore{dir: store}}
	found, err := index.Retrieve(ctx, search.Query{Text: args[1]}, search.Retrieval{Route: search.Both, Vectors: vectors})
	return len(found.Hits) > 0, err
}

func edit(ctx context.Context, name, dir string, args []string) (bool, error) {
	w, err := wiki.Open(dir)
	if err != nil {
		return false, err
	}
	var change wiki.Change
	switch name {
	case "status":
		status, err := w.Status(ctx)
		return status.Pages > 0, err
	case "ingest":
		change, err = w.Ingest(ctx, args[0], wiki.IngestOptions{})
	case "move":
		change, err = w.Move(ctx, args[0], args[1])
	default:
		change, err = w.Update(ctx, args[0], wiki.UpdateOptions{Description: args[1]})
	}
	return change.Commit != "", err
}
