package compendium_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"compendium"
	"compendium/contracts"
	"compendium/internal/model/agent"
	"compendium/internal/testenv/fakeprovider"
)

func newAgentLab(t *testing.T, s script) *lab {
	l := newLab(t, s)
	l.Profile, l.env = "agent", nil
	return l
}

func (l *lab) tasks() []compendium.Task {
	l.t.Helper()
	tasks, err := compendium.Tasks(l.t.Context(), l.dir, l.Runtime)
	if err != nil {
		l.t.Fatal(err)
	}
	return tasks
}

func (l *lab) reply(id, reply string) (*compendium.Result, error) {
	return compendium.Reply(l.t.Context(), l.dir, id, reply, l.Runtime)
}

// answerOf is what the stand-in's agents reply to a task.
func (l *lab) answerOf(task compendium.Task) string {
	return l.AnswerTask(task.Agent, string(task.Input), task.Search)
}

// answerAll answers all the waiting tasks at the same moment, until none is left.
func (l *lab) answerAll() (last *compendium.Result) {
	l.t.Helper()
	for tasks := l.tasks(); len(tasks) > 0; tasks = l.tasks() {
		var agents sync.WaitGroup
		var mu sync.Mutex
		for _, task := range tasks {
			agents.Go(func() {
				result, err := l.reply(task.ID, l.answerOf(task))
				mu.Lock()
				defer mu.Unlock()
				if stopped, ok := errors.AsType[*compendium.StoppedError](err); err == nil {
					last = result
				} else if !ok && !errors.As(err, new(*compendium.RefusedError)) || ok && stopped.Failed() {
					l.t.Errorf("%s: %v", task.ID, err)
				}
			})
		}
		if agents.Wait(); l.t.Failed() {
			l.t.FailNow()
		}
	}
	return last
}

func (l *lab) wantRefusal(id, reply string, parts ...string) {
	l.t.Helper()
	if _, err := l.reply(id, reply); !errors.As(err, new(*compendium.RefusedError)) {
		l.t.Errorf("the reply %.60q gave %v, want a refusal", reply, err)
	} else {
		wantText(l.t, err.Error(), parts...)
	}
}

func TestAgentsAnswerARunsTasksSideBySide(t *testing.T) {
	l := newAgentLab(t, script{Sections: 3, Answer: scripts(needsRepair(), resolves(contracts.NeedsResearch)).Answer})
	stopped := l.stopsFor(contracts.StopAwaiting)(l.create())
	wantEqual(t, "what to do", stopped.Continue, "compendium tasks "+l.base().State())
	result := l.answerAll()

	wantEqual(t, "findings", result.Findings, contracts.Tally{Verified: 9, Dropped: 1})
	if cost := result.Cost; !cost.NotMetered || cost.USD.Valid || cost.Calls != len(l.Billed()) {
		t.Errorf("cost = %+v, for %d answers", cost, len(l.Billed()))
	}
	wantText(t, strings.Join(l.published().Methodology, " "), "An agent outside the program answered", "not metered")
	wantText(t, read(t, l.base().Costs()), `"not_metered"`)
	for _, answered := range l.Billed() {
		wantEqual(t, answered.Schema+" may search", answered.Search, answered.Schema == manager || answered.Schema == researcher || answered.Schema == targeted)
	}
	l.wantBilled(1, targeted)
	wantEqual(t, "the mailbox remains", exists(l.base().Mailbox()), false)
}

func TestTasksWaitsForAReplyThatIsAtWork(t *testing.T) {
	l := newAgentLab(t, script{})
	l.Sources, l.Sections = []string{privateNotes(t)}, 1
	l.stopsFor(contracts.StopAwaiting)(l.create())
	plan := l.tasks()[0]
	// This is another agent's reply, after it has saved its answer and taken the run.
	release, err := l.base().Own()
	if err == nil {
		err = agent.Mailbox(l.base().Mailbox()).Answer(strings.TrimSuffix(filepath.Base(plan.File), ".json"), l.answerOf(plan))
	}
	wantEqual(t, "answering", err, nil)
	impatient, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if tasks, err := compendium.Tasks(impatient, l.dir, l.Runtime); err == nil {
		t.Errorf("it said that %d tasks wait", len(tasks))
	}
	time.AfterFunc(100*time.Millisecond, release)
	if tasks := l.tasks(); len(tasks) != 1 || tasks[0].Agent != "researcher" {
		t.Errorf("the tasks are %+v", tasks)
	}
}

func TestAPageThatAnAgentCitesCountsOnlyIfWeCanReadIt(t *testing.T) {
	l := newAgentLab(t, script{Sections: 1})
	l.SetScript(on(researcher, "", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(b *contracts.SectionBrief) {
			b.Findings = append(b.Findings, fakeprovider.Finding(l.PageURL("invented"), "Recycling is free."))
		})
	}))
	l.Sections = 1
	l.stopsFor(contracts.StopAwaiting)(l.create())
	wantEqual(t, "findings", l.answerAll().Findings, contracts.Tally{Verified: 3, Dropped: 1})
}

