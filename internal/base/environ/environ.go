// Package environ reads settings and keys, and decides which key may go to which address.
package environ

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"unicode"

	"github.com/joho/godotenv"

	"compendium/internal/base/text"
)

// Variables are the process's variables, and then those of a .env file. The file is never copied
// into the process, so one that came with somebody else's folder can change only what is asked for here.
type Variables struct {
	getenv   func(string) string
	file     map[string]string
	fileName string
}

// Load reads envFile, if it is named and exists. A nil getenv is [os.Getenv].
func Load(getenv func(string) string, envFile string) (Variables, error) {
	env := Variables{getenv: getenv, fileName: envFile}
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
func (v Variables) Process(name string) string {
	if name == "" {
		return ""
	}
	return strings.TrimSpace(v.getenv(name))
}

func (v Variables) fromFile(name string) string { return strings.TrimSpace(v.file[name]) }

// Get returns a variable of the process or, failing that, of the file.
func (v Variables) Get(name string) string { return cmp.Or(v.Process(name), v.fromFile(name)) }

// File is the name of the .env file, if any.
func (v Variables) File() string { return v.fileName }

// KeyFor returns the key that may go to a service, given the variables of its address and its key.
func (v Variables) KeyFor(addressEnv, keyEnv string) (string, error) {
	key := v.Get(keyEnv)
	if v.Process(addressEnv) == "" && v.fromFile(addressEnv) != "" {
		// The file chose the address, so only the file's key may go there.
		if key != "" && v.fromFile(keyEnv) == "" {
			return "", fmt.Errorf("%s sets %s but not %s, so the key in your environment is not sent there; set both in the same place",
				v.fileName, addressEnv, keyEnv)
		}
		key = v.fromFile(keyEnv)
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }) {
		return "", fmt.Errorf("%s holds a space or a character that no key has; copy the key again", keyEnv)
	}
	return key, nil
}

// CheckURL says what is wrong with a service's address. It never quotes the address, which may hold a secret.
func CheckURL(setting, address string) error {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return fmt.Errorf("%s must be a URL that starts with http:// or https://", setting)
	case parsed.User != nil || parsed.RawQuery != "":
		return fmt.Errorf("%s must hold no password or query, since it is saved with each run", setting)
	}
	return nil
}
