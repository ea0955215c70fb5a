package webui

import (
	"cmp"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"compendium"
	"compendium/contracts"
	"compendium/internal/model/profile"
	"compendium/internal/paid"
	"compendium/internal/review"
	"compendium/render"
)

// models are the profiles, as a form offers them.
type models struct {
	Usable, Unusable []model
	Chosen           model
	// Keyless reports that no hosted model has a key, and that the default profile names no model server either.
	Keyless bool
	// KeyFile is where a key can be put.
	KeyFile string
	// Problem says why no profile could be read.
	Problem string
}

type model struct {
	Name, Label, Hint string
	API               contracts.API
	// Searches reports that it can search the web, and Paid that a cap applies to it.
	Searches, Paid bool
	// Costs say what each job should cost with it, and WebCosts the same if it searches the web.
	Costs, WebCosts []string
}

// Reads reports that it can read a document, as a review needs.
func (m model) Reads() bool { return m.API != contracts.NoAPI }

// models chooses the wanted profile, or else the default, or else one with a key, or else one of the fallback's kind.
func (s *Server) models(wanted string, fallback contracts.API) (m models) {
	profiles, err := compendium.Profiles(compendium.Runtime{EnvFile: s.options.EnvFile})
	if m.Keyless = true; err != nil {
		m.Problem = err.Error()
	}
	m.KeyFile, _ = filepath.Abs(s.options.EnvFile) // without a working directory the page names no file
	best := 0
	for _, p := range profiles {
		offered := modelOf(p)
		if p.Problem != "" {
			offered.Hint = p.Problem
			m.Unusable = append(m.Unusable, offered)
			continue
		}
		keyed := offered.Paid && !profile.OwnHardware(p.Profile)
		m.Usable, m.Keyless = append(m.Usable, offered), m.Keyless && !keyed && (!p.Default || !offered.Paid)
		reasons := []bool{p.Name == wanted, p.Default, keyed, p.API == fallback}
		if i := slices.Index(reasons, true); i >= 0 && len(reasons)-i > best {
			best, m.Chosen = len(reasons)-i, offered
		}
	}
	return m
}

func modelOf(p compendium.Profile) model {
	m := model{Name: p.Name, API: p.API, Searches: p.Search.Backend != "" && (p.Search.Backend != contracts.SearXNG || p.Search.URL != "")}
	switch {
	case p.API == contracts.NoAPI:
		m.Label, m.Hint = "No model", "Free. Quotes the passages that bear on a question, and looks up a text's figures."
	case p.API == contracts.AgentAPI:
		m.Label, m.Hint = "Your coding agent", "Needs no key. You hand the run to an agent, and its work is checked here."
	case profile.OwnHardware(p.Profile):
		m.Paid, m.Label, m.Hint = true, "Your own server", "Needs a model server at "+p.Endpoint+"."
	default:
		m.Paid, m.Label, m.Hint = true, p.Model, "The question, and what is read, go to "+p.Host()+"."
	}
	if p.Name != "offline" && p.Name != "agent" {
		m.Label += " (" + p.Name + ")"
	}
	m.Costs, m.WebCosts = costsOf(p.Profile, false), costsOf(p.Profile, m.Searches)
	return m
}

