package main

import (
	"bufio"
	"bytes"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/internal/testenv/fakeprovider"
)

// served is the real program, serving a shell's folder.
type served struct {
	t       testing.TB
	address string
	kill    func()
}

func (s shell) serve(args ...string) served {
	return startServer(s.t, s.command(append([]string{"serve", "--no-open", "--port", "0", "--allow-host", s.Host()}, args...)...))
}

func (s shell) serveWithoutKey(args ...string) served {
	cmd := s.command(append([]string{"serve", "--no-open", "--port", "0"}, args...)...)
	cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool { return strings.HasSuffix(variable, fakeprovider.Key) })
	return startServer(s.t, cmd)
}

func startServer(t testing.TB, cmd *exec.Cmd) served {
	t.Helper()
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	kill := testenv.Start(t, cmd)
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil || !strings.HasPrefix(line, "http://127.0.0.1:") {
		t.Fatalf("the first line is %q: %v", line, err)
	}
	return served{t, strings.TrimSpace(line), kill}
}

func (s shell) write(name, content string) {
	s.t.Helper()
	file := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o666); err != nil {
		s.t.Fatal(err)
	}
}

func (s shell) wantBilled(want int, agent contracts.Agent) {
	s.t.Helper()
	if got := len(s.Billed(agent.SchemaName)); got != want {
		s.t.Errorf("the %s was billed %d times, want %d", agent.Name, got, want)
	}
}

// page is an answer, after any redirection. No answer may hold the key.
type page struct {
	t          testing.TB
	status     int
	path, body string
}

func (s served) send(request *http.Request) page {
	s.t.Helper()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Error(err)
		return page{t: s.t}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || bytes.Contains(body, []byte(fakeprovider.Key)) {
		s.t.Errorf("%s could not be read, or holds the key: %v", request.URL, err)
	}
	return page{s.t, response.StatusCode, strings.TrimPrefix(response.Request.URL.String(), s.address), string(body)}
}

func (s served) request(path string, form url.Values) *http.Request {
	method := map[bool]string{true: http.MethodGet, false: http.MethodPost}[form == nil]
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.address+path, strings.NewReader(form.Encode()))
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return request
}

func (s served) get(path string) page { return s.send(s.request(path, nil)) }

func (s served) post(path string, form url.Values) page { return s.send(s.request(path, form)) }

// clickOften sends one form many times at once, and returns one of the answers.
func (s served) clickOften(path string, form url.Values) page {
	var clicks sync.WaitGroup
	for range 5 {
		clicks.Go(func() { s.post(path, form) })
	}
	clicks.Wait()
	return s.post(path, form)
}

func (s served) waitFor(path, text string) (p page) {
	s.t.Helper()
	for end := time.Now().Add(40 * time.Second); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		if p = s.get(path); p.has(text) {
			return p
		}
	}
	s.t.Fatalf("%s never said %q:\n%s", path, text, p.body)
	return p
}

func (p page) has(text string) bool { return strings.Contains(html.UnescapeString(p.body), text) }

func (p page) want(status int, texts ...string) page {
	p.t.Helper()
	if p.status != status || slices.ContainsFunc(texts, func(text string) bool { return !p.has(text) }) {
		p.t.Fatalf("%s: want %d with %q, got %d:\n%s", p.path, status, texts, p.status, p.body)
	}
	return p
}

func (p page) lacks(text string) page {
	p.t.Helper()
	if strings.Contains(p.body, text) {
		p.t.Errorf("%s holds %q", p.path, text)
	}
	return p
}

// sessions is the field that ties a decision to the stop that the page shows.
func (p page) sessions() string {
	p.t.Helper()
	match := regexp.MustCompile(`name="sessions" value="([^"]*)"`).FindStringSubmatch(p.body)
	if match == nil {
		p.t.Fatalf("%s asks for no decision:\n%s", p.path, p.body)
	}
	return match[1]
}

func form(pairs ...string) url.Values {
	values := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		values.Add(pair[0], pair[1])
	}
	return values
}
