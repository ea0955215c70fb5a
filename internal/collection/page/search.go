package page

import (
	"bytes"
	"slices"
)

// A search gives a page's words their roles. A page need not paint a quote in one piece, so the longest
// stretch of words that spells a part of it is placed first, and then the longest of what is left.
type search struct {
	words []word
	// wanted has the keys of the quote and its context, with a zero in place of what is placed. Roles has the role of each byte.
	wanted []byte
	roles  []Role
	placed []stretch
}

// A stretch is the words from first up to end, which spell what is wanted from one offset to another.
type stretch struct{ first, end, from, to int }

func (t stretch) size() int { return t.to - t.from }

func (s *search) want(words string, role Role) {
	key := keyOf(words)
	s.wanted, s.roles = append(s.wanted, key...), append(s.roles, slices.Repeat([]Role{role}, len(key))...)
}

// endRow keeps a stretch from running on, since quoted rows need not be neighbours.
func (s *search) endRow() { s.wanted, s.roles = append(s.wanted, 0), append(s.roles, 0) }

func (s *search) placeAll() {
	for {
		best, least, all := stretch{}, 0, s.stretches()
		for _, t := range all {
			if t.size() < best.size() {
				continue
			}
			// Words that stand twice on a page are told apart only by what is placed already.
			isRival := func(other stretch) bool { return other != t && other.from <= t.from && t.to <= other.to }
			if distance, fits := s.fit(t); fits && (t.size() > best.size() || distance < least) && (s.placed != nil || !slices.ContainsFunc(all, isRival)) {
				best, least = t, distance
			}
		}
		if best.size() == 0 {
			return
		}
		for i, at := best.first, best.from; i < best.end; i++ {
			if w := &s.words[i]; len(w.key) == 0 {
				w.role = min(s.roles[at-1], s.roles[min(at, best.to-1)]) // a blank is lit only between words that are
			} else {
				w.role, at = slices.Max(s.roles[at:at+len(w.key)]), at+len(w.key)
			}
		}
		clear(s.wanted[best.from:best.to])
		s.placed = append(s.placed, best)
	}
}

// stretches returns all that words without a role can spell.
func (s *search) stretches() (all []stretch) {
	for first, w := range s.words {
		for from := 0; len(w.key) > 0 && w.role == 0; from++ {
			i := bytes.Index(s.wanted[from:], w.key)
			if from += i; i < 0 {
				break
			}
			if before := s.words[max(first-1, 0)]; first > 0 && before.role == 0 && len(before.key) > 0 && bytes.HasSuffix(s.wanted[:from], before.key) {
				continue // it is the end of a longer one
			}
			t := stretch{first, first, from, from}
			for ; t.end < len(s.words) && s.words[t.end].role == 0 && bytes.HasPrefix(s.wanted[t.to:], s.words[t.end].key); t.end++ {
				t.to += len(s.words[t.end].key)
			}
			all = append(all, t)
		}
	}
	return all
}

// fit returns how many words lie between t and what is placed. Words could match by chance far from that,
// so there they must be a long part of the quote itself, or a whole row on the right side of the first that was placed.
func (s *search) fit(t stretch) (distance int, fits bool) {
	const near, long = 3, 16
	isQuoted := slices.Max(s.roles[t.from:t.to]) >= Unlit
	isRow := (t.from == 0 || s.roles[t.from-1] == 0) && t.to < len(s.roles) && s.roles[t.to] == 0
	if s.placed == nil {
		return 0, isQuoted || isRow
	}
	distance = len(s.words)
	for _, p := range s.placed {
		distance = min(distance, max(t.first-p.end, p.first-t.end))
	}
	if isRow {
		return distance, t.from < s.placed[0].from == (t.first < s.placed[0].first)
	}
	isLong := isQuoted && t.size() >= long
	if !s.isTable() {
		return distance, distance <= near || isLong
	}
	// The cells that are painted next to a row may be another row's, so a piece of a row must be level with the rest.
	first := s.words[t.first]
	if slices.ContainsFunc(s.words, func(w word) bool {
		return w.role >= Unlit && w.page == first.page && w.Box.Top < first.Box.Bottom && first.Box.Top < w.Box.Bottom
	}) {
		return 0, true
	}
	return distance, isLong
}

func (s *search) isTable() bool { return slices.Contains(s.roles, 0) }

// missing returns the share of the bytes in some role that are not placed.
func (s *search) missing(role Role) float64 {
	left, all := 0.0, 0.0
	for i, b := range s.wanted {
		if s.roles[i] == role {
			left, all = left+float64(min(b, 1)), all+1
		}
	}
	return left / max(all, 1)
}

// isWhole reports that another page could add nothing: the quote, or each of its rows, is one stretch.
func (s *search) isWhole() bool {
	pieces := slices.DeleteFunc(slices.Clone(s.placed), func(t stretch) bool { return !slices.Contains(s.roles[t.from:t.to], Lit) })
	return s.missing(Lit)+s.missing(Unlit) == 0 && (len(pieces) == 1 || s.isTable())
}

// isFound allows for marks that our text adds, and for raised letters that are painted apart.
func (s *search) isFound() bool {
	return s.placed != nil && max(s.missing(Lit), s.missing(Unlit)) <= 0.2
}
