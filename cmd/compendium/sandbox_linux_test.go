package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"compendium"
	"compendium/internal/base/disk"
	"compendium/internal/testenv"
	"compendium/internal/testenv/fakeprovider"
)

func init() { programs["no-sockets"] = runWithoutSockets }

// runWithoutSockets runs its arguments as a coding agent's sandbox would: every call that makes or uses a socket is denied.
func runWithoutSockets() {
	denied := []uint32{unix.SYS_SOCKET, unix.SYS_CONNECT, unix.SYS_BIND, unix.SYS_LISTEN}
	filter := []unix.SockFilter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}}
	for i, call := range denied {
		filter = append(filter, unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ, K: call, Jt: uint8(len(denied) - i)})
	}
	filter = append(filter, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW}, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)})
	runtime.LockOSThread() // the filter is this thread's, and the program inherits it
	path, err := exec.LookPath(os.Args[1])
	if err == nil {
		err = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	}
	if err == nil {
		_, _, _ = unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]})))
		if _, err = unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0); err == unix.EPERM { //nolint:errorlint // the call returns a bare number
			err = syscall.Exec(path, os.Args[1:], os.Environ())
		}
	}
	fmt.Fprintln(os.Stderr, "the sandbox could not be set up:", err)
	os.Exit(1)
}

// sandboxed has no sockets, and a home folder that not even root can write.
func (s shell) sandboxed(args ...string) *exec.Cmd {
	cmd := exec.Command("no-sockets", append([]string{"compendium"}, args...)...)
	cmd.Dir, cmd.Env = s.dir, []string{"HOME=/proc", "PATH=" + os.Getenv("PATH")}
	return cmd
}

func TestRunsWorkInAnAgentsSandbox(t *testing.T) {
	s := newShell(t, fakeprovider.Script{Sections: 1})
	s.writeNotes()
	s.run(s.sandboxed("create", "Battery sorting", "--sources", "notes.md", "--profile", "offline", "-o", "offline", "-f", "okf", "-f", "html"))

	code, output := exitOf(s.sandboxed("create", "Battery recycling", "--sources", "notes.md", "--profile", "agent", "-o", "report"))
	for code == exitStopped {
		var tasks []compendium.Task
		if listed, err := s.sandboxed("tasks", "--json").Output(); err != nil || json.Unmarshal(listed, &tasks) != nil || len(tasks) == 0 {
			t.Fatalf("tasks: %v\n%s\n%s", err, listed, output)
		}
		reply := s.sandboxed("reply", tasks[0].ID)
		reply.Stdin = strings.NewReader(s.AnswerTask(tasks[0].Agent, string(tasks[0].Input), false))
		code, output = exitOf(reply)
	}
	if code != 0 {
		t.Fatalf("exit %d\n%s", code, output)
	}

	s.run(s.sandboxed("search", "sorting", "--bundle", "report.okf"))
	if cached, _ := filepath.Glob(filepath.Join(s.dir, disk.LocalCache, "*", "bundles", "*", "*")); len(cached) == 0 {
		t.Error("the search left no index for the next one")
	}
}

func TestAWikiCompilesInAnAgentsSandbox(t *testing.T) {
	git := testenv.Program(t, "git")
	s := newShell(t, fakeprovider.Script{})
	if err := os.WriteFile(filepath.Join(s.dir, "vans.md"), []byte("# Vans\n\nThe vans run on weekdays.\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	s.run(exec.Command(git, "init", "-q", s.dir))
	s.run(s.sandboxed("wiki", "init"))
	s.run(s.sandboxed("wiki", "compile", "vans.md", "--profile", "offline"))
	if _, output := exitOf(s.sandboxed("search", "weekdays")); !strings.Contains(output, "The vans run") {
		t.Errorf("the search gave %s", output)
	}
	if _, status := exitOf(exec.Command(git, "-C", s.dir, "status", "--porcelain", "--untracked-files=all")); strings.Contains(status, disk.LocalCache) {
		t.Errorf("git sees the cache:\n%s", status)
	}
}
