package blocks

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"compendium/internal/markdown"
	"compendium/internal/text"
)

// Relink returns the block's text, made to stand apart from its document. Each
// link leads where resolve says, and is written inline. Where resolve returns
// "", the link's words stay and the link goes. No word is changed.
func (b Block) Relink(resolve func(markdown.Link) string) string {
	var edits []edit
	for _, link := range b.links {
		if link.Form != markdown.Auto && link.Form != markdown.Definition {
			edits = append(edits, b.relink(link, resolve(link))...)
		}
	}
	if len(edits) == 0 {
		return b.Text
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		if e.start >= done && e.end <= len(b.Text) {
			out.WriteString(b.Text[done:e.start])
			out.WriteString(e.text)
			done = e.end
		}
	}
	return out.String() + b.Text[done:]
}

type edit struct {
	start, end int
	text       string
}

var targetEscaper = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "|", "%7C", "\n", "%0A")

func (b Block) relink(link markdown.Link, target string) []edit {
	s, at := b.Text, link.Offset-b.Start
	if at >= len(s) || link.Form == markdown.Inline && target == link.Target {
		return nil
	}
	open := at + strings.IndexByte(s[at:], '[')
	if open < at {
		return nil
	}
	if link.Form == markdown.Wiki {
		end := open + strings.Index(s[open:], "]]")
		if target == "" || end < open {
			return []edit{{open, open + len("[["), `\[\[`}}
		}
		return []edit{{at, end + len("]]"), "[" + Escape(link.Text) + "](" + targetEscaper.Replace(target) + ")"}}
	}
	closing := closingBracket(s, open)
	if closing < 0 {
		return []edit{{open, open, `\`}}
	}
	end := closing + 1
	if link.Form == markdown.Inline {
		end = closingParenthesis(s, min(max(link.End-b.Start, end), len(s)))
	} else if strings.HasPrefix(s[end:], "[") {
		end = max(end, closingBracket(s, end)+1)
	}
	switch {
	case target != "":
		return []edit{{closing, end, "](" + targetEscaper.Replace(target) + ")"}}
	case link.Image:
		return []edit{{at, open + 1, ""}, {closing, end, " (image: " + Escape(link.Target) + ")"}}
	case text.SplitsWord(s[max(at-utf8.UTFMax, 0):at]+link.Text, min(at, utf8.UTFMax)): // UTF-8[4] must not become UTF-84
		return []edit{{at, at, `\`}, {closing, end, `\]`}}
	}
	return []edit{{at, open + 1, ""}, {closing, end, ""}}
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

var textEscaper = strings.NewReplacer(
	`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "&", `\&`, "#", `\#`, "|", `\|`,
)

// Escape makes plain text safe to put inside a line of Markdown.
func Escape(s string) string { return textEscaper.Replace(strings.Join(strings.Fields(s), " ")) }
