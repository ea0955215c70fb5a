package compendium_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"compendium"
	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/testenv/fakeprovider"
	"compendium/render"
)

const (
	draftChecker = "text_check"
	ledgerText   = "# Harbour\n\nThe harbour opened in 1987. It handled 40 ships in 2022 and 48 ships in 2023. The master said that the tide waits for nobody.\n"
)

// checkLab checks its draft against a folder of files.
type checkLab struct {
	*lab
	draft string
}

func newCheckLab(t *testing.T, s script, files map[string]string) *checkLab {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	l := &checkLab{lab: newLab(t, s)}
	l.Sources = []string{filepath.Join(t.TempDir(), "docs")}
	for name, content := range files {
		l.write(name, content)
	}
	l.job = func() (*compendium.Result, error) {
		return compendium.CheckDraft(t.Context(), "memo.md", []byte(l.draft), l.Config)
	}
	return l
}

func (l *checkLab) write(name, content string) {
	if os.MkdirAll(l.Sources[0], 0o777) != nil || os.WriteFile(filepath.Join(l.Sources[0], name), []byte(content), 0o666) != nil {
		l.t.Fatal("cannot write", name)
	}
}

func (l *checkLab) check(draft string, want ...contracts.Verdict) *compendium.Result {
	l.t.Helper()
	l.draft = draft
	result := l.done(l.create())
	if !slices.EqualFunc(result.Statements, want, func(s contracts.Statement, v contracts.Verdict) bool { return s.Verdict == v }) {
		l.t.Fatalf("the verdicts are not %v:\n%+v", want, result.Statements)
	}
	return result
}

// judging lets a test rule on the statements that hold some words, and notes every statement that was judged.
func judging(seen *[]string, rulings map[string]contracts.StatementCheck) script {
	return on(draftChecker, "", func(c call, a *answer) {
		input, _ := contracts.Decode[contracts.CheckerInput](c.Input)
		fakeprovider.Edit(a, func(reply *contracts.DraftCheck) {
			for i, sentence := range input.Sentences {
				*seen = append(*seen, sentence.Text)
				if ruling, ok := rulings[sentence.Text]; ok {
					ruling.SentenceID = sentence.ID
					reply.Checks[i] = ruling
				}
			}
		})
	})
}

const (
	yes, some, no  = contracts.Supported, contracts.Partial, contracts.Unsupported
	label, skipped = contracts.NoClaim, contracts.NotChecked
)

func TestCheckGivesEachStatementAVerdictThatEveryFormatKeeps(t *testing.T) {
	l := newCheckLab(t, script{}, map[string]string{"harbour.md": ledgerText})
	l.Formats = []string{"okf", "xml", "html", "pdf"}
	result := l.check("# Memo\n\nThe harbour opened in 1987. It has <b>7</b> cranes & `<script>`.\n\n| Ships | Count |\n|---|---|\n| Handled | 48 |\n\n```\nx\n```\n",
		label, yes, no, label, label, label, yes, skipped)
	l.wantBilled(1)
	wantEqual(t, "the quote", result.Statements[1].Quotes[0].Text, "The harbour opened in 1987.")
	wantEqual(t, "the coverage", result.Coverage, contracts.Examined{Documents: 1, Shown: 1, Whole: 1})
	failed := result.Compendium.Sections[0]
	if !result.HasProblems() || failed.Verified.By != "" || !strings.HasSuffix(failed.Findings[0].Claim, "” are unsupported.") {
		t.Errorf("a failed statement passes for a finding: %+v", failed)
	}
	for _, path := range result.Paths[:2] {
		loaded, err := render.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, path, fmt.Sprint(loaded.Compendium.Checked()), fmt.Sprint(result.Statements))
	}
	if page, _ := os.ReadFile(filepath.Join(result.Paths[2], "index.html")); !strings.Contains(string(page), `title="unsupported">It has 7 cranes &amp; &lt;script&gt;.</a>`) {
		t.Error("the page does not mark the statement")
	}
	if report, err := audit.Check(t.Context(), result.Compendium, audit.Options{EvidenceDir: l.Output + ".evidence"}); err != nil || report.Failed() {
		t.Errorf("the audit gives %+v, %v", report, err)
	}
}

