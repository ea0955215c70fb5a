package wiki

import (
	"fmt"
	"os"
	"path/filepath"

	"compendium/internal/wiki/wikistore"
)

// DirName is the folder that holds a wiki, in a project or in the home folder.
const DirName = ".llm-wiki"

// Tier says which wiki is meant.
type Tier string

// The tiers.
const (
	Local  Tier = "local"
	Global Tier = "global"
	All    Tier = "all"
)

// Location is a wiki that exists.
type Location struct {
	Tier Tier
	Dir  string
}

// GlobalDir returns where the user's own wiki is, or would be.
func GlobalDir() (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(home, DirName), nil
}

// Find returns the wikis of a tier as seen from the folder start, the local one
// first. It fails if there is none.
func Find(tier Tier, start string) ([]Location, error) {
	if tier != Local && tier != Global && tier != All {
		return nil, fmt.Errorf("unknown tier %q: use local, global or all", tier)
	}
	start, err := filepath.Abs(start)
	if err != nil {
		return nil, err
	}
	globalDir, _ := GlobalDir() // without a home there is no global wiki
	global := wikistore.StatDir(globalDir)
	var found []Location
	for dir := start; tier != Global; dir = filepath.Dir(dir) {
		candidate := filepath.Join(dir, DirName)
		if info := wikistore.StatDir(candidate); info != nil && (global == nil || !os.SameFile(info, global)) {
			found = append(found, Location{Local, candidate})
			break
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	if tier != Local && global != nil {
		found = append(found, Location{Global, globalDir})
	}
	switch {
	case len(found) > 0:
		return found, nil
	case tier == Global:
		return nil, fmt.Errorf("there is no global wiki; make one with: compendium wiki init ~/%s", DirName)
	}
	return nil, fmt.Errorf("there is no project wiki in or above %s; make one with: compendium wiki init %s", start, DirName)
}
