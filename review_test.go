package compendium_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/shopspring/decimal"

	"compendium"
	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
	"compendium/pricing"
)

const reviewer = "document_review"

// reviewLab reviews leases, of which every fourth states no law.
type reviewLab struct {
	*lab
	columns []string
}

func newReviewLab(t *testing.T, s script, leases int) *reviewLab {
	l := &reviewLab{lab: newLab(t, s), columns: []string{"Law=Which law governs?", "Rent:money=What is the rent?"}}
	l.Sources = []string{l.path("leases")}
	for i := range leases {
		l.lease(i, []string{"Ohio", "Utah", "Ohio", ""}[i%4])
	}
	l.job = func() (*compendium.Result, error) {
		return compendium.Review(t.Context(), "", compendium.ReviewConfig{Config: l.Config, Columns: compendium.ParseColumns(l.columns...)})
	}
	return l
}

func (l *reviewLab) lease(i int, law string) {
	content := fmt.Sprintf("# Lease %d\n\nThe rent is $%d.\n\n", i, 500+7*i)
	if law != "" {
		content += "The law is " + law + ".\n"
	}
	write(l.t, l.path(fmt.Sprintf("leases/%05d.md", i)), content)
}

func counts(result *compendium.Result) string { return result.Compendium.Review.Counts(0).String() }

func TestAReviewGivesEachDocumentARowWithItsQuotes(t *testing.T) {
	l := newReviewLab(t, script{}, 8)
	write(t, l.path("leases/broken.pdf"), "%PDF-1.4 and no more")
	result := l.done(l.create())
	l.wantBilled(2)
	wantEqual(t, "the counts", counts(result), "Ohio 4, Utah 2, not stated 2, not examined 1")
	wantEqual(t, "a cell", result.Rows[1].Cells[1].QuotedValue, contracts.QuotedValue{Value: "507 $", Quote: "The rent is $507."})
	wantEqual(t, "the coverage", result.Coverage, contracts.Examined{Documents: 8, Shown: 8, Whole: 8, Skipped: 1})
	wantEqual(t, "the stored rows", l.published().QuotedRows(), result.Rows)
	wantEqual(t, "the recovered rows", l.done(l.recover(compendium.Recovery{})).Rows, result.Rows)
	checked, err := audit.Check(t.Context(), l.published(), audit.Options{EvidenceDir: l.base().Evidence()})
	if err != nil || len(checked.Results) != 14 || len(checked.Outdated()) > 0 {
		t.Errorf("the audit gave %+v, %v", checked, err)
	}
}

func TestAWrongValueHasOneMoreTry(t *testing.T) {
	for wrongTries, want := range []string{1: "Ohio 2, Utah 1, not stated 1", 2: "Ohio 2, not stated 1, failed 1"}[1:] {
		l := newReviewLab(t, on(reviewer, "", func(c call, a *answer) {
			if c.Try <= wrongTries+1 {
				a.Text = strings.Replace(a.Text, `"value":"Utah"`, `"value":"Iowa"`, 1)
			}
		}), 4)
		wantEqual(t, "the counts", counts(l.done(l.create())), want)
		l.wantBilled(2, reviewer)
	}
}

func TestACarelessCheckerVerifiesNoCell(t *testing.T) {
	l := newReviewLab(t, script{Answer: fakeprovider.PassEverything}, 4)
	wantEqual(t, "the counts", counts(l.done(l.create())), "not stated 1, failed 3")
}