func TestCodeOverrulesAJudgeOnFiguresAndQuotations(t *testing.T) {
	passes := func(formula string) contracts.StatementCheck {
		return contracts.StatementCheck{Verdict: yes, Formula: formula}
	}
	l := newCheckLab(t, judging(new([]string), map[string]contracts.StatementCheck{
		"Traffic rose by 20%.": passes("(48 - 40) / 40 * 100"), "Traffic grew by 25%.": passes("(48 - 40) / 40 * 100"), "It has 9 berths.": passes(""),
		"It had 88 ships in two years, 20% more in the second.": passes("40 + 48; (48 - 40) / 40 * 100"), "It had 98 ships in two years, 20% more in the second.": passes("40 + 48; (48 - 40) / 40 * 100"),
	}), map[string]string{"harbour.md": ledgerText})
	l.check(`Traffic rose by 20%. Traffic grew by 25%. It has 9 berths. He said "the tide waits for nobody." He said "the sea waits for nobody."`, yes, no, no, yes, some)
	l.check("It had 88 ships in two years, 20% more in the second. It had 98 ships in two years, 20% more in the second.", yes, no)
}

func TestAStatementIsHeldToWhatItCites(t *testing.T) {
	l := newCheckLab(t, script{}, map[string]string{"harbour.md": ledgerText, "rail.md": "The railway is 12 km long. It was built by the town."})
	result := l.check("The railway is 12 km long (rail.md). The railway is 12 km long (harbour.md). The railway is 12 km long (road.pdf).", yes, some, some)
	if s := result.Statements; s[1].Quotes[0].URL != "docs/rail.md" || !strings.Contains(s[2].Reason, "road.pdf: it is not among the sources") {
		t.Errorf("the statements are %+v", s)
	}
}

func TestALinkIsFetchedOnlyUnderTheGuards(t *testing.T) {
	l := newCheckLab(t, script{}, nil)
	l.Sources = nil
	page := l.PageURL("overview")
	const fact = "Spent lithium cells hold cobalt, nickel and copper that can be used again."
	l.check(fact+" ["+page+"] It has 3 [parts]("+l.PageURL("missing")+").", yes, no)
	l.Output, l.AllowHosts = l.Output+"3", nil
	l.check(fact+" ["+page+"]", skipped)
}

func TestASecondLookUsesTheJudgesWords(t *testing.T) {
	files := map[string]string{"z.md": "# Quay\n\nThe wharf was dredged to 11 m. The work took the whole of the summer."}
	for i := range 40 {
		files[fmt.Sprint("filler", i, ".md")] = strings.Repeat(fmt.Sprintf("The harbour office %c is painted every spring by the town. ", 'a'+i%26), 20)
	}
	const claim = "The harbour became deeper by 11 metres."
	l := newCheckLab(t, suggesting("wharf dredged"), files)
	result := l.check(claim, yes)
	l.wantBilled(2)
	wantEqual(t, "the source", result.Statements[0].Quotes[0].URL, "docs/z.md")
}

