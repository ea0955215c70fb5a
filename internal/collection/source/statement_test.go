package source

import (
	"fmt"
	"strings"
	"testing"

	"compendium/ledger"
)

// sums prints a label and amounts that end at 330, 410, 490 and 570. A sign before a space stands far to the left of its figure.
func sums(x, y int, label string, amounts ...string) string {
	s := at("R", x, y, label)
	for i, amount := range amounts {
		if sign, figure, ok := strings.Cut(amount, " "); ok {
			s, amount = s+at("R", 258+80*i, y, sign), figure
		}
		s += at("R", 330+80*i-5*len(amount), y, amount)
	}
	return s
}

func ruleFrom(x0, x1, y int) string { return fmt.Sprintf("%d %d m %d %[2]d l S\n", x0, y, x1) }

func TestARowOfAStatementCanBeReadByItself(t *testing.T) {
	for printed, sign := range map[string]string{"$": "$", `\200`: "€", "CHF": "CHF"} {
		for _, rules := range []string{"", ruleFrom(256, 412, 686) + ruleFrom(416, 572, 686) + ruleFrom(70, 572, 470)} {
			page := at("R", 72, 730, "The harbour had a good year, and its ferries ran on time. Its results were as follows:") +
				at("B", 305, 690, "Three Months") + at("B", 470, 690, "Nine Months") + rules +
				sums(72, 676, "", "June", "June", "June", "June") + sums(72, 664, "", "2024", "2023", "2024", "2023") + at("R", 380, 650, "(In millions)") +
				at("R", 72, 636, "Revenue:") + sums(82, 624, "Ferries", printed+" 1,200", printed+" 900", printed+" 3,100", printed+" 2,700") +
				at("R", 82, 612, "Moorings, cranes and") + sums(82, 600, "other fees", "80", "70", "240", "200") +
				at("R", 72, 588, "Profit (loss):") + sums(72, 576, "Ferries", "71", "(8)", "90", "12") + sums(72, 564, "Total profit", "71", "(8)", "90", "12") +
				sums(72, 552, "Staff", "40", "41", "40", "41") + at("R", 72, 525, "Revenue rose because more people crossed the water than in any summer before.")
			d := wantBody(t, "a.pdf", drawn(page), strings.ReplaceAll(`The harbour had a good year, and its ferries ran on time.
= Its results were as follows: (In millions)
| Three Months June 2024 | Three Months June 2023 | Nine Months June 2024 | Nine Months June 2023 (header)
Revenue: | | | |
Ferries | $ 1,200 | $ 900 | $ 3,100 | $ 2,700
Moorings, cranes and other fees | 80 | 70 | 240 | 200
Profit (loss): | | | |
Ferries | 71 | (8) | 90 | 12
Total profit | 71 | (8) | 90 | 12
Staff | 40 | 41 | 40 | 41
Revenue rose because more people crossed the water than in any summer before.`, "$", sign))
			if row, _ := ledger.NewEvidence(d.Text).Locate("Staff"); row.Table == nil || !strings.Contains(row.Table.Caption, "In millions") {
				t.Errorf("got %+v", row)
			}
		}
	}
}

func TestAPeriodSetFlushRightNamesEachOfItsYears(t *testing.T) {
	wantBody(t, "a.pdf", drawn(at("B", 355, 712, "Year Ended")+sums(72, 700, "", "2024", "2023")+sums(72, 686, "Fees", "$ 120", "$ 40")+sums(72, 672, "Fines", "18", "6")),
		"| Year Ended 2024 | Year Ended 2023 (header)\nFees | $ 120 | $ 40\nFines | 18 | 6")
}

func TestSignsAfterFiguresStayWithThem(t *testing.T) {
	row := func(y int, label, sum, share string) string {
		return sums(72, y, label, sum, share) + at("R", 339, y, `\200`) + at("R", 419, y, "%")
	}
	wantBody(t, "a.pdf", drawn(sums(72, 700, "Ship", "Fee", "Share")+row(686, "Tug", "120", "40")+row(672, "Ferry", "180", "60")),
		"Ship | Fee | Share (header)\nTug | 120 € | 40 %\nFerry | 180 € | 60 %")
}

func TestACoverHeadsNoLaterPage(t *testing.T) {
	const prose = "The harbour is open to all ships on every day of the year."
	page := func(size int, heading string) string {
		return fmt.Sprintf("BT/B %d Tf 72 600 Td(%s)Tj ET", size, heading) + at("R", 72, 570, prose)
	}
	cover := "BT/B 30 Tf 72 720 Td(Annual Report)Tj ET" + at("R", 72, 690, prose) + page(20, "Harbour Company")
	_, converted := readBoth(t, "a.pdf", drawn(cover, page(12, "Ships"), page(10, "Ferries"), page(12, "Fees")))
	for _, want := range []string{"\n## Harbour Company\n", "\n## Ships\n", "\n### Ferries\n", "\n## Fees\n"} {
		if !strings.Contains(converted.Markdown, want) {
			t.Errorf("no %q in %s", want, converted.Markdown)
		}
	}
}
