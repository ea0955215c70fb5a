//go:build unix

package legacy

import (
	"os/exec"
	"syscall"
)

// endWithChildren makes cancelling reach the process that does the work, which LibreOffice's launcher starts.
func endWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
