package wiki

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"compendium/internal/base/disk"
	"compendium/internal/wiki/compile"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// What [Lint] finds beyond [okf.Bundle.Lint].
const (
	ChangedOriginal okf.Code = "changed_original"
	Contradicted             = okf.Contradicted
	Interrupted     okf.Code = "interrupted_change"
)

// Lint is [okf.Bundle.Lint] with a wiki's own rules. They find nothing in a
// bundle that is not a wiki.
func Lint(b *okf.Bundle, options okf.LintOptions) okf.Report {
	if options.Skip == nil {
		options.Skip = Originals(b)
	}
	options.Rules = append(slices.Clip(options.Rules), changedOriginals, wikistore.FlaggedPages, interruptedChange)
	report := b.Lint(options)
	if !wikistore.HasLayout(b) {
		return report
	}
	// A wiki's log tells of pages that have since gone, and is not to be edited.
	report.Problems = slices.DeleteFunc(report.Problems, isOldNews)
	isForeign := !wikistore.DeclaresVersion(b.Dir)
	for i, p := range report.Problems {
		switch {
		case p.Code == okf.DuplicateKey && isSource(b.Page(p.Path)):
			report.Problems[i].Message += "; after a merge, run: compendium wiki sync"
		case p.Code == okf.IndexFrontmatter && p.Severity == okf.Error && isForeign:
			// llm-wiki-okf gives every index frontmatter. That does not conform, but does no harm.
			report.Problems[i].Severity, report.Errors = okf.Warning, report.Errors-1
		}
	}
	report.Warnings = len(report.Problems) - report.Errors
	return report
}

func isOldNews(p okf.Problem) bool { return p.Code == okf.BrokenLink && okf.IsLog(p.Path) }

func changedOriginals(b *okf.Bundle) []okf.Problem {
	var problems []okf.Problem
	isOriginal := Originals(b)
	for _, file := range b.Files {
		hash := compile.RawHash(file.Path)
		if hash == "" || !isOriginal(file.Path) {
			continue
		}
		if data, err := os.ReadFile(filepath.Join(b.Dir, file.Path)); err != nil || !strings.HasPrefix(disk.Digest(data), hash) {
			problems = append(problems, okf.Problem{
				Path: file.Path, Severity: okf.Error, Code: ChangedOriginal,
				Message: "the original no longer has the hash in its name; restore it, and ingest the new version as a file of its own",
			})
		}
	}
	return problems
}

func interruptedChange(b *okf.Bundle) []okf.Problem {
	if s := (wikistore.Store{Dir: b.Dir}); !s.Interrupted() {
		return nil
	}
	return []okf.Problem{{
		Path: okf.IndexName, Severity: okf.Warning, Code: Interrupted,
		Message: "a change is half applied; finish it with: compendium wiki status",
	}}
}