func TestOnlyWhatChangedIsJudgedAgain(t *testing.T) {
	var seen []string
	l := newCheckLab(t, judging(&seen, nil), map[string]string{"harbour.md": ledgerText})
	const draft = "The port opened in 1987. There were 40 ships in 2022. There were 49 ships in 2023."
	l.check(draft, yes, yes, no)
	seen = nil
	l.check(strings.Replace(draft, "40", "41", 1), yes, no, no)
	if slices.Contains(seen, "The port opened in 1987.") || !slices.Contains(seen, "There were 41 ships in 2022.") {
		t.Errorf("these were judged: %q", seen)
	}
	named := l.Output
	l.Output, seen = "", nil
	if l.check(draft, yes, yes, no); seen != nil {
		t.Errorf("these were judged again: %q", seen)
	}
	l.write("harbour.md", strings.Replace(ledgerText, "48", "49", 1))
	l.check(draft, yes, yes, yes)
	l.Output = named
	if err := os.WriteFile(filepath.Join(named+".okf", "mine.md"), []byte("My notes."), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := l.create(); err == nil {
		t.Error("a result that a person added to was replaced")
	}
}

func TestAnEditToItsContextHasAStatementJudgedAgain(t *testing.T) {
	var seen []string
	l := newCheckLab(t, judging(&seen, nil), map[string]string{"harbour.md": ledgerText})
	l.check("The harbour opened long ago.\n\nThe year was 1987.", yes, yes)
	seen = nil
	if l.check("The harbour shut long ago.\n\nThe year was 1987.", yes, yes); !slices.Contains(seen, "The year was 1987.") {
		t.Errorf("only these were judged again: %q", seen)
	}
}

func TestACitationOfNothingFails(t *testing.T) {
	l := newCheckLab(t, script{}, map[string]string{"PORT_2023_10K.md": ledgerText})
	l.Profile = "offline"
	result := l.check("It opened in 1987 (Missing report, p. 4). It opened in 1987 [3]. It opened in 1987 (the Port 10-K, p. 4). It opened in 1987 (Roe, 2020, p. 4).\n\n"+
		"## References\n\n1. Roe, J. (2020). Ice.", no, no, skipped, skipped, skipped, skipped)
	wantText(t, result.Statements[1].Reason, "it cites [3], which is not in the list of references")
	wantText(t, result.Compendium.Overview, "Not read for statement 4: it cites Roe, J. (2020). Ice")
}

func TestVerdictsThatAreNotUsedLeaveTheCache(t *testing.T) {
	l := newCheckLab(t, script{}, map[string]string{"harbour.md": ledgerText})
	l.check("The port opened in 1987. There were 40 ships in 2022.", yes, yes)
	dir, _ := disk.CacheDir(disk.Verdicts)
	kept, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, file := range kept {
		if err := os.Chtimes(file, time.Time{}, time.Now().AddDate(0, -2, 0)); err != nil {
			t.Fatal(err)
		}
	}
	l.check("The port opened in 1987.", yes)
	left, _ := os.ReadDir(dir)
	wantEqual(t, "the verdicts before and after", []int{len(kept), len(left)}, []int{2, 1})
}

func TestAnAuthorAndYearAreHeldToTheDocumentWithTheEntrysTitle(t *testing.T) {
	l := newCheckLab(t, script{}, map[string]string{"a.md": ledgerText, "b.md": "# Harbour railways\n\nThe railway is 12 km long. It was built by the town."})
	l.Profile = "offline"
	result := l.check("The railway is 12 km long (Roe 2020). Poe (2019) says it is 12 km long. It is 12 km long (Zoe, 2020).\n\n"+
		"## References\n\nRoe (2020): Harbour railways, 3(1), pp. 45–67\n\nPoe (2019): Harbour", skipped, some, no, skipped, skipped, skipped)
	wantEqual(t, "the source", result.Statements[0].Quotes[0].URL, "docs/b.md")
	wantText(t, result.Statements[2].Reason, "it cites Zoe, 2020, which is not in the list of references")
}

func TestAGermanDraftKeepsItsDatesAndNotesWhole(t *testing.T) {
	l := newCheckLab(t, script{}, map[string]string{"hafen.md": "Der Hafen wurde am 3. Mai 1987 eröffnet. Er kostete 1.234,5 Mio. Euro. " + ledgerText[11:]})
	l.Profile = "offline"
	l.check("Eröffnet wurde er am 3. Mai 1987 (vgl. hafen.md). Das war am 4. Mai 1987. Es waren 1.234,5 Mio. Euro.[^1]\n\n[^1]: Ebd., S. 2.", skipped, no, skipped, label)
}

func TestALinkToTheDraftItselfIsNoFault(t *testing.T) {
	const draft = "The harbour opened in 1987, as is said [below](memo.md#more)."
	newCheckLab(t, script{}, map[string]string{"harbour.md": ledgerText, "memo.md": draft}).check(draft, yes)
}

func TestADraftIsNoEvidenceForItself(t *testing.T) {
	const draft = "The harbour has 7 cranes, all of them blue. Its pilots speak 5 languages between them. It shuts on 3 days of the year."
	l := newCheckLab(t, script{}, map[string]string{"harbour.md": ledgerText, "memo.md": draft, "old.txt": draft + " It is big."})
	wantEqual(t, "the documents", l.check(draft, no, no, no).Coverage.Documents, 1)
}

func TestWithNoModelCodeChecksWhatItCan(t *testing.T) {
	l := newCheckLab(t, script{}, map[string]string{"harbour.md": ledgerText})
	l.Profile = "offline"
	l.check(`It opened in 1987. It opened in 1978. It is pretty. He said "ships wait for nobody". It is old (gone.pdf).`, skipped, no, skipped, no, no)
	l.wantBilled(0)
}

func TestAJudgeThatCallsThePlantedItemNoClaimVerifiesNothing(t *testing.T) {
	l := newCheckLab(t, on(draftChecker, "", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(reply *contracts.DraftCheck) {
			for i := range reply.Checks {
				reply.Checks[i].Verdict = label
			}
		})
	}), map[string]string{"harbour.md": ledgerText})
	if !l.check("The harbour opened in 1987.", skipped).HasProblems() {
		t.Error("the draft passes")
	}
}

