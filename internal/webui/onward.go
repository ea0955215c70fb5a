package webui

import (
	"os"
	"path/filepath"

	"compendium"
	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/pricing"
)

// onward is what a report's page offers to do next: to follow it up or, for a check, to hand it on.
type onward struct {
	// Question is the follow-up's form, which looks where the report did.
	Question question
	Models   models
	// Earlier is what the report itself followed up, if anything.
	Earlier *contracts.Earlier
	// Run is the name of the report's run, and IsWord reports that that checked a Word file.
	Run    string
	IsWord bool
}

func (s *Server) onwardFrom(found report) onward {
	var run compendium.Listing
	if found.run != "" {
		run, _ = compendium.Glance(s.output(found.run)) // without it, the follow-up has only the saved sources
	}
	next := onward{Question: questionOf(run, pricing.DefaultCap), Earlier: run.Request.Follow, Run: found.run, IsWord: wordDraft(found) != nil}
	next.Question.Follow, next.Question.Web, next.Models = found.name, found.run != "" && next.Question.Web, s.models(run.Profile, contracts.AgentAPI)
	if found.Compendium.Statements != nil {
		next.Question.Job = checkJob
	}
	return next
}

// wordDraft is the Word file that a check was about, if it was kept.
func wordDraft(found report) []byte {
	evidence, err := os.OpenRoot(found.evidence)
	if err != nil {
		return nil
	}
	defer evidence.Close()
	draft, _ := evidence.ReadFile(filepath.Base(journal.Base("").Draft(".docx"))) // most reports have none
	return draft
}
