package site

import (
	"strconv"

	"compendium/render/internal/display"
)

type reportView struct {
	frame
	R   *display.Report
	Map *graph
}

type findingView struct {
	L *display.Labels
	*display.Finding
}

// Report returns r as one page that needs no other file.
func Report(r *display.Report) (Files, error) {
	page, err := reportPage(r, frame{Standalone: true})
	return sign(Files{homePage: page}), err
}

func reportPage(r *display.Report, f frame) ([]byte, error) {
	view := reportView{f, r, flowGraph(r.Flow())}
	view.L, view.PageTitle, view.Abstract = r.L, r.Title, shorten(r.Overview.Words(), 200)
	add := func(present bool, anchor, title, mark string) {
		if present {
			view.Nav = append(view.Nav, link{Href: "#" + anchor, Text: title, Mark: mark})
		}
	}
	add(r.Overview.Text != "", "_overview", r.L.Overview, "")
	for _, s := range r.Sections {
		add(true, s.Anchor, s.Title, strconv.Itoa(s.Number))
	}
	add(len(r.OpenQuestions) > 0, "_questions", r.L.OpenQuestions, "")
	add(view.Map != nil, "_map", r.L.Map, "")
	add(len(r.Sources) > 0, "_sources", r.L.Sources, "")
	add(len(r.Methodology) > 0, "_method", r.L.Methodology, "")
	return execute("report.html", view)
}

func shorten(s string, limit int) string {
	if runes := []rune(s); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return s
}
