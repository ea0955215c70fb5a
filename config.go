package compendium

import (
	"compendium/internal/profile"
	"compendium/pricing"
)

// Config says how to research a topic and what to write. The zero Config
// searches the web with the production profile, spends at most 5 USD, and writes
// OKF in the working directory.
type Config struct {
	// Output is the path that every file is named after; an extension is ignored.
	// The default is the topic's slug and the time. If it ends in a separator, it
	// is the folder for that default name.
	Output string
	// Formats are any of "okf", "xml", "html" and "pdf". The default is OKF.
	Formats []string
	// Font is a TrueType file for scripts that the PDF's own fonts lack.
	Font string
	// Library is a library folder to publish into as well.
	Library string

	// Sources are files, folders and URLs. They replace the web unless Web is set.
	Sources []string
	Web     bool
	// AllowHosts, as HOST or HOST:PORT, may be fetched at a private address.
	AllowHosts []string
	// Domains and ExcludeDomains take in their subdomains.
	Domains, ExcludeDomains []string
	// Since is the earliest publication date: YYYY, YYYY-MM or YYYY-MM-DD.
	Since string

	// PlanFile is a plan that [Plan] wrote, to follow in the planner's place.
	PlanFile string
	// Sections is how many sections to plan. With 0, the planner chooses.
	Sections int
	// Language is the report's, as a tag such as "de". The default is the topic's.
	Language string

	// Profile names the models and limits. The default is COMPENDIUM_PROFILE, or
	// else "production". The "offline" profile needs Sources and no key.
	Profile string

	Runtime
}

// Runtime is what belongs to one call, and may differ when a run is recovered.
type Runtime struct {
	// MaxCost caps the whole run, recoveries included. Unset, it is 5 USD for a
	// new run, and unchanged for a recovered one.
	MaxCost pricing.Cap
	// TemporalAddress is a cluster's frontend. Its workers hold the keys, and
	// must see the output folder at the same path.
	TemporalAddress string
	// Getenv looks up keys and settings. The default is [os.Getenv].
	Getenv func(string) string
	// EnvFile, if it is named and exists, supplies what Getenv does not.
	EnvFile string
	// Progress is called whenever the run moves on, one call at a time.
	Progress func(Progress)
}

func (r Runtime) environment() (profile.Environment, error) {
	return profile.LoadEnvironment(r.Getenv, r.EnvFile)
}

func (r Runtime) notify(notices ...string) {
	for _, notice := range notices {
		if r.Progress != nil && notice != "" {
			r.Progress(Progress{Notice: notice})
		}
	}
}
