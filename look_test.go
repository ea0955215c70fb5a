package compendium_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"compendium"
	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/internal/testenv/fakeprovider"
	"compendium/library"
	"compendium/render"
)

const chartSays = "In the chart, the recycled share is 53%."

// chartPDF has a page of prose, and one with a picture in four colours under a heading.
func chartPDF(heading, colours string) string {
	prose := "(The depot opened in 1987 beside the river. It employs 40 people, who sort what the lorries bring.) Tj 0 -14 Td " +
		"(The board meets in the old mill. Its members are chosen by the towns that the depot serves.) Tj "
	var objects string
	for i, s := range []string{
		"BT /F 11 Tf 50 700 Td " + prose + "ET",
		"BT /F 11 Tf 50 740 Td (" + heading + ") Tj 0 -14 Td (The picture below was drawn for the yearly meeting of the towns, and was shown there by the manager.) Tj ET q 400 0 0 400 100 200 cm /I Do Q",
	} {
		objects += fmt.Sprintf("%d 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>/XObject<</I 4 0 R>>>>/Contents %d 0 R>>endobj\n", 10+2*i, 11+2*i)
		objects += fmt.Sprintf("%d 0 obj<</Length %d>>stream\n%s\nendstream endobj\n", 11+2*i, len(s), s)
	}
	pixels := strings.Repeat(colours, 50*100/2) + ">"
	return fmt.Sprintf("%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 2/Kids[10 0 R 12 0 R]>>endobj\n"+
		"3 0 obj<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>endobj\n"+
		"4 0 obj<</Subtype/Image/Width 100/Height 100/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/ASCIIHexDecode/Length %d>>stream\n%s\nendstream endobj\n%strailer<</Root 1 0 R>>\n",
		len(pixels), pixels, objects)
}

const chartColours = "ff000000ff000000ff000000"

func withChart(l *lab, heading string) {
	l.Sources = []string{l.path("depot.pdf")}
	write(l.t, l.Sources[0], chartPDF(heading, chartColours))
}

func fromPicture(text string, page int, picture string) contracts.AnswerSentence {
	return contracts.AnswerSentence{Text: text, Kind: contracts.Fact, Evidence: []contracts.DraftEvidence{{URL: "depot.pdf", Page: page, Picture: picture}}}
}

func TestAnAnswerIsReadFromAPageThatWasAskedFor(t *testing.T) {
	s := replies(contracts.ShortAnswer{Looks: []contracts.Look{{URL: "depot.pdf", Page: 2}, {URL: "depot.pdf", Page: 9}, {URL: "/etc/passwd", Page: 1}}},
		says(fromPicture(chartSays, 2, "1"), fromPicture("The cover is red.", 1, "page")), says(fromPicture(chartSays, 2, "1")))
	s.PictureSays = chartSays
	l := newAskLab(t, s)
	withChart(l, "Figure 1. Shares")
	l.Library = l.path("library")
	result := l.done(l.create())

	asked := l.Billed(answerer)
	first, second := inputOf[contracts.AnswererInput](t, asked[0].Input), inputOf[contracts.AnswererInput](t, asked[1].Input)
	wantEqual(t, "the pages with pictures", first.Sources[0].UnseenPictures, "2")
	wantEqual(t, "those left", second.Sources[0].UnseenPictures, "")
	wantEqual(t, "the coverage before a look", first.Coverage, contracts.Examined{Documents: 1, Shown: 1, Unseen: "depot.pdf, p. 2"})
	if len(asked[0].Images) != 0 || len(asked[1].Images) != 1 || second.Pages[0].Page != 2 || second.Pages[0].Image != 1 {
		t.Errorf("%d and %d images were sent, of %+v", len(asked[0].Images), len(asked[1].Images), second.Pages)
	}
	wantText(t, strings.Join(second.Notes, "\n"), "no page 9", "no such document")
	wantEqual(t, "the answer", result.Text, chartSays)
	wantText(t, inputOf[contracts.AnswererInput](t, asked[2].Input).Draft[1].Problem, "page 1, which has not been shown")
	wantEqual(t, "the coverage", result.Coverage, contracts.Examined{Documents: 1, Shown: 1, Whole: 1})
	wantText(t, result.Compendium.MarkedAnswer(), "p. 2, read from a picture]")

	judged, quote := l.Billed(checker)[0], l.published().Sections[0].Findings[0].Quotes[0]
	cut, err := library.ReadPicture(library.EvidenceDir(result.Paths[len(result.Paths)-1]), quote.Picture)
	if size, _ := png.DecodeConfig(bytes.NewReader(cut)); err != nil || len(judged.Images) != 1 || !bytes.Equal(cut, judged.Images[0]) || size.Height > size.Width*11/10 {
		t.Errorf("the library's cut is %+v, %v; the checker got %d images", size, err, len(judged.Images))
	}
	for _, item := range inputOf[contracts.CheckerInput](t, judged.Input).Sentences {
		wantText(t, item.Text, "the recycled share is") // the planted item takes a look at the picture too
	}

	status := func(live bool) audit.Status {
		checked, err := audit.Check(t.Context(), l.published(), audit.Options{EvidenceDir: l.base().Evidence(), Live: live, Sources: l.Sources, NoLookUps: true})
		if err != nil {
			t.Fatal(err)
		}
		return checked.Results[0].Status
	}
	wantEqual(t, "the audits", []audit.Status{status(false), status(true)}, []audit.Status{audit.Intact, audit.Intact})
	write(t, l.Sources[0], strings.Replace(chartPDF("Figure 1. Shares", chartColours), "1987", "1988", 1))
	wantEqual(t, "after another page changed", status(true), audit.Intact)
	write(t, l.Sources[0], chartPDF("Figure 1. Shares", "00ff00ff00000000ff000000"))
	wantEqual(t, "after the picture changed", status(true), audit.Changed)
	write(t, filepath.Join(l.base().Evidence(), quote.Picture.Hash+".png"), "another")
	wantEqual(t, "after the saved page changed", status(false), audit.NotChecked)
}

