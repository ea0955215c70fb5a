package disk

import (
	"fmt"
	"os"
	"syscall"
)

// identityOf describes a folder of ours by what the system gave it, which copying does not keep.
func identityOf(dir string) (string, error) {
	info, err := os.Lstat(dir)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(dir, info.Sys().(*syscall.Win32FileAttributeData).CreationTime), nil
}
