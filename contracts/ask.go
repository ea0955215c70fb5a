package contracts

import "cmp"

// TaskAsk answers a question in a few checked sentences.
const TaskAsk Task = "ask"

// AskSection is the one section of an answer. Each of its findings is a sentence.
const AskSection = "S01"

// AskPasses is how often an answer is written: once, and once more if a sentence fails.
const AskPasses = 2

var askGraph = []StageRule{
	{Stage: StagePapers},
	{Stage: StagePlan},
	{Stage: StageSearch, After: []Stage{StagePlan}},
	{Stage: StageMatch, PerSection: true, After: []Stage{StagePlan}},
	{Stage: StageResearch, PerSection: true, After: []Stage{StagePlan}, Search: true},
	{Stage: StageScholar, PerSection: true, After: []Stage{StagePlan}},
	{Stage: StageRead, PerSection: true, After: []Stage{StagePlan}},
	{Stage: StageGround, PerSection: true, After: []Stage{StageResearch, StageScholar, StageRead}},
	{Stage: StageVerifyPart, PerSection: true, After: []Stage{StageGround}},
	{Stage: StageVerify, PerSection: true, After: []Stage{StageGround}},
}

// Answerer looks until it can answer.
var Answerer = NewAgent[ShortAnswer]("answerer", "short_answer", instruction("answerer"), 6_000).WithSearch(true)

// AnswererInput is what the answerer is given in one round.
type AnswererInput struct {
	Subject
	Scope Scope `json:"scope,omitzero"`
	// RoundsLeft is how many more times it may ask for text.
	RoundsLeft int      `json:"rounds_left"`
	Searched   []string `json:"searched,omitempty"`
	// Draft is its last reply's sentences, which are all that it keeps of the text that it was shown.
	Draft []DraftedSentence `json:"draft,omitempty"`
	Retrieved
}

// DraftedSentence is a sentence of an earlier round, and why it failed its check if it did.
type DraftedSentence struct {
	AnswerSentence
	Problem string `json:"problem,omitempty"`
}

// ShortAnswer is the answerer's reply. It is the answer once it asks for nothing more.
type ShortAnswer struct {
	Sentences     []AnswerSentence `json:"sentences" validate:"max=40,dive"`
	OpenQuestions []string         `json:"open_questions" validate:"max=12" reply:"optional"`
	Searches      []string         `json:"searches" validate:"max=12" reply:"optional"`
	Reads         []Read           `json:"reads" validate:"max=12" reply:"optional"`
	Queries       []string         `json:"queries" validate:"max=12" reply:"optional" jsonschema:"SQL, if the input has tables"`
	Looks         []Look           `json:"looks" validate:"max=12" reply:"optional" needs:"looks"`
	Columns       []Column         `json:"columns" validate:"max=8,dive" reply:"optional" needs:"columns"`
}

// AnswerSentence is a sentence that nothing has checked yet, and where its writer read it.
type AnswerSentence struct {
	Text     string          `json:"text" validate:"notblank"`
	Kind     SentenceKind    `json:"kind" validate:"oneof=fact calculation judgement"`
	Formula  string          `json:"formula"`
	Evidence []DraftEvidence `json:"evidence" validate:"max=60"`
}

// Earlier is the report that a question follows up.
type Earlier struct {
	Question string `json:"question"`
	Answer   string `json:"answer,omitempty"`
	// Findings have the addresses of their sources. Those that the answer rests on come first.
	Findings []ShownFinding `json:"findings,omitempty"`
	// Named are the addresses of the sources that the answer cites.
	Named []string `json:"named,omitempty"`
	// Private reports that it drew on the user's documents, so that none of it may reach a search.
	Private bool `json:"private,omitempty"`
}

// Rename gives some sources other addresses.
func (e *Earlier) Rename(to map[string]string) {
	lists := [][]string{e.Named}
	for _, finding := range e.Findings {
		lists = append(lists, finding.SourceURLs)
	}
	for _, urls := range lists {
		for i, url := range urls {
			urls[i] = cmp.Or(to[url], url)
		}
	}
}

// Bundle is where a question to a bundle starts, and its limits.
type Bundle struct {
	// First are the pages whose passages are shown first, and Offered are further ones whose titles are.
	First   []string `json:"first,omitempty"`
	Offered []string `json:"offered,omitempty"`
	// Pages is the most that may be shown, and Tokens the most that may be sent, over all calls.
	Pages  int `json:"pages"`
	Tokens int `json:"tokens"`
}

// Answer is the result of [TaskAsk].
type Answer struct {
	// Answered is false if no sentence was found, or none passed its check.
	Answered bool `json:"answered"`
	// Text is the sentences as prose.
	Text      string          `json:"answer,omitempty"`
	Sentences []CitedSentence `json:"sentences,omitempty"`
	// NotFound is what was looked for in vain, and LeftOut the sentences that failed their check.
	NotFound []string `json:"not_found,omitempty"`
	LeftOut  []Judged `json:"left_out,omitempty"`
}

// CitedSentence is a checked sentence and its evidence.
type CitedSentence struct {
	Text    string       `json:"text"`
	Kind    SentenceKind `json:"kind"`
	Formula string       `json:"formula,omitempty"`
	Quotes  []CitedQuote `json:"quotes"`
}

// CitedQuote is a quote with its source's address.
type CitedQuote struct {
	URL  string `json:"url"`
	Page int    `json:"page,omitempty"`
	Text string `json:"text"`
	// Caption has the scale and period of a table's rows.
	Caption string `json:"caption,omitempty"`
	// Picture is set if the statement was read from one.
	Picture Picture `json:"picture,omitzero"`
}

// CitedQuotes returns a finding's quotes with the addresses of their sources.
func (c *Compendium) CitedQuotes(finding Finding) []CitedQuote {
	quotes := []CitedQuote{}
	for _, quote := range finding.Quotes {
		source, _ := c.Source(quote.SourceID)
		quotes = append(quotes, CitedQuote{URL: source.URL, Page: quote.Page, Text: quote.Text, Caption: cmp.Or(quote.Table, new(QuotedTable)).Caption, Picture: quote.Picture})
	}
	return quotes
}
