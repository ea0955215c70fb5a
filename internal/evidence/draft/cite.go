package draft

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/find"
)

// Citation is a source as a draft names it: by a web address, a file's name or other words. First and Last are its pages, or 0.
type Citation struct {
	Name        string
	First, Last int `json:",omitempty"`
	// Authors are set if they are words of the sentence. IsListed reports a work in the list of references, and IsUnlisted a mark or byline that it lacks.
	Authors              string `json:",omitempty"`
	IsListed, IsUnlisted bool   `json:",omitempty"`
}

const (
	link      = content.LinkOpen + `[^` + content.LinkClose + `]*` + content.LinkClose
	address   = `(?:https?://|(?i:doi:\s*)?\b10\.\d{4,9}/)(?:[^\s<>()\[\]"]|\([^\s()]*\))*(?:[^\s<>()\[\]".,;:]|\([^\s()]*\))`
	extension = `\.(?i:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|md|txt|rst|html?|csv|epub|eml)\b`
	pages     = `(?:(?:,?\s*|#)\b(?i:pp?\.?|pages?|slides?)|, (?:S\.|Seite))[\s=]*(\d{1,5})(?:\s*[-–]\s*(\d{1,5}))?`
	morePages = `(?:(?:, ?| and )\d{1,3}(?:[-–] ?\d{1,3})?)*`
	// named is one citation in brackets. It has no amount, which would go unchecked.
	named  = `[^()\[\];,%$€£]{0,80}?` + ending
	ending = `(?:[^\s()\[\];,%$€£]*` + extension + `(?:` + pages + morePages + `)?|` + pages + morePages + `|` + address + `|` + byline + `(?:` + pages + morePages + `)?|(?:` + pages + `)?` + link + `)\.?`
	mark   = `\[(?:\d{1,3}(?:[,;–-] ?\d{1,3})*|[ivx]+|\^\w+)\]`
)

var (
	citation = text.Pattern(link + `|` + mark + `|[(\[]` + named + `(?:;` + named + `)*[)\]]|` + address + `|[^\s(\[` + content.LinkOpen + `]+` + extension + pages + `|` + narrative)
	// locator matches what makes a citation of any words.
	locator   = text.Pattern(extension + `|` + pages + `|` + address + `|` + link)
	linkMark  = text.Pattern(link)
	noteMark  = text.Pattern(mark)
	noteStart = text.Pattern(`^` + mark + `|\s` + mark + ` `)
	markRange = text.Pattern(`(\w+)(?:[–-] ?(\d+))?`)
	inAddress = text.Pattern(address)
	onPages   = text.Pattern(pages)
	pageList  = text.Pattern(pages + `(` + morePages + `)\.?$`)
	itsEnding = text.Pattern(ending + `$`)
	// pointer matches the words that lead from a remark to its source.
	pointer     = text.Pattern(`^\s*(?:in|on|from|per) |,? ?\b(?:[Aa]s \w+ (?:in|on|at|by)|[Aa]ccording to|see(?: also)?|laut|siehe) `)
	year        = text.Pattern(`\b(?:19|20)\d\d`)
	namesFile   = text.Pattern(extension)
	isFile      = text.Pattern(extension + `$`)
	notItsName  = text.Pattern(`(?i)^\s*(?:(?:see also\b|see\b|cf\.|e\.g\.,?|sources?:|ibid\b\.?|vgl\.|siehe|quelle:|ebd\b\.?)\s*)*|[\s.]+$`)
	listHeading = text.Pattern(`(?i)^[\d. ]*(?:references|reference list|bibliography|(?:works|literature) cited|sources|citations|(?:foot|end)notes|(?:literatur|quellen)(?:verzeichnis)?):?$`)
)

// IsFile reports whether the citation surely names a file.
func (c Citation) IsFile() bool { return isFile().MatchString(c.Name) }

// andOn returns the citation, and one like it for each page or range in a list.
func (c Citation) andOn(list string) []Citation {
	all := []Citation{c}
	for _, match := range markRange().FindAllStringSubmatch(strings.ReplaceAll(list, "and", ""), -1) {
		c.First, _ = strconv.Atoi(match[1]) // digits, by the pattern
		c.Last, _ = strconv.Atoi(cmp.Or(match[2], match[1]))
		all = append(all, c)
	}
	return all
}

// references are what a draft's citations can point to.
type references struct {
	// notes are the footnotes and the numbered references by their marks.
	notes map[string]string
	// entries are the blocks of the list of references, and listed is all their text without its pages.
	entries []string
	listed  string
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
			// Notes on lines of their own may have been read as one paragraph.
			for _, at := range slices.Backward(noteStart().FindAllStringIndex(work, -1)) {
				r.notes[strings.Trim(work[at[0]:at[1]], "[^]: \n")], work = work[at[1]:], work[:at[0]]
			}
		} else if inList && b.Kind == text.Item {
			r.notes[strconv.Itoa(b.Level)] = work
		}
		inList = listHeading().MatchString(b.Text) || inList
	}
	r.listed = onPages().ReplaceAllString(strings.Join(r.entries, "\n"), "")
	return r
}

