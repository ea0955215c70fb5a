package source

import (
	"fmt"
	"strings"
	"testing"

	"compendium/internal/base/text"
)

func large(y int, line string) string {
	return fmt.Sprintf("\nBT/B 18 Tf 72 %d Td(%s)Tj ET\n", y, line)
}

const terms = "The tenant keeps the gates of the north pond in good repair at all times."

func readFirstPage(t *testing.T, info, page string) Document {
	t.Helper()
	file := extras{trailer: "/Info 100 0 R", objects: "100 0 obj<</CreationDate(D:20230105120000)" + info + ">>endobj\n"}
	return get(Read(t.Context(), "a.pdf", []byte(file.drawn(page+at("R", 72, 300, terms, terms)))))(t)
}

func TestAPDFHasOnlyTheDateThatItStates(t *testing.T) {
	for lines, want := range map[string]string{
		"Nothing is said.": "",
		`This Lease \(the "Lease"\) is made as of the 4th day of May, 2005 by the mill.`: "2005-05-04",
		"LEASE AGREEMENT dated as of FEBRUARY 24, 2004, between two mills.":              "2004-02-24",
		"This Amendment to the Lease dated March 1, 2000 is made by the mill.":           "",
		"THIS AMENDMENT TO THE LEASE dated March 1, 2000 is made by the mill.":           "",
		"This Lease follows that certain Deed dated as of May 1, 2013.":                  "",
		"The keeper will retire, effective June 15, 2007.":                               "",
		"Harbour Mill|April 11, 2012|Dear Keeper:":                                       "2012-04-11",
		"For the fiscal year ended|December 31, 2017":                                    "",
		"The gates are opened on|1 June 2020":                                            "",
		`Date of Report \(Date of earliest event\): March 14, 2023`:                      "2023-03-14",
		"DOVER, Kent, May 25, 2023 - The mill has opened.":                               "2023-05-25",
		"Received: 1 August 2014 / Published: 17 October 2014":                           "2014-10-17",
	} {
		page := ""
		for i, line := range strings.Split(lines, "|") {
			page += at("R", 72, 700-40*i, line)
		}
		if d := readFirstPage(t, "", page); d.PublishedAt != want || d.Revision != "" {
			t.Errorf("%s: got %q and revision %q", lines, d.PublishedAt, d.Revision)
		}
	}
}

func TestAPDFsDoubtfulTitleGivesWayToTheFilesName(t *testing.T) {
	for _, c := range []struct{ info, page, want string }{
		{"/Title(Proxy 2023)", "", "a.pdf"},
		{"/Title(Gate rules)", "", "Gate rules"},
		{"/Title(Proxy 2023)", large(700, "Tides of the Year"), "Tides of the Year"},
		{"/Title(Tides of the year)", large(740, "Mill Journal") + at("R", 72, 700, "TIDES OF THE YEAR"), "Tides of the year"},
		{"", large(700, "UNITED STATES COMMISSION") + at("R", 72, 660, `\(Exact name\)`) + at("R", 72, 620, `\(Zip code\)`), "a.pdf"},
		{"", large(700, "Harbour Mill Company") + at("R", 72, 660, "Dear Keeper:"), "a.pdf"},
		{"", large(700, "FORM 10-K"), "a.pdf"},
		{"", at("B", 72, 700, "Jersey"), "a.pdf"},
		{"", at("B", 72, 700, "EX-10.1 2 ex101.htm LEASE") + at("B", 72, 660, `Exhibit \(d\)\(3\)`), "a.pdf"},
		{"", at("B", 72, 740, "Exhibit A") + at("R", 72, 700, "MOORING AND") + at("R", 72, 670, "GATE LEASE") + at("R", 72, 640, "This Mooring and Gate Lease binds us."), "MOORING AND GATE LEASE"},
	} {
		wantText(t, readFirstPage(t, c.info, c.page).Title, c.want)
	}
	for page, want := range map[string]string{"": "[]", at("R", 72, 700, "By the Harbour Board"): "[Harbour Board]"} {
		wantText(t, fmt.Sprint(readFirstPage(t, "/Author(Harbour Board)", page).Authors), want)
	}
}

func TestAHeadingIsKnownByTheTypeOfOthers(t *testing.T) {
	section := func(y int, name string) string { return at("B", 72, y, name) + at("R", 72, y-60, terms, terms) }
	d := get(Read(t.Context(), "a.pdf", []byte(drawn(at("R", 72, 700, terms), section(700, "Methods")+
		section(500, "Results")+at("R", 72, 470, "Spring tides")+section(300, "Item 6. Selected Data.")+at("R", 72, 200, "The end.")))))(t)
	wantText(t, located(t, d, "Spring tides").Heading, "Results")
	wantText(t, located(t, d, "The end.").Heading, "Item 6. Selected Data.")
}

func TestASentenceIsWholeHoweverItsPageEnds(t *testing.T) {
	const start, rest = "The keeper shall report each repair of the gates, and each", "loss of water, to the Harbour"
	for _, stray := range []string{"", at("R", 200, 640, "Page 1 of 2"), at("R", 200, 640, "A-6")} {
		d := get(Read(t.Context(), "a.pdf", []byte(drawn(at("R", 72, 700, start, rest)+stray, at("R", 72, 700, "Board within a week. It then replies.")))))(t)
		var first text.Block
		for first = range text.Blocks(d.Text) {
			break
		}
		wantText(t, fmt.Sprint(first.Page, " ", first.Text), "1 "+start+" "+rest+" Board within a week.")
	}
}

func TestARaisedEndingStaysWithItsNumber(t *testing.T) {
	for _, rest := range []string{"", " by the old harbour wall"} {
		page := at("R", 72, 700, "It is at 72") + at("R", 122, 700, "Avenue"+rest) + "BT/R 6 Tf 112.7 704 Td(nd)Tj ET"
		wantBody(t, "a.pdf", drawn(page), "It is at 72nd Avenue"+rest)
	}
}

func TestAPublishersNameAtTheFootIsNoTitle(t *testing.T) {
	cover := large(700, "Tides of the North Pond") + at("R", 72, 600, "The pond fills on the flood tide and holds its water.") + "BT /B 40 Tf 72 60 Td (Mill Press) Tj ET"
	wantText(t, readFirstPage(t, "", cover).Title, "Tides of the North Pond")
}