func TestAChartThatIsTheBestHitIsShownAtOnceAndNeverToASearch(t *testing.T) {
	l := newLab(t, script{PictureSays: chartSays})
	withChart(l, "Figure 1. Battery recycling collection")
	l.Web, l.Sections = true, 1
	c := l.done(l.create()).Compendium
	wantText(t, strings.Join(claims(c), " "), chartSays)
	wantText(t, c.MarkedAnswer(), "depot.pdf")
	var sighted []string
	for _, billed := range l.Billed() {
		if billed.Search && (len(billed.Images) > 0 || strings.Contains(billed.Instructions+billed.Input, "picture")) {
			t.Errorf("a %s that can search was shown pictures, or offered them", billed.Schema)
		} else if len(billed.Images) > 0 {
			sighted = append(sighted, billed.Schema)
		}
	}
	wantEqual(t, "who saw the chart", slices.Compact(sighted), []string{researcher, verifier, checker})
}

func TestAModelThatCannotSeeIsToldOfNoLooksAndTheResultNamesThePictures(t *testing.T) {
	s := replies(contracts.ShortAnswer{})
	s.Refuses = []string{"images"}
	l := newAskLab(t, s)
	withChart(l, "Figure 1. Battery recycling")
	result := l.done(l.create())
	l.wantBilled(1)
	if strings.Contains(l.Billed()[0].Instructions, "looks") {
		t.Error("looks were still offered")
	}
	wantEqual(t, "the note", result.Compendium.CoverageNote, "Passages from 1 of 1 documents were looked at. Seen whole: 0. Pictures that were not looked at: depot.pdf, p. 2.")
	wantEqual(t, "the stored coverage", l.published().Coverage, result.Coverage)
}

func TestAReviewLooksAtPicturesBeforeItSaysNotStated(t *testing.T) {
	for refuses, want := range map[string][]contracts.CellState{
		"":       {contracts.CellVerified, contracts.CellNotStated},
		"images": {contracts.CellNotExamined, contracts.CellNotExamined},
	} {
		l := newReviewLab(t, script{PictureSays: chartSays, Refuses: []string{refuses}}, 0)
		withChart(l.lab, "Figure 1. Shares")
		l.columns = []string{"Share:number=What share is recycled?", "Law=Which law governs?"}
		result := l.done(l.create())
		cells := result.Rows[0].Cells
		wantEqual(t, "the states", []contracts.CellState{cells[0].State, cells[1].State}, want)
		if refuses != "" {
			wantText(t, cells[1].Reason, "depot.pdf, p. 2")
			wantEqual(t, "the coverage", result.Coverage, contracts.Examined{Documents: 1, Shown: 1, Unseen: "depot.pdf, p. 2"})
		} else if cells[0].Value != "53 %" || cells[0].Page != 2 || cells[0].Picture.Hash == "" || result.Coverage.Whole != 1 {
			t.Errorf("the cell is %+v, in %+v", cells[0], result.Coverage)
		}
	}
}

