package pdf

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"compendium/render/internal/display"
)

type color struct{ r, g, b int }

type style struct {
	face  face
	size  float64
	color color
	// link is a web address, or "#" and an anchor.
	link   string
	strike bool
	// rise is how far above the baseline the text stands.
	rise float64
	// copied, unless it is empty, is what copying a letter gives.
	copied string
}

func (s style) in(c color) style     { s.color = c; return s }
func (s style) to(link string) style { s.link = link; return s }

type span struct {
	text string
	style
}

// A glyph is a character ready to be placed.
type glyph struct {
	// shown differs from r for a joined Arabic form, a mirrored bracket, or the mark for what cannot be shown.
	r, shown rune
	// level is even for left to right, and odd for right to left.
	level uint8
	width float64
	font  *font
	style *style
}

// A typesetter turns text into glyphs, and remembers what it could not show.
type typesetter struct {
	fonts   fontSet
	letters int
	lost    map[rune]int
}

const lostMark = unicode.ReplacementChar

// glyphs reports too whether the paragraph runs right to left. If it has no
// letter to go by, it runs as rtl says.
func (t *typesetter) glyphs(spans []span, rtl bool) (_ []glyph, isRTL bool) {
	spans = withScripts(spans)
	size, simple := 0, !rtl
	for _, s := range spans {
		size += len(s.text)
	}
	glyphs := make([]glyph, 0, size)
	for i := range spans {
		for _, r := range norm.NFC.String(strings.ReplaceAll(spans[i].text, "\t", "    ")) {
			glyphs = append(glyphs, glyph{r: r, shown: r, style: &spans[i].style})
			simple = simple && (r < 0x590 || r > 0x8FF && r < 0xFB1D)
		}
	}
	if !simple {
		isRTL = setLevels(glyphs, rtl)
		joinArabic(glyphs)
	}
	glyphs = slices.DeleteFunc(glyphs, func(g glyph) bool {
		return g.shown == 0 || g.r >= 0xAD && unicode.In(g.r, unicode.Cf, unicode.Variation_Selector)
	})
	for i := range glyphs {
		t.measure(&glyphs[i])
	}
	return glyphs, isRTL
}

// withScripts raises and lowers what text outside code spells as 2^n and t_n.
// Copying gives the marks too, so that 10^6 never becomes 106.
func withScripts(spans []span) (set []span) {
	for _, s := range spans {
		scripts, rest := display.Scripts(s.text)
		if s.face == mono {
			scripts, rest = nil, s.text
		}
		for _, script := range scripts {
			set = append(set, span{script.Before, s.style})
			small, letters := s.style, strings.Split(script.Text, "")
			small.size, small.rise = 0.7*s.size, map[bool]float64{true: 0.35, false: -0.15}[script.IsRaised()]*s.size
			for i, letter := range letters {
				small.copied, script.Open = script.Open+letter, ""
				if i == len(letters)-1 {
					small.copied += script.Close
				}
				set = append(set, span{letter, small})
			}
		}
		set = append(set, span{rest, s.style})
	}
	return set
}

func (t *typesetter) measure(g *glyph) {
	if unicode.IsSpace(g.r) && g.r != '\u3000' {
		g.shown = ' '
	} else if unicode.IsLetter(g.r) {
		t.letters++
	}
	var width int16
	if !needsShaping(g.shown) {
		g.font, width = t.fonts.find(g.style.face, g.shown)
	}
	if g.font == nil {
		t.lost[g.r]++
		g.shown = lostMark
		g.font, width = t.fonts.find(sans, lostMark)
	}
	g.width = float64(width) * g.style.size / 1000
}

// needsShaping is true of letters that, set one by one, would read wrongly:
// scripts that reorder or stack, and Arabic letters with no joined forms.
func needsShaping(r rune) bool {
	return r >= 0x620 && (r < 0x900 && unicode.IsLetter(r) && unicode.Is(unicode.Arabic, r) || unicode.In(r,
		unicode.Syriac, unicode.Thaana, unicode.Nko, unicode.Devanagari, unicode.Bengali, unicode.Gurmukhi, unicode.Gujarati, unicode.Oriya,
		unicode.Tamil, unicode.Telugu, unicode.Kannada, unicode.Malayalam, unicode.Sinhala, unicode.Thai, unicode.Lao, unicode.Tibetan,
		unicode.Myanmar, unicode.Khmer, unicode.Mongolian))
}

