package findtest

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
)

// onTheWeb returns the papers whose publishers' pages a web search finds.
func (s *Server) onTheWeb(query string) []Paper {
	words, _, _ := strings.Cut(query, " site:")
	return s.where(func(p Paper) bool { return p.DOI != "" && p.matches(words+" OR ") })
}

func (s *Server) webResult(p Paper) object {
	return object{"url": s.PageURL(p.DOI), "title": p.Title, "content": p.Abstract}
}

func (s *Server) searXNG(w http.ResponseWriter, r *http.Request) {
	switch query := r.FormValue("q"); {
	case strings.HasPrefix(r.UserAgent(), "Go-http-client"), r.Header.Get("Accept-Language") == "", !strings.Contains(r.Header.Get("Accept"), "text/html"):
		http.Error(w, "Too Many Requests", http.StatusTooManyRequests)
	case r.FormValue("format") != "json":
		http.Error(w, "Forbidden", http.StatusForbidden)
	case strings.Contains(" "+query, " !"), strings.Contains(" "+query, " :"):
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
	default:
		found := pageOf(s.onTheWeb(query), (number(r, "pageno")-1)*largestPage, largestPage)
		send(w, http.StatusOK, object{"results": each(found, s.webResult), "unresponsive_engines": [][]string{}})
	}
}

func (s *Server) tavily(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Query      string
		MaxResults int `json:"max_results"`
	}
	refuse := func(status int, message string) { send(w, status, object{"detail": object{"error": message}}) }
	switch err := json.NewDecoder(r.Body).Decode(&request); {
	case r.Header.Get("Authorization") != "Bearer "+Key:
		refuse(http.StatusUnauthorized, "Unauthorized: missing or invalid API key.")
	case err != nil, request.Query == "", len(request.Query) > 400, request.MaxResults > 20:
		refuse(http.StatusBadRequest, "Invalid request.")
	default:
		found := s.onTheWeb(request.Query)
		send(w, http.StatusOK, object{"results": each(found[:min(len(found), request.MaxResults)], s.webResult)})
	}
}

func (s *Server) publisher(w http.ResponseWriter, r *http.Request) {
	if p, ok := s.one(w, func(p Paper) bool { return p.DOI == r.PathValue("id") }); ok && p.Readable {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, p.page())
	} else if ok {
		http.Error(w, "Forbidden", http.StatusForbidden)
	}
}

func (s *Server) repository(w http.ResponseWriter, r *http.Request) {
	if p, ok := s.one(w, func(p Paper) bool { return p.InRepository && p.DOI+".pdf" == r.PathValue("id") }); ok {
		_, _ = w.Write(p.AsPDF())
	}
}
