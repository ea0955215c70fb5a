package draft

import (
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/checker"
	"compendium/internal/evidence/figure"
	"compendium/ledger"
)

// File is a draft's statements on their way to their verdicts. Each stage saves an amended copy.
type File struct {
	Cases []Case
	// Sources gave passages. Whole are the URLs of those that were shown whole, and Copies of the documents that are the draft.
	Sources       []contracts.Source
	Whole, Copies []string
}

// IsOpen reports whether any statement still lacks its verdict.
func (f File) IsOpen() bool {
	return slices.ContainsFunc(f.Cases, func(c Case) bool { return c.Verdict == "" })
}

// Case is a statement and what is known of it.
type Case struct {
	contracts.Statement
	// Claim is its text without citations. Row and Column name a cell's place.
	Claim, Row, Column string `json:",omitempty"`
	// Context is the headings and the earlier sentences that say what it is about. Subject is as much of
	// them as a search needs: the headings, the names and years, and a sentence that it leans on. Nearest is only the latest names.
	Context, Subject, Nearest string     `json:",omitempty"`
	Cites                     []Citation `json:",omitempty"`
	// IsListed reports a reference, whose figures are dates and pages.
	IsListed bool `json:",omitempty"`
	// Searched says where in public it was looked for.
	Searched string `json:",omitempty"`
	// Passages are its evidence or, once it has a verdict, its quotes. The first Cited of them are from where it cites.
	Passages []checker.Passage `json:",omitempty"`
	Cited    int               `json:",omitempty"`
	// CitedWhole are the URLs of the sources that it cites without a page, and CitedPages the pages that it cites of the others.
	CitedWhole []string         `json:",omitempty"`
	CitedPages []contracts.Look `json:",omitempty"`
	// Faults are what code found wrong with its citations, and Misquoted with its quotations. Unread says which cited works could not be read.
	Faults, Misquoted, Unread []string `json:",omitempty"`
	// Unseen are the likely pages whose pictures its judge was not shown.
	Unseen []contracts.Look `json:",omitempty"`
	// Heard is what a judge said of it, in this run or an earlier one, and Objection is why code did not accept that.
	Heard     checker.Verdict `json:",omitzero"`
	Objection string          `json:",omitempty"`
}

// Alone is the claim, after its row and column if it is a cell's.
func (c Case) Alone() string { return strings.TrimPrefix(c.Cell+": "+c.Claim, ": ") }

// IsLabel reports a reference, or words with no figure and no full stop, which are looked for only if the judge takes them for a claim.
func (c Case) IsLabel() bool {
	return c.IsListed || !strings.ContainsAny(c.Claim, ".0123456789") && (c.Opens == "heading" || c.Row == "" && text.CountWords(c.Claim) <= 4)
}

var amount = text.Pattern(`[$€£][\d.,]+|\b\d+[.,][\d.,]+|\b\d{1,3}\b`)

// Queries are the searches that may find the statement's sources, the judge's first. They have no amounts, whose digits
// are in any long document, until a first look has missed one.
func (c Case) Queries() []string {
	words := c.Alone()
	if c.Objection == "" {
		words = amount().ReplaceAllString(words, "")
	}
	return slices.Compact(append(slices.Clip(c.Heard.Searches), text.OneLine(c.Subject+" "+words), text.OneLine(c.Nearest+" "+words)))
}

// Sought is what a public search is given. It has only the draft's words.
func (c Case) Sought() string {
	return text.OneLine(amount().ReplaceAllString(c.Alone(), "") + " " + c.Subject)
}

// quotation matches words in quotation marks. A single mark that is within a word, or before a digit, is an apostrophe.
var quotation = text.Pattern(`(?:^|[\s(\[:,—–-])(?:["“„]([^\s"“”][^"“”]*[^\s"“”])["”“]|«([^«»]+)»|»([^«»]+)«|['‘‚](\pL(?:[^'‘’]|\pL['’]\pL)*)['’‘]\B)`)

// Quotations are the words that it quotes. One or two are more often a term than a quotation.
func (c Case) Quotations() (all []string) {
	for _, match := range quotation().FindAllStringSubmatch(c.Claim, -1) {
		if quoted := strings.TrimSpace(strings.Join(match[1:], "")); len(strings.Fields(quoted)) > 2 {
			all = append(all, quoted)
		}
	}
	return all
}

// ForJudge returns the case as the checker takes it.
func (c Case) ForJudge(id string) checker.Statement {
	s := checker.Statement{ID: id, Text: c.Claim, Context: c.Context, Row: c.Row, Column: c.Column, Evidence: c.Passages}
	for _, cited := range c.Cites {
		if cited.Authors != "" {
			s.Context += " (“" + cited.Authors + "” is how it cites its source; the passages need not name them.)"
		}
	}
	if c.Objection != "" {
		s.Context += " (Code refused an earlier verdict: " + c.Objection + ")"
	}
	return s
}

// objection says what code has against the statement on some passages.
func (c Case) objection(passages []checker.Passage) string {
	if c.IsListed && c.Heard.Verdict == contracts.NotChecked {
		return ""
	}
	s := checker.Statement{Text: c.Claim, Row: c.Row, Column: c.Column, Formula: c.Heard.Formula, Evidence: passages}
	objection := checker.Rules{}.Objection(s)
	if s.Kind = contracts.Calculation; objection != "" && s.Formula != "" {
		return checker.Rules{}.Objection(s)
	}
	return objection
}