func TestTheSameReviewAsksOnlyAboutWhatChanged(t *testing.T) {
	l := newReviewLab(t, script{}, 4)
	l.Output, l.Formats = l.dir+string(os.PathSeparator), []string{"xml"}
	first := l.done(l.create())
	wantEqual(t, "the rows again", l.done(l.create()).Rows, first.Rows)
	l.wantBilled(2)

	table := l.path("leases-review.okf/table.md")
	write(t, table, strings.Replace(read(t, table), "| Utah ", "| Maine ", 1))
	l.lease(0, "Iowa")
	l.lease(4, "Iowa")
	if err := os.Remove(l.path("leases/00002.md")); err != nil {
		t.Fatal(err)
	}
	result := l.done(compendium.Refresh(t.Context(), l.path("leases-review.okf"), l.Config))
	wantEqual(t, "the counts", counts(result), "Iowa 2, Maine 1, not stated 1")
	if shown := l.Billed(reviewer)[1].Input; strings.Contains(shown, "00001.md") || !strings.Contains(shown, "00004.md") {
		t.Errorf("the second call showed %s", shown)
	}
	wantText(t, read(t, l.path("leases-review.xml")), "Maine", "Iowa")

	l.columns = append([]string{"Deposit:money=What is the deposit?"}, l.columns...)
	result = l.done(l.create())
	if shown := l.Billed(reviewer)[2].Input; strings.Contains(shown, "Which law") {
		t.Errorf("the third call showed %s", shown)
	}
	wantEqual(t, "the corrected cell", result.Rows[1].Cells[1], contracts.QuotedCell{Column: "Law", QuotedValue: contracts.QuotedValue{Value: "Maine"}, State: contracts.CellVerified, Corrected: true})
	l.Output = l.path("leases-review")
	wantEqual(t, "the stored rows", l.published().QuotedRows(), result.Rows)
}

func TestAtTheCapTheTableSoFarIsWrittenAndTheSameCommandGoesOn(t *testing.T) {
	whole := newReviewLab(t, script{}, 120)
	want := whole.done(whole.create())
	l := newReviewLab(t, script{}, 120)
	l.MaxCost = pricing.CapAt(whole.billedUSD().Div(decimal.NewFromInt(2)).Add(*whole.run().Attempts()[0].Reserved))
	result, err := l.create()
	l.stopsFor(contracts.StopCap)(result, err)
	wantText(t, counts(result), "Ohio", "not examined")
	wantEqual(t, "the status", l.published().Status, contracts.StatusDraft)
	l.MaxCost = pricing.CapAt(decimal.NewFromInt(5))
	wantEqual(t, "the rows", l.done(l.create()).Rows, want.Rows)
	l.wantBilled(len(whole.Billed()))
}

func TestProposedColumnsCanBeEdited(t *testing.T) {
	l := newReviewLab(t, script{}, 4)
	config := compendium.ReviewConfig{Config: l.Config, Propose: true}
	if proposed := l.done(compendium.Review(t.Context(), "Rent", config)); proposed.Estimate == nil {
		t.Error("the proposal has no expected cost")
	}
	l.wantBilled(1)
	config.Propose, config.ColumnsFile = false, l.Output+".columns.yaml"
	write(t, config.ColumnsFile, strings.ReplaceAll(read(t, config.ColumnsFile), "Rent", "Law"))
	wantEqual(t, "the counts", counts(l.done(compendium.Review(t.Context(), "Rent", config))), "Ohio 2, Utah 1, not stated 1")
}

func TestAReviewRefusesWhatItCannotDo(t *testing.T) {
	l := newReviewLab(t, script{}, 1)
	for column, want := range map[string]string{"Law": "question is missing", "Law:state=Which?": "one of: text", "Kind:choice=Which?": "no choices"} {
		l.columns = []string{column}
		_, err := l.create()
		wantConfigError(t, err, want)
	}
	l.columns, l.Profile = []string{"Law=Which?"}, "offline"
	_, err := l.create()
	wantConfigError(t, err, "--profile agent")
	l.wantBilled(0)
}

func TestAReviewRecoversFromEveryFailedWrite(t *testing.T) {
	failEveryStep(t, func(t *testing.T) *lab { return newReviewLab(t, script{}, 4).lab }, "L01/review", "L01/cell_check")
}

func TestAReviewThatFollowsAnAnswerTakesItsDocuments(t *testing.T) {
	const quote = "The law is Utah."
	l := newReviewLab(t, replies(says(sourced(quote, "leases/00001.md", quote))), 4)
	l.done(compendium.Ask(t.Context(), "Which is under Utah law?", l.Config))
	l.Follow, l.Output = l.Output, l.path("table")
	wantEqual(t, "the counts", counts(l.done(l.create())), "Utah 1")
}