// withoutJournalPages drops the pages from an entry of the list of references, unless it names a file that has them.
func withoutJournalPages(entry string) string {
	if namesFile().MatchString(entry) {
		return entry
	}
	return onPages().ReplaceAllString(entry, "")
}

// cut returns s with spaces in place of its citations, and the citations by their offsets.
func (r *references) cut(s string) (masked string, cited map[int][]Citation) {
	masked, cited = s, map[int][]Citation{}
	for _, at := range citation().FindAllStringIndex(s, -1) {
		start, end := at[0], at[1]
		works := []string{s[start:end]}
		isMark, isBracketed := noteMark().FindString(works[0]) == works[0], s[start] == '(' || s[start] == '['
		found, kept := []Citation(nil), ""
		if isMark {
			works, found = r.byMark(works[0], s[:start])
		} else if isBracketed {
			works = strings.Split(s[start+1:end-1], ";")
		}
		for _, work := range works {
			remark, source := splitRemark(work)
			more := pageList().ReplaceAllString(pageList().FindString(work), "$3")
			if c, ok := r.byAuthor(strings.TrimSuffix(work, more), isMark); ok {
				found = append(found, c.andOn(more)...)
			} else if isMark || locator().MatchString(work) {
				found = append(found, r.read(source).andOn(more)...)
			} else {
				remark = work
			}
			kept = strings.Trim(kept+";"+remark, "; ")
		}
		if found == nil && !isMark {
			continue
		}
		if by, _, ok := strings.Cut(s[start:end], " ("); ok && !isBracketed && !isMark && s[end-1] == ')' {
			found[0].Authors, start = by, start+len(by)
		}
		cited[start] = found
		masked = masked[:start] + strings.Repeat(" ", end-start) + masked[end:]
		if kept != "" && isBracketed && !isMark {
			masked = masked[:start] + "(" + kept + ")" + masked[start+len(kept)+2:]
		}
	}
	return masked, cited
}

// splitRemark parts what a bracket or a note says from the source that it names. Words say something if they come before
// a pointer such as "according to", open with a function word, or are several, not all capitalised, before what needs no name.
func splitRemark(work string) (remark, source string) {
	if parts := pointer().Split(work, 2); len(parts) == 2 && !locator().MatchString(parts[0]) && itsEnding().MatchString(parts[1]) {
		remark, source = splitRemark(parts[1])
		return strings.TrimSpace(parts[0] + " " + remark), source
	}
	remark, source = itsEnding().ReplaceAllString(work, ""), itsEnding().FindString(work)
	words := strings.Fields(strings.TrimPrefix(notItsName().ReplaceAllString(remark, ""), "the "))
	lower := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !unicode.IsLower([]rune(word)[0]) })
	needsNoName := linkMark().MatchString(source) || inAddress().MatchString(source) || bylineParts().MatchString(source)
	if source != "" && !locator().MatchString(remark) && len(lower) > 0 && (needsNoName && len(words) > 1 || lower[0] == words[0] && text.IsStopWord(words[0])) {
		return remark, source
	}
	return "", work
}

// byMark returns the notes that a mark stands for, except those that only remark on the text, and the labels that have no note.
// A tick, an interval from 0 and, in a draft with no notes, an index on the word before it are not expected to have one.
func (r *references) byMark(mark, before string) (notes []string, lacking []Citation) {
	isIndex := len(r.notes) == 0 && strings.TrimRightFunc(before, unicode.IsLetter) != before && mark[1] != '^'
	needsNote := !isIndex && !strings.ContainsAny(mark[1:2], "0ivx")
	for _, match := range markRange().FindAllStringSubmatch(mark, -1) {
		first, _ := strconv.Atoi(match[1]) // an endnote's numeral is no range
		last, _ := strconv.Atoi(match[2])
		for label := match[1]; first <= last || label == match[1]; label = strconv.Itoa(first) {
			if note, ok := r.notes[label]; !ok && needsNote {
				lacking = append(lacking, Citation{Name: "[" + label + "]", IsUnlisted: true})
			} else if citation().MatchString("("+strings.TrimSpace(note)+")") || year().MatchString(note) {
				notes = append(notes, note)
			}
			first++
		}
	}
	return notes, lacking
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
	c.IsListed = strings.Contains(r.listed, c.Name) // as is a page alone, which has no name
	c.Last, r.last = max(c.First, c.Last), c.Name
	return c
}
