package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/testenv/fakeprovider"
)

const fares = "# Fares\n\nFares rise in <script>alert(1)</script> April.\n\n| | 2025 | 2026 |\n|---|---|---|\n| Adult | 4.00 | 4.50 |\n| Bicycle | 1.00 | 1.20 |\n"

func TestServeListsSearchesAndOpensTheDocuments(t *testing.T) {
	s := newShell(t, fakeprovider.Script{})
	s.write("matter/.env", "SECRET=marmalade\n")
	s.write("private/diary.md", "The safe opens with marmalade.\n")
	server := s.serve("matter")
	server.waitFor("documents", "no readable document")

	s.write("matter/fares #1.md", fares)
	s.write("matter/broken.pdf", "not a PDF")
	s.write("matter/call.m4a", "")
	if err := os.Symlink("../private/diary.md", filepath.Join(s.dir, "matter/linked.md")); err != nil {
		t.Skip(err)
	}
	listed := server.waitFor("documents", "1 document<").want(http.StatusOK, "3 files could not be read", "broken PDF", "matter/broken.pdf", "not a supported format")
	server.get(listed.link("document/")).want(http.StatusOK, "<th>2026</th>").lacks("<script>alert")
	server.get(listed.link("document/")+"?original").want(http.StatusOK, fares)
	for _, name := range []string{"matter/.env", "matter/linked.md", "matter%2F..%2Fprivate%2Fdiary.md", "private/diary.md"} {
		server.get("document/" + name + "?original").want(http.StatusNotFound)
	}
	server.get("find?q=marmalade").want(http.StatusOK, "No document", "3 files that could not be read")

	// A row stands under its own header, and opens with its mark.
	found := server.get("find?q=bicycle").want(http.StatusOK, "<tr><td></td><td>2025</td><td>2026</td></tr><tr><td>Bicycle</td><td>1.00</td>").lacks(" | ")
	server.get(found.link("document/")).want(http.StatusOK, `class="current"><td>Bicycle`)

	// A long table is shown in parts, each with the header, and a hit opens the part that it is in.
	rows := "Ticket,Holder\n"
	for n := range 5000 {
		rows += fmt.Sprintf("%d,Passenger number %d\n", n, n)
	}
	s.write("matter/tickets.csv", rows+"5000,Zebedee\n")
	for n := range 120 {
		s.write(fmt.Sprintf("matter/letters/%03d.txt", n), fmt.Sprint("Letter ", n))
	}
	server.waitFor("documents", "122 documents").lacks("tickets.csv")
	server.get("documents?page=2").want(http.StatusOK, "tickets.csv")
	server.get("documents?name=TICKETS").want(http.StatusOK, "1 of 122 documents")
	server.get(server.get("find?q=zebedee").link("document/")).want(http.StatusOK, "<th>Holder</th>", `class="current"><td>5000</td>`).lacks("number 17<")
	server.get("document/matter/tickets.csv?page=-3").want(http.StatusOK, "number 17<")
}

func TestServeShowsAPageOfAPDFBesideItsText(t *testing.T) {
	s := newShell(t, fakeprovider.Script{})
	s.run(s.command("render", filepath.Join(absolute(t, scriptDir), "..", "formats", "okf-1"), "-f", "pdf", "-o", "mills"))
	s.write("matter/.keep", "")
	server := s.serve("matter", "--sources", "mills.pdf")
	opened := server.waitFor("documents", "1 document<").link("document/")
	server.get(opened).want(http.StatusOK, `<img src="?original&page=1"`, "Tide mills")
	server.get(opened+"?original&page=1").want(http.StatusOK, "\x89PNG")
	server.get(opened + "?original&page=99").want(http.StatusNotFound)
}

func TestServeKeepsEarlierResearchOutOfTheWay(t *testing.T) {
	s := newShell(t, fakeprovider.Script{})
	s.write("matter/fares.md", fares)
	offline := []string{"What does a bicycle cost?", "--profile", "offline", "--sources", "matter"}
	s.run(s.command(append([]string{"plan", "-o", "matter/other-plan"}, offline...)...))
	s.run(s.command(append([]string{"create", "-o", "matter/first", "-f", "okf,xml,pdf,bibtex,csl-json"}, offline...)...))
	output, err := s.command(append([]string{"create", "-o", "matter/second"}, offline...)...).CombinedOutput()
	if err != nil || strings.Contains(string(output), "warning") || strings.Contains(string(output), "could not be read") {
		t.Errorf("%v\n%s", err, output)
	}
	server := s.serve("matter")
	server.waitFor("documents", "1 document<").lacks("could not be read")
	server.get("find?q=bicycle").want(http.StatusOK, "first.okf#s01", "<td>Bicycle</td>").lacks(" | ").lacks("first.okf#c01").lacks("No model has read")
	server.get("find?q=methodology+code+cut+saved+copy").lacks("first.okf")
}

func TestServeResearchesARewordedSection(t *testing.T) {
	s := newShell(t, fakeprovider.Script{})
	s.write("docs/cells.md", "# Cells\n\nSpent cells are shredded under nitrogen.\n")
	s.write("docs/acid.md", "# Acid\n\nAcid leaches the black mass.\n")
	offline := []string{"--profile", "offline", "--sources", "docs"}
	s.run(s.command(append([]string{"plan", "How are cells shredded?", "-o", "plan"}, offline...)...))
	s.write("plan.yaml", strings.Replace(s.files(".")["plan.yaml"], "    title: How are cells shredded?", "    title: What does acid leach?", 1))
	s.run(s.command(append([]string{"create", "--plan", "plan.yaml", "-o", "report"}, offline...)...))
	if section := s.files("report.okf")["sections/s01.md"]; !strings.Contains(section, "black mass") || strings.Contains(section, "nitrogen") {
		t.Errorf("the section is:\n%s", section)
	}
}
