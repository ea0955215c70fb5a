package report

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"gopkg.in/yaml.v3"

	"compendium/contracts"
	"compendium/internal/base/language"
	"compendium/internal/evidence/checker"
	"compendium/internal/journal"
)

// phrases are the sentences that code writes into a report, as format strings.
type phrases struct {
	Web         string `yaml:"web"`
	Scholar     string `yaml:"scholar"`
	OpenCopies  string `yaml:"open_copies"`
	Retracted   string `yaml:"retracted"`
	Outage      string `yaml:"outage"`
	Supplied    string `yaml:"supplied"`
	Extractive  string `yaml:"extractive"`
	Saved       string `yaml:"saved"`
	Checked     string `yaml:"checked"`
	FollowUp    string `yaml:"follow_up"`
	Tally       string `yaml:"tally"`
	Domains     string `yaml:"domains"`
	Excluded    string `yaml:"excluded"`
	Since       string `yaml:"since"`
	Refreshed   string `yaml:"refreshed"`
	Gap         string `yaml:"gap"`
	NoSynthesis string `yaml:"no_synthesis"`

	Matches        string `yaml:"matches"`
	Lacks          string `yaml:"lacks"`
	AllLack        string `yaml:"all_lack"`
	Skipped        string `yaml:"skipped"`
	AgentChecked   string `yaml:"agent_checked"`
	Agent          string `yaml:"agent"`
	Deep           string `yaml:"deep"`
	NearCap        string `yaml:"near_cap"`
	Quoted         string `yaml:"quoted"`
	Unverified     string `yaml:"unverified"`
	Sentences      string `yaml:"sentences"`
	Shortened      string `yaml:"shortened"`
	Unchecked      string `yaml:"unchecked"`
	Planted        string `yaml:"planted"`
	FooledVerifier string `yaml:"fooled_verifier"`
	FooledChecker  string `yaml:"fooled_checker"`

	LookedAt     string `yaml:"looked_at"`
	Whole        string `yaml:"whole"`
	AllWhole     string `yaml:"all_whole"`
	Unread       string `yaml:"unread"`
	Unseen       string `yaml:"unseen"`
	Searched     string `yaml:"searched"`
	AmongSeen    string `yaml:"among_seen"`
	DoesNotApply string `yaml:"does_not_apply"`
}

//go:embed phrases.yaml
var phrasesYAML []byte

var phrasebook = sync.OnceValue(func() map[string]phrases {
	var book map[string]phrases
	if err := yaml.Unmarshal(phrasesYAML, &book); err != nil {
		panic(err) // embedded, and read by the tests
	}
	return book
})

func phrasesFor(tag string) phrases {
	if say, ok := phrasebook()[language.Base(tag)]; ok {
		return say
	}
	return phrasebook()["en"]
}

// methodology says what really happened. It leaves out retries and crashes,
// which change what a run costs but not what it found.
func methodology(say phrases, run journal.Run, records []Record, written account, coverage string) []string {
	// A refresh counts the documents anew. Some stored reports call every document read.
	supplied, _, _ := strings.Cut(say.Supplied, "%")
	steps := slices.DeleteFunc(slices.Clone(earlier(run).Methodology), func(step string) bool {
		return step == earlier(run).CoverageNote || strings.HasPrefix(step, supplied)
	})
	add := func(applies bool, step string) {
		if applies && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	request, scope, tally := run.Request, run.Request.Scope, Tally(records)
	var titles []string
	words := 0
	for _, record := range records {
		titles, words = append(titles, record.Title), max(words, record.Words)
	}
	add(request.Refresh != nil, fmt.Sprintf(say.Refreshed, run.CreatedAt.Format(time.DateOnly), strings.Join(titles, "; ")))
	add(request.Web(), say.Web)
	for _, step := range literatureSteps(say, run) {
		add(true, step)
	}
	add(coverage != "", coverage)
	add(len(request.SkippedKinds) > 0, fmt.Sprintf(say.Skipped, strings.Join(request.SkippedKinds, "; ")))
	add(len(scope.Domains) > 0, fmt.Sprintf(say.Domains, strings.Join(scope.Domains, ", ")))
	add(len(scope.ExcludeDomains) > 0, fmt.Sprintf(say.Excluded, strings.Join(scope.ExcludeDomains, ", ")))
	add(scope.Since != "", fmt.Sprintf(say.Since, scope.Since))
	add(true, say.Saved)
	add(slices.ContainsFunc(run.Attempts(), func(a journal.Attempt) bool { return a.Unmetered }), say.Agent)
	if run.Profile.Offline() {
		add(true, say.Extractive)
		return append(steps, fmt.Sprintf(say.Quoted, tally.Quoted))
	}
	researchers := models(run, append(request.Channels(), contracts.StageTargeted, contracts.StageRepair)...)
	verifiers := models(run, contracts.StageVerify)
	add(verifiers != "", say.whoChecked(researchers, verifiers, words))
	reviews := slices.DeleteFunc(run.Keys(contracts.StageGaps), func(key contracts.Key) bool { return run.ModelOf(key) == "" })
	add(len(reviews) > 0, fmt.Sprintf(say.Deep, len(reviews)))
	add(run.Done(contracts.StageTargeted.Key()), say.FollowUp)
	add(NearCap(run), say.NearCap)
	steps = append(steps, fmt.Sprintf(say.Tally, tally.Verified, tally.Repaired, tally.Unconfirmed, tally.Dropped))
	add(tally.Unverified > 0, fmt.Sprintf(say.Unverified, tally.Unverified))
	add(written.passed+written.leftOut > 0, fmt.Sprintf(say.Sentences, written.passed, written.sentBack, written.leftOut))
	add(written.shortened, say.Shortened)
	add(written.unchecked, say.Unchecked)
	caught, planted := trials(run)
	add(planted > 0, fmt.Sprintf(say.Planted, caught, planted))
	return steps
}

// whoChecked names the models that wrote and checked the findings. An outside agent has no name, only a role.
func (say phrases) whoChecked(researchers, verifiers string, words int) string {
	if agent := string(contracts.AgentAPI); researchers == agent && verifiers == agent {
		return fmt.Sprintf(say.AgentChecked, words)
	}
	return fmt.Sprintf(say.Checked, researchers, verifiers, words)
}

// marks are the fields that the outputs of several stages have in common.
type marks struct {
	NearCap bool `json:"near_cap"`
	Fooled  bool `json:"fooled"`
}

// NearCap reports whether the run dug less than it would have, in order to finish under its cap.
func NearCap(run journal.Run) bool {
	return slices.ContainsFunc(run.Keys(append(run.Request.Channels(), contracts.StageGaps)...), func(key contracts.Key) bool {
		marked, _ := journal.Output[marks](run, key) // one that cannot be decoded has stopped the run
		return marked.NearCap
	})
}

// trials counts the planted items on which a judge gave a verdict, and those that it caught.
func trials(run journal.Run) (caught, planted int) {
	for _, attempt := range run.Attempts() {
		if attempt.Problem == checker.ErrFooled.Error() {
			planted++
		} else if attempt.HasPlanted() && run.Checkpoint(attempt.Invocation).Attempt == attempt.ID {
			planted++
			if marked, _ := journal.Output[marks](run, attempt.Invocation); !marked.Fooled {
				caught++
			}
		}
	}
	return caught, planted
}

// models names the models whose replies the stages accepted. A run may change model on the way.
func models(run journal.Run, stages ...contracts.Stage) string {
	var names []string
	for _, key := range run.Keys(stages...) {
		if name := run.ModelOf(key); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
