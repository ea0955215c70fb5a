package compendium_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"compendium"
	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/journal"
)

var record = flag.String("record", "", "start the transcripts' runs in this `folder`, wait for an agent to answer their tasks, and save its replies")

// example is the report that the README links to.
const example = "docs/example"

// transcripts are runs over testdata/harbour that a language model has answered, each task from that task alone.
// Its researcher was told to overstate three claims, so that the verifier had something to catch.
var transcripts = []struct {
	name, question string
	web            bool
	// says and lacks are what the report must and must not hold, however the model words it.
	says, lacks []string
}{
	{name: "choice", question: "Which ferry should the harbour board buy, what would it cost, and how long would the crossing take?", says: []string{"27", "22", "640"}},
	{name: "fares", question: "What does commuting by ferry cost an islander, and what will insuring the new ferry cost?", says: []string{"72", "insur"}, lacks: []string{"costs 60 euros"}},
	{name: "reliability", question: "How reliable has our ferry been, and how do the electric ferries of other islands compare?", web: true, says: []string{"4,117"}},
}

// recordedReply is one line of a transcript. A judge's ids are given anew for each call, so its reply is kept under
// the run's own, with "planted" for the false item. In a replay, that verdict goes to whichever item is planted then.
type recordedReply struct {
	// Task is the task's id without its run's prefix.
	Task      string          `json:"task"`
	WrittenBy string          `json:"written_by"`
	Reply     json.RawMessage `json:"reply"`
}

func transcriptPath(name string) string {
	return filepath.Join("testdata", "transcripts", name+".jsonl")
}

func taskName(id string) string { return id[strings.IndexByte(id, '-')+1:] }

// ownIDs returns every id that a judge's call may have shown, by its name in a transcript.
func ownIDs(attempt journal.Attempt) map[string]string {
	ids := map[string]string{"planted": ""}
	for n := range 200 {
		for _, kind := range "FPT" {
			id := fmt.Sprintf("%s-%c%02d", attempt.Invocation.Section, kind, n)
			ids[id] = id
		}
	}
	return ids
}

var shownID, ownID = regexp.MustCompile(`\b[TP]\d\d+\b`), regexp.MustCompile(`\b\w+-[FPT]\d\d+\b|"planted"`)

// repliesIn returns the text of each attempt's reply, which only the trace keeps.
func repliesIn(t *testing.T, base journal.Base) map[string]string {
	replies := map[string]string{}
	for line := range strings.Lines(read(t, base.Trace())) {
		var event journal.Event
		wantEqual(t, "decoding the trace", json.Unmarshal([]byte(line), &event), nil)
		if event.Reply != nil {
			replies[event.Attempt] = event.Reply.Text
		}
	}
	return replies
}

func underOwnIDs(attempt journal.Attempt, reply string) string {
	names := map[string]string{}
	for name, id := range ownIDs(attempt) {
		names[attempt.ShownAs(id)] = name
	}
	return shownID.ReplaceAllStringFunc(reply, func(shown string) string { return cmp.Or(names[shown], "its passage") })
}

func underShownIDs(reply string, run journal.Run, task string) string {
	attempt := run.Attempts()[slices.IndexFunc(run.Attempts(), func(a journal.Attempt) bool { return a.Task == task && a.Open() })]
	if !attempt.HasPlanted() {
		return reply
	}
	return ownID.ReplaceAllStringFunc(reply, func(id string) string {
		if id == `"planted"` {
			return strconv.Quote(attempt.ShownAs(""))
		}
		return attempt.ShownAs(id)
	})
}

func (l *lab) startTranscript(question string, web bool) {
	l.Profile, l.Sources, l.Web, l.AllowHosts = "agent", []string{"testdata/harbour"}, web, nil
	l.stopsFor(contracts.StopAwaiting)(compendium.Create(l.t.Context(), question, l.Config))
}

