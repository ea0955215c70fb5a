package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"

	prose "compendium/internal/base/text"
)

// htmlTag also matches comments and scripts, so that the tags inside them are passed over.
var htmlTag = prose.Pattern(`(?is)<!--.*?(?:-->|$)|<script\b.*?(?:</script|$)|<[a-z](?:"[^"]*"|'[^']*'|[^'">])*`)

var htmlAttribute = prose.Pattern(`\s([\w:-]+)\s*=\s*("[^"]*"|'[^']*'|[^"'\s>]+)`)

// addHTML notes the ids and the links in raw HTML. It uses patterns because a tokenizer gives no offsets.
func (o *outliner) addHTML(lines *text.Segments) {
	if lines.Len() == 0 {
		return
	}
	start, source := lines.At(0).Start, whole(lines, o.src)
	if bytes.IndexByte(source, '=') < 0 {
		return
	}
	for _, span := range htmlTag().FindAllIndex(source, -1) {
		tag, at := source[span[0]:span[1]], start+span[0]
		if tag[1] == '!' || bytes.EqualFold(tag[:min(len(tag), len("<script"))], []byte("<script")) {
			continue
		}
		for _, m := range htmlAttribute().FindAllSubmatchIndex(tag, -1) {
			from, to := m[4], m[5]
			if tag[from] == '"' || tag[from] == '\'' {
				from, to = from+1, to-1
			}
			value := strings.TrimSpace(html.UnescapeString(string(tag[from:to])))
			switch name := strings.ToLower(string(tag[m[2]:m[3]])); {
			case value == "":
			case name == "id" || name == "name":
				o.IDs = append(o.IDs, value)
			case name == "href" || name == "src":
				o.Links = append(o.Links, Link{Form: HTML, Image: name == "src", Target: value, Offset: at + m[2], Start: at + from, End: at + to})
			}
		}
	}
}
