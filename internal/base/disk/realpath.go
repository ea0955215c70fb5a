package disk

import "path/filepath"

// RealPath resolves the symbolic links in as much of a path as exists.
func RealPath(name string) string {
	name, _ = filepath.Abs(name) // it fails only without a working directory
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(RealPath(parent), filepath.Base(name))
	}
	return name
}
