package contracts

import "fmt"

// Examined says how much of the user's documents was looked at. Code counts it.
type Examined struct {
	// Documents were read from the user's sources. A model was shown passages from Shown of them, and all of Whole of those.
	Documents int `json:"documents" yaml:"documents"`
	Shown     int `json:"shown" yaml:"shown"`
	Whole     int `json:"whole" yaml:"whole"`
	// Skipped are further files, which could not be read.
	Skipped int `json:"skipped" yaml:"skipped"`
	// Unseen names the likely pages whose pictures nobody looked at, as in "a.pdf, p. 5, 9".
	Unseen string `json:"pictures_not_seen,omitempty" yaml:"pictures_not_seen,omitempty"`
}

// IsComplete reports whether everything that the user supplied was examined.
func (c Examined) IsComplete() bool { return c.Whole == c.Documents && c.Skipped == 0 }

// Where says in English what was looked at, as in "passages from 27 of 83 documents". It is empty if the user gave none.
func (c Examined) Where() string {
	if c.Documents == 0 {
		return ""
	}
	where := fmt.Sprintf("passages from %d of %d documents", c.Shown, c.Documents)
	if c.Whole == c.Documents {
		where = "the whole of every document that was read"
	}
	if c.Skipped > 0 {
		where += fmt.Sprintf("; files that could not be read: %d", c.Skipped)
	}
	if c.Unseen != "" {
		where += "; pictures not looked at: " + c.Unseen
	}
	return where
}
