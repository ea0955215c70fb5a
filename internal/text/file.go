package text

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// maxSettingsBytes bounds the small files that people write by hand.
const maxSettingsBytes = 1 << 20

// ReadFile reads a hand-written file, such as a plan, profile or topic list.
func ReadFile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxSettingsBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxSettingsBytes {
		return "", fmt.Errorf("%s is larger than %d MiB", path, maxSettingsBytes>>20)
	}
	content, err := Decode(data)
	if err != nil || !utf8.ValidString(content) || strings.ContainsRune(content, 0) {
		return "", fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", path)
	}
	return content, nil
}

// DecodeYAML reads content into target, refusing keys that target lacks so that
// a misspelt setting is not silently ignored. Errors name the file and line.
func DecodeYAML[T any](name, content string, target *T) error {
	decoder := yaml.NewDecoder(strings.NewReader(content))
	decoder.KnownFields(true)
	err := decoder.Decode(target)
	if err == nil || errors.Is(err, io.EOF) {
		return nil
	}
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = regexp.MustCompile(`field (\S+) not found in type .*`).ReplaceAllString(typeErr.Errors[0], `unknown key "$1"`)
	}
	if line, ok := strings.CutPrefix(message, "line "); ok {
		return fmt.Errorf("%s:%s", name, line)
	}
	return fmt.Errorf("%s: %s", name, message)
}
