package site

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/bits"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"compendium/internal/base/cores"

	"golang.org/x/text/unicode/norm"
)

// A site's index is cut into small scripts, since a page at file:// may not fetch
// data. A search loads the list of them, the few that hold its words, and those
// that hold the results that it shows. assets/search.js is the reader.
const (
	wordShardBytes  = 48 << 10
	entryShardBytes = 24 << 10
	// excerptBytes of an entry's text are kept to show. All of it is searched.
	excerptBytes = 32 << 10
	longestWord  = 40
)

// A searchEntry is one thing that site search can find.
type searchEntry struct {
	Href    string `json:"href"`
	Title   string `json:"title"`
	Context string `json:"context"`
	Text    string `json:"text"`
}

// shardList has the first word, and the number of the first entry, of each shard.
type shardList struct {
	Words   []string `json:"words"`
	Entries []int    `json:"entries"`
}

// A posting says how much a word weighs in an entry: from 0 to 3 by how often
// the text has it, and from 4 to 7 by how much of the title it is.
type posting struct{ entry, count, inTitle int32 }

func (p posting) weight() int32 { return max(p.inTitle, min(int32(bits.Len32(uint32(p.count)))-1, 3)) }

// addSearch adds the index of entries to a site.
func addSearch(files Files, entries []searchEntry) error {
	list := shardList{Words: []string{}, Entries: []int{}}
	postings := postingsOf(entries)
	words, size := map[string][]int32{}, 0
	sorted := slices.SortedFunc(maps.Keys(postings), compareAsJavaScript)
	for i, word := range sorted {
		if len(words) == 0 {
			list.Words = append(list.Words, word)
		}
		packed, last := make([]int32, len(*postings[word])), int32(0)
		for j, p := range *postings[word] {
			packed[j], last = (p.entry-last)<<3|p.weight(), p.entry
		}
		if words[word], size = packed, size+len(word)+6+4*len(packed); size > wordShardBytes || i == len(sorted)-1 {
			if err := addShard(files, fmt.Sprint("w", len(list.Words)-1), words); err != nil {
				return err
			}
			words, size = map[string][]int32{}, 0
		}
	}
	first := 0
	for i := range entries {
		e := &entries[i]
		e.Text = strings.ToValidUTF8(e.Text[:min(len(e.Text), excerptBytes)], "")
		if size += len(e.Href) + len(e.Title) + len(e.Text); size > entryShardBytes || i == len(entries)-1 {
			if err := addShard(files, fmt.Sprint("e", len(list.Entries)), entries[first:i+1]); err != nil {
				return err
			}
			clear(entries[first : i+1]) // a large site need not hold its text twice
			list.Entries, first, size = append(list.Entries, first), i+1, 0
		}
	}
	return addShard(files, "list", list)
}

func addShard[T any](files Files, name string, content T) error {
	encoded, err := json.Marshal(content)
	files["assets/search/"+name+".js"] = slices.Concat([]byte("document.currentScript.shard = "), encoded, []byte("\n"))
	return err
}

// postingsOf reads a share of the entries on each core, and joins their lists in order.
func postingsOf(entries []searchEntry) map[string]*[]posting {
	shares := make([]map[string]*[]posting, runtime.GOMAXPROCS(0))
	cores.Each(len(shares), func(n int) {
		shares[n] = postingsIn(entries, n*len(entries)/len(shares), (n+1)*len(entries)/len(shares))
	})
	all := shares[0]
	for _, share := range shares[1:] {
		for word, list := range share {
			if earlier := all[word]; earlier != nil {
				*earlier = append(*earlier, *list...)
			} else {
				all[word] = list
			}
		}
	}
	return all
}

func postingsIn(entries []searchEntry, from, to int) map[string]*[]posting {
	postings := map[string]*[]posting{}
	for i := from; i < to; i++ {
		e := &entries[i]
		of := func(word []byte) *posting {
			list := postings[string(word)]
			if list == nil {
				list = new([]posting)
				postings[string(word)] = list
			}
			if len(*list) == 0 || (*list)[len(*list)-1].entry != int32(i) {
				*list = append(*list, posting{entry: int32(i)})
			}
			return &(*list)[len(*list)-1]
		}
		inTitle := int32(max(8-bits.Len(uint(len(strings.Fields(e.Title)))), 4))
		eachWord(e.Title, func(word []byte) { of(word).inTitle = min(inTitle, 7) })
		eachWord(e.Text, func(word []byte) { of(word).count++ })
	}
	return postings
}

// eachWord must cut and fold text as the script does. In a script that has no
// spaces, each character with the next is a word.
func eachWord(text string, visit func(word []byte)) {
	var word []byte
	length, unspaced := 0, false
	for _, r := range norm.NFC.String(text) + " " {
		r = foldRune(r)
		alone := r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
		inWord := alone || unicode.IsLetter(r) || unicode.IsNumber(r) || r >= 0x300 && unicode.IsMark(r)
		if alone && unspaced {
			word = utf8.AppendRune(word, r)
		}
		if len(word) > 0 && (!inWord || alone || unspaced) {
			visit(word)
			word, length = word[:0], 0
		}
		if unspaced = alone; inWord && length < longestWord {
			word, length = utf8.AppendRune(word, r), length+1
		}
	}
}

func foldRune(r rune) rune {
	if r >= 0xC0 && r <= 0x4FF || r >= 0x1E00 && r <= 0x1FFF {
		if parts := norm.NFD.PropertiesString(string(r)).Decomposition(); parts != nil {
			r, _ = utf8.DecodeRune(parts)
		}
	}
	if r == 'ς' {
		return 'σ'
	}
	return unicode.ToLower(r)
}

// compareAsJavaScript orders by UTF-16, which differs from UTF-8 only from U+E000 on.
func compareAsJavaScript(a, b string) int {
	isHigh := func(r rune) bool { return r >= 0xE000 }
	if strings.ContainsFunc(a, isHigh) && strings.ContainsFunc(b, isHigh) {
		return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
	}
	return strings.Compare(a, b)
}
