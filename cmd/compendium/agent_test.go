package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"compendium"
	"compendium/internal/testenv"
	"compendium/internal/testenv/fakeprovider"
)

func (s shell) writeNotes() {
	// Long enough that a researcher's task takes more than one page.
	notes := "# Notes\n\nBattery collection costs 40 euros a tonne.\n\nBattery sorting costs 25 euros a tonne.\n\n"
	for week := range 400 {
		notes += fmt.Sprintf("In week %d, battery collection and battery sorting cost %d euros at depot %d.\n\n", week, 1000+7*week, week%9)
	}
	if err := os.WriteFile(filepath.Join(s.dir, "notes.md"), []byte(notes), 0o666); err != nil {
		s.t.Fatal(err)
	}
}

func exitOf(cmd *exec.Cmd) (code int, output string) {
	combined, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(combined)
}

func TestAnAgentWithAShellTakesAQuestionToAReport(t *testing.T) {
	s := newShell(t, fakeprovider.Script{Sections: 1})
	s.writeNotes()
	code, output := exitOf(s.command("create", "Battery recycling", "--sources", "notes.md", "--profile", "agent", "-o", "out/report", "--json"))
	if code != exitStopped || !strings.Contains(output, `"reason": "awaiting_replies"`) {
		t.Fatalf("exit %d\n%s", code, output)
	}
	for code == exitStopped {
		var tasks []compendium.Task
		if listed, err := s.command("tasks", "--json").Output(); err != nil || json.Unmarshal(listed, &tasks) != nil || len(tasks) == 0 {
			t.Fatalf("tasks: %v\n%s", err, listed)
		}
		reply := func(text string) (int, string) {
			cmd := s.command("reply", tasks[0].ID)
			cmd.Stdin = strings.NewReader(text)
			return exitOf(cmd)
		}
		if tasks[0].Agent == "planner" {
			if code, output := reply("{}"); code != exitProblems || !strings.Contains(output, "lacks title") {
				t.Errorf("exit %d\n%s", code, output)
			}
		}
		code, output = reply(s.AnswerTask(tasks[0].Agent, string(tasks[0].Input), tasks[0].Search))
	}
	if code != 0 || !strings.Contains(output, "not metered") || strings.Contains(output, "$0") {
		t.Errorf("exit %d\n%s", code, output)
	}
	s.run(s.command("audit", "out/report.okf"))
}

// researchReply has the fields of every research tool's reply.
type researchReply struct {
	Run, State, Message, Answer, Cost string
	Paths                             []string
	Coverage                          struct{ Documents, Shown int }
	Tasks                             []struct{ ID, Agent string }
	Page                              struct {
		Text string
		Next int `json:"next_offset"`
	}
}

// researchClient returns a function that calls a tool of the real server. Its second result is the tool's error.
func (s shell) researchClient(flags ...string) func(tool, arguments string) (researchReply, string) {
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(s.t.Context(), &mcp.CommandTransport{Command: s.command(append([]string{"mcp", "--research"}, flags...)...)}, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = session.Close() })
	return func(tool, arguments string) (reply researchReply, problem string) {
		result, err := session.CallTool(s.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil {
			return reply, err.Error()
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			return reply, text
		}
		if err := json.Unmarshal([]byte(text), &reply); err != nil {
			s.t.Fatal(err)
		}
		return reply, ""
	}
}

// inProject moves the shell out of its home folder, in which a server reads nothing.
func inProject(s shell) shell {
	s.home, s.dir = s.dir, s.t.TempDir()
	s.writeNotes()
	return s
}

func TestAnMCPClientIsTheModel(t *testing.T) {
	s := inProject(newShell(t, fakeprovider.Script{Sections: 1}))
	call := s.researchClient()
	if err := os.Symlink(s.home, filepath.Join(s.dir, "out")); err != nil {
		t.Skip(err)
	}
	for _, outside := range []string{`"sources":["../"]`, `"sources":["out"]`, `"output":"../report"`, `"output":"out/new/report"`, `"output":".git/hooks/x"`, `"max_cost":99`} {
		if _, problem := call("start_research", `{"question":"Battery recycling",`+outside+`}`); problem == "" {
			t.Errorf("%s was not refused", outside)
		}
	}
	status, problem := call("start_research", `{"question":"Battery recycling","sources":["."],"depth":"quick"}`)
	mostPages := 0
	for problem == "" && status.State == "awaiting_replies" {
		task, text := status.Tasks[0], ""
		for offset, pages := 0, 1; ; pages++ {
			read, _ := call("next_tasks", fmt.Sprintf(`{"id":%q,"offset":%d}`, task.ID, offset))
			if text, offset, mostPages = text+read.Page.Text, read.Page.Next, max(mostPages, pages); offset == 0 {
				break
			}
		}
		if _, refusal := call("submit_reply", fmt.Sprintf(`{"id":%q,"reply":"{}"}`, task.ID)); !strings.Contains(refusal, "lacks") {
			t.Errorf("an empty reply gave %q", refusal)
		}
		_, input, _ := strings.Cut(text, "\nINPUT\n")
		status, problem = call("submit_reply", fmt.Sprintf(`{"id":%q,"reply":%s}`, task.ID, s.AnswerTask(task.Agent, input, false)))
	}
	if again, _ := call("research_status", "{}"); problem != "" || status.State != "finished" || status.Answer == "" || again.Answer != status.Answer || mostPages < 2 {
		t.Fatalf("%+v, %s; the longest task had %d pages", status, problem, mostPages)
	}
	if n := status.Coverage; n.Shown == 0 || !strings.Contains(status.Answer, fmt.Sprintf("Passages from %d of %d documents", n.Shown, n.Documents)) {
		t.Errorf("coverage = %+v, beside: %s", n, status.Answer)
	}
	s.run(s.command("audit", status.Paths[0]))
}

func TestAnMCPClientCannotSpendPastTheServersCap(t *testing.T) {
	script := wantsResearch()
	asks := script.Answer
	script.Answer = func(call fakeprovider.Call, answer *fakeprovider.Answer) {
		asks(call, answer)
		answer.Usage.OutputTokens = 10_000
	}
	s := inProject(newShell(t, script))
	call := s.researchClient("--profile", "production", "--max-cost", "1")
	for _, want := range []string{"only if you approve it", "cap is spent"} {
		status, problem := call("start_research", `{"question":"Battery recycling, `+want+`","sources":["notes.md"]}`)
		testenv.WaitFor(t, "the run", func() bool {
			status, problem = call("research_status", fmt.Sprintf(`{"run":%q}`, status.Run))
			return status.State != "working"
		})
		if status.State != "stopped" || !strings.Contains(status.Message, want) {
			t.Errorf("%+v, %s", status, problem)
		}
	}
	if calls := len(s.Billed()); calls > 9 {
		t.Errorf("%d calls of ten cents each were billed", calls)
	}
}
