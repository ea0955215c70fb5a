package profile

import (
	"cmp"
	"path/filepath"
	"runtime"

	"compendium/internal/base/environ"
)

// Environment is where profiles, their settings and their keys come from.
type Environment struct{ environ.Variables }

// LoadEnvironment reads envFile, if it is named and exists. A nil getenv is [os.Getenv].
func LoadEnvironment(getenv func(string) string, envFile string) (Environment, error) {
	variables, err := environ.Load(getenv, envFile)
	return Environment{variables}, err
}

// Dir is the folder of the user's own profiles, or empty if there is no home.
func (e Environment) Dir() string {
	config := e.Process("XDG_CONFIG_HOME")
	if home := e.Process("HOME"); config == "" && home != "" && runtime.GOOS != "windows" {
		config = filepath.Join(home, ".config")
	}
	if config = cmp.Or(config, e.Process("APPDATA")); config == "" {
		return ""
	}
	return filepath.Join(config, "compendium", "profiles")
}
