package pdf

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
)

// setLevels applies the implicit rules of the Unicode bidirectional algorithm,
// whose levels x/text does not expose, and reports the paragraph's direction.
func setLevels(glyphs []glyph, rtl bool) bool {
	classes := make([]bidi.Class, len(glyphs))
	for i, g := range glyphs {
		properties, _ := bidi.LookupRune(g.r)
		classes[i] = properties.Class()
	}
	// In a right-to-left report, a sentence that opens with a Latin name still runs that way.
	isRTL := func(c bidi.Class) bool { return c == bidi.R || c == bidi.AL }
	if i := slices.IndexFunc(classes, func(c bidi.Class) bool { return c == bidi.L || isRTL(c) }); i >= 0 {
		rtl = isRTL(classes[i]) || rtl && slices.ContainsFunc(classes, isRTL)
	}
	base := bidi.L
	if rtl {
		base = bidi.R
	}
	resolveWeak(classes, base)
	resolveBrackets(glyphs, classes, base)
	resolveNeutral(classes, base)
	for i, class := range classes {
		g := &glyphs[i]
		switch {
		case class == bidi.R:
			g.level = 1
			const pairs = "()[]{}<>«»‹›"
			if at := slices.Index([]rune(pairs), g.r); at >= 0 {
				g.shown = []rune(pairs)[at^1]
			}
		case class != bidi.L || rtl:
			g.level = 2
		}
	}
	return rtl
}

// resolveWeak leaves only L, R, numbers and neutrals (rules W1 to W7).
func resolveWeak(classes []bidi.Class, base bidi.Class) {
	strong := base
	for i, class := range classes {
		switch {
		case (class == bidi.NSM || class == bidi.BN) && i > 0:
			classes[i] = classes[i-1]
		case class == bidi.L || class == bidi.R:
			strong = class
		case class == bidi.AL:
			strong, classes[i] = class, bidi.R
		case class == bidi.EN && strong == bidi.AL:
			classes[i] = bidi.AN
		}
	}
	for i := 1; i < len(classes); i++ {
		before, class := classes[i-1], classes[i]
		between := i+1 < len(classes) && classes[i+1] == before
		if before == bidi.EN && (class == bidi.ET || between && (class == bidi.ES || class == bidi.CS)) || before == bidi.AN && between && class == bidi.CS {
			classes[i] = before
		}
	}
	for i := len(classes) - 2; i >= 0; i-- {
		if classes[i] == bidi.ET && classes[i+1] == bidi.EN {
			classes[i] = bidi.EN
		}
	}
	strong = base
	for i, class := range classes {
		if class == bidi.L || class == bidi.R {
			strong = class
		} else if class == bidi.EN && strong == bidi.L {
			classes[i] = bidi.L
		}
	}
}

// direction counts numbers as right to left, and is ON for a neutral.
func direction(class bidi.Class) bidi.Class {
	switch class {
	case bidi.L:
		return bidi.L
	case bidi.R, bidi.EN, bidi.AN:
		return bidi.R
	}
	return bidi.ON
}

// resolveBrackets gives both of a pair one direction (rule N0).
func resolveBrackets(glyphs []glyph, classes []bidi.Class, base bidi.Class) {
	type opening struct {
		at     int
		before bidi.Class
	}
	var open []opening
	last, lastBase, lastOther := base, -1, -1
	for i, g := range glyphs {
		switch d := direction(classes[i]); {
		case d == base:
			last, lastBase = d, i
		case d != bidi.ON:
			last, lastOther = d, i
		case strings.ContainsRune("([{", g.r):
			open = append(open, opening{i, last})
		case strings.ContainsRune(")]}", g.r) && len(open) > 0:
			o := open[len(open)-1]
			if open = open[:len(open)-1]; lastBase > o.at {
				classes[o.at], classes[i], last = base, base, base
			} else if lastOther > o.at {
				classes[o.at], classes[i], last = o.before, o.before, o.before
			}
		}
	}
}

// resolveNeutral gives neutrals the direction on both sides of them, or else the paragraph's (rules N1 and N2).
func resolveNeutral(classes []bidi.Class, base bidi.Class) {
	before, start := base, 0
	for i := 0; i <= len(classes); i++ {
		after := base
		if i < len(classes) {
			if after = direction(classes[i]); after == bidi.ON {
				continue
			}
		}
		for j := start; j < i; j++ {
			if classes[j] = base; before == after {
				classes[j] = after
			}
		}
		before, start = after, i+1
	}
}

// reorder puts a line in the order in which it is drawn (rule L2).
func reorder(line []glyph) {
	for level := uint8(2); level > 0; level-- {
		for start := 0; start < len(line); start++ {
			end := start
			for end < len(line) && line[end].level >= level {
				end++
			}
			slices.Reverse(line[start:end])
			start = end
		}
	}
}

// arabicForms has, for each letter and for lam with each alef, its presentation
// forms, which Unicode lists in the order isolated, final, initial, medial.
var arabicForms = sync.OnceValue(func() map[string][]rune {
	forms := map[string][]rune{}
	for _, block := range [][2]rune{{0xFE80, 0xFEFC}, {0xFB50, 0xFBB1}, {0xFBD3, 0xFBDC}, {0xFBDE, 0xFBE9}, {0xFBFC, 0xFBFF}} {
		for r := block[0]; r <= block[1]; r++ {
			letters := norm.NFKC.String(string(r))
			forms[letters] = append(forms[letters], r)
		}
	}
	return forms
})

// joinArabic picks each letter's form by its neighbours. The alef of a lam-alef
// is marked for removal.
func joinArabic(glyphs []glyph) {
	const lam, tatweel = 'ل', 'ـ'
	var previous *glyph // if it can join the next letter
	var previousForms []rune
	previousForm := 0
	for i := range glyphs {
		g := &glyphs[i]
		if unicode.Is(unicode.Mn, g.r) {
			continue
		}
		forms, form := arabicForms()[string(g.r)], 0
		if g.r == tatweel {
			forms = []rune{tatweel, tatweel, tatweel, tatweel}
		}
		if previous != nil && len(forms) > 1 {
			if ligature := arabicForms()[string([]rune{lam, g.r})]; previous.r == lam && ligature != nil {
				previous.r, previous.shown, g.shown = ligature[previousForm], ligature[previousForm], 0
				previous = nil
				continue
			}
			previous.shown, form = previousForms[previousForm+2], 1
		}
		if previous = nil; len(forms) > 0 {
			g.shown = forms[form]
		}
		if len(forms) == 4 {
			previous, previousForms, previousForm = g, forms, form
		}
	}
}
