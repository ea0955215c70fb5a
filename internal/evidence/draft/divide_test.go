package draft_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"compendium/internal/collection/source"
	"compendium/internal/evidence/draft"
)

func read(t *testing.T, markdown string) string {
	t.Helper()
	written, err := source.ReadDraft(t.Context(), "memo.md", []byte(markdown))
	if err != nil {
		t.Fatal(err)
	}
	return written
}

func TestCitationsAreCutFromTheirStatements(t *testing.T) {
	for markdown, want := range map[string][]string{
		"Sales rose 5% (report.pdf, p. 4). Costs fell.":                        {"Sales rose 5%. <report.pdf 4-4>", "Costs fell."},
		"Sales rose. (Source: a/report.pdf, pp. 4–6) Costs fell (p. 9).":       {"Sales rose. <a/report.pdf 4-6>", "Costs fell. <a/report.pdf 9-9>"},
		"It rose (deck.pptx, slide 6). It fell (slides 2–3).":                  {"It rose. <deck.pptx 6-6>", "It fell. <deck.pptx 2-3>"},
		"Both rose [a.pdf p.1; b.pdf, page 2].":                                {"Both rose. <a.pdf 1-1> <b.pdf 2-2>"},
		"Sales rose (up 5%, a.pdf).":                                           {"Sales rose (up 5%, a.pdf)."},
		"Sales rose (3M 2018 10-K, p. 60).":                                    {"Sales rose. <3M 2018 10-K 60-60>"},
		"Edit the file config.json to change it (it was added in 2020).":       {"Edit the file config.json to change it (it was added in 2020)."},
		"It [opened](https://example.org/a_(b)) in May. [Shut](b.pdf#page=3).": {"It opened in May. <https://example.org/a_(b) 0-0>", "Shut. <b.pdf 3-3>"},
		"It rose ([the report, p. 4](a.pdf)).":                                 {"It rose. <a.pdf 4-4>"},
		"It rose (Roe et al. 2019; Poe, 2020) in May (May 2021).":              {"It rose in May (May 2021). <Roe et al., 2019 0-0> <Poe, 2020 0-0>"},
		"It works (doi:10.1000/xyz). See https://example.org/a.":               {"It works. <https://doi.org/10.1000/xyz 0-0>", "See. <https://example.org/a 0-0>"},
		"It rose.[^a] It fell.[^b]\n\n[^a]: a.pdf, p. 2.\n[^b]: Ibid., p. 3.":  {"It rose. <a.pdf 2-2>", "It fell. <a.pdf 3-3>", "<a.pdf 2-2>", "<a.pdf 3-3>"},
		"It is 25 (but it doubled to 50 as shown on page 2).":                  {"It is 25 (but it doubled to 50). < 2-2>"},
		"It is 25 (as shown in report.pdf).":                                   {"It is 25. <report.pdf 0-0>"},
		"It is 25 (the fee rose by 9 according to a.pdf; b.pdf).":              {"It is 25 (the fee rose by 9). <a.pdf 0-0> <b.pdf 0-0>"},
		"It is 25 (in May it doubled https://example.org/a).":                  {"It is 25 (May it doubled). <https://example.org/a 0-0>"},
		"It is 25 (and was 9, p. 2).":                                          {"It is 25 (and was 9). < 2-2>"},
		"It is 25 (fees later doubled https://example.org/a).":                 {"It is 25 (fees later doubled). <https://example.org/a 0-0>"},
		"It is 25 (Sales doubled https://example.org/a).":                      {"It is 25 (Sales doubled). <https://example.org/a 0-0>"},
		"It is 25 (Terms of Service.pdf; Seed report, p. 2).":                  {"It is 25. <Terms of Service.pdf 0-0> <Seed report 2-2>"},
		"It is 25 (report.pdf, pp. 1, 2 and 5–6).":                             {"It is 25. <report.pdf 1-1> <report.pdf 2-2> <report.pdf 5-6>"},
		"It is 25 [7]. Read argv[1] in [0, 1].[^gone]":                         {"It is 25. <[7] 0-0>", "Read argv in. <[gone] 0-0>"},
		"It is 25 [2].\n\n[1] a.pdf\n[2] b.pdf":                                {"It is 25. <b.pdf 0-0>", "a.pdf b.pdf <a.pdf 0-0> <b.pdf 0-0>"},
		"It rose.[^a]\n\n[^a]: Annual report, p. 2.":                           {"It rose. <Annual report 2-2>", "<Annual report 2-2>"},
		"Ice melts [1-2].\n\n## References\n\n1. Ice. https://example.org/ice\n2. Roe, Melting, 2019.": {
			"Ice melts. <https://example.org/ice 0-0> <Roe, Melting, 2019 0-0>", "References", "Ice. <https://example.org/ice 0-0>", "Roe, Melting, 2019.",
		},
	} {
		var got []string
		for _, s := range draft.Divide(read(t, markdown)) {
			for _, c := range s.Cites {
				s.Claim += fmt.Sprintf(" <%s %d-%d>", c.Name, c.First, c.Last)
			}
			got = append(got, strings.TrimSpace(s.Claim))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives\n%q, not\n%q", markdown, got, want)
		}
	}
}

