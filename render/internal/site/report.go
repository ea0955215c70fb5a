package site

import (
	"cmp"
	"html"
	"html/template"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/render/internal/display"
)

type reportView struct {
	frame
	R   *display.Report
	Map *graph
	// link, if there is one, says where a finding's quote of that index can be read in its source.
	link func(contracts.Finding, int) string
	// Linked cells lead to their sources, and hold no quotes.
	Linked bool
}

type findingView struct {
	View *reportView
	*display.Finding
}

type accountView struct {
	View *reportView
	display.Account
}

// Report returns r as one page that needs no other file.
func Report(r *display.Report) (Files, error) {
	page, err := execute("report.html", newReportView(r, frame{Standalone: true}))
	return sign(Files{homePage: page}), err
}

// ReportBody returns what the page of r has inside its main element, and its list of contents.
func ReportBody(r *display.Report, link func(contracts.Finding, int) string) (body, contents template.HTML, _ error) {
	view := newReportView(r, frame{})
	view.link = link
	main, err := execute("report", view)
	list, listErr := execute("contents", view)
	return template.HTML(main), template.HTML(list), cmp.Or(err, listErr)
}

// ReviewTable returns a review's counts and table without its quotes. Each cell is a link to ?document=URL&column=NAME.
func ReviewTable(r *display.Report) (template.HTML, error) {
	table, err := execute("table", &reportView{frame: frame{L: r.L}, R: r, Linked: true})
	return template.HTML(table), err
}

func newReportView(r *display.Report, f frame) *reportView {
	view := &reportView{frame: f, R: r, Map: flowGraph(r.Flow())}
	view.L, view.PageTitle, view.Abstract = r.L, r.Title, shorten(r.Abstract(), 200)
	add := func(present bool, anchor, title, mark string) {
		if present {
			view.Nav = append(view.Nav, link{Href: "#" + anchor, Text: title, Mark: mark})
		}
	}
	add(!r.Opening.IsEmpty(), "_overview", r.OpeningTitle(), "")
	add(len(r.Statements) > 0, "_draft", "The draft", "")
	for _, s := range r.Sections {
		add(true, s.Anchor, s.Title, strconv.Itoa(s.Number))
	}
	add(len(r.OpenQuestions) > 0, "_questions", r.L.NotFound, "")
	add(len(r.Sources) > 0, "_sources", r.L.Sources, "")
	add(view.Map != nil, "_map", r.L.Map, "")
	add(len(r.Methodology) > 0, "_method", r.L.Methodology, "")
	return view
}

func (v *reportView) Finding(f *display.Finding) findingView { return findingView{v, f} }

// Anchor is that of the finding with an id.
func (*reportView) Anchor(id string) string { return text.Slug(id) }

func (v *reportView) Account(a display.Account) accountView { return accountView{v, a} }

func (v *reportView) QuoteLink(f *display.Finding, index int) string {
	if v.link == nil {
		return ""
	}
	return v.link(*f.Finding, index)
}

// Sentence is a sentence or a cell with its citations.
func (v *reportView) Sentence(s display.Sentence) template.HTML {
	markup := html.EscapeString(s.Text)
	switch {
	case s.Text == "":
		markup = `<span class="missing">` + html.EscapeString(v.L.Missing(s)) + "</span>"
	case s.OpensView:
		markup = `<span class="judgement"><b>` + html.EscapeString(v.L.Judgement) + "</b> " + markup + "</span>"
	case s.IsJudgement():
		markup = `<span class="judgement">` + markup + "</span>"
	case s.Kind == contracts.Code:
		markup = `<code class="example" dir="ltr">` + markup + "</code>"
	}
	if s.Formula != "" {
		markup += ` <code class="formula" dir="ltr" title="` + html.EscapeString(v.L.Calculation) + `">` + html.EscapeString(s.Formula) + "</code>"
	}
	space := "&nbsp;"
	for _, c := range s.Citations {
		markup, space = markup+space+v.cite(s.Text, c, c.Findings[0].Anchor)+v.trace(c), " "
	}
	if v.link != nil {
		markup = `<span class="sentence">` + markup + "</span>"
	}
	return template.HTML(markup)
}

// Claim is a finding's claim, with its citations at the end of its last paragraph.
func (v *reportView) Claim(f *display.Finding) template.HTML {
	markup, inParagraph := strings.CutSuffix(string(proseHTML(f.Claim)), "</p>\n")
	if !inParagraph {
		markup += "<p>"
	}
	space := "&nbsp;"
	for _, c := range f.Citations {
		markup, space = markup+space+v.cite(f.Claim.Text, c, c.Source.Anchor), " "
	}
	return template.HTML(markup + "</p>")
}

// Cite is a citation away from its finding. Without a script, it leads there.
func (v *reportView) Cite(c display.Citation) template.HTML {
	return template.HTML(v.cite(c.Findings[0].Claim.Text, c, c.Findings[0].Anchor) + v.trace(c))
}

// trace is shown only on paper, where a citation cannot be clicked.
func (v *reportView) trace(c display.Citation) string {
	return `<span data-trace="` + v.L.Trace(c.Findings...) + `"></span>`
}

// nearestQuote returns the link of the quote from a source that is most like a statement, or "".
func (v *reportView) nearestQuote(statement string, source *display.Source, findings []*display.Finding) string {
	var links []string
	var quotes text.Ranker
	for _, f := range findings {
		for i, quote := range f.Quotes {
			if link := v.QuoteLink(f, i); link != "" && quote.Source == source {
				links = append(links, link)
				quotes.Add(quote.Text)
			}
		}
	}
	if links == nil {
		return ""
	}
	return links[append(quotes.Rank(text.Keywords(statement)), text.Hit{})[0].ID]
}

func (v *reportView) cite(statement string, c display.Citation, anchor string) string {
	source, findings, label, class := c.Source, c.Findings, html.EscapeString(c.Label), "cite"
	if source.Anchor == "" {
		return `<span class="cite broken">` + label + "</span>"
	}
	if source.Doubt != "" {
		label, class = label+" <bdi>"+html.EscapeString(source.ShortDoubt())+"</bdi>", "cite doubtful"
	}
	anchors := make([]string, len(findings))
	for i, f := range findings {
		anchors[i] = f.Anchor
	}
	href := cmp.Or(v.nearestQuote(statement, source, findings), "#"+anchor)
	return `<a class="` + class + `" href="` + html.EscapeString(href) + `" data-source="` + source.Anchor + `" data-findings="` + strings.Join(anchors, " ") +
		`" dir="auto" title="` + html.EscapeString(source.Label()) + `">` + label + "</a>"
}

func shorten(s string, limit int) string {
	if runes := []rune(s); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return s
}