func TestABadReplyIsRefusedAndLosesNothing(t *testing.T) {
	newAgentLab(t, script{}).wantRefusal("any", strings.Repeat(" ", 2<<20), "longer than 1 MiB")
	l := newAgentLab(t, script{})
	l.Sources, l.Sections = []string{privateNotes(t)}, 2
	l.stopsFor(contracts.StopAwaiting)(l.create())
	plan := l.tasks()[0]
	sound := l.answerOf(plan)
	l.wantRefusal("zzzz-plan", sound, "no task", "compendium tasks")
	l.wantRefusal(plan.ID+"x", sound, "no task")
	for reply, want := range map[string]string{
		"": "not a JSON object", "Sure!": "not a JSON object", sound[:40]: "not a JSON object", "{}": "lacks title, sections",
		strings.Replace(sound, "guiding_questions", "questions", 1): `unknown field "questions"`,
		`{"title":"","sections":[]}`:                                "title is missing or empty",
		`{"title":"T","sections":[{"title":"One"}]}`:                "must have exactly 2",
		`{"title":"T","sections":[{"title":"Two"}]}`:                "must have exactly 2",
		`{"title":"T","sections":[{"title":"Three"}]}`:              "must have exactly 2",
		`{"title":"T","sections":[{"title":"Four"}]}`:               "must have exactly 2",
	} {
		l.wantRefusal(plan.ID, reply, want, "send it again")
		wantEqual(t, "the task that waits", l.tasks()[0].ID, plan.ID)
	}
	l.stopsFor(contracts.StopAwaiting)(l.reply(plan.ID, "```json\n"+sound+"\n```"))
	l.wantRefusal(plan.ID, sound, "answered already")
	wantEqual(t, "tasks", len(l.tasks()), 2)
	l.wantRefusal(l.tasks()[0].ID, sound, "unknown field")
	l.answerAll()
	l.wantRefusal(plan.ID, sound, "answered already")
	wantEqual(t, "locks remain", exists(l.base().Evidence()+"/.locks"), false)
}

func TestWhatCodeWouldRejectIsRefusedAtOnce(t *testing.T) {
	l := newAgentLab(t, script{})
	l.Sources, l.Sections = []string{l.path("notes.md")}, 1
	write(t, l.Sources[0], "# Collection\n\nBattery collection costs 40 euros a tonne.\n")
	l.stopsFor(contracts.StopAwaiting)(l.create())
	for tasks := l.tasks(); len(tasks) > 0; tasks = l.tasks() {
		task := tasks[0]
		sound := l.answerOf(task)
		switch dearer := strings.Replace(sound, "costs 40 euros", "costs 40 dollars", 1); task.Agent {
		case "researcher":
			l.wantRefusal(task.ID, dearer, "Battery collection costs 40 dollars", "there it is 40 €", "send it again")
			l.wantRefusal(task.ID, strings.ReplaceAll(sound, "notes.md", "other.md"), "neither search nor the user supplied")
		case "synthesizer":
			if len(l.Billed(synthesizer)) == 1 {
				// A program that cannot mend its reply still gets on.
				l.wantRefusal(task.ID, dearer, "lack a figure in the text: 40")
				sound = dearer
			}
		case "verifier", "checker":
			if trace := read(t, l.base().Trace()); strings.Contains(trace, `"planted"`) {
				t.Errorf("the trace names the planted item")
			}
		}
		if _, err := l.reply(task.ID, sound); errors.As(err, new(*compendium.RefusedError)) {
			t.Fatalf("%s: %v", task.ID, err)
		}
	}
	wantEqual(t, "the answer", l.published().Overview, "Battery collection costs 40 euros a tonne.")
	l.wantBilled(0, writer)
}

func TestAnAgentThatPassesEverythingVerifiesNothing(t *testing.T) {
	l := newAgentLab(t, script{Sections: 1, Answer: fakeprovider.PassEverything})
	l.stopsFor(contracts.StopAwaiting)(l.create())
	wantEqual(t, "findings", l.answerAll().Findings, contracts.Tally{Unverified: 3})
	l.wantBilled(3, verifier)
}

func TestAReplyThatIsKilledAtAnyWriteIsRecovered(t *testing.T) {
	for step := 1; ; step += 3 {
		l := newAgentLab(t, script{})
		l.Sources, l.Sections = []string{privateNotes(t)}, 1
		l.stopsFor(contracts.StopAwaiting)(l.create())
		plan := l.tasks()[0]
		restore := l.failAt(step, true)
		_, _ = l.reply(plan.ID, l.answerOf(plan))
		if restore() < step {
			return
		}
		if tasks := l.tasks(); len(tasks) == 1 && tasks[0].ID == plan.ID {
			l.stopsFor(contracts.StopAwaiting)(l.reply(plan.ID, l.answerOf(plan)))
		}
		if tasks := l.tasks(); len(tasks) != 1 || tasks[0].Agent != "researcher" {
			t.Fatalf("after a crash at step %d, the tasks are %+v", step, tasks)
		}
	}
}

func TestAnAgentPlansRefreshesAndCompiles(t *testing.T) {
	l := newAgentLab(t, script{})
	l.Output = l.path("plan")
	l.stopsFor(contracts.StopAwaiting)(compendium.Plan(t.Context(), topic, l.Config))
	wantEqual(t, "the plan", l.answerAll().Paths, []string{l.path("plan.yaml")})

	l.Output, l.PlanFile = l.path("report"), l.path("plan.yaml")
	l.stopsFor(contracts.StopAwaiting)(l.create())
	l.answerAll()
	_, is := l.revise("sorting")
	l.PlanFile = ""
	l.stopsFor(contracts.StopAwaiting)(l.refresh(l.path("report.okf")))
	wantEqual(t, "what was added", l.answerAll().Changes[0].Added, []string{is})

	write(t, l.path("docs/vans.md"), "# Vans\n\nThe vans run on weekdays.\n")
	l.SetScript(compiler(nil))
	l.stopsFor(contracts.StopAwaiting)(compendium.Compile(t.Context(), []string{l.path("docs")}, compendium.CompileConfig{
		Wiki: l.path(".llm-wiki"), Profile: "agent", NoCommit: true, Runtime: l.Runtime,
	}))
	wantEqual(t, "documents compiled", len(l.answerAll().Compiled.Coverage), 1)
	wantText(t, read(t, l.path(".llm-wiki/concepts/vans.md")), "The vans run on weekdays.")
}
