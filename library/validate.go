package library

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"compendium/internal/base/cores"
	"compendium/internal/base/text"
	"compendium/okf"
	"compendium/render/okfreport"
)

// Validate returns every way in which the library in dir, or one of its
// entries, breaks the profile. Given one compendium, it checks that.
func Validate(ctx context.Context, dir string) (problems []*okfreport.Problem, err error) {
	err = View(ctx, dir, func() (err error) {
		info, statErr := os.Stat(dir)
		_, rootErr := os.Lstat(filepath.Join(dir, okfreport.RootName(dir)))
		if isCompendium := rootErr == nil && !Is(dir); isCompendium || statErr != nil || !info.IsDir() {
			problems, err = okfreport.CheckDir(dir)
			return err
		}
		problems, err = validate(ctx, dir)
		return err
	})
	okfreport.SortProblems(problems)
	return problems, err
}

func validate(ctx context.Context, dir string) ([]*okfreport.Problem, error) {
	problems := slices.Concat(unexpected(dir, "."), unexpected(dir, entriesName))
	ids, err := entryIDs(dir)
	if err != nil {
		return nil, err
	}
	found, err := cores.Map(0, ids, func(id string) ([]*okfreport.Problem, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return validateEntry(dir, id)
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(append(found, problems, validateIndexes(dir, ids))...), nil
}

// unexpected checks the names in one of the library's own two folders.
func unexpected(dir, folder string) []*okfreport.Problem {
	var problems []*okfreport.Problem
	children, _ := os.ReadDir(filepath.Join(dir, folder)) // its index is then reported missing
	for _, child := range children {
		switch name := path.Join(folder, child.Name()); {
		case okfreport.Hidden(name):
		case !child.IsDir() && !child.Type().IsRegular():
			problems = append(problems, okfreport.Irregular(name))
		case child.IsDir() && (name == entriesName || folder == entriesName), name == rootName, name == inventoryName:
		default:
			problems = append(problems, &okfreport.Problem{Path: name, Code: "unexpected_library_file", Message: "a library holds only its indexes and entries"})
		}
	}
	return problems
}

func validateEntry(dir, id string) ([]*okfreport.Problem, error) {
	problems, err := okfreport.CheckDir(entryDir(dir, id))
	if page, err := okf.ReadFile(entryDir(dir, id), okfreport.RootPage); err == nil {
		if summary, err := okfreport.Summarize(page); err == nil && summary.ID != id {
			message := fmt.Sprintf("the id is %q, and the folder is %q", summary.ID, id)
			problems = append(problems, &okfreport.Problem{Path: okfreport.RootPage, Code: "entry_id_mismatch", Message: message})
		}
	}
	for _, p := range problems {
		p.Path = path.Join(entriesName, id, p.Path)
	}
	return problems, err
}

func validateIndexes(dir string, ids []string) []*okfreport.Problem {
	var problems []*okfreport.Problem
	check := func(name, code, message string, isRight func(string) bool) {
		if content, err := readText(dir, name); err != nil {
			problems = append(problems, &okfreport.Problem{Path: name, Code: "required_file_missing", Message: "every library has this file"})
		} else if !isRight(content) {
			problems = append(problems, &okfreport.Problem{Path: name, Code: code, Message: message})
		}
	}
	check(rootName, "library_index_invalid", "it is not the standard text; delete it, then run: compendium library reindex "+text.ShellWord(dir),
		func(content string) bool { return content == rootIndex })
	check(inventoryName, "inventory_index_stale", "it does not match the entries; run: compendium library reindex "+text.ShellWord(dir),
		func(content string) bool {
			return slices.Equal(unescapedLines(content), unescapedLines(scan(dir, ids).text()))
		})
	return problems
}

// unescapedLines lets an index pass that Compendium Scribe wrote, which escapes less.
func unescapedLines(index string) []string {
	lines := strings.Split(strings.ReplaceAll(index, `\`, ""), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " -")
	}
	return lines
}

// scan makes the inventory from the entries themselves.
func scan(dir string, ids []string) *inventory {
	inv := &inventory{dir: dir}
	for _, id := range ids {
		inv.add(id)
	}
	inv.sort()
	return inv
}

// Reindex rewrites the index of entries from the entries themselves, after one
// was retitled by hand or two copies of a library were merged. It returns how
// many it listed.
func Reindex(ctx context.Context, dir string) (n int, err error) {
	if !Is(dir) {
		return 0, notLibrary(dir)
	}
	err = write(ctx, dir, func(*inventory) error {
		ids, err := entryIDs(dir)
		if err != nil {
			return err
		}
		inv := scan(dir, ids)
		n = len(inv.items)
		return inv.save()
	})
	return n, err
}