func TestADraftIsHeldToAChart(t *testing.T) {
	files := map[string]string{"depot.pdf": chartPDF("Figure 1. Shares", chartColours)}
	l := newCheckLab(t, script{PictureSays: chartSays}, files)
	result := l.check("The recycled share is 53%. The burnt share is 12%.", contracts.Supported, contracts.Unsupported)
	wantText(t, result.Statements[0].Note(), "docs/depot.pdf, page 2: read from a picture")

	l.check("In the chart, the recycled share is 53% (depot.pdf, p. 2).", contracts.Supported)
	l.Profile = "offline"
	l.check("The recycled share is 53%.", contracts.Unsupported)

	l = newCheckLab(t, script{Refuses: []string{"images"}}, files)
	l.check("The recycled share is 53%.", contracts.NotChecked)
	l = newCheckLab(t, script{}, files)
	l.useProfile("extends: production\nrefuses: [images]\n")
	wantText(t, l.check("The recycled share is 53%.", contracts.Unsupported).Statements[0].Reason, "pictures not looked at: docs/depot.pdf, p. 2")
}

func TestAStatementDoesNotPassForItsPageOnThePictureOfAnother(t *testing.T) {
	// This judge names every passage, so that its support has some of the cited page too.
	s := on(draftChecker, "", func(c call, a *answer) {
		input, _ := contracts.Decode[contracts.CheckerInput](c.Input)
		fakeprovider.Edit(a, func(reply *contracts.DraftCheck) {
			for i, sentence := range input.Sentences {
				if reply.Checks[i].Verdict == contracts.Supported {
					reply.Checks[i].PassageIDs = sentence.PassageIDs
				}
			}
		})
	})
	s.PictureSays = chartSays
	l := newCheckLab(t, s, map[string]string{"depot.pdf": chartPDF("Figure 1. Shares", chartColours)})
	l.check("In the chart, the recycled share is 53% (depot.pdf, p. 1).", contracts.Partial)
	l.check("In the chart, the recycled share is 53% (depot.pdf, p. 2).", contracts.Supported)
	l.check("In the chart, the recycled share is 53% (depot.pdf, p. 52).", contracts.Partial)
	// A page that is not there is not the first.
	l.check("The depot opened in 1987 beside the river (depot.pdf, p. 52).", contracts.Partial)
}

func TestAJudgeThatPassesEveryPictureIsCaught(t *testing.T) {
	l := newAskLab(t, script{PictureSays: chartSays, Answer: fakeprovider.PassEverything})
	withChart(l, "Figure 1. Battery recycling")
	wantText(t, l.done(l.create()).Compendium.Caveat, "not verified")
	for _, judged := range l.Billed(checker) {
		wantEqual(t, "the sentences on the share", strings.Count(judged.Input, "recycled share"), 2)
	}
}

func TestALookIsNotBoughtTwice(t *testing.T) {
	s := script{PictureSays: chartSays}
	isDown := true
	s.Answer = func(c call, a *answer) {
		if c.Schema == checker && isDown {
			isDown, a.Fault = false, &fakeprovider.Fault{Status: 401}
		}
	}
	l := newAskLab(t, s)
	withChart(l, "Figure 1. Battery recycling")
	l.stopsFor(contracts.StopDenied)(l.create())
	write(t, l.Sources[0], chartPDF("Figure 1. Battery recycling", "00ff00ff00000000ff000000"))
	wantEqual(t, "the answer", l.done(l.recover(compendium.Recovery{})).Text, chartSays)
	l.wantBilled(2)
	if !bytes.Equal(l.Billed(answerer)[0].Images[0], l.Billed(checker)[0].Images[0]) {
		t.Error("the checker saw another page than the answerer")
	}
}

func TestAPagesOwnNumbersRejectAMisreadingAndAreNotPublished(t *testing.T) {
	const right, wrong = "The depot employs 40 people.", "The depot employs 48 people."
	s := replies(contracts.ShortAnswer{Looks: []contracts.Look{{URL: "depot.pdf", Page: 1}}}, says(fromPicture(right, 1, "page"), fromPicture(wrong, 1, "page")))
	s.PictureSays = right + " " + wrong // the judge misreads it too
	l := newAskLab(t, s)
	withChart(l, "Figure 1. Shares")
	result := l.done(l.create())
	wantEqual(t, "the answer", result.Text, right)
	wantText(t, result.LeftOut[0].Reason, "48", "not printed in the picture")
	if picture := result.Sentences[0].Quotes[0].Picture; picture.Hash == "" || picture.Printed != "" {
		t.Errorf("the published picture is %+v", picture)
	}
}

func TestAReviewAsksAgainWhenOnlyAPictureHasChanged(t *testing.T) {
	l := newReviewLab(t, script{PictureSays: chartSays}, 0)
	withChart(l.lab, "Figure 1. Shares")
	l.columns = []string{"Share:number=What share is recycled?"}
	hash := func() string { return l.done(l.create()).Rows[0].Cells[0].Picture.Hash }
	first, billed := hash(), len(l.Billed())
	wantEqual(t, "the picture of the same file", hash(), first)
	l.wantBilled(billed)
	write(t, l.Sources[0], chartPDF("Figure 1. Shares", "00ff00ff00000000ff000000"))
	if hash() == first {
		t.Error("the value from the old chart was kept")
	}
	l.wantSound(l.path("report.okf"), audit.Options{Live: true, Sources: l.Sources, NoLookUps: true})
}

