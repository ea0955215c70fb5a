package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/testenv/fakeprovider"
)

const (
	harbourFacts = "The harbour opened in 1987. It handled 40 ships in 2022."
	wrongDraft   = "The port opened in 1987. There were 45 ships in 2022."
)

func checkShell(t *testing.T) shell {
	s := inProject(newShell(t, fakeprovider.Script{}))
	if err := os.WriteFile(filepath.Join(s.dir, "harbour.md"), []byte(harbourFacts), 0o666); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestCheckExitsFourAndListsTheFailuresFirst(t *testing.T) {
	s := checkShell(t)
	for draft, want := range map[string]int{wrongDraft: exitProblems, "The port opened in 1987.": 0, "": exitUsage} {
		cmd := s.command("check", "-", "--sources", "harbour.md")
		cmd.Stdin = strings.NewReader(draft)
		code, output := exitOf(cmd)
		if code != want || strings.Contains(output, "✗ There were 45 ships in 2022.\n    Unsupported:") != (want == exitProblems) {
			t.Errorf("%q exits %d: %s", draft, code, output)
		}
	}
}

func TestAnMCPClientChecksItsDraft(t *testing.T) {
	s := checkShell(t)
	call := s.researchClient()
	status, problem := call("start_check", fmt.Sprintf(`{"draft":%q,"sources":["harbour.md"]}`, wrongDraft))
	if problem != "" || len(status.Tasks) != 1 {
		t.Fatalf("%+v, %s", status, problem)
	}
	task := status.Tasks[0]
	read, _ := call("next_tasks", fmt.Sprintf(`{"id":%q}`, task.ID))
	_, input, _ := strings.Cut(read.Page.Text, "\nINPUT\n")
	status, problem = call("submit_reply", fmt.Sprintf(`{"id":%q,"reply":%s}`, task.ID, s.AnswerTask(task.Agent, input, false)))
	if !strings.HasPrefix(status.Answer, "✗ There were 45 ships") {
		t.Errorf("%+v, %s", status, problem)
	}
}
