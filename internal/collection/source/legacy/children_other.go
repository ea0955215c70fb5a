//go:build !unix

package legacy

import (
	"os/exec"
	"strconv"
)

// endWithChildren makes cancelling reach the process that does the work, which LibreOffice's launcher starts.
func endWithChildren(command *exec.Cmd) {
	command.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run()
	}
}