func TestAReviewLeavesOtherFilesAloneAndKeepsAnEditedOne(t *testing.T) {
	l := newReviewLab(t, script{}, 4)
	l.Formats = []string{"xml"}
	l.done(l.create())
	write(t, l.Output+".csv", "mine")
	l.Formats = []string{"csv"}
	_, err := l.create()
	wantConfigError(t, err, "report.csv already exists")

	edited := strings.ReplaceAll(read(t, l.Output+".xml"), ">Utah<", ">Maine<")
	write(t, l.Output+".xml", edited)
	l.Formats = nil
	wantEqual(t, "the counts", counts(l.done(l.create())), "Ohio 2, Maine 1, not stated 1")
	wantEqual(t, "the edited file", read(t, l.Output+"-edited.xml"), edited)
	wantEqual(t, "the stored counts", l.published().Review.Counts(0).String(), "Ohio 2, Maine 1, not stated 1")
}

// asksOfAll has an answerer or a researcher ask for a review, and then list the rows of its query.
func asksOfAll(t *testing.T) script {
	const query = "SELECT source FROM reviewed_documents WHERE law LIKE '%Utah%'"
	columns := []contracts.Column{{Name: "Law", Type: contracts.TextColumn, Question: "Which law governs?"}}
	return script{Answer: func(c call, a *answer) {
		var input contracts.Retrieved
		if err := json.Unmarshal([]byte(c.Input), &input); err != nil {
			t.Error(err)
		}
		var listing []contracts.AnswerSentence
		for _, excerpt := range input.Excerpts {
			if strings.HasPrefix(excerpt.URL, contracts.ReviewTable) {
				_, rows, _ := strings.Cut(excerpt.Text, "result row")
				names := regexp.MustCompile(`leases/\d+\.md`).FindAllString(rows, -1)
				sentence := sourced(fmt.Sprintf("%d leases are under Utah law: %s.", len(names), strings.Join(names, ", ")), excerpt.URL, strings.Join(names, "\n"))
				listing = append(listing, sentence)
			}
		}
		switch {
		case c.Schema == answerer && listing == nil:
			fakeprovider.Edit(a, func(reply *contracts.ShortAnswer) {
				*reply = contracts.ShortAnswer{Columns: columns, Queries: []string{query}}
			})
		case c.Schema == answerer:
			fakeprovider.Edit(a, func(reply *contracts.ShortAnswer) { *reply = says(listing...) })
		case c.Schema == researcher && listing == nil:
			fakeprovider.Edit(a, func(reply *contracts.SectionBrief) {
				*reply = contracts.SectionBrief{Columns: columns, Queries: []string{query}}
			})
		case c.Schema == researcher:
			finding := contracts.DraftFinding{Title: "Utah", Claim: listing[0].Text, Evidence: listing[0].Evidence}
			fakeprovider.Edit(a, func(reply *contracts.SectionBrief) {
				*reply = contracts.SectionBrief{Findings: []contracts.DraftFinding{finding}}
			})
		}
	}}
}

func TestAQuestionAboutAllDocumentsIsAnsweredByAReviewAndAQuery(t *testing.T) {
	l := newReviewLab(t, asksOfAll(t), 80)
	l.Formats = []string{"okf", "html", "pdf"}
	result := l.done(compendium.Ask(t.Context(), "Which are under Utah law, and how many?", l.Config))
	wantText(t, result.Text, "20 leases", "leases/00001.md", "leases/00077.md")
	wantEqual(t, "the coverage", result.Coverage, contracts.Examined{Documents: 80, Shown: 80, Whole: 80})
	if !slices.Contains(result.Sentences[0].Quotes, contracts.CitedQuote{URL: "leases/00077.md", Text: "The law is Utah."}) {
		t.Errorf("the quotes are %v", result.Sentences[0].Quotes)
	}
	l.wantBilled(2, answerer)
	checked, err := audit.Check(t.Context(), l.published(), audit.Options{Live: true, Sources: l.Sources, EvidenceDir: l.base().Evidence()})
	if err != nil || checked.Counts[audit.Intact] != len(checked.Results) {
		t.Errorf("the audit gave %+v, %v", checked.Counts, err)
	}
	l.Follow, l.Output = l.Output, l.path("table")
	wantEqual(t, "the review that follows it", counts(l.done(l.create())), "Utah 20")
}