func TestAnAuthorAndYearLeadToTheirEntry(t *testing.T) {
	const list = `

## References

Poe, E., & Roe, J. (2020). Frost. https://example.org/poe

Roe, J., Doe, A., & Poe, E. (2020). Snow. https://example.org/three

Roe, J. (2020). Ice. *Cold*, 3, pp. 45–67. https://example.org/one

Roe, J., & Doe, A. (2020a). Rain. doi:10.1000/rain

Müller-Lüdenscheidt, K. (2019): Hagel, pp. 1–9.
`
	for sentence, want := range map[string]string{
		"It melts (Roe, 2020).":                          "It melts. <https://example.org/one 0 false>",
		"It melts (see Roe 2020, p. 4).":                 "It melts. <https://example.org/one 4 false>",
		"It melts (Roe and Doe, 2020a; Zoe 2021).":       "It melts. <https://doi.org/10.1000/rain 0 false> <Zoe, 2021 0 true>",
		"It melts (Roe, Doe & Poe, 2020).":               "It melts. <https://example.org/three 0 false>",
		"Roe et al. (2020) saw 5 melt.":                  "Roe et al. saw 5 melt. <https://example.org/three 0 false>",
		"However, Poe and Roe (2020) saw it.":            "However, Poe and Roe saw it. <https://example.org/poe 0 false>",
		"Roe's (2020) ice melts.":                        "Roe's ice melts. <https://example.org/one 0 false>",
		"It melts (Roe, 2018).":                          "It melts. <Roe, 2018 0 true>",
		"Zoe et al. (2020) saw it.":                      "Zoe et al. saw it. <Zoe et al., 2020 0 true>",
		"Es taut (vgl. Müller-Lüdenscheidt 2019, S. 4).": "Es taut. <Müller-Lüdenscheidt, K. (2019): Hagel 4 false>",
		"Frozen (2013) was seen (May 2021).":             "Frozen (2013) was seen (May 2021).",
		"It melted (first in Leeds 2020).":               "It melted (first in Leeds 2020).",
	} {
		s := draft.Divide(read(t, sentence+list))[0]
		for _, c := range s.Cites {
			s.Claim += fmt.Sprintf(" <%s %d %v>", c.Name, c.First, c.IsUnlisted)
		}
		if s.Claim != want {
			t.Errorf("%q gives %q, not %q", sentence, s.Claim, want)
		}
	}
}

