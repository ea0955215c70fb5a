package agent_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/agent"
)

func TestATaskWaitsPrivatelyAndKeepsItsFirstAnswer(t *testing.T) {
	run := t.TempDir()
	if err := os.Chmod(run, 0o700); err != nil {
		t.Fatal(err)
	}
	mailbox := agent.Mailbox(filepath.Join(run, "tasks"))
	request := model.Request{Name: "plan-1", Agent: contracts.Planner, Input: `{"topic":"a < b"}`, Correction: "it had no title"}
	if _, err := mailbox.Submit(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	task, err := mailbox.Task("plan-1")
	if err != nil || task.Search || !strings.Contains(task.Instructions, "it had no title") || !strings.Contains(string(task.Input), "a < b") {
		t.Errorf("task = %+v, %v", task, err)
	}
	if info, err := os.Stat(mailbox.Path("plan-1")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the task's file = %v, %v", info, err)
	}
	if reply, err := mailbox.Poll(t.Context(), "plan-1"); err != nil || reply.Status != model.Awaited {
		t.Errorf("before an answer: %+v, %v", reply, err)
	}
	if first, second := mailbox.Answer("plan-1", "first"), mailbox.Answer("plan-1", "second"); first != nil || !errors.Is(second, agent.ErrAnswered) {
		t.Errorf("two answers gave %v and %v", first, second)
	}
	if reply, err := mailbox.Poll(t.Context(), "plan-1"); err != nil || reply.Status != model.Completed || reply.Text != "first" {
		t.Errorf("after them: %+v, %v", reply, err)
	}
}