// quotes returns those of some passages that the judge named or, if it named none, the one most like the statement.
// For a statement that passes, it adds what it takes to show every figure.
func (c Case) quotes(passages []checker.Passage, passes bool) []checker.Passage {
	named := c.Heard.Support
	if len(named) == 0 && c.Heard.Verdict != contracts.Unsupported {
		var ranker text.Ranker
		for _, p := range passages {
			ranker.Add(p.Text)
		}
		if hits := ranker.Rank(text.Keywords(c.Alone())); len(hits) > 0 || c.Heard.Verdict == contracts.Supported {
			named = []string{passages[append(hits, text.Hit{})[0].ID].ID}
		}
	}
	for i, p := range slices.Backward(passages) {
		if fewer := slices.Delete(slices.Clone(passages), i, i+1); !slices.Contains(named, p.ID) && (!passes || c.objection(fewer) == "") {
			passages = fewer
		}
	}
	return passages
}

// isCited reports whether a passage is in a source that the statement cites, and on a cited page if it names one.
func (c Case) isCited(p checker.Passage) bool {
	return slices.Contains(c.CitedWhole, p.Source.URL) || slices.Contains(c.CitedPages, contracts.Look{URL: p.Source.URL, Page: ledger.PageNumber(p.Page, p.Place)})
}

func forAuthor(objection string) string {
	return strings.Replace(objection, "the supporting passages lack a figure in the text", "code could not find or work out this figure", 1)
}

// PublicLook is the look at the web and the literature, which follows the two at the user's sources.
const PublicLook = 3

// Rule gives a case its verdict from what was heard, which code can lower but never raise.
// While there is a look to come, it leaves open a case that other evidence might save.
func (c *Case) Rule(look int, maySearch bool) {
	verdict, reason := c.Heard.Verdict, c.Heard.Reason
	var quotes []checker.Passage
	if c.Objection = ""; verdict != contracts.NoClaim && len(c.Passages) > 0 {
		// Code cannot read a picture, so one that the judge passed over vouches for no figure.
		passages := slices.DeleteFunc(slices.Clone(c.Passages), func(p checker.Passage) bool {
			return p.IsPicture() && c.Heard.Support != nil && !slices.Contains(c.Heard.Support, p.ID)
		})
		if !verdict.Fails() {
			c.Objection = c.objection(passages)
		}
		quotes = c.quotes(passages, !verdict.Fails() && c.Objection == "")
	}
	// With no judge to name the passages that decide it, its figures tell where a statement stands.
	lacking := ""
	if verdict == contracts.NotChecked && c.Cited > 0 && !c.IsListed {
		lacking = c.objection(slices.DeleteFunc(slices.Clone(c.Passages), func(p checker.Passage) bool { return !c.isCited(p) && !figure.GivesScale(p.Text) }))
	}
	// Code cannot tell which figures a picture vouches for, so none may be from elsewhere.
	isElsewhere := !slices.ContainsFunc(quotes, c.isCited) || slices.ContainsFunc(quotes, func(p checker.Passage) bool { return p.IsPicture() && !c.isCited(p) })
	switch {
	case c.Heard.Unverified && !verdict.Fails():
		verdict, reason = contracts.NotChecked, "its judge also passed a statement that was false on purpose"
	case c.Objection != "":
		verdict, reason = contracts.Unsupported, forAuthor(c.Objection)
	case lacking != "":
		verdict, reason = contracts.Partial, "where it is cited, "+forAuthor(lacking)+"; a like figure elsewhere is quoted below"
	case !verdict.Fails() && len(quotes) > 0 && c.Cited > 0 && isElsewhere && !c.IsListed:
		verdict, reason = contracts.Partial, "it was not found where it is cited, but in the passage below"
	case verdict == contracts.Supported && c.Heard.Formula != "":
		reason = "worked out as " + c.Heard.Formula
	}
	isWanting := verdict == contracts.Partial || verdict == contracts.Unsupported || c.Claim != "" && len(c.Passages) == 0
	// What the user's sources bear out, if only in another place, is sent to no search.
	if maySearch = maySearch && (c.Heard.Verdict.Fails() || c.Objection != "" || len(c.Passages) == 0); isWanting && (look == 1 || maySearch && look < PublicLook) {
		return
	}
	// What makes no claim, such as a question that is repeated, does not say that its words are the source's. Those in a picture are not in the text.
	if verdict != contracts.NoClaim && !slices.ContainsFunc(quotes, checker.Passage.IsPicture) {
		c.Faults = append(c.Faults, c.Misquoted...)
	}
	if c.Faults != nil && !verdict.Fails() {
		if verdict, reason = contracts.Unsupported, ""; c.Heard.Verdict == contracts.Supported {
			verdict, reason = contracts.Partial, "otherwise the passage below supports it"
		}
	}
	if verdict != contracts.Unsupported && verdict != contracts.Partial || c.Unseen == nil {
		c.Unseen = nil
	} else {
		reason += "; pictures not looked at: " + contracts.NamePages(c.Unseen)
	}
	c.Verdict, c.Passages = verdict, quotes
	c.Reason = strings.Trim(strings.Join(slices.Compact(slices.Concat(c.Faults, c.Unread, []string{reason})), "; "), "; ")
}
