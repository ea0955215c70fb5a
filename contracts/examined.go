package contracts

// Examined says how much of the user's documents was looked at. Code counts it.
type Examined struct {
	// Documents were read from the user's sources. A model was shown passages from Shown of them, and all of Whole of those.
	Documents int `json:"documents" yaml:"documents"`
	Shown     int `json:"shown" yaml:"shown"`
	Whole     int `json:"whole" yaml:"whole"`
	// Skipped are further files, which could not be read.
	Skipped int `json:"skipped" yaml:"skipped"`
}

// IsComplete reports whether everything that the user supplied was examined.
func (c Examined) IsComplete() bool { return c.Whole == c.Documents && c.Skipped == 0 }
