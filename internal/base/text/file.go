package text

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// maxSettingsBytes bounds the small files that people write by hand.
const maxSettingsBytes = 1 << 20

// ReadFile reads a hand-written file, such as a plan, profile or topic list.
// Its lines end in \n. If it was pasted with a Markdown fence around it, those two lines read as blank.
func ReadFile(path string) (string, error) {
	f, err := os.Open(path)
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		return "", fmt.Errorf("%s: %w", path, pathErr.Err)
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return "", fmt.Errorf("%s is a folder; name a text file", path)
	}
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
	return unfence(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)), nil
}

// unfence keeps the lines of the fence, so that errors have the file's line numbers.
func unfence(content string) string {
	fenced := regexp.MustCompile("(?s)^(\\s*)(?:`{3,}|~{3,})[\\w -]*(\n(?:.*\n)?) *(?:`{3,}|~{3,})\\s*$")
	if parts := fenced.FindStringSubmatch(content); parts != nil {
		return parts[1] + parts[2]
	}
	return content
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
		message = withoutGoTypes(typeErr.Errors[0])
	} else if fence := regexp.MustCompile("(?m)^(?:```|~~~)").FindStringIndex(content); fence != nil {
		return fmt.Errorf("%s:%d: this is a Markdown fence; keep only the YAML inside it", name, 1+strings.Count(content[:fence[0]], "\n"))
	} else if space := regexp.MustCompile("(?m)^ *\t|^[^#\n]*?[:-]\u00a0|^ *\u00a0").FindStringIndex(content); space != nil {
		return fmt.Errorf("%s:%d: YAML needs plain spaces here, not a tab or a no-break space", name, 1+strings.Count(content[:space[0]], "\n"))
	} else if first, _, _ := strings.Cut(content, "\n"); !strings.HasPrefix(message, "line ") {
		// The parser leaves out the number of the first line.
		if alone := yaml.Unmarshal([]byte(first), new(yaml.Node)); alone != nil && alone.Error() == err.Error() {
			message = "line 1: " + message
		}
	}
	if line, ok := strings.CutPrefix(message, "line "); ok {
		return fmt.Errorf("%s:%s", name, line)
	}
	return fmt.Errorf("%s: %s", name, message)
}

// withoutGoTypes says what was expected in the terms of the person who wrote the YAML.
func withoutGoTypes(message string) string {
	parts := regexp.MustCompile(`(?s)^(.*?)cannot unmarshal !!(\w+)(.*) into (.+)$`).FindStringSubmatch(message)
	if parts == nil {
		return regexp.MustCompile(`field (.+) not found in type .*`).ReplaceAllString(message, `unknown key "$1"`)
	}
	found := cmp.Or(map[string]string{"seq": "a list", "map": "keys and values"}[parts[2]], strings.TrimSpace(parts[3]))
	wanted := cmp.Or(map[string]string{
		"string": "text (put it in quotes if it has a colon)", "int": "a whole number", "bool": "true or false", "time.Duration": "a time such as 90s or 5m",
	}[parts[4]], "keys and values")
	if _, err := strconv.Atoi(strings.Trim(found, "`")); err == nil && parts[2] == "str" && parts[4] == "int" {
		found += " in quotes"
	}
	if strings.HasPrefix(parts[4], "[]") {
		wanted = `a list, each item after "- "`
	}
	return parts[1] + "expected " + wanted + ", but found " + found
}
