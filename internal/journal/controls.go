package journal

import (
	"cmp"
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
	earlier := map[contracts.Key]bool{}
	for _, key := range r.accepted("", "") { // every name starts with nothing
		i := slices.IndexFunc(graph, func(rule contracts.StageRule) bool { return rule.Stage == key.Stage })
		if i < 0 || graph[i].PerSection != (key.Section != "") {
			return fmt.Errorf("%s is not a stage of this workflow", key)
		}
		if !inOrder(graph[i], key.Section, earlier) {
			return fmt.Errorf("%s was accepted out of order", key)
		}
		if hasCritic && key.Pass > r.Request.Depth.Passes() && key.Pass != contracts.FollowUpPass {
			return fmt.Errorf("%s is a pass that the run's depth does not allow", key)
		}
		if err := r.checkAttempts(key, graph[i]); err != nil {
			return err
		}
		earlier[key.Stage.In(key.Section)], earlier[key.Stage.In(anySection)] = true, true
	}
	return nil
}

// anySection is the section of a key that means "this stage, in some section".
const anySection = "*"

// inOrder reports whether a section's stage may follow the stages that were accepted earlier.
func inOrder(rule contracts.StageRule, section string, earlier map[contracts.Key]bool) bool {
	// Citation ids are assigned once, after the last verification.
	if rule.Stage == contracts.StageVerify && earlier[contracts.StageLedger.Key()] {
		return false
	}
	return len(rule.After) == 0 || slices.ContainsFunc(rule.After, func(stage contracts.Stage) bool {
		return earlier[stage.Key()] || earlier[stage.In(cmp.Or(section, anySection))]
	})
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
	if id := r.Checkpoint(key).Attempt; id != "" {
		attempt, _ := r.Attempt(id)
		if attempt.Invocation != key || attempt.State != AttemptFinished || attempt.Reply.Status != model.Completed {
			return fmt.Errorf("%s was accepted from %s, which did not complete", key, id)
		}
	}
	return nil
}
