package contracts

// Depth is how far a run digs. The zero Depth is Standard.
type Depth string

// The depths.
const (
	Quick    Depth = "quick"
	Standard Depth = "standard"
	Deep     Depth = "deep"
)

// MostGaps is how many of the critic's questions one pass researches.
const MostGaps = 8

// Rounds is how many times, in one pass, a researcher may be given text that code retrieved.
func (d Depth) Rounds() int {
	if d == Quick {
		return 1
	}
	return 3
}

// Passes is the most times that a section is researched, the targeted search aside.
func (d Depth) Passes() int {
	if d == Deep {
		return 3
	}
	return 1
}

// Papers is how many scholarly works are read on the topic as a whole.
func (d Depth) Papers() int {
	switch d {
	case Quick:
		return 6
	case Deep:
		return 24
	}
	return 12
}
