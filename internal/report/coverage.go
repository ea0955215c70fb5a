package report

import (
	"compendium/contracts"
	"compendium/internal/journal"
)

// Coverage counts the user's documents, and those that the run's researchers have been shown so far.
func Coverage(run journal.Run) contracts.Examined {
	return contracts.Examined{Documents: run.Request.Documents, Skipped: run.Request.Skipped}
}
