package draft

import (
	"strconv"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/find"
)

// Citation is a source as a draft names it: by a web address, a file's name or other words. First and Last are its pages, or 0.
type Citation struct {
	Name        string
	First, Last int `json:",omitempty"`
	// Authors are set if they are words of the sentence. IsUnlisted reports authors and a year that the list of references lacks.
	Authors    string `json:",omitempty"`
	IsUnlisted bool   `json:",omitempty"`
}

const (
	link      = content.LinkOpen + `[^` + content.LinkClose + `]*` + content.LinkClose
	address   = `(?:https?://|(?i:doi:\s*)?\b10\.\d{4,9}/)(?:[^\s<>()\[\]"]|\([^\s()]*\))*(?:[^\s<>()\[\]".,;:]|\([^\s()]*\))`
	extension = `\.(?i:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|md|txt|rst|html?|csv|epub|eml)\b`
	pages     = `(?:(?:,?\s*|#)\b(?i:pp?\.?|pages?)|, (?:S\.|Seite))[\s=]*(\d{1,5})(?:\s*[-–]\s*(\d{1,5}))?`
	// named is one citation in brackets. It has no amount, which would go unchecked.
	named = `[^()\[\];,%$€£]{0,80}?(?:` + extension + `(?:` + pages + `)?|` + pages + `|` + address + `|` + byline + `(?:` + pages + `)?|(?:` + pages + `)?` + link + `)\.?`
	mark  = `\[(?:\d{1,3}(?:[,;–-] ?\d{1,3})*|[ivx]+)\]`
)

var (
	citation = text.Pattern(link + `|` + mark + `|[(\[]` + named + `(?:;` + named + `)*[)\]]|` + address + `|[^\s(\[` + content.LinkOpen + `]+` + extension + pages + `|` + narrative)
	// locator matches what makes a citation of any words.
	locator     = text.Pattern(extension + `|` + pages + `|` + address + `|` + link)
	linkMark    = text.Pattern(link)
	noteMark    = text.Pattern(mark)
	markRange   = text.Pattern(`(\w+)(?:[–-] ?(\d+))?`)
	inAddress   = text.Pattern(address)
	onPages     = text.Pattern(pages)
	year        = text.Pattern(`\b(?:19|20)\d\d`)
	namesFile   = text.Pattern(extension)
	isFile      = text.Pattern(extension + `$`)
	notItsName  = text.Pattern(`(?i)^\s*(?:(?:see also|see|cf\.|e\.g\.,?|sources?:|ibid\b\.?|vgl\.|siehe|quelle:|ebd\b\.?)\s*)*|[\s.]+$`)
	listHeading = text.Pattern(`(?i)^[\d. ]*(?:references|reference list|bibliography|(?:works|literature) cited|sources|(?:literatur|quellen)(?:verzeichnis)?):?$`)
)

// IsFile reports whether the citation surely names a file.
func (c Citation) IsFile() bool { return isFile().MatchString(c.Name) }

// references are what a draft's citations can point to.
type references struct {
	// notes are the footnotes and the numbered references by their marks.
	notes map[string]string
	// entries are the blocks of the list of references.
	entries []string
	// last is the name that "ibid." or a page alone stands for.
	last string
}

func referencesOf(blocks []text.Block) references {
	r, inList, isMarkedList := references{notes: map[string]string{}}, false, false
	for _, b := range blocks {
		label := noteMark().FindString(b.Text)
		isMarked := label != "" && strings.HasPrefix(b.Text, label)
		if r.entries == nil {
			isMarkedList = isMarked
		}
		// The footnotes follow a list whose own entries have no marks.
		inList = inList && b.Kind != text.Heading && (isMarkedList || !isMarked)
		work := b.Text
		if inList && year().MatchString(work) {
			r.entries, work = append(r.entries, work), withoutJournalPages(work)
		}
		if isMarked {
			r.notes[strings.Trim(label, "[]")] = work[len(label):]
		} else if inList && b.Kind == text.Item {
			r.notes[strconv.Itoa(b.Level)] = work
		}
		inList = listHeading().MatchString(b.Text) || inList
	}
	return r
}

// withoutJournalPages drops the pages from an entry of the list of references, unless it names a file that has them.
func withoutJournalPages(entry string) string {
	if namesFile().MatchString(entry) {
		return entry
	}
	return onPages().ReplaceAllString(entry, "")
}

// cut returns s with a space for each byte of a citation, and the citations by their offsets.
func (r *references) cut(s string) (masked string, cited map[int][]Citation) {
	masked, cited = s, map[int][]Citation{}
	for _, at := range citation().FindAllStringIndex(s, -1) {
		start, end := at[0], at[1]
		works := []string{s[start:end]}
		isMark, isBracketed := noteMark().FindString(works[0]) == works[0], s[start] == '(' || s[start] == '['
		if isMark {
			works = r.byMark(works[0])
		} else if isBracketed {
			works = strings.Split(s[start+1:end-1], ";")
		}
		var found []Citation
		for _, work := range works {
			if c, ok := r.byAuthor(work, isMark); ok {
				found = append(found, c)
			} else if isMark || locator().MatchString(work) {
				found = append(found, r.read(work))
			}
		}
		if found == nil && !isMark {
			continue
		}
		if by, _, ok := strings.Cut(s[start:end], " ("); ok && !isBracketed && !isMark && s[end-1] == ')' {
			found[0].Authors, start = by, start+len(by)
		}
		cited[start] = found
		masked = masked[:start] + strings.Repeat(" ", end-start) + masked[end:]
	}
	return masked, cited
}

// byMark returns the notes that a mark stands for, except those that only remark on the text.
func (r *references) byMark(mark string) (notes []string) {
	for _, match := range markRange().FindAllStringSubmatch(mark, -1) {
		first, _ := strconv.Atoi(match[1]) // an endnote's numeral is no range
		last, _ := strconv.Atoi(match[2])
		for label := match[1]; first <= last || label == match[1]; label = strconv.Itoa(first) {
			if note := r.notes[label]; citation().MatchString("("+strings.TrimSpace(note)+")") || year().MatchString(note) {
				notes = append(notes, note)
			}
			first++
		}
	}
	return notes
}

// read takes a work by its link, its address or its DOI, and otherwise by the words before its pages.
func (r *references) read(work string) (c Citation) {
	if target := linkMark().FindString(work); target != "" {
		work = strings.Trim(target, content.LinkOpen+content.LinkClose) + " " + onPages().FindString(work)
	}
	if c.Name = inAddress().FindString(work); c.Name != "" {
		if !strings.HasPrefix(c.Name, "http") {
			c.Name = find.DOIAddress(find.DOIIn(c.Name))
		}
	} else if c.Name = notItsName().ReplaceAllString(onPages().Split(work, 2)[0], ""); c.Name == "" {
		c.Name = r.last
	}
	// The pages of a paper are those of its journal, and not of the copy that is read.
	if match := onPages().FindStringSubmatch(work); match != nil && find.DOIIn(c.Name) == "" {
		c.First, _ = strconv.Atoi(match[1]) // digits, by the pattern
		c.Last, _ = strconv.Atoi(match[2])
	}
	c.Name, _, _ = strings.Cut(c.Name, "#")
	c.Last, r.last = max(c.First, c.Last), c.Name
	return c
}
