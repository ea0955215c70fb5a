package okfreport

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"compendium/internal/markdown"
	"compendium/okf"
)

// Statements returns those of a page's blocks that say something. For a page of a
// compendium, that leaves out the ids, lists of citations and guiding questions,
// and puts each part of a finding under the finding's title. Any other page is
// returned whole.
func Statements(doc *okf.Document, blocks []markdown.Block) []markdown.Block {
	if doc.String("sentence_ids") != "" {
		blocks = withoutFindingIDs(blocks)
	}
	switch doc.Type {
	case typeSection:
		return sectionStatements(blocks, strings.Split(doc.Body, "\n"))
	case typeSource:
		if n := len(blocks); n >= 2 && blocks[n-2].IsHeading && blocks[n-2].Text == headCitation && strings.HasPrefix(blocks[n-1].Text, doc.Name()) {
			return blocks[:n-2]
		}
	}
	return blocks
}

var findingIDs = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` \((?:\w+-F\d+(?:, )?)+(?:\)|; )`) })

// withoutFindingIDs keeps of each sentence's basis its formula and its sources' status.
func withoutFindingIDs(blocks []markdown.Block) []markdown.Block {
	return mapped(blocks, func(b markdown.Block) markdown.Block {
		b.Text = findingIDs().ReplaceAllStringFunc(b.Text, func(ids string) string {
			if strings.HasSuffix(ids, ")") {
				return ""
			}
			return " ("
		})
		return b
	})
}

// caveats are the parts of a finding that no quote backs, and must say so when read alone.
var caveats = map[string]string{headClaim: " (unconfirmed)", headImplications: " (interpretation)"}

func sectionStatements(blocks []markdown.Block, lines []string) (kept []markdown.Block) {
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
