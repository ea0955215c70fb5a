package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/testenv/fakeprovider"
)

func TestSmallCallsKeepToMaxCost(t *testing.T) {
	s := inProject(newShell(t, fakeprovider.Script{}))
	bundle := t.TempDir()
	if err := os.WriteFile(filepath.Join(bundle, "refunds.md"), []byte("# Refunds\n\nA refund takes two weeks.\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[int][]string{3: {"ask", "How long does a refund take?", "--bundle", bundle}, 4: {"profile", "check"}} {
		if code, output := exitOf(s.command(append(args, "--max-cost", "0.01")...)); code != want || !strings.Contains(output, "of the $0.0100 cap is spent") {
			t.Errorf("%s exited %d: %s", args[0], code, output)
		}
	}
	call := s.researchClient("--bundle", bundle, "--max-cost", "0.01")
	if _, problem := call("ask", `{"question":"How long does a refund take?"}`); problem != "" || len(s.Billed()) > 0 {
		t.Errorf("%d calls were billed: %s", len(s.Billed()), problem)
	}
}
