package webui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync"

	"compendium/contracts"
	"compendium/pricing"
	"compendium/render"
	"compendium/search"
	"compendium/search/remote"
)

const hitsPerPage = 15

type findView struct {
	frame
	// Answer is a model's, or else only the best passages.
	Answer   search.Answer
	Passages []match
	Hits     []match
	// Writer is the model that can be asked for an answer.
	Writer *model
	// Next is the offset of the next page of hits, or 0.
	Next    int
	Problem string
}

// match is a page or a passage that was found.
type match struct {
	search.Card
	Href, In, Heading, Text string
	Lacks                   []string
}

// answers are those that a model has been asked for, by the ticket of their form.
type answers struct {
	mu       sync.Mutex
	byTicket map[string]func() (search.Answer, error)
}

// once returns a function that gives a ticket's answer. A new ticket's answer comes from ask, or is nil if ask is.
func (a *answers) once(ticket string, ask func() (search.Answer, error)) func() (search.Answer, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.byTicket == nil {
		a.byTicket = map[string]func() (search.Answer, error){}
	}
	if a.byTicket[ticket] == nil && ask != nil {
		a.byTicket[ticket] = sync.OnceValues(ask)
	}
	return a.byTicket[ticket]
}

func (s *Server) matchOf(c catalog, card search.Card, heading, text string) match {
	m := match{Card: card, Text: text}
	if heading != card.Title {
		m.Heading = heading
	}
	source, id, _ := strings.Cut(card.ID, ":")
	root, _ := url.QueryUnescape(source) // sourcesOf escaped it
	name := path.Join(root, id)
	if report := enclosing(c.reports, name); report != "" {
		m.Href, m.In = s.href("report", report)+"#"+url.PathEscape(s.anchorIn(report, path.Base(id), m.Heading)), s.summary(report).Title
	} else {
		m.Href, m.In = s.href("page", name+".md"), s.wikiTitle(enclosing(c.wikis, name))
	}
	if m.In == m.Title {
		m.In = ""
	}
	return m
}

// anchorIn returns the anchor of the finding with this heading, or else that of its page. A report's pages are named by their ids.
func (s *Server) anchorIn(report, page, heading string) string {
	if heading == "" {
		return page
	}
	if loaded, err := render.Load(s.folder.join(report)); err == nil {
		for _, section := range loaded.Compendium.Sections {
			for _, finding := range section.Findings {
				if strings.EqualFold(section.ID, page) && finding.Title == heading && finding.ID != "" {
					return strings.ToLower(finding.ID)
				}
			}
		}
	}
	return page
}

// enclosing returns the one of some folders that holds name, or "".
func enclosing(folders []string, name string) string {
	for _, folder := range folders {
		if strings.HasPrefix(name, folder+"/") || folder == "." && !strings.HasPrefix(name, runsName+"/") {
			return folder
		}
	}
	return ""
}

func (s *Server) find(w http.ResponseWriter, r *http.Request) error {
	query := strings.TrimSpace(r.Form.Get("q"))
	view := findView{frame: frame{Title: cmp.Or(query, "Search"), Query: query}}
	c := s.catalog()
	if query != "" && c.Index != nil {
		if err := s.fill(r.Context(), &view, c, r.Form); errors.Is(err, search.ErrInvalid) {
			view.Problem = err.Error()
		} else if err != nil {
			return err
		}
	}
	return show(s, w, http.StatusOK, "find.html", view)
}

func (s *Server) fill(ctx context.Context, view *findView, c catalog, form url.Values) error {
	offset, _ := strconv.Atoi(form.Get("from"))
	hits, err := c.Search(search.Query{Text: view.Query, Limit: hitsPerPage + 1, Offset: offset})
	if err != nil {
		return err
	}
	if len(hits) > hitsPerPage {
		hits, view.Next = hits[:hitsPerPage], offset+hitsPerPage
	}
	for _, hit := range hits {
		view.Hits = append(view.Hits, s.matchOf(c, hit.Card, "", hit.Snippet))
	}
	if offset > 0 || len(hits) == 0 {
		return nil
	}
	written := s.answers.once(form.Get("answer"), nil)
	if written != nil {
		if view.Answer, err = written(); err != nil {
			view.Problem, written = err.Error(), nil
		}
	}
	if written == nil {
		if view.Answer, err = c.Ask(ctx, view.Query, search.AskOptions{}); err != nil {
			return err
		}
		if offered := s.models("", contracts.NoAPI).Chosen; offered.Paid {
			view.Writer = &offered
		}
	}
	for _, cited := range view.Answer.Citations {
		passage := s.matchOf(c, cited.Card, cited.Heading, cited.Text)
		passage.Lacks = cited.Lacks
		view.Passages = append(view.Passages, passage)
	}
	return nil
}

// answer has a model answer from the folder. The answer is kept, so that neither a second click nor a reload buys it again.
func (s *Server) answer(w http.ResponseWriter, r *http.Request) error {
	query, profile, ticket := r.PostForm.Get("q"), r.PostForm.Get("profile"), ticketOf(r)
	written := s.answers.once(ticket, func() (search.Answer, error) {
		client, err := remote.Connect(remote.Config{Profile: profile, EnvFile: s.options.EnvFile, Account: new(pricing.Account)})
		if err != nil {
			return search.Answer{}, err
		}
		c := s.catalog()
		if c.Index == nil {
			return search.Answer{}, errNoPage
		}
		answer, err := c.Ask(s.jobs.ctx, query, search.AskOptions{Model: client, CallTokens: client.CallTokens()})
		if errors.Is(err, pricing.ErrCap) {
			err = fmt.Errorf(`%w (that option belongs to "compendium ask", in a terminal; here each answer has the default cap)`, err)
		}
		return answer, err
	})
	_, _ = written() // the page shows the answer, or the error
	http.Redirect(w, r, s.href("find")+"?"+url.Values{"q": {query}, "answer": {ticket}}.Encode(), http.StatusSeeOther)
	return nil
}
