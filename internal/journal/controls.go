package journal

import (
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/model"
)

// CheckControls confirms that the accepted work kept to the rules: stage order,
// search grants, attempt limits, and approval before any follow-up.
func (r Run) CheckControls() error {
	graph := r.Request.Task.Graph()
	for key, checkpoint := range r.Checkpoints {
		section, stage := key.Split()
		i := slices.IndexFunc(graph, func(rule contracts.StageRule) bool { return rule.Stage == stage })
		if i < 0 || graph[i].PerSection != (section != "") {
			return fmt.Errorf("%s is not a stage of this workflow", key)
		}
		if !r.inOrder(graph[i], section, checkpoint.Seq) {
			return fmt.Errorf("%s was accepted out of order", key)
		}
		if stage == contracts.StageReground && r.Done(contracts.StageRepair.In(section)) {
			return fmt.Errorf("%s had both a repair and a targeted search", section)
		}
		if err := r.checkAttempts(key, graph[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r Run) inOrder(rule contracts.StageRule, section string, seq int) bool {
	// Citation ids are assigned once, after the last verification.
	if ids, ok := r.Checkpoints[contracts.StageLedger.Key()]; ok && rule.PerSection && ids.Seq < seq {
		return false
	}
	for key, earlier := range r.Checkpoints {
		of, stage := key.Split()
		if earlier.Seq < seq && slices.Contains(rule.After, stage) && (of == section || of == "" || section == "") {
			return true
		}
	}
	return len(rule.After) == 0
}

func (r Run) checkAttempts(key contracts.Key, rule contracts.StageRule) error {
	for _, attempt := range r.AttemptsOf(key) {
		switch call := attempt.Reply.Ungranted(attempt.Search); {
		case attempt.Search && (!rule.Search || !r.Request.Web()):
			return fmt.Errorf("%s was granted a search that its stage does not allow", attempt.ID)
		case call != "":
			return fmt.Errorf("%s made an ungranted %s", attempt.ID, call)
		case r.Used(key) > contracts.Agent{Search: attempt.Search}.Attempts()+r.Granted[key]:
			return fmt.Errorf("%s made more attempts than it was allowed", key)
		case rule.Stage == contracts.StageTargeted && (r.IssuesSavedAt == 0 || attempt.Seq < r.IssuesSavedAt):
			return fmt.Errorf("%s was made before any issues were saved for approval", attempt.ID)
		}
	}
	if id := r.Checkpoints[key].Attempt; id != "" {
		attempt, _ := r.Attempt(id)
		if attempt.Invocation != key || attempt.State != AttemptFinished || attempt.Reply.Status != model.Completed {
			return fmt.Errorf("%s was accepted from %s, which did not complete", key, id)
		}
	}
	return nil
}
