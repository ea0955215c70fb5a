// Package modeltest is the one suite that every model back end passes. A back end
// that calls an endpoint is run against the strict stand-in.
package modeltest

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/backends"
	"compendium/internal/model/profile"
	"compendium/internal/testenv/fakeprovider"
)

// Run tests the back end of a built-in profile, as far as its traits allow.
func Run(t *testing.T, profileName string) {
	traits := backends.TraitsOf(Connect(t, profileName, fakeprovider.Script{}).Connection.Profile)
	for _, group := range []struct {
		applies bool
		tests   map[string]func(*testing.T, *Subject)
	}{
		{true, map[string]func(*testing.T, *Subject){
			"a call ends with JSON":                  aCallEndsWithJSON,
			"an unknown call is not found":           anUnknownCallIsNotFound,
			"a stored call outlives its process":     aStoredCallOutlivesItsProcess,
			"a forgotten call is gone":               aForgottenCallIsGone,
			"cancelling an ended call loses nothing": cancellingAnEndedCallLosesNothing,
		}},
		{!traits.Metered, map[string]func(*testing.T, *Subject){"no endpoint is called": noEndpointIsCalled}},
		{traits.Searches, map[string]func(*testing.T, *Subject){"a search shows in the reply": aSearchShowsInTheReply}},
		{traits.Metered, meteredTests()},
		{traits.Metered && traits.Searches, hostedSearchTests()},
	} {
		for name, test := range group.tests {
			if group.applies {
				t.Run(name, func(t *testing.T) { test(t, Connect(t, profileName, fakeprovider.Script{})) })
			}
		}
	}
}

// Subject is a back end, and the stand-in that it would call.
type Subject struct {
	Connection model.Connection
	Server     *fakeprovider.Server
}

// Connect points a built-in profile at a new stand-in.
func Connect(t *testing.T, profileName string, script fakeprovider.Script) *Subject {
	t.Helper()
	server := fakeprovider.New(t, script)
	variables := server.Env()
	env, err := profile.LoadEnvironment(func(name string) string { return variables[name] }, "")
	if err != nil {
		t.Fatal(err)
	}
	connection, err := env.Connect(profileName)
	if err != nil {
		t.Fatal(err)
	}
	connection.Mailbox = filepath.Join(t.TempDir(), "tasks")
	return &Subject{Connection: connection, Server: server}
}

// Open returns a new client each time, as a new process would have.
func (s *Subject) Open() model.Backend { return backends.Open(s.Connection) }

// Request returns a small request by an agent.
func (s *Subject) Request(agent contracts.Agent) model.Request {
	request := model.NewRequest(s.Connection.Profile, agent, `{"topic":"Battery recycling","section":{"id":"S01","title":"Sorting"}}`)
	request.Name = agent.Name + "-1"
	return request
}

// Answering has the stand-in change every answer.
func (s *Subject) Answering(change func(*fakeprovider.Answer)) {
	s.Server.SetScript(fakeprovider.Script{Answer: func(_ fakeprovider.Call, answer *fakeprovider.Answer) { change(answer) }})
}

// answerable is a back end whose replies come from outside the process.
type answerable interface{ Answer(id, reply string) error }

// Call follows a request to its end, and answers it if it awaits an answer.
func (s *Subject) Call(ctx context.Context, request model.Request) (model.Reply, error) {
	reply, err := s.Open().Submit(ctx, request)
	for err == nil && (reply.Status == model.Pending || reply.Status == model.Awaited) {
		if outside, ok := s.Open().(answerable); ok && reply.Status == model.Awaited {
			if err := outside.Answer(reply.ID, "{}"); err != nil {
				return reply, err
			}
		}
		time.Sleep(time.Millisecond)
		reply, err = s.Open().Poll(ctx, reply.ID)
	}
	return reply, err
}

func (s *Subject) mustComplete(t *testing.T, request model.Request) model.Reply {
	t.Helper()
	reply, err := s.Call(t.Context(), request)
	if err != nil || reply.Status != model.Completed {
		t.Fatalf("the %s's call: %+v, %v", request.Agent.Name, reply, err)
	}
	return reply
}

func aCallEndsWithJSON(t *testing.T, s *Subject) {
	reply := s.mustComplete(t, s.Request(contracts.Verifier))
	if !json.Valid([]byte(reply.Text)) || reply.Problem != "" || reply.Ungranted(false) != "" {
		t.Errorf("reply = %+v", reply)
	}
}

func anUnknownCallIsNotFound(t *testing.T, s *Subject) {
	if _, err := s.Open().Poll(t.Context(), "unknown"); model.KindOf(err) != model.NotFound {
		t.Errorf("Poll: %v", err)
	}
	if err := s.Open().Cancel(t.Context(), "unknown"); err != nil {
		t.Errorf("Cancel: %v", err)
	}
	if err := s.Open().Forget(t.Context(), "unknown"); err != nil {
		t.Errorf("Forget: %v", err)
	}
}

// A reply with an id is stored, and one without is all that there will be.
func aStoredCallOutlivesItsProcess(t *testing.T, s *Subject) {
	first := s.mustComplete(t, s.Request(contracts.Verifier))
	again, err := s.Open().Poll(t.Context(), first.ID)
	if stored := first.ID != ""; stored != (err == nil) || stored && again.Text != first.Text || len(s.Server.Billed()) > 1 {
		t.Errorf("first = %+v, again = %+v, %v, after %d calls", first, again, err, len(s.Server.Billed()))
	}
}

func aForgottenCallIsGone(t *testing.T, s *Subject) {
	id := s.mustComplete(t, s.Request(contracts.Verifier)).ID
	for range 2 {
		if err := s.Open().Forget(t.Context(), id); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := s.Open().Poll(t.Context(), id); model.KindOf(err) != model.NotFound {
		t.Errorf("Poll: %v", err)
	}
	if left, _ := os.ReadDir(s.Connection.Mailbox); len(left) > 0 {
		t.Errorf("files are left: %v", left)
	}
}

func cancellingAnEndedCallLosesNothing(t *testing.T, s *Subject) {
	first := s.mustComplete(t, s.Request(contracts.Verifier))
	if err := s.Open().Cancel(t.Context(), first.ID); err != nil {
		t.Fatal(err)
	}
	if again, err := s.Open().Poll(t.Context(), first.ID); first.ID != "" && (err != nil || again.Status != model.Completed || again.Text != first.Text) {
		t.Errorf("after Cancel: %+v, %v", again, err)
	}
}

func noEndpointIsCalled(t *testing.T, s *Subject) {
	reply := s.mustComplete(t, s.Request(contracts.Verifier))
	if reply.Usage != nil || s.Connection.Key != "" || len(s.Server.Billed()) > 0 {
		t.Errorf("usage = %+v, with %d calls to the stand-in", reply.Usage, len(s.Server.Billed()))
	}
}

// What a search returned decides what may be cited, so a reply lists it or says that it cannot.
func aSearchShowsInTheReply(t *testing.T, s *Subject) {
	reply := s.mustComplete(t, s.Request(contracts.Researcher))
	if reply.Ungranted(true) != "" || reply.Ungranted(false) != model.WebSearchCall || (len(reply.Consulted) == 0) != reply.SourcesUnlisted {
		t.Errorf("reply = %+v", reply)
	}
}
