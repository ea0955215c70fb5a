package okfreport

import (
	"slices"
	"strings"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/okf"
)

// Block is a heading, a paragraph or a row of a page, without its markup.
type Block struct {
	Text      string
	IsHeading bool
	// Line is the first line, from 1.
	Line int
}

// Blocks returns those of a page's body, in order.
func Blocks(body string) (blocks []Block) {
	for _, b := range markdown.Blocks([]byte(body)) {
		blocks = append(blocks, Block(b))
	}
	return blocks
}

// Statements returns those of a page's blocks that say something. For a page of a
// compendium, that leaves out the ids, lists of citations and guiding questions,
// and puts each part of a finding under the finding's title. Any other page is
// returned whole.
func Statements(doc *okf.Document, blocks []Block) []Block {
	switch doc.Type {
	case typeSection:
		return sectionStatements(accountStatements(doc, blocks), strings.Split(doc.Body, "\n"))
	case typeRoot:
		return WithoutMethod(doc, accountStatements(doc, blocks))
	case typeSource:
		if n := len(blocks); n >= 2 && blocks[n-2].IsHeading && blocks[n-2].Text == headCitation && strings.HasPrefix(blocks[n-1].Text, doc.Name()) {
			return blocks[:n-2]
		}
	}
	return blocks
}

// WithoutMethod leaves out what a root page says of how the report was made, which is much the same in every report.
// So it does with the overview of a report by no model, which only repeats its sections' passages with notes on the search.
func WithoutMethod(doc *okf.Document, blocks []Block) []Block {
	isMethod, repeats := false, doc.Type == typeRoot && doc.Value("extractive") != nil && isSealed(RootPage, []byte(doc.Text))
	return slices.DeleteFunc(slices.Clone(blocks), func(b Block) bool {
		if b.IsHeading {
			isMethod = doc.Type == typeRoot && (b.Text == headMethodology || b.Text == headCoverage || b.Text == headOverview && repeats)
		}
		return isMethod
	})
}

var basisLinks = text.Pattern(` \*\((?:` + bracketed + `|[,;] )+(?:\)\*)?`)

// withoutCitations keeps of each sentence's basis its formula and its sources' status.
func withoutCitations(body string) string {
	return basisLinks().ReplaceAllStringFunc(body, func(links string) string {
		if strings.HasSuffix(links, basisClose) {
			return ""
		}
		return basisOpen
	})
}

// accountStatements marks as interpretation what the page's verification does not
// cover in the text under its first heading: judgements, or all of an unchecked text.
func accountStatements(doc *okf.Document, blocks []Block) []Block {
	if len(blocks) == 0 || !blocks[0].IsHeading || blocks[0].Text != headSummary && blocks[0].Text != headOverview {
		return blocks
	}
	unchecked := doc.Trust() == okf.MachineConfirmed && doc.Value("text_checked") == nil
	hasSentences := doc.String("sentence_ids") != ""
	if !unchecked && !hasSentences {
		return blocks
	}
	body := withoutCitations(doc.Body)
	heading, rest, lines := blocks[0], Blocks(body)[1:], strings.Split(body, "\n")
	var kept []Block
	under, disagreeing := "", false
	for ; len(rest) > 0 && !rest[0].IsHeading; rest = rest[1:] {
		line := lines[rest[0].Line-1]
		if disagreeing = disagreeing || strings.HasPrefix(line, disagreementLead); disagreeing && strings.HasPrefix(line, "|") {
			continue // the sides repeat the findings
		}
		for _, b := range judgementsApart(rest[0], lines) {
			title := heading.Text
			if unchecked || strings.Contains(b.Text, strings.Trim(judgementLead, "* ")) {
				title += caveats[headImplications]
			}
			if title != under {
				kept, under = append(kept, Block{Text: title, IsHeading: true, Line: heading.Line}), title
			}
			kept = append(kept, b)
		}
	}
	return append(kept, rest...)
}

// judgementsApart cuts a paragraph that holds a judgement into its sentences, which are its lines. Read alone, each of a run needs the label.
func judgementsApart(b Block, lines []string) (sentences []Block) {
	if !strings.Contains(b.Text, strings.Trim(judgementLead, "* ")) || strings.HasPrefix(lines[b.Line-1], "|") {
		return []Block{b}
	}
	for n := b.Line; n <= len(lines) && strings.TrimSpace(lines[n-1]) != ""; n++ {
		line := lines[n-1]
		if strings.HasPrefix(line, "_") {
			line = judgementLead + line
		}
		for _, sentence := range Blocks(line) {
			sentences = append(sentences, Block{Text: sentence.Text, Line: n})
		}
	}
	return sentences
}

// caveats are the parts of a finding that no quote backs, and must say so when read alone.
var caveats = map[string]string{headClaim: " (unconfirmed)", headImplications: " (interpretation)"}

func sectionStatements(blocks []Block, lines []string) (kept []Block) {
	var title, under string
	for _, b := range blocks {
		line := lines[b.Line-1]
		_, isAttribution := readAttribution(line)
		switch {
		case b.IsHeading && strings.HasPrefix(line, "## "):
			title, under = b.Text, ""
		case b.IsHeading && caveats[b.Text] != "":
			under, b.Text = b.Text, title+caveats[b.Text]
		case b.IsHeading:
			if under = b.Text; slices.Contains([]string{headEvidence, headQuotes, headReason, headCitations, headQuestions, headSources}, under) {
				continue
			}
		case under == headQuestions,
			under == headSources && strings.HasPrefix(line, "[^"),
			under == headCitations && !strings.Contains(b.Text, " "),
			under == "" && strings.HasPrefix(line, findingPrefix) && len(strings.Fields(b.Text)) == 2:
			continue
		case isAttribution && len(kept) > 0 && !kept[len(kept)-1].IsHeading:
			kept[len(kept)-1].Text += "\n" + b.Text
			continue
		}
		kept = append(kept, b)
	}
	return kept
}
