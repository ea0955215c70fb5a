package text

import (
	"regexp"
	"runtime"
	"strings"
)

// ShellWord makes s one word for the user's shell, for a command that a message suggests.
func ShellWord(s string) string {
	switch {
	case regexp.MustCompile(`^[\pL\pN_./:=@%+,-]+$`).MatchString(s):
		return s
	case runtime.GOOS == "windows":
		return `"` + s + `"`
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
