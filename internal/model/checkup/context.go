package checkup

import (
	"context"
	"fmt"
	"strings"

	"compendium/contracts"
	"compendium/internal/model"
)

// testContext sends an input that all but fills limits.context_tokens. A smaller
// server refuses it or, as Ollama does, says that it read fewer tokens.
func (c *checkup) testContext(ctx context.Context, name string) error {
	const sample = 200
	// Two small calls show how many tokens this model makes of the filler.
	empty, err := c.tokensRead(ctx, name, 0)
	if err != nil {
		return err
	}
	small, err := c.tokensRead(ctx, name, sample)
	if err != nil {
		return err
	}
	perWord, counts := float64(small-empty)/sample, small > empty
	if !counts {
		perWord = 1
	}
	want := c.profile.Limits.ContextTokens * 97 / 100
	read, err := c.tokensRead(ctx, name, int(float64(want-empty)/perWord))
	if err == nil && counts && read < want*97/100 {
		return fmt.Errorf("it read only %d of %d tokens, and dropped the rest; give the server a larger context, or lower limits.context_tokens to match", read, want)
	}
	return err
}

// tokensRead is the size of an input of so many words, as the server counts it, or 0 if it does not.
func (c *checkup) tokensRead(ctx context.Context, name string, words int) (int, error) {
	agent := c.servedBy(name, contracts.NewAgent[struct {
		Ready bool `json:"ready"`
	}]("", "readiness", "Say that you are ready.", 0))
	request := model.NewRequest(c.profile, agent, `{"filler":"`+strings.Repeat(" cell", max(words, 0))+`"}`)
	request.OutputTokens = 16
	reply, err := c.caller.Complete(ctx, request)
	switch {
	case err != nil && reply.Status != model.CutOff:
		return 0, err
	case reply.Usage == nil:
		return 0, nil
	}
	return int(reply.Usage.InputTokens), nil
}
