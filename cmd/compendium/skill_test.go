package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestHomeIsKnownThroughALink(t *testing.T) {
	home, link := t.TempDir(), filepath.Join(t.TempDir(), "home")
	if err := os.Symlink(home, link); err != nil {
		t.Skip(err)
	}
	t.Setenv("HOME", link)
	t.Setenv("USERPROFILE", link)
	if !isHome(home) || isHome(filepath.Dir(link)) {
		t.Error("only the folder that the link leads to is the home folder")
	}
}
