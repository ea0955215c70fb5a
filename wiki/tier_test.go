package wiki

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestFindNeverTakesTheHomeWikiForTheLocalOne(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, dir := range []string{DirName, "project/" + DirName, "project/src/deep", "other"} {
		if err := os.MkdirAll(filepath.Join(home, dir), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	local, global := Location{Local, filepath.Join(home, "project", DirName)}, Location{Global, filepath.Join(home, DirName)}
	for _, c := range []struct {
		tier  Tier
		start string
		want  []Location
	}{
		{All, "project/src/deep", []Location{local, global}},
		{Local, "project", []Location{local}},
		{Global, "project", []Location{global}},
		{All, "other", []Location{global}},
		{Local, "other", nil},
		{"nearby", "project", nil},
	} {
		got, err := Find(c.tier, filepath.Join(home, c.start))
		if !slices.Equal(got, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("%s from %s: %v, %v", c.tier, c.start, got, err)
		}
	}
}