// A change to what agents are shown, such as the ids of passages, needs the transcripts recorded again.
func TestAModelsRecordedRepliesGiveItsReports(t *testing.T) {
	if *record != "" {
		recordTranscripts(t)
	}
	var reached []string
	for _, transcript := range transcripts {
		l := newAgentLab(t, script{})
		l.startTranscript(transcript.question, transcript.web)
		for line := range strings.Lines(read(t, transcriptPath(transcript.name))) {
			recorded := inputOf[recordedReply](t, line)
			tasks := l.tasks()
			i := slices.IndexFunc(tasks, func(task compendium.Task) bool { return taskName(task.ID) == recorded.Task })
			if i < 0 {
				t.Fatalf("%s: task %s is not waiting; record the transcripts again", transcript.name, recorded.Task)
			}
			if _, err := l.reply(tasks[i].ID, underShownIDs(string(recorded.Reply), l.run(), tasks[i].ID)); err != nil && !errors.As(err, new(*compendium.StoppedError)) {
				t.Fatalf("%s: %s: %v", transcript.name, recorded.Task, err)
			}
			reached = append(reached, tasks[i].Agent)
			for _, verdict := range []contracts.Verdict{contracts.Partial, contracts.Unsupported, contracts.Contradicted} {
				if bytes.Contains(recorded.Reply, fmt.Appendf(nil, `"verdict":%q`, verdict)) {
					reached = append(reached, string(verdict))
				}
			}
		}
		wantEqual(t, transcript.name+"'s tasks that are left", len(l.tasks()), 0)
		c := l.published()
		wantText(t, c.Overview+strings.Join(claims(c), " ")+strings.Join(c.OpenQuestions, " "), transcript.says...)
		for _, outdated := range transcript.lacks {
			if strings.Contains(c.Overview, outdated) {
				t.Errorf("%s: the answer says %q", transcript.name, outdated)
			}
		}
		wantEqual(t, transcript.name+"'s checker", c.Answer.Checked.By, "compendium-checker/agent")
		l.wantSound(l.path("report.okf"), audit.Options{Live: true, Sources: l.Sources, NoLookUps: true})
		if *update && transcript.name == "choice" {
			wantEqual(t, "writing the example", errors.Join(os.RemoveAll(example), os.CopyFS(example, os.DirFS(l.path("report.okf")))), nil)
		}
		hasTable := len(c.Answer.Tables) > 0 || slices.ContainsFunc(c.Sections, func(s contracts.Section) bool { return len(s.Text.Tables) > 0 })
		for kind, has := range map[string]bool{"table": hasTable, "disagreement": len(c.Answer.Disagreements) > 0, "not found": len(c.OpenQuestions) > 0} {
			if has {
				reached = append(reached, kind)
			}
		}
	}
	for _, want := range []string{"partial", "unsupported", "contradicted", "repairer", "targeted", "table", "disagreement", "not found"} {
		if !slices.Contains(reached, want) {
			t.Errorf("no transcript reaches %q", want)
		}
	}
}

func recordTranscripts(t *testing.T) {
	var bases []journal.Base
	for _, transcript := range transcripts {
		l := newAgentLab(t, script{})
		l.Output = filepath.Join(*record, transcript.name)
		if bases = append(bases, l.base()); !exists(l.base().State()) {
			l.startTranscript(transcript.question, transcript.web)
		}
	}
	fmt.Printf("Have an agent with no web access answer the tasks of: compendium tasks %s\n", *record)
	for i, base := range bases {
		run, err := journal.Read(base)
		for ; err == nil && run.Published == nil; run, err = journal.Read(base) {
			time.Sleep(time.Second)
		}
		if err != nil {
			t.Fatal(err)
		}
		var lines bytes.Buffer
		encoder := json.NewEncoder(&lines)
		encoder.SetEscapeHTML(false)
		replies := repliesIn(t, base)
		for _, attempt := range run.Attempts() {
			if run.Checkpoint(attempt.Invocation).Attempt == attempt.ID {
				err = errors.Join(err, encoder.Encode(recordedReply{taskName(attempt.Task), "a language model", json.RawMessage(underOwnIDs(attempt, replies[attempt.ID]))}))
			}
		}
		wantEqual(t, "encoding the replies", err, nil)
		write(t, transcriptPath(transcripts[i].name), lines.String())
	}
}
