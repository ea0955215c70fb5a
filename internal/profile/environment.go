package profile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/joho/godotenv"

	"compendium/internal/text"
)

// Environment is where settings and keys come from: the process's variables,
// then a .env file. The file is never copied into the process, so one that came
// with somebody else's folder can change nothing but what a profile asks for.
type Environment struct {
	getenv   func(string) string
	file     map[string]string
	fileName string
}

// LoadEnvironment reads envFile, if it is named and exists. A nil getenv is [os.Getenv].
func LoadEnvironment(getenv func(string) string, envFile string) (Environment, error) {
	env := Environment{getenv: getenv, fileName: envFile}
	if getenv == nil {
		env.getenv = os.Getenv
	}
	// Python users often name a virtual environment's folder .env.
	if info, err := os.Stat(envFile); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return env, nil
	}
	content, err := text.ReadFile(envFile)
	if err != nil {
		return env, err
	}
	if env.file, err = godotenv.Unmarshal(content); err != nil {
		// The parser's own message quotes the file, keys and all.
		return env, fmt.Errorf("%s:%d: expected NAME=value", envFile, firstBadLine(content))
	}
	return env, nil
}

func firstBadLine(content string) int {
	lastGood, end := 0, 0
	for i, line := range strings.SplitAfter(content, "\n") {
		end += len(line)
		if _, err := godotenv.Unmarshal(content[:end]); err == nil {
			lastGood = i + 1
		}
	}
	return lastGood + 1
}

// Process returns a variable of the process, ignoring the .env file.
func (e Environment) Process(name string) string {
	if name == "" {
		return ""
	}
	return strings.TrimSpace(e.getenv(name))
}

func (e Environment) fromFile(name string) string { return strings.TrimSpace(e.file[name]) }

func (e Environment) get(name string) string { return cmp.Or(e.Process(name), e.fromFile(name)) }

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