func TestSectionsOfAReportShareOneReview(t *testing.T) {
	l := newReviewLab(t, asksOfAll(t), 80)
	result := l.done(compendium.Create(t.Context(), "Which are under Utah law?", l.Config))
	wantText(t, result.Compendium.Overview, "20 leases")
	wantEqual(t, "the counts", l.published().Review.Counts(0).String(), "Ohio 40, Utah 20, not stated 20")
	l.wantBilled(2, reviewer)
}

func TestAReviewForAQuestionKeepsWithinTheCap(t *testing.T) {
	l := newReviewLab(t, asksOfAll(t), 1_200)
	l.MaxCost = pricing.CapAt(decimal.NewFromInt(2))
	result := l.done(compendium.Ask(t.Context(), "Which are under Utah law, and how many?", l.Config))
	wantText(t, counts(result), "Utah", "not examined")
	wantText(t, l.Billed(answerer)[1].Input, "not examined")
}

func TestTheSameReviewTakesCorrectionsFromASheet(t *testing.T) {
	l := newReviewLab(t, script{}, 4)
	l.Formats = []string{"csv"}
	l.done(l.create())
	correct := func(table, from, to string) *compendium.Result {
		write(t, l.Output+".csv", strings.Replace(table, `"`+from+`",`, to+",", 1))
		return l.done(l.create())
	}
	first := read(t, l.Output+".csv")
	result := correct(first, "Utah", "Maine")
	wantEqual(t, "the corrected cell", result.Rows[1].Cells[0], contracts.QuotedCell{Column: "Law", QuotedValue: contracts.QuotedValue{Value: "Maine"}, State: contracts.CellVerified, Corrected: true})
	wantText(t, read(t, l.Output+"-edited.csv"), ",Maine,")
	wantEqual(t, "the counts of the next run", counts(l.done(l.create())), "Ohio 2, Maine 1, not stated 1")
	wantEqual(t, "the counts after a second correction", counts(correct(read(t, l.Output+".csv"), "Maine", "Texas")), "Ohio 2, Texas 1, not stated 1")
	l.lease(0, "Iowa")
	wantEqual(t, "the counts after an older copy", counts(correct(first, "Utah", "Maine")), "Iowa 1, Ohio 1, Texas 1, not stated 1")
	wantEqual(t, "the stored counts", l.published().Review.Counts(0).String(), "Iowa 1, Ohio 1, Texas 1, not stated 1")
}

func TestARenamedDocumentKeepsItsCellsAndOneThatIsGoneLeavesItsCorrection(t *testing.T) {
	l := newReviewLab(t, script{}, 4)
	l.Formats = []string{"csv"}
	l.done(l.create())
	write(t, l.Output+".csv", strings.NewReplacer(`"Utah",`, "Maine,", ",514,", ",999,").Replace(read(t, l.Output+".csv")))
	l.done(l.create())
	if err := errors.Join(os.Rename(l.path("leases/00001.md"), l.path("leases/utah.md")), os.Remove(l.path("leases/00002.md"))); err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "the counts", counts(l.done(l.create())), "Maine 1, Ohio 1, not stated 1")
	l.wantBilled(2)
	l.done(l.create())
	wantText(t, read(t, l.Output+".okf/table.md"), "leases/00002.md, Rent: 999")
}

func TestTheExpectedCostIsSaidBeforeAnyDocumentIsPaidFor(t *testing.T) {
	var isSaid atomic.Bool
	l := newReviewLab(t, on(reviewer, "", func(call, *answer) {
		if !isSaid.Load() {
			t.Error("a document was sent before the cost was said")
		}
	}), 4)
	l.Progress = func(p compendium.Progress) {
		if p.Expected.IsPositive() {
			isSaid.Store(true)
		}
	}
	l.done(l.create())
}

func TestATableTooLargeToOpenAgainIsRefusedBeforeAnythingIsPaid(t *testing.T) {
	t.Parallel()
	l := newReviewLab(t, script{}, 3334)
	for len(l.columns) < 30 {
		l.columns = append(l.columns, fmt.Sprintf("Clause %d=What does clause %[1]d say?", len(l.columns)))
	}
	if _, err := l.job(); err == nil || !strings.Contains(err.Error(), "would have 3334 and 100020") {
		t.Errorf("error = %v", err)
	}
	l.wantBilled(0)
}
