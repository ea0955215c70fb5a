package site

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/bits"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"

	"compendium/internal/base/cores"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// A site's index is cut into small scripts, since a page at file:// may not fetch
// data. A search loads the list of them, the few that hold its words, and those
// that hold the entries that it reads. The words only say which entries may match:
// assets/search.js decides by their text, as it does for a report's own search.
const (
	wordShardBytes  = 48 << 10
	entryShardBytes = 24 << 10
	longestWord     = 40
)

// A searchEntry is one thing that site search can find.
type searchEntry struct {
	Href    string `json:"href"`
	Title   string `json:"title"`
	Context string `json:"context"`
	Text    string `json:"text"`
}

// unsearched selects what an entry's text leaves out: its title, our own marks, and the entries inside it.
const unsearched = "h1, h2, h3, .eyebrow, .number, .cite, .badge, .passage, .uses, .hash, .popup, summary:not(td *), [data-search]"

// entriesIn returns the entries that a report's page marks with data-search, which gives each its title.
func entriesIn(page []byte, address, context string) (entries []searchEntry) {
	root, _ := html.Parse(bytes.NewReader(page)) // it is our own markup
	marked := cascadia.MustCompile("[data-search]").MatchAll(root)
	for _, n := range marked {
		anchored := n
		for content.Attr(anchored, "id") == "" {
			anchored = anchored.Parent
		}
		entries = append(entries, searchEntry{Href: address + "#" + content.Attr(anchored, "id"), Title: content.Attr(n, "data-search"), Context: context})
	}
	for _, n := range cascadia.MustCompile(unsearched).MatchAll(root) {
		n.Parent.RemoveChild(n)
	}
	for i, n := range marked {
		entries[i].Text = text.OneLine(content.TextOf(n))
	}
	return entries
}

// shardList has the words of each shard, with a space before each, and the number of each shard's first entry.
type shardList struct {
	Words   []string `json:"words"`
	Entries []int    `json:"entries"`
	Count   int      `json:"count"`
}

// A posting says how much a word weighs in an entry: from 0 to 3 by how often
// the text has it, and from 4 to 7 by how much of the title it is.
type posting struct{ entry, count, inTitle int32 }

func (p posting) weight() int32 { return max(p.inTitle, min(int32(bits.Len32(uint32(p.count)))-1, 3)) }

// addSearch adds the index of entries to a site. Each number in a word's list holds, above
// three bits of weight, how far its entry is from the one before.
func addSearch(files Files, entries []searchEntry) error {
	list := shardList{Words: []string{}, Entries: []int{}, Count: len(entries)}
	postings := postingsOf(entries)
	words, size := map[string][]int32{}, 0
	sorted := slices.Sorted(maps.Keys(postings))
	for i, word := range sorted {
		packed, last := make([]int32, len(postings[word])), int32(0)
		for j, p := range postings[word] {
			packed[j], last = (p.entry-last)<<3|p.weight(), p.entry
		}
		if words[word], size = packed, size+len(word)+6+4*len(packed); size > wordShardBytes || i == len(sorted)-1 {
			if err := addShard(files, fmt.Sprint("w", len(list.Words)), words); err != nil {
				return err
			}
			list.Words = append(list.Words, " "+strings.Join(sorted[i+1-len(words):i+1], " "))
			words, size = map[string][]int32{}, 0
		}
	}
	first := 0
	for i, e := range entries {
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
func postingsOf(entries []searchEntry) map[string][]posting {
	all, shares := map[string][]posting{}, make([]map[string]*[]posting, runtime.GOMAXPROCS(0))
	cores.Each(len(shares), func(n int) {
		shares[n] = postingsIn(entries, n*len(entries)/len(shares), (n+1)*len(entries)/len(shares))
	})
	for _, share := range shares {
		for word, list := range share {
			all[word] = append(all[word], *list...)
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

var groupedNumber = text.Pattern(`\d+(?:[,.'’ ]\d{3,})+`)

// eachWord must cut and fold text as search.js does. In a script that has no spaces, each
// character with the next is a word. A number such as 7,840 is a word too, as 7840.
func eachWord(s string, visit func(word []byte)) {
	for figures := range strings.FieldsFuncSeq(s, func(r rune) bool { return r > '9' && r != '’' }) {
		if len(figures) >= len("1,000") {
			for _, number := range groupedNumber().FindAllString(figures, -1) {
				visit([]byte(lettersOf(number)))
			}
		}
	}
	var word []byte
	length, unspaced := 0, false
	for _, r := range norm.NFC.String(s) + " " {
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
