package paid

import (
	"fmt"
	"strings"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/model"
	"compendium/pricing"
)

// TaskPrefix starts the name of every task of a run.
func TaskPrefix(runID string) string { return strings.TrimPrefix(runID, "run-")[:4] + "-" }

// order sizes a request.
func (l line) order(run journal.Run, key contracts.Key, request *model.Request) (journal.Order, error) {
	agent, limits := request.Agent, run.Profile.Limits
	need := request.Tokens()
	// Some servers would cut an oversized input without a word.
	if room := run.Profile.InputTokens(agent); need > room {
		return journal.Order{}, stopAt(key, contracts.StopFailed, fmt.Sprintf(
			"the %s's input needs about %d tokens, and limits.context_tokens in profile %s leaves %d", agent.Name, need, run.Profile.Name, room))
	}
	attempts := run.AttemptsOf(key)
	for _, attempt := range attempts {
		// The same limit would cut off the same thinking again.
		if attempt.Reply.Status == model.CutOff && limits.OutputTokens == 0 {
			request.OutputTokens = max(request.OutputTokens, min(2*request.OutputTokens, pricing.MostOutputTokens, limits.ContextTokens-need))
		}
	}
	task := TaskPrefix(run.ID) + strings.ReplaceAll(key.String(), "/", "-")
	request.Name = fmt.Sprintf("%s-%d", task, len(attempts)+1)
	if used := run.Used(key); used > 0 {
		task += fmt.Sprintf("-try%d", used+1)
	}
	return journal.Order{
		Agent: agent.Name, Model: run.Profile.ModelFor(agent), Host: l.host, Search: agent.Search, Allowed: agent.Attempts(),
		InputTokens: need, Images: len(request.Images), OutputTokens: request.OutputTokens, Task: task, Unmetered: !l.Metered,
	}, nil
}

// price sets an order's reservation from what searches have used so far.
func (l line) price(run journal.Run, request *model.Request, order *journal.Order) {
	spent, _ := run.Spend()
	_, known := run.SearchTokens()
	// Until a search has been seen, each reserves a wide margin. If the cap has no room for
	// that, the call is allowed only as many searches as the manager.
	for _, agent := range []contracts.Agent{request.Agent, contracts.Manager} {
		request.ToolCalls = pricing.ToolCalls(run.Profile, agent)
		worst, priced := worstCase(l.catalog, run.Profile, *request, searchTokens(run))
		if priced && l.Metered {
			order.Reserved = &worst
		}
		if known || run.Cap.Allows(spent.Add(worst)) {
			return
		}
	}
}

// searchTokens is the input to reserve for each hosted search.
func searchTokens(run journal.Run) int {
	allowed := run.Profile.Limits.SearchTokens
	most, known := run.SearchTokens()
	if !known {
		return pricing.SearchMargin * allowed
	}
	// A twentieth is added, since the size of a search is worked out from an estimate of its request's.
	return max(allowed, most+most/20)
}
