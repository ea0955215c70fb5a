package webui

import (
	"path/filepath"
	"testing"
)

func TestPlainLeavesOutWhatOnlyATerminalCanUse(t *testing.T) {
	s := &Server{folder: folder{dir: t.TempDir()}}
	for message, want := range map[string]string{
		`--since "last year" is not a date; write it as 2026, 2026-03 or 2026-03-15`:                  `“Published since” "last year" is not a date; write it as 2026, 2026-03 or 2026-03-15`,
		`the cost of S03/verify#1 is unknown, so it counts at its full reservation of $0.10`:          `the cost of a call is unknown, so it counts at its full reservation of $0.10`,
		`S02/verify_part.1.2#3 is still running after 1h; --retry-failed cancels it`:                  `a call is still running after 1h`,
		`the provider made a search for plan#1, which the planner is not granted`:                     `the provider made a search for a call, which the planner is not granted`,
		`the run dug less than it would have, so as to finish within --max-cost`:                      `the run dug less than it would have, so as to finish within the cap`,
		`its sources cannot be reached for now; recover fetches them again at no cost`:                `its sources cannot be reached for now`,
		"no key is set; set KEY\nWith no key, add --profile agent\nOr: add --profile offline":         "no key is set; set KEY",
		"it stopped\nThe work is saved. To continue:\n  compendium recover --input a.research.json":   "it stopped",
		filepath.Join(s.folder.dir, "a.okf") + " was edited; to replace it: compendium render a.okf":  "a.okf was edited",
		`nothing was found for "git --force; or plan#1"; see https://example.org/page#2 and a--b too`: `nothing was found for "git --force; or plan#1"; see https://example.org/page#2 and a--b too`,
		"profile agent cannot do it; this compendium rests on the web":                                "profile agent cannot do it; this compendium rests on the web",
	} {
		if got := s.plain(message); got != want {
			t.Errorf("%s\n got %s\nwant %s", message, got, want)
		}
	}
}
