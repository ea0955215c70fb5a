package compendium_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium"
	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
)

// interruptedInArchive stops a run during its first round of research. That round asks to read
// the terms, which it has not been shown, and the next quotes them and the first document that was.
func interruptedInArchive(t *testing.T) (l *lab, shown contracts.Excerpt) {
	l = newArchiveLab(t, script{})
	rounds := asks(
		func(b *contracts.SectionBrief) { b.Reads = []contracts.Read{{URL: "archive/terms.md"}} },
		func(b *contracts.SectionBrief) {
			b.Findings = []contracts.DraftFinding{fakeprovider.Finding("archive/terms.md", "The warranty lasts 18 months."), fakeprovider.Finding(shown.URL, shown.Text)}
		},
	)
	l.stopsFor(contracts.StopInterrupted)(compendium.Create(l.interruptWhen(researcher, rounds.Answer), topic, l.Config))
	l.SetScript(rounds)
	shown = inputOf[contracts.ResearcherInput](t, l.Billed(researcher)[0].Input).Excerpts[0]
	return l, shown
}

func TestARunKeepsWhatItWasShownAndOutlivesChangesToItsFolder(t *testing.T) {
	l, shown := interruptedInArchive(t)
	kept, _ := os.ReadDir(l.base().Documents())
	if sent := len(l.sentTo()); len(kept) != sent+1 || sent >= 62 {
		t.Errorf("it keeps %d files for the %d documents that it was shown", len(kept), sent)
	}
	dir := l.Sources[0]
	write(t, filepath.Join(dir, filepath.Base(shown.URL)), "# Closed\n\nThis depot has closed.\n")
	write(t, filepath.Join(dir, "new.md"), "# Battery collection\n\nThe warranty of a late battery lasts 99 months.\n")
	if err := os.Remove(filepath.Join(dir, "post.md")); err != nil {
		t.Fatal(err)
	}
	result := l.done(l.recover(compendium.Recovery{}))
	wantText(t, strings.Join(claims(result.Compendium), " "), "18 months", shown.Text)
	wantEqual(t, "excerpts of the new file", l.sentTo()["archive/new.md"], 0)
	wantEqual(t, "documents, and those shown", [2]int{result.Coverage.Documents, result.Coverage.Shown}, [2]int{62, len(l.sentTo())})
	wantEqual(t, "the copies remain", exists(l.base().Documents()), false)
}

func TestAModelIsToldOfAFileThatWasDeletedBeforeItWasShown(t *testing.T) {
	l, _ := interruptedInArchive(t)
	wantEqual(t, "deleting it", os.Remove(filepath.Join(l.Sources[0], "terms.md")), nil)
	_, _ = l.recover(compendium.Recovery{}) // whether anything is left to publish does not matter here
	notes := inputOf[contracts.ResearcherInput](t, l.Billed(researcher)[len(l.Billed(researcher))-1].Input).Notes
	wantText(t, strings.Join(notes, "\n"), "archive/terms.md: it has been deleted", "1 document could not be searched")
}

func TestARunAsksWhereItsSourcesHaveMovedAndRemembers(t *testing.T) {
	l, shown := interruptedInArchive(t)
	moved := filepath.Join(t.TempDir(), "renamed")
	if err := errors.Join(os.Rename(l.Sources[0], moved), os.Remove(filepath.Join(moved, "post.md"))); err != nil {
		t.Fatal(err)
	}
	stop := l.stopsFor(contracts.StopMoved)(l.recover(compendium.Recovery{}))
	wantText(t, stop.Continue, "--sources PATH")
	wantEqual(t, "the stop is a fault", stop.Failed, false)
	l.wantBilled(1, researcher)
	_, err := l.recover(compendium.Recovery{Sources: []string{privateNotes(t)}})
	wantConfigError(t, err, "does not hold the 62 documents")

	key := l.env["OPENAI_API_KEY"]
	l.env["OPENAI_API_KEY"] = "sk-wrong"
	l.stopsFor(contracts.StopDenied)(l.recover(compendium.Recovery{Sources: []string{moved}}))
	l.env["OPENAI_API_KEY"] = key
	result := l.done(l.recover(compendium.Recovery{}))
	wantText(t, strings.Join(claims(result.Compendium), " "), "18 months", shown.Text)
	wantEqual(t, "documents", result.Coverage.Documents, 62)
	originals, _ := filepath.Glob(filepath.Join(l.base().Evidence(), ".originals", "*", "terms.md"))
	wantEqual(t, "originals", len(originals), 1)
}
