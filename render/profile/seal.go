package profile

import (
	"maps"
	"path"

	"compendium/render/internal/seal"
)

// Seal returns files in a form for which [Untouched] holds. If some of them do
// not carry their own hash, the root page gets a hash of the whole bundle.
func Seal(files Files) Files {
	files, _ = cutBundleHash(files)
	if len(unsealed(files)) > 0 {
		files[RootPage] = seal.AddKey(files[RootPage], seal.Bundle, seal.SumTree(files))
	}
	return files
}

// Untouched reports whether files are just as we wrote them. If not, it names
// those that do not match their own hash.
func Untouched(files Files) (ok bool, changed []string) {
	files, sum := cutBundleHash(files)
	changed = unsealed(files)
	if len(changed) == 0 || sum == seal.SumTree(files) {
		return true, nil
	}
	return false, changed
}

func cutBundleHash(files Files) (rest Files, sum string) {
	rest = maps.Clone(files)
	if root, found := rest[RootPage]; found {
		rest[RootPage], sum = seal.CutKey(root, seal.Bundle)
	}
	return rest, sum
}

func unsealed(files Files) []string {
	var names []string
	for _, name := range sortedNames(files) {
		if !isSealed(name, files[name]) {
			names = append(names, name)
		}
	}
	return names
}

func isSealed(name string, data []byte) bool {
	if path.Base(name) == rootIndex {
		return seal.Signed(name, data)
	}
	data, _ = seal.CutKey(data, seal.Bundle)
	rest, sum := seal.CutKey(data, seal.Content)
	return sum == seal.Sum(name, rest)
}
