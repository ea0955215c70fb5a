package run

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/journal"
	"compendium/render"
)

var isExtension = text.Pattern(`^\.[A-Za-z][A-Za-z0-9]{0,7}$`)

// baseFor returns the base that output stands for. The default is name and the time.
func baseFor(output, name string) journal.Base {
	last := filepath.Base(output)
	if isFolder(output) {
		// Two runs of one topic can start within a second, and the later takes the next.
		for at := time.Now().UTC(); ; at = at.Add(time.Second) {
			if base := journal.Base(filepath.Join(output, name+at.Format("-20060102T150405Z"))); !exists(base.State()) {
				return base
			}
		}
	}
	if base := journal.BaseOf(output); string(base) != output {
		return base
	}
	// The ".22" of "go-1.22" is no extension.
	if extension := filepath.Ext(last); extension != last && isExtension().MatchString(extension) {
		output = strings.TrimSuffix(output, extension)
	}
	return journal.Base(filepath.Clean(output))
}

// isFolder reports whether --output is empty or a folder, so that the files get a default name.
func isFolder(output string) bool {
	last := filepath.Base(output)
	return output == "" || os.IsPathSeparator(output[len(output)-1]) || last == "." || last == ".."
}

func defaultName(request contracts.Request) string {
	if request.Task == contracts.TaskPlan {
		return text.Slug(request.Topic) + "-plan"
	}
	return text.Slug(request.Topic)
}

// Outputs returns what a run writes for people, the sidecars aside.
func Outputs(base journal.Base, request contracts.Request) []string {
	var paths []string
	switch request.Task {
	case contracts.TaskPlan:
		paths = append(paths, base.Plan())
	case contracts.TaskRefresh:
		paths = append(paths, base.Resolve(request.Refresh.Bundle))
	}
	for _, format := range request.Formats {
		paths = append(paths, render.Format(format).Path(string(base)))
	}
	if request.Review.Propose {
		paths = append(paths, base.Columns())
	}
	return paths
}

// checkFree refuses a base at which anything would be overwritten or mixed up.
// Typed is the output as the user gave it.
func checkFree(base journal.Base, typed string, request contracts.Request) error {
	if request.Replaces {
		return nil
	}
	if exists(base.State()) {
		advice := ""
		if journal.Describe(base).Resumable {
			advice = ", or continue it with: " + RecoverCommand(base)
		}
		return fmt.Errorf("%s holds another run; choose another --output%s", base.State(), advice)
	}
	taken := base.Sidecars()
	if request.Task.MakesNewReport() || request.Task == contracts.TaskPlan {
		taken = append(taken, Outputs(base, request)...)
		if filepath.Dir(filepath.Clean(typed)) == filepath.Dir(string(base)) && filepath.Clean(typed) != filepath.Dir(string(base)) {
			taken = append(taken, typed)
		}
	}
	// A run that was killed before its first write leaves only working files there.
	entries, err := os.ReadDir(base.Evidence())
	if err != nil || slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") }) {
		taken = append(taken, base.Evidence())
	}
	if i := slices.IndexFunc(taken, exists); i >= 0 {
		return fmt.Errorf("%s already exists, and is not replaced; choose another --output, or move it away", taken[i])
	}
	if request.Font == "" || !slices.Contains(request.Formats, string(render.PDF)) {
		return nil
	}
	// A font that cannot be used is better found before the research than after it.
	return render.CheckTargets(string(base), []render.Format{render.PDF}, render.Options{Font: request.Font})
}

// claim locks base for a new run, and confirms that nothing is there.
func claim(base journal.Base, request contracts.Request) (release func(), err error) {
	// The longest names that a run makes are temporary ones, some 45 bytes longer than the base.
	const longestBase = 200
	if len(filepath.Base(string(base))) > longestBase {
		return nil, fmt.Errorf("the name in --output is longer than %d bytes", longestBase)
	}
	release, err = base.Own()
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		return nil, fmt.Errorf("cannot write to %s: %w; choose another --output", filepath.Dir(string(base)), pathErr.Err)
	}
	if err != nil {
		return nil, err
	}
	// Another process may have run to its end since the first look.
	if err := checkFree(base, "", request); err != nil {
		release()
		return nil, err
	}
	if request.Replaces {
		base.Retire()
	}
	return release, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
