package webui

import (
	"cmp"
	"path/filepath"
	"strings"

	"compendium/internal/base/text"
)

// fields are what the pages call the command line's options.
var fields = map[string]string{
	"since": "“Published since”", "language": "the report's language", "domain": "“Only these sites”", "exclude-domain": "“Never these sites”",
	"max-cost": "the cap", "sources": "your documents", "scholar": "the literature", "web": "the web", "follow": "the earlier answer",
	"allow-host": "the server's permission", "output": "the name",
}

var (
	// internals matches an option, or the id of a call. It also matches quoted words, which are someone's own and stay.
	internals = text.Pattern(`"[^"]*"|\B--[a-z][a-z-]*|(?:^|\s)(?:\w+/)?[a-z_]+(?:\.\d+)*#\d+`)
	// forTerminal matches a clause that tells of an option or a command, or leads up to one.
	forTerminal = text.Pattern(`\B--[a-z]|(?:^\s*|: )(?:compendium|mv) |\brecover\b|:\n`)
	clause      = text.Pattern(`(?m)(?:^|; )(?:"[^"\n]*"|[^;\n]|;\S)*\n?`)
)

// plain rewords a message that was written for a terminal. Its first clause is the cause, in which an option is called by
// its field's name and a call has no id. Of the advice that follows, what only a terminal can do is left out.
func (s *Server) plain(message string) string {
	var kept strings.Builder
	for i, part := range clause().FindAllString(strings.ReplaceAll(message, s.folder.dir+string(filepath.Separator), ""), -1) {
		if i == 0 || !forTerminal().MatchString(part) {
			kept.WriteString(part)
		} else if strings.HasPrefix(part, "; ") && strings.HasSuffix(part, "\n") {
			kept.WriteString("\n")
		}
	}
	return strings.TrimSpace(internals().ReplaceAllStringFunc(kept.String(), func(found string) string {
		if option, ok := strings.CutPrefix(found, "--"); ok {
			return cmp.Or(fields[option], "the setting for "+strings.ReplaceAll(option, "-", " "))
		} else if found[0] != '"' {
			return " a call"
		}
		return found
	}))
}