func TestAStopInADateAnAmountOrAnAbbreviationEndsNothing(t *testing.T) {
	want := []string{"Der Hafen wurde am 3. Mai 1987 eröffnet.", "Der Umsatz lag bei 5 Mio. Euro.", "Das sind z. B. 13 % mehr.", "Im 2. Quartal waren es 3 Mio.", "Die Zahl fiel.", "Es waren 12.", "Dann kam nichts."}
	var got []string
	for _, s := range draft.Divide(read(t, strings.Join(want, " "))) {
		got = append(got, s.Text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the statements are %q", got)
	}
}

const memo = `# Harbour

## Acme in 2022

Acme had a good year. Sales were 40 million. It hired staff (a.pdf, p. 2).

Its plants, in tonnes:

| Plant | 2021 | 2022 |
|---|---|---|
| Leeds | 5 | 7 |

- One item. And more.

` + "```\nx := 1\n```\n"

func TestNoneOfADraftIsLeftOut(t *testing.T) {
	var all strings.Builder
	letters := regexp.MustCompile(`\W`)
	for _, s := range draft.Divide(read(t, memo)) {
		all.WriteString(s.Text)
	}
	if got, want := letters.ReplaceAllString(all.String(), ""), letters.ReplaceAllString(memo, ""); got != want {
		t.Errorf("the statements hold\n%s, not\n%s", got, want)
	}
}

func find(t *testing.T, markdown, claim string) draft.Case {
	t.Helper()
	statements := draft.Divide(read(t, markdown))
	return statements[slices.IndexFunc(statements, func(s draft.Case) bool { return s.Claim == claim })]
}

func TestAStatementKnowsWhatItIsAbout(t *testing.T) {
	if s := find(t, memo, "It hired staff."); s.Context != "Harbour > Acme in 2022: Acme had a good year. … Sales were 40 million." {
		t.Errorf("its context is %q", s.Context)
	}
	if s := find(t, memo, "7"); s.Row != "Leeds" || s.Column != "2022" || !strings.Contains(s.Context, "in tonnes") {
		t.Errorf("the cell is %+v", s)
	}
	subject := func(old, edited string) string {
		return find(t, strings.Replace(memo, old, edited, 1), "Sales were 40 million.").Subject
	}
	if was := subject("", ""); subject("good", "fine") != was || subject("Acme had", "Brill had") == was {
		t.Errorf("the subject %q must change with a name, and with nothing else", was)
	}
}

func TestEveryItemKnowsWhatIntroducesItsList(t *testing.T) {
	if s := find(t, "We sell. Customers may not return:\n\n- hats\n- shoes", "shoes"); !strings.Contains(s.Context, "may not return:") {
		t.Errorf("its context is %q", s.Context)
	}
}

func TestQuotationsAreWholeAndApostrophesAreNone(t *testing.T) {
	for sentence, want := range map[string]string{
		`It said "demand was bad. We will close York."`:                             "demand was bad. We will close York.",
		`It said ‘demand wasn’t so bad’.`:                                           "demand wasn’t so bad",
		`It said 'demand was bad. It isn't now'.`:                                   "demand was bad. It isn't now",
		`Er sagte »es war schlecht«.`:                                               "es war schlecht",
		`It said—"demand was bad".`:                                                 "demand was bad",
		`It's the '90s and the workers' pay isn't Acme Inc.'s or the owners' care.`: "",
		`The 5" pipe and the 6" pipe are "in stock".`:                               "",
	} {
		if all := draft.Divide(read(t, sentence+" So it goes.")); len(all) != 2 || strings.Join(all[0].Quotations(), "|") != want {
			t.Errorf("%s gives %d statements, and the first quotes %q", sentence, len(all), all[0].Quotations())
		}
	}
}

func TestASentenceWithAYearIsNoReference(t *testing.T) {
	for block, want := range map[string]bool{
		"Revenue in 2024 was $9,011 million.": false, "- In 2024, the firm had 9012 staff.": false, "It had 9 staff in March 2024.": false,
		"Roe, J. (2020). Ice, 3(1).": true, "1. Roe J. Ice. Cold. 2020;3:45.": true, "Roe, Ice, 3 May 2020.": true,
	} {
		if got := draft.Divide(read(t, "# Sources\n\n"+block))[1].IsListed; got != want {
			t.Errorf("%q is taken for a reference: %v", block, got)
		}
	}
}

func TestCopies(t *testing.T) {
	const refunds, v1 = "Refunds are paid within 14 days.", "The chief resigned. The plant burned."
	if draft.IsCopy(refunds+" Fee $99.", refunds) || !draft.IsCopy(v1+" The fee for a late return of any item is $25.", v1) {
		t.Error("what is shared is not counted in sentences")
	}
	ours := read(t, memo)
	for document, want := range map[string]bool{
		memo: true, strings.Replace(memo, "40", "45", 1): true,
		memo + strings.Repeat("\nThe source goes on, and says a great deal that the draft does not.\n", 5): false,
		"Sales were 40 million.": false,
	} {
		if draft.IsCopy(ours, read(t, document)) != want {
			t.Errorf("IsCopy is not %v for %q", want, document)
		}
	}
}
