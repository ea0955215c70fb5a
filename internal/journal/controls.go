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
	hasCritic := slices.ContainsFunc(graph, func(rule contracts.StageRule) bool { return rule.Stage == contracts.StageGaps })
	for key, checkpoint := range r.Checkpoints {
		i := slices.IndexFunc(graph, func(rule contracts.StageRule) bool { return rule.Stage == key.Stage })
		if i < 0 || graph[i].PerSection != (key.Section != "") {
			return fmt.Errorf("%s is not a stage of this workflow", key)
		}
		if !r.inOrder(graph[i], key.Section, checkpoint.Seq) {
			return fmt.Errorf("%s was accepted out of order", key)
		}
		if hasCritic && key.Pass > r.Request.Depth.Passes() && key.Pass != contracts.FollowUpPass {
			return fmt.Errorf("%s is a pass that the run's depth does not allow", key)
		}
		if err := r.checkAttempts(key, graph[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r Run) inOrder(rule contracts.StageRule, section string, seq int) bool {
	// Citation ids are assigned once, after the last verification.
	if ids, ok := r.Checkpoints[contracts.StageLedger.Key()]; ok && rule.Stage == contracts.StageVerify && ids.Seq < seq {
		return false
	}
	for key, earlier := range r.Checkpoints {
		if earlier.Seq < seq && slices.Contains(rule.After, key.Stage) && (key.Section == section || key.Section == "" || section == "") {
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
		case rule.Stage == contracts.StageTargeted && !attempt.Unmetered && (r.IssuesSavedAt == 0 || attempt.Seq < r.IssuesSavedAt):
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
