package compendium_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/find/findtest"
	"compendium/internal/journal"
	"compendium/internal/testenv/fakeprovider"
)

const (
	recovered = "Kelp forest cover recovered to 82% with sea otters"
	tripled   = "Sea otters tripled kelp forest recovery at 300 reefs"
	cobalt    = "Spent lithium cells hold cobalt, nickel and copper that can be used again."
)

// withServices gives a lab stand-ins for every search service, and a proxy that refuses all else, such as the resolver of DOIs.
func (l *checkLab) withServices(t *testing.T) *findtest.Server {
	papers := findtest.Papers()[:4]
	papers[0].Readable = true
	services := findtest.Start(t, papers...)
	maps.Copy(l.env, services.Env())
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	t.Cleanup(proxy.Close)
	for name, value := range map[string]string{"HTTPS_PROXY": proxy.URL, "NO_PROXY": "", "no_proxy": ""} {
		t.Setenv(name, value)
	}
	l.AllowHosts = append(l.AllowHosts, services.Host(), "doi.org")
	return services
}

// suggesting has the judge suggest a search for every statement.
func suggesting(search string) script {
	return on(draftChecker, "", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(reply *contracts.DraftCheck) {
			for i := range reply.Checks {
				reply.Checks[i].Searches = []string{search}
			}
		})
	})
}

func TestACitedWorkIsLookedUp(t *testing.T) {
	l := newCheckLab(t, script{}, map[string]string{"notes.md": "The bay has 17 otters."})
	services := l.withServices(t)
	s := l.check(recovered+" (doi:"+findtest.OpenDOI+"). "+tripled+" (Fictive, 2020). "+
		"The bay has 17 otters ("+services.PageURL("10.5555/none")+"). The bay has 17 otters (doi:"+findtest.OpenDOI+").\n\n"+
		"# References\n\nFictive (2020) doi:"+findtest.RetractedDOI, yes, no, some, some, label, no).Statements
	wantText(t, s[0].Quotes[0].Text, "82% of its earlier extent")
	wantText(t, s[1].Reason, findtest.RetractedDOI, "retracted")
	wantText(t, s[2].Reason, "10.5555/none", "404", "otherwise the passage below supports it")
	wantText(t, s[3].Reason, "not found where it is cited")
	wantEqual(t, "the other sources", []string{s[2].Quotes[0].URL, s[3].Quotes[0].URL}, []string{"docs/notes.md", "docs/notes.md"})
	for _, request := range services.Requests() {
		if strings.Contains(request.Text, "otters") {
			t.Errorf("a look-up has the draft's words: %s", request.Text)
		}
	}
}

func TestOnlyWithItsFlagDoesASearchGetTheDraftsWordsAndNoOthers(t *testing.T) {
	for _, profile := range []string{"local", "production"} {
		for _, place := range []string{"", "the web", "the literature"} {
			t.Run(profile+" "+place, func(t *testing.T) {
				l := newCheckLab(t, suggesting("Zanzibar wharf"), map[string]string{"harbour.md": ledgerText + "\nIt is in Zanzibar."})
				services := l.withServices(t)
				l.Profile, l.Web, l.Scholar = profile, place == "the web", place == "the literature"
				isHosted := l.Web && profile == "production"
				want := map[bool]contracts.Verdict{true: yes, false: no}[place != "" && !isHosted]
				s := l.check("The harbour opened in 1987.\n\n# Reefs\n\n"+recovered+". Otters weigh 977 kg.", yes, label, want, no).Statements
				wantText(t, s[3].Reason, strings.TrimSuffix("(searched: 1 document, of which 1 read whole; "+place, "; ")+")")
				sent := ""
				for _, request := range services.Requests() {
					sent += request.Text
				}
				for _, billed := range l.Billed() {
					if billed.Search {
						sent += billed.Input
					}
				}
				sent = strings.ToLower(sent)
				if (sent == "") != (place == "") || place != "" && !strings.Contains(sent, "kelp") ||
					slices.ContainsFunc([]string{"zanzibar", "wharf", "harbour", "memo"}, func(word string) bool { return strings.Contains(sent, word) }) {
					t.Errorf("the searches got %q", sent)
				}
			})
		}
	}
}

func TestTheWebAloneIsSearchedOnceAndOnlyWhatItReturnedIsFetched(t *testing.T) {
	var l *checkLab
	l = newCheckLab(t, on(answerer, "", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(reply *contracts.ShortAnswer) {
			reply.Sentences = append(reply.Sentences, sourced("Yields were confirmed.", l.PageURL("annex"), "confirmed"))
		})
	}), nil)
	l.Sources, l.Web = nil, true
	s := l.check(cobalt+" Auditors confirmed the yields at 14 plants.", yes, no).Statements
	l.wantBilled(2)
	wantEqual(t, "the source", s[0].Quotes[0].URL, l.PageURL("overview"))
	wantText(t, s[1].Reason, "(searched: the web)")
	wantEqual(t, "the fetched pages", l.Fetched(), []string{"overview"})
}

func TestAnAgentSearchesForADraft(t *testing.T) {
	l := newCheckLab(t, script{}, nil)
	l.Sources, l.Web, l.Profile, l.draft = nil, true, "agent", cobalt
	l.stopsFor(contracts.StopAwaiting)(l.create())
	wantEqual(t, "the verdict", l.answerAll().Statements[0].Verdict, yes)
}

func TestAPricedSearchThatFindsNothingLeavesAStatementUnsupported(t *testing.T) {
	l := newCheckLab(t, script{}, nil)
	l.withServices(t)
	l.useProfile("extends: local\nsearch: {backend: tavily}")
	l.Sources, l.Web = nil, true
	wantText(t, l.check("Badgers dig 9 setts.", no).Statements[0].Reason, "nothing on it was found (searched: the web)")
	if attempts := l.run().Attempts(); len(attempts) != 1 || attempts[0].State != journal.AttemptFinished {
		t.Errorf("the attempts are %+v", attempts)
	}
}
