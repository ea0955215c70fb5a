package commonmark

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// private matches a comment or struck text, with a group for the words inside.
var private = text.Pattern(`(?is)^(?:<!--(.*?)(?:-->|$)|<(?:del|s|strike)(?:\s[^>]*)?>(.*?)</(?:del|s|strike)>|~~(.+?)~~)`)

// withheld is [content.Withhold] for Markdown, which otherwise stays as its author wrote it.
func withheld(src string, tree ast.Node) string {
	var out strings.Builder
	done := 0
	withholdAt := func(at int) {
		if m := private().FindStringSubmatchIndex(src[max(at, done):]); m != nil && at >= done {
			out.WriteString(src[done:at+max(m[2], m[4], m[6])] + content.Withheld)
			done = at + max(m[3], m[5], m[7])
		}
	}
	// Only the parser can tell markup from code that looks like it.
	_ = ast.Walk(tree, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // it has no errors of its own
		switch kind := n.Kind(); {
		case entering && (kind == extension.KindStrikethrough || kind == ast.KindRawHTML):
			withholdAt(n.Pos())
		case entering && kind == ast.KindHTMLBlock:
			for at := n.Lines().At(0).Start; at < n.Lines().At(n.Lines().Len()-1).Stop; at++ {
				if src[at] == '<' {
					withholdAt(at)
				}
			}
		}
		return ast.WalkContinue, nil
	})
	return out.String() + src[done:]
}
