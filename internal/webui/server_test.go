package webui

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestEveryRouteNeedsTheTokenAndOurOrigin(t *testing.T) {
	s, err := New(Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	s.jobs.ctx = t.Context()
	address := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 7363}
	guarded := s.guard(address, s.routes())
	for pattern := range s.handlers() {
		method, path, _ := strings.Cut(strings.NewReplacer("{$}", "", "{name...}", "absent").Replace(pattern), " ")
		answer := func(token, host, origin string, size int) *httptest.ResponseRecorder {
			body := "--x\r\nContent-Disposition: form-data; name=\"filler\"\r\n\r\n" + strings.Repeat("x", size) + "\r\n--x--"
			request, response := httptest.NewRequestWithContext(t.Context(), method, token+path, strings.NewReader(body)), httptest.NewRecorder()
			request.Host = host
			request.Header.Set("Origin", origin)
			if request.Header.Set("Content-Type", "multipart/form-data; boundary=x"); pattern != "POST /check" {
				request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
				request.Body = httptest.NewRequestWithContext(t.Context(), method, "/", strings.NewReader(strings.Repeat("x", size))).Body
			}
			guarded.ServeHTTP(response, request)
			return response
		}
		token, host := "/"+s.token, address.String()
		if code := answer(token, host, "http://"+host, 1).Code; code == http.StatusForbidden || code == http.StatusBadRequest {
			t.Errorf("%s from our own page: status %d", pattern, code)
		}
		for name, refused := range map[string]*httptest.ResponseRecorder{
			"no token":       answer("", host, "", 1),
			"another token":  answer("/"+secret(), host, "", 1),
			"another host":   answer(token, "rebound.example:7363", "", 1),
			"another origin": answer(token, host, "https://elsewhere.example", 1),
			"a null origin":  answer(token, host, "null", 1),
		} {
			if refused.Code != http.StatusForbidden || strings.Contains(refused.Body.String(), s.token) {
				t.Errorf("%s with %s: status %d", pattern, name, refused.Code)
			}
		}
		limit, said := mostFormBytes, "larger than 1 MB"
		if pattern == "POST /check" {
			limit, said = mostDraftBytes, "larger than 20 MB"
		}
		if method == http.MethodPost && !strings.Contains(answer(token, host, "", limit+1).Body.String(), said) {
			t.Errorf("%s takes more than its limit", pattern)
		}
	}
}
