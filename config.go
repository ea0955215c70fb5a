package compendium

import (
	"cmp"
	"strings"
	"sync"
	"time"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/journal"
	"compendium/internal/model/profile"
	"compendium/internal/run"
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
	// Formats are any of "okf", "xml", "html", "pdf", "docx", "xlsx", "csv", "bibtex" and "csl-json". The default is OKF.
	Formats []string
	// Font is a TrueType file for scripts that the PDF's own fonts lack.
	Font string
	// Library is a library folder to publish into as well.
	Library string

	// Sources are files, folders and URLs, and Scholar asks for the scholarly
	// literature. Either replaces the web unless Web is set.
	Sources []string
	Scholar bool
	Web     bool
	// Follow is an earlier report or answer. The run is told what it said, and searches its saved sources along with Sources.
	Follow string
	// KeepDraft has [CheckDraft] keep its file, as draft.EXT among the run's saved sources.
	KeepDraft bool
	// IncludeIgnored also reads the files in a folder of Sources that git ignores.
	IncludeIgnored bool
	// AllowHosts, as HOST or HOST:PORT, may be fetched at a private address.
	AllowHosts []string
	// Domains and ExcludeDomains take in their subdomains.
	Domains, ExcludeDomains []string
	// Since is the earliest publication date: YYYY, YYYY-MM or YYYY-MM-DD.
	Since string

	// Depth is how far to dig. The default is [contracts.Standard].
	Depth contracts.Depth
	// PlanFile is a plan that [Plan] wrote, to follow in the planner's place.
	PlanFile string
	// Plan is the same as a value, such as an edited [Result.Plan].
	Plan *contracts.Plan
	// Sections is how many sections to plan. With 0, the planner chooses.
	Sections int
	// Language is the report's, as a tag such as "de". The default is the topic's.
	Language string

	// Profile names the models and limits. The default is COMPENDIUM_PROFILE, or
	// else "production". Neither "agent", whose calls [Tasks] lists, nor "offline" needs a key.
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

// Recovery says how to continue a run. Everything else comes from its sidecars.
type Recovery struct {
	// AllowPaidFollowUp allows one targeted search call for the saved issues. It
	// applies to this call alone, and is never saved.
	AllowPaidFollowUp bool
	// RetryFailed grants each invocation that has run out of attempts one more,
	// and replaces a call that does not end.
	RetryFailed bool
	// Partial publishes what has been verified as a draft, with no model call.
	// The run can still be continued afterwards.
	Partial bool
	// Sources is where the run's documents are, if they have moved. The run remembers it.
	Sources []string

	Runtime
}

// BatchConfig is a Config for many topics. Its Output is a folder, and its
// MaxCost is the total for all of them, by default 5 USD for each.
type BatchConfig struct {
	Config
	// Concurrency is how many topics run at once. The default is 4.
	Concurrency int
	// Done is called as each topic ends. Neither it nor Progress is called twice at once.
	Done func(BatchItem)
}

// ReadTopics reads a file with a topic on each line. Blank lines, and lines
// that start with # and a space, are skipped.
func ReadTopics(path string) ([]string, error) {
	content, err := text.ReadFile(path)
	var topics []string
	for line := range strings.Lines(content) {
		if topic := text.OneLine(line); topic != "" && !strings.HasPrefix(topic+" ", "# ") {
			topics = append(topics, topic)
		}
	}
	return topics, err
}

// DefaultPasses is how many passes a compile allows one document.
const DefaultPasses = 10

// CompileConfig says which wiki to compile into, and how.
type CompileConfig struct {
	// Wiki is a folder that is missing, empty or the root of an OKF bundle.
	Wiki string
	// Profile is as in [Config]. With "offline", documents' own headings give the topics.
	Profile string
	// Passes is the most that one document may take, or 0 for [DefaultPasses].
	Passes int
	// Force compiles documents again even though they have not changed.
	Force bool
	// DryRun only finds the documents and their standing.
	DryRun   bool
	NoCommit bool
	// IncludeIgnored also compiles, and so commits the text of, files that git ignores.
	IncludeIgnored bool

	Runtime
}

func (c Config) order(task contracts.Task, topic string) run.Order {
	return run.Order{Web: c.Web, Follow: c.Follow, KeepDraft: c.KeepDraft, Output: c.Output, Plan: c.Plan, PlanFile: c.PlanFile, Profile: c.Profile, Request: contracts.Request{
		Task: task, Topic: topic, Formats: c.Formats, Font: c.Font, Library: c.Library,
		Sources: c.Sources, IncludeIgnored: c.IncludeIgnored, AllowHosts: c.AllowHosts,
		Depth: c.Depth, Sections: c.Sections, Language: c.Language,
		Scope: contracts.Scope{Domains: c.Domains, ExcludeDomains: c.ExcludeDomains, Since: c.Since, Scholar: c.Scholar},
	}}
}

func (c CompileConfig) order(paths []string) run.Compile {
	return run.Compile{
		Wiki: c.Wiki, Profile: c.Profile, Paths: paths, Passes: cmp.Or(c.Passes, DefaultPasses),
		Force: c.Force, DryRun: c.DryRun, NoCommit: c.NoCommit, IncludeIgnored: c.IncludeIgnored,
	}
}

func (r Runtime) environment() (profile.Environment, error) {
	return profile.LoadEnvironment(r.Getenv, r.EnvFile)
}

// options calls Progress under turn, so that it is never called twice at once.
func (r Runtime) options(turn *sync.Mutex) (run.Options, error) {
	env, err := r.environment()
	if err != nil {
		return run.Options{}, &ConfigError{err}
	}
	options := run.Options{MaxCost: r.MaxCost, TemporalAddress: r.TemporalAddress, Env: env}
	if r.Progress == nil {
		return options, nil
	}
	report := func(progress Progress) {
		turn.Lock()
		defer turn.Unlock()
		r.Progress(progress)
	}
	options.Notify = func(notice string) { report(Progress{Notice: notice}) }
	options.Reading = func(done, total int) { report(Progress{FilesRead: done, Files: total}) }
	options.Watch = func(base journal.Base, now journal.Run, elapsed time.Duration) {
		report(progressOf(base, now, elapsed))
	}
	return options, nil
}
