// Command api makes one call of the Go API for the benchmark, and prints how long it took.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"compendium"
	"compendium/audit"
	"compendium/library"
	"compendium/okf"
	"compendium/pricing"
	"compendium/render"
	"compendium/search"
	"compendium/wiki"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: api CALL INPUT [ARGUMENT...]")
	}
	compendium.NameBuild()
	began := time.Now()
	if err := call(context.Background(), os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		log.Fatal(err)
	}
	fmt.Println(time.Since(began))
}

func call(ctx context.Context, name, in string, args []string) (err error) {
	var bundle *okf.Bundle
	sources := search.Sources{in}
	config := compendium.Config{Sources: sources, Profile: "economy", Runtime: compendium.Runtime{MaxCost: pricing.Dollars(100)}}
	switch name {
	case "create":
		_, err = compendium.Create(ctx, in, compendium.Config{Output: "report", Sections: 5, AllowHosts: args})
	case "plan":
		_, err = compendium.Plan(ctx, in, compendium.Config{Output: "plan"})
	case "offline":
		_, err = compendium.Create(ctx, in, compendium.Config{Output: "report", Profile: "offline", Sources: args})
	case "recover":
		_, err = compendium.Recover(ctx, in, compendium.Recovery{Runtime: compendium.Runtime{MaxCost: pricing.Dollars(5)}})
	case "refresh":
		_, err = compendium.Refresh(ctx, in, compendium.Config{AllowHosts: args})
	case "compile":
		_, err = compendium.Compile(ctx, []string{in}, compendium.CompileConfig{Wiki: args[0], Profile: "offline"})
	case "audit":
		_, err = audit.Run(ctx, in, audit.Options{Live: len(args) > 0, AllowHosts: args})
	case "render":
		_, err = render.Convert(in, "out", []render.Format{render.Format(args[0])}, render.Options{Evidence: library.EvidenceDir(in)})
	case "import":
		_, _, err = library.Import(ctx, in, args[0], library.Options{})
	case "list":
		_, err = library.List(ctx, in)
	case "check":
		_, err = library.Validate(ctx, in)
	case "validate":
		_, err = okf.Validate(in)
	case "hash":
		_, err = okf.Hash(in, okf.HashOptions{})
	case "inspect":
		if bundle, err = okf.LoadCached(in); err == nil {
			bundle.Tree()
		}
	case "lint":
		if bundle, err = okf.LoadCached(in); err == nil {
			bundle.Lint(okf.LintOptions{})
		}
	case "index":
		if bundle, err = okf.LoadHeaders(in); err == nil {
			_, err = bundle.Reindex(okf.IndexOptions{})
		}
	case "find":
		_, err = sources.Search(ctx, search.SourceQuery{Text: args[0]})
	case "page":
		_, err = sources.Read(ctx, search.SourcePart{ID: filepath.Base(in), Page: "2"})
	case "image":
		_, _, err = sources.Image(ctx, filepath.Base(in), 2)
	case "query":
		_, err = compendium.Query(ctx, args[0], in)
	case "answer":
		_, err = compendium.Ask(ctx, args[0], config)
	case "review":
		config.Output = args[1]
		_, err = compendium.Review(ctx, "", compendium.ReviewConfig{Config: config, Columns: compendium.ParseColumns(args[0])})
	case "draft":
		config.Output = args[1]
		_, err = compendium.CheckDraft(ctx, "draft.md", []byte(args[0]), config)
	case "reply":
		if _, err = compendium.Reply(ctx, "", in, args[0], compendium.Runtime{}); errors.As(err, new(*compendium.StoppedError)) {
			return nil // the next task waits
		}
	case "search", "ask", "read", "links":
		return query(ctx, name, in, args[0])
	default:
		return edit(ctx, name, in, args)
	}
	return err
}

func query(ctx context.Context, name, dir, text string) (err error) {
	index := search.Open(dir)
	defer index.Close()
	switch name {
	case "search":
		_, err = index.Search(search.Query{Text: text})
	case "ask":
		_, err = index.Ask(ctx, text, search.AskOptions{})
	case "read":
		_, err = index.Read(text)
	case "links":
		_, err = index.Links(text)
	}
	return err
}

func edit(ctx context.Context, name, dir string, args []string) error {
	w, err := wiki.Open(dir)
	switch {
	case err != nil:
	case name == "status":
		_, err = w.Status(ctx)
	case name == "ingest":
		_, err = w.Ingest(ctx, args[0], wiki.IngestOptions{})
	case name == "move":
		_, err = w.Move(ctx, args[0], args[1])
	case name == "update":
		_, err = w.Update(ctx, args[0], wiki.UpdateOptions{Description: args[1]})
	default:
		err = fmt.Errorf("no call is named %s", name)
	}
	return err
}
