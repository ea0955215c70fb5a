//go:build unix

package disk

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// identityOf describes a folder of ours by what the system gave it, which copying does not keep.
func identityOf(dir string) (string, error) {
	var stat unix.Stat_t
	if err := unix.Lstat(dir, &stat); err != nil {
		return "", err
	}
	if int(stat.Uid) != unix.Geteuid() {
		return "", fmt.Errorf("%s belongs to another user", dir)
	}
	return fmt.Sprint(dir, stat.Ino), nil
}