// losses warns of a few characters that could not be shown. If they are a real
// share of the letters, the PDF would not be the report, and that is an error.
func (t *typesetter) losses() (warnings []string, err error) {
	const tolerated = 0.05
	if len(t.lost) == 0 {
		return nil, nil
	}
	total, letters, shaped := 0, 0, 0
	for r, n := range t.lost {
		if total += n; unicode.IsLetter(r) {
			letters += n
		}
		if needsShaping(r) {
			shaped += n
		}
	}
	runes := slices.SortedFunc(maps.Keys(t.lost), func(a, b rune) int { return (t.lost[b]-t.lost[a])<<21 + int(a-b) })
	examples := strings.Join(strings.Split(string(runes[:min(len(runes), 8)]), ""), " ")
	fix := "name a font that has them with --font, or use --format html and print it from a browser"
	if 2*shaped > total || letters == 0 {
		fix = "use --format html and print it from a browser"
	}
	if float64(letters) > tolerated*float64(t.letters) {
		return nil, fmt.Errorf("the report is in %s script, which cannot be set correctly here (%s): %s", scriptOf(runes), examples, fix)
	}
	return []string{fmt.Sprintf("the PDF shows %c in %d places, for %s; to see them, %s", lostMark, total, examples, fix)}, nil
}

func scriptOf(runes []rune) string {
	r := runes[slices.IndexFunc(runes, unicode.IsLetter)]
	for name, table := range unicode.Scripts {
		if unicode.Is(table, r) {
			return name
		}
	}
	return "an unknown"
}

// breakLines fills lines of the given width. No glyph is dropped but the space
// or line feed at a break.
func breakLines(glyphs []glyph, width float64) [][]glyph {
	var lines [][]glyph
	for len(glyphs) > 0 {
		end := lineEnd(glyphs, width)
		line, rest := glyphs[:end], glyphs[end:]
		for len(line) > 0 && line[len(line)-1].r == ' ' {
			line = line[:len(line)-1]
		}
		if len(rest) > 0 && rest[0].r == '\n' {
			rest = rest[1:]
		}
		lines, glyphs = append(lines, line), rest
	}
	return lines
}

func lineEnd(glyphs []glyph, width float64) int {
	used, good, passable, usedAtGood := 0.0, 0, 0, 0.0
	for i, g := range glyphs {
		if g.r == '\n' {
			return i
		}
		if i > 0 && canBreak(glyphs[i-1].r, g.r) {
			good, usedAtGood = i, used
		} else if i > 0 && canCut(glyphs[i-1].r, g.r) {
			passable = i
		}
		if used += g.width; used <= width || g.r == ' ' || i == 0 {
			continue
		}
		// A word as long as an address is cut at its punctuation, rather than leave a line half empty.
		switch {
		case good > 0 && (usedAtGood > width/2 || passable < good):
			return good
		case passable > 0:
			return passable
		}
		return i
	}
	return len(glyphs)
}

// canBreak allows a break after a space, and around CJK characters but for the
// marks that may not start or end a line.
func canBreak(before, after rune) bool {
	switch {
	case after == ' ':
		return false
	case before == ' ':
		return true
	case !isCJK(before) && !isCJK(after):
		return false
	}
	return !strings.ContainsRune("、。，．：；！？）］｝〉》」』】〕’”ー々・ぁぃぅぇぉっゃゅょァィゥェォッャュョ…,.:;!?)]%", after) &&
		!strings.ContainsRune("（［｛〈《「『【〔‘“([", before)
}

// canCut allows a long word to be cut after punctuation, but not inside a figure such as 1,250.5.
func canCut(before, after rune) bool {
	return strings.ContainsRune("/?&=-_", before) || strings.ContainsRune(".,", before) && !unicode.IsDigit(after)
}

func isCJK(r rune) bool {
	return r >= 0x2E80 && (r <= 0x9FFF || r >= 0xF900 && r <= 0xFAFF || r >= 0xFF00 && r <= 0xFFEF)
}

func widthOf(glyphs []glyph) (width float64) {
	for _, g := range glyphs {
		width += g.width
	}
	return width
}
