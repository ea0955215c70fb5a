package main

import (
	"encoding/json"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"compendium"
	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
)

// files returns the content of each file under a folder, but for the bin.
func (s shell) files(dir string) map[string]string {
	s.t.Helper()
	all, tree := map[string]string{}, os.DirFS(filepath.Join(s.dir, dir))
	if err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(name, ".removed/") {
			return err
		}
		data, err := fs.ReadFile(tree, name)
		all[name] = string(data)
		return err
	}); err != nil {
		s.t.Fatal(err)
	}
	return all
}

func (s shell) wantFiles(dir string, want map[string]string) {
	s.t.Helper()
	if got := s.files(dir); !maps.Equal(got, want) {
		s.t.Errorf("the files or their contents differ:\n got %v\nwant %v", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}

// link returns the first address on a page that starts with a route.
func (p page) link(route string) string {
	p.t.Helper()
	match := regexp.MustCompile(`(?:href|action)="/\w+/(` + route + `[^"]*)"`).FindStringSubmatch(p.body)
	if match == nil {
		p.t.Fatalf("%s has no link to %s:\n%s", p.path, route, p.body)
	}
	return strings.NewReplacer("&amp;", "&", "&#43;", "+").Replace(match[1])
}

func (p page) putBack() string { return p.link("put-back/") }

func (s shell) tasks(dir string) (tasks []compendium.Task) {
	s.t.Helper()
	output, err := s.command("tasks", dir, "--json").Output()
	if err != nil || json.Unmarshal(output, &tasks) != nil {
		s.t.Fatalf("%v\n%s", err, output)
	}
	return tasks
}

func TestServeRenamesRemovesAndPutsBack(t *testing.T) {
	s := newShell(t, fakeprovider.Script{})
	s.write("matter/docs/cells.md", "# Cells\n\nSpent cells are shredded under nitrogen.\n")
	s.write("matter/cells.pdf", "A file of the user's, which has the run's name.")
	own := s.files("matter")
	offline := []string{"How are cells shredded?", "--profile", "offline", "--sources", "matter/docs"}
	s.run(s.command(append([]string{"plan", "-o", "matter/cells-plan"}, offline...)...))
	s.run(s.command(append([]string{"create", "-o", "matter/cells", "-f", "okf", "-f", "xml", "-f", "html"}, offline...)...))
	s.write("matter/cells.okf/notes.md", "---\ntype: Note\n---\nMy own note.\n")
	written := s.files("matter")
	server := s.serve("matter")
	server.get("").want(http.StatusOK, "Finished <b>1<").lacks("Under way")

	const title = "Acme v. <b>Jones</b>"
	server.post("rename/cells", form("title", title)).want(http.StatusOK, title+"</h1>").lacks("<b>Jones")
	for _, path := range []string{"", "run/cells", "audit/cells.okf", "find?q=nitrogen", "download/cells.okf?format=xml"} {
		server.get(path).want(http.StatusOK, title).lacks("<b>Jones")
	}
	written[".cells.title"] = title
	s.wantFiles("matter", written)

	removed := server.post("remove/cells", form()).want(http.StatusOK, "Removed “"+title).lacks("Finished")
	s.wantFiles("matter", own)
	server.get("run/cells").want(http.StatusNotFound)
	server.get("find?q=nitrogen").lacks("In reports")
	if runs, err := compendium.Runs(filepath.Join(s.dir, "matter")); len(runs) > 0 || err != nil {
		t.Errorf("the command line still finds %v: %v", runs, err)
	}

	// Nothing is replaced on the way back, and a new run leaves the name free. The way back outlasts the server.
	server.kill()
	server = s.serve("matter")
	s.write("matter/cells.xml", "<mine/>")
	server.post(removed.putBack(), form()).want(http.StatusConflict, "cells.xml")
	if err := os.Remove(filepath.Join(s.dir, "matter/cells.xml")); err != nil {
		t.Fatal(err)
	}
	again := server.post("ask", form("topic", "Cells", "profile", "offline", "documents", "on", "source", "docs", "direct", "1"))
	server.waitFor(again.path, "Read the report")
	server.post("remove/cells-2", form()).want(http.StatusOK, "Removed <b>2<")
	server.get("run/cells-2").want(http.StatusNotFound)
	server.clickOften(removed.putBack(), form()).want(http.StatusOK, title, "Removed <b>1<")
	s.wantFiles("matter", written)
	server.post("rename/cells", form("title", " ")).want(http.StatusOK, "How are cells shredded?</h1>")

	for _, path := range []string{"remove/docs", "remove/cells.pdf", "remove/..%2Fmatter", "remove/", "rename/docs%2Fcells.md"} {
		server.post(path, form()).want(http.StatusNotFound)
	}
}

func TestServeStopsAndRemovesAnAgentsRuns(t *testing.T) {
	s := newShell(t, fakeprovider.Script{})
	s.write("matter/docs/cells.md", "# Cells\n\nSpent cells are shredded under nitrogen.\n")
	s.write("draft.md", "The plant uses argon when it shreds cells.\n")
	server := s.serve("matter")
	for kind, args := range map[string][]string{
		"Plan": {"plan", "Cells"}, "Report": {"create", "Cells"}, "Answer": {"ask", "How are cells shredded?"},
		"Review": {"review", "--column", "Gas=Which gas is used?"}, "Check": {"check", "draft.md"},
	} {
		_ = s.command(append(args, "--profile", "agent", "--sources", "matter/docs", "-o", "matter/job")...).Run() // it stops for its first task
		name := server.get("").want(http.StatusOK, "Waits for your agent", "<span>"+kind+"</span>").link("stop/")
		waiting := s.tasks("matter")
		server.post(name, form()).want(http.StatusOK, "Stopped").lacks("Waits for your agent").lacks("stop/")
		if left := s.tasks("matter"); len(waiting) == 0 || len(left) > 0 {
			t.Fatalf("%s: %d tasks before the stop, and %d after", kind, len(waiting), len(left))
		}
		server.post("continue/job", form("sessions", server.get("run/job").lacks("coding agent</h2>").sessions()))
		server.waitFor("", "Waits for your agent")
		if again := s.tasks("matter"); len(again) == 0 || again[0].ID != waiting[0].ID {
			t.Errorf("%s: the tasks are now %v", kind, again)
		}
		if kind == "Review" {
			s.write("matter/job.columns.yaml", "- name: Gas\n")
		}
		server.post("remove/job", form()).want(http.StatusOK, "Put back").lacks("Under way")
		if left := s.files("matter"); len(left) != 1 {
			t.Errorf("%s leaves %v", kind, slices.Collect(maps.Keys(left)))
		}
	}
}

func TestServeRemovesARunAtWork(t *testing.T) {
	s := newShell(t, fakeprovider.Script{Latency: map[string]time.Duration{contracts.Researcher.SchemaName: 2 * time.Second}})
	s.write("matter/.keep", "")
	server := s.serve("matter")
	run := server.post("ask", form("topic", "Battery recycling", "web", "on", "direct", "1")).path
	server.waitFor(run, "researching")
	removed := server.post("remove/battery-recycling", form()).want(http.StatusOK).lacks("Under way")
	s.wantFiles("matter", map[string]string{".keep": ""})
	server.post(removed.putBack(), form()).want(http.StatusOK, "Stopped")
	server.post("continue/battery-recycling", form("sessions", server.get(run).sessions()))
	server.waitFor(run, "Read the report")
	s.wantBilled(1, contracts.Planner)
}

func TestServeStillAsksForTheCapAfterADraft(t *testing.T) {
	s := newShell(t, fakeprovider.Script{Answer: func(call fakeprovider.Call, answer *fakeprovider.Answer) {
		if call.Schema == contracts.Writer.SchemaName && call.Try == 1 {
			answer.Usage.OutputTokens = 2_000_000
		}
	}})
	server := s.serve()
	run := server.post("ask", form("topic", "Battery recycling", "web", "on", "direct", "1")).path
	capped := server.waitFor(run, "Raise the cap and continue")
	server.post("continue/battery-recycling", form("sessions", capped.sessions(), "draft", "1"))
	drafted := server.waitFor(run, "Read the draft").want(http.StatusOK, "Raise the cap and continue")
	suggested := regexp.MustCompile(`name="cap" value="([^"]*)"`).FindStringSubmatch(drafted.body)[1]
	server.post("continue/battery-recycling", form("sessions", drafted.sessions(), "cap", suggested))
	server.waitFor(run, "Finished")
}