func TestAScaleThatIsGivenOnceForManyPagesIsFoundAndQuoted(t *testing.T) {
	const note, inProse, derived, wrong = "Part 7: Results (amounts in millions, except per share data)", "Fuel prices added about $9.2 billion to sales.", "Harbour fees rose by roughly $350 million.", "Fuel prices added about $9.2 million to sales."
	filler := strings.Repeat("The office is painted every spring by the town, in a colour that its clerks choose.\n\n", 300)
	l := newCheckLab(t, on(draftChecker, "", func(c call, a *answer) {
		input, _ := contracts.Decode[contracts.CheckerInput](c.Input)
		fakeprovider.Edit(a, func(reply *contracts.DraftCheck) {
			for i, sentence := range input.Sentences {
				if slices.Contains([]string{inProse, derived, wrong}, sentence.Text) {
					reply.Checks[i] = contracts.StatementCheck{SentenceID: sentence.ID, Verdict: yes, PassageIDs: sentence.PassageIDs, Formula: map[string]string{derived: "4224 - 3877"}[sentence.Text]}
				}
			}
		})
	}), map[string]string{"annual.md": note + "\n\n" + filler + "## Sales\n\nFuel prices added $9,230 to sales.\n\n## Fees\n\n| | 2022 | 2021 |\n|---|---|---|\n| Harbour fees | $4,224 | $3,877 |\n"})
	result := l.check(inProse+" "+derived+" "+wrong, yes, yes, no)
	wantText(t, fmt.Sprint(result.Statements[0].Quotes), note)
	l.Profile, l.Output = "offline", l.path("offline")
	l.check(inProse+" Fuel prices added about $9.3 billion to sales.", skipped, no)
}

func TestWordsThatMakeNoClaimNeedNotBeInTheSource(t *testing.T) {
	const leadIn = `You asked "when did it open?" and here is the answer.`
	l := newCheckLab(t, judging(new([]string), map[string]contracts.StatementCheck{leadIn: {Verdict: label}}), map[string]string{"harbour.md": ledgerText})
	l.check(leadIn+"\n\nThe harbour opened in 1987.", label, yes)
}

func TestWithNoJudgeAFigureFromAnotherPlaceIsNamed(t *testing.T) {
	l := newCheckLab(t, script{}, map[string]string{"harbour.md": ledgerText, "rail.md": "The railway is 12 km long."})
	l.Profile = "offline"
	wantText(t, l.check("The quay is 12 km long (harbour.md).", some).Statements[0].Reason, "where it is cited, code could not find or work out this figure: 12")
}

func TestNoClaimIsPassedOverInFrontMatter(t *testing.T) {
	l := newCheckLab(t, script{}, map[string]string{"harbour.md": ledgerText})
	l.check("---\nabstract: The harbour has 99 cranes.\n---\n\nThe harbour opened in 1987.", no, yes)
}
