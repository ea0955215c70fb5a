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
	"compendium/wiki"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: api CALL INPUT [ARGUMENT...]")
	}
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
	case "search", "ask":
		return query(ctx, name, in, args[0])
	case "ingest", "update":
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
	if name == "ask" {
		_, err := index.Ask(ctx, text, search.AskOptions{})
		return true, err // that the pages do not say is an answer too
	}
	hits, err := index.Search(search.Query{Text: text})
	return len(hits) > 0, err
}

func edit(ctx context.Context, name, dir string, args []string) (bool, error) {
	w, err := wiki.Open(dir)
	if err != nil {
		return false, err
	}
	var change wiki.Change
	if name == "ingest" {
		change, err = w.Ingest(ctx, args[0], wiki.IngestOptions{})
	} else {
		change, err = w.Update(ctx, args[0], wiki.UpdateOptions{Description: args[1]})
	}
	return change.Commit != "", err
}
