package ignore

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Exclude has git ignore a file, if its absolute path is in a repository. The rule
// goes into info/exclude, which is this clone's own and is never committed.
func Exclude(path string) error {
	top := filepath.Dir(path)
	for ; !isRepository(top); top = filepath.Dir(top) {
		if top == filepath.Dir(top) {
			return nil
		}
	}
	// A rule cannot hold a line end, so any character may stand in its place.
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?", "\r", "?")
	rule := "/" + literal.Replace(strings.TrimPrefix(filepath.ToSlash(path[len(top):]), "/")) + "\n"
	name := filepath.Join(commonDir(top), "info", "exclude")
	rules := readText(name)
	if slices.Contains(slices.Collect(strings.Lines(rules)), rule) {
		return nil
	}
	if rules != "" && !strings.HasSuffix(rules, "\n") {
		rule = "\n" + rule
	}
	_ = os.Mkdir(filepath.Dir(name), 0o777) // it is usually there, and opening the file says if it is not
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(rule)
	return errors.Join(err, file.Close())
}
