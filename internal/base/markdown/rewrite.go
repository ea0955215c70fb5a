package markdown

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"compendium/internal/base/text"
)

// Edit puts Text in place of the bytes from Start to End.
type Edit struct {
	Start, End int
	Text       string
}

// Apply returns src with the edits made. Of two that overlap, the earlier counts.
func Apply(src string, edits []Edit) string {
	if len(edits) == 0 {
		return src
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		if e.Start >= done && e.End <= len(src) {
			out.WriteString(src[done:e.Start])
			out.WriteString(e.Text)
			done = e.End
		}
	}
	return out.String() + src[done:]
}

// Retarget returns the edit that changes a link's target, and keeps its form.
func (link Link) Retarget(target string) Edit {
	if link.Form == HTML {
		target = strings.NewReplacer(`"`, "%22", "'", "%27").Replace(target)
	}
	return Edit{link.Start, link.End, target}
}

// From returns the link with its offsets counted from start.
func (link Link) From(start int) Link {
	link.Offset, link.Start, link.End = link.Offset-start, link.Start-start, link.End-start
	return link
}

// Detach returns the edits that write a link of s inline, so that it needs no
// definition. With no target, the link goes, and its words and any file's path stay.
func (link Link) Detach(s, target string) []Edit {
	at := link.Offset
	switch {
	case at >= len(s) || (link.Form == Inline || link.Form == HTML) && target == link.Target:
		return nil
	case link.Form == HTML && target == "":
		return []Edit{{at, at, "data-"}} // which keeps the path, and leads nowhere
	case link.Form == HTML:
		return []Edit{link.Retarget(EscapeTarget(target))}
	}
	open := at + strings.IndexByte(s[at:], '[')
	if open < at {
		return nil
	}
	if link.Form == Wiki {
		end := open + strings.Index(s[open:], "]]")
		if target == "" || end < open {
			return []Edit{{open, open + len("[["), `\[\[`}}
		}
		return []Edit{{at, end + len("]]"), LinkTo(link.Text, target)}}
	}
	closing := closingBracket(s, open)
	if closing < 0 {
		return []Edit{{open, open, `\`}}
	}
	end := closing + 1
	if link.Form == Inline {
		end = closingParenthesis(s, min(max(link.End, end), len(s)))
	} else if strings.HasPrefix(s[end:], "[") {
		end = max(end, closingBracket(s, end)+1)
	}
	switch {
	case target != "":
		return []Edit{{closing, end, "](" + EscapeTarget(target) + ")"}}
	case link.Image:
		return []Edit{{at, open + 1, ""}, {closing, end, " (image: " + EscapeLabel(link.Target) + ")"}}
	case link.namesFile():
		return []Edit{{at, open + 1, ""}, {closing, end, " (" + EscapeLabel(link.Target) + ")"}}
	case text.SplitsWord(s[max(at-utf8.UTFMax, 0):at]+link.Text, min(at, utf8.UTFMax)): // UTF-8[4] must not become UTF-84
		return []Edit{{at, at, `\`}, {closing, end, `\]`}}
	}
	return []Edit{{at, open + 1, ""}, {closing, end, ""}}
}

// namesFile reports whether the target is a relative path that the link's words do not give.
func (link Link) namesFile() bool {
	name, _, _ := strings.Cut(link.Target, "#")
	return name != "" && name[0] != '/' && strings.ContainsAny(name, "./") && !strings.Contains(link.Text, strings.TrimPrefix(name, "./"))
}

func closingBracket(s string, open int) int {
	depth := 0
	for i := open; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '`':
			ticks := len(s[i:]) - len(strings.TrimLeft(s[i:], "`"))
			if end := strings.Index(s[i+ticks:], s[i:i+ticks]); end >= 0 {
				i += ticks + end
			}
			i += ticks - 1
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// closingParenthesis returns the end of an inline link whose target ends at from.
func closingParenthesis(s string, from int) int {
	var title byte // what will end the title that is open
	for i := from; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case c == title:
			title = 0
		case title != 0:
		case c == '"' || c == '\'':
			title = c
		case c == '(':
			title = ')'
		case c == ')':
			return i + 1
		}
	}
	return from
}