func TestAReviewsKeptRowsStillNameTheirUnseenPictures(t *testing.T) {
	l := newReviewLab(t, script{}, 1)
	write(t, l.path("leases/depot.pdf"), strings.Replace(chartPDF("Figure 1. Shares", chartColours), "400 0 0 400", "130 0 0 130", 1))
	l.Formats = []string{"okf", "xml"}
	wantEqual(t, "at first", l.done(l.create()).Coverage.Unseen, "leases/depot.pdf, p. 2")
	l.lease(1, "Utah")
	wantEqual(t, "on a rerun", l.done(l.create()).Coverage.Unseen, "leases/depot.pdf, p. 2")
	loaded, err := render.Load(l.path("report.xml"))
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "the rows in XML", loaded.Compendium.Review.Rows, l.published().Review.Rows)
}

func TestAReviewLooksThroughALongWordFile(t *testing.T) {
	testenv.Program(t, "soffice")
	l := newReviewLab(t, script{}, 0)
	l.Sources, l.columns = []string{l.path("depot.rtf")}, l.columns[:1]
	var chart bytes.Buffer
	if err := png.Encode(&chart, image.NewGray(image.Rect(0, 0, 300, 300))); err != nil {
		t.Fatal(err)
	}
	pages := strings.Repeat(`The depot sorts what the lorries bring, and sends it on by barge.\par\page `, 13)
	write(t, l.Sources[0], fmt.Sprintf(`{\rtf1 %s{\pict\pngblip\picwgoal4000\pichgoal4000 %x}\par}`, pages, chart.Bytes()))
	result, images := l.done(l.create()), 0
	for _, billed := range l.Billed(reviewer) {
		images += len(billed.Images)
	}
	wantEqual(t, "the cell", result.Rows[0].Cells[0].State, contracts.CellNotStated)
	wantEqual(t, "the pages shown", images, 14)
}

func TestAFollowUpHasNotSeenASavedTextsPictures(t *testing.T) {
	l := newAskLab(t, script{PictureSays: chartSays})
	withChart(l, "Figure 1. Battery recycling")
	l.done(l.create())
	l.Follow, l.Sources, l.Output = l.path("report"), nil, l.path("next")
	wantEqual(t, "the coverage", l.done(l.create()).Coverage, contracts.Examined{Documents: 1, Shown: 1, Unseen: "depot.pdf, p. 2"})
}

func TestRefreshLooksAgainAtAPictureThatChanged(t *testing.T) {
	l := newLab(t, script{PictureSays: chartSays})
	withChart(l, "Figure 1. Battery recycling collection")
	l.Sections, l.Formats = 1, []string{"okf", "html"}
	bundle := l.path("report.okf")
	before := l.done(l.create()).Compendium.Sections[0].Findings[0].Quotes[0].Picture
	wantEqual(t, "the run of an up-to-date bundle", l.done(l.refresh(bundle)).RunID, "")

	write(t, l.Sources[0], chartPDF("Figure 1. Battery recycling collection", "00ff00ff00000000ff000000"))
	l.done(l.refresh(bundle))
	for _, finding := range l.published().Sections[0].Findings {
		for _, quote := range finding.Quotes {
			if !quote.IsPicture() || quote.Picture.Hash == before.Hash {
				t.Errorf("%s rests on %+v", finding.ID, quote)
			}
		}
	}
	wantText(t, read(t, l.path("report/index.html")), `<img class="cut"`)
	l.wantSound(bundle, audit.Options{})
	l.wantSound(bundle, audit.Options{Live: true, Sources: l.Sources, NoLookUps: true})
}

func TestRefreshOfALibraryEntryKeepsItsPictures(t *testing.T) {
	l := newLab(t, script{PictureSays: chartSays})
	withChart(l, "Figure 1. Battery recycling collection and sorting")
	c := l.done(l.create()).Compendium
	c.Sections[1].StaleAfter = c.GeneratedAt
	entry, err := library.Publish(t.Context(), l.path("library"), c, library.Options{EvidenceDir: l.base().Evidence()})
	if err != nil {
		t.Fatal(err)
	}
	after := l.done(l.refresh(entry.Path)).Compendium
	wantEqual(t, "the kept findings", after.Sections[0].Findings, c.Sections[0].Findings)
	wantText(t, after.MarkedAnswer(), chartSays)
	if billed := l.Billed(checker); len(billed[len(billed)-1].Images) == 0 {
		t.Error("the new answer was judged without its picture")
	}
	l.wantSound(entry.Path, audit.Options{})
}
