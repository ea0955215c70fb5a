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
	"compendium/internal/grounding"
	"compendium/internal/journal"
	"compendium/internal/language"
)

// phrases are the sentences that code writes into a report, as format strings.
type phrases struct {
	Web         string `yaml:"web"`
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
func methodology(say phrases, run journal.Run, records []Record, c *contracts.Compendium) []string {
	steps := slices.Clone(earlier(run).Methodology)
	add := func(applies bool, step string) {
		if applies && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	request, scope, tally := run.Request, run.Request.Scope, Tally(records)
	var titles []string
	words := grounding.MaxWords
	for _, record := range records {
		titles = append(titles, record.Title)
		if len(record.Findings) > 0 {
			words = min(words, record.Words)
		}
	}
	add(request.Refresh != nil, fmt.Sprintf(say.Refreshed, run.CreatedAt.Format(time.DateOnly), strings.Join(titles, "; ")))
	add(request.Web(), say.Web)
	add(request.Documents > 0, fmt.Sprintf(say.Supplied, request.Documents, request.Skipped))
	add(len(scope.Domains) > 0, fmt.Sprintf(say.Domains, strings.Join(scope.Domains, ", ")))
	add(len(scope.ExcludeDomains) > 0, fmt.Sprintf(say.Excluded, strings.Join(scope.ExcludeDomains, ", ")))
	add(scope.Since != "", fmt.Sprintf(say.Since, scope.Since))
	add(true, say.Saved)
	add(c.Extractive, say.Extractive)
	writers := models(run, contracts.StageResearch, contracts.StageRead, contracts.StageTargeted, contracts.StageRepair)
	verifiers := models(run, contracts.StageVerify, contracts.StageFinalVerify)
	add(verifiers != "", fmt.Sprintf(say.Checked, writers, verifiers, words))
	add(run.Done(contracts.StageTargeted.Key()), say.FollowUp)
	return append(steps, fmt.Sprintf(say.Tally, tally.Verified, tally.Repaired, tally.Unconfirmed, tally.Dropped))
}

// models names the models whose replies the stages accepted. A run may change model on the way.
func models(run journal.Run, stages ...contracts.Stage) string {
	var names []string
	for key := range run.Checkpoints {
		if _, stage := key.Split(); slices.Contains(stages, stage) && run.ModelOf(key) != "" {
			names = append(names, run.ModelOf(key))
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// wants is what the verifier said that an incomplete section lacks.
func (r Record) wants() []string {
	if r.Report == nil || r.Resolution == contracts.NeedsRepair {
		return nil
	}
	return grounding.Plain(r.Report.Issues)
}