// costsOf prices an answer, a report, a review and a check, each of a usual size.
func costsOf(p contracts.Profile, web bool) []string {
	const sections, documents, columns, tokensOfTenPages, callTokens = 5, 10, 5, 6_000, 16_000
	all := func(said string) []string { return slices.Repeat([]string{said}, 4) }
	catalog, hosted := paid.Catalog(p), web && p.Search.Backend == contracts.HostedSearch
	report, isPriced := catalog.Estimate(p, contracts.Request{Scope: contracts.Scope{SourcesOnly: !web}, Documents: documents}, sections)
	switch {
	case p.API == contracts.NoAPI:
		return []string{"Free: the best passages", "Free: passages by topic", "Needs a model or an agent", "Free: figures and citations"}
	case p.API == contracts.AgentAPI:
		return all("On your agent's plan")
	case !isPriced:
		return all("Its price is not known")
	case report.Expected.IsZero():
		return all("Free")
	}
	about := func(costs ...decimal.Decimal) string {
		return "About $" + decimal.Sum(decimal.Zero, costs...).RoundUp(2).StringFixed(2)
	}
	lot := review.Lot{Rows: make([]int, documents), Columns: make([]int, columns), Tokens: documents * tokensOfTenPages}
	reading, checking := review.Work{Division: review.Division{CallTokens: callTokens}}.Usage(lot)
	forReading, _ := catalog.Cost(p.ModelFor(contracts.Reviewer), "", reading)
	forChecking, _ := catalog.Cost(p.ModelFor(contracts.Checker), "", checking)
	return []string{
		about(catalog.Usual(p, contracts.Answerer.WithSearch(hosted)), catalog.Usual(p, contracts.Checker)),
		about(report.Expected),
		about(forReading, forChecking) + " per 100 pages",
		about(catalog.Usual(p, contracts.DraftChecker)) + " per page",
	}
}

// keep leaves only some of the usable models.
func (m *models) keep(fits func(model) bool) {
	if m.Usable = slices.DeleteFunc(m.Usable, func(offered model) bool { return !fits(offered) }); len(m.Usable) > 0 && !fits(m.Chosen) {
		m.Chosen = m.Usable[0]
	}
}

// picker is the documents that a form offers, and those that were typed beside them.
type picker struct {
	Offered []pick
	Typed   string
}

type pick struct {
	Path, Label string
	Picked      bool
}

func pickedIn(r *http.Request) []string {
	return slices.Concat(r.PostForm["source"], lines(r.PostForm.Get("typed")))
}

// picker offers the server's --sources, then its folder, then each subfolder that holds no run, report or wiki.
func (s *Server) picker(found contents, picked []string) (p picker) {
	const mostFolders = 12
	for _, source := range s.folder.sources {
		p.Offered = append(p.Offered, pick{Path: source, Label: filepath.Base(source)})
	}
	ours := map[string]bool{"node_modules": true}
	for _, name := range slices.Concat(found.runs, found.reports, found.wikis) {
		top, _, _ := strings.Cut(render.Base(name), string(filepath.Separator))
		ours[top] = true
	}
	entries, _ := os.ReadDir(s.folder.dir) // then there is nothing to offer
	var folders []pick
	loose := false
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '.' || isNamedAfter(name, ours) || ours["."] || slices.Contains(s.folder.sources, s.folder.join(name)):
		case !entry.IsDir():
			loose = true
		default:
			folders = append(folders, pick{Path: s.folder.join(name), Label: name + "/"})
		}
	}
	if loose || len(folders) > 1 {
		p.Offered = append(p.Offered, pick{Path: s.folder.dir, Label: "This whole folder"})
	}
	p.Offered = append(p.Offered, folders[:min(len(folders), mostFolders)]...)
	for _, source := range picked {
		followed, _ := realPath(source) // an address has none
		if i := slices.IndexFunc(p.Offered, func(offered pick) bool { return offered.Path == cmp.Or(followed, source) }); i >= 0 {
			p.Offered[i].Picked = true
		} else {
			p.Typed += source + "\n"
		}
	}
	return p
}

// isNamedAfter reports whether a file is one of the bases, with or without extensions.
func isNamedAfter(name string, bases map[string]bool) bool {
	for i, r := range name {
		if r == '.' && bases[name[:i]] {
			return true
		}
	}
	return bases[name]
}

// pickUsual ticks the server's --sources, which are offered first. Without any, it ticks the first offer.
func (p *picker) pickUsual(named int) {
	for i := range min(max(named, 1), len(p.Offered)) {
		p.Offered[i].Picked = true
	}
}
