package paid_test

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/model"
	"compendium/internal/model/agent"
	"compendium/internal/model/profile"
	"compendium/internal/paid"
	"compendium/internal/testenv/fakeprovider"
	"compendium/pricing"
)

func blank(width, height int) model.Image {
	var file bytes.Buffer
	must(0, png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))))
	return file.Bytes()
}

var pages = []model.Image{blank(1100, 1500), blank(400, 300)}

func newCaller(t *testing.T, profileName string, script fakeprovider.Script) (*paid.Caller, *fakeprovider.Server) {
	if script.Answer == nil {
		script.Answer = func(_ fakeprovider.Call, a *fakeprovider.Answer) { a.Text = `{"text":"seen"}` }
	}
	server := fakeprovider.New(t, script)
	variables := server.Env()
	env := must(profile.LoadEnvironment(func(name string) string { return variables[name] }, ""))
	base := journal.Base(filepath.Join(t.TempDir(), "report"))
	must(journal.Create(base, contracts.Request{Task: contracts.TaskResearch}, must(env.Resolve(profileName)), pricing.Dollars(5)))
	return &paid.Caller{Journal: must(journal.Open(base)), Env: env}, server
}

// look makes one call to its end, with the images that choose gives it.
func look(ctx context.Context, c *paid.Caller, section string, choose func(journal.Run) []model.Image) (err error) {
	for done := false; !done && err == nil; {
		done, err = paid.Attempt(ctx, c, paid.Call[note, note]{
			Key: contracts.StageRead.In(section), Agent: noter,
			Prepare: func(context.Context) (paid.Input, error) {
				return paid.Input{JSON: `{"text":"look"}`, Images: choose(must(c.Journal.Snapshot()))}, nil
			},
			Accept: func(reply note, _ journal.Attempt) (note, error) { return reply, nil },
		})
	}
	return err
}

func ifItSees(run journal.Run) []model.Image {
	if run.Sees() {
		return pages
	}
	return nil
}

var meteredProfiles = []string{"economy", "anthropic", "local"}

func TestImagesArriveInOrderAndAreReserved(t *testing.T) {
	for _, name := range meteredProfiles {
		c, server := newCaller(t, name, fakeprovider.Script{})
		must(0, look(t.Context(), c, "D1", ifItSees))
		must(0, look(t.Context(), c, "D2", func(journal.Run) []model.Image { return nil }))
		got := server.Billed()[0]
		if got.Input != `{"text":"look"}` || !slices.EqualFunc(got.Images, pages, func(a []byte, b model.Image) bool { return bytes.Equal(a, b) }) {
			t.Errorf("%s: the model got %q with %d images", name, got.Input, len(got.Images))
		}
		attempts := must(c.Journal.Snapshot()).Attempts()
		with, without := attempts[0], attempts[1]
		if more := with.InputTokens - without.InputTokens; more < 1100*1500/750 {
			t.Errorf("%s: the images count for %d tokens", name, more)
		}
		if with.Reserved.IsPositive() && !with.Reserved.GreaterThan(*without.Reserved) {
			t.Errorf("%s: %v is reserved with images, and %v without", name, with.Reserved, without.Reserved)
		}
	}
}

func TestARunGoesOnWithoutImagesThatAreRefused(t *testing.T) {
	refusing := func(fault fakeprovider.Fault) fakeprovider.Script {
		return fakeprovider.Script{Answer: func(call fakeprovider.Call, a *fakeprovider.Answer) {
			if a.Text = `{"text":"unseen"}`; len(call.Images) > 0 {
				a.Fault = &fault
			}
		}}
	}
	for _, name := range meteredProfiles {
		for _, script := range []fakeprovider.Script{
			{Refuses: []string{"images"}},
			refusing(fakeprovider.Fault{Status: http.StatusInternalServerError, Message: "image input is not supported - hint: you may need to provide the mmproj"}),
			refusing(fakeprovider.Fault{Status: http.StatusNotFound, Message: "No endpoints found for these parameters"}),
		} {
			c, server := newCaller(t, name, script)
			must(0, look(t.Context(), c, "D1", ifItSees))
			must(0, look(t.Context(), c, "D2", ifItSees))
			run := must(journal.Read(c.Journal.Base))
			if len(run.Attempts()) != 3 || len(server.Billed()) != 2 || run.Sees() || run.Used(contracts.StageRead.In("D1")) != 1 {
				t.Errorf("%s: %d requests, %d billed, after %q", name, len(run.Attempts()), len(server.Billed()), run.Blind)
			}
		}
	}
}

func TestImagesThatAreSentAgainAfterARefusalStopTheRun(t *testing.T) {
	c, _ := newCaller(t, "economy", fakeprovider.Script{Refuses: []string{"images"}})
	err := look(t.Context(), c, "D1", func(journal.Run) []model.Image { return pages })
	if stops, _ := errors.AsType[contracts.Stops](err); !stops.Has(contracts.StopFailed) || len(must(c.Journal.Snapshot()).Attempts()) != 2 {
		t.Errorf("got %v", err)
	}
}

func TestATaskListsItsImagesUntilItIsAnswered(t *testing.T) {
	c, _ := newCaller(t, "agent", fakeprovider.Script{})
	if err := look(t.Context(), c, "D1", ifItSees); !errors.As(err, new(contracts.Stops)) {
		t.Fatalf("got %v", err)
	}
	mailbox, id := agent.Mailbox(c.Journal.Base.Mailbox()), must(c.Journal.Snapshot()).Attempts()[0].ResponseID
	task, saved := must(mailbox.Task(id)), string(must(os.ReadFile(mailbox.Path(id))))
	if len(task.Images) != len(pages) {
		t.Fatalf("the task lists %v", task.Images)
	}
	for i, file := range task.Images {
		if !bytes.Equal(must(os.ReadFile(file)), pages[i]) || !strings.Contains(saved, filepath.Base(file)) {
			t.Errorf("%s is not image %d", file, i+1)
		}
	}
	must(0, mailbox.Answer(id, `{"text":"seen"}`))
	must(0, look(t.Context(), c, "D1", ifItSees))
	if left := must(os.ReadDir(string(mailbox))); len(left) > 0 {
		t.Errorf("left: %v", left)
	}
}
