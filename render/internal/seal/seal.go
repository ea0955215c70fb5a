// Package seal puts a hash of a file's content into the file itself, so that a
// later edit shows wherever the file is moved. It detects edits, not forgery.
//
// A hash ignores what editors and Git change unasked: the byte order mark, line
// ends and white space at the end of the file.
package seal

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
)

// The keys under which hashes are stored.
const (
	// Content covers one file.
	Content = "content_hash"
	// Bundle covers a whole folder.
	Bundle = "bundle_hash"
)

// Normal is data as UTF-8 with LF line ends.
func Normal(data []byte) []byte {
	if len(data) > 0 && data[0] >= 0xEF { // may be a byte order mark
		if decoded, err := text.Decode(data); err == nil {
			data = []byte(decoded)
		}
	}
	if bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

// Sum hashes a file and its name in the folder, so that a copy under another
// name counts as someone's work.
func Sum(name string, data []byte) string {
	return SumTree(map[string][]byte{name: data})
}

// SumTree hashes a folder.
func SumTree(files map[string][]byte) string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		data := bytes.TrimRight(Normal(files[name]), " \t\n")
		hash.Write(fmt.Appendf(nil, "%s\x00%d\x00", name, len(data)))
		hash.Write(data)
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// AddKey adds a last key to the frontmatter of a page in normal form.
func AddKey(page []byte, key, sum string) []byte {
	end := markdown.FindFences(string(page)).End
	if end == 0 {
		return page
	}
	return slices.Concat(page[:end], []byte(key+": "+sum+"\n"), page[end:])
}

// CutKey undoes [AddKey]. The sum is empty if the page has no such key.
func CutKey(page []byte, key string) (rest []byte, sum string) {
	page = Normal(page)
	return cutLine(page, bytes.Index(page[:markdown.FindFences(string(page)).End], []byte("\n"+key+": ")))
}

// Comment is the line that carries sum in a Markdown, XML or HTML file.
func Comment(sum string) string {
	return "<!-- " + Content + ": " + sum + " -->\n"
}

// Sign appends a file's own hash to it as a [Comment].
func Sign(name string, data []byte) []byte {
	return append(data, Comment(Sum(name, data))...)
}

// CutComment removes the last [Comment] from data.
func CutComment(data []byte) (rest []byte, sum string) {
	data = Normal(data)
	at := bytes.LastIndex(data, []byte("\n<!-- "+Content+": "))
	rest, sum = cutLine(data, at)
	if len(data)-len(rest) > len(Comment(sum)) {
		return data, "" // someone wrote on that line
	}
	return rest, sum
}

// Signed reports whether data is just as [Sign] left it.
func Signed(name string, data []byte) bool {
	rest, sum := CutComment(data)
	return sum == Sum(name, rest)
}

const percentPrefix = "% " + Content + ": "

// PercentComment is the line that carries the hash of data in a PDF or BibTeX file.
func PercentComment(data []byte) []byte { return []byte(percentPrefix + Sum("", data) + "\n") }

// PercentSigned reports whether data holds the [PercentComment] of its other lines.
func PercentSigned(data []byte) bool {
	at := bytes.LastIndex(data, []byte(percentPrefix))
	if at < 0 {
		return false
	}
	sum, rest, _ := bytes.Cut(data[at+len(percentPrefix):], []byte("\n"))
	return string(bytes.TrimSpace(sum)) == Sum("", slices.Concat(data[:at], rest))
}

// cutLine removes the "key: sum" line that follows the line feed at offset at.
func cutLine(data []byte, at int) (rest []byte, sum string) {
	if at < 0 {
		return data, ""
	}
	line, after, _ := bytes.Cut(data[at+1:], []byte("\n"))
	_, value, _ := bytes.Cut(line, []byte(": "))
	return slices.Concat(data[:at+1], after), string(bytes.TrimSuffix(value, []byte(" -->")))
}
